"""LSTM, GRU and RNN against ONNX Runtime, and recognisers that are made with them."""

from pathlib import Path

import numpy as np
import pytest
from beside_onnx_runtime import BUILDS, check, expected
from graph_maker import GraphMaker
from harness import ROOT
from PIL import Image

each_build = pytest.mark.parametrize("build", BUILDS)
GATES = {"RNN": 1, "GRU": 3, "LSTM": 4}


def layer(g, kind, x, depth, units, *more, outputs=1, direction="bidirectional", **attributes):
    rows = (2 if direction == "bidirectional" else 1, GATES[kind] * units)
    weights = [g.weights(*rows, size, depth=size) for size in (depth, units)]
    operands = [x, *weights, g.weights(rows[0], 2 * rows[1]), *more]
    attributes |= {"direction": direction, "hidden_size": units}
    return getattr(g, kind)(*operands, outputs=outputs, **attributes)


def joined(g, steps):
    return g.Reshape(g.Transpose(steps, perm=[0, 2, 1, 3]), [0, 0, -1])


@each_build
def test_stacked_layers_take_any_length_and_batch(ocrc, build):
    g = GraphMaker()
    x = g.Transpose(g.input("batch", "steps", 5), perm=[1, 0, 2])
    x = joined(g, layer(g, "LSTM", x, 5, 12))
    x = joined(g, layer(g, "GRU", x, 24, 16, linear_before_reset=1))
    x = joined(g, layer(g, "GRU", x, 32, 9, direction="reverse"))
    steps, last = layer(g, "RNN", x, 9, 40, direction="forward", outputs=2)
    check(ocrc, build, g.save(steps, last), [g.normal(3, 7, 5)], [g.normal(1, 1, 5)])


@each_build
def test_lengths_states_and_options_are_heeded(ocrc, build):
    g = GraphMaker()
    x, lengths = g.input(6, 3, 4), g.input(3, dtype=np.int32)
    start = [g.input(2, 3, 10), g.input(2, 3, 10)]
    options = {"clip": 1.5, "activations": ["HardSigmoid", "Relu", "Tanh"] * 2}
    options |= {"activation_alpha": [0.3] * 2, "activation_beta": [0.4] * 2}
    results = layer(g, "LSTM", x, 4, 10, lengths, *start, g.weights(2, 30), outputs=3, **options)
    arrays = [g.normal(6, 3, 4), np.int32([6, 1, 4]), g.normal(2, 3, 10), g.normal(2, 3, 10)]
    check(ocrc, build, g.save(*results), arrays)


@each_build
def test_a_layer_wider_than_a_workgroup_reads_a_reversed_sequence(ocrc, build):
    g = GraphMaker()
    x = g.Slice(g.input("steps", 1, 3), [-1], [-(2**63) + 1], [0], [-1])
    check(
        ocrc, build, g.save(layer(g, "RNN", x, 3, 2060, direction="forward")), [g.normal(3, 1, 3)]
    )


def save_crnn(g, channels, steps_first, last_window):
    """Like ddddocr's with a last window of 1, and like EasyOCR's with one of 2."""
    x = g.input(1 if steps_first else "batch", channels, 16, "width")
    x = g.Relu(g.conv(g.Relu(g.conv(x, channels, 8, 3, 2)), 8, 8, 3, 2))
    weights = g.weights(6, 8, last_window, last_window)
    x = g.Sin(g.Conv(x, 8 * weights))  # so that the steps differ
    if last_window == 1:
        x, depth = g.Reshape(g.Transpose(x, perm=[3, 0, 1, 2]), [0, 0, -1]), 24
    else:
        x = g.AveragePool(g.Transpose(x, perm=[0, 3, 1, 2]), kernel_shape=[1, 3])
        x, depth = g.Transpose(g.Squeeze(x, [3]), perm=[1, 0, 2]), 6
    x = g.MatMul(joined(g, layer(g, "LSTM", g.Mul(x, 4.0), depth, 16)), 4 * g.weights(32, 6))
    return g.save(x if steps_first else g.Transpose(x, perm=[1, 0, 2]))


def greedy(logits):
    best = logits.reshape(-1, 6).argmax(1)
    return "".join(["", *"abcde"][one] for one in best[np.diff(best, prepend=0) != 0])


def read_lines(ocrc, det, model, target, pictures):
    Path("keys.txt").write_text("\n".join("abcde"))
    files = ["--det", det, "--rec", model, "--dict", "keys.txt", "--use-space-char=false"]
    ocrc("compile", *files, "-t", target, "--precision=fp32", "--no-fallback", "-o", "ocr.ocrplan")
    names = [f"{index}.png" for index in range(len(pictures))]
    for name, picture in zip(names, pictures, strict=True):
        Image.fromarray(picture).save(name)
    options = ["--plan=ocr.ocrplan", "--recognize-only", "--no-turning", "--skip=retry"]
    return [page["lines"][0]["text"] for page in ocrc.pages(*options, *names)]


@pytest.mark.parametrize("back_end", ["portable", "cpu"])
@pytest.mark.parametrize("kind", [(1, True, 1), (3, False, 1), (1, False, 2)], ids=str)
def test_a_crnn_reads_lines_of_any_width(ocrc, back_end, kind):
    g = GraphMaker(seed=3)
    model = save_crnn(g, *kind)
    pictures = [g.random.integers(0, 256, (16, width), np.uint8) for width in (64, 160)]
    texts = read_lines(ocrc, ROOT / "models/latin-mini/det.onnx", model, back_end, pictures)
    for picture, text in zip(pictures, texts, strict=True):
        x = np.float32(picture / 127.5 - 1)[None, None].repeat(kind[0], 1)
        wanted = greedy(expected(model, [x])[0])
        assert len(wanted) > 4
        # A window of 2 leaves one step fewer than the line has room for.
        kept = len(wanted) - 3 if kind[2] == 2 else None
        assert text[:kept] == wanted[:kept]
