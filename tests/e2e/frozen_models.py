"""The toy models behind the plans in tests/plans, whose right results are plain to see.

To freeze the format of a release: python tests/e2e/frozen_models.py tests/plans/format-N
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from harness import ROOT
from onnx.helper import make_node
from PIL import Image, ImageDraw
from small_models import save_cls, save_model

INKS = {"R": (200, 0, 0), "G": (0, 200, 0), "é": (0, 0, 200)}


def wavy(*shape):
    """Values that no version of a random generator can change."""
    return np.sin(np.arange(np.prod(shape)) * 0.7 + len(shape)).reshape(shape).astype(np.float32)


def save_network(path):
    nodes = [
        make_node("Conv", ["x", "w1"], ["wide"], name="first", pads=[1] * 4),
        make_node("Relu", ["wide"], ["active"], name="relu"),
        make_node("Conv", ["active", "w2"], ["y"], name="second", pads=[1] * 4),
        make_node("GlobalAveragePool", ["active"], ["mean"], name="pool"),
    ]
    outputs = {"y": ["n", 2, "h", "w"], "mean": ["n", 8, 1, 1]}
    weights = {"w1": wavy(8, 3, 3, 3), "w2": wavy(2, 8, 3, 3)}
    return save_model(path, nodes, {"x": ["n", 3, "h", "w"]}, outputs, weights)


def save_ink_finder(path):
    nodes = [make_node("Conv", ["x", "w"], ["logits"]), make_node("Sigmoid", ["logits"], ["y"])]
    weights = {"w": np.full((1, 3, 1, 1), -2, np.float32)}
    return save_model(path, nodes, {"x": ["n", 3, "h", "w"]}, {"y": ["n", 1, "h", "w"]}, weights)


def save_ink_reader(path):
    """Reads each bar of colour as its letter in INKS, and anything grey as the blank."""
    nodes = [
        make_node("AveragePool", ["x"], ["steps"], kernel_shape=[48, 8], strides=[48, 8]),
        make_node("Squeeze", ["steps", "axis"], ["flat"]),
        make_node("Transpose", ["flat"], ["bgr"], perm=[0, 2, 1]),
        make_node("MatMul", ["bgr", "w"], ["tints"]),
        make_node("Add", ["tints", "bias"], ["logits"]),
        make_node("Softmax", ["logits"], ["y"], axis=2),
    ]
    tints = [[0, -1, -1, 2, 0], [0, -1, 2, -1, 0], [0, 2, -1, -1, 0]]
    constants = {
        "axis": np.array([2], np.int64),
        "w": 20 * np.array(tints, np.float32),
        "bias": np.array([5, 0, 0, 0, 0], np.float32),
    }
    inputs, outputs = {"x": ["n", 3, 48, "w"]}, {"y": ["n", "t", 5]}
    return save_model(path, nodes, inputs, outputs, constants, {"character": "\n".join(INKS)})


def save_bars(path, lines):
    picture = Image.new("RGB", (320, 192), "white")
    for row, line in enumerate(lines):
        for column, letter in enumerate(line):
            left, top = 40 + 48 * column, 40 + 80 * row
            ImageDraw.Draw(picture).rectangle((left, top, left + 47, top + 23), INKS[letter])
    picture.save(path)
    return path


def freeze(folder):
    """Between them the plans use FP16, texel buffers, uniform weights and both fallbacks."""

    def compile_to(name, target, *arguments):
        options = ["--target", target, "--output", folder / name]
        subprocess.run([ROOT / "build/release/ocrc", "compile", *arguments, *options], check=True)

    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        models = Path(name)
        compile_to("network.ocrplan", "adreno-7xx", save_network(models / "network.onnx"))
        det, rec = save_ink_finder(models / "det.onnx"), save_ink_reader(models / "rec.onnx")
        cls = save_cls(models / "cls.onnx")
        compile_to("ocr.ocrplan", "mali-g720", "--det", det, "--rec", rec, "--cls", cls)
    schema = ROOT / "schemas/plan.fbs"
    subprocess.run(["flatc", "--binary", "--schema", "-o", folder, schema], check=True)


if __name__ == "__main__":
    freeze(Path(sys.argv[1]))
