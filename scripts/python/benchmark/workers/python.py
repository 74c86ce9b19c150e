# mypy: disable-error-code="import-not-found,import-untyped"
"""Reads the scans with the Python package's `read_many`, and takes each page's text."""

import os
import sys
import time
from functools import partial
from pathlib import Path

from benchmark.job import Job, Measure, Record
from benchmark.program import Program
from benchmark.rates import added_rate
from benchmark.workspace import folder_of_copies


def prepare(job: Job) -> Measure:
    """The job's setting is the folder of one kind of scan."""
    program = Program(job.workspace, job.size)
    os.environ.update(program.folders())
    sys.path.insert(0, str(job.workspace.program.with_name("python")))  # as in a build folder
    import ocrc

    reader = ocrc.Reader(plan=program.plan())

    def run_on(files: list[Path], count: int) -> Record:
        with folder_of_copies(files, count * len(files)) as folder:
            start = time.perf_counter()
            texts = [page.text for page in reader.read_many([folder])]
            seconds = time.perf_counter() - start
        if len(texts) != count * job.pages or not any(texts):
            raise ValueError(f"{len(texts)} of {count * job.pages} pages were read")
        return {"seconds": seconds}

    files = sorted(job.workspace.folder("scans", job.setting).iterdir())
    run_on(files, max(1, job.copies // 10))  # the reader's buffers grow
    return lambda: added_rate(partial(run_on, files), job.pages, job.copies)
