"""The formats of `ocrc read`, written from made-up pages and parsed by independent readers."""

import base64
import csv
import io
import os
from pathlib import Path
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree

import numpy as np
import pypdfium2 as pdfium
import pytest
from html_files import Html
from made_up_pages import bounds, cells, line, page, turned, write
from pdf_files import Pdf
from pdf_readers import tool
from PIL import Image, ImageOps

AWKWARD = [
    "<b>a&amp;b</b> ]]> <!--",
    '"quoted" it\'s a"b "',
    "back\\slash\\ (open :) \\051",
    "</script><script>alert(1)</script>",
    "{0} %s é 你好 𠮷😀",
]
CONTROLS, CONTROLS_SHOWN = "a\tb\x01c\nd\x1b\uffff", "a b�c d��"
NAME = os.fsdecode(b"<a>&\"b';\\(%41)\t\n\x01\xe9</script>\xe6\xb5\x8b.png")
NAME_SHOWN = "<a>&\"b';\\(%41)  ��</script>测.png"
SHOWN = [*AWKWARD, CONTROLS_SHOWN]
XHTML = "{http://www.w3.org/1999/xhtml}"


def awkward_page():
    texts = [*AWKWARD, CONTROLS]
    return page(*(line(text, 20, 20 + 25 * i) for i, text in enumerate(texts)), name=NAME)


@pytest.mark.parametrize("output_format", ["text", "layout"])
def test_text_has_one_row_for_each_line(ocrc, output_format):
    assert write(ocrc, output_format, awkward_page()).decode().splitlines() == SHOWN


TABLE = [
    ("Item", 20, 20), ("Note", 201, 20), ("Price", 350, 20),
    ("绿茶 tea", 21, 45), ("hot", 198, 46), ("4.50", 361, 44),
    ("Coffee", 19, 70), ("1,250.00", 319, 70),
    ("Total", 20, 145), ("due" + " " * 9 + "1,254.50", 200, 145),
]  # fmt: skip
TABLE_TEXT = """\
Item              Note           Price
绿茶 tea          hot             4.50
Coffee                        1,250.00


Total             due         1,254.50
"""


@pytest.mark.parametrize("degrees", [0, 6, -11, 90, 183, 270])
def test_layout_keeps_a_table_aligned_however_the_page_lies(ocrc, degrees):
    lines = [line(*arguments) for arguments in turned(TABLE, degrees)]
    rows = write(ocrc, "layout", page(*lines)).decode().splitlines()
    assert [row.split() for row in rows] == [row.split() for row in TABLE_TEXT.splitlines()]
    assert {row[0] for row in rows if row} == set("I绿CT")
    assert len({cells(row) for row in rows if row}) == 1
    assert {
        cells(row.split(note)[0]) for row in rows for note in ("Note", "hot", "due") if note in row
    } == {18}


def test_layout_does_not_pull_prose_to_the_edge_of_figures_above_it(ocrc):
    figures = [line("1" * n, 200 - 10 * n, 25 * n) for n in range(1, 5)]
    prose = [
        line(text, 0, 125 + 25 * i, cell=c)
        for i, (text, c) in enumerate(
            [("a" * 9, 10), ("b" * 8 + " " + "b" * 7, 12.5), ("c" * 9, 10)]
        )
    ]
    rows = write(ocrc, "layout", page(*figures, *prose)).decode().splitlines()
    assert [row[0] for row in rows] == list("    abc")


def test_layout_moves_a_whole_column_when_small_print_needs_room(ocrc):
    lines = [line("x" * 20, 0, 0, cell=4), line("one", 100, 0)]
    lines += [line("a", 0, 25), line("two, and a good deal more", 100, 25)]
    assert write(ocrc, "layout", page(*lines)).decode().splitlines() == [
        "x" * 20 + "  one",
        "a" + " " * 21 + "two, and a good deal more",
    ]


@pytest.mark.parametrize("lefts", [(100, 75), (75, 100)])
def test_layout_makes_rows_of_vertical_lines_and_parts_pages(ocrc, lefts):
    first = line("春眠不觉晓", lefts[0], 20, 90, vertical=True)
    second = line("闻啼鸟", lefts[1], 60, 90, vertical=True)
    content = write(ocrc, "layout", page(first, second), page(), page(line("end", 0, 0))).decode()
    assert content.split("\f") == ["春眠不觉晓\n    闻啼鸟\n", "", "end\n"]


def tsv_rows(ocrc, *pages):
    content = write(ocrc, "tsv", *pages).decode()
    return list(csv.reader(io.StringIO(content, newline=""), dialect="excel-tab", strict=True))


def test_tsv_has_tesseracts_columns_and_levels(ocrc):
    first = page(line("ab c", 10, 20), line("d", 10, 45), line("edge", 580, -5, block=1))
    assert [" ".join(row).strip() for row in tsv_rows(ocrc, first, page())] == [
        "level page_num block_num par_num line_num word_num left top width height conf text",
        "1 1 0 0 0 0 0 0 600 600 -1",
        "2 1 1 0 0 0 10 20 40 45 -1",
        "3 1 1 1 0 0 10 20 40 45 -1",
        "4 1 1 1 1 0 10 20 40 20 -1",
        "5 1 1 1 1 1 10 20 20 20 87.50 ab",
        "5 1 1 1 1 2 40 20 10 20 87.50 c",
        "4 1 1 1 2 0 10 45 10 20 -1",
        "5 1 1 1 2 1 10 45 10 20 87.50 d",
        "2 1 2 0 0 0 580 0 20 15 -1",
        "3 1 2 1 0 0 580 0 20 15 -1",
        "4 1 2 1 1 0 580 0 20 15 -1",
        "5 1 2 1 1 1 580 0 20 15 87.50 edge",
        "1 2 0 0 0 0 0 0 600 600 -1",
    ]


def test_tsv_keeps_text_as_text(ocrc):
    sums = page(line('=1+1 @SUM(A1) -2+cmd|x ="a" = -4.5 +49 @name', 0, 0))
    rows = tsv_rows(ocrc, awkward_page(), sums)
    assert {len(row) for row in rows} == {12}
    assert [row[11] for row in rows if row[0] == "5"] == [
        *" ".join(AWKWARD).split(),
        CONTROLS_SHOWN,
        *["'=1+1", "'@SUM(A1)", "'-2+cmd|x", '\'="a"', "=", "-4.5", "+49", "@name"],
    ]


def of_class(element, name):
    return element.findall(f".//*[@class='{name}']")


def properties(element):
    return dict(part.strip().split(" ", 1) for part in element.get("title").split(";"))


def test_hocr_is_one_xml_document_that_keeps_text_as_text(ocrc):
    root = ElementTree.fromstring(write(ocrc, "hocr", awkward_page(), page(), awkward_page()))
    assert root.tag == XHTML + "html"
    ids = [element.get("id") for element in root.findall(".//*[@id]")]
    assert len(ids) == len(set(ids))
    assert [properties(one)["ppageno"] for one in of_class(root, "ocr_page")] == ["0", "1", "2"]
    first, blank, _ = of_class(root, "ocr_page")
    assert not list(blank)
    assert unquote_to_bytes(properties(first)["image"][1:-1]) == os.fsencode(NAME)
    lines = [of_class(one, "ocrx_word") for one in of_class(first, "ocr_line")]
    assert [" ".join(word.text for word in words) for words in lines] == SHOWN


def test_hocr_gives_places_and_directions(ocrc):
    lines = [line("ab c", 10, 20), line("up", 100, 300, -90), line("שלום", 10, 60, mirrored=True)]
    root = ElementTree.fromstring(write(ocrc, "hocr", page(*lines)))
    assert properties(of_class(root, "ocr_page")[0]) == {
        "image": '"page.png"',
        "bbox": "0 0 600 600",
        "ppageno": "0",
        "scan_res": "144 144",
    }
    level, upward, hebrew = of_class(root, "ocr_line")
    assert properties(level) == {"bbox": "10 20 50 40", "baseline": "0.000 -5"}
    assert properties(level[1]) == {"bbox": "40 20 50 40", "x_wconf": "88"}
    assert properties(upward) == {"bbox": "100 280 120 300", "textangle": "90"}
    assert [level.get("dir"), hebrew.get("dir")] == [None, "rtl"]


def picture_in(html):
    (image,) = Html(html).all("img")
    return Image.open(io.BytesIO(base64.b64decode(image["src"].split(",")[1], validate=True)))


def test_html_keeps_text_as_text_and_needs_nothing_else(ocrc):
    html = Html(write(ocrc, "html", awkward_page()))
    assert html.isolated_texts == [NAME_SHOWN, *SHOWN]
    assert len(html.all("script")) == 1 and not html.all("b")
    links = [a[key] for _, a in html.elements for key in ("src", "href") if key in a]
    assert [link[:15] for link in links] == ["data:image/png;"]
    assert html.all("polygon")[0]["points"] == "20.0,20.0 250.0,20.0 250.0,40.0 20.0,40.0 "
    assert [data["value"] for data in html.all("data")] == ["0.875"] * len(SHOWN)


def pdf_pages(ocrc, *pages):
    document = pdfium.PdfDocument(write(ocrc, "pdf", *pages))
    tool("qpdf", "--check", "written")
    return list(document)


def rendered(pdf_page, width):
    # A little under, since the renderer rounds its size up.
    return pdf_page.render(scale=(width - 0.01) / pdf_page.get_width()).to_pil().convert("RGB")


def place_of(word, pdf_page, width):
    """Searches the page, and gives pixels of the page as it is displayed."""
    content = pdf_page.get_textpage()
    first, count = content.search(word, match_case=True).get_next()
    to_pixels = pdf_page.render(scale=width / pdf_page.get_width()).get_posconv(pdf_page).to_bitmap
    boxes = [content.get_charbox(i) for i in range(first, first + count)]
    return bounds({"box": [to_pixels(*box[at : at + 2]) for box in boxes for at in (0, 2)]})


def test_pdf_text_is_invisible_and_can_be_copied(ocrc):
    hebrew = page(line("שלום עולם", 20, 20, mirrored=True))
    first, blank, last = pdf_pages(ocrc, awkward_page(), page(), hebrew)
    assert [row.strip() for row in first.get_textpage().get_text_range().splitlines()] == SHOWN
    assert blank.get_textpage().get_text_range() == ""
    assert set(last.get_textpage().get_text_range().split()) == {"שלום", "עולם"}
    assert b"/Ocrc0 <<" not in Path("written").read_bytes()  # pages share one font object
    assert np.all(np.array(rendered(first, 600)) == 255)


@pytest.mark.parametrize(("turn", "skew"), [(0, 0), (0, 7), (0, -90), (90, 0), (180, 0), (270, 3)])
def test_pdf_text_lies_on_the_words_of_a_page_shown_upright(ocrc, turn, skew):
    def lines(degrees):
        texts = [("Hello wide    world", 100, 100), ("第3章Vulkan入门 𠮷野家", 100, 150)]
        return [line(*arguments) for arguments in turned(texts, degrees)]

    (pdf_page,) = pdf_pages(ocrc, page(*lines(turn + skew), turn=turn))
    latin, (mixed, _) = (one["words"] for one in lines(skew))
    for word in (*latin, mixed, mixed["characters"][-2]):
        slack = 5 if skew % 90 else 2  # a short word lies level
        assert place_of(word["text"], pdf_page, 600) == pytest.approx(bounds(word), abs=slack)
    assert pdf_page.get_textpage().search("Hello wide world").get_next()


@pytest.mark.parametrize("phrase", ["Green tea 4.50", "A 1 b", "第3章 茶 A4"])
def test_pdf_lines_are_not_broken_on_a_page_whose_text_is_taller_than_wide(ocrc, phrase):
    column = [line("ab", 0 if i % 2 else 500, 100 + 20 * i) for i in range(20)]
    (pdf_page,) = pdf_pages(ocrc, page(line(phrase, 20, 80), *column))
    assert pdf_page.get_textpage().get_text_range().splitlines()[0].strip() == phrase


def test_pdf_text_lies_on_vertical_lines(ocrc):
    column = line("春眠不觉晓", 300, 50, 90, vertical=True)
    (pdf_page,) = pdf_pages(ocrc, page(column, line("Title", 20, 20)))
    assert place_of("不觉", pdf_page, 600) == pytest.approx((280, 90, 300, 130), abs=2)


@pytest.mark.parametrize(
    ("size", "dpi", "points"),
    [
        ((1240, 1754), (150, 150), (595, 842)),
        ((1728, 1078), (204, 98), (610, 792)),  # a fax
        ((2000, 1500), (72, 72), (816, 612)),  # a camera
        ((320, 160), None, (240, 120)),
        ((100, 40000), None, (36, 14400)),
        ((1, 1), None, (3, 3)),
    ],
)
def test_pdf_pages_have_a_sensible_size(ocrc, size, dpi, points):
    Image.new("1", size).save("scan.png", dpi=dpi)
    (pdf_page,) = pdf_pages(ocrc, page(picture="scan.png"))
    assert pdf_page.get_size() == pytest.approx(points, abs=1)


def noise(mode, size=(203, 101)):
    values = np.random.default_rng(0).integers(0, 256, (size[1], size[0], 3), dtype=np.uint8)
    picture = Image.fromarray(values)
    return picture.quantize(mode).convert("RGB") if isinstance(mode, int) else picture.convert(mode)


@pytest.mark.parametrize("extension", ["png", "bmp"])
@pytest.mark.parametrize(
    ("mode", "bits"), [("1", 1), ("L", 8), ("P", 8), ("RGB", 24), (1, 1), (3, 2), (16, 4)]
)
def test_pictures_lose_nothing_and_do_not_grow(ocrc, mode, bits, extension):
    picture = noise(mode)
    picture.save(name := f"picture.{extension}")
    assert (
        picture_in(write(ocrc, "html", page(picture=name))).convert("RGB").tobytes()
        == picture.convert("RGB").tobytes()
    )
    (pdf_page,) = pdf_pages(ocrc, page(picture=name))
    (image,) = pdf_page.get_objects()
    assert image.get_bitmap().to_pil().convert("RGB").tobytes() == picture.convert("RGB").tobytes()
    limit = Path(name).stat().st_size if extension == "png" else 1.1 * 203 * 101 * bits / 8
    assert len(image.get_data()) < limit


@pytest.mark.parametrize(
    ("mode", "orientation"), [("L", 1), ("CMYK", 1), *(("RGB", n) for n in [*range(10), 65535])]
)
def test_a_jpeg_is_kept_as_it_is_and_shown_upright(ocrc, mode, orientation):
    picture = Image.new("RGB", (96, 64), "white")
    picture.paste("black", (0, 0, 32, 16))
    exif = Image.Exif()
    exif[0x0112] = orientation
    picture.convert(mode).save("photo.jpg", exif=exif)
    upright = ImageOps.exif_transpose(Image.open("photo.jpg")).convert("L")
    (pdf_page,) = pdf_pages(ocrc, page(picture="photo.jpg"))
    content = Path("photo.jpg").read_bytes()
    assert content[content.index(b"\xff\xdb") :] in Path("written").read_bytes()  # all but EXIF
    shown = rendered(pdf_page, upright.width).convert("L")
    assert np.array_equal(np.array(shown) > 128, np.array(upright) > 128)


@pytest.mark.parametrize("rotation", [0, 90, 180, -90])
def test_a_scanned_pdf_page_is_kept_as_it_is_under_its_text(ocrc, rotation):
    jpeg = io.BytesIO()
    noise("L", (400, 300)).save(jpeg, "JPEG")
    source = Pdf()
    source.page((50, 50))
    scan = source.picture((400, 300), jpeg.getvalue(), "/Filter /DCTDecode")
    drawing = source.draw(scan, (200, 150)) + "3 0 0 3 0 0 cm"  # and leaves its matrix changed
    source.page((200, 150), drawing, f"/Rotate {rotation} /CropBox [20 10 200 150]")
    source.save("scan.pdf")
    word = line("word", 30, 50)
    given = page(word, picture="scan.pdf", number=2)
    width = int(tsv_rows(ocrc, given)[1][8])

    _, copy = pdf_pages(ocrc, given)
    assert Path("written").read_bytes().count(jpeg.getvalue()) == 1
    assert rendered(copy, 100) == rendered(pdfium.PdfDocument("scan.pdf")[1], 100)
    assert place_of("word", copy, width) == pytest.approx(bounds(word), abs=2)
