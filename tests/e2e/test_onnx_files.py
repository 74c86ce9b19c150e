"""How an ONNX file may be saved: external data, weight types, branches, faults and absurd sizes."""

import shutil
from pathlib import Path

import numpy as np
import onnx
import pytest
from benchmark.agreement import largest_error
from graph_maker import GraphMaker
from onnx import TensorProto, helper, numpy_helper

COMPILE = ["compile", "--target", "portable", "--no-fallback"]


def save_conv(path, **options):
    g = GraphMaker()
    Path(path).parent.mkdir(exist_ok=True)
    return g.save(g.conv(g.input(1, 3, 4, 4), 3, 8, 3), path=path, **options)


def save_apart(path, location="weights.bin", **options):
    options |= {"save_as_external_data": True, "size_threshold": 0}
    return save_conv(path, location=location, **options)


def set_entry(path, key, value):
    model = onnx.load(path, load_external_data=False)
    next(x for x in model.graph.initializer[0].external_data if x.key == key).value = value
    Path(path).write_bytes(model.SerializeToString())


def error_against(ocrc, model, reference):
    ocrc(*COMPILE, model, "-o", "model.ocrplan")
    return largest_error(ocrc, Path(reference), Path("model.ocrplan"))


@pytest.mark.parametrize("one_file", [True, False])
def test_external_data_is_read_from_the_models_folder(ocrc, one_file):
    model = save_apart("own/model.onnx", all_tensors_to_one_file=one_file)
    assert error_against(ocrc, model, save_conv("whole.onnx")) < 1e-5


def test_external_data_in_a_hubs_cache(ocrc):
    save_apart("blobs/model.onnx")
    Path("snapshot").mkdir()
    for index, name in enumerate(["model.onnx", "weights.bin"]):
        Path("blobs", name).rename(f"blobs/{index}")
        Path("snapshot", name).symlink_to(f"../blobs/{index}")
    assert error_against(ocrc, "snapshot/model.onnx", save_conv("whole.onnx")) < 1e-5


@pytest.mark.parametrize("way", ["parent", "absolute", "link", "linked folder"])
def test_external_data_outside_the_folder_is_refused(ocrc, way):
    model = save_apart("own/model.onnx")
    outside = Path(shutil.copy("own/weights.bin", "outside.bin")).absolute()
    Path("own/link").symlink_to(outside)
    Path("own/up").symlink_to(outside.parent)
    places = {"parent": "a/../../outside.bin", "link": "link", "linked folder": "up/outside.bin"}
    set_entry(model, "location", places.get(way, str(outside)))
    assert "out of the model's folder" in ocrc.error(*COMPILE, model)


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("location", "absent.bin", "absent.bin, which is missing"),
        ("offset", str(2**64 - 8), "ends before"),
        ("offset", "-1", "not a number"),
        ("length", "12", "does not match"),
    ],
)
def test_damaged_external_data_is_refused(ocrc, key, value, words):
    set_entry(model := save_apart("model.onnx"), key, value)
    assert words in ocrc.error(*COMPILE, model)


@pytest.mark.parametrize("kind", [TensorProto.FLOAT16, TensorProto.BFLOAT16, TensorProto.INT8])
def test_weights_of_another_type_behind_a_cast(ocrc, kind):
    g = GraphMaker()
    weights = (g.weights(4, 6) * 20).astype(helper.tensor_dtype_to_np_dtype(kind))
    model = g.save(g.MatMul(g.input(2, 4), g.Cast(weights, to=TensorProto.FLOAT)))
    assert error_against(ocrc, model, model) < 1e-5


@pytest.mark.parametrize("height", [1, 2])
def test_a_branch_on_a_size_is_taken_at_compile_time(ocrc, height):
    """As PyTorch exports x.squeeze(2)."""

    def branch(operator, *inputs):
        node = helper.make_node(operator, inputs, [operator])
        axes = numpy_helper.from_array(np.array([2]), "axes")
        result = helper.make_tensor_value_info(operator, TensorProto.FLOAT, None)
        return helper.make_graph([node], operator, [], [result], [axes])

    g = GraphMaker()
    x = g.Relu(source := g.input(1, 3, height, 5))
    flat = g.Equal(g.Gather(g.Shape(source), [2]), [1])
    branches = {"then_branch": branch("Squeeze", x, "axes"), "else_branch": branch("Identity", x)}
    ocrc(*COMPILE, g.save(g.If(flat, **branches)))
    np.save("x.npy", values := np.float32(g.weights(1, 3, height, 5)))
    ocrc("run", "model.ocrplan", "-i", "x.npy", "-o", "y.npy")
    np.testing.assert_array_equal(np.load("y.npy")[0], values.clip(0).squeeze(), strict=True)


def test_every_unsupported_node_is_listed_at_once(ocrc):
    g = GraphMaker()
    x = g.input(1, 4, 8, 8)
    unknown = [g.Tan(x), g.Tan(x)]
    late = g.Resize(unknown[0], coordinate_transformation_mode="tf_crop_and_resize")
    misfit, novel, unused = g.conv(x, 3, 4), g.Relu(x, leak=0.1), g.Atan(x)
    pooled, indices = g.MaxPool(x, kernel_shape=[1, 1], outputs=2)
    innocent = g.Sum(*unknown, late, misfit, novel, g.Cast(indices, to=TensorProto.FLOAT))
    message = ocrc.error(*COMPILE, g.save(innocent))
    for words in [*unknown, late, misfit, novel, pooled, "tf_crop_and_resize", '"leak"', indices]:
        assert words in message
    assert innocent not in message and unused not in message


def test_a_newer_opset_is_refused(ocrc):
    g = GraphMaker(opset=999)
    assert "opset is 999" in ocrc.error(*COMPILE, g.save(g.Relu(g.input(1, 4))))


def doubled(g, value):
    for _ in range(40):
        value = g.Concat(value, value, axis=0)
    return value


def hollow(g, *shape, kind=TensorProto.FLOAT):
    g.constants.append(helper.make_tensor("hollow", kind, shape, []))
    return "hollow"


ABSURD = {
    "channels": lambda g, x: g.Relu(g.input(1, 2**28)),
    "empty constant": lambda g, x: g.Concat(empty := hollow(g, 0, 2**62), empty, axis=1),
    "empty reshape": lambda g, x: g.Shape(g.Reshape(hollow(g, 0), [0, 2**40], allowzero=1)),
    "sliced view": lambda g, x: g.Slice(g.Expand(x, [2**63 - 1, 3, 8, 8]), [1], [3], [0]),
    "padded view": lambda g, x: g.Pad(g.Expand(x, [2**40, 3, 8, 8]), [1, 0, 0, 0] * 2, mode="edge"),
    "input": lambda g, x: g.Relu(g.input(1, 3, 40_000, 40_000)),
    "overflowing input": lambda g, x: g.Relu(g.input(2**40, 2**40, 2**40)),
    "constant": lambda g, x: g.ConstantOfShape([2**14, 2**14]),
    "broadcast": lambda g, x: g.Add(np.ones((2**14, 1)), np.ones(2**14)),
    "doubling": lambda g, x: doubled(g, np.ones(4)),
    "range": lambda g, x: g.Range(0.0, 1e15, 1.0),
    "expand": lambda g, x: g.Expand(x, [2**20, 2**20, 1, 3, 8, 8]),
    "tile": lambda g, x: g.Tile(x, [1, 2**30, 2**30, 2**30]),
    "pad": lambda g, x: g.Pad(x, [0, 0, 2**15, 2**15] * 2, mode="edge"),
    "resize": lambda g, x: g.Resize(x, "", np.float32([1, 1, 1e5, 1e5])),
    "filter": lambda g, x: g.Resize(x, "", np.float32([1, 1, 1, 1e7]), mode="cubic"),
    "window": lambda g, x: g.MaxPool(x, kernel_shape=[2**16] * 2, pads=[2**15] * 4),
    "work": lambda g, x: g.MaxPool(x, kernel_shape=[2000] * 2, pads=[1999] * 4),
    "stride": lambda g, x: g.ConvTranspose(x, np.ones((3, 3, 1, 1)), strides=[2**16] * 2),
}


@pytest.mark.parametrize("name", ABSURD)
def test_an_absurd_size_is_refused(ocrc, name):
    g = GraphMaker()
    message = ocrc.error(*COMPILE, g.save(ABSURD[name](g, g.input(1, 3, 8, 8))))
    assert "limit" in message or "too large" in message, message


def renamed(g, output, name):
    next(node for node in g.nodes if node.output[0] == output).output[0] = name
    return name


def emptied(g, x):
    return g.Expand(x, [0, 3, 8, 8])


# name: (words of the message, the graph).
MALFORMED = {
    "slice": ("listed twice", lambda g, x: g.Slice(x, [4, 4], [8, 8], [2, -2])),
    "pad": ("listed twice", lambda g, x: g.Pad(x, [1, 2, 3, 4], "", [2, 2])),
    "resize": ("listed twice", lambda g, x: g.Resize(x, "", "", [4, 5], axes=[2, 2])),
    "empty resize": ("empty", lambda g, x: g.Resize(hollow(g, 0), "", "", [4])),
    "empty pool": (
        "empty",
        lambda g, x: g.GlobalMaxPool(hollow(g, 1, 1, 0, kind=TensorProto.INT64)),
    ),
    "empty softmax": ("empty", lambda g, x: g.Softmax(emptied(g, x), axis=0)),
    "empty concat": ("empty", lambda g, x: g.Concat(emptied(g, x), emptied(g, x), axis=0)),
    "own input": ("input and its output", lambda g, x: renamed(g, g.Relu(y := g.Abs(x)), y)),
}


@pytest.mark.parametrize("name", MALFORMED)
def test_a_malformed_graph_is_refused(ocrc, name):
    g = GraphMaker(opset=18)
    words, make = MALFORMED[name]
    assert words in ocrc.error(*COMPILE, g.save(make(g, g.input(1, 3, 8, 8))))


def test_a_name_given_again_forgets_where_its_items_lay(ocrc):
    g = GraphMaker()
    x = g.input("n", 2, 3, 4)
    turned = g.Transpose(x)
    kept = g.Transpose(turned)
    size = g.Size(renamed(g, g.Constant(value_floats=[1.0, 2.0]), turned))
    ocrc(*COMPILE, g.save(g.Mul(kept, g.Cast(size, to=TensorProto.FLOAT))))
    np.save("x.npy", values := np.float32(g.weights(2, 2, 3, 4)))
    ocrc("run", "model.ocrplan", "-i", "x.npy", "-o", "y.npy")
    np.testing.assert_array_equal(np.load("y.npy"), 2 * values)
