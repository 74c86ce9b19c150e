"""Plans of every released format still open and give the right results."""

import struct
import subprocess
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from frozen_models import save_bars, save_network, wavy
from harness import ROOT, SAMPLE_PAGE, text_of
from plan_bytes import body_of, place_of_root_field, save_sealed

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


@each_format
def test_the_tools_take_them(ocrc, folder):
    plan = folder / "network.ocrplan"
    done = ocrc("verify", plan, "--against", save_network("network.onnx"))
    variants = 2 if folder.name == "format-1" else 3
    assert done.stdout.count("agree with network.onnx") == variants
    assert (
        ocrc("verify", folder / "ocr.ocrplan").stdout.count("passes its self-test") == 3 * variants
    )
    assert "variant adreno-7xx" in ocrc("inspect", plan, "--html", "plan.html").stdout
    assert "conv3x3" in Path("plan.html").read_text()


@pytest.mark.parametrize("command", [["inspect"], ["verify"], ["read", SAMPLE_PAGE, "--plan"]])
def test_a_newer_format_is_refused_whatever_else_it_changes(ocrc, relu_plan, command):
    present = ocrc.json("inspect", relu_plan)["format_version"]
    body = body_of(relu_plan)
    struct.pack_into("<I", body, place_of_root_field(body, 0), present + 1)
    struct.pack_into("<I", body, place_of_root_field(body, 1), 0xFFFFFFFF)
    message = ocrc.error(*command, save_sealed("newer.ocrplan", body))
    assert f"is in format {present + 1}, and this runtime reads up to format {present}" in message
