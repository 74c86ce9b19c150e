"""Runs a plain network on arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ocrc import _native
from ocrc._engine import DeviceChoice, EngineOwner, open_engine
from ocrc._errors import Error
from ocrc._images import Path

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


class Network(EngineOwner):
    """One ONNX model that `ocrc.compile` has made a plan of. Threads may share it."""

    def __init__(
        self, plan: Path, *, device: DeviceChoice = None, cpu_threads: int | None = None
    ) -> None:
        super().__init__(open_engine("", [], plan, device, cpu_threads))
        if self._engine.reads_text:
            raise Error(f"{plan} holds an OCR set, not a single network.\n  Use ocrc.Reader.")
        self.inputs = _native.ports(self._engine, False)
        """Each input's name and shape, in order. None stands for a size that is not fixed."""
        self.outputs = _native.ports(self._engine, True)

    def __call__(self, /, *arrays: ArrayLike, **named: ArrayLike) -> list[NDArray[Any]]:
        """Takes the inputs in order or by name, and returns all the outputs in order."""
        import numpy as np

        rest = list(self.inputs)[len(arrays) :]
        if len(arrays) > len(self.inputs) or named.keys() != set(rest):
            raise TypeError(f"give each of these inputs once: {', '.join(self.inputs)}.")
        given = [*arrays, *(named[name] for name in rest)]
        return _native.run(self._engine, [np.asarray(one, np.float32, "C") for one in given])
