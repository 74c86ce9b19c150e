"""The CUDA peer's module must compute what the ONNX file does, with torch's own functions."""

import numpy as np
import onnx
import onnxruntime
import pytest

torch = pytest.importorskip("torch", reason="needs torch: see scripts/requirements/benchmark.txt")

from benchmark.fixed_graph import save_fixed_graph  # noqa: E402
from benchmark.onnx_to_torch import to_torch  # noqa: E402


def convert(model, shape, folder, **options):
    """Gives the module, its outputs on random values, and ONNX Runtime's output on the same."""
    values = np.random.default_rng(0).uniform(-1, 1, shape).astype(np.float32)
    (expected,) = onnxruntime.InferenceSession(model).run(None, {"x": values})
    save_fixed_graph(model, shape, folder / "fixed.onnx")
    module = to_torch(onnx.load(folder / "fixed.onnx"), **options)
    return module, [output.numpy() for output in module(torch.from_numpy(values))], expected


def calls(module):
    return {getattr(node.target, "__name__", node.target) for node in module.graph.nodes}


@pytest.mark.parametrize("size", ["tiny", "small"])
def test_det_gives_the_same_map(models, tmp_path, size):
    model = models / f"PP-OCRv6_{size}_det_onnx/inference.onnx"
    module, (found,), expected = convert(model, (1, 3, 64, 96), tmp_path)
    np.testing.assert_allclose(found, expected, rtol=0.01, atol=1e-6)
    assert "gelu" in calls(module) and "erf" not in calls(module)


@pytest.mark.parametrize(
    ("size", "raised"),
    [
        ("tiny", {"gelu", "hardswish", "linear"}),
        ("small", {"gelu", "silu", "linear", "layer_norm", "scaled_dot_product_attention"}),
    ],
)
def test_rec_gives_the_same_best_classes(models, tmp_path, size, raised):
    model = models / f"PP-OCRv6_{size}_rec_onnx/inference.onnx"
    module, (best, classes), expected = convert(model, (2, 3, 48, 64), tmp_path, best_class=True)
    np.testing.assert_allclose(best, expected.max(-1), atol=1e-3)
    np.testing.assert_array_equal(classes[..., 0], expected.argmax(-1))
    assert raised <= calls(module)
    assert not {"erf", "sqrt", "softmax", "matmul", "sigmoid"} & calls(module)


def test_an_unknown_operator_is_named():
    helper = onnx.helper
    x, y = (helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [2]) for name in "xy")
    graph = helper.make_graph([helper.make_node("Cos", ["x"], ["y"])], "cos", [x], [y])
    with pytest.raises(ValueError, match="Cos"):
        to_torch(helper.make_model(graph))
