"""However the sample page is stored, it reads the same."""

import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from harness import SAMPLE_PAGE, SAMPLE_TEXT, text_of
from PIL import Image, ImageOps

PAGE = Image.open(SAMPLE_PAGE).crop((0, 0, 270, 46))
TEXT = SAMPLE_TEXT.splitlines(keepends=True)[0]
INK = ImageOps.invert(PAGE)
DEEP = Image.fromarray(np.asarray(PAGE).astype(np.uint16) * 255 + 256)
ORIENTATION_TAG = 0x0112

# What to do to an upright picture so that each EXIF orientation shows it upright again.
STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def on_transparent(level, mode="RGBA"):
    picture = Image.new("L", PAGE.size, level).convert(mode)
    picture.putalpha(INK)
    return picture


def with_transparent_entry(level):
    """Ink and background have one colour, and differ only in the palette's transparency."""
    picture = Image.frombytes("P", PAGE.size, INK.point(lambda v: int(v > 110)).tobytes())
    picture.putpalette([level] * 6)
    return picture, {"transparency": 0, "optimize": False}


def with_colour_key(mode, key):
    """Black ink on a background that is nearly black, and marked as transparent."""
    return INK.point(lambda v: int(v <= 110)).convert(mode), {"transparency": key}


def oriented(orientation, mode):
    exif = Image.Exif()
    exif[ORIENTATION_TAG] = orientation
    return PAGE.convert(mode).transpose(STORED_AS[orientation]), {"exif": exif}


COLOURED = ImageOps.colorize(PAGE, "navy", "lightyellow")
ONE_BIT = PAGE.point(lambda v: 255 * (v > 145)).convert("1")
CASES = {
    **{
        f"colour.{kind}": (COLOURED, {})
        for kind in ["png", "jpg", "tif", "webp", "bmp", "gif", "ppm", "jp2"]
    },
    **{f"grey.{kind}": (PAGE, {}) for kind in ["png", "jpg", "tif", "bmp", "gif", "pgm"]},
    **{f"one_bit.{kind}": (ONE_BIT, {}) for kind in ["png", "tif", "bmp", "pbm"]},
    "fax.tif": (ONE_BIT, {"compression": "group4"}),
    **{f"palette.{kind}": (COLOURED.quantize(16), {}) for kind in ("png", "tif")},
    **{f"deep.{kind}": (DEEP, {}) for kind in ("png", "tif", "pgm")},
    **{f"cmyk.{kind}": (COLOURED.convert("CMYK"), {}) for kind in ("jpg", "tif")},
    "progressive.jpg": (COLOURED, {"progressive": True}),
    "really_png.jpg": (PAGE, {"format": "png"}),
    **{
        f"{name}_on_clear.{kind}": (on_transparent(level), {})
        for name, level in (("black", 0), ("white", 255))
        for kind in ("png", "tif", "webp")
    },
    **{f"grey_on_clear.{kind}": (on_transparent(0, "LA"), {}) for kind in ("png", "tif")},
    "black_palette.png": with_transparent_entry(0),
    "white_palette.png": with_transparent_entry(255),
    "black_palette.gif": with_transparent_entry(0),
    "grey_key.png": with_colour_key("L", 1),
    "colour_key.png": with_colour_key("RGB", (1, 1, 1)),
    **{f"turned_{n}.jpg": oriented(n, "RGB") for n in STORED_AS},
    **{f"turned_{n}.tif": oriented(n, "L") for n in STORED_AS},
    **{f"turned_colour_{n}.tif": oriented(n, "RGB") for n in STORED_AS},
    **{f"turned_6.{kind}": oriented(6, "L") for kind in ("png", "webp")},
}


@pytest.fixture(scope="module")
def read_cases(ocrc, tiny_plan, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")
    for name, (picture, options) in CASES.items():
        picture.save(folder / name, **options)
    return {Path(page["file"]).name: page for page in ocrc.pages("--plan", tiny_plan, folder)}


@pytest.mark.parametrize("name", CASES)
def test_it_reads_as_the_plain_picture(read_cases, name):
    page = read_cases[name]
    assert (text_of(page), page["width"], page["height"]) == (TEXT, *PAGE.size)
    left, top = page["lines"][0]["box"][0]
    assert left < 18 and top < 22, "the box is in the displayed frame, and the line upright"


def test_each_page_of_a_tiff_is_read(ocrc, tiny_plan):
    others = [Image.new("L", (40, 30), 255), COLOURED.copy()]
    PAGE.copy().save("pages.tif", save_all=True, append_images=others)
    pages = ocrc.pages("--plan", tiny_plan, "pages.tif")
    assert [(page["page"], text_of(page)) for page in pages] == [(1, TEXT), (2, ""), (3, TEXT)]


@pytest.mark.parametrize("kind", ["png", "jpg", "tif", "webp", "bmp", "gif"])
def test_a_picture_cut_short_gives_one_message_and_nothing_else(ocrc, tiny_plan, kind):
    path = Path(f"cut.{kind}")
    COLOURED.save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    done = ocrc("read", "--plan", tiny_plan, path, status=1)
    assert done.stderr.startswith(f"error: {path}: the picture is damaged")
    assert (done.stdout, len(done.stderr.splitlines())) == ("", 2)


def test_a_huge_picture_is_refused_by_its_header(ocrc, tiny_plan):
    content = bytearray(SAMPLE_PAGE.read_bytes())
    content[16:24] = struct.pack(">II", 100_000, 100_000)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    Path("huge.png").write_bytes(content)
    assert "100000x100000 is past the limit" in ocrc.error("read", "--plan", tiny_plan, "huge.png")
