"""Small ONNX graphs against ONNX Runtime: operators together, open sizes and awkward layouts."""

import re
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from benchmark.agreement import largest_error
from onnx import numpy_helper

IMAGE = "N, 5, H, W"

# name: (opset, the input's declared shape, its shape in the run, the graph's body).
# A name such as w4x5x3x3 is a random constant of that shape, and p5 a positive one.
CASES = {
    "activations": (20, "N, 7", (3, 7), """
        a = Abs(x) b = Sqrt(a) c = Exp(b) d = Log(c) e = Neg(d) f = Erf(e) g = Tanh(x)
        h = Gelu(x) i = Gelu<approximate="tanh">(x) j = HardSwish(x) k = LeakyRelu<alpha=0.3>(x)
        l = PRelu(x, w7) m = Reciprocal(c) n = Sigmoid(x) o = HardSigmoid(x) q = Relu(x)
        r = Clip(x, "", p1) s = Pow(c, x) t = Max(x, w7, f) u = Min(g, x) v = Sub(p7, x)
        z = Div(w7, c) all = Sum(f, g, h, i, j, k, l, m, n, o, q, r, s, t, u, v, z)
        kept = Dropout(all) same = Identity(kept) y = Cast<to=1>(same)"""),
    "grouped_and_dilated": (13, "N, 6, H, W", (2, 6, 10, 6), """
        a = Conv<group=2, pads=[1, 0, 1, 1]>(x, w4x3x3x2, w4)
        b = BatchNormalization(a, p4, w4, w4, p4)
        c = Conv<group=4, dilations=[2, 1], pads=[2, 1, 2, 1]>(b, w8x1x3x3)
        y = Conv<strides=[2, 2], auto_pad="SAME_LOWER">(c, w3x8x3x3)"""),
    "a_maximum_over_the_whole_batch": (15, "N, 6", (4, 6), """
        a = Flatten<axis=0>(x) b = ReduceMax<axes=[1]>(a) y = Div(x, b)"""),
    "line_of_open_width": (13, "N, 3, 6, W", (3, 3, 6, 12), """
        a = Conv<strides=[2, 1], pads=[0, 2, 1, 0]>(x, w5x3x2x3)
        b = MaxPool<kernel_shape=[3, 2], strides=[1, 2]>(a)
        c = Squeeze(b, two) y = Conv<pads=[1, 1]>(c, w4x5x3)"""),
    "transposed_convolutions": (13, IMAGE, (1, 5, 3, 7), """
        a = ConvTranspose<strides=[2, 2], pads=[1, 1, 1, 1]>(x, w5x4x4x4, w4)
        y = ConvTranspose<strides=[2, 1], pads=[1, 1, 1, 1], output_padding=[1, 0]>(a, w4x3x3x3)
        """),
    "pads_fold_into_windows": (13, IMAGE, (1, 5, 4, 6), """
        pads = Constant<value_ints=[0, 0, 0, 0, 0, 0, 1, 1]>() a = Pad(x, pads)
        b = MaxPool<kernel_shape=[2, 2]>(a) c = Conv(a, w3x5x2x2)
        d = AveragePool<kernel_shape=[2, 2]>(a) y = Concat<axis=1>(b, c, d)"""),
    "pools_that_round_up": (13, "1, 5, 7, 10", (1, 5, 7, 10), """
        pads = Constant<value_ints=[0, 0, 1, 0, 0, 0, 0, 2]>() a = Pad(x, pads) b = Relu(a)
        c = AveragePool<kernel_shape=[3, 3], strides=[2, 2], pads=[1, 1, 1, 1], ceil_mode=1>(b)
        d = AveragePool<kernel_shape=[3, 3], pads=[1, 1, 1, 1], count_include_pad=1>(c)
        y = MaxPool<kernel_shape=[2, 2], strides=[2, 2], ceil_mode=1>(d)"""),
    "a_window_may_start_in_a_pad_node": (13, "1, 2, 4, 6", (1, 2, 4, 6), """
        pads = Constant<value_ints=[0, 0, 0, 0, 0, 0, 1, 2]>() a = Pad(x, pads)
        y = MaxPool<kernel_shape=[2, 2], strides=[2, 2], ceil_mode=1>(a)"""),
    "resizing": (13, IMAGE, (1, 5, 4, 6), """
        up = Constant<value_floats=[1.0, 1.0, 3.0, 2.0]>() a = Resize<mode="linear">(x, "", up)
        b = Resize(x, "", up) c = Mul(a, b)
        down = Constant<value_floats=[1.0, 1.0, 0.5, 1.5]>() y = Resize(c, "", down)"""),
    "resizing_to_a_size": (13, "1, 2, 3, 5", (1, 2, 3, 5), """
        size = Constant<value_ints=[1, 2, 7, 8]>()
        y = Resize<mode="linear", coordinate_transformation_mode="align_corners">(x, "", "", size)
        """),
    "upsample": (9, IMAGE, (1, 5, 2, 3), """
        up = Constant<value=float[4] {1, 1, 2, 2}>() y = Upsample(x, up)"""),
    "old_nearest_rounds_up_when_it_shrinks": (10, IMAGE, (1, 5, 8, 4), """
        scales = Constant<value=float[4] {1, 1, 0.75, 1.5}>() y = Resize(x, scales)"""),
    "old_nearest_along_channels": (10, "1, 5, 7", (1, 5, 7), """
        scales = Constant<value=float[3] {1, 0.7, 0.4}>() y = Resize(x, scales)"""),
    "channel_shuffle_and_split": (13, "N, 6, H, W", (2, 6, 3, 5), """
        shape = Shape(x) end = Constant<value_ints=[4]>() size = Slice(shape, two, end)
        lead = Constant<value_ints=[0, 2, 3]>() split = Concat<axis=0>(lead, size)
        a = Reshape(x, split) b = Transpose<perm=[0, 2, 1, 3, 4]>(a) c = Reshape(b, shape)
        d, e = Split<axis=1>(c) picks = Constant<value_ints=[2, -3, 2]>()
        f = Gather<axis=1>(e, picks) y = Mul(d, f)"""),
    "reductions": (13, "N, 5, 3, 4", (2, 5, 3, 4), """
        a = GlobalAveragePool(x) b = ReduceMax<axes=[1]>(x) c = ReduceSum(x, two)
        d = ReduceMean<axes=[1, 3]>(x) e = Softmax<axis=2>(x) f = Sum(a, b, c, d, e)
        y = Flatten(f)"""),
    "old_softmax_spans_axes": (11, "N, 3, 4", (2, 3, 4), "y = Softmax<axis=1>(x)"),
    "rows_meet_each_other": (13, "4, 6", (4, 6), "t = Transpose(x) y = MatMul(x, t)"),
    "dense_layers": (17, "N, 2, 3, 4", (3, 2, 3, 4), """
        a = Flatten(x) b = Gemm<transB=1, alpha=0.5, beta=2.0>(a, w9x24, w9)
        y = LayerNormalization(b, p9, w9)"""),
    "attention_of_open_length": (17, "N, T, 12", (2, 7, 12), """
        heads = Constant<value_ints=[0, -1, 2, 6]>() shape = Shape(x)
        q0 = MatMul(x, w12x12) q1 = Reshape(q0, heads) q = Transpose<perm=[0, 2, 1, 3]>(q1)
        k1 = Reshape(x, heads) k = Transpose<perm=[0, 2, 3, 1]>(k1)
        v0 = Relu(x) v1 = Reshape(v0, heads) v = Transpose<perm=[0, 2, 1, 3]>(v1)
        s = MatMul(q, k) t = Div(s, p1) u = Softmax(t) o = MatMul(u, v)
        r = Transpose<perm=[0, 2, 1, 3]>(o) y = Reshape(r, shape)"""),
    "steps_before_items": (17, "N, 3, 4", (2, 3, 4), """
        a = Transpose<perm=[1, 0, 2]>(x) shape = Shape(a) rows = Constant<value_ints=[-1, 4]>()
        b = Reshape(a, rows) c = Gemm(b, w4x4) d = Reshape(c, shape) e = Softmax<axis=0>(d)
        y = Transpose<perm=[1, 0, 2]>(e)"""),
    "a_constant_for_each_item": (17, "N, 3, 4", (2, 3, 4), """
        shape = Shape(x) rows = Constant<value_ints=[-1, 4]>() a = Expand(w3x4, shape)
        b = Reshape(a, rows) c = Reshape(x, rows) d = Add(b, c) e = Reshape(d, shape)
        f = Transpose<perm=[1, 0, 2]>(a) g = Reshape(f, rows) h = Transpose<perm=[1, 0, 2]>(e)
        i = Flatten<axis=2>(h) j = Mul(g, i) turned = Shape(h) k = Reshape(j, turned)
        y = Transpose<perm=[1, 0, 2]>(k)"""),
    "tokens_with_a_mask": (17, "1, 4, 2, 3", (1, 4, 2, 3), """
        flat = Constant<value_ints=[1, 4, 6]>() a = Reshape(x, flat)
        b = Transpose<perm=[0, 2, 1]>(a) c = Concat<axis=1>(w1x1x4, b) d = Add(c, w1x7x4)
        t = Transpose<perm=[0, 2, 1]>(d) s = MatMul(d, t) m = Add(s, w7x7) u = Softmax(m)
        o = MatMul(u, d) first = Constant<value_int=0>() y = Gather<axis=1>(o, first)"""),
    "slices_and_broadcasts": (13, "1, 3, 4, 5", (1, 3, 4, 5), """
        starts = Constant<value_ints=[-1, 1]>() ends = Constant<value_ints=[-9, 99]>()
        axes = Constant<value_ints=[3, 2]>() steps = Constant<value_ints=[-2, 2]>()
        a = Slice(x, starts, ends, axes, steps) b = Unsqueeze(a, two)
        size = Constant<value_ints=[1, 3, 2, 2, 3]>() c = Expand(b, size)
        ones = ConstantOfShape<value=float[1] {1.5}>(size) d = Add(c, ones) y = Mul(d, w2x1x3)"""),
}  # fmt: skip


def save_case(opset, shape, body):
    model = onnx.parser.parse_model(f"""
        <ir_version: 9, opset_import: ["": {opset}]>
        test (float[{shape}] x) => (float[] y) {{ {body} }}""")
    random = np.random.default_rng(0)
    constants = {"two": np.array([2])} if "two" in body else {}
    for name in sorted(set(re.findall(r"\b[wp]\d[\dx]*\b", body))):
        values = random.normal(size=[int(size) for size in name[1:].split("x")]) / 2
        constants[name] = np.float32(np.abs(values) + 0.5 if name[0] == "p" else values)
    model.graph.initializer.extend(numpy_helper.from_array(v, n) for n, v in constants.items())
    onnx.save(model, "model.onnx")


@pytest.mark.parametrize("name", CASES)
def test_against_onnx_runtime(ocrc, name):
    opset, declared, shape, body = CASES[name]
    save_case(opset, declared, body)
    values = np.random.default_rng(1).normal(size=shape).astype(np.float32)
    np.save("x.npy", values)
    ocrc("compile", "model.onnx", "--target", "portable", "-o", "model.ocrplan")
    ocrc("run", "model.ocrplan", "--input", "x.npy", "--output", "y.npy")
    (expected,) = onnxruntime.InferenceSession("model.onnx").run(None, {"x": values})
    np.testing.assert_allclose(np.load("y.npy"), expected, rtol=1e-4, atol=1e-4, strict=True)


@pytest.mark.parametrize(
    "body",
    [
        "y = Softmax<axis=0>(x)",
        "a = Transpose(x) b = Softmax<axis=1>(a) y = Transpose(b)",
        "s = Constant<value_ints=[1, -1]>() a = Reshape(x, s) y = Softmax(a)",
        "s = Shape<end=1>(x) n = Cast<to=1>(s) y = Div(x, n)",
        "a = Gemm<transA=1>(x, x) y = MatMul(x, a)",
        "z = Constant<value_ints=[0]>() n = Shape<end=1>(x) a = Slice(w9x6, z, n) y = Add(x, a)",
        "z = Constant<value_ints=[0]>() n = Shape<end=1>(x) y = Slice(w9x6, z, n)",
        "a = Transpose(x) b = Flatten<axis=2>(a) s = Constant<value_ints=[-1, 6]>() "
        "y = Reshape(b, s)",
        "later = Constant<value_ints=[1, 0, -1, 0]>() a = Pad(x, later) y = Add(x, a)",
        "axes = Constant<value_ints=[1, 2]>() a = Unsqueeze(x, axes) s = Shape(x) y = Expand(a, s)",
        "one = Constant<value_ints=[1]>() n = Shape<end=1>(x) alone = Equal(n, one) "
        "y = If<then_branch=t () => (float[] a) {a = Abs(x)}, "
        "else_branch=e () => (float[] b) {b = Neg(x)}>(alone)",
    ],
)
def test_items_that_a_node_mixes_are_not_run_one_by_one(ocrc, body):
    save_case(15, "N, 6", body)
    assert "--shape" in ocrc.error("compile", "model.onnx", "--target", "portable")
    ocrc("compile", "model.onnx", "--target", "portable", "--shape", "x=4,6")
    assert largest_error(ocrc, Path("model.onnx"), Path("model.ocrplan"), open_size=4) < 1e-5


@pytest.mark.parametrize(
    ("opset", "body", "advice"),
    [
        (13, "y = Conv(x, w4x5x3x3)", "--shape"),
        (13, "y = Softmax<axis=3>(x)", "--shape"),
        (13, "a = Flatten(x) y = MatMul(a, w60x2)", "input's size"),
        (
            13,
            "up = Constant<value_floats=[1.0, 1.0, 2.0, 2.0]>() "
            'y = Resize<mode="cubic">(x, "", up)',
            '"cubic"',
        ),
        (13, "y = Conv<pads=[1, 1, 1, 1]>(x, w4x2x3x3)", "5 channels"),
        (13, "a = Tan(x) y = Atan(a)", r"(?s)\(Tan\).*\(Atan\)"),
        (13, "y, a, b, c, d = BatchNormalization(x, p5, w5, w5, p5)", "for inference"),
        (13, 'y = Softmax<axis="1">(x)', '"axis" has the wrong type'),
        (6, "y = PRelu(x, w5)", "opset 7"),
    ],
)
def test_a_refusal_names_the_node_and_the_way_out(ocrc, opset, body, advice):
    save_case(opset, IMAGE, body)
    message = ocrc.error("compile", "model.onnx", "--target", "portable")
    assert 'node "y"' in message
    assert re.search(advice, message), message
