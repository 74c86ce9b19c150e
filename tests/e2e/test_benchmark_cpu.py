"""The CPU benchmark's verdicts, on made-up results, and the confinement of its processes."""

import os
import subprocess
import sys
from pathlib import Path

import benchmark
import pytest
from benchmark.processes import Failure, confined
from benchmark.report import BEGIN, CPU_BEGIN, END, write_report
from benchmark.results import Results

PAGE = Path("performance.md")


def reader(ms, f1=80, mib=400, correct=True):
    return {"ms": ms, "f1": f1, "peak_host_mib": mib, "correct": correct, "version": "1"}


FORMS = {
    "ocrc/tiny/forms": reader(40, 85, 100) | {"instruction_set": "neon", "pictures": 8},
    "cpu_reader/tiny/forms/faster-paddle/default": reader(200, mib=150),
    "cpu_reader/tiny/forms/openvino/batch 1": reader(160),
    "cpu_reader/tiny/forms/openvino/batch 6": reader(10, f1=3, correct=False),
    "cpu_reader/tiny/forms/onnxruntime/batch 1": reader(300, f1=85.5),
}


def save(name, records):
    results = Results(Path(name), "cpu", "neon", [])
    for key, record in records.items():
        results.attempt(key, dict, record)
    return Path(name)


def first_cell(row_name, *files):
    write_report(list(files), PAGE)
    (row,) = (row for row in PAGE.read_text().splitlines() if row.startswith(f"| {row_name} |"))
    return row.removeprefix(f"| {row_name} |").split("|")[0].strip()


@pytest.mark.parametrize(
    ("goal", "verdict"),
    [
        ("a form, against the fastest peer", "4.00x, met"),
        ("word F1, above the best peer's", "-0.500 points, **missed**"),
        ("the leanest peer's memory, over ocrc's", "1.50x, **missed**"),
        ("a form on AVX2, against OpenVINO", "not measured"),
    ],
)
def test_each_goal_takes_the_best_correct_peer(goal, verdict):
    assert first_cell(goal, save("a.json", FORMS)).startswith(verdict)


def test_a_missing_peer_is_named_and_leaves_the_goal_open():
    missing = {"cpu_reader/tiny/forms/faster-paddle/default": {"failure": "no module"}}
    file = save("a.json", FORMS | missing)
    assert first_cell("a form, against the fastest peer", file).startswith("not measured")
    assert first_cell("tiny | neon | 8 | faster-paddle", file) == "not run"


@pytest.mark.parametrize(("correct", "verdict"), [(True, "1.50x, met"), (False, "not measured")])
def test_a_vision_network_counts_only_if_its_answer_is_right(correct, verdict):
    records = {
        "ocrc_network/vision/resnet50/default": {"ms": 10, "correct": correct},
        "openvino/vision/resnet50/BF16": {"ms": 15, "correct": True},
        "openvino/vision/resnet50/FP32": {"ms": 30, "correct": True},
    }
    assert first_cell("against OpenVINO", save("a.json", records)).startswith(verdict)


def test_the_folder_is_judged_within_the_run_on_16_cores():
    def folder(name, rates):
        return save(name, {f"ocrc/tiny/folder/{n}": {"per_second": x} for n, x in rates.items()})

    large, small = folder("a.json", {1: 10, 16: 130}), folder("b.json", {1: 20, 2: 39})
    goal = "a folder on 16 cores, against one"
    assert first_cell(goal, small).startswith("not measured")
    assert first_cell(goal, large, small).startswith("13.0x, met")


def test_cpu_results_leave_the_gpu_section_and_chart_alone():
    gpu_section = f"{BEGIN}\nGPU figures\n{END}\n"
    PAGE.write_text(gpu_section)
    write_report([save("a.json", FORMS)], PAGE)
    assert PAGE.read_text().startswith(f"{gpu_section}\n{CPU_BEGIN}")
    assert not PAGE.with_suffix(".svg").exists()


def test_confinement_reaches_a_child_and_then_ends():
    cores = os.sched_getaffinity(0)
    program = "import os; print(len(os.sched_getaffinity(0)), os.environ['CONFINED'])"
    with confined(1, CONFINED="yes"):
        assert subprocess.check_output([sys.executable, "-c", program]).split() == [b"1", b"yes"]
    assert os.sched_getaffinity(0) == cores and "CONFINED" not in os.environ
    with pytest.raises(Failure, match="cores are needed"), confined(len(cores) + 1):
        pass


def test_the_command_loads_with_the_standard_library_alone():
    command = [sys.executable, "-S", "-m", "benchmark", "cpu", "--help"]
    assert b"--only" in subprocess.check_output(command, cwd=Path(benchmark.__file__).parents[1])
