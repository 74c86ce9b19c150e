# mypy: disable-error-code="import-not-found"
"""Checks ocrc's answer on one network, for models whose text cannot be scored."""

import numpy as np

from benchmark.case import Case, as_answer
from benchmark.job import Job, Measure
from benchmark.program import Program


def prepare(job: Job) -> Measure:
    case = Case(job.case_folder)
    ocrc = Program(job.workspace, job.size)
    plan, source, result = (job.own_folder / name for name in ("model.ocrplan", "x.npy", "y.npy"))
    np.save(source, case.input())
    ocrc("compile", job.model, "-o", plan)
    ocrc("run", plan, "--input", source, "--output", result)
    verdict = case.check(as_answer(job.network, np.load(result)))
    return lambda: verdict
