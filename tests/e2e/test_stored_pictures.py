"""Pictures in PDF and HTML keep their own compressed data, and leave their metadata behind."""

import base64
import io
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
import pytest
from html_files import Html
from made_up_pages import page, write
from pdf_readers import tool
from PIL import Image, ImageDraw, ImageFont, ImageOps, PngImagePlugin

SECRET = b"52.52N 13.40E"
ORIENTATION, ROWS_PER_STRIP, FILL_ORDER, PHOTOMETRIC = 274, 278, 266, 262


def lettered(mode):
    picture = Image.new("RGB", (403, 301), "white")
    for row, colour in enumerate(["black", "darkred", "blue"] * 3):
        ImageDraw.Draw(picture).text(
            (9, 30 * row), "Harbour market " * 2, colour, ImageFont.load_default(24)
        )
    return picture.convert(mode, dither=Image.Dither.NONE)


def stored(ocrc, name):
    """The PDF's one picture: its filters, its bytes, and the pixels that both readers find."""
    (pdf_page,) = pdfium.PdfDocument(write(ocrc, "pdf", page(picture=name)))
    tool("qpdf", "--check", "written")
    (image,) = pdf_page.get_objects()
    pixels = image.get_bitmap().to_pil().convert("RGB")
    tool("pdfimages", "-png", "written", "poppler")
    assert difference(Image.open("poppler-000.png"), pixels) == 0
    return image.get_filters(), bytes(image.get_data()), pixels


def difference(one, other):
    return np.abs(np.array(one.convert("RGB"), int) - np.array(other.convert("RGB"))).max()


@pytest.mark.parametrize(
    ("compression", "tags", "same_bytes"),
    [
        ("group4", {}, True),
        ("group4", {PHOTOMETRIC: 0}, True),
        ("group4", {FILL_ORDER: 2}, False),
        ("group4", {ROWS_PER_STRIP: 64}, False),
        ("group3", {}, False),
    ],
)
def test_a_fax_stays_a_fax(ocrc, compression, tags, same_bytes):
    picture = lettered("1")
    picture.save("fax.tif", compression=compression, tiffinfo=tags)
    filters, data, pixels = stored(ocrc, "fax.tif")
    assert filters == ["CCITTFaxDecode"] and difference(pixels, picture) == 0
    assert len(data) < Path("fax.tif").stat().st_size
    assert not same_bytes or data in Path("fax.tif").read_bytes()


@pytest.mark.parametrize("mode", ["L", "RGB", "YCbCr"])
@pytest.mark.parametrize("rows", [16, 304])
def test_a_jpeg_in_a_tiff_keeps_its_coded_data(ocrc, mode, rows):
    lettered(mode).save("scan.tif", compression="jpeg", tiffinfo={ROWS_PER_STRIP: rows})
    filters, data, pixels = stored(ocrc, "scan.tif")
    assert filters == ["DCTDecode"] and difference(pixels, Image.open("scan.tif")) <= 1
    assert len(data) < Path("scan.tif").stat().st_size


def test_a_jpeg_2000_keeps_its_coded_data(ocrc):
    lettered("RGB").save("scan.jp2")
    content = Path("scan.jp2").read_bytes()
    box = (8 + len(SECRET)).to_bytes(4) + b"xml " + SECRET
    at = content.index(b"jp2c") - 4
    Path("scan.jp2").write_bytes(content[:at] + box + content[at:])
    filters, data, pixels = stored(ocrc, "scan.jp2")
    assert (filters, data) == (["JPXDecode"], content) and difference(pixels, lettered("RGB")) == 0


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("name", ["fax.tif", "shot.png"])
def test_a_picture_that_keeps_its_data_is_shown_upright(ocrc, name, orientation):
    picture = Image.new("1", (96, 64), 1)
    picture.paste(0, (0, 0, 32, 16))
    picture.getexif()[ORIENTATION] = orientation
    picture.save(name, compression="group4", exif=picture.getexif())
    upright = ImageOps.exif_transpose(picture)
    (pdf_page,) = pdfium.PdfDocument(write(ocrc, "pdf", page(picture=name)))
    shown = pdf_page.render(scale=(upright.width - 0.01) / pdf_page.get_width()).to_pil()
    assert np.array_equal(np.array(shown.convert("L")) > 128, np.array(upright))


@pytest.mark.parametrize(
    "name", ["a.jpg", "progressive.jpg", "a.png", "a.webp", "a.tif", "jpeg.tif", "a.gif"]
)
def test_no_metadata_of_a_picture_is_copied(ocrc, name):
    exif = Image.Exif()
    exif[270] = SECRET.decode()
    notes = PngImagePlugin.PngInfo()
    notes.add_itxt("XML:com.adobe.xmp", SECRET.decode())
    options = {
        "progressive": "progressive" in name,
        "compression": "jpeg" if "jpeg" in name else None,
    }
    lettered("RGB").save(name, exif=exif, xmp=SECRET, comment=SECRET, pnginfo=notes, **options)
    content = Path(name).read_bytes()
    if name.endswith("jpg"):
        iptc = b"\xff\xed" + (2 + len(SECRET)).to_bytes(2) + SECRET
        last_scan = content.rindex(b"\xff\xda")
        content = content[:last_scan] + iptc + content[last_scan:]
    Path(name).write_bytes(content + content)  # as a phone adds a second picture, or a video
    assert SECRET in content

    assert difference(stored(ocrc, name)[2], Image.open(io.BytesIO(content))) <= 1
    assert SECRET not in Path("written").read_bytes()
    (image,) = Html(write(ocrc, "html", page(picture=name))).all("img")
    shown = base64.b64decode(image["src"].split(",")[1])
    assert SECRET not in shown
    assert difference(Image.open(io.BytesIO(shown)), Image.open(io.BytesIO(content))) <= 1


@pytest.mark.parametrize("orientation", range(2, 9))
def test_html_turns_a_photo_upright_without_its_exif(ocrc, orientation):
    picture = Image.new("L", (96, 64))
    picture.paste(255, (0, 0, 8, 8))
    picture.getexif()[ORIENTATION] = orientation
    picture.save("photo.jpg", exif=picture.getexif())
    (image,) = Html(write(ocrc, "html", page(picture="photo.jpg"))).all("img")
    a, b, c, d, _, _ = map(int, image["style"].split("matrix(")[1].rstrip(")").split(","))
    upright = ImageOps.exif_transpose(picture)
    x, y = 4 - 48, 4 - 32  # the white corner, from the centre
    place = (a * x + c * y + upright.width // 2, b * x + d * y + upright.height // 2)
    assert upright.getpixel(place) == 255
    assert f"width:{100 * 96 / upright.width:.4f}%" in image["style"]
