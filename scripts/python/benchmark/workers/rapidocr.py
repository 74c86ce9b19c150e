# mypy: disable-error-code="import-not-found"
"""RapidOCR with its defaults, on all the CPU's cores, from decoded pixels to text."""

import importlib.metadata
import json
import statistics
import time

import numpy as np
from accuracy.measures import word_f1
from accuracy.readers import open_rapidocr
from PIL import Image

from benchmark.job import Job, Measure, Record
from benchmark.program import Program

# The two pipelines differ in their details, so even right readings share only most words.
LEAST_AGREEMENT = 70


def prepare(job: Job) -> Measure:
    reader = open_rapidocr(job.workspace.models, job.size, job.own_folder)
    files = job.workspace.sampled_forms()
    pages = [np.asarray(Image.open(file).convert("RGB"))[..., ::-1].copy() for file in files]
    reader(pages[0])

    def measure() -> Record:
        times, texts = [], {}
        for file, page in zip(files, pages, strict=True):
            start = time.perf_counter()
            texts[str(file)] = " ".join(reader(page).txts or ())
            times.append(time.perf_counter() - start)
        rows = Program(job.workspace, job.size).read(*files).splitlines()
        own_texts = {
            row["file"]: " ".join(line["text"] for line in row["lines"])
            for row in map(json.loads, rows)
        }
        agreement = word_f1(own_texts, texts)
        return {
            "ms": 1000 * statistics.median(times),
            "calls": len(times),
            "error": 1 - agreement / 100,
            "correct": agreement >= LEAST_AGREEMENT,
            "version": importlib.metadata.version("rapidocr"),
        }

    return measure
