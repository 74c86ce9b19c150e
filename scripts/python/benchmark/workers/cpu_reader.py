# mypy: disable-error-code="import-not-found,import-untyped"
"""A CPU peer on FUNSD forms, from pixels to text: its time, word F1 and peak memory."""

import importlib.metadata
import io
import os
import resource
import statistics
import time
from collections.abc import Callable

from accuracy.labels import funsd_truth
from accuracy.measures import word_f1
from accuracy.readers import open_rapidocr
from PIL import Image

from benchmark.job import Job, Measure, Record

# Takes a picture, and gives the call that is timed.
Reader = Callable[[Image.Image], Callable[[], str]]

# Far under any peer's score: a reader that falls below it is broken, and its time means nothing.
LEAST_WORD_F1 = 50


def faster_paddle_reader(job: Job, threads: int) -> Reader:
    from faster_paddle import OcrEngine

    engine = OcrEngine(model_size=job.size, threads=threads)  # its wheel holds tiny and small

    def load(picture: Image.Image) -> Callable[[], str]:
        file = io.BytesIO()
        picture.save(file, "BMP")  # it takes only files, and this kind needs no decoding
        content = file.getvalue()
        return lambda: str(engine.ocr(content)["text"])

    return load


def keep_openvino_to_fp32() -> None:
    """Held to AVX2, it still chooses BF16 if the CPU has it, and then finds no kernels."""
    from rapidocr.inference_engine.openvino.device_config import CPUConfig

    original = CPUConfig.get_config  # RapidOCR has no setting for this
    CPUConfig.get_config = lambda self: original(self) | {"INFERENCE_PRECISION_HINT": "f32"}


def rec_without_layer_norm(job: Job) -> str:
    """Held to AVX2, OpenVINO's layer norm crashes. An Abs before the square hides it."""
    import onnx

    model = onnx.load(job.workspace.model(job.size, "rec"))
    for index, node in reversed(list(enumerate(model.graph.node))):
        if node.op_type == "Pow":  # REC has it nowhere else
            size = onnx.helper.make_node("Abs", [node.input[0]], [f"{node.input[0]}.abs"])
            node.input[0] = size.output[0]
            model.graph.node.insert(index, size)
    onnx.save(model, file := job.own_folder / "rec.onnx")
    return str(file)


def rapidocr_reader(job: Job, threads: int, engine: str, batch: int) -> Reader:
    import numpy as np
    from rapidocr import EngineType

    changes = {
        "Global.use_cls": False,
        "Det.engine_type": EngineType(engine),
        "Rec.engine_type": EngineType(engine),
        "Rec.rec_batch_num": batch,
        "EngineConfig.onnxruntime.intra_op_num_threads": threads,
        "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
        "EngineConfig.openvino.inference_num_threads": threads,
        "EngineConfig.openvino.performance_hint": "LATENCY",
    }
    if job.network == "avx2":
        keep_openvino_to_fp32()
        changes["Rec.model_path"] = rec_without_layer_norm(job)
    reader = open_rapidocr(job.workspace.models, job.size, job.own_folder, changes)

    def load(picture: Image.Image) -> Callable[[], str]:
        pixels = np.asarray(picture)[..., ::-1].copy()
        return lambda: " ".join(reader(pixels).txts or ())

    return load


def prepare(job: Job) -> Measure:
    peer, setting = job.setting.split("/")
    threads = len(os.sched_getaffinity(0))
    if peer == "faster-paddle":
        load = faster_paddle_reader(job, threads)
    else:
        load = rapidocr_reader(job, threads, peer, int(setting.removeprefix("batch ")))
    forms = job.workspace.spread_forms(job.pages)

    def read_all() -> Record:
        times, texts = [], {}
        for form in forms:
            read = load(Image.open(form).convert("RGB"))
            start = time.perf_counter()
            texts[form.name] = read()
            times.append(time.perf_counter() - start)
        f1 = word_f1({form.name: funsd_truth(form) for form in forms}, texts)
        return {
            "ms": 1000 * statistics.median_low(times),  # as `ocrc bench` takes it
            "f1": f1,
            "correct": f1 >= LEAST_WORD_F1,
            "peak_host_mib": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
            "version": importlib.metadata.version(peer),
        }

    read_all()  # the runtimes keep what they build for each shape
    return read_all
