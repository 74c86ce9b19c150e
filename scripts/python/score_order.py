"""Page distance: how far a page's text, in the order read, is from its labels in their order.

The labels are OmniDocBench's. Zero is perfect. It counts wrong letters as well as wrong order.
"""

import statistics
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Json = dict[str, Any]
PROSE = {"title", "text_block", "reference"}


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def edit_distance(first: str, second: str) -> float:
    """Levenshtein's, as a share of the longer text, by Myers's method: a column is one integer."""
    if not first or not second:
        return float(first != second)
    places: dict[str, int] = {}
    for index, character in enumerate(first):
        places[character] = places.get(character, 0) | 1 << index
    every = (1 << len(first)) - 1
    rises, falls = every, 0  # where a cell is one more, or one less, than the cell above it
    for character in second:
        matches = places.get(character, 0) | falls
        level = (((matches & rises) + rises) ^ rises) | matches
        grew = (falls | ~(level | rises)) << 1 | 1
        shrank = (rises & level) << 1
        rises, falls = (shrank | ~(level | grew)) & every, grew & level & every
    return (len(second) + rises.bit_count() - falls.bit_count()) / max(len(first), len(second))


def prose_blocks(label: Json) -> list[Json]:
    """A page's titles, text blocks and references that hold no formula, in reading order."""
    blocks = [
        block
        for block in label["layout_dets"]
        if block["category_type"] in PROSE and "$" not in block.get("text", "$")
    ]
    return sorted(blocks, key=lambda block: block["order"])


def holds(block: Json, line: Json) -> bool:
    x, y = (statistics.fmean(values) for values in zip(*line["box"], strict=True))
    xs, ys = block["poly"][::2], block["poly"][1::2]
    return bool(min(xs) <= x <= max(xs) and min(ys) <= y <= max(ys))


def page_distances(labels: Iterable[Json], rows: Iterable[Json]) -> dict[str, float]:
    """By picture name, for the rows of `ocrc read --format json` whose pictures have labels."""
    by_name = {Path(label["page_info"]["image_path"]).name: label for label in labels}
    distances = {}
    for row in rows:
        name = Path(row["file"]).name
        if name in by_name:
            blocks = prose_blocks(by_name[name])
            lines = [line for line in row["lines"] if any(holds(block, line) for block in blocks)]
            truth, read = ("".join(part["text"] for part in parts) for parts in (blocks, lines))
            distances[name] = edit_distance(letters(truth), letters(read))
    return distances


def page_distance(labels: Iterable[Json], rows: Iterable[Json]) -> float:
    """The mean over pages."""
    return statistics.fmean(page_distances(labels, rows).values())
