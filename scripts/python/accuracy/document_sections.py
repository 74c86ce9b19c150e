"""The sections that score a page as a document, and that time building one."""

import json
import subprocess
from argparse import Namespace
from collections import Counter
from pathlib import Path

import score_blocks
from score_order import Json, page_distance, prose_blocks

from accuracy.readers import Row
from accuracy.section import Figure, Figures, Section, share

REPEATS = 4  # of the typed files, so that the program's start counts for little


def labels_of(options: Namespace) -> dict[str, Json]:
    file = options.data / "pages/labels.json"
    labels = json.loads(file.read_bytes()) if file.exists() else []
    return {Path(label["page_info"]["image_path"]).name: label for label in labels}


def score_pages(options: Namespace, rows: list[Row]) -> Figures:
    labels, count = labels_of(options), Counter[str]()
    for row in rows:
        label = labels[Path(row["file"]).name]
        count["blocks"] += len(prose_blocks(label))
        count["broken"] += len(score_blocks.broken_blocks(label, row))
        count["as read"] += len(score_blocks.broken_blocks(score_blocks.as_read(label, row), row))
        count["furniture"] += len(score_blocks.labelled(label, score_blocks.FURNITURE))
        count["kept"] += len(score_blocks.furniture_kept(label, row))
        count["taken"] += len(score_blocks.body_taken(label, row))
    shares = {
        "whole blocks": ("broken", "blocks"),
        "whole blocks, as read": ("as read", "blocks"),
        "furniture left out": ("kept", "furniture"),
    }
    return {
        "page distance": Figure(page_distance(labels.values(), rows), decimals=3),
        **{
            heading: share(count[whole] - count[wrong], count[whole])
            for heading, (wrong, whole) in shares.items()
            if count[whole]
        },
        "body lines taken": Figure(count["taken"], decimals=0),
    }


def wholly_typed(options: Namespace) -> list[Path]:
    """The PDFs that need no model. They are read fastest, so a document adds most to their time."""

    def is_typed(pdf: Path) -> bool:
        command = [options.program, "read", "--plan", options.output / "absent.ocrplan", pdf]
        return subprocess.run(command, capture_output=True).returncode == 0

    return REPEATS * list(filter(is_typed, sorted((options.data / "tables").glob("*.pdf"))))


PAGES = Section(
    "pages",
    "Pages as documents",
    lambda options: [options.data / "pages" / name for name in sorted(labels_of(options))],
    score_pages,
    with_peer=False,
    timed_stages=("document",),
)
TYPED_TIME = Section(
    "typed-time",
    "What a document adds to the time for typed PDFs",
    wholly_typed,
    lambda _, rows: {"pages": Figure(len(rows), decimals=0)},
    with_peer=False,
    timed_stages=("document",),
)
