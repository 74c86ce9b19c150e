"""However the sample page is stored, it reads the same."""

import base64
import io
import json
import os
import re
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pillow_heif
import pytest
from harness import SAMPLE_PAGE, SAMPLE_TEXT, text_of
from PIL import Image, ImageOps
from small_pictures import saved
from tiff_files import KIND, SUB_DIRECTORY, grey_page, tiff

pillow_heif.register_heif_opener()

PAGE = Image.open(SAMPLE_PAGE).crop((0, 0, 270, 46))
TEXT = SAMPLE_TEXT.splitlines(keepends=True)[0]
INK = ImageOps.invert(PAGE)
DEEP = Image.fromarray(np.asarray(PAGE).astype(np.uint16) * 255 + 256)
TWELVE_BIT = Image.fromarray(np.asarray(PAGE).astype(np.uint16) * 16)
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


def with_exif_bytes(picture, options):
    return picture, {"exif": options["exif"].tobytes()}


def encoded(picture, kind, **options):
    return saved(picture.copy(), kind, **options)


def bmp(bits, compression, rows, table):
    """The kinds that Pillow does not write. `table` holds the masks or the palette."""
    info_bytes = 56 if compression == 3 else 40
    info = struct.pack("<IiiHHI20x", info_bytes, *PAGE.size, 1, bits, compression) + table
    return b"BM" + struct.pack("<8xI", 14 + len(info)) + info + b"".join(reversed(rows))


def masked_bmp(pixels, masks):
    return bmp(
        8 * pixels.itemsize, 3, [row.tobytes() for row in pixels], struct.pack("<4I", *masks)
    )


def run_length_bmp(bits):
    """Each row is a run of three, then a literal of odd length, then runs of one."""
    levels = 1 << bits

    def pack(indices):
        if bits == 4:
            indices = [16 * a + b for a, b in zip(indices[::2], [*indices[1::2], 0], strict=False)]
        return bytes(indices) + bytes(len(indices) % 2)

    rows = []
    for row in (np.asarray(PAGE) >> (8 - bits)).tolist():
        runs = b"".join(b"\1" + pack([index])[:1] for index in row[104:])
        rows.append(b"\3\xff" + b"\0\x65" + pack(row[3:104]) + runs + b"\0\0")
    palette = b"".join(bytes([i * 255 // (levels - 1)] * 4) for i in range(levels))
    return bmp(bits, 1 if bits == 8 else 2, rows, palette)


COLOURED = ImageOps.colorize(PAGE, "navy", "lightyellow")
ONE_BIT = PAGE.point(lambda v: 255 * (v > 145)).convert("1")
CASES = {
    **{
        f"colour.{kind}": (COLOURED, {})
        for kind in ["png", "jpg", "tif", "webp", "bmp", "gif", "ppm", "jp2", "heic", "avif"]
    },
    **{
        f"grey.{kind}": (PAGE, {})
        for kind in ["png", "jpg", "tif", "bmp", "gif", "pgm", "heic", "avif"]
    },
    **{f"one_bit.{kind}": (ONE_BIT, {}) for kind in ["png", "tif", "bmp", "pbm"]},
    "half_height_fax.tif": (PAGE.resize((270, 23)), {"dpi": (204, 98)}),
    "fax.tif": (ONE_BIT, {"compression": "group4"}),
    **{f"palette.{kind}": (COLOURED.quantize(16), {}) for kind in ("png", "tif")},
    **{f"deep.{kind}": (DEEP, {}) for kind in ("png", "tif", "pgm")},
    **{f"cmyk.{kind}": (COLOURED.convert("CMYK"), {}) for kind in ("jpg", "tif")},
    **{f"twelve_bit.{kind}": (TWELVE_BIT, {}) for kind in ("png", "tif", "pgm")},
    **{
        f"animated.{kind}": (
            COLOURED.copy(),
            {"save_all": True, "append_images": [INK.point(lambda v: 0)]},
        )
        for kind in ("gif", "webp", "avif")
    },
    "progressive.jpg": (COLOURED, {"progressive": True}),
    **{f"subsampling_{n}.jpg": (COLOURED, {"subsampling": n}) for n in (0, 1)},
    "grey_as_colour.jpg": (PAGE.convert("RGB"), {}),
    "really_png.jpg": (PAGE, {"format": "png"}),
    **{
        f"{name}_on_clear.{kind}": (on_transparent(level), {})
        for name, level in (("black", 0), ("white", 255))
        for kind in ("png", "tif", "webp", "heic", "avif")
    },
    **{f"grey_on_clear.{kind}": (on_transparent(0, "LA"), {}) for kind in ("png", "tif")},
    "white_on_clear.jp2": (on_transparent(255), {}),
    "black_palette.png": with_transparent_entry(0),
    "white_palette.png": with_transparent_entry(255),
    "black_palette.gif": with_transparent_entry(0),
    "grey_key.png": with_colour_key("L", 1),
    "colour_key.png": with_colour_key("RGB", (1, 1, 1)),
    **{f"turned_{n}.jpg": oriented(n, "RGB") for n in STORED_AS},
    **{f"turned_{n}.tif": oriented(n, "L") for n in STORED_AS},
    **{f"turned_colour_{n}.tif": oriented(n, "RGB") for n in STORED_AS},
    **{f"turned_{n}.avif": oriented(n, "RGB") for n in STORED_AS},
    **{f"turned_{n}.heic": with_exif_bytes(*oriented(n, "RGB")) for n in STORED_AS},
    "deep.heic": (DEEP, {}),
    "with_thumbnail.heic": (COLOURED, {"thumbnails": [128]}),
    "tiled.heic": (COLOURED, {"tile_size": 64}),
    **{f"turned_6.{kind}": oriented(6, "L") for kind in ("png", "webp")},
}
THUMBNAIL = grey_page(PAGE.resize((180, 30)), tags={KIND: 1})
JPEG = encoded(COLOURED, "jpeg")
CONTENTS = {
    "no_end_mark.jpg": JPEG[:-2],
    "stray_bytes.jpg": JPEG.replace(b"\xff\xdb", b"\0\0\xff\xdb", 1),
    "masks_with_alpha.bmp": masked_bmp(
        np.asarray(INK).astype("<u4") << 24, [0xFF0000, 0xFF00, 0xFF, 0xFF000000]
    ),
    "masks_565.bmp": masked_bmp(
        (np.asarray(PAGE).astype("<u2") >> 3) * 0x841, [0xF800, 0x7E0, 0x1F, 0]
    ),
    **{f"runs_{bits}.bmp": run_length_bmp(bits) for bits in (4, 8)},
    **{
        f"{zero}_is_zero_{bits}.tif": tiff([grey_page(PAGE, bits, zero == "white")])
        for zero in ("white", "black")
        for bits in (2, 4, 8, 16)
    },
    "big_endian.tif": tiff([grey_page(PAGE, 16, True, order=">")], ">"),
    "big.tif": tiff([THUMBNAIL, grey_page(PAGE)], ">", big=True),
    "thumbnail_first.tif": tiff([THUMBNAIL, grey_page(PAGE)]),
    "thumbnail_last.tif": tiff([grey_page(PAGE), THUMBNAIL]),
    "mask.tif": tiff([grey_page(PAGE), grey_page(ONE_BIT, 1, tags={KIND: 4})]),
    "only_reduced.tif": tiff([grey_page(PAGE, tags={KIND: 1})]),
}


@pytest.fixture(scope="module")
def read_cases(ocrc, tiny_plan, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")
    for name, (picture, options) in CASES.items():
        picture.save(folder / name, **options)
    for name, content in CONTENTS.items():
        (folder / name).write_bytes(content)
    pages = ocrc.pages("--plan", tiny_plan, folder)
    assert [page["file"] for page in pages if page["page"] != 1] == []
    return {Path(page["file"]).name: page for page in pages}


@pytest.mark.parametrize("name", [*CASES, *CONTENTS])
def test_it_reads_as_the_plain_picture(read_cases, name):
    page = read_cases[name]
    assert (text_of(page), page["width"], page["height"]) == (TEXT, *PAGE.size)
    left, top = page["lines"][0]["box"][0]
    assert left < 18 and top < 22, "the box is in the displayed frame, and the line upright"


def test_a_mixed_batch_reads_all_that_it_can_in_order(ocrc, tiny_plan):
    both = Image.new("RGBA", (PAGE.width, 2 * PAGE.height))
    both.paste(on_transparent(255))
    both.paste(on_transparent(0), (0, PAGE.height))
    both.save("-white and black.png")
    others = [Image.new("L", (40, 30), 255), COLOURED.copy(), PAGE.copy()]
    pages = encoded(PAGE, "tiff", save_all=True, append_images=others, compression="tiff_lzw")
    Path("cut.tif").write_bytes(pages[:-400])
    Path("empty").mkdir()
    Path("scans").mkdir()
    for number in (10, 9):
        others[0].save(f"scans/{number}.png")
    os.mkfifo("scans/pipe.png")

    paths = ["empty", "cut.tif", "-", "scans", "-white and black.png"]
    done = subprocess.run(
        [ocrc.path, "read", "--plan", tiny_plan, "--format", "json", "--", *paths],
        input=JPEG,
        capture_output=True,
        env={k: v for k, v in ocrc.environment.items() if k != "VK_INSTANCE_LAYERS"},
        timeout=600,
    )
    results = map(json.loads, done.stdout.splitlines())
    assert [(page["file"], page["page"], text_of(page)) for page in results] == [
        ("cut.tif", 1, TEXT),
        ("cut.tif", 2, ""),
        ("cut.tif", 3, TEXT),
        ("-", 1, TEXT),
        ("scans/9.png", 1, ""),
        ("scans/10.png", 1, ""),
        ("-white and black.png", 1, 2 * TEXT),
    ]
    assert done.returncode == 1
    assert b"error: empty: this folder holds no pictures" in done.stderr
    assert b"error: cut.tif, page 4: the picture is damaged" in done.stderr


WHOLE = {
    **{kind: encoded(COLOURED, kind) for kind in ["png", "jpeg", "tiff", "webp", "bmp", "gif"]},
    "progressive.jpg": encoded(COLOURED, "jpeg", progressive=True),
    "cmyk.jpg": encoded(COLOURED.convert("CMYK"), "jpeg"),
    **{kind: encoded(COLOURED, kind) for kind in ["heif", "avif"]},
    "grey.tiff": encoded(PAGE, "tiff"),
    **{name: content for name, content in CONTENTS.items() if not name.endswith(".tif")},
}


@pytest.mark.parametrize("name", WHOLE)
def test_a_picture_cut_short_gives_one_message_and_nothing_else(ocrc, tiny_plan, name):
    path = Path(f"cut.{name}")
    path.write_bytes(WHOLE[name][: len(WHOLE[name]) // 2])
    done = ocrc("read", "--plan", tiny_plan, path, status=1)
    assert done.stderr.startswith(f"error: {path}: the picture is damaged")
    assert (done.stdout, len(done.stderr.splitlines())) == ("", 2)


def test_the_pages_after_a_damaged_one_in_a_tiff_keep_their_numbers(ocrc, tiny_plan):
    pages = [Image.new("L", (width, 30), 255) for width in (40, 41, 42)]
    content = encoded(pages[0], "tiff", save_all=True, append_images=pages[1:])
    width = struct.pack("<HHI", 256, 4, 1)
    Path("a.tif").write_bytes(content.replace(width + b"\x29", width + b"\0"))
    done = ocrc("read", "--plan", tiny_plan, "--format", "json", "a.tif", status=1)
    results = map(json.loads, done.stdout.splitlines())
    assert [(page["page"], page["width"]) for page in results] == [(1, 40), (3, 42)]
    assert "a.tif, page 2: the picture is damaged" in done.stderr


def test_a_huge_picture_is_refused_by_its_header(ocrc, tiny_plan):
    content = bytearray(SAMPLE_PAGE.read_bytes())
    content[16:24] = struct.pack(">II", 100_000, 100_000)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    Path("huge.png").write_bytes(content)
    assert "100000x100000 is past the limit" in ocrc.error("read", "--plan", tiny_plan, "huge.png")


def embedded_picture(ocrc, name):
    """As ocrc has decoded it: HTML shows the pixels of any format but JPEG and PNG."""
    html = ocrc("read", "--model=latin-mini", "--format=html", name).stdout
    content = base64.b64decode(re.search('base64,([^"]*)', html)[1])
    return np.asarray(Image.open(io.BytesIO(content)).convert("RGB")).astype(int)


@pytest.mark.parametrize("bits", [1, 2, 4, 8, 16])
def test_a_tiff_whose_white_is_zero_is_not_inverted(ocrc, bits):
    Path("a.tif").write_bytes(tiff([grey_page(ONE_BIT, bits, white_is_zero=True)]))
    assert np.array_equal(embedded_picture(ocrc, "a.tif"), ONE_BIT.convert("RGB"))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.heic", {}),
        ("a.heic", {"matrix_coefficients": 1, "full_range_flag": 0}),
        ("a.avif", {}),
        ("a.avif", {"range": "limited"}),
    ],
)
def test_a_phones_picture_keeps_its_colours(ocrc, name, options):
    colours = [(200, 30, 40), (30, 160, 60), (20, 40, 220), (250, 250, 250), (5, 5, 5)]
    stripes = Image.fromarray(np.uint8([colours])).resize((320, 64), Image.Resampling.NEAREST)
    stripes.save(name, quality=95, **options)
    assert np.abs(embedded_picture(ocrc, name)[32, 32::64] - colours).max() <= 4


def test_every_page_of_a_tiff_or_a_heic_is_read(ocrc):
    pages = [Image.new("L", (width, 64), 255) for width in (64, 66, 68)]
    pages[0].save("a.heic", save_all=True, append_images=pages[1:])
    marked_as_reduced = [grey_page(page, tags={KIND: 3}) for page in pages[1:]]
    Path("b.tif").write_bytes(tiff([grey_page(pages[0]), *marked_as_reduced]))
    read = ocrc.pages("--model=latin-mini", "a.heic", "b.tif")
    assert [(page["page"], page["width"]) for page in read] == 2 * [(1, 64), (2, 66), (3, 68)]


def test_pages_are_found_in_a_tiff_of_twenty_thousand(ocrc):
    widths = [1 + number % 97 for number in range(20_000)]
    pages = {width: grey_page(Image.new("L", (width, 1), 255)) for width in set(widths)}
    Path("a.tif").write_bytes(tiff(map(pages.get, widths)))
    assert [page["width"] for page in ocrc.pages("--model=latin-mini", "a.tif")] == widths


@pytest.mark.parametrize("size", [(1, 262_144), (262_144, 3)])
def test_a_picture_too_thin_for_text_has_none(ocrc, size):
    Image.effect_noise(size, 64).save("a.png")
    (page,) = ocrc.pages("--model=latin-mini", "a.png")
    assert (page["width"], page["height"], page["lines"]) == (*size, [])


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (b"\xff\x0a" + bytes(40), "a JPEG XL picture"),
        (b"\0\0\0\x0cJXL \r\n\x87\n" + bytes(40), "a JPEG XL picture"),
        (b"AT&TFORM" + bytes(40), "a DjVu document"),
        (b"\0\0\0\x14ftypqt  " + bytes(40), "an MP4 or QuickTime video"),
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', "an SVG drawing"),
        (encoded(PAGE, "ico"), "a Windows icon"),
        (tiff([grey_page(PAGE, tags={KIND: 1, SUB_DIRECTORY: 8})]), "a camera's raw file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_format_that_is_refused_is_named(ocrc, content, kind):
    Path("a.png").write_bytes(content)
    assert ocrc.error("read", "a.png").startswith(f"a.png: it is {kind}, not a picture that")
