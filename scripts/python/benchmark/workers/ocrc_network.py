"""ocrc on a vision network: its agreement with ONNX Runtime, its time, and each step's."""

import json
import time

from benchmark.agreement import largest_error
from benchmark.case import TOLERANCE
from benchmark.job import Job, Measure, Record
from benchmark.program import Program


def prepare(job: Job) -> Measure:
    ocrc = Program(job.workspace, job.size)
    plan = job.own_folder / "model.ocrplan"
    start = time.perf_counter()
    ocrc("compile", job.model, "-o", plan)
    facts = {"compile_seconds": time.perf_counter() - start}
    facts["error"] = largest_error(ocrc, job.model, plan)
    facts["correct"] = facts["error"] <= TOLERANCE

    def measure() -> Record:
        timing = ["--warm-up", "0.25", "--seconds", "0.35", "--profile", "--json"]
        report = json.loads(ocrc("bench", plan, *timing))
        workload = report["workloads"]["network"]
        return facts | {
            "ms": workload["median_ms"],
            "fp32_retries": workload["fp32_retries"],
            "variant": report["variant"],
            "replay": workload["programs"]["network"],
        }

    return measure
