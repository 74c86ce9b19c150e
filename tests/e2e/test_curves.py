"""A curved line's outline, its words and its text in a PDF all follow the curve."""

import math

import pdf_readers
import pypdfium2 as pdfium
import pytest
from hard_pictures.bent import write_on_circle
from hard_pictures.dice import BOLD, Dice
from PIL import Image, ImageDraw

TEXT = "HARBOUR GARDEN MARKET"
CENTRE, RADIUS, EM = (320, 370), 300, 36


@pytest.fixture(scope="module")
def read(ocrc, compiled, tmp_path_factory):
    dice, picture = Dice("curve"), tmp_path_factory.mktemp("curve") / "arc.png"
    font, sheet = dice.font(BOLD, EM, EM), dice.sheet(640, 260)
    degrees = math.degrees(1.04 * font.getlength(TEXT) / RADIUS)
    write_on_circle(sheet, CENTRE, RADIUS, TEXT, font, degrees)
    sheet.picture.save(picture)
    return ["--plan", compiled("pp-ocrv6-tiny", "--target", "cpu"), "--device", "cpu", picture]


def off_the_circle(*points):
    """How far the points' middle lies outside it, in ems."""
    middle = [sum(values) / len(points) for values in zip(*points, strict=True)]
    return (math.dist(middle, CENTRE) - RADIUS) / EM


def test_the_outline_and_the_characters_follow_the_curve(ocrc, read):
    ((line,),) = (page["lines"] for page in ocrc.pages(*read, "--characters"))
    assert line["text"] == TEXT
    picture = Image.open(read[-1]).convert("L")
    ImageDraw.Draw(picture).polygon([tuple(point) for point in line["outline"]], 255, 255, 3)
    assert picture.getextrema()[0] > 128, "there is ink outside the outline"
    assert all(abs(off_the_circle(point)) < 1.2 for point in line["outline"])
    boxes = [character["box"] for word in line["words"] for character in word["characters"]]
    assert all(abs(off_the_circle(*box)) < 0.5 for box in boxes)


def test_a_pdfs_text_follows_the_curve(ocrc, read, tmp_path):
    ocrc("read", *read, "-o", tmp_path / "arc.pdf")
    pdf_readers.tool("qpdf", "--check", tmp_path / "arc.pdf")
    page = pdfium.PdfDocument(tmp_path / "arc.pdf")[0]
    text, scale = page.get_textpage(), 640 / page.get_width()
    assert text.get_text_range().split() == TEXT.split()
    for index in range(text.count_chars()):
        if text.get_text_range(index, 1).strip():
            left, bottom, right, top = (
                scale * side for side in text.get_charbox(index, loose=True)
            )
            assert abs(off_the_circle((left, 260 - top), (right, 260 - bottom))) < 0.6


def test_without_curves_there_is_no_outline(ocrc, read):
    (page,) = ocrc.pages(*read, "--skip", "curves", "--box-threshold", "0.1", "--detect-only")
    assert page["lines"]
    assert not any("outline" in line for line in page["lines"])
