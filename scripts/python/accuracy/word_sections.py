"""The sections that count words: forms, receipts, rendered text and street photos."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

from accuracy.labels import Labelled, icdar_pictures, labelled_pictures, rendered_pictures
from accuracy.measures import Pages, characters, word_f1, word_recall
from accuracy.readers import Row, texts
from accuracy.section import Figure, Figures, Section


def word_section(
    name: str,
    title: str,
    data_sets: Callable[[Namespace], Labelled],
    measure: Callable[[Pages, Pages], float],
    unseen: bool = False,
) -> Section:
    def inputs(options: Namespace) -> list[Path]:
        return [path for pictures in data_sets(options).values() for path in pictures]

    def score(options: Namespace, rows: list[Row]) -> Figures:
        read, figures = texts(rows), {}
        for data_set, pictures in data_sets(options).items():
            if truth := {path.name: text for path, text in pictures.items() if path.name in read}:
                figures[data_set] = Figure(measure(truth, read))
        return figures

    return Section(name, title, inputs, score, unseen=unseen)


WORDS = word_section(
    "words", "Word F1 on forms and receipts", lambda o: labelled_pictures(o.data), word_f1
)
RENDERED = word_section(
    "rendered",
    "Character F1 on rendered text",  # it has few spaces
    lambda o: rendered_pictures(o.rendered),
    partial(word_f1, split=characters),
)
RECEIPTS = word_section(
    "receipts",
    "Word F1 on receipts that guided no setting",
    lambda o: {"unseen receipts": icdar_pictures(o.data / "sroie-unseen")},
    word_f1,
    unseen=True,
)
STREETS = word_section(
    "streets",
    "Legible words that are read, in street photos that guided no setting",
    lambda o: {"street words": icdar_pictures(o.data / "streets")},
    word_recall,
    unseen=True,
)
