"""The installed tree, moved elsewhere and used by projects outside the checkout."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, SAMPLE_PAGE
from PIL import Image
from small_models import save_det, save_rec, save_relu


def run(*command, status=0, **variables):
    done = subprocess.run(
        command, env=os.environ | variables, capture_output=True, encoding="utf-8", timeout=600
    )
    assert (done.returncode != 0) == (status != 0), done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="session")
def prefix(ocrc, tmp_path_factory):
    build = ocrc.path.parent
    if not (build / "cmake_install.cmake").exists() or not shutil.which("cmake"):
        pytest.skip("needs the program's build folder, and its toolchain")
    folder = tmp_path_factory.mktemp("install")
    for component in ("runtime", "tools"):
        run("cmake", "--install", build, "--component", component, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture
def app(prefix, ocrc, monkeypatch):
    monkeypatch.setenv("OCRC_CACHE_DIR", ocrc.environment["OCRC_CACHE_DIR"])
    source = Path(shutil.copytree(ROOT / "tests/install", "my app é")).absolute()
    save_relu(source / "relu.onnx")
    return source


def configure(app, prefix, *options, status=0):
    options = ["-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}", *options]
    return run("cmake", "-S", app, "-B", app / "build", *options, status=status)


def build(app, status=0):
    return run("cmake", "--build", app / "build", status=status)


def check_programs(app, ocrc, plan, target="portable"):
    version = ocrc("--version").stdout.strip()
    for program in ("with_runtime", "with_shared"):
        said = run(app / "build" / program)
        assert f"{version}: {target}, {plan.stat().st_size} bytes\n" in said


def test_a_c_project_embeds_a_plan_and_remakes_it_only_when_it_must(ocrc, prefix, app):
    save_det(app / "det.onnx")
    save_rec(app / "rec.onnx", 4)
    (app / "keys.txt").write_text("a\nb\n")
    (app / "board.json").write_text('{"extends": "portable"}')
    (app / "pages").mkdir()
    shutil.copy(SAMPLE_PAGE, app / "pages")
    files = "DET;det.onnx;REC;rec.onnx;DICT;keys.txt;TARGETS;board.json"
    configure(app, prefix, f"-DPLAN={files};MAX_MEMORY;1GB;OPTIONS;--calibrate;pages")
    assert "Compiling the plan" in build(app)
    plan = app / "build/app-plan.ocrplan"
    check_programs(app, ocrc, plan, "board")
    assert str(prefix / "bin/ocrc") in Path(f"{plan}.d").read_text()
    assert "no work to do" in build(app)

    Image.new("L", (90, 70)).save(app / "pages/page.png")  # only the depfile names it
    assert "Compiling the plan" in build(app)
    (app / "keys.txt").write_text("c\nd\n")
    build(app)
    assert plan.read_bytes() in (app / "build/with_shared").read_bytes()

    configure(app, prefix, f"-DPLAN={files};MAX_SIZE;1KB")
    for _ in range(2):
        assert "over --max-size" in build(app, status=1)
    assert json.loads(Path(f"{plan}.json").read_text())["status"] == "over_budget"


def test_a_cpp_project_embeds_a_ready_plan_as_msvc_would(ocrc, prefix, app, relu_plan):
    shutil.copy(relu_plan, app / "ready.ocrplan")
    options = ["-DLANGUAGE=CXX", "-DOCRC_EMBED_AS_ARRAY=ON", "-DOCRC_PROGRAM=absent"]
    configure(app, prefix, "-DPLAN=PLAN;ready.ocrplan", *options)
    build(app)
    check_programs(app, ocrc, relu_plan)
    if clang := shutil.which("clang-22"):
        source = app / "build/app-plan.embedded/app-plan.cpp"
        run(
            clang,
            "--driver-mode=cl",
            "--no-default-config",
            "/W4",
            "/WX",
            "/c",
            "/Foplan.obj",
            "--",
            source,
        )
        assert relu_plan.read_bytes() in Path("plan.obj").read_bytes()

    (app / "ready.ocrplan").write_text("version https://git-lfs.example/spec/v1\n")
    assert "not a whole plan" in " ".join(build(app, status=1).split())


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [("MODEL;relu.onnx", "give TARGETS"), ("PLAN;a;MAX_SIZE;1MB", "Leave out MAX_SIZE")],
)
def test_wrong_arguments_stop_cmake(prefix, app, arguments, advice):
    assert advice in " ".join(configure(app, prefix, f"-DPLAN={arguments}", status=1).split())


def test_the_samples_build_with_pkg_config_and_agree_with_the_program(ocrc, prefix, compiled):
    def flags(package):
        folder = str(prefix / "lib/pkgconfig")
        return shlex.split(run("pkg-config", "--cflags", "--libs", package, PKG_CONFIG_PATH=folder))

    strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    c_sample, cpp_sample = ROOT / "samples/read_picture.c", ROOT / "samples/read_pages.cpp"
    run("gcc", "-std=c99", *strict, c_sample, "-o", "read_picture", *flags("ocrc-static"))
    run("g++", "-std=c++17", *strict, cpp_sample, "-o", "read_pages", *flags("ocrc"))

    plan = compiled("latin-mini", "--target", "portable")
    page = Image.open(SAMPLE_PAGE).convert("L")
    pictures = [f"{i}.pgm" for i in range(10)]
    for i, picture in enumerate(pictures):
        page.crop((0, 0, 100 + 5 * i, 50)).save(picture)
    quick = {"GALLIVM_PERF": "nopt", "LP_NATIVE_VECTOR_WIDTH": "256"}
    rows = ocrc("read", "--plan", plan, "-f", "json", "--skip=document", *pictures, **quick).stdout
    assert (
        run("./read_pages", plan, *pictures, LD_LIBRARY_PATH=str(prefix / "lib"), **quick) == rows
    )
    lines = json.loads(rows.splitlines()[0])["lines"]
    assert lines
    text = run("./read_picture", plan, pictures[0], **quick)
    assert text.splitlines() == [line["text"] for line in lines]


def test_the_shared_library_has_a_soname_and_exports_only_the_header(prefix):
    library = prefix / "lib/libocrc.so"
    assert re.findall(r"SONAME\s+(\S+)", run("objdump", "-p", library)) == ["libocrc.so.0"]
    header = (prefix / "include/ocrc.h").read_text(encoding="utf-8")
    declared = re.findall(r"^OCRC_API [^(]*\b(ocrc_\w+)\(", header, re.MULTILINE)
    exported = run("nm", "--dynamic", "--defined-only", "--just-symbols", library).split()
    assert sorted(exported) == sorted(declared)
    released = (ROOT / "tests/install/exports.txt").read_text().split()
    assert sorted(exported) == released, "add to exports.txt; to remove a name needs a new SONAME"
