"""Scores ocrc on labelled data, beside RapidOCR's defaults with the same models.

The parts can run on different machines. `ocrc` and each peer save what they read, as
OUTPUT/SECTION/LABEL.MODEL.jsonl, and `score` scores all that is saved there.
"""

import argparse
import os
from pathlib import Path

from accuracy.document_sections import PAGES, TYPED_TIME
from accuracy.drawings_section import DRAWINGS
from accuracy.labels import DATA, ROOT
from accuracy.number_sections import CELLS, NICS
from accuracy.readers import PEER, read_with_ocrc, read_with_rapidocr, save
from accuracy.report import section_report
from accuracy.section import Section
from accuracy.stages import read_without_each
from accuracy.table_sections import PDFPLUMBER, TABLE_PICTURES, TABLES, read_with_pdfplumber
from accuracy.word_sections import RECEIPTS, RENDERED, STREETS, WORDS

SECTIONS = [
    WORDS,
    RENDERED,
    RECEIPTS,
    STREETS,
    TABLES,
    TABLE_PICTURES,
    PAGES,
    TYPED_TIME,
    CELLS,
    NICS,
    DRAWINGS,
]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/accuracy", description=__doc__)
    add = parser.add_argument
    add("part", nargs="?", default="all", choices=["all", "ocrc", PEER, PDFPLUMBER, "score"])
    add("--section", action="append", choices=[s.name for s in SECTIONS], help="[all of them]")
    add("--data", type=Path, default=DATA, help="holds funsd/, sroie/ and the other data sets")
    add("--rendered", type=Path, help="holds the sets of rendered_sets.py")
    add("--output", type=Path, default=ROOT / "build/accuracy", help="holds the saved outputs")
    add("--model", action="append", choices=["tiny", "small", "medium"], help="[tiny and small]")
    add("--models", type=Path, default=os.environ.get("OCRC_MODEL_DIR"), help="as OCRC_MODEL_DIR")
    add("--every", type=int, default=1, metavar="N", help="read only every Nth input of a section")
    add("--program", default=ROOT / "build/release/ocrc", help="the ocrc program")
    add("--plan", help="read with this plan file, in whose name {model} is filled in")
    add("--device", help="as for ocrc read")
    add("--label", default="ocrc", help="names this run of ocrc, such as gpu or lavapipe")
    add("--stages", nargs="*", metavar="STAGE", help="also read with each of these off [all]")
    add("--repeats", type=int, default=1, metavar="N", help="time stages by the best of N runs")
    options = parser.parse_args()
    if options.part in ("all", PEER) and not options.models:
        parser.error("RapidOCR needs the model files: give --models DIR")
    if min(options.every, options.repeats) < 1:
        parser.error("--every and --repeats must be at least 1")
    return options


def read_section(options: argparse.Namespace, section: Section, inputs: list[Path]) -> None:
    folder = options.output / section.name
    folder.mkdir(parents=True, exist_ok=True)
    for model in options.model or ["tiny", "small"]:
        if options.part in ("all", "ocrc"):
            if (options.stages is None and not section.timed_stages) or section.unseen:
                output = read_with_ocrc(options, model, inputs, section.flags)
            else:
                output = read_without_each(options, section, model, inputs)
            save(folder / f"{options.label}.{model}.jsonl", output)
        if options.part in ("all", PEER) and section.with_peer:
            save(folder / f"{PEER}.{model}.jsonl", read_with_rapidocr(options, model, inputs))
    if options.part in ("all", PDFPLUMBER) and section is TABLES:
        save(folder / f"{PDFPLUMBER}.none.jsonl", read_with_pdfplumber(inputs))


def main() -> None:
    options = parse_options()
    for section in SECTIONS:
        if options.section and section.name not in options.section:
            continue
        if options.part == PEER and not section.with_peer:
            continue
        if options.part == PDFPLUMBER and section is not TABLES:
            continue
        if not (inputs := section.inputs(options)):
            print(f"Skipped {section.name}: its data is absent. See --data and --rendered.\n")
            continue
        read_section(options, section, inputs[:: options.every])
        if options.part in ("all", "score"):
            print(section_report(options, section), end="", flush=True)


if __name__ == "__main__":
    main()
