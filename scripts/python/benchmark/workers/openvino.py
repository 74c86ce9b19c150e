# mypy: disable-error-code="import-not-found,import-untyped"
"""OpenVINO on one thread, with a network compiled for its one shape."""

import importlib.metadata

import numpy as np
import openvino

from benchmark.case import Case, as_answer
from benchmark.job import Job, Measure, Record, time_calls

TYPES = {"BF16": "bf16", "FP32": "f32"}


def prepare(job: Job) -> Measure:
    case, core = Case(job.case_folder), openvino.Core()
    precision = job.setting
    if precision not in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES"):
        raise RuntimeError(f"this CPU has no {precision}")
    values = case.input()
    batches = np.split(values, len(values))  # REC is faster line by line, within the caches
    model = core.read_model(job.model)
    model.reshape(list(batches[0].shape))
    options = {
        "INFERENCE_NUM_THREADS": 1,
        "PERFORMANCE_HINT": "LATENCY",
        "INFERENCE_PRECISION_HINT": TYPES[precision],
    }
    request = core.compile_model(model, "CPU", options).create_infer_request()

    def call() -> None:
        for batch in batches:
            request.infer([batch], share_inputs=True, share_outputs=True)

    def measure() -> Record:
        output = np.concatenate([request.infer([batch])[0] for batch in batches])
        verdict = case.check(as_answer(job.network, output))
        return time_calls(call) | verdict | {"version": importlib.metadata.version("openvino")}

    return measure
