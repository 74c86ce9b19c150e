"""Scores all the saved runs of a section, as Markdown."""

import itertools
from argparse import Namespace
from pathlib import Path

from benchmark.markdown import table

from accuracy.measures import character_agreement
from accuracy.readers import PEER, Row, load_rows, texts
from accuracy.section import Section
from accuracy.stages import stage_tables

Runs = dict[tuple[str, str], list[Row]]  # by model and label


def saved_runs(folder: Path) -> Runs:
    runs = {}
    for file in folder.glob("*.*.jsonl"):
        label, model = file.stem.rsplit(".", 1)
        runs[model, label] = load_rows(file)
    return dict(sorted(runs.items()))


def score_table(options: Namespace, section: Section, runs: Runs) -> str:
    scores = {run: section.score(options, rows) for run, rows in runs.items()}
    headings = list(dict.fromkeys(itertools.chain(*scores.values())))
    input_count = len(set(section.inputs(options)))
    rows = []
    for run, figures in scores.items():
        read = f"{len({row['file'] for row in runs[run]})} of {input_count}"
        rows.append([*run, *(str(figures.get(heading, "")) for heading in headings), read])
    return table(["model", "reader", *headings, "inputs"], rows)


def agreements(runs: Runs) -> list[str]:
    sentences = []
    for first, second in itertools.combinations([run for run in runs if run[1] != PEER], 2):
        if first[0] != second[0]:
            continue
        one, other = texts(runs[first]), texts(runs[second])
        if shared := one.keys() & other.keys():
            sentences.append(
                f"{first[0]}: {first[1]} and {second[1]} agree on "
                f"{character_agreement(one, other):.2f}% of the characters of {len(shared)} pages"
            )
    return sentences


def section_report(options: Namespace, section: Section) -> str:
    """Empty if nothing is saved."""
    runs = saved_runs(options.output / section.name)
    if not runs:
        return ""
    parts = [f"## {section.title}", score_table(options, section, runs), *agreements(runs)]
    return "\n\n".join([*parts, *stage_tables(options, section)]) + "\n\n"
