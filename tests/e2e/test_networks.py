"""Small look-alikes of ordinary vision networks, spelt as PyTorch's exporters spell them."""

from pathlib import Path

import numpy as np
import pytest
from benchmark.agreement import largest_error
from graph_maker import GraphMaker
from harness import ROOT

MATRICES = str(ROOT / "tests/kernels/lavapipe-matrix.json")
# The steps that move elements one at a time.
PLAIN_STEPS = {"copy", "select", "matmul"}


def classify(g, x, channels):
    features = g.Flatten(g.GlobalAveragePool(x))
    return g.Gemm(features, g.weights(300, channels), g.weights(300), transB=1)


def resnet(g):
    x = g.conv(g.input("n", 3, 32, 32), 3, 8, 7, 2)
    x = g.BatchNormalization(x, *(g.weights(8) ** 2 + 0.5 for _ in range(4)))
    x = g.MaxPool(g.Relu(x), kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    y = g.conv(g.Relu(g.conv(g.Relu(g.conv(x, 8, 8)), 8, 8, 3, 2)), 8, 16)
    return [classify(g, g.Relu(g.Add(y, g.conv(x, 8, 16, 1, 2))), 16)]


def mobilenet(g):
    x = g.HardSwish(g.conv(g.input(1, 3, 16, 16), 3, 8, 3, 2))
    y = g.Clip(g.conv(g.Clip(g.conv(x, 8, 24), 0.0, 6.0), 24, 24, 5, group=24), 0.0, 6.0)
    gate = g.conv(g.Relu(g.conv(g.GlobalAveragePool(y), 24, 8)), 8, 24)
    y = g.Mul(g.HardSigmoid(gate, alpha=1 / 6), y)
    return [classify(g, g.Add(x, g.conv(y, 24, 8)), 8)]


def silu(g, x):
    return g.Mul(x, g.Sigmoid(x))


def efficientnet(g):
    """With TensorFlow's "same" padding, which timm works out in the graph."""
    x = g.input(1, 3, 16, 16)
    side = g.Cast(g.Gather(g.Shape(x), [2]), to=1)
    one, two = np.float32(1), np.float32(2)
    pad = g.Cast(g.Sub(g.Add(g.Mul(g.Ceil(g.Div(side, two)), two), one), side), to=7)
    x = g.Pad(x, g.Concat([0] * 6, pad, pad, axis=0))
    x = silu(g, g.Conv(x, g.weights(16, 3, 3, 3, depth=27), strides=[2, 2]))
    x = silu(g, g.conv(x, 16, 16, 3, group=16))
    gate = g.conv(silu(g, g.conv(g.ReduceMean(x, axes=[2, 3]), 16, 4)), 4, 16)
    return [classify(g, g.conv(g.Mul(x, g.Sigmoid(gate)), 16, 16), 16)]


def unet(g):
    """Of open size, with two inputs."""
    picture, hints = g.input(1, 3, "h", "w"), g.input(1, 1, "h", "w")
    skip = g.Relu(g.conv(g.Mul(picture, hints), 3, 8, 3))
    x = g.conv(g.MaxPool(skip, kernel_shape=[2, 2], strides=[2, 2]), 8, 16, 3)
    low = g.Relu(g.InstanceNormalization(x, g.weights(16), g.weights(16)))
    grown = g.ConvTranspose(low, g.weights(16, 8, 2, 2), strides=[2, 2])
    margins = g.Sub(g.Shape(skip), g.Shape(grown))
    grown = g.Pad(grown, g.Concat(g.Div(margins, 2), g.Sub(margins, g.Div(margins, 2)), axis=0))
    smooth = g.Resize(low, "", np.float32([1, 1, 2, 2]), mode="linear")
    return [g.Softmax(g.conv(g.Concat(skip, grown, smooth, axis=1), 32, 3, 3), axis=1), low]


def yolo(g):
    x = silu(g, g.conv(g.input(1, 3, 16, 16), 3, 16, 3, 2))
    kept, passed = g.Split(x, axis=1, outputs=2)
    mixed = g.Add(passed, silu(g, g.conv(passed, 8, 8, 3)))
    fine = silu(g, g.conv(g.Concat(kept, passed, mixed, axis=1), 24, 16))
    coarse = g.conv(fine, 16, 16, 3, 2)
    cells = g.Concat(*(g.Reshape(level, [1, 16, -1]) for level in (fine, coarse)), axis=2)
    boxes, classes = g.Split(cells, [8, 8], axis=1, outputs=2)
    return [g.Mul(boxes, np.repeat([8.0, 16.0], [64, 16])), g.Sigmoid(classes)]


def vit(g):
    """Spelt as the dynamo exporter spells that of transformers, or with Attention from opset 23."""
    x = g.Conv(g.input("n", 3, 16, 16), g.weights(32, 3, 4, 4, depth=48), strides=[4, 4])
    x = g.Transpose(g.Reshape(x, [0, 32, -1]), perm=[0, 2, 1])
    size = g.Concat(g.Shape(x, end=1), [-1, -1], axis=0)
    token = g.Expand(g.weights(1, 1, 32), g.Where(g.Equal(size, -1), 1, size))
    x = g.Add(g.Concat(token, x, axis=1), g.weights(1, 17, 32))
    y = g.LayerNormalization(x, g.weights(32) + 1, g.weights(32))
    heads = (g.Reshape(g.linear(y, 32, 32), [0, 17, 2, 16]) for _ in "qkv")
    q, k, v = (g.Transpose(part, perm=[0, 2, 1, 3]) for part in heads)
    if g.opset >= 23:
        y = g.Attention(q, k, v)
    else:
        scores = g.MatMul(g.Mul(q, 0.5), g.Mul(g.Transpose(k, perm=[0, 1, 3, 2]), 0.5))
        weights = g.Softmax(g.Add(scores, g.Where(np.ones((1, 1, 17, 17), bool), 0.0, -np.inf)))
        y = g.MatMul(g.Where(g.IsNaN(weights), 0.0, weights), v)
    x = g.Add(x, g.linear(g.Reshape(g.Transpose(y, perm=[0, 2, 1, 3]), [0, 17, 32]), 32, 32))
    x = g.Add(x, g.linear(g.Gelu(g.linear(x, 32, 64)), 64, 32))
    return [x, g.Gather(x, 0, axis=1)]


NETWORKS = [(resnet, 7), (mobilenet, 14), (efficientnet, 13), (unet, 17), (yolo, 17), (vit, 20)]
each_network = pytest.mark.parametrize(("network", "opset"), [*NETWORKS, (vit, 23)])


def error_of(ocrc, network, opset, target, dtype=np.float32):
    g = GraphMaker(opset, dtype)
    ocrc("compile", g.save(*network(g)), "--target", target, "--no-fallback")
    size = 6 if network is unet else 2
    return largest_error(ocrc, Path("model.onnx"), Path("model.ocrplan"), size)


@pytest.mark.parametrize(("network", "opset"), NETWORKS)
def test_it_agrees_with_onnx_runtime(ocrc, network, opset, target):
    assert error_of(ocrc, network, opset, target) < (1e-4 if target == "portable" else 1e-2)


@pytest.mark.full
@each_network
def test_a_graph_in_fp16_agrees(ocrc, network, opset):
    assert error_of(ocrc, network, opset, "portable", np.float16) < 1e-2


@each_network
def test_it_runs_on_the_tuned_kernels(ocrc, network, opset):
    g = GraphMaker(opset)
    command = ["compile", g.save(*network(g)), "--target", MATRICES, "--no-fallback"]
    rows = ocrc(*command, "--dump-after", "select_kernels").stdout.split("\nprogram ")[0]
    steps = [row.strip().split(": ")[:2] for row in rows.splitlines()[1:]]
    families = {family for family, label in steps if label.startswith("conv")}
    assert families - {"dense"} == {"chain f16"}
    plain = [label for _, label in steps if label.split()[0] in PLAIN_STEPS]
    # A detector's strides are laid out like its boxes once.
    assert len(plain) == (network is yolo), plain
    assert any(family == "attention" for family, _ in steps) == (network is vit)
