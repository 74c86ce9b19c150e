"""The ocrc-device program."""

import json
from pathlib import Path

import pytest
from PIL import Image
from small_models import save_cls, save_det, save_rec, save_two_convs

BRIEFLY = ["--warm-up", "0", "--seconds", "0"]


@pytest.fixture(scope="module")
def device(ocrc):
    return ocrc.sibling("ocrc-device")


@pytest.fixture(scope="module")
def network_plan(compiled, tmp_path_factory):
    model = save_two_convs(tmp_path_factory.mktemp("convs") / "model.onnx")
    return compiled(model, "-t", "nvidia,mali-g720")


@pytest.fixture(scope="module")
def ocr_plan(compiled, tmp_path_factory):
    folder = tmp_path_factory.mktemp("set")
    det, cls = save_det(folder / "det.onnx"), save_cls(folder / "cls.onnx")
    rec = save_rec(folder / "rec.onnx", 4, {"character": "a\nb"})
    return compiled("--det", det, "--rec", rec, "--cls", cls, "-t", "portable")


def test_a_device_file_gives_the_kernels_of_host(ocrc, device):
    device("target", "-o", "host.json")
    assert json.loads(Path("host.json").read_text())["device"] == device.device_facts()
    model = save_two_convs("model.onnx")
    ocrc("compile", model, "-t", "host.json", "-o", "file.ocrplan")
    ocrc("compile", model, "-t", "host", "-o", "host.ocrplan")
    from_file, from_host = (ocrc.json("inspect", f"{name}.ocrplan") for name in ("file", "host"))
    assert from_file["variants"] == from_host["variants"]  # their provenance differs


@pytest.mark.lavapipe
def test_test_says_which_variant_is_used_and_why(device, network_plan):
    text = device("test", network_plan).stdout
    assert "nvidia: the device lacks" in text
    assert "mali-g720: it fits the device and passes" in text
    assert "mali-g720 network: passed" in text and "portable network: passed" in text


def test_test_fails_for_a_wrong_kernel_that_passed_before(ocrc, device, network_plan):
    device("bench", network_plan, *BRIEFLY)  # caches a verdict
    done = device("test", network_plan, status=1, **ocrc.simulating(WRONG_KERNELS="0,1,2"))
    assert 'mali-g720: "network" failed its self-test' in done.stdout


def test_test_covers_cls(ocrc, device, ocr_plan):
    assert "portable cls: passed" in device("test", ocr_plan).stdout
    last = len(device.json("statistics", ocr_plan)["pipelines"]) - 1
    done = device("test", ocr_plan, status=1, **ocrc.simulating(REFUSED_PIPELINES=last))
    assert "rec: passed" in done.stdout and "cls: passed" not in done.stdout


def test_bench_needs_no_picture_and_takes_a_pgm(device, ocr_plan):
    assert set(device.json("bench", ocr_plan, *BRIEFLY)["workloads"]) == {"det", "rec"}
    Image.new("L", (70, 50), 255).save("page.pgm")
    Image.new("RGB", (70, 50), "white").save("page.ppm")
    report = device.json("bench", ocr_plan, "page.pgm", "page.ppm", *BRIEFLY)
    assert report["workloads"]["page"]["calls"] == 2
    Path("short.ppm").write_bytes(Path("page.ppm").read_bytes()[:-1])
    assert "cut short" in device.error("bench", ocr_plan, "short.ppm")
    assert "not a binary PGM" in device.error("bench", ocr_plan, ocr_plan)


@pytest.mark.lavapipe
def test_both_clocks_profile_the_same_steps(device, network_plan):
    def steps(*options):
        report = device.json("bench", network_plan, "--profile", *BRIEFLY, *options)
        assert "lacks" in report["passed_over"]["nvidia"]
        program = report["workloads"]["network"]["programs"]["network"]
        assert program["host_clock"] == bool(options) and program["gpu_ms"] > 0
        timed = ("gpu_us", "flops_per_second", "bytes_per_second")
        return [{k: v for k, v in step.items() if k not in timed} for step in program["steps"]]

    assert steps() == steps("--host-clock")


def test_statistics_goes_on_after_a_refusal_and_runs_nothing(ocrc, device, network_plan):
    faulty = ocrc.simulating(REFUSED_PIPELINES=0, CALL_LOG="calls")
    done = device("statistics", network_plan, "--variant", "portable", "--json", status=1, **faulty)
    pipelines = json.loads(done.stdout)["pipelines"]
    assert sum("error" in pipeline for pipeline in pipelines) == 1
    assert all(pipeline["threads"] > 0 and pipeline["label"] for pipeline in pipelines)
    calls = Path("calls").read_text()
    assert calls.count("vkCreateShaderModule") == len(pipelines) and "vkCmd" not in calls
    assert "cooperative matrices" in device.error("statistics", network_plan)
