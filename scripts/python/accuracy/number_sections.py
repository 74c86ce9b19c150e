"""The sections that count the numbers and dashes of tables, read from pixels."""

import re
from argparse import Namespace
from collections import Counter
from pathlib import Path

from accuracy.pdf_pages import own_text, page_picture, picture_name
from accuracy.readers import Row, texts
from accuracy.section import Figure, Figures, Section, share

NUMBER = r"-?\$?\d[\d,. ]*%?"
# For each column: the cells that it counts, and what may stand for the space in one like `12 500`.
CELL_KINDS = {
    "numbers as one word": (NUMBER, ""),
    "numbers, with or without their spaces": (NUMBER, " ?"),
    "dashes": ("-", ""),
}
DENSE_PDF = "pdfs/nics.pdf"


def with_plain_dashes(text: str) -> str:
    return re.sub("[\u2010-\u2015\u2212]", "-", text)


def labelled_cells(data: Path) -> dict[tuple[str, int], list[str]]:
    """The text of each cell, by document and page."""
    file = data / "tables/cells.tsv"
    pages: dict[tuple[str, int], list[str]] = {}
    for row in file.read_text(encoding="utf-8").splitlines()[1:] if file.exists() else []:
        document, page, *_, text = row.split("\t")
        pages.setdefault((document, int(page)), []).append(with_plain_dashes(text.strip()))
    return pages


def cells_found(cells: list[str], text: str, space: str) -> int:
    """How many stand in the text with no other character touching them."""
    plain, found = with_plain_dashes(text), 0
    for cell, count in Counter(cells).items():
        pattern = space.join(map(re.escape, cell.split()))
        found += min(count, len(re.findall(rf"(?<!\S){pattern}(?!\S)", plain)))
    return found


def table_pages(options: Namespace) -> list[Path]:
    return [
        page_picture(options.data / "tables" / document, page, options.output)
        for document, page in labelled_cells(options.data)
    ]


def score_cells(options: Namespace, rows: list[Row]) -> Figures:
    read, pages, figures = texts(rows), labelled_cells(options.data), {}
    for kind, (pattern, space) in CELL_KINDS.items():
        found = total = 0
        for page, cells in pages.items():
            if (name := picture_name(*page)) in read:
                wanted = [cell for cell in cells if re.fullmatch(pattern, cell)]
                found += cells_found(wanted, read[name], space)
                total += len(wanted)
        if total:
            figures[kind] = share(found, total)
    return figures


def numbers(text: str) -> Counter[str]:
    return Counter(word for word in text.split() if re.fullmatch(NUMBER, word))


def dense_page(options: Namespace) -> list[Path]:
    pdf = options.data / DENSE_PDF
    return [page_picture(pdf, 1, options.output)] if pdf.exists() else []


def score_dense_page(options: Namespace, rows: list[Row]) -> Figures:
    (text,) = texts(rows).values()
    own, read = numbers(own_text(options.data / DENSE_PDF, 1)), numbers(text)
    return {
        "found": share((own & read).total(), own.total()),
        "invented": Figure((read - own).total(), decimals=0),
    }


CELLS = Section("cells", "Table cells that are a number or a dash", table_pages, score_cells)
NICS = Section("nics", "The numbers of a dense table", dense_page, score_dense_page)
