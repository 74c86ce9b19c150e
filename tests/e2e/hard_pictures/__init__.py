"""Seeded drawings of the kinds of picture on which OCR programs lose or invent text.

A function for each kind takes `Dice`, and gives a picture and one of the `checks`.
"""

from . import bent, lettering, ruled, turned
from .dice import Dice

KINDS = {
    function.__name__.replace("_", "-"): function
    for function in (
        *(bent.arc, bent.seal, bent.book_curl, bent.receipt_tilt, bent.perspective),
        *(turned.chart_axis, turned.drawing_labels, turned.mixed_turns),
        *(turned.mrz, turned.upright_number, turned.upside_down),
        *(ruled.digit_columns, ruled.cells_dashes, ruled.cells_dashes_unruled, ruled.invoice),
        *(ruled.leaders, ruled.leaders_spaced, ruled.comb, ruled.comb_ticks),
        *(lettering.code, lettering.spaced_latin, lettering.repeats),
        *(lettering.huge_number, lettering.drop_cap, lettering.notext_windows),
    )
}


def drawn_case(kind, seed, folder):
    """Draws the picture into the folder, and gives its file and its check."""
    dice, file = Dice(f"{kind} {seed}"), folder / f"{kind}-{seed}.png"
    picture, check = KINDS[kind](dice)
    dice.worn(picture).save(file, compress_level=1)
    return file, check
