"""Plans of every released format still open and give the right results."""

import subprocess

import numpy as np
import onnxruntime
import pytest
from frozen_models import save_bars, save_network, wavy
from harness import ROOT, text_of

FORMATS = sorted((ROOT / "tests/plans").glob("format-*"))
each_format = pytest.mark.parametrize("folder", FORMATS, ids=[folder.name for folder in FORMATS])
each_variant = pytest.mark.parametrize("device", [{}, {"NO_FLOAT16": "1"}], ids=["fp16", "fp32"])


def test_the_present_format_is_frozen(ocrc, relu_plan):
    version = ocrc.json("inspect", relu_plan)["format_version"]
    assert f"format-{version}" in [folder.name for folder in FORMATS]


@each_format
def test_the_schema_has_only_grown(folder):
    schema = ROOT / "schemas/plan.fbs"
    subprocess.run(["flatc", "--conform", folder / "plan.bfbs", "--cpp", schema], check=True)


@each_format
@each_variant
def test_a_network_runs(ocrc, folder, device):
    x = wavy(1, 3, 12, 20)
    np.save("x.npy", x)
    files = ["-i", "x.npy", "-o", "y.npy", "-o", "mean.npy"]
    done = ocrc("run", folder / "network.ocrplan", *files, **ocrc.simulating(**device))
    assert "not used" not in done.stderr
    y, mean = onnxruntime.InferenceSession(save_network("network.onnx")).run(None, {"x": x})
    np.testing.assert_allclose(np.load("y.npy"), y, atol=0.01 * np.abs(y).max())
    np.testing.assert_allclose(np.load("mean.npy"), mean, rtol=0.01)


@each_format
@each_variant
def test_an_ocr_set_reads(ocrc, folder, device):
    picture = save_bars("bars.png", ["RGéR", "éG"])
    (page,) = ocrc.pages("--plan", folder / "ocr.ocrplan", picture, **ocrc.simulating(**device))
    assert text_of(page) == "RGéR\néG\n"
