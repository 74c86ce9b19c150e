"""Each page of a PDF gives one result, as a viewer shows it."""

import base64
import io
import json
import shutil
import subprocess
import zlib
from pathlib import Path

import pypdfium2 as pdfium
import pytest
from harness import SAMPLE_PAGE, SAMPLE_TEXT, text_of
from pdf_files import Pdf, points, text
from PIL import Image, ImageOps

SCAN = Image.open(SAMPLE_PAGE).crop((0, 0, 270, 46))
SCANNED = SAMPLE_TEXT.splitlines(keepends=True)[0]
SLIP = (72, 18)  # in points; 200x50 pixels at the default resolution
WORDS = "Total 54.60"
TYPED = WORDS + "\n"

PAGES = {}

needs_qpdf = pytest.mark.skipif(not shutil.which("qpdf"), reason="qpdf is not on PATH")


def page_case(expected, size):
    def register(add_page):
        PAGES[add_page.__name__] = (add_page, (expected, *size))

    return register


@page_case(SCANNED, SCAN.size)
def fine_scan(pdf):
    pdf.scan(SCAN, 1200)


@page_case("", (200, 50))
def blank(pdf):
    pdf.page(SLIP)


@page_case("", SCAN.size)
def blank_scan(pdf):
    pdf.scan(Image.new("L", SCAN.size, 255), 300)


@page_case(SCANNED, SCAN.size)
def rotated_scan(pdf):
    pdf.scan(SCAN.transpose(Image.Transpose.ROTATE_90), 300, "/Rotate 90")


@page_case(SCANNED, SCAN.size)
def coarse_scan_with_hidden_text(pdf):
    size = points(SCAN.size, 96)
    pdf.page(
        size,
        pdf.draw(pdf.grey(SCAN), size) + "BT /F 16 Tf 3 Tr 12 11 Td (" + SCANNED[:-1] + ") Tj ET",
    )


@page_case(SCANNED, SCAN.size)
def scan_in_strips(pdf):
    strips = [pdf.grey(SCAN.crop((0, y, 270, y + 2))) for y in range(0, 46, 2)]
    drawn = [pdf.draw(strip, (67.5, 0.5), (0, 11 - i / 2)) for i, strip in enumerate(strips)]
    pdf.page((67.5, 11.5), "".join(drawn))


@page_case(SCANNED, SCAN.size)
def scan_in_a_scaled_form(pdf):
    form = pdf.form(SCAN.size, pdf.draw(pdf.grey(SCAN), SCAN.size), "/Matrix [.5 0 0 .5 0 0]")
    pdf.page((33.75, 5.75), pdf.draw(form, (0.25, 0.25)))


@page_case(SCANNED, SCAN.size)
def scan_in_layers(pdf):
    size = points(SCAN.size, 300)
    paper = pdf.grey(Image.new("L", (45, 8), 240))
    ink = pdf.grey(Image.new("L", (45, 8), 0), f"/SMask {pdf.grey(ImageOps.invert(SCAN))}")
    pdf.page(size, pdf.draw(paper, size) + pdf.draw(ink, size))


@page_case(TYPED, (200, 50))
def typed(pdf):
    pdf.page(SLIP, text(WORDS, (6, 5)))


@page_case(TYPED, (200, 50))
def typed_over_a_coarse_picture(pdf):
    pdf.page(SLIP, pdf.draw(pdf.grey(Image.new("L", (32, 8), 230)), SLIP) + text(WORDS, (6, 5)))


@page_case(TYPED, (200, 50))
def typed_beside_a_fine_logo(pdf):
    logo = pdf.draw(pdf.grey(Image.new("L", (99, 99), 250)), (3, 3))
    pdf.page(SLIP, logo + text(WORDS, (6, 5)))


@page_case(TYPED, (200, 50))
def cropped(pdf):
    pdf.page((200, 99), text("Outside") + text(WORDS, (106, 55)), "/CropBox [100 50 172 68]")


@page_case(TYPED, (200, 50))
def stamped(pdf):
    look = pdf.form(SLIP, text(WORDS, (6, 5)))
    stamp = pdf.add(f"/Subtype /Stamp /Rect [0 0 72 18] /AP << /N {look} >>")
    pdf.page(SLIP, entries=f"/Annots [{stamp}]")


@page_case("", (200, 50))
def hidden_stamp(pdf):
    look = pdf.form(SLIP, text(WORDS, (6, 5)))
    stamp = pdf.add(f"/Subtype /Stamp /F 2 /Rect [0 0 72 18] /AP << /N {look} >>")
    pdf.page(SLIP, entries=f"/Annots [{stamp}]")


@page_case(TYPED, (200, 50))
def field_with_only_a_value(pdf):
    field = f"/Subtype /Widget /FT /Tx /T (sum) /V ({WORDS}) /DA (/F 10 Tf 0 g) /Rect [4 0 72 18]"
    pdf.page(SLIP, entries=f"/Annots [{pdf.add(field)}]")


@page_case(TYPED, (200, 50))
def user_unit(pdf):
    pdf.page((7.2, 1.8), ".1 0 0 .1 0 0 cm " + text(WORDS, (6, 5)), "/UserUnit 10")


@pytest.fixture(scope="module", params=["auto", "always"])
def read_pages(request, ocrc, tiny_plan, tmp_path_factory):
    pdf = Pdf()
    for add_page, _ in PAGES.values():
        add_page(pdf)
    folder = tmp_path_factory.mktemp("pdf")
    pdf.save(
        folder / "pages.PDF", f"/AcroForm << /Fields [] /DR << /Font << /F {pdf.font} >> >> >>"
    )
    pages = ocrc.pages("--plan", tiny_plan, "--ocr", request.param, folder)
    assert [page["page"] for page in pages] == list(range(1, len(PAGES) + 1))
    return dict(zip(PAGES, pages, strict=True))


@pytest.mark.parametrize("name", PAGES)
def test_a_page_reads_as_it_is_displayed(read_pages, name):
    page = read_pages[name]
    assert (text_of(page), page["width"], page["height"]) == PAGES[name][1]
    for line in page["lines"]:
        left, top = line["box"][0]
        assert left < 24 and top < 22, "the box is in the displayed frame, and the line upright"


def encoded(picture, format, **options):
    file = io.BytesIO()
    picture.save(file, format, **options)
    return file.getvalue()


def stored_scans():
    """By name: the entries and the stream of a picture of 37x16 pixels."""
    grey = SCAN.convert("L").crop((12, 14, 49, 30))
    colour = Image.merge("RGB", [grey, grey.point(lambda v: v // 2), ImageOps.mirror(grey)])
    bits = grey.convert("1")
    tiff = encoded(bits, "TIFF", compression="group4")
    tags = Image.open(io.BytesIO(tiff)).tag_v2
    fax = tiff[tags[273][0] :][: tags[279][0]]
    png = encoded(colour, "PNG")
    rows = png[png.index(b"IDAT") + 4 : png.index(b"IEND") - 8]
    one, eight = "/BitsPerComponent 1", "/BitsPerComponent 8"
    in_grey, in_colour = "/ColorSpace /DeviceGray", "/ColorSpace /DeviceRGB"
    flate, ccitt = (
        "/Filter /FlateDecode",
        "/Filter /CCITTFaxDecode /DecodeParms << /K -1 /Columns 37",
    )
    predicted = "/DecodeParms << /Predictor 15 /Colors 3 /Columns 37 >>"
    return {
        "jpeg": (f"{eight} {in_grey} /Filter [/DCTDecode]", encoded(grey, "JPEG")),
        "grey": (f"{eight} {in_grey} {flate} /Decode [1 0]", zlib.compress(grey.tobytes())),
        "colour": (f"{eight} {in_colour} {flate}", zlib.compress(colour.tobytes())),
        "predicted": (f"{eight} {in_colour} {flate} {predicted}", rows),
        "bits": (f"{one} {in_grey} {flate}", zlib.compress(bits.tobytes())),
        "fax": (f"{one} {in_grey} {ccitt} /BlackIs1 true >>", fax),
        "stencil": (f"/ImageMask true {ccitt} >>", fax),
    }


def add_stored(pdf, entries, stream):
    return pdf.add(f"/Subtype /Image /Width 37 /Height 16 {entries}", stream)


def test_a_scan_that_is_not_drawn_has_the_pixels_of_one_that_is(ocrc, tiny_plan):
    scans = list(stored_scans().values())
    placements = ["37 0 0 16 0 0", "-37 0 0 16 40 3", "37 0 0 -16 2 20", "-37 0 0 -16 40 20"]
    placements += ["0 37 16 0 1 2", "0 -37 16 0 1 40", "0 37 -16 0 20 2", "0 -37 -16 0 20 40"]
    pages = [((37, 16), scan, placements[0]) for scan in scans]
    pages += [((40, 40), scans[2], placement) for placement in placements]

    pdf = Pdf()
    for size, scan, placement in pages:
        pdf.page(size, f"{placement} cm {pdf.draw(add_stored(pdf, *scan), (1, 1))}")
    options = ["--dpi=72", "--format=html", "--detect-only"]
    html = ocrc("read", "--plan", tiny_plan, *options, pdf.save("a.pdf")).stdout
    shown = [base64.b64decode(part.split('"')[0]) for part in html.split("base64,")[1:]]
    same = [
        Image.open(io.BytesIO(png)).convert("RGB").tobytes()
        == page.render().to_pil().convert("RGB").tobytes()
        for png, page in zip(shown, pdfium.PdfDocument("a.pdf"), strict=True)
    ]
    assert same == [True] * len(pages)


@pytest.mark.parametrize("stamp", [text("Paid", (2, 2)), "0 0 m 9 9 l S"], ids=["typed", "drawn"])
def test_a_scan_that_cannot_be_decoded_is_reported_under_a_stamp(ocrc, stamp):
    pdf = Pdf()
    scans = [
        (entries, stream[: len(stream) * 2 // 3]) for entries, stream in stored_scans().values()
    ]
    scans.append(("/Filter /JPXDecode", b"no picture"))
    for scan in scans:
        pdf.page((37, 16), pdf.draw(add_stored(pdf, *scan), (37, 16)) + stamp)
    done = ocrc("read", "--plan=absent", pdf.save("a.pdf"), status=1)
    assert done.stderr.count("the page's picture is damaged") == len(scans)


def typed_pdf(path):
    pdf = Pdf()
    pdf.page(SLIP, text(WORDS, (6, 5)))
    return pdf.save(path)


def test_bad_pages_are_reported_and_the_rest_read_at_the_dpi_given(ocrc, tiny_plan):
    pdf = Pdf()
    pdf.pages.append("999 0 R")
    pdf.page(SLIP, pdf.draw(pdf.picture((99, 99), b"no JPEG", "/Filter /DCTDecode"), SLIP))
    pdf.page((14400, 14400))
    pdf.page(SLIP, pdf.draw(pdf.picture((20000, 20000), b"", ""), SLIP))
    pdf.page(SLIP, text(WORDS, (6, 5)))
    arguments = ["--plan", tiny_plan, "--dpi", "144", "--format", "json", pdf.save("a.pdf")]
    done = ocrc("read", *arguments, status=1)
    errors = [row for row in done.stderr.splitlines() if row.startswith("error: ")]
    assert [row.split(" is past the limit")[0] for row in errors] == [
        "error: a.pdf, page 1: the page is damaged.",
        "error: a.pdf, page 2: the page's picture is damaged.",
        "error: a.pdf, page 3: 28800x28800",
        "error: a.pdf, page 4: 20000x20000",
    ]
    page = json.loads(done.stdout)
    assert (page["page"], page["width"], text_of(page)) == (5, 144, TYPED)


def test_missing_pages_do_not_shift_the_others_in_whatever_order_they_are_opened(ocrc, tiny_plan):
    pdf = Pdf()
    for number in range(1, 301):
        if number % 3 == 1:
            pdf.pages.append("9999 0 R")
        else:
            pdf.page(SLIP, text(f"n{number}", (6, 5)))
    done = ocrc("read", "--plan", tiny_plan, "--format", "json", pdf.save("a.pdf"), status=1)
    pages = [json.loads(row) for row in done.stdout.splitlines()]
    assert [(page["page"], page["lines"][0]["text"]) for page in pages] == [
        (number, f"n{number}") for number in range(1, 301) if number % 3 != 1
    ]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda content: b"", "it is empty"),
        (lambda content: content[: len(content) // 2], "the PDF is cut short"),
        (lambda content: content[:9] + b"nothing\n%%EOF\n", "the PDF is damaged"),
    ],
    ids=["empty", "cut", "damaged"],
)
def test_a_file_that_cannot_be_opened_names_the_cause(ocrc, tiny_plan, spoil, cause):
    path = typed_pdf("a.pdf")
    path.write_bytes(spoil(path.read_bytes()))
    assert ocrc.error("read", "--plan", tiny_plan, path).startswith(f"a.pdf: {cause}")


def test_a_file_without_pages_says_so(ocrc, tiny_plan):
    assert "has no pages" in ocrc.error("read", "--plan", tiny_plan, Pdf().save("a.pdf"))


def encrypted(password):
    options = ["--encrypt", password, "owner", "256", "--extract=n", "--"]
    subprocess.run(["qpdf", *options, typed_pdf("plain.pdf"), "encrypted.pdf"], check=True)
    return "encrypted.pdf"


@needs_qpdf
def test_a_file_that_needs_a_password_says_so(ocrc, tiny_plan):
    assert "needs a password" in ocrc.error("read", "--plan", tiny_plan, encrypted("secret"))


@needs_qpdf
def test_what_a_viewer_opens_is_read_and_a_missing_end_is_reported(ocrc, tiny_plan):
    content = typed_pdf("whole.pdf").read_bytes()
    Path("padded.pdf").write_bytes(b"HTTP/1.1 200 OK\r\n\r\n" + content + bytes(2000))
    Path("cut.pdf").write_bytes(content[: content.index(b"startxref")])
    done = ocrc("read", "--plan", tiny_plan, encrypted(""), "padded.pdf", "cut.pdf", status=1)
    assert done.stdout == "\f".join(3 * [TYPED])
    assert "error: cut.pdf: the PDF is cut short, so its pages may be incomplete" in done.stderr
    assert "padded.pdf" not in done.stderr
