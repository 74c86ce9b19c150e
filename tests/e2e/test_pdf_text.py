"""A PDF's own text is used exactly, and pixels are read only for what it lacks."""

import ctypes
import json
import string

import pypdfium2 as pdfium
import pypdfium2.raw as raw
import pytest
from harness import SAMPLE_PAGE, SAMPLE_TEXT, text_of
from pdf_files import Pdf, text
from PIL import Image

SIZE = (200, 100)
HELVETICA = "/Subtype /Type1 /BaseFont /Helvetica"
SCAN = Image.open(SAMPLE_PAGE).convert("L").crop((0, 0, 270, 46))
SCANNED = SAMPLE_TEXT.splitlines()[0]
NO_PLAN = ["--plan", "absent.ocrplan"]  # so that any use of the engine is an error

TYPED, MIXED = {}, {}


def case(cases, *expected):
    def register(add_page):
        cases[add_page.__name__] = (add_page, list(expected))

    return register


def at(words, x, y, **more):
    return text(words, (x, y), **more)


@case(TYPED, "INV-2024-0O1l")
def look_alikes(pdf):
    pdf.page(SIZE, at("INV-2024-0O1l", 10, 50))


@case(TYPED, "First row", "Second row")
def drawn_backwards_and_in_pieces(pdf):
    pieces = at("row", 46.7, 38) + at("Second", 10, 38) + at("st row", 21.7, 50) + at("Fir", 10, 50)
    pdf.page(SIZE, pieces)


LEFT = ["the first column has", "three rows of plain", "prose, and ends here."]
RIGHT = ["The second column is", "read after all of the", "first one has been."]


@case(TYPED, *LEFT, *RIGHT)
def columns_drawn_across(pdf):
    rows = zip((80, 68, 56), LEFT, RIGHT, strict=True)
    pdf.page((240, 100), "".join(at(a, 10, y) + at(b, 130, y) for y, a, b in rows))


@case(TYPED, "12", "34")
def cells_parted_only_by_a_rule(pdf):
    pdf.page(SIZE, "BT /F 10 Tf 10 50 Td [(12) -400 (34)] TJ ET .3 w 23 45 m 23 62 l S")


@case(TYPED, "AVATAR two words")
def kerned_without_spaces(pdf):
    kerned = "[(A) 80 (V) 80 (A) 120 (T) 120 (AR) -250 (two) -200 (w) -20 (ords)]"
    pdf.page(SIZE, f"BT /F 10 Tf 10 50 Td {kerned} TJ ET")


@case(TYPED, "SPACED OUT")
def spaced_letters(pdf):
    pdf.page(SIZE, "3 Tc " + at("SPACED OUT", 10, 50))


@case(TYPED, "E = mc2 holds")
def superscript(pdf):
    raised = "(E = mc) Tj /F 7 Tf 4 Ts (2) Tj /F 10 Tf 0 Ts ( holds) Tj"
    pdf.page(SIZE, f"BT /F 10 Tf 10 50 Td {raised} ET")


@case(TYPED, "office fluff")
def ligatures(pdf):
    font = pdf.add_font(f"{HELVETICA} /Encoding << /Differences [1 /fi /fl] >>", {"\x02": "fl"})
    pdf.page(SIZE, at(r"of\001ce \002uff", 10, 50, font=font))


@case(TYPED, "café")
def accent_drawn_by_itself(pdf):
    pdf.page(SIZE, r"BT /F 10 Tf 10 50 Td [(caf) -110 (\302) 443 (e)] TJ ET")


@case(TYPED, "a \U0001d4b3 b")
def beyond_sixteen_bits(pdf):
    pdf.page(SIZE, at("a X b", 10, 50, font=pdf.add_font(HELVETICA, {"X": "\U0001d4b3"})))


@case(TYPED, "A well-", "known word")
def hyphen_at_the_end(pdf):
    pdf.page(SIZE, at("A well-", 10, 50) + at("known word", 10, 38))


@case(TYPED, "Bill fills", *"abcdefg")
def bold_by_drawing_twice(pdf):
    others = "".join(at(letter, 10, 80 - 11 * i) for i, letter in enumerate("abcdefg"))
    pdf.page(SIZE, at("Bill fills", 10, 91) + others + at("Bill fills", 10.3, 91.2))


@case(TYPED, "שלום 123 עולם")
def right_to_left(pdf):
    font = pdf.add_font(HELVETICA, dict(zip("abcde", "שלוםע", strict=True)))
    pdf.page(SIZE, at("dbce 123 dcba", 10, 50, font=font))


@case(TYPED, "سلام")
def arabic_ligature(pdf):
    font = pdf.add_font(HELVETICA, {"a": "س", "b": "لا", "c": "م"})
    pdf.page(SIZE, at("cba", 10, 50, font=font))


@case(TYPED, "حَبيب")
def a_whole_word_given_to_one_glyph(pdf):
    meanings = {"\x01": "", "\x02": "", "a": "حَبيب"}
    font = pdf.add_font(f"{HELVETICA} /FirstChar 1 /LastChar 97 /Widths [{'556 ' * 97}]", meanings)
    pdf.page(SIZE, at(r"\001\002\001a", 10, 50, font=font))


def japanese_font(pdf, direction):
    system = "/CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >>"
    glyphs = pdf.add(f"/Type /Font /Subtype /CIDFontType0 /BaseFont /HeiseiMin-W3 {system}")
    return pdf.add_font(
        f"/Subtype /Type0 /Encoding /UniJIS-UCS2-{direction} /DescendantFonts [{glyphs}]"
    )


def japanese(words, font, x, y):
    return f"BT /{font} 10 Tf {x} {y} Td <{words.encode('utf-16-be').hex()}> Tj ET "


@case(TYPED, "今日は晴れです", "明日は雨でしょう")
def vertical(pdf):
    font = japanese_font(pdf, "V")
    pdf.page(
        SIZE, japanese("明日は雨でしょう", font, 85, 90) + japanese("今日は晴れです", font, 100, 90)
    )


@case(TYPED, "日本語の文章")
def justified_japanese(pdf):
    pdf.page(SIZE, "2 Tc " + japanese("日本語の文章", japanese_font(pdf, "H"), 10, 50))


@case(TYPED, "Upper row", "Lower row")
def rotated_page(pdf):
    rows = at("Lower row", 10, 38) + at("Upper row", 10, 50)
    pdf.page((100, 200), f"0 1 -1 0 100 0 cm {rows}", "/Rotate 90")


@case(TYPED, "Upper row", "Lower row")
def upside_down_text(pdf):
    pdf.page(SIZE, "-1 0 0 -1 200 100 cm " + at("Lower row", 10, 38) + at("Upper row", 10, 50))


@case(TYPED, "A slanted line of text")
def slanted(pdf):
    pdf.page(SIZE, ".866 .5 -.5 .866 20 10 cm " + at("A slanted line of text", 0, 0))


@case(TYPED, "In a form")
def nested_forms(pdf):
    inner = pdf.form((60, 20), at("In a form", 2, 5) + at("Beyond", 70, 5), "/Matrix [2 0 0 2 0 0]")
    pdf.page(SIZE, pdf.draw(pdf.form((400, 200), pdf.draw(inner, (1, 1))), (0.5, 0.5), (20, 30)))


@case(TYPED, "Name", "Ada Lovelace", "A remark")
def field_and_annotations(pdf):
    field = "/Subtype /Widget /FT /Tx /T (n) /V (Ada Lovelace) /DA (/F 10 Tf 0 g)"
    annotations = [pdf.add(f"{field} /Rect [60 66 190 82]")]
    for words, flags in (("A remark", 4), ("For print", 36)):
        look = pdf.form((80, 20), at(words, 0, 5))
        entries = f"/Subtype /FreeText /F {flags} /Rect [10 30 90 50] /AP << /N {look} >>"
        annotations.append(pdf.add(entries))
    pdf.page(SIZE, at("Name", 10, 70), f"/Annots [{' '.join(annotations)}]")


@case(TYPED, "English")
def layers(pdf):
    pdf.other_resources = f"/Properties << /On {pdf.layer_on} /Off {pdf.layer_off} >>"
    form = pdf.form(SIZE, at("Draft", 10, 20), f"/OC {pdf.layer_off}")
    both = f"/OC /Off BDC {at('Deutsch', 10, 50)} EMC /OC /On BDC {at('English', 10, 50)} EMC "
    pdf.page(SIZE, both + pdf.draw(form, (1, 1)))


@case(TYPED, "Shown")
def clipped(pdf):
    pdf.page(SIZE, "0 40 42 30 re W n " + at("Shown and cut", 10, 50) + at("Below", 10, 10))


@case(TYPED, "On black")
def white(pdf):
    pdf.page(SIZE, "0 45 200 20 re f 1 g " + at("On black", 10, 50) + at("On white", 10, 20))


@case(TYPED, "Total", "Marked")
def covered(pdf):
    pdf.states = "/Pen << /BM /Multiply >>"
    boxes = "34 46 60 14 re f /Pen gs 1 1 0 rg 8 16 60 14 re f"
    pdf.page(SIZE, at("Total secret", 10, 50) + at("Marked", 10, 20) + boxes)


@case(TYPED, "Heading")
def covered_and_drawn_again(pdf):
    pdf.page(SIZE, 2 * f"0 g 0 45 200 20 re f 1 g {at('Heading', 10, 50)}")


@case(TYPED, "Typed words")
def hidden_copy_of_visible_text(pdf):
    pdf.page(SIZE, at("Typed words", 10, 50) + at("Typed vvords", 11, 49, mode=3))


@case(TYPED, "ab ba")
def type3_with_a_scale_of_its_own(pdf):
    bar = pdf.add("", b"60 0 5 0 55 70 d1 5 0 50 70 re f")
    dot = pdf.add("", b"60 0 5 0 55 50 d1 5 0 50 50 re f")
    font = pdf.add_font(
        f"/Subtype /Type3 /FontBBox [0 0 60 70] /FontMatrix [1 0 0 1 0 0] /FirstChar 97 "
        f"/LastChar 98 /Widths [60 60] /Encoding << /Differences [97 /a /b] >> "
        f"/CharProcs << /a {dot} /b {bar} >>",
        {"a": "a", "b": "b"},
    )
    pdf.page(SIZE, f"BT /{font} .1 Tf 10 50 Td [(ab) -30000 (ba)] TJ ET")


@case(TYPED, "\uf0b7 An item")
def bullet_of_a_private_code(pdf):
    pdf.page(SIZE, at("* An item", 10, 50, font=pdf.add_font(HELVETICA, {"*": "\uf0b7"})))


@case(TYPED, "A chart")
def chart_and_tint(pdf):
    def marker(x):
        return f"{x} 20 m {x} 24 {x + 6} 24 {x + 6} 20 c {x + 6} 16 {x} 16 {x} 20 c B "

    tint = pdf.draw(pdf.grey(Image.new("L", (40, 40), 230)), (50, 30), (140, 60))
    pdf.page(SIZE, tint + at("A chart", 10, 50) + "".join(map(marker, range(10, 100, 8))))


def scan_at(pdf, y):
    return pdf.draw(pdf.grey(SCAN), (97.2, 16.56), (10, y))


@case(MIXED, ("Above", "file"), (SCANNED, "pixels"), ("Below", "file"))
def picture_between_text(pdf):
    pdf.page((120, 60), at("Below", 12, 8) + scan_at(pdf, 22) + at("Above", 12, 45))


@case(MIXED, ("An earlier reading here", "file"), (SCANNED, "pixels"))
def scan_that_is_half_read(pdf):
    hidden = "BT /F 10 Tf 3 Tr 12 44 Td (An earlier reading here) Tj ET"
    pdf.page((120, 60), scan_at(pdf, 40) + scan_at(pdf, 10) + hidden)


@case(MIXED, ("An earlier reading here", "file"))
def text_under_its_picture(pdf):
    pdf.page((120, 30), at("An earlier reading here", 12, 9) + scan_at(pdf, 5))


def broken(pdf, meanings):
    font = pdf.add_font(HELVETICA, meanings)
    pdf.page((120, 40), at("Sound", 6, 26) + at("Copper lantern market", 6, 8, font=font))


MENDED = ("Sound", "file"), ("Copper lantern market", "pixels")


@case(MIXED, *MENDED)
def shifted_letters(pdf):
    broken(pdf, {c: chr(ord(c) + 3) for c in string.ascii_letters})


@case(MIXED, *MENDED)
def private_codes(pdf):
    broken(pdf, {c: chr(0xE000 + ord(c)) for c in string.ascii_letters})


@case(MIXED, *MENDED)
def one_letter_for_all(pdf):
    broken(pdf, dict.fromkeys(string.ascii_letters, "x"))


@case(MIXED, *MENDED)
def a_letter_without_meaning(pdf):
    broken(pdf, {"t": "\ufffd"})


def outlines(words):
    """The operators that fill the shapes of Helvetica's letters, one font size high."""
    document = pdfium.PdfDocument.new()
    font = raw.FPDFText_LoadStandardFont(document, b"Helvetica")
    x, y, width, operators = ctypes.c_float(), ctypes.c_float(), ctypes.c_float(), ""
    for letter in words:
        path, controls = raw.FPDFFont_GetGlyphPath(font, ord(letter), 1), 0
        for i in range(raw.FPDFGlyphPath_CountGlyphSegments(path)):
            segment = raw.FPDFGlyphPath_GetGlyphPathSegment(path, i)
            raw.FPDFPathSegment_GetPoint(segment, x, y)
            kind = "lcm"[raw.FPDFPathSegment_GetType(segment)]
            controls = (controls + (kind == "c")) % 3
            operators += f"{x.value:.3f} {y.value:.3f} {'' if controls else kind} "
        raw.FPDFFont_GetGlyphWidth(font, ord(letter), 1, width)
        operators += f"f 1 0 0 1 {width.value:.3f} 0 cm "
    raw.FPDFFont_Close(font)
    return operators


@case(MIXED, *MENDED)
def text_drawn_as_outlines(pdf):
    pdf.page(
        (120, 40), at("Sound", 6, 26) + "10 0 0 10 6 8 cm " + outlines("Copper lantern market")
    )


def saved(cases, path):
    pdf = Pdf()
    pdf.layer_on, pdf.layer_off = (pdf.add("/Type /OCG /Name (Layer)") for _ in range(2))
    for add_page, _ in cases.values():
        add_page(pdf)
    layers = f"/OCGs [{pdf.layer_on} {pdf.layer_off}] /D << /OFF [{pdf.layer_off}] >>"
    form = f"/Fields [] /DR << /Font << /F {pdf.font} >> >>"
    return pdf.save(path, f"/OCProperties << {layers} >> /AcroForm << {form} >>")


@pytest.fixture(scope="module")
def typed_pages(ocrc, tmp_path_factory):
    path = saved(TYPED, tmp_path_factory.mktemp("typed") / "a.pdf")
    return dict(zip(TYPED, ocrc.pages(*NO_PLAN, "--characters", "--dpi=72", path), strict=True))


@pytest.fixture(scope="module")
def mixed_pages(ocrc, tiny_plan, tmp_path_factory):
    path = saved(MIXED, tmp_path_factory.mktemp("mixed") / "a.pdf")
    return dict(zip(MIXED, ocrc.pages("--plan", tiny_plan, path), strict=True))


@pytest.mark.parametrize("name", TYPED)
def test_typed_text_is_exact_and_needs_no_engine(typed_pages, name):
    lines = typed_pages[name]["lines"]
    assert [line["text"] for line in lines] == TYPED[name][1]
    for line in lines:
        assert (line["origin"], line["score"]) == ("file", 1)
        words = ["".join(c["text"] for c in word["characters"]) for word in line["words"]]
        assert words == [word["text"] for word in line["words"]] == line["text"].split()


@pytest.mark.parametrize("name", MIXED)
def test_pixels_give_what_the_text_lacks_and_nothing_twice(mixed_pages, name):
    assert [(line["text"], line["origin"]) for line in mixed_pages[name]["lines"]] == MIXED[name][1]


def corners(span):
    return pytest.approx(sum(span["box"], []), abs=0.2)


def test_boxes_are_in_the_displayed_frame_and_start_where_the_text_does(typed_pages):
    def line(name):
        return typed_pages[name]["lines"][0]

    # "Upper row" is 46.1 points long, on a baseline 50 points from the bottom.
    assert corners(line("rotated_page")) == [10, 41.5, 56.1, 41.5, 56.1, 52.5, 10, 52.5]
    assert corners(line("upside_down_text")) == [190, 58.5, 143.9, 58.5, 143.9, 47.5, 190, 47.5]
    assert (typed_pages["rotated_page"]["turn"], typed_pages["upside_down_text"]["turn"]) == (
        0,
        180,
    )
    assert line("nested_forms")["box"][3] == [22, 67.5]
    assert line("vertical")["vertical"] and typed_pages["vertical"]["turn"] == 0
    lefts = [word["box"][0][0] for word in line("right_to_left")["words"]]
    assert lefts == sorted(lefts, reverse=True)
    first = line("look_alikes")["words"][0]["characters"][0]
    assert corners(first) == [10, 41.5, 12.8, 41.5, 12.8, 52.5, 10, 52.5]


@pytest.fixture
def slip():
    pdf = Pdf()
    pdf.page((72, 36), at("Item 0O1l", 4, 22) + at("Total 54.60", 4, 6))
    return pdf.save("slip.pdf")


def test_options_of_reading_bear_on_typed_text(ocrc, slip):
    def lines(*options):
        return ocrc.pages(*NO_PLAN, "--dpi=72", *options, slip)[0]["lines"]

    parts = lines("--region=28,18,44,18", "--region=0,0,25,18")
    assert [(a["text"], a["region"], a["block"]) for a in parts] == [
        ("54.60", 0, 0),
        ("Item", 1, 1),
    ]
    assert [line["text"] for line in lines("--allow=0123456789.")] == ["01", "54.60"]
    assert [line["text"] for line in lines("--deny= l")] == ["Item0O1", "Tota54.60"]
    assert lines("--detect-only") == [line | {"text": ""} for line in lines()]


@pytest.mark.parametrize("format", ["text", "layout", "tsv", "hocr", "html"])
def test_every_format_has_the_typed_text(ocrc, slip, format):
    assert "0O1l" in ocrc("read", *NO_PLAN, "--format", format, slip).stdout


def test_html_shows_the_typed_text_in_its_picture(ocrc, tiny_plan, slip):
    def picture(*options):
        page = ocrc("read", "--format=html", *options, slip).stdout
        return page.split("base64,")[1].split('"')[0]

    assert picture(*NO_PLAN) == picture("--plan", tiny_plan, "--ocr=always")


def test_ocr_always_reads_pixels_alone(ocrc, tiny_plan):
    pdf = Pdf()
    pdf.page((72, 36), at("Unseen", 4, 22, mode=3) + at("Total 54.60", 4, 6))
    (page,) = ocrc.pages("--plan", tiny_plan, "--ocr=always", pdf.save("a.pdf"))
    assert [(line["text"], line["origin"]) for line in page["lines"]] == [("Total 54.60", "pixels")]
    ocrc("read", "--plan", tiny_plan, "--ocr=always", "a.pdf", "-o", "b.pdf")
    assert ocrc("read", *NO_PLAN, "b.pdf").stdout == "Total 54.60\n"
    assert pdfium.PdfDocument("b.pdf")[0].get_textpage().get_text_range().count("Total") == 1


def test_a_searchable_pdf_is_read_again_without_an_engine(ocrc, tiny_plan):
    SCAN.save("scan.png")
    ocrc("read", "--plan", tiny_plan, "scan.png", "-o", "a.pdf")
    page = json.loads(ocrc("read", *NO_PLAN, "--format=json", "a.pdf").stdout)
    assert (text_of(page), page["lines"][0]["origin"]) == (SCANNED + "\n", "file")


def test_what_a_page_with_an_annotation_inherits_is_kept(ocrc):
    pdf = Pdf()
    look = pdf.form((80, 20), at("Stamp", 0, 5))
    stamp = pdf.add(f"/Subtype /Stamp /Rect [900 10 980 30] /AP << /N {look} >>")
    font = pdf.add_font(HELVETICA, {"X": "Ж"})
    contents = pdf.add("", at("X marks", 900, 50, font=font).encode())
    parent = f"{len(pdf.objects) + 2} 0 R"
    page = pdf.add(f"/Type /Page /Parent {parent} /Contents {contents} /Annots [{stamp}]")
    inherited = f"/MediaBox [0 0 1000 100] {pdf.resources()}"
    pdf.pages.append(pdf.add(f"/Type /Pages /Kids [{page}] /Count 1 {inherited}"))
    assert ocrc("read", *NO_PLAN, pdf.save("a.pdf")).stdout == "Ж marks\n\nStamp\n"
