"""The Python package writes all that the program does, with the same bytes and the same care."""

import io
import pickle
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
import pytest
from pdf_readers import tool
from PIL import Image
from python_package import package  # noqa: F401
from small_pictures import document, drawn, saved

FORMATS = ["text", "layout", "json", "tsv", "hocr", "html", "pdf"]
PICTURE = drawn("Invoice 2048", "Total due")


@pytest.fixture(scope="module")
def plan(compiled):
    return compiled("latin-mini", "--target", "portable")


@pytest.fixture(scope="module")
def reader(package, plan):
    with package.Reader(plan=plan) as opened:
        yield opened


def texts_in(pdf):
    return [page.get_textpage().get_text_range().split() for page in pdfium.PdfDocument(pdf)]


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_has_the_programs_bytes(ocrc, reader, plan, format):
    def theirs(*files):
        ocrc("read", "--plan", plan, *files, "-f", format, "-o", "theirs")
        return Path("theirs").read_bytes()

    PICTURE.save("a.jpg", dpi=(150, 150))
    page = reader("a.jpg")
    assert (page.to_pdf() if format == "pdf" else page.to_text(format).encode()) == theirs("a.jpg")

    Path("b.pdf").write_bytes(document("PDF", drawn("First"), drawn("Second")))
    assert reader.write(["a.jpg", "b.pdf"], "ours", format=format) == 3
    reader.write(iter(["a.jpg", "b.pdf"]), memory := io.BytesIO(), format=format)
    assert Path("ours").read_bytes() == memory.getvalue() == theirs("a.jpg", "b.pdf")


def test_a_page_of_a_pdf_is_written_alone_and_a_harmful_join_is_an_error(package, reader):
    Path("a.pdf").write_bytes(document("PDF", drawn("First"), drawn("Second")))
    tool("qpdf", "--encrypt", "--owner-password=o", "--bits=256", "--", "a.pdf", "locked.pdf")
    _, second = reader.read_many(["locked.pdf"])
    assert texts_in(second.to_pdf()) == [["Second"]] and b"/Encrypt" in second.to_pdf()
    with pytest.raises(package.Error, match="would lose its encryption"):
        reader.write(["a.pdf", "locked.pdf"], "out.pdf")
    assert not Path("out.pdf").exists()


def test_any_picture_may_be_written_and_the_extension_names_the_format(reader):
    colour = Image.merge("RGB", [*PICTURE.split()[:2], Image.new("L", PICTURE.size, 200)])
    given = [np.asarray(colour), colour, io.BytesIO(saved(colour)), saved(colour)]
    reader.write(given, Path("out.PDF"))
    assert texts_in("out.PDF") == 4 * [["Invoice", "2048", "Total", "due"]]
    for page in pdfium.PdfDocument("out.PDF"):
        shown = next(page.get_objects()).get_bitmap().to_pil()
        assert shown.convert("RGB").tobytes() == colour.tobytes()
    with Path("out.tsv").open("wb", buffering=0) as file:
        reader.write(PICTURE, file)
    assert Path("out.tsv").read_text() == reader(PICTURE).to_text("tsv")
    reader.write(PICTURE, "-")
    assert Path("-").read_text() == "Invoice 2048\nTotal due\n"


def test_an_input_is_never_overwritten(package, reader, plan):
    Path("scans").mkdir()
    PICTURE.save("scans/a.png")
    Path("link.txt").symlink_to("scans/a.png")
    with Path("scans/a.png").open("rb") as file:
        for given in "scans", iter(["scans/a.png"]), [file], Image.open("scans/a.png"):
            with pytest.raises(package.Error, match="also an input"):
                reader.write(given, "link.txt")
    with pytest.raises(package.Error, match="also an input"):
        reader.write(PICTURE, plan, format="text")
    assert Path("scans/a.png").read_bytes() == saved(PICTURE)
    assert [path.name for path in Path("scans").iterdir()] == ["a.png"]


def test_a_failure_never_costs_an_existing_output(package, reader):
    Path("out.txt").write_text("old")
    with pytest.raises(package.PictureError, match="absent.png"):
        reader.write([drawn("One"), "absent.png"], "out.txt")
    assert [path.name for path in Path().iterdir()] == ["out.txt"]
    errors = []
    assert reader.write(["absent.png", drawn("One")], "out.txt", on_error=errors.append) == 1
    assert [error.file for error in errors] == ["absent.png"]
    assert (Path("out.txt").read_text(), Path("out.partial.txt").read_text()) == ("old", "One\n")


@pytest.mark.parametrize("format", ["text", "pdf"])
def test_the_fault_of_an_open_output_is_raised(reader, format):
    with Path("/dev/full").open("wb", buffering=0) as full, pytest.raises(OSError, match="space"):
        reader.write(PICTURE, full, format=format)


def test_what_cannot_be_written_is_refused(reader):
    for output, options, error, message in [
        ("out.png", {}, ValueError, "extension: give format"),
        ("out.pdf", {"detect_only": True}, ValueError, "detect_only has no place in pdf"),
        (io.StringIO(), {}, TypeError, '"wb"'),
    ]:
        with pytest.raises(error, match=message):
            reader.write(PICTURE, output, **options)
    with pytest.raises(ValueError, match="to_pdf"):
        reader(PICTURE).to_text("pdf")


def test_a_page_gets_its_words_when_a_format_needs_them(package, reader, plan):
    expected = reader(PICTURE, words=True).to_text("tsv")
    assert "\tdue\n" in expected
    (streamed,) = reader.read_many([PICTURE])
    with pytest.raises(package.Error, match="words=True"):
        streamed.to_text("tsv")
    with pytest.raises(package.Error, match="no longer gives"):
        streamed.to_text("tsv", drawn("Other"))
    assert streamed.to_text("tsv", PICTURE) == expected

    PICTURE.save("a.png")
    with package.Reader(plan=plan) as own:
        page = own("a.png")
    assert pickle.loads(pickle.dumps(page)).to_text("tsv") == expected
    assert page.to_text("tsv") == expected
