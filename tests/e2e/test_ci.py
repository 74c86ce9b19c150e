"""`ocrc compile` in a build: budgets, reports, exit statuses, depfiles and safe writes."""

import hashlib
import json
import os
import re
import resource
import shutil
import subprocess
import textwrap
from pathlib import Path

import pytest
from harness import ROOT, SAMPLE_PAGE
from PIL import Image
from small_models import save_det, save_rec, save_relu, save_two_convs

OVER_BUDGET = 3
PLAN = Path("model.ocrplan")
WORKFLOW = ROOT / "samples/ci/plans.yml"


@pytest.fixture
def relu():
    return ["compile", save_relu("relu.onnx"), "-t", "portable"]


@pytest.mark.parametrize(
    ("option", "figure"), [("--max-size", "bytes"), ("--max-memory", "memory_bytes")]
)
def test_a_budget_is_exact_and_keeps_the_old_plan(ocrc, relu, option, figure):
    need = ocrc.json(*relu)[figure]
    ocrc(*relu, option, str(need))
    PLAN.write_text("old")
    message = ocrc.error(*relu, option, str(need - 1), status=OVER_BUDGET)
    assert f"{need} bytes" in message
    assert f"over {option} of {need - 1} bytes" in message
    assert PLAN.read_text() == "old"


def test_sizes_take_units(ocrc, relu):
    report = ocrc.json(*relu, "--max-size", "1500KB", "--max-memory", "2 GiB")
    assert (report["max_size"], report["max_memory"]) == (1_500_000, 2 << 30)
    for wrong in ("--max-size=big", "--max-size=-1", "--max-memory=0", "--page-size=0x5"):
        assert wrong.split("=")[0] in ocrc.error(*relu, wrong, status=2)


def test_every_variant_is_held_to_the_memory_budget(ocrc):
    command = ["compile", save_two_convs("net.onnx"), "-t", "mali-g720"]
    mali, portable, _ = (variant["memory_bytes"] for variant in ocrc.json(*command)["variants"])
    assert mali < portable
    message = ocrc.error(*command, "--max-memory", str(mali), status=OVER_BUDGET)
    assert "variant portable" in message and "--no-fallback" in message
    ocrc(*command, "--max-memory", str(mali), "--no-fallback")


def test_an_open_size_cannot_pass_a_memory_budget(ocrc):
    command = ["compile", save_det("det.onnx"), "-t", "portable"]
    assert ocrc.json(*command)["memory_bytes"] is None
    assert "--shape" in ocrc.error(*command, "--max-memory", "1GB")
    ocrc(*command, "--max-memory", "1GB", "--shape", "1,3,8,8")


def peak_of(ocrc, *pictures):
    timing = ["--seconds", "0", "--warm-up", "0"]
    report = ocrc.json("bench", PLAN, *pictures, *timing, GALLIVM_PERF="nopt")
    return next(iter(report["workloads"].values()))["peak_gpu_bytes"]


def test_the_memory_figure_bounds_a_networks_real_peak(ocrc):
    command = ["compile", save_det("det.onnx"), "-t", "portable", "--shape", "1,3,600,600"]
    figure = ocrc.json(*command)["memory_bytes"]
    assert 0.7 * figure < peak_of(ocrc) <= figure


@pytest.mark.parametrize("model", [None, pytest.param("pp-ocrv6-tiny", marks=pytest.mark.full)])
def test_the_memory_figure_bounds_a_pages_real_peak(ocrc, model):
    page = Image.new("RGBA", (1600, 1600), "white")
    page.paste(Image.open(SAMPLE_PAGE).rotate(180))
    page.save("page.png")
    rec = save_rec("rec.onnx", 4, {"character": "a\nb"})
    files = [model] if model else ["--det", save_det("det.onnx"), "--rec", rec]
    figure = ocrc.json("compile", *files, "-t", "portable")["memory_bytes"]
    assert 0.6 * figure < peak_of(ocrc, "page.png") <= figure
    smaller = ocrc.json("compile", *files, "-t", "portable", "--page-size", "640x480")
    assert smaller["page_size"] == [640, 480]
    assert smaller["memory_bytes"] < figure


def test_a_report_describes_the_plan_or_the_failure(ocrc, relu):
    def report(*arguments, status):
        ocrc(*arguments, "--report", "report.json", status=status)
        return json.loads(Path("report.json").read_text())

    good = report(*relu, status=0)
    assert (good["status"], good["error"], good["plan"]) == ("ok", None, str(PLAN))
    assert good["sha256"] == hashlib.sha256(PLAN.read_bytes()).hexdigest()
    assert good["bytes"] == PLAN.stat().st_size
    assert good["provenance"] == ocrc.json("inspect", PLAN)["provenance"]
    large = report(*relu, "--max-size", "1KB", status=OVER_BUDGET)
    assert (large["status"], large["bytes"]) == ("over_budget", good["bytes"])
    failed = report("compile", "absent.onnx", "-t", "portable", status=1)
    assert failed["status"] == "failed"
    assert "absent.onnx" in failed["error"]


@pytest.mark.parametrize("option", ["--output", "--report", "--depfile"])
def test_an_input_is_never_overwritten(ocrc, relu, option):
    model = Path("relu.onnx").read_bytes()
    assert "also an input" in ocrc.error(*relu, option, "./relu.onnx")
    assert Path("relu.onnx").read_bytes() == model


def test_outputs_may_not_share_a_file(ocrc, relu):
    assert "of their own" in ocrc.error(*relu, "--report", f"./{PLAN}", status=2)


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_a_log_that_the_shell_opened_is_added_to(ocrc, relu, name):
    Path("log").write_text("earlier\n")
    with Path("log").open("a") as log:
        ocrc(*relu, "--report", name, stdout=log)
    earlier, report = Path("log").read_text().split("\n", 1)
    assert (earlier, json.loads(report)["status"]) == ("earlier", "ok")


def test_a_report_that_cannot_be_printed_keeps_the_old_plan(ocrc, relu):
    PLAN.write_text("old")
    with Path("/dev/full").open("w") as full:
        assert "standard output" in ocrc.error(*relu, "--json", stdout=full)
    assert PLAN.read_text() == "old"


def test_a_limit_on_file_size_is_an_error_and_no_signal(ocrc, relu):
    PLAN.write_text("old")
    done = subprocess.run(
        [ocrc.path, *relu],
        env=ocrc.environment,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert done.returncode == 1
    assert f"{PLAN} cannot be written" in done.stderr
    assert PLAN.read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == [PLAN.name, "relu.onnx"]


@pytest.mark.parametrize("tool", ["make", "ninja"])
def test_a_depfile_drives_a_build_whatever_the_names(ocrc, tool):
    if not shutil.which(tool):
        pytest.skip(f"install {tool}")
    model, record = Path(save_relu("a b#$c:é.onnx")), Path("board.json")
    record.write_text('{"extends": "portable"}')
    command = f"{ocrc.path} compile *.onnx -t board.json --depfile plan.d"
    Path("Makefile").write_text(f"{PLAN}:\n\t{command}\n-include plan.d\n")
    Path("build.ninja").write_text(
        f"rule compile\n  command = {command}\n  depfile = plan.d\nbuild {PLAN}: compile\n"
    )

    def compiles():
        done = subprocess.run([tool], env=ocrc.environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return "wrote" in done.stdout + done.stderr

    assert compiles()
    for source in (model, record):
        assert not compiles()
        source.touch()
        assert compiles()
    model.rename("other.onnx")
    assert compiles()


def test_the_workflow_passes_actionlint():
    if not shutil.which("actionlint"):
        pytest.skip("needs the toolchain's actionlint")
    done = subprocess.run(["actionlint", WORKFLOW], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


ROWS = re.findall(r"target: (\S+), max-size: (\S+), max-memory: (\S+)}", WORKFLOW.read_text())


@pytest.mark.parametrize(
    "row", [ROWS[0], *(pytest.param(row, marks=pytest.mark.full) for row in ROWS[1:])], ids=str
)
def test_the_workflows_compile_step_keeps_to_its_budgets(ocrc, row):
    text = WORKFLOW.read_text()
    script = re.search(r"name: Compile\n +run: \|\n((?: {10}.*\n)+)", text)[1]
    variables = dict(re.findall(r"^  (MODEL|PAGE_SIZE): (\S+)", text, re.MULTILINE))
    variables |= dict(zip(["TARGET", "MAX_SIZE", "MAX_MEMORY"], row, strict=True))
    variables["PATH"] = f"{ocrc.path.parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(
        ["bash", "-ec", textwrap.dedent(script)], env=ocrc.environment | variables, check=True
    )
    assert json.loads(Path(f"{row[0]}.json").read_text())["status"] == "ok"
