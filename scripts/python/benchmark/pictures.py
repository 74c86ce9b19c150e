"""Draws the benchmark's own pictures, the same on every run."""

import random
from collections.abc import Callable
from functools import partial

from PIL import Image, ImageDraw, ImageFont

WORD = "Invoice"
SENTENCE = (
    "Invoice total amount due 2048 before March delivery of seven boxes to 31 Harbour Road "
    "with paper and ink signed by the quality office on page 96 for every customer"
)


def write_lines(picture: Image.Image, rows: int, columns: int, font_size: int) -> Image.Image:
    """Fills a grid with lines of random words, with wide gaps between the columns."""
    choose = random.Random(0).choice
    words = SENTENCE.split()
    font = ImageFont.load_default(font_size)
    lengths = {word: font.getlength(word + " ") for word in words}
    draw = ImageDraw.Draw(picture)
    width, height = picture.width / columns, picture.height / rows
    for row in range(rows):
        for column in range(columns):
            room, line = width - 2 * font_size, []
            while fitting := [word for word in words if lengths[word] <= room]:
                line.append(choose(fitting))
                room -= lengths[line[-1]]
            start = (column * width + font_size, (row + 0.5) * height)
            draw.text(start, " ".join(line), fill=(25, 25, 30), font=font, anchor="lm")
    return picture


def page(width: int, height: int, rows: int, columns: int, font_size: int) -> Image.Image:
    paper = Image.new("RGB", (width, height), (245, 243, 238))
    return write_lines(paper, rows, columns, font_size)


def one_word() -> Image.Image:
    picture = Image.new("RGB", (120, 40), "white")
    ImageDraw.Draw(picture).text((14, 4), WORD, fill="black", font_size=26)
    return picture


def photo() -> Image.Image:
    """A tilted notice on a background of blotches and grain."""
    size = (4000, 3000)
    noise = random.Random(0).randbytes
    blotches = Image.frombytes("RGB", (16, 12), noise(16 * 12 * 3))
    grain = Image.frombytes("RGB", (1000, 750), noise(1000 * 750 * 3))
    picture = Image.blend(
        blotches.resize(size, Image.Resampling.BICUBIC),
        grain.resize(size, Image.Resampling.NEAREST),
        0.1,
    )
    notice = page(2400, 1700, 14, 1, 70).convert("RGBA")
    notice = notice.rotate(6, Image.Resampling.BILINEAR, expand=True)
    picture.paste(notice, (700, 500), notice)
    return picture


SCALING_PICTURES: dict[str, Callable[[], Image.Image]] = {
    "one word": one_word,
    "a page of 1 line": partial(page, 1600, 1600, 1, 1, 40),
    "a page of 2,000 lines": partial(page, 1600, 1600, 80, 25, 13),
    "a dense page": partial(page, 1654, 2339, 90, 2, 19),
    "a 12-megapixel photo": photo,
    "a long screenshot": partial(page, 1080, 20000, 330, 1, 34),
}
