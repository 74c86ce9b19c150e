"""What ONNX Runtime's quantiser makes of small networks, against ONNX Runtime."""

import numpy as np
import onnx
import pytest
from beside_onnx_runtime import BUILDS, check
from graph_maker import GraphMaker
from onnxruntime import quantization
from test_recurrent import joined, layer

each_build = pytest.mark.parametrize("build", BUILDS)
SHAPE = (1, 3, 16, 16)
# A value that lands one level apart sets off others. Quantising itself adds about as much.
TOLERANCE = 0.03


def save(g, *outputs):
    model = g.model(*outputs)
    for port in model.graph.output:
        port.type.tensor_type.elem_type = onnx.TensorProto.FLOAT
    onnx.save(model, "float.onnx")
    return "float.onnx"


def save_classifier(g):
    x = g.Relu(g.conv(g.input("batch", *SHAPE[1:]), 3, 16, 3, 2))
    gated = g.Mul(x, g.Sigmoid(g.conv(x, 16, 16, 3, group=16)))
    x = g.Concat(g.Add(x, gated), g.LeakyRelu(g.conv(x, 16, 8)), axis=1)
    x = g.AveragePool(g.MaxPool(x, kernel_shape=[2, 2]), kernel_shape=[3, 3], strides=[2, 2])
    scores = g.Gemm(g.Flatten(g.GlobalAveragePool(x)), g.weights(10, 24), g.weights(10), transB=1)
    return save(g, x, g.Softmax(g.Mul(g.linear(scores, 10, 6), 0.2)))


class Samples(quantization.CalibrationDataReader):
    def __init__(self, g):
        self.left = [{"x0": g.normal(*SHAPE)} for _ in range(4)]

    def get_next(self):
        return self.left.pop() if self.left else None


@each_build
@pytest.mark.parametrize("form", ["QDQ", "QOperator"])
def test_a_static_model_agrees(ocrc, build, form):
    g = GraphMaker()
    kind = quantization.QuantType.QInt8 if form == "QDQ" else quantization.QuantType.QUInt8
    options = {"per_channel": True, "activation_type": kind, "weight_type": kind}
    options["quant_format"] = quantization.QuantFormat[form]
    quantization.quantize_static(save_classifier(g), "model.onnx", Samples(g), **options)
    # Twice the calibrated size, so that values saturate.
    check(ocrc, build, "model.onnx", [2 * g.normal(2, *SHAPE[1:])], tolerance=TOLERANCE)


@each_build
def test_a_dynamic_recogniser_takes_any_width(ocrc, build):
    g = GraphMaker()
    x = g.Relu(g.conv(g.Relu(g.conv(g.input(1, 1, 8, "width"), 1, 8, 3, 2)), 8, 8, 3, 2))
    x = g.Reshape(g.Transpose(x, perm=[3, 0, 1, 2]), [0, 0, -1])
    model = save(g, g.linear(joined(g, layer(g, "LSTM", x, 16, 16)), 32, 9))
    quantization.quantize_dynamic(model, "model.onnx", weight_type=quantization.QuantType.QUInt8)
    kinds = {node.op_type for node in onnx.load("model.onnx").graph.node}
    assert {"ConvInteger", "DynamicQuantizeLSTM", "MatMulInteger"} <= kinds
    runs = [[g.normal(1, 1, 8, width)] for width in (8, 60)]
    check(ocrc, build, "model.onnx", *runs, tolerance=TOLERANCE)


@pytest.mark.parametrize("build", ["gpu-fp32", "cpu-fp32"])
def test_the_fused_products_agree(ocrc, build):
    g = GraphMaker()
    x, own = g.input(3, 40), {"domain": "com.microsoft"}
    levels = g.random.integers(0, 256, (40, 6), np.uint8)
    scales, zeros, bias = np.full(6, 0.01), np.full(6, 120, np.uint8), g.weights(6)
    rounded, scale, zero = g.DynamicQuantizeLinear(x, outputs=3)
    packed = [g.random.integers(0, 256, shape, np.uint8) for shape in ((6, 3, 8), (12,))]
    sizes = {"K": 40, "N": 6, "bits": 4, "block_size": 16}
    outputs = [
        g.DynamicQuantizeMatMul(x, levels, scales, zeros, bias, **own),
        g.MatMulIntegerToFloat(rounded, levels, scale, scales, zero, zeros, bias, **own),
        g.MatMulNBits(x, packed[0], g.weights(18), packed[1], **sizes, **own),
    ]
    check(ocrc, build, g.save(*outputs), [g.normal(3, 40)])
