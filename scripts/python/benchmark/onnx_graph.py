# mypy: disable-error-code="import-not-found"
"""A read-only view of an ONNX graph of fixed shapes, in which patterns can be found."""

import math
from dataclasses import dataclass
from typing import Any

import onnx

# A pattern is (operator, *patterns of its inputs), a name to bind, or a scalar constant.
Pattern = tuple[Any, ...] | str | float
Bindings = dict[str, str]


@dataclass(frozen=True)
class Node:
    operator: str
    inputs: list[str]
    output: str
    attributes: dict[str, Any]


class Graph:
    def __init__(self, model: onnx.ModelProto) -> None:
        graph = model.graph
        self.input: str = graph.input[0].name
        self.output: str = graph.output[0].name
        self.constants = {x.name: onnx.numpy_helper.to_array(x) for x in graph.initializer}
        self.shapes = {
            x.name: [dimension.dim_value for dimension in x.type.tensor_type.shape.dim]
            for x in [*graph.input, *graph.value_info, *graph.output]
        }
        self.producers: dict[str, Node] = {}
        aliases: dict[str, str] = {}
        for node in graph.node:
            inputs, output = [aliases.get(name, name) for name in node.input], node.output[0]
            if node.op_type == "Reshape" and self.shapes[inputs[0]] == self.shapes[output]:
                aliases[output] = inputs[0]
                continue
            attributes = {x.name: onnx.helper.get_attribute_value(x) for x in node.attribute}
            self.producers[output] = Node(node.op_type, inputs, output, attributes)

    def scalar(self, name: str) -> float | None:
        value = self.constants.get(name)
        return float(value.item()) if value is not None and value.size == 1 else None

    def match(self, pattern: Pattern, name: str, bound: Bindings | None = None) -> Bindings | None:
        bound = bound or {}
        if isinstance(pattern, str):
            return bound | {pattern: name} if bound.get(pattern, name) == name else None
        if not isinstance(pattern, tuple):
            value = self.scalar(name)
            return bound if value and math.isclose(value, pattern, rel_tol=1e-4) else None

        node = self.producers.get(name)
        if not node or (node.operator, len(node.inputs)) != (pattern[0], len(pattern) - 1):
            return None
        commutes = node.operator in ("Add", "Mul")
        for inputs in [node.inputs, node.inputs[::-1]] if commutes else [node.inputs]:
            found: Bindings | None = bound
            for part, source in zip(pattern[1:], inputs, strict=True):
                found = None if found is None else self.match(part, source, found)
            if found is not None:
                return found
        return None
