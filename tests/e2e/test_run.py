"""`ocrc run`: its .npy files."""

from pathlib import Path

import numpy as np
import pytest
from onnx import helper
from small_models import save_model

VALUES = np.arange(-30, 30, dtype=np.float32).reshape(1, 3, 4, 5)


@pytest.mark.parametrize("order", ["C", "F"])
def test_either_memory_order_is_read(ocrc, relu_plan, order):
    np.save("x.npy", VALUES.copy(order))
    ocrc("run", relu_plan, "--input", "x.npy", "--output", "y.npy")
    np.testing.assert_array_equal(np.load("y.npy"), np.maximum(VALUES, 0), strict=True)


def test_several_inputs_and_outputs_go_in_order(ocrc):
    nodes = [helper.make_node("Sub", ["a", "b"], ["c"]), helper.make_node("Mul", ["a", "b"], ["d"])]
    shape = list(VALUES.shape)
    model = save_model("two.onnx", nodes, {"a": shape, "b": shape}, {"c": shape, "d": shape})
    ocrc("compile", model, "-t", "portable")
    np.save("a.npy", VALUES)
    np.save("b.npy", VALUES + 2)
    ocrc("run", "model.ocrplan", "-i", "a.npy", "-i", "b.npy", "-o", "c.npy", "-o", "d.npy")
    np.testing.assert_array_equal(np.load("c.npy"), np.full(shape, -2))
    np.testing.assert_array_equal(np.load("d.npy"), VALUES * (VALUES + 2))
    assert "2 --input" in ocrc.error("run", "model.ocrplan", "-i", "a.npy", "-o", "e.npy")
    twice = ["-i", "a.npy", "-i", "b.npy", "-o", "e.npy", "-o", "./e.npy"]
    assert "named twice" in ocrc.error("run", "model.ocrplan", *twice, status=2)


@pytest.mark.parametrize("kind", ["float64", "float16", "int32", "uint8", ">f4"])
def test_another_type_is_refused(ocrc, relu_plan, kind):
    np.save("x.npy", VALUES.astype(kind))
    assert "astype(numpy.float32)" in ocrc.error("run", relu_plan, "-i", "x.npy", "-o", "y.npy")


@pytest.mark.parametrize("length", [0, 40, -4])
def test_an_array_cut_short_is_refused(ocrc, relu_plan, length):
    np.save("x.npy", VALUES)
    Path("x.npy").write_bytes(Path("x.npy").read_bytes()[:length])
    assert "not a complete .npy" in ocrc.error("run", relu_plan, "-i", "x.npy", "-o", "y.npy")


def test_a_size_off_the_granule_is_refused(ocrc, compiled, tiny_det):
    plan = compiled(tiny_det, "--target", "portable", "--no-fallback")
    np.save("x.npy", np.zeros((1, 3, 50, 64), np.float32))
    message = ocrc.error("run", plan, "-i", "x.npy", "-o", "y.npy")
    assert "32" in message and "--shape" in message
