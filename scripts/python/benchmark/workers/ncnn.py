# mypy: disable-error-code="import-not-found"
"""ncnn on Vulkan, with the model converted by pnnx."""

import importlib.util
import subprocess
from pathlib import Path

import ncnn
import numpy as np
import onnx

from benchmark.case import Array, Case, as_answer
from benchmark.fixed_graph import end_in_best_class, save_fixed_graph
from benchmark.job import Job, Measure, time_calls


def convert(job: Job, shape: tuple[int, ...]) -> Path:
    file = job.own_folder / "model.onnx"
    save_fixed_graph(job.model, shape, file)
    if job.network == "rec":
        model = onnx.load(file)
        end_in_best_class(model, with_class=False)  # ncnn has no arg-max on Vulkan
        onnx.save(onnx.shape_inference.infer_shapes(model), file)
    # The package only wraps this program, and importing it would load torch.
    package = importlib.util.find_spec("pnnx")
    if not package or not package.origin:
        raise RuntimeError("pnnx is not installed")
    sizes = ",".join(map(str, shape))
    command = [str(Path(package.origin).with_name("pnnx")), file.name, f"inputshape=[{sizes}]"]
    subprocess.run([*command, "fp16=0"], cwd=file.parent, check=True)
    return file.with_suffix(".ncnn.param")


def prepare(job: Job) -> Measure:
    case = Case(job.case_folder)
    values = case.input()
    parameters = convert(job, (1, *values.shape[1:]))

    devices = [ncnn.get_gpu_info(index).device_name() for index in range(ncnn.get_gpu_count())]
    if job.device not in devices:
        raise RuntimeError(f"ncnn does not see {job.device}, only {devices}")
    net = ncnn.Net()
    net.opt.use_vulkan_compute = True
    net.set_vulkan_device(devices.index(job.device))
    fp16 = job.setting.startswith("FP16")
    net.opt.use_fp16_packed = net.opt.use_fp16_storage = net.opt.use_fp16_arithmetic = fp16
    if net.load_param(str(parameters)) or net.load_model(str(parameters.with_suffix(".bin"))):
        raise RuntimeError("ncnn could not load the converted model")
    if not net.opt.use_vulkan_compute:
        raise RuntimeError("ncnn fell back to the CPU")
    inputs = [ncnn.Mat(item).clone() for item in values]

    def extract(name: str) -> list[Array]:
        results = []
        for item in inputs:
            with net.create_extractor() as extractor:
                extractor.input("in0", item)
                status, result = extractor.extract(name)
            if status:
                raise RuntimeError(f"ncnn failed with status {status}")
            results.append(np.array(result))
        return results

    answer = [np.stack(extract("out0"))]
    if job.network == "rec":
        answer.append(as_answer("rec", np.stack(extract("out1")))[1])
    facts = case.check(answer) | {"device": job.device, "version": ncnn.__version__}
    return lambda: time_calls(lambda: extract("out0")) | facts
