"""FP16 is chosen for what a plain network's input really holds."""

from pathlib import Path

import numpy as np
import pytest
from beside_onnx_runtime import check, compile_for, run_arguments
from graph_maker import GraphMaker
from PIL import Image

SHAPE = (1, 3, 8, 8)


def save_amplifier(g, gain, shape=SHAPE, dtype=np.float32):
    x = g.Cast(g.input(*shape, dtype=dtype), to=1)
    wide = g.Relu(g.Conv(x, gain * g.weights(8, shape[1], 3, 3, depth=9 * shape[1])))
    return g.save(g.conv(wide, 8, 4, 3))


def levels(g, shape=SHAPE):
    return g.random.integers(0, 256, shape, np.uint8)


@pytest.mark.parametrize("dtype", [np.float32, np.uint8])
def test_a_picture_may_hold_bytes(ocrc, dtype):
    g = GraphMaker()
    check(ocrc, "gpu", save_amplifier(g, 400, dtype=dtype), [levels(g).astype(dtype)])


def half_layers(ocrc):
    return ocrc("compile", "model.onnx", "-t", "mali-g720", "--dump-after=choose_precision").stdout


def test_a_network_for_bytes_is_not_taken_for_one_of_tiny_values(ocrc):
    g = GraphMaker()
    x = g.Conv(g.input(*SHAPE), g.weights(8, 3, 1, 1) / 255)
    g.save(g.Conv(g.Mul(x, g.Mul(x, x)), g.weights(4, 8, 3, 3)))
    assert "f32" not in half_layers(ocrc)


def test_arrays_calibrate_any_input(ocrc):
    g = GraphMaker()
    shape = (1, 6, 8, 8)
    model, array = save_amplifier(g, 1, shape), 3e4 * g.normal(*shape)
    compile_for(ocrc, "gpu", model)
    assert "FP16" in ocrc.error(*run_arguments([array], 1))
    Path("real").mkdir()
    np.save("real/first.npy", array[0])
    check(ocrc, "gpu", model, [array], options=["--calibrate=real"])

    np.save("real/second.npy", g.normal(6, 9, 8))
    assert "second.npy does not have the shape" in ocrc.error("compile", model, "--calibrate=real")


def test_pictures_calibrate_only_a_picture(ocrc):
    g = GraphMaker()
    Path("real").mkdir()
    Image.fromarray(levels(g, (20, 30, 3))).save("real/photo.png")
    check(ocrc, "gpu", save_amplifier(g, 1), [g.normal(*SHAPE)], options=["--calibrate=real"])
    other = save_amplifier(GraphMaker(), 1, (1, 6, 8, 8))
    assert ".npy" in ocrc.error("compile", other, "--calibrate=real")


def test_an_array_names_its_input(ocrc):
    g = GraphMaker()
    model = g.save(g.Add(g.input(1, 4), g.input(1, 4)))
    Path("real").mkdir()
    np.save("real/first.npy", g.normal(1, 4))
    assert "x0, x1" in ocrc.error("compile", model, "--calibrate=real")
    Path("real/first.npy").rename("real/first-x1.npy")
    compile_for(ocrc, "cpu", model, "--calibrate=real")
