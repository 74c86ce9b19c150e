# mypy: disable-error-code="import-not-found"
"""A network's input at the benchmark's shape, and how far an answer is from ONNX Runtime's."""

from pathlib import Path
from typing import Any

import numpy as np

from benchmark import pictures
from benchmark.job import Record
from benchmark.workspace import NETWORKS

Array = Any  # numpy's, which the lint set-up need not have

LINES, LINE_HEIGHT, LINE_WIDTH = 48, 48, 320
PAGE_HEIGHT, PAGE_WIDTH = 768, 1024
DET_MEAN, DET_DEVIATION = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
# Far above FP16's rounding, and far below what an overflow or a wrong operator does.
TOLERANCE = 0.1
# Where a second class comes this near the best, rounding may pick either.
NEAR_TIE, ANY_CLASS = 0.9, -1


def network_input(network: str) -> Array:
    """Normalised BGR, as float32 NCHW; noise for a vision network."""
    if network not in NETWORKS:
        return np.random.default_rng(0).standard_normal((1, 3, 224, 224), np.float32)
    if network == "det":
        pixels = np.asarray(pictures.page(PAGE_WIDTH, PAGE_HEIGHT, 16, 2, 20))[None]
        values = (pixels[..., ::-1] / 255 - DET_MEAN) / DET_DEVIATION
    else:
        column = pictures.page(LINE_WIDTH, LINES * LINE_HEIGHT, LINES, 1, 28)
        pixels = np.asarray(column).reshape(LINES, LINE_HEIGHT, LINE_WIDTH, 3)
        values = pixels[..., ::-1] / 127.5 - 1
    return np.ascontiguousarray(values.transpose(0, 3, 1, 2), dtype=np.float32)


def as_answer(network: str, output: Array) -> list[Array]:
    """REC's answer is each step's best probability and its class; another's is its output."""
    return [output] if network != "rec" else [output.max(-1), output.argmax(-1)]


class Case:
    """The files that the `reference` job leaves for the peers."""

    def __init__(self, folder: Path) -> None:
        self.fixed_model = folder / "fixed.onnx"
        self._arrays = folder / "arrays.npz"

    def save(self, network: str, values: Array, output: Array) -> None:
        answer = as_answer(network, output)
        if network == "rec":
            near_ties = (output > NEAR_TIE * answer[0][..., None]).sum(-1) > 1
            answer[1][near_ties] = ANY_CLASS
        np.savez(self._arrays, values, *answer)

    def input(self) -> Array:
        return np.load(self._arrays)["arr_0"]

    def check(self, answer: list[Array]) -> Record:
        """The error is the mean one over the mean value, or the share of wrong classes if more."""
        expected = list(np.load(self._arrays).values())[1:]
        found = [x.reshape(y.shape) for x, y in zip(answer, expected, strict=True)]
        differences = np.fmin(np.abs(found[0] - expected[0]), 1)  # NaN counts as wholly wrong
        error = float(differences.mean() / np.abs(expected[0]).mean())
        if len(found) > 1:
            wrong = (found[1] != expected[1]) & (expected[1] != ANY_CLASS)
            error = max(error, float(wrong.mean()))
        return {"error": error, "correct": error <= TOLERANCE}
