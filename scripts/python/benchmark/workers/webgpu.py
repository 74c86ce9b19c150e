# mypy: disable-error-code="import-not-found,import-untyped"
"""ONNX Runtime's WebGPU provider, which on Linux runs on Vulkan."""

import numpy as np
import onnx
import onnxruntime

from benchmark.case import Array, Case
from benchmark.fixed_graph import end_in_best_class
from benchmark.job import Job, Measure, time_calls

PROVIDER = "WebGpuExecutionProvider"


def convert_to_fp16(model: onnx.ModelProto) -> None:
    graph = model.graph
    scales = {name for node in graph.node if node.op_type == "Resize" for name in node.input[1:]}
    for tensor in graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT and tensor.name not in scales:
            values = onnx.numpy_helper.to_array(tensor).astype(np.float16)
            tensor.CopyFrom(onnx.numpy_helper.from_array(values, tensor.name))
    del graph.value_info[:]
    for port in [*graph.input, *graph.output]:
        if port.type.tensor_type.elem_type == onnx.TensorProto.FLOAT:
            port.type.tensor_type.elem_type = onnx.TensorProto.FLOAT16


def prepare(job: Job) -> Measure:
    case = Case(job.case_folder)
    model, values = onnx.load(case.fixed_model), case.input()
    if job.network == "rec":
        end_in_best_class(model, with_class=True)
    if job.setting.startswith("FP16"):
        convert_to_fp16(model)
        values = values.astype(np.float16)

    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
    provider_options = {"validationMode": "disabled", "powerPreference": "high-performance"}
    provider_options["enableGraphCapture"] = "1" if job.setting.endswith("captured") else "0"
    session = onnxruntime.InferenceSession(
        model.SerializeToString(), options, [(PROVIDER, provider_options)], enable_fallback=0
    )
    if session.get_providers()[0] != PROVIDER:
        raise RuntimeError("this ONNX Runtime has no WebGPU: install onnxruntime-webgpu")

    def call(pixels: Array = values) -> list[Array]:
        return list(session.run(None, {model.graph.input[0].name: pixels}))

    # On other values, so that a captured graph which ignores new input fails the check.
    for _ in range(3):
        call(np.zeros_like(values))
    return lambda: time_calls(call) | case.check(call()) | {"version": onnxruntime.__version__}
