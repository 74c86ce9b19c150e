# mypy: disable-error-code="import-not-found,import-untyped"
"""Saves a network's input, ONNX Runtime's answer on the CPU, and the graph at that shape."""

import onnxruntime

from benchmark.agreement import cpu_session
from benchmark.case import Case, network_input
from benchmark.fixed_graph import save_fixed_graph
from benchmark.job import Job, Measure


def prepare(job: Job) -> Measure:
    case = Case(job.case_folder)
    values = network_input(job.network)
    session = cpu_session(job.model)
    (output,) = session.run(None, {session.get_inputs()[0].name: values})
    case.save(job.network, values, output)
    save_fixed_graph(job.model, values.shape, case.fixed_model)
    return lambda: {"version": onnxruntime.__version__}
