"""The node tests of the onnx package, for every operator that docs/reference/operators.md lists.

A node test feeds weights and sizes as inputs, so each runs in up to three forms, which differ in
how many of its inputs stay inputs. The others become initializers.
"""

import re
import warnings
from functools import cache

import numpy as np
import onnx
import pytest
from harness import ROOT
from onnx import helper, numpy_helper
from onnx.backend.test.loader import load_model_tests

MANUAL = (ROOT / "docs/reference/operators.md").read_text(encoding="utf-8")
LIMITS = dict(re.findall(r"^\| `(\w+)` \|.*\|(.*)\|$", MANUAL, re.MULTILINE))
CONSTANTS_ONLY = {operator for operator, limits in LIMITS.items() if "Constants only" in limits}
# The inputs that may come at run time, where that is more than the first.
RUN_TIME_INPUTS = {
    **dict.fromkeys(("Add", "And", "BatchNormalization", "Clip", "Concat", "Div"), range(9)),
    "Einsum": range(9),
    **dict.fromkeys(("DequantizeLinear", "Equal", "Gather", "GatherElements", "Gemm"), range(9)),
    **dict.fromkeys(("GatherND", "Greater", "GreaterOrEqual", "GridSample", "Less"), range(9)),
    **dict.fromkeys(("LessOrEqual", "MatMul", "MatMulInteger", "Max", "Mean", "Min"), range(9)),
    **dict.fromkeys(("Mod", "Mul", "Or", "PRelu", "Pow", "QLinearMatMul", "Sub", "Sum"), range(9)),
    **dict.fromkeys(("QuantizeLinear", "ReverseSequence", "ScatterElements"), range(9)),
    **dict.fromkeys(("ScatterND", "Where", "Xor"), range(9)),
    **dict.fromkeys(("GRU", "LSTM", "RNN"), (0, 4, 5, 6)),
    "Attention": (0, 1, 2),
    "ConvInteger": (0, 2),
    "Loop": range(1, 9),
    "NonMaxSuppression": (0, 1, 3, 4),
    "OneHot": (0, 2),
    "QLinearConv": (0, 1, 2, 6, 7),
    **dict.fromkeys(("Constant", "ConstantOfShape"), ()),
}
FLOATS = {"float16", "bfloat16", "float32", "float64"}
PORT_TYPES = FLOATS | {"bool"} | {f"{u}int{bits}" for u in ("", "u") for bits in (8, 16, 32, 64)}
PACKED_TYPES = {"int4", "uint4", "int2", "uint2"}
# Without --full, one in this many runs.
SAMPLING = 67

# The tests that are refused although their types are held, and what the message must say.
REFUSED = {
    "^attention.*window(?!_default)": "window_size",
    "^attention.*(past|nonpad|padded_kv)": "cache of keys",
    "^attention.*(nan_robustness|fullymasked|mode3_softmax_precision)": "hides every key",
    "^attention.*qk_matmul": "qk_matmul_output",
    "^(averagepool|maxpool|convtranspose)_3d": "only 1-D and 2-D",
    "^(convtranspose_group_2_image_3|spacetodepth)-": "fixed batch",
    "^maxpool_with_argmax": "output 1",
    "training": "training_mode",
    "^scatter.*mean": "reduction",
    "^einsum.*diagonal": "diagonal",
    "^constant_pad_negative_pads-": '"pads"',
    "empty_(set|batch|features)": "empty",
    "^resize_tf_crop": "tf_crop_and_resize",
    "^resize_downsample_scales.*align_corners": "align_corners",
}


def as_array(value):
    return numpy_helper.to_array(value) if isinstance(value, onnx.TensorProto) else np.array(value)


def is_claimed(case):
    graph = case.model.graph
    return (
        len(graph.node) == 1
        and graph.node[0].op_type in LIMITS
        and not graph.node[0].domain
        and all(port.type.HasField("tensor_type") for port in [*graph.input, *graph.output])
    )


@cache
def node_tests():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # some overflow on purpose
        return {case.name[5:]: case for case in load_model_tests(kind="node") if is_claimed(case)}


def forms_of(case):
    """For each form, the inputs that stay inputs."""
    node = case.model.graph.node[0]
    arrays = zip(case.model.graph.input, map(as_array, case.data_sets[0][0]), strict=True)
    usable = {port.name for port, array in arrays if array.dtype.name in PORT_TYPES and array.size}
    places = () if node.op_type in CONSTANTS_ONLY else RUN_TIME_INPUTS.get(node.op_type, (0,))
    names = [name for place, name in enumerate(node.input) if place in places and name in usable]
    forms = {"constant": []}
    if names:
        forms["first"] = names[:1]
    if len(names) > 1:
        forms["all"] = names
    return forms


def pytest_generate_tests(metafunc):
    if "form" in metafunc.fixturenames:
        runs = [(name, form) for name, case in node_tests().items() for form in forms_of(case)]
        marks = [[pytest.mark.full] if i % SAMPLING else [] for i in range(len(runs))]
        runs = [pytest.param(*run, marks=mark) for run, mark in zip(runs, marks, strict=True)]
        metafunc.parametrize(("name", "form"), runs)


def save_form(case, kept):
    """Returns the arguments that give `ocrc run` the inputs."""
    model = onnx.ModelProto()
    model.CopyFrom(case.model)
    graph = model.graph
    graph.node[0].name = "tested"
    inputs = {}
    for port, value in zip(graph.input, case.data_sets[0][0], strict=True):
        if port.name in kept:
            inputs[port.name] = as_array(value)
        else:
            graph.initializer.append(numpy_helper.from_array(as_array(value), port.name))
    if not inputs:
        graph.input.append(helper.make_tensor_value_info("unused", onnx.TensorProto.FLOAT, [1]))
        inputs["unused"] = np.zeros(1)
    onnx.save(model, "model.onnx")
    for index, array in enumerate(inputs.values()):
        np.save(f"x{index}.npy", array.astype(np.float32) if array.dtype.name in FLOATS else array)
    return [f"--input=x{index}.npy" for index in range(len(inputs))]


def expected_refusal(name, form):
    inputs, outputs = (list(map(as_array, values)) for values in node_tests()[name].data_sets[0])
    for pattern, words in REFUSED.items():
        if re.search(pattern, f"{name}-{form}"):
            return words
    types = [{array.dtype.name for array in arrays} for arrays in (inputs, outputs)]
    if types[0] - PORT_TYPES - PACKED_TYPES or types[1] - PORT_TYPES:
        return "has type|type is not|floating point|float16 and integers"
    return "empty" if any(array.size == 0 for array in outputs) else None


@pytest.mark.parametrize("exact_target", ["portable", "cpu"])
def test_a_node_is_right_or_refused(ocrc, name, form, exact_target):
    case = node_tests()[name]
    inputs = save_form(case, forms_of(case)[form])
    command = ["compile", "model.onnx", "-t", exact_target, "--precision=fp32", "--no-fallback"]
    if words := expected_refusal(name, form):
        message = ocrc.error(*command)
        assert re.search(r'(node "tested"|output "\w+").*: .*\n  \w', message), message
        assert re.search(words, message), message
        return
    ocrc(*command)
    expected = list(map(as_array, case.data_sets[0][1]))
    outputs = [f"--output=y{index}.npy" for index in range(len(expected))]
    ocrc("run", "model.ocrplan", *inputs, *outputs, GALLIVM_PERF="nopt")
    for index, wanted in enumerate(expected):
        # A test in 16 bits rounds every step, and ocrc need not round any.
        tolerance = {"float16": 3e-3, "bfloat16": 2e-2}.get(wanted.dtype.name, 1e-5)
        found = np.load(f"y{index}.npy")
        if wanted.dtype.name not in FLOATS:
            np.testing.assert_array_equal(found, wanted, strict=True)
            continue
        with np.errstate(over="ignore"):
            found = found.astype(wanted.dtype)
            found, wanted = found.astype(np.float32), wanted.astype(np.float32)
        np.testing.assert_allclose(found, wanted, max(case.rtol, tolerance), tolerance, strict=True)


def test_every_operator_has_a_node_test():
    assert {case.model.graph.node[0].op_type for case in node_tests().values()} == set(LIMITS)
