"""The CUDA peer with several pages in a batch, as a server would run it."""

from benchmark.job import Job, Measure
from benchmark.workers import cuda
from benchmark.workspace import BATCH


def prepare(job: Job) -> Measure:
    return cuda.prepare(job, BATCH)
