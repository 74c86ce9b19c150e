"""Table F1: the pairs of neighbouring cells that a reader finds, against those labelled.

docs/accuracy.md defines it.
"""

import csv
import itertools
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from score_order import letters


class Cell(NamedTuple):
    rows: range
    columns: range
    text: str


Table = list[Cell]
Documents = dict[str, list[Table]]  # by the stem of the file's name
Pair = tuple[str, str, str]  # a cell's text, a direction, and the text of the next cell that way


def pairs_of(table: Table) -> Counter[Pair]:
    """Two cells that are neighbours in several rows, or several columns, are one pair."""
    texts = [letters(cell.text) for cell in table]
    lanes = defaultdict(list)
    for index, cell in enumerate(table):
        if texts[index]:
            for row in cell.rows:
                lanes["right", row].append((cell.columns.start, index))
            for column in cell.columns:
                lanes["below", column].append((cell.rows.start, index))
    neighbours = {
        (first, direction, second)
        for (direction, _), lane in lanes.items()
        for (_, first), (_, second) in itertools.pairwise(sorted(lane))
    }
    return Counter((texts[first], way, texts[second]) for first, way, second in neighbours)


def precision_and_recall(labelled: list[Table], found: list[Table]) -> tuple[float, float]:
    expected = sum(map(pairs_of, labelled), Counter[Pair]())
    given = sum(map(pairs_of, found), Counter[Pair]())
    right = (expected & given).total()
    return right / max(1, given.total()), right / max(1, expected.total())


def table_f1(truth: Documents, found: Documents) -> float:
    """Precision and recall are means over documents. One with no table found has 0 for both."""
    scores = [precision_and_recall(tables, found.get(name, [])) for name, tables in truth.items()]
    precision, recall = (fmean(column) for column in zip(*scores, strict=True))
    return 200 * precision * recall / (precision + recall) if precision else 0.0


def labelled_tables(folder: Path) -> Documents:
    tables: dict[tuple[str, str, str], Table] = defaultdict(list)
    with (folder / "cells.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            rows = range(int(row["row"]), int(row["last_row"]) + 1)
            columns = range(int(row["column"]), int(row["last_column"]) + 1)
            key = (Path(row["document"]).stem, row["page"], row["table"])
            tables[key].append(Cell(rows, columns, row["text"]))
    documents: Documents = defaultdict(list)
    for (name, _, _), table in tables.items():
        documents[name].append(table)
    return dict(documents)
