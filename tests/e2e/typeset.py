"""Sets small documents as typed PDFs, and reads what Markdown a GitHub parser makes of them."""

from html.parser import HTMLParser

import cmarkgfm
import pypdfium2 as pdfium
from cmarkgfm.cmark import Options
from pdf_files import Pdf

SIZE = (420, 595)
LEFT, TOP, WIDTH = 50, 80, 320
FONTS = {"plain": "Helvetica", "bold": "Helvetica-Bold", "fixed": "Courier"}

PROSE = [
    "The ferry leaves the north quay at seven each morning and crosses to the island in a little "
    "under an hour, when the tide and the weather allow it to keep to its usual course.",
    "Most of those on board are going to work at the fish farm, though in summer there are also "
    "walkers and people who have come a long way to look at the birds on the cliffs.",
    "Freight is carried on the open deck, where it is lashed down under nets, and it must be at "
    "the office on the evening before so that it can be weighed and entered in the book.",
]


def width_of(words, size):
    """Near enough to Helvetica's."""
    ems = (0.28 if c in "ijltfr ,.;:'I" else 0.8 if c in "mwMW" else 0.56 for c in words)
    return size * sum(ems)


def wrapped(words, width=WIDTH, size=10, indent=0):
    rows = [""]
    for word in words.split():
        longer = f"{rows[-1]} {word}".strip()
        if width_of(longer, size) > width - indent * (len(rows) == 1):
            rows.append(word)
        else:
            rows[-1] = longer
    return rows


class Sheets:
    """`x` and `y` are the pen's, in points from the top left."""

    def __init__(self, size=SIZE):
        self.pdf, self.size = Pdf(), size
        kind = "/Subtype /Type1 /Encoding /WinAnsiEncoding /BaseFont /"
        self.fonts = {name: self.pdf.add_font(kind + base) for name, base in FONTS.items()}
        self.content, self.x, self.y = "", LEFT, TOP

    def put(self, words, x, y, size=10, font="plain"):
        place = f"{x} {self.size[1] - y} Td <{words.encode('cp1252').hex()}>"
        self.content += f"BT /{self.fonts[font]} {size} Tf {place} Tj ET "

    def rows(self, rows, size=10, font="plain", indent=0, hang=0, after=8):
        for index, row in enumerate(rows):
            self.y += 1.25 * size
            self.put(row, self.x + (hang if index else indent), self.y, size, font)
        self.y += after

    def paragraph(self, words, width=WIDTH, size=10, indent=0, after=8):
        self.rows(wrapped(words, width, size, indent), size, indent=indent, after=after)

    def heading(self, words, size=14):
        self.y += 6
        self.rows([words], size, "bold", after=4)

    def item(self, marker, words, level=1):
        indent = 18 * level
        self.put(marker, self.x + indent - 14, self.y + 12.5)
        self.rows(wrapped(words, WIDTH - indent), indent=indent, hang=indent, after=2)

    def rule(self, left, top, right, bottom):
        self.content += f".6 w {left} {self.size[1] - top} m {right} {self.size[1] - bottom} l S "

    def table(self, rows, width=80, has_header=True):
        """It is ruled. None continues the cell to its left."""
        right = self.x + width * len(rows[0])
        for index, row in enumerate(rows):
            self.rule(self.x, self.y, right, self.y)
            for column, cell in enumerate([*row, ""]):
                left = self.x + width * column
                if cell is not None:
                    self.rule(left, self.y, left, self.y + 18)
                    font = "bold" if has_header and index == 0 else "plain"
                    self.put(cell, left + 4, self.y + 13, 9, font)
            self.y += 18
        self.rule(self.x, self.y, right, self.y)
        self.y += 12

    def chart(self, heights, labels):
        """Bars on an axis, with a label under each."""
        foot = self.y + max(heights) + 6
        self.rule(self.x + 20, foot, self.x + 30 + 40 * len(heights), foot)
        for index, (height, label) in enumerate(zip(heights, labels, strict=True)):
            left = self.x + 30 + 40 * index
            self.content += f"q .2 .4 .8 rg {left} {self.size[1] - foot} 24 {height} re f Q "
            self.put(label, left, foot + 10, 7)
        self.y = foot + 18

    def turn(self):
        self.pdf.page(self.size, self.content)
        self.content, self.x, self.y = "", LEFT, TOP

    def save(self, path="typed.pdf"):
        if self.content:
            self.turn()
        return self.pdf.save(path)


def as_picture(pdf, page=0, dpi=150):
    picture = pdf.with_suffix(".png")
    pdfium.PdfDocument(pdf)[page].render(scale=dpi / 72, grayscale=True).to_pil().save(picture)
    return picture


class Rendered(HTMLParser):
    """`parts` has each run of text after the tags round it, such as ("ul li", "Milk")."""

    def __init__(self, markdown):
        super().__init__()
        self.parts, self.tags, self.pictures, self.open = [], set(), [], []
        options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
        extensions = ["table", "autolink", "strikethrough", "tasklist"]
        self.html = cmarkgfm.markdown_to_html_with_extensions(markdown, options, extensions)
        self.feed(self.html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.open.append(tag)
        if tag == "img":
            self.pictures.append(dict(attrs)["src"])

    def handle_endtag(self, tag):
        self.open.pop()

    def handle_comment(self, data):
        self.parts.append(("comment", data.strip()))

    def handle_data(self, data):
        if data.strip():
            self.parts.append((" ".join(self.open), data.strip("\n")))
