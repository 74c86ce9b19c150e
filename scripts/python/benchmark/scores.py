"""Scores the plan that is being timed, so that no speed is reported at the cost of accuracy."""

from pathlib import Path

from accuracy.labels import labelled_pictures
from accuracy.measures import word_f1
from accuracy.readers import load_rows, texts

from benchmark.job import Record
from benchmark.processes import Failure
from benchmark.program import Program

# Half a point under the scores in docs/accuracy.md, which rounding alone can cost.
LEAST_WORD_F1 = {
    ("tiny", "FUNSD"): 85.9,
    ("tiny", "SROIE"): 87.6,
    ("small", "FUNSD"): 90.4,
    ("small", "SROIE"): 93.5,
}


def score(ocrc: Program, name: str, labels: dict[Path, str]) -> float:
    saved = ocrc.workspace.folder("accuracy") / f"{name}.{ocrc.size}.jsonl"
    saved.write_bytes(ocrc.read(*labels))
    truth = {picture.name: text for picture, text in labels.items()}
    return word_f1(truth, texts(load_rows(saved)))


def check_accuracy(ocrc: Program) -> Record:
    scores = {}
    for name, labels in labelled_pictures(ocrc.workspace.data).items():
        scores[name] = score(ocrc, name, labels)
        if scores[name] < LEAST_WORD_F1.get((ocrc.size, name), 0):
            raise Failure(f"word F1 on {name} has fallen to {scores[name]:.1f}")
    if not scores:
        raise Failure("there are no labelled pictures")
    return scores
