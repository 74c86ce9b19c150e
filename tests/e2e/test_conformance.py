"""The node tests of the onnx package, for every operator that docs/reference/operators.md lists.

A node test feeds weights and sizes as inputs, so each runs in up to three forms, which differ in
how many of its floating-point inputs stay inputs. The others become initializers.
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
TAKE_SEVERAL_TENSORS = {
    *("Add", "Attention", "BatchNormalization", "Clip", "Concat", "Div", "Gemm", "MatMul", "Max"),
    *("Mean", "Min", "Mul", "PRelu", "Pow", "Sub", "Sum", "Where"),
}
FLOATS = {"float16", "bfloat16", "float32", "float64"}
HELD_TYPES = FLOATS | {"int32", "int64", "bool"}
# Without --full, one in this many runs.
SAMPLING = 41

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
    "^scatternd_": "reduction",
    "^isnan": "softmax of attention",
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
    floats = [port.name for port, array in arrays if array.dtype.name in FLOATS and array.size]
    forms = {"constant": []}
    if node.op_type in CONSTANTS_ONLY or not floats:
        return forms
    if floats[0] == node.input[node.op_type == "Where"]:
        forms["first"] = floats[:1]
    if node.op_type == "Attention":
        floats = floats[:3]
    if node.op_type in TAKE_SEVERAL_TENSORS and len(floats) > 1:
        forms["all"] = floats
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
        np.save(f"x{index}.npy", array.astype(np.float32))
    return [f"--input=x{index}.npy" for index in range(len(inputs))]


def expected_refusal(name, form):
    inputs, outputs = (list(map(as_array, values)) for values in node_tests()[name].data_sets[0])
    for pattern, words in REFUSED.items():
        if re.search(pattern, f"{name}-{form}"):
            return words
    types = {array.dtype.name for array in inputs + outputs}
    if types - HELD_TYPES and name != "clip_default_int8_inbounds_expanded":  # an Identity
        return "has type|integers|floating point"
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
        with np.errstate(over="ignore"):
            found = found.astype(wanted.dtype) if wanted.dtype.name in FLOATS else found
            found, wanted = found.astype(np.float32), wanted.astype(np.float32)
        np.testing.assert_allclose(found, wanted, max(case.rtol, tolerance), tolerance, strict=True)


def test_every_operator_has_a_node_test():
    assert {case.model.graph.node[0].op_type for case in node_tests().values()} == set(LIMITS)
