"""The sections that score the structure of tables, in typed PDFs and in pictures of them."""

import json
from argparse import Namespace
from pathlib import Path

from score_tables import Cell, Documents, labelled_tables, table_f1

from accuracy.pdf_pages import page_count, page_picture
from accuracy.readers import Row
from accuracy.section import Figure, Figures, Section

PDFPLUMBER = "pdfplumber"


def documents(options: Namespace) -> list[Path]:
    return sorted((options.data / "tables").glob("*.pdf"))


def all_pages(options: Namespace) -> list[Path]:
    """Those without a table too, since one that is found there counts against the reader."""
    return [
        page_picture(pdf, page + 1, options.output)
        for pdf in documents(options)
        for page in range(page_count(pdf))
    ]


def cell_of(cell: Row) -> Cell:
    rows = range(cell["row"], cell["row"] + cell["row_span"])
    return Cell(rows, range(cell["column"], cell["column"] + cell["column_span"]), cell["text"])


def score(options: Namespace, rows: list[Row]) -> Figures:
    found: Documents = {}
    for row in rows:
        file = Path(row["file"])
        name = file.stem if file.suffix == ".pdf" else file.stem.rpartition("-")[0]
        found.setdefault(name, []).extend(
            list(map(cell_of, block["cells"]))
            for block in row.get("blocks", [])
            if block["type"] == "table"
        )
    truth = labelled_tables(options.data / "tables")
    unseen = set(sorted(truth)[2::3])
    figures = {}
    for heading, names in {"all": set(truth), "guided no setting": unseen}.items():
        if part := {name: truth[name] for name in names & found.keys()}:
            figures[heading] = Figure(table_f1(part, found))
    return figures


def read_with_pdfplumber(pdfs: list[Path]) -> bytes:
    """With its defaults. It gives no spans, so the text of a cell stands in its first place."""
    import pdfplumber

    def block(table: list[list[str | None]]) -> Row:
        cells = [
            {"row": row, "column": column, "row_span": 1, "column_span": 1, "text": text or ""}
            for row, texts in enumerate(table)
            for column, text in enumerate(texts)
        ]
        return {"type": "table", "cells": cells}

    rows = []
    for file in pdfs:
        with pdfplumber.open(file) as pdf:
            blocks = [block(table) for page in pdf.pages for table in page.extract_tables()]
        rows.append(json.dumps({"file": file.name, "lines": [], "blocks": blocks}) + "\n")
    return "".join(rows).encode()


TABLES = Section("tables", "Table F1 on typed PDFs", documents, score, with_peer=False)
TABLE_PICTURES = Section(
    "table-pictures", "Table F1 on pictures of the same pages", all_pages, score, with_peer=False
)
