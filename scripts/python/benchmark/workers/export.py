# mypy: disable-error-code="import-not-found"
"""Exports a vision network from PyTorch."""

import torch

from benchmark.job import Job, Measure
from benchmark.vision_models import export


def prepare(job: Job) -> Measure:
    torch.set_num_threads(2)  # the other networks are exported meanwhile
    export(job.network, job.model, dynamo=False)
    return lambda: {"version": torch.__version__}
