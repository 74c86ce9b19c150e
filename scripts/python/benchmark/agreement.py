# mypy: disable-error-code="import-not-found,import-untyped"
"""How far a single network's plan is from ONNX Runtime on the CPU."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnxruntime


def cpu_session(model: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # others need cores
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def largest_error(
    ocrc: Callable[..., object], model: Path, plan: Path, open_size: int = 1
) -> float:
    """The largest relative L2 error of any output, on random inputs that it saves by the plan."""
    session = cpu_session(model)
    random = np.random.default_rng(0)
    inputs, arguments = {}, []
    for index, port in enumerate(session.get_inputs()):
        shape = [size if isinstance(size, int) else open_size for size in port.shape]
        kind = np.float16 if "float16" in port.type else np.float32
        inputs[port.name] = random.normal(size=shape).astype(kind)
        np.save(file := plan.with_name(f"input{index}.npy"), inputs[port.name].astype(np.float32))
        arguments += ["--input", str(file)]
    expected = {
        plan.with_name(f"output{i}.npy"): y for i, y in enumerate(session.run(None, inputs))
    }
    ocrc("run", plan, *arguments, *(f"--output={file}" for file in expected))

    errors = []
    for file, wanted in expected.items():
        found, wanted = np.load(file), wanted.astype(np.float64)
        if found.shape != wanted.shape:
            raise ValueError(f"an output is {found.shape}, not {wanted.shape}")
        errors.append(np.linalg.norm(found - wanted) / (np.linalg.norm(wanted) or 1))
    return float(np.max(errors))
