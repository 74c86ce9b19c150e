"""`ocrc bench`."""

import json
from pathlib import Path

import pytest
from harness import SAMPLE_PAGE
from small_models import save_det

BRIEFLY = ["--warm-up", "0", "--seconds", "0"]


def test_an_upright_page_takes_two_submits(ocrc, tiny_plan):
    report = ocrc.json("bench", tiny_plan, SAMPLE_PAGE, *BRIEFLY, "--in-flight", "2")
    page = report["workloads"]["page"]
    assert (page["submits"], page["fp32_retries"]) == (2, 0)
    assert 0 < page["stages_ms"]["det"] + page["stages_ms"]["rec"] < page["median_ms"]
    assert page["per_second"] > 0
    assert page["programs"]["rec"]["items"] == 4
    assert 0 < page["peak_gpu_bytes"] < report["peak_gpu_bytes"]


def test_a_profile_lists_every_step_and_writes_a_trace(ocrc, tiny_plan):
    report = ocrc.json("bench", tiny_plan, SAMPLE_PAGE, *BRIEFLY, "--profile")
    programs = report["workloads"]["page"]["programs"]
    events = json.loads(Path("trace.json").read_text())["traceEvents"]
    planned = {p["name"]: p for p in ocrc.json("inspect", tiny_plan)["variants"][0]["programs"]}
    for name in ("det", "rec"):
        steps = programs[name]["steps"]
        assert [step["label"] for step in steps] == [s["label"] for s in planned[name]["steps"]]
        assert sum(step["flops_per_second"] for step in steps) > 0
    assert len(events) == sum(len(program["steps"]) + 1 for program in programs.values())


def test_a_single_network_is_timed_at_the_shape_given(ocrc):
    ocrc("compile", save_det("det.onnx"), "-t", "portable")
    assert "--shape x=" in ocrc.error("bench", "model.ocrplan")
    text = ocrc("bench", "model.ocrplan", "--shape", "x=1,3,64,96", *BRIEFLY, "--profile").stdout
    assert "network: x=1,3,64,96" in text
    assert "median" in text and "GFLOP/s" in text


def test_a_network_is_also_replayed_in_flight(ocrc):
    ocrc("compile", save_det("det.onnx"), "-t", "portable")
    command = "bench", "model.ocrplan", "--shape", "x=1,3,64,96", *BRIEFLY

    def program(*options):
        return ocrc.json(*command, *options)["workloads"]["network"]["programs"]["network"]

    assert program("--in-flight", "3")["in_flight_ms"] > 0
    assert "in_flight_ms" not in program()


@pytest.mark.full
def test_the_networks_are_timed_at_the_standard_sizes(ocrc, tiny_plan):
    workloads = ocrc.json("bench", tiny_plan, "--networks", *BRIEFLY)["workloads"]
    det, rec = workloads["det"]["programs"]["det"], workloads["rec"]["programs"]["rec"]
    assert (det["cells"], rec["cells"]) == (1024 * 768 // 32**2, 48 * 320 // 16)
    assert det["gpu_ms"] > 0 and rec["gpu_ms"] > 0
