"""The Python package: every way to hold a picture reads as its file does."""

import io
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw
from python_package import package, reader  # noqa: F401
from small_pictures import saved


@pytest.fixture(scope="module")
def colour():
    picture = Image.new("RGB", (121, 40), (255, 240, 190))
    ImageDraw.Draw(picture).text((14, 4), "Invoice", fill=(10, 30, 160), font_size=26)
    return picture


def exactly(page):
    assert page.text == "Invoice"
    return [(line.score, line.box) for line in page]


def ink_on_nothing(colour, level):
    ink = Image.new("RGBA", colour.size, (level,) * 3)
    ink.putalpha(colour.convert("L").point(lambda grey: 255 * (grey < 140)))
    return ink


def test_arrays_in_any_layout(reader, colour):
    expected = exactly(reader(saved(colour)))
    rgb = np.asarray(colour)
    bgr = np.ascontiguousarray(rgb[..., ::-1])
    assert exactly(reader(bgr)) != expected
    assert exactly(reader(bgr, bgr=True)) == expected
    for name, array in {
        "dense": rgb,
        "a view of BGR": bgr[..., ::-1],
        "a crop": np.pad(rgb, [(3, 3), (5, 5), (0, 0)])[3:-3, 5:-5],
        "bottom row first": rgb[::-1].copy()[::-1],
        "planes": rgb.transpose(2, 0, 1).copy().transpose(1, 2, 0),
        "opaque": np.asarray(colour.convert("RGBA")),
        "a fourth channel of zeros": np.pad(rgb, [(0, 0), (0, 0), (0, 1)]),
        "a buffer": memoryview(rgb),
    }.items():
        assert exactly(reader(array)) == expected, name

    grey = np.asarray(colour.convert("L"))
    expected = exactly(reader(saved(colour.convert("L"))))
    for array in grey, grey[..., None], np.asfortranarray(grey), grey.astype(np.uint16) << 4:
        assert exactly(reader(array)) == expected


def test_pixels_are_not_copied(package, reader, colour):
    for blank, fill in [
        (np.zeros((40, 121, 3), np.uint8), lambda array: np.copyto(array, np.asarray(colour))),
        (Image.new("RGB", colour.size), lambda image: image.paste(colour)),
    ]:
        image = package._images.open_picture(blank, None, False)
        fill(blank)
        choices = package._native.Choices()
        assert package._native.read(reader._engine, image, choices).text == "Invoice"


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "RGBA", "RGBX", "LA", "CMYK", "YCbCr"])
def test_pillow_modes(reader, colour, mode):
    picture = colour.convert(mode, dither=Image.Dither.NONE)
    assert exactly(reader(picture)) == exactly(reader(saved(picture.convert("RGB"))))


def test_pillow_images_of_other_origins(reader, colour):
    grey = np.asarray(colour.convert("L"))
    deep = grey.astype(np.uint16) << 8
    expected = exactly(reader(grey))
    for picture in [
        Image.fromarray(grey),  # borrows the array
        Image.open(io.BytesIO(saved(colour.convert("L")))),  # not loaded yet
        Image.fromarray(deep),
        Image.fromarray(deep.astype(">u2")),
        Image.fromarray(deep.astype(np.int32)),
    ]:
        assert exactly(reader(picture)) == expected, picture.mode


@pytest.mark.parametrize("level", [0, 255])
def test_transparency_is_flattened_as_in_a_file(reader, colour, level):
    ink = ink_on_nothing(colour, level)
    expected = exactly(reader(saved(ink)))
    for picture in ink, ink.convert("LA"), ink.quantize(), np.asarray(ink):
        assert exactly(reader(picture)) == expected


def test_files_by_any_name_and_pdf(reader, colour):
    for name in "-", os.fsdecode(b"caf\xe9.tiff"):
        Path(name).write_bytes(saved(colour, "TIFF"))
        page = reader(name)
        assert (page.text, page.file, page.to_dict()["page"]) == ("Invoice", name, 1)
    page = reader(bytearray(saved(colour, "PDF")), dpi=144)
    assert (page.text, page.width) == ("Invoice", 242)


def test_boolean_arrays_are_white_where_true(reader, colour):
    bilevel = colour.convert("1", dither=Image.Dither.NONE)
    expected = exactly(reader(saved(bilevel)))
    for array in np.asarray(bilevel), np.asarray(bilevel.convert("L")) > 0:
        assert array.dtype == bool and exactly(reader(array)) == expected
    assert reader(np.asarray(bilevel)).to_html() == reader(bilevel).to_html()


def test_open_files_are_read_whole_and_left_as_they_were(package, reader, colour):
    expected = exactly(reader(saved(colour)))
    colour.save(written := io.BytesIO(), "PNG")
    assert exactly(reader(written)) == expected and written.tell() == len(saved(colour))
    colour.save("a.png")
    with Path("a.png").open("rb") as file:
        assert [exactly(page) for page in reader.read_many([file, file])] == 2 * [expected]
        with pytest.raises(TypeError, match="in a list"):
            reader.read_many(file)
    with subprocess.Popen(["cat", "a.png"], stdout=subprocess.PIPE) as pipe:
        assert exactly(reader(pipe.stdout)) == expected
    with Path("a.png").open() as text, pytest.raises(TypeError, match="a.png is open as text"):
        reader(text)
    with Path("b.png").open("wb") as file, pytest.raises(package.PictureError, match="b.png"):
        reader(file)


def test_what_is_no_picture_is_refused(package, reader, colour):
    cut = saved(colour)[:500]
    huge = np.broadcast_to(np.uint8(0), (100_000, 100_000))
    for given, error, message in [
        (None, TypeError, "NoneType is not a picture"),
        (np.zeros((9, 9)), TypeError, "uint8"),
        (Image.new("F", (9, 9)), TypeError, "mode F"),
        (np.zeros((3, 9, 9), np.uint8), ValueError, "shape"),
        (np.zeros((0, 9), np.uint8), package.PictureError, "9x0"),
        (Image.new("RGB", (0, 9)), package.PictureError, "0x9"),
        (Image.open(io.BytesIO(cut)), package.PictureError, "truncated"),
        (huge, package.PictureError, "past the limit"),
        (b"plain words, not a picture", package.PictureError, "not a picture"),
        (os.fsdecode(b"caf\xe9.png"), package.PictureError, "No such file"),
    ]:
        with pytest.raises(error, match=message):
            reader(given)
