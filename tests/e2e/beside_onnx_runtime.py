"""Compiles a model, runs it on given inputs, and holds its outputs to ONNX Runtime's."""

import numpy as np
import onnxruntime

# Exact on each back end, then each back end's default.
BUILDS = {
    "gpu-fp32": ["-t", "portable", "--precision=fp32"],
    "cpu-fp32": ["-t", "cpu", "--precision=fp32"],
    "gpu": ["-t", "mali-g720"],
    "cpu": ["-t", "cpu"],
}


def expected(model, arrays):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(model, options)
    names = [port.name for port in session.get_inputs()]
    return session.run(None, dict(zip(names, map(np.asarray, arrays), strict=True)))


def run_arguments(arrays, outputs):
    for index, array in enumerate(arrays):
        np.save(f"x{index}.npy", array)
    inputs = [f"--input=x{index}.npy" for index in range(len(arrays))]
    return ["run", "model.ocrplan", *inputs, *(f"--output=y{i}.npy" for i in range(outputs))]


def compile_for(ocrc, build, model, *options):
    ocrc("compile", model, *BUILDS[build], "--no-fallback", *options, "-o", "model.ocrplan")


def check(ocrc, build, model, *runs, options=(), tolerance=0.0):
    """Each run is a list of inputs. Integers must be equal, unless a tolerance is given."""
    compile_for(ocrc, build, model, *options)
    for arrays in runs:
        wanted = expected(model, arrays)
        ocrc(*run_arguments(arrays, len(wanted)), GALLIVM_PERF="nopt")
        for index, right in enumerate(wanted):
            found = np.load(f"y{index}.npy")
            assert (found.shape, found.dtype) == (right.shape, right.dtype)
            usual = 0 if right.dtype.kind != "f" else 1e-5 if "fp32" in build else 1e-2
            error = np.linalg.norm(found.astype(float) - right.astype(float))
            assert error <= max(usual, tolerance) * np.linalg.norm(right.astype(float)), index
