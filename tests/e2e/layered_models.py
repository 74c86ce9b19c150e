"""A small network whose nodes have names, for tests that look for them."""

import numpy as np
from onnx.helper import make_node
from small_models import save_model


def save_layers(path, gains=None, names=None):
    """`gains` multiplies the weights of the convolutions that it names; `names` renames nodes."""
    random = np.random.default_rng(0)
    constants, nodes = {}, []

    def add(operator, name, *inputs, **attributes):
        shown = (names or {}).get(name, name)
        nodes.append(make_node(operator, inputs, [name], name=shown, **attributes))
        return name

    def conv(name, source, inputs, outputs):
        weights = random.normal(size=(outputs, inputs, 3, 3)) / (3 * inputs**0.5)
        constants[f"{name}.w"] = (weights * (gains or {}).get(name, 1)).astype(np.float32)
        return add("Conv", name, source, f"{name}.w", pads=[1] * 4)

    statistics = {f"norm.{i}": random.uniform(0.5, 1, 8).astype(np.float32) for i in range(4)}
    constants |= statistics
    stem = add("BatchNormalization", "norm", conv("stem", "x", 3, 8), *statistics)
    stem = add("Relu", "stem_relu", stem)
    left = add("Relu", "left_relu", conv("left", stem, 8, 12))
    right = add("Sigmoid", "right_gate", conv("right", stem, 8, 8))
    mixed = conv("mix", add("Concat", "join", stem, right, left, axis=1), 28, 8)
    conv("head", add("Add", "skip", mixed, stem), 8, 4)
    add("GlobalAveragePool", "pool", mixed)
    outputs = {"head": ["n", 4, 12, 20], "pool": ["n", 8, 1, 1]}
    return save_model(path, nodes, {"x": ["n", 3, 12, 20]}, outputs, constants)
