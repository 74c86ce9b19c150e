"""ONNX files small enough to compile in an instant."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


def save_model(path, nodes, inputs, outputs, constants=None, metadata=None):
    def ports(shapes):
        return [helper.make_tensor_value_info(n, TensorProto.FLOAT, s) for n, s in shapes.items()]

    weights = [numpy_helper.from_array(value, name) for name, value in (constants or {}).items()]
    graph = helper.make_graph(nodes, "test", ports(inputs), ports(outputs), weights)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    helper.set_model_props(model, metadata or {})
    onnx.save(model, path)
    return path


def save_relu(path):
    shape = [1, 3, 4, 5]
    return save_model(path, [helper.make_node("Relu", ["x"], ["y"])], {"x": shape}, {"y": shape})


def save_det(path):
    nodes = [
        helper.make_node("Conv", ["x", "w"], ["logits"], kernel_shape=[1, 1]),
        helper.make_node("Sigmoid", ["logits"], ["y"]),
    ]
    weights = {"w": np.full((1, 3, 1, 1), -1, np.float32)}
    return save_model(path, nodes, {"x": ["n", 3, "h", "w"]}, {"y": ["n", 1, "h", "w"]}, weights)


def save_rec(path, classes, metadata=None):
    nodes = [
        helper.make_node("AveragePool", ["x"], ["steps"], kernel_shape=[48, 8], strides=[48, 8]),
        helper.make_node("Squeeze", ["steps", "axis"], ["flat"]),
        helper.make_node("Transpose", ["flat"], ["features"], perm=[0, 2, 1]),
        helper.make_node("MatMul", ["features", "w"], ["logits"]),
        helper.make_node("Softmax", ["logits"], ["y"], axis=2),
    ]
    constants = {
        "axis": np.array([2], np.int64),
        "w": np.random.default_rng(0).normal(size=(3, classes)).astype(np.float32),
    }
    inputs, outputs = {"x": ["n", 3, 48, "w"]}, {"y": ["n", "t", classes]}
    return save_model(path, nodes, inputs, outputs, constants, metadata)


def save_two_convs(path, gain=1.0):
    nodes = [
        helper.make_node("Conv", ["x", "w1"], ["wide"], kernel_shape=[1, 1]),
        helper.make_node("Sigmoid", ["wide"], ["active"]),
        helper.make_node("Conv", ["active", "w2"], ["y"], kernel_shape=[1, 1]),
    ]
    random = np.random.default_rng(0)
    weights = {
        "w1": random.normal(size=(16, 3, 1, 1)).astype(np.float32),
        "w2": random.normal(size=(8, 16, 1, 1)).astype(np.float32) * gain,
    }
    return save_model(path, nodes, {"x": [1, 3, 16, 16]}, {"y": [1, 8, 16, 16]}, weights)


def save_cls(path):
    nodes = [
        helper.make_node("GlobalAveragePool", ["x"], ["mean"]),
        helper.make_node("Flatten", ["mean"], ["features"]),
        helper.make_node("MatMul", ["features", "w"], ["logits"]),
        helper.make_node("Softmax", ["logits"], ["y"], axis=1),
    ]
    weights = {"w": np.random.default_rng(0).normal(size=(3, 2)).astype(np.float32)}
    return save_model(path, nodes, {"x": ["n", 3, 48, 192]}, {"y": ["n", 2]}, weights)
