"""The section that counts the hard pictures which are wholly right, by the tests' own checks."""

import importlib
import sys
from argparse import Namespace
from collections.abc import Callable
from functools import cache
from pathlib import Path

from accuracy.labels import ROOT
from accuracy.readers import Row
from accuracy.section import Figures, Section, share

SEEDS = range(100, 104)  # the tests use others


@cache
def drawn_cases(output: Path) -> dict[Path, Callable[[Row], str]]:
    sys.path.append(str(ROOT / "tests/e2e"))
    drawings = importlib.import_module("hard_pictures")
    folder = output / "pictures"
    folder.mkdir(parents=True, exist_ok=True)
    return dict(
        drawings.drawn_case(kind, seed, folder) for seed in SEEDS for kind in drawings.KINDS
    )


def score(options: Namespace, rows: list[Row]) -> Figures:
    checks = {file.name: check for file, check in drawn_cases(options.output).items()}
    right = sum(not checks[Path(row["file"]).name](row) for row in rows)
    return {"right": share(right, len(rows))}


DRAWINGS = Section(
    "drawings",
    "Drawn hard pictures that are wholly right",
    lambda options: list(drawn_cases(options.output)),
    score,
    with_peer=False,  # the checks need rows
)
