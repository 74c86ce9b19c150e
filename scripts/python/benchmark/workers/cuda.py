# mypy: disable-error-code="import-not-found"
"""PyTorch in FP16, channels last, compiled, and replayed as a CUDA graph."""

import statistics
import time

import numpy as np
import onnx
import torch
import torch._inductor.config

from benchmark.case import Case
from benchmark.fixed_graph import save_fixed_graph
from benchmark.job import Job, Measure, Record
from benchmark.onnx_to_torch import to_torch

WARM_UP_SECONDS = 0.5
ROUNDS, REPLAYS = 7, 20


def prepare(job: Job, pages: int = 1) -> Measure:
    """With several pages, a batch holds the input that many times. The time is for each."""
    torch.set_grad_enabled(False)
    torch.backends.cudnn.benchmark = True
    torch._inductor.config.compile_threads = 4  # several networks compile at once
    case = Case(job.case_folder)
    batch, model = np.concatenate([case.input()] * pages), job.own_folder / "fixed.onnx"
    save_fixed_graph(job.model, batch.shape, model)
    layout = {"device": "cuda", "dtype": torch.float16, "memory_format": torch.channels_last}
    module = to_torch(onnx.load(model), best_class=job.network == "rec").to(**layout)
    values = torch.from_numpy(batch).to(**layout)
    compiled = torch.compile(module, fullgraph=True, dynamic=False)

    # Compiling and tuning must be over before the capture, and off the default stream.
    stream = torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):
            compiled(values)
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, stream=stream):
        outputs = compiled(values)

    # The defaults keep alive what the graph reads: it holds only their addresses.
    def measure(_alive: object = (module, compiled, values)) -> Record:
        warm = time.perf_counter() + WARM_UP_SECONDS
        while time.perf_counter() < warm:
            for _ in range(REPLAYS):
                graph.replay()
            torch.cuda.synchronize()
        marks = [torch.cuda.Event(enable_timing=True) for _ in range(ROUNDS + 1)]
        for mark in marks:
            for _ in range(REPLAYS):
                graph.replay()
            mark.record()
        torch.cuda.synchronize()
        rounds = [marks[index].elapsed_time(marks[index + 1]) for index in range(ROUNDS)]
        parts = [np.split(output.cpu().numpy(), pages) for output in outputs]
        checks = [case.check(list(answer)) for answer in zip(*parts, strict=True)]
        return {
            "ms": statistics.median(rounds) / REPLAYS / pages,
            "calls": ROUNDS * REPLAYS,
            **max(checks, key=lambda check: check["error"]),
            "device": torch.cuda.get_device_name(),
            "version": str(torch.__version__),
        }

    return measure
