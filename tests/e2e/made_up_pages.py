"""Pages with text at known places, for tests/sdk/write_pages.cpp to write with no GPU."""

import json
import math
import os
import unicodedata
from pathlib import Path

from PIL import Image

CELL = 10  # pixels that a narrow character takes
HEIGHT = 20


def cells(text):
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def line(text, left, top, degrees=0, *, block=0, vertical=False, cell=CELL, mirrored=False):
    """It is turned clockwise about its first corner. A mirrored line runs from right to left."""
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))

    def span(first, end):
        x0, x1 = cell * cells(text[:first]), cell * cells(text[:end])
        if mirrored:
            x0, x1 = cell * cells(text) - x1, cell * cells(text) - x0
        corners = [(x0, 0), (x1, 0), (x1, HEIGHT), (x0, HEIGHT)]
        box = [[left + x * cosine - y * sine, top + x * sine + y * cosine] for x, y in corners]
        box = [[round(x, 3), round(y, 3)] for x, y in box]
        return {"text": text[first:end], "score": 0.875, "box": box}

    words, first = [], 0
    for word in text.split(" "):
        end = first + len(word)
        if word:
            characters = [span(i, i + 1) for i in range(first, end)]
            words.append(span(first, end) | {"characters": characters})
        first = end + 1
    facts = {"block": block, "vertical": vertical, "typed": False}
    return span(0, len(text)) | facts | {"words": words}


def turned(lines, degrees, centre=300):
    """Takes and gives the arguments of line(), for a page that is turned about its centre."""
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    for text, left, top in lines:
        x, y = left - centre, top - centre
        yield text, centre + x * cosine - y * sine, centre + x * sine + y * cosine, degrees


def page(*lines, name="page.png", picture=None, number=1, turn=0, **more):
    if picture is None:
        picture = "blank.png"
        Image.new("L", (600, 600), "white").save(picture, dpi=(144, 144))
    lines = [{"row": row} | line for row, line in enumerate(lines)]
    file = os.fsencode(name).hex()
    given = {"file": file, "picture": picture, "page": number, "turn": turn, "lines": lines}
    return given | {"alone": False, "replaces": False, "typed_words": []} | more


def write(ocrc, output_format, *pages, **options):
    Path("pages.json").write_text(json.dumps(pages))
    with Path("written").open("wb") as output:
        ocrc.sibling("write_pages")(output_format, "pages.json", stdout=output, **options)
    return Path("written").read_bytes()


def bounds(span):
    xs, ys = zip(*span["box"], strict=True)
    return min(xs), min(ys), max(xs), max(ys)
