"""Markdown, CSV and figures; and the tree in hOCR, TSV, Python and archives."""

import base64
import csv
import io
import pickle
import random
import re
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from made_up_pages import line, page, write
from PIL import Image
from python_package import package  # noqa: F401
from test_document import PRICES, long_table, report
from typeset import PROSE, Rendered, Sheets

HOSTILE = [
    *["<script>alert(1)</script>", "<img src=x onerror=a>", "<!-- c -->", "&amp; &#60; &copy"],
    *["[a](b)", "![a](b)", "[a]: b", "[^1]", "[ ] task", "**b** _i_ `c` ~~s~~ $x$", "a\\", "a | b"],
    *["# h", "h #", "> q", "---", "===", "***", "+ a", ":-:", "```", "~~~", "1986. 2", "<a@b.co>"],
    *["https://a.org/x_y_", "www.a.org", "WWW.A.B", "ftp://a.b", "a@b.org", "mailto:a@b.org."],
]
PIECES = [*"\\`*_[]()<>#&;!|~$:/.@+-= 1a", "www.", "http://", "a@b.co", "amp", "é", "字"]


def hostile_texts():
    choices = random.Random(1).choices
    made = ("".join(choices(PIECES, k=1 + count % 9)) for count in range(600))
    return [*HOSTILE, *filter(None, (" ".join(text.split()) for text in made))]


def test_text_never_becomes_markup_a_link_or_html(ocrc):
    """Each text stands alone, and as the second line of a block. Its own list marker may go."""
    texts = hostile_texts()
    first = line("|Top|", 40, 200)
    pages = [page(line(text, 40, 200), picture="blank.png") for text in texts]
    pages += [page(first, line(t, 40, 222), picture="blank.png") for t in texts]
    page()
    rendered = Rendered(write(ocrc, "markdown", *pages).decode())
    assert rendered.tags <= {"p", "br", "ul", "ol", "li", "code"}
    blocks = re.findall(
        r"<(?:p|li)>(.*?)</(?:p|li)>", rendered.html.replace("<br />", "</p><p>"), re.S
    )
    read = [Rendered(f"<p>{re.sub('</?code>', '', b).strip()}</p>").parts[0][1] for b in blocks]
    expected = [*texts, *(one for text in texts for one in ("|Top|", text))]
    for got, text in zip(read, expected, strict=True):
        assert got in (text, re.sub(r"^([-*]|1+[.)]) ?", "", text))


@pytest.mark.parametrize("spans", [False, True], ids=["pipes", "html"])
def test_nor_in_a_table_or_a_heading(ocrc, spans):
    sheets = Sheets((520, 900))
    sheets.heading("On <b>a</b> and *b* #")
    head = ["Both", None] if spans else ["Name", "Text"]
    sheets.table([head, *([f"Row {n}", text] for n, text in enumerate(HOSTILE))], width=170)
    markdown = ocrc("read", sheets.save(), "-f", "markdown").stdout
    rendered = Rendered(markdown)
    assert rendered.parts[0] == ("h1", "On <b>a</b> and *b* #")
    assert rendered.tags <= {"h1", "table", "thead", "tbody", "tr", "th", "td", "code"}
    cells = re.findall(r"<t[dh]>(.*?)</t[dh]>", re.sub("</?code>", "", rendered.html))
    assert [
        Rendered(f"<p>{cell}</p>").parts[0][1] for cell in cells[1 if spans else 3 :: 2]
    ] == HOSTILE
    assert ('colspan="2"' in markdown) == spans


SAFE = ["-5", "+1,200.50", "-3.5%", "-$4", "-1e-3", "-", 'say "hi", go', "a=b", "5"]
FORMULAS = ["=1+2", "@SUM(A1)", "+A1", "-2+3", "-cmd|' /C calc'!A0", '=HYPERLINK("a","b")']


def test_csv_disarms_formulas_and_leaves_numbers(ocrc):
    sheets = Sheets()
    rows = [[f"Row {n}", text] for n, text in enumerate([*SAFE, *FORMULAS, "a;=1+2"])]
    sheets.table([["Name", "Value"], *rows], width=140)
    ocrc("read", sheets.save(), "-o", "out.csv")
    with Path("out.csv").open(newline="") as file:
        values = [row[1] for row in csv.reader(file)]
    assert values == ["Value", *SAFE, *("'" + text for text in FORMULAS), "a;'=1+2"]


def test_hocr_and_tsv_have_a_tables_row_as_one_line(ocrc):
    sheets = Sheets()
    sheets.table(PRICES)
    sheets.paragraph(PROSE[0])
    file = sheets.save()
    root = ElementTree.fromstring(ocrc("read", file, "-f", "hocr").stdout)
    areas = root.findall(".//*[@class='ocr_carea']")
    rows = [[word.text for word in row] for row in areas[0].findall(".//*[@class='ocr_line']")]
    assert rows == PRICES and len(areas) == 2
    table = csv.DictReader(io.StringIO(ocrc("read", file, "-f", "tsv").stdout), delimiter="\t")
    words = [(r["line_num"], r["text"]) for r in table if r["text"] and r["block_num"] == "1"]
    assert words == [(str(number), cell) for number, row in enumerate(PRICES, 1) for cell in row]


def with_chart(path="typed.pdf"):
    sheets = Sheets()
    sheets.paragraph(PROSE[0])
    sheets.chart([40, 70, 55, 90], ["2021", "2022", "2023", "2024"])
    return sheets.save(path)


def check_chart(content):
    picture = Image.open(io.BytesIO(content)).convert("RGB")
    assert picture.size == pytest.approx((170 * 200 / 72, 103 * 200 / 72), abs=20)
    assert (51, 102, 204) in [colour for _, colour in picture.getcolors(1 << 16)]


def test_figures_are_saved_beside_the_markdown_on_request(ocrc):
    ocrc("read", with_chart(), "-o", "plain.md")
    ocrc("read", "typed.pdf", "-o", "my (own) notes.md", "--figures")
    (url,) = Rendered(Path("my (own) notes.md").read_text()).pictures
    assert [path.name for path in Path().glob("*.figures")] == ["my (own) notes.figures"]
    check_chart(Path(unquote(url)).read_bytes())


def test_with_no_file_figures_are_within_it(ocrc):
    (url,) = Rendered(ocrc("read", with_chart(), "-f", "markdown", "--figures").stdout).pictures
    check_chart(base64.b64decode(url.removeprefix("data:image/png;base64,")))


@pytest.mark.parametrize("flags", [["--figures"], ["-f", "csv", "--skip", "document"]])
def test_options_that_would_do_nothing_are_refused(ocrc, flags):
    assert "has no place" in ocrc("read", report(), *flags, status=2).stderr


def test_an_archive_takes_the_formats_and_never_reads_its_own_figures(ocrc):
    Path("in").mkdir()
    with_chart("in/a.pdf")
    command = "read", "in", "-o", "in/", "-f", "markdown,csv", "--figures", "--model", "latin-mini"
    assert "1 file read" in ocrc(*command).stderr
    assert "0 files read (0 pages), 1 skipped" in ocrc(*command).stderr
    (url,) = Rendered(Path("in/a.pdf.md").read_text()).pictures
    check_chart(Path("in", url).read_bytes())
    assert Path("in/a.pdf.csv").read_bytes() == b""


def test_python_has_the_document_of_a_page_and_of_a_file(ocrc, package):  # noqa: F811
    file, rows = long_table()
    with package.Reader("latin-mini", device="cpu") as reader:
        document = pickle.loads(pickle.dumps(reader.read_document(file)))
        lone = reader(file, page=2)
    assert document.markdown == ocrc("read", file, "-f", "markdown").stdout
    assert document.text + "\n" == ocrc("read", file).stdout
    json_rows = ocrc("read", file, "-f", "json").stdout.splitlines()
    assert [one.to_json() for one in document] == json_rows
    (table,) = document.tables
    assert (table.rows, table.header_rows) == (rows, 1)
    assert table.to_csv() == ocrc("read", file, "-f", "csv").stdout
    last = table.cells[-1]
    assert (last.page, last.row, last.column) == (3, 12, 2)
    assert document.pages[2].lines[last.lines[0]].text == last.text == "-11"
    for one in (lone, document.pages[1]):
        assert one.tables[0].rows == [rows[0], *rows[5:9]]
        assert one.markdown.startswith("| Fare | Single | Return |\n|---|---|---|\n| Route 4 |")
        assert [block.type for block in one.blocks] == ["table", "furniture"]
        assert one.lines[0].words == [] and one.lines[0].outline == one.lines[0].box
        assert not one.short_of_memory
