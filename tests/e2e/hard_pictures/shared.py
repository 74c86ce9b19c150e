"""Checks for the pictures in ../shared/cases, made from the right results in its cases.tsv."""

import re

import pypdfium2
from harness import ROOT

from . import checks

FOLDER = ROOT.parent / "shared/cases"


def in_rows_of(width):
    return lambda parts: checks.rows(parts[at : at + width] for at in range(0, len(parts), width))


def in_order_up_to(count):
    return lambda parts: checks.lines(parts[:count], loose=parts[count:])


def receipt(parts):
    """The result starts with a remark, and leaves out the receipt's heading and foot."""
    return checks.rows([[part.split(": ")[-1]] for part in parts], ends_aside=True)


def invoice(parts):
    """The result names only two cells. The table's rows come from the PDF of the same page."""
    text = pypdfium2.PdfDocument(FOLDER / "invoice.pdf")[0].get_textpage().get_text_range()
    table = re.search(r"^Description.*^Total[^\r\n]*", text, re.MULTILINE | re.DOTALL)[0]
    cells = re.findall(r"(\S+) under (\w+)", parts[0])
    return checks.all_of(
        checks.rows([row.split() for row in table.splitlines()], ends_aside=True),
        *(checks.under(heading, cell) for cell, heading in cells),
    )


# For each picture: its kind, and what makes a check of the parts of its right result.
CASES = {
    "arc-80": ("arc", checks.lines),
    "seal": ("seal", checks.lines),
    "book-curl": ("book-curl", checks.lines),
    "book-curl-24": ("book-curl", checks.lines),
    "receipt-tilt": ("receipt-tilt", receipt),
    "perspective-mild": ("perspective", in_rows_of(2)),
    "chart-axis": ("chart-axis", checks.lines),
    "drawing-labels": ("drawing-labels", in_order_up_to(2)),
    "mixed-turns": ("mixed-turns", in_order_up_to(3)),
    "mrz-seed2": ("mrz", checks.lines),
    "cells-dashes": ("cells-dashes", in_rows_of(4)),
    "code": ("code", checks.lines),
    "invoice": ("invoice", invoice),
    "leaders": ("leaders", checks.contents),
    "leaders-spaced": ("leaders-spaced", checks.contents),
    "comb": ("comb", in_rows_of(2)),
    "comb-ticks": ("comb-ticks", in_rows_of(2)),
    "spaced-latin": ("spaced-latin", checks.lines),
    "repeats": ("repeats", checks.lines),
    "huge-number": ("huge-number", checks.lines),
    "drop-cap": ("drop-cap", checks.lines),
    "notext-windows": ("notext-windows", checks.lines),
}


def shared_case(name):
    """The picture's file, and its check."""
    rows = (FOLDER / "cases.tsv").read_text(encoding="utf-8").splitlines()
    result = dict(row.split("\t") for row in rows)[f"{name}.png"]
    without_note = re.sub(r"\[[^\]]*\]$", "", result)
    parts = [part.strip() for part in without_note.split(" | ") if part]
    return FOLDER / f"{name}.png", CASES[name][1](parts)
