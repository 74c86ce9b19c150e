"""Seeded random graphs against ONNX Runtime, above all for the layouts that import keeps track of.

Each plan also carries the interpreter's answer, which the device must match before it runs.
"""

from pathlib import Path

import numpy as np
import pytest
from benchmark.agreement import largest_error
from graph_maker import GraphMaker


class RandomGraph:
    """Each step takes a name and a shape, and gives another, or None where it does not apply."""

    def __init__(self, seed):
        self.g = GraphMaker(opset=18, seed=seed)
        shape = [1, self.one_of(3, 8, 16), self.one_of(4, 5, 6), self.one_of(4, 6)]
        self.made = [(self.g.input("n", *shape[1:]), shape)]

    def one_of(self, *choices):
        return choices[self.g.random.integers(len(choices))]

    def axis(self, shape):
        return self.one_of(*range(1, len(shape)))

    def grow(self, count):
        steps = [getattr(self, name) for name in sorted(dir(self)) if name.startswith("step_")]
        while len(self.made) <= count:
            source = self.one_of(self.made[-1], self.made[-1], self.one_of(*self.made))
            result = self.one_of(*steps)(*source)
            if result and np.prod(result[1]) < 20_000:
                self.made.append(result)
        return self.g.save(*sorted({self.made[-1][0], self.one_of(*self.made[1:])[0]}))

    def step_window(self, x, shape):
        if len(shape) != 4:
            return None
        size, stride, channels = self.one_of(1, 3), self.one_of(1, 1, 2), shape[1]
        sides = [-(-side // stride) for side in shape[2:]]
        if (
            kind := self.one_of("dense", "dense", "depthwise", "MaxPool", "AveragePool")
        ) == "dense":
            channels = self.one_of(4, 8, 16, 24)
            y = self.g.conv(x, shape[1], channels, size, stride)
        elif kind == "depthwise":
            y = self.g.conv(x, channels, channels, size, stride, group=channels)
        else:
            y = getattr(self.g, kind)(x, kernel_shape=[3, 3], strides=[stride] * 2, pads=[1] * 4)
        return y, [1, channels, *sides]

    def step_grow(self, x, shape):
        if len(shape) != 4:
            return None
        sides = [2 * side for side in shape[2:]]
        if shape[1] % 4 == 0 and self.one_of(True, False):
            y = self.g.DepthToSpace(x, blocksize=2, mode=self.one_of("DCR", "CRD"))
            return y, [1, shape[1] // 4, *sides]
        if self.one_of(True, False):
            weights = self.g.weights(shape[1], 8, 3, 2, depth=shape[1])
            return self.g.ConvTranspose(x, weights, strides=[2, 2]), [1, 8, sides[0] + 1, sides[1]]
        mode = self.one_of("nearest", "linear", "cubic")
        return self.g.Resize(x, "", np.float32([1, 1, 2, 2]), mode=mode), [*shape[:2], *sides]

    def step_activation(self, x, shape):
        return getattr(self.g, self.one_of("LeakyRelu", "Tanh", "HardSwish", "Elu"))(x), shape

    def step_constant(self, x, shape):
        operands = [x, self.g.weights(*(self.one_of(1, size) for size in shape))]
        return getattr(self.g, self.one_of("Add", "Mul", "Sub"))(
            *operands[:: self.one_of(1, -1)]
        ), shape

    def step_combine(self, x, shape):
        def fits(other):
            return len(other) == len(shape) and all(
                a in (1, b) for a, b in zip(other, shape, strict=True)
            )

        other = self.one_of(*(name for name, own in self.made if fits(own)))
        return getattr(self.g, self.one_of("Add", "Mul", "Max"))(other, x), shape

    def step_transpose(self, x, shape):
        order = [0, *map(int, 1 + self.g.random.permutation(len(shape) - 1))]
        return self.g.Transpose(x, perm=order), [shape[axis] for axis in order]

    def step_reshape(self, x, shape):
        axis = self.axis(shape)
        if len(shape) > 3 and axis > 1:
            shape = [*shape[: axis - 1], shape[axis - 1] * shape[axis], *shape[axis + 1 :]]
        else:
            outer = self.one_of(*(n for n in (1, 2, 3) if shape[axis] % n == 0))
            shape = [*shape[:axis], outer, shape[axis] // outer, *shape[axis + 1 :]]
        return (
            (self.g.Reshape(x, [self.one_of(0, -1), *shape[1:]]), shape) if len(shape) < 6 else None
        )

    def step_slice(self, x, shape):
        axis, shape = self.axis(shape), list(shape)
        start, step = self.one_of(0, shape[axis] // 2), self.one_of(1, 1, 2, -1)
        end = self.one_of(shape[axis], start + (shape[axis] + 1) // 2) if step > 0 else -9999
        shape[axis] = len(range(shape[axis])[start:end:step])
        return self.g.Slice(x, [start], [end], [axis], [step]), shape

    def step_concat(self, x, shape):
        axis = self.axis(shape)

        def rest(sizes):
            return sizes[:axis], sizes[axis + 1 :], len(sizes)

        fitting = [part for part in self.made if rest(part[1]) == rest(shape)]
        parts = [(x, shape), *(self.one_of(*fitting) for _ in range(self.one_of(1, 1, 2, 5)))]
        size = sum(own[axis] for _, own in parts)
        y = self.g.Concat(*(name for name, _ in parts), axis=axis)
        return y, [*shape[:axis], size, *shape[axis + 1 :]]

    def step_pad(self, x, shape):
        pads = [0] * 2 * len(shape)
        pads[self.axis(shape)] = pads[len(shape) + self.axis(shape)] = 1
        shape = [size + pads[i] + pads[len(shape) + i] for i, size in enumerate(shape)]
        return self.g.Pad(x, pads, mode=self.one_of("constant", "constant", "edge")), shape

    def step_reduce(self, x, shape):
        axes = sorted({self.axis(shape), self.axis(shape)})
        y = getattr(self.g, self.one_of("ReduceMean", "ReduceSum", "ReduceMax"))(x, axes)
        return y, [1 if axis in axes else size for axis, size in enumerate(shape)]

    def step_normalise(self, x, shape):
        if self.one_of(True, False):
            return self.g.Softmax(x, axis=self.axis(shape)), shape
        scale, shift = self.g.weights(shape[1]), self.g.weights(shape[1])
        return self.g.InstanceNormalization(x, scale, shift, epsilon=0.1), shape

    def step_product(self, x, shape):
        if self.one_of(True, False):
            return self.g.linear(x, shape[-1], 8), [*shape[:-1], 8]
        turned = self.g.Transpose(x, perm=[*range(len(shape) - 2), len(shape) - 1, len(shape) - 2])
        return self.g.MatMul(self.g.Softmax(self.g.Div(self.g.MatMul(x, turned), 30.0)), x), shape


@pytest.mark.parametrize(
    "seed", [pytest.param(seed, marks=[pytest.mark.full] * (seed >= 4)) for seed in range(150)]
)
def test_a_random_graph_agrees_with_onnx_runtime(ocrc, seed, monkeypatch):
    monkeypatch.setitem(ocrc.environment, "GALLIVM_PERF", "nopt")
    model = RandomGraph(seed).grow(4 + seed % 7)
    target, tolerance = ("mali-g720", 1e-2) if seed % 3 == 2 else ("portable", 1e-4)
    ocrc("compile", model, "--target", target, "--no-fallback")
    assert largest_error(ocrc, Path(model), Path("model.ocrplan"), 2) < tolerance
