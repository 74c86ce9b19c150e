"""A plan is the same bytes wherever it is made, and says what it was made from."""

import hashlib
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import onnx
import pytest
from frozen_models import save_bars, save_ink_finder, save_ink_reader
from harness import ROOT
from small_models import save_det
from test_settings import DET_CONFIG, REC_CONFIG

INEXACT = "a?(sin|cos|tan)h?|atan2|sincos|(exp|log)(2|10|m1|1p)?|pow|erfc?|cbrt|hypot|[lt]gamma"


def test_the_compiler_calls_no_function_that_varies_by_machine(ocrc):
    library = ocrc.path.parent / "compiler/libocrc_compiler.a"
    if not library.exists():
        pytest.skip(f"{library} is absent")
    wanted = subprocess.check_output(["nm", "--undefined-only", "-A", library], text=True)
    assert " U memcpy" in wanted
    assert not [row for row in wanted.splitlines() if re.search(f" U ({INEXACT})[fl]?$", row)]


def test_another_cpu_and_one_core_give_the_same_plan(ocrc, tiny_plan):
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        elsewhere = {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA", "TZ": "Asia/Tokyo"}
        ocrc("compile", "pp-ocrv6-tiny", "--target", "portable", **elsewhere)
    finally:
        os.sched_setaffinity(0, cores)
    assert Path("model.ocrplan").read_bytes() == tiny_plan.read_bytes()


def test_no_folder_leaves_a_trace(ocrc):
    def plan_from(folder):
        (folder / "pictures").mkdir(parents=True)
        save_bars(folder / "pictures/bars.png", ["RG"])
        det, rec = save_ink_finder(folder / "det.onnx"), save_ink_reader(folder / "rec.onnx")
        target = shutil.copy(ROOT / "tests/kernels/lavapipe-matrix.json", folder)
        options = ["--target", target, "--calibrate", folder / "pictures", "-o", folder / "plan"]
        ocrc("compile", "--det", det, "--rec", rec, *options)
        return (folder / "plan").read_bytes()

    assert plan_from(Path("here")) == plan_from(Path("测试 é/there").absolute())
    facts = ocrc.json("inspect", "here/plan")["provenance"]
    assert {"calibration.sha256", "target.lavapipe-matrix.sha256"} <= facts.keys()


def test_provenance_holds_the_source_the_compiler_and_the_options(ocrc):
    options = ["--shape", "1,3,8,8", "--precision", "fp32", "--no-fallback"]
    ocrc("compile", save_det("det.onnx"), "--target", "mali-g720,nvidia", *options)
    facts = ocrc.json("inspect", "model.ocrplan")["provenance"]
    expected = {
        "compiler": ocrc("--version").stdout.strip(),
        "network.name": "det.onnx",
        "network.sha256": hashlib.sha256(Path("det.onnx").read_bytes()).hexdigest(),
        "targets": "mali-g720,nvidia",
        "shape.x": "1,3,8,8",
        "precision": "fp32",
        "fallback": "no",
    }
    assert {key: facts.get(key) for key in expected} == expected


def test_external_data_is_hashed_and_a_cached_plan_follows_it(ocrc):
    det, rec = (Path(f"PP-OCRv6_tiny_{role}_onnx/inference.onnx") for role in ("det", "rec"))
    for path, save, config in [
        (det, save_ink_finder, DET_CONFIG),
        (rec, save_ink_reader, REC_CONFIG % "R, G, B"),
    ]:
        path.parent.mkdir()
        path.with_suffix(".yml").write_text(config)
        model = onnx.load(save(path))
        onnx.save(model, path, save_as_external_data=True, location="data", size_threshold=60)
    data = rec.with_name("data")
    ocrc("compile", "pp-ocrv6-tiny", "--target", "portable", OCRC_MODEL_DIR=".")
    facts = ocrc.json("inspect", "model.ocrplan")["provenance"]
    assert facts["rec.data.sha256"] == hashlib.sha256(data.read_bytes()).hexdigest()

    read = ["read", "--model", "pp-ocrv6-tiny", save_bars("bars.png", ["RG"])]
    assert ocrc(*read, OCRC_MODEL_DIR=".").stdout == "RG\n"
    weights = np.fromfile(data, np.float32)
    weights[:15] = weights[:15].reshape(3, 5)[::-1].flatten()
    weights.tofile(data)
    assert ocrc(*read, OCRC_MODEL_DIR=".").stdout == "BG\n"
