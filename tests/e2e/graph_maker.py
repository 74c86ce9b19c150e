"""Builds an ONNX graph as one would write the network: g.Relu(g.conv(x, 3, 8))."""

import numpy as np
import onnx
from onnx import helper, numpy_helper


class GraphMaker:
    def __init__(self, opset=17, dtype=np.float32, seed=0, prefix=""):
        """A graph inside a node needs a prefix, to keep its names apart."""
        self.opset, self.dtype, self.prefix = opset, np.dtype(dtype), prefix
        self.random = np.random.default_rng(seed)
        self.nodes, self.inputs, self.constants = [], [], []

    def __getattr__(self, operator):
        """Adds a node. An operand that is not a name becomes a constant."""

        def add(*operands, outputs=1, **attributes):
            names = [f"{self.prefix}{operator}{len(self.nodes)}_{i}" for i in range(outputs)]
            inputs = [x if isinstance(x, str) else self.constant(x) for x in operands]
            self.nodes.append(helper.make_node(operator, inputs, names, **attributes))
            return names[0] if outputs == 1 else names

        return add

    def input(self, *shape, dtype=None):
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype or self.dtype))
        name = f"{self.prefix}x{len(self.inputs)}"
        self.inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def constant(self, value):
        """Of Python's floats, and NumPy's default ones, in the graph's own type."""
        array = np.asarray(value)
        array = array.astype(self.dtype) if array.dtype == np.float64 else array
        self.constants.append(
            numpy_helper.from_array(array, f"{self.prefix}c{len(self.constants)}")
        )
        return self.constants[-1].name

    def weights(self, *shape, depth=4):
        return self.random.normal(size=shape) / np.sqrt(depth)

    def conv(self, x, inputs, outputs, size=1, stride=1, group=1):
        depth = inputs // group * size * size
        weights = self.weights(outputs, inputs // group, size, size, depth=depth)
        window = {"strides": [stride] * 2, "pads": [(size - 1) // 2] * 4, "group": group}
        return self.Conv(x, weights, self.weights(outputs), **window)

    def linear(self, x, inputs, outputs):
        product = self.MatMul(x, self.weights(inputs, outputs, depth=inputs))
        return self.Add(product, self.weights(outputs))

    def normal(self, *shape):
        return self.random.normal(size=shape).astype(self.dtype)

    def graph(self, *outputs):
        ports = list(map(helper.make_empty_tensor_value_info, outputs))
        return helper.make_graph(self.nodes, "test", self.inputs, ports, self.constants)

    def model(self, *outputs):
        opsets = [helper.make_opsetid("", self.opset), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(self.graph(*outputs), opset_imports=opsets, ir_version=10)

    def save(self, *outputs, path="model.onnx", **options):
        onnx.save(self.model(*outputs), path, **options)
        return path
