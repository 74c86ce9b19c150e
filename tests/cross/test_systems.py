"""Plans made on this machine, run by the cross builds under qemu and Wine."""

import json
import os
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import systems
from PIL import Image
from systems import run

from tests.e2e.harness import ROOT, SAMPLE_PAGE, SAMPLE_TEXT
from tests.e2e.small_models import save_relu
from tests.e2e.test_random_graphs import RandomGraph

OCRC_FILE_ERROR = 3


@pytest.fixture(scope="session")
def aarch64():
    return systems.aarch64()


@pytest.fixture(scope="session")
def windows(tmp_path_factory):
    if not (shutil.which("wine") and shutil.which("xvfb-run")):
        pytest.skip("install wine and xvfb")
    return systems.windows(tmp_path_factory.mktemp("wine"))


@pytest.fixture(params=["aarch64", "windows"])
def system(request):
    return request.getfixturevalue(request.param)


def compile_plan(model, plan, target="portable"):
    command = ["compile", model, "--target", target, "-o", plan]
    models = os.environ.get("OCRC_TEST_MODELS", str(ROOT / "build/models"))
    run(ROOT / "scripts/ocrc", *command, OCRC_MODEL_DIR=models)
    return plan


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_sample_reads_a_page_through_the_shared_library(system):
    Image.open(SAMPLE_PAGE).convert("RGB").save("页 é.ppm")
    plan = compile_plan("pp-ocrv6-tiny", "tiny.ocrplan")
    assert system.run("read_picture", plan, "页 é.ppm").stdout == SAMPLE_TEXT


@pytest.mark.parametrize(
    ("name", "instruction_set"),
    [("aarch64", "neon"), ("aarch64", "neon-dot"), ("windows", "avx2"), ("windows", "")],
)
def test_the_cpu_reads_a_page_and_gives_the_known_answers(request, name, instruction_set):
    system = request.getfixturevalue(name)
    on_cpu = {"OCRC_DEVICE": "cpu", "OCRC_CPU_ISA": instruction_set}
    system = replace(system, variables=system.variables | on_cpu)
    Image.open(SAMPLE_PAGE).convert("RGB").save("page.ppm")
    plan = compile_plan("pp-ocrv6-tiny", "tiny.ocrplan", "cpu")
    assert system.run("read_picture", plan, "page.ppm").stdout == SAMPLE_TEXT
    assert "rec: passed" in system.run("ocrc-device", "test", plan).stdout


@pytest.mark.parametrize("instruction_set", ["neon", "neon-dot"])
def test_neon_gives_the_interpreter_s_answers_for_random_graphs(aarch64, instruction_set):
    system = replace(aarch64, variables={"OCRC_DEVICE": "cpu", "OCRC_CPU_ISA": instruction_set})
    for seed in range(30):
        plan = compile_plan(RandomGraph(seed).grow(10), "random.ocrplan", "cpu")
        assert "network: passed" in system.run("ocrc-device", "test", plan).stdout, seed


def test_the_sample_refuses_half_a_picture(system):
    Path("half.pgm").write_bytes(b"P5 4 4 255 " + bytes(8))
    assert "not a whole" in system.run("read_picture", "any", "half.pgm", status=1).stderr


def test_the_static_library_takes_utf8_paths(system):
    program = Path("open_plan").absolute()
    libraries = ["-static"] if system.preset == "windows" else ["-ldl", "-pthread"]
    sources = [ROOT / "tests/cross/open_plan.c", system.build / "libocrc_runtime.a"]
    options = [f"-I{ROOT}/runtime/include", "-o", f"{program}{system.suffix}"]
    run(system.tool("C_COMPILER"), *options, *sources, "-lstdc++", "-lm", *libraries)
    assert "计划 é.ocrplan" in system.run(program, status=OCRC_FILE_ERROR).stderr

    compile_plan(save_relu(Path("relu.onnx")), "计划 é.ocrplan")
    system.run(program)
    (cache,) = Path("缓存/é").iterdir()
    written = cache.stat().st_mtime_ns
    system.run(program)
    assert cache.stat().st_mtime_ns == written, "the second start did not use the cache"

    cache.write_bytes(b"damaged")
    system.run(program)
    assert list(cache.parent.iterdir()) == [cache]
    assert cache.read_bytes() != b"damaged"


def test_a_plan_for_the_device_s_own_record_gives_the_known_answers(system):
    system.run("ocrc-device", "target", "-o", "设备 é.json")
    plan = compile_plan(save_relu(Path("relu.onnx")), "计划 é.ocrplan", "设备 é.json")
    assert "network: passed" in system.run("ocrc-device", "test", plan).stdout


def test_the_dll_needs_only_windows_and_exports_only_the_interface(windows):
    listing = run(windows.tool("OBJDUMP"), "-p", windows.build / "ocrc.dll").stdout
    needed = re.findall(r"DLL Name: (\S+)", listing)
    assert [name for name in needed if not name.startswith("api-ms-win-crt-")] == ["KERNEL32.dll"]
    exports = listing.split("[Ordinal/Name Pointer] Table")[1].split("\n\n")[0]
    released = (ROOT / "tests/install/exports.txt").read_text().split()
    assert re.findall(r"^\s+\[.* (\w+)$", exports, re.MULTILINE) == released


def test_an_application_embeds_a_plan_that_this_machine_compiles(system):
    run("cmake", "--install", system.build, "--component", "runtime", "--prefix", "sdk")
    app = Path(shutil.copytree(ROOT / "tests/install", "app")).absolute()
    save_relu(app / "relu.onnx")
    run(ROOT / "scripts/build", "ocrc")
    compilers = Path(system.tool("AR")).parent
    path = os.pathsep.join([str(compilers), str(ROOT / "build/release"), os.environ["PATH"]])
    options = [f"--toolchain={ROOT}/cmake/{system.preset}.cmake", f"-Docrc_ROOT={Path.cwd()}/sdk"]
    run("cmake", "-GNinja", "-S", app, "-B", app / "build", *options, PATH=path)
    run("cmake", "--build", app / "build", PATH=path)
    size = (app / "build/app-plan.ocrplan").stat().st_size
    assert f"portable, {size} bytes" in system.run(app / "build/with_runtime").stdout


def test_the_cpp_sample_keeps_pages_in_flight(system):
    Image.open(SAMPLE_PAGE).convert("L").crop((0, 0, 160, 50)).save("页.pgm")
    plan = compile_plan("latin-mini", "mini.ocrplan")
    rows = system.run("read_pages", plan, *["页.pgm"] * 3).stdout.splitlines()
    assert len(rows) == 3 and len(set(rows)) == 1
    assert json.loads(rows[0])["file"] == "页.pgm"
    assert json.loads(rows[0])["lines"]
