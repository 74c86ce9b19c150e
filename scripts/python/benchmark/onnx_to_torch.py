# mypy: disable-error-code="import-not-found"
"""Turns a graph from `fixed_graph` into the PyTorch module that a person would have written."""

import math
import operator
from collections.abc import Callable
from typing import Any

import torch
import torch.nn.functional as F

from benchmark.onnx_graph import Graph, Node

GELU = ("Mul", ("Mul", "x", ("Add", ("Erf", ("Div", "x", math.sqrt(2))), 1.0)), 0.5)
SILU = ("Mul", "x", ("Sigmoid", "x"))
HARD_SWISH = ("Mul", "x", ("HardSigmoid", "x"))
LINEAR = ("Add", ("MatMul", "x", "weight"), "bias")
CENTRED = ("Sub", "x", ("ReduceMean", "x"))
DEVIATION = ("Sqrt", ("Add", ("ReduceMean", ("Pow", CENTRED, 2.0)), "epsilon"))
LAYER_NORM = ("Add", ("Mul", ("Div", CENTRED, DEVIATION), "weight"), "bias")
ATTENTION = ("MatMul", ("Softmax", ("MatMul", ("Mul", "query", "scale"), "keys")), "value")

ELEMENTWISE: dict[str, Callable[..., Any]] = {
    "Add": operator.add,
    "Sub": operator.sub,
    "Mul": operator.mul,
    "Div": operator.truediv,
    "Pow": operator.pow,
    "Erf": torch.erf,
    "Sqrt": torch.sqrt,
    "Relu": torch.relu,
    "Sigmoid": torch.sigmoid,
    "MatMul": torch.matmul,
}
RESHAPES = ("Reshape", "Squeeze", "Unsqueeze", "Flatten")


def has_torch_slope(hard_sigmoid: Node) -> bool:
    slope, offset = hard_sigmoid.attributes.get("alpha", 0.2), hard_sigmoid.attributes.get("beta")
    return math.isclose(slope, 1 / 6, rel_tol=1e-4) and offset in (None, 0.5)


class Converter:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._weights = torch.nn.Module()
        self._fx = torch.fx.Graph()
        self._tracer = torch.fx.proxy.GraphAppendingTracer(self._fx)
        self._values: dict[str, Any] = {graph.input: self._proxy(self._fx.placeholder("x"))}

    def module(self, best_class: bool) -> Any:
        # The parts of a pattern are converted too, and dropped below for want of readers.
        for name, node in self._graph.producers.items():
            raised = self._raise(node)
            self._values[name] = self._convert(node) if raised is None else raised
        outputs = self._best_class() if best_class else [self._values[self._graph.output]]
        self._fx.output([output.node for output in outputs])
        self._fx.eliminate_dead_code()
        return torch.fx.GraphModule(self._weights, self._fx)

    def _best_class(self) -> list[Any]:
        """The largest probability and its class, without writing the softmax out."""
        softmax = self._graph.producers[self._graph.output]
        if softmax.operator != "Softmax":
            raise ValueError(f"the graph ends in {softmax.operator}, not Softmax")
        logits = self._values[softmax.inputs[0]].float()
        best = logits.max(-1, keepdim=True)
        return [(logits - best[0]).exp().sum(-1).reciprocal(), best[1]]

    def _proxy(self, node: Any) -> Any:
        return torch.fx.Proxy(node, self._tracer)

    def _weight(self, array: Any) -> Any:
        name = f"weight{len(self._fx.nodes)}"
        self._weights.register_buffer(name, torch.from_numpy(array.copy()))
        return self._proxy(self._fx.get_attr(name))

    def _tensor(self, name: str) -> Any:
        if name in self._graph.constants:
            return self._weight(self._graph.constants[name])
        return self._values[name]

    def _operand(self, name: str) -> Any:
        scalar = self._graph.scalar(name)
        return self._tensor(name) if scalar is None else scalar

    def _raise(self, node: Node) -> Any:
        """One of torch's own functions, if the node ends a pattern that spells it out."""
        graph, tensor = self._graph, self._tensor
        for pattern, function in (GELU, F.gelu), (SILU, F.silu):
            if found := graph.match(pattern, node.output):
                return function(tensor(found["x"]))
        if found := graph.match(HARD_SWISH, node.output):
            (gate,) = (name for name in node.inputs if name != found["x"])
            if has_torch_slope(graph.producers[gate]):
                return F.hardswish(tensor(found["x"]))
        if found := graph.match(LAYER_NORM, node.output):
            weight, bias = tensor(found["weight"]), tensor(found["bias"])
            shape, epsilon = graph.shapes[node.output][-1:], self._operand(found["epsilon"])
            return F.layer_norm(tensor(found["x"]), shape, weight, bias, epsilon)
        found = graph.match(LINEAR, node.output)
        if found and {found["weight"], found["bias"]} <= graph.constants.keys():
            weight = self._weight(graph.constants[found["weight"]].T)
            return F.linear(tensor(found["x"]), weight, tensor(found["bias"]))
        found = graph.match(ATTENTION, node.output)
        if found and (scale := graph.scalar(found["scale"])):
            query, key = tensor(found["query"]), tensor(found["keys"]).transpose(-1, -2)
            return F.scaled_dot_product_attention(query, key, tensor(found["value"]), scale=scale)
        return None

    def _convert(self, node: Node) -> Any:
        if node.operator in ELEMENTWISE:
            return ELEMENTWISE[node.operator](*map(self._operand, node.inputs))
        x, attributes = self._tensor(node.inputs[0]), node.attributes
        shape = self._graph.shapes[node.output]
        constants: list[Any] = [self._graph.constants.get(name) for name in node.inputs[1:]]
        match node.operator:
            case name if name in RESHAPES:
                return x.reshape(shape)
            case "Conv" | "ConvTranspose" | "MaxPool" | "AveragePool":
                return self._window(node, x)
            case "BatchNormalization":
                gain, bias, mean, variance = constants
                scale = gain / (variance + attributes.get("epsilon", 1e-5)) ** 0.5
                channels = [-1] + [1] * (len(shape) - 2)
                shift = self._weight((bias - mean * scale).reshape(channels))
                return x * self._weight(scale.reshape(channels)) + shift
            case "HardSigmoid" if has_torch_slope(node):
                return F.hardsigmoid(x)
            case "HardSigmoid":
                return (x * attributes.get("alpha", 0.2) + attributes.get("beta", 0.5)).clamp(0, 1)
            case "GlobalAveragePool":
                return x.mean((2, 3), keepdim=True)
            case "ReduceMean":
                return x.mean(attributes["axes"], keepdim=bool(attributes.get("keepdims", 1)))
            case "Softmax":
                return x.softmax(attributes.get("axis", -1))
            case "Transpose":
                return x.permute(attributes["perm"])
            case "Concat":
                return torch.cat([self._tensor(name) for name in node.inputs], attributes["axis"])
            case "Resize" if attributes.get("mode", b"nearest") == b"nearest":
                return F.interpolate(x, scale_factor=shape[2] / self._input_shape(node)[2])
            case "Pad" if attributes.get("mode", b"constant") == b"constant":
                return F.pad(x, torch_padding(constants[0].tolist()))
            case "Gather" if constants[0] is not None and constants[0].ndim == 0:
                return x.select(attributes.get("axis", 0), int(constants[0]))
            case "Slice" if len(constants) >= 3:
                index = [slice(None)] * len(shape)
                for start, end, axis, *step in zip(*(c.tolist() for c in constants), strict=True):
                    index[axis] = slice(start, end, *step)
                return x[tuple(index)]
        raise ValueError(f"{node.operator} (giving {node.output}) cannot be converted")

    def _input_shape(self, node: Node) -> list[int]:
        return self._graph.shapes[node.inputs[0]]

    def _window(self, node: Node, x: Any) -> Any:
        attributes = node.attributes
        kernel = attributes.get("kernel_shape") or self._graph.constants[node.inputs[1]].shape[2:]
        strides, pads = attributes.get("strides", [1, 1]), attributes.get("pads", [0] * 4)
        if attributes.get("auto_pad") == b"SAME_UPPER":
            sides = self._input_shape(node)[2:], self._graph.shapes[node.output][2:]
            totals = [
                max(0, (after - 1) * stride + size - before)
                for before, after, stride, size in zip(*sides, strides, kernel, strict=True)
            ]
            pads = [total // 2 for total in totals] + [total - total // 2 for total in totals]
        if pads[:2] != pads[2:]:
            filler = -math.inf if node.operator == "MaxPool" else 0.0
            x, pads = F.pad(x, torch_padding(pads), value=filler), [0] * 4

        if node.operator == "MaxPool":
            return F.max_pool2d(x, kernel, strides, pads[:2])
        if node.operator == "AveragePool":
            counts_padding = bool(attributes.get("count_include_pad"))
            return F.avg_pool2d(x, kernel, strides, pads[:2], count_include_pad=counts_padding)
        convolve = F.conv2d if node.operator == "Conv" else F.conv_transpose2d
        return convolve(
            x,
            *map(self._tensor, node.inputs[1:]),
            stride=strides,
            padding=pads[:2],
            dilation=attributes.get("dilations", [1, 1]),
            groups=attributes.get("group", 1),
        )


def torch_padding(pads: list[int]) -> list[int]:
    """ONNX lists all the starts, then all the ends; torch lists pairs, from the last axis."""
    pairs = zip(pads[: len(pads) // 2], pads[len(pads) // 2 :], strict=True)
    return [side for pair in reversed(list(pairs)) for side in pair]


def to_torch(model: Any, *, best_class: bool = False) -> Any:
    """The module returns a list: the graph's output, or else its maxima and their classes."""
    return Converter(Graph(model)).module(best_class)
