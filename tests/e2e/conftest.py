"""End-to-end tests of the ocrc program. They need numpy, onnx, onnxruntime, pillow and pytest."""

import os
from functools import cache
from pathlib import Path

import pytest
from harness import DEFAULT_TARGETS, FULL_TARGETS, ROOT, Program
from small_models import save_relu


def pytest_addoption(parser):
    add = parser.addoption
    add("--full", action="store_true", help="also run the slow tests")
    add("--program", default=os.environ.get("OCRC_PROGRAM", ROOT / "build/release/ocrc"))
    add("--models", default=os.environ.get("OCRC_TEST_MODELS", ROOT / "build/models"))
    add("--targets", default=os.environ.get("OCRC_TEST_TARGETS"))
    add("--no-validation", action="store_true", help="where Vulkan's validation layer is absent")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("full"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("full")])
        items[:] = [item for item in items if not item.get_closest_marker("full")]


def pytest_generate_tests(metafunc):
    if "target" in metafunc.fixturenames:
        targets = FULL_TARGETS if metafunc.config.getoption("full") else DEFAULT_TARGETS
        if given := metafunc.config.getoption("targets"):
            targets = given.split(",")
        metafunc.parametrize("target", targets, ids=[Path(target).stem for target in targets])


@pytest.fixture(scope="session")
def models(request):
    folder = Path(request.config.getoption("models")).absolute()
    assert folder.is_dir(), f"{folder} is missing: run scripts/test-models, or give --models"
    return folder


@pytest.fixture(scope="session")
def ocrc(request, models, tmp_path_factory):
    return Program(
        Path(request.config.getoption("program")).absolute(),
        models,
        tmp_path_factory.mktemp("home"),
        validate=not request.config.getoption("no_validation"),
    )


@pytest.fixture(scope="session")
def compiled(ocrc, tmp_path_factory):
    """Gives the plan for these arguments to `ocrc compile`, made once in a session."""

    @cache
    def plan_for(*arguments):
        plan = tmp_path_factory.mktemp("plan") / "model.ocrplan"
        ocrc("compile", *arguments, "-o", plan)
        return plan

    return plan_for


@pytest.fixture(scope="session")
def tiny_plan(compiled):
    return compiled("pp-ocrv6-tiny", "--target", "portable")


@pytest.fixture(scope="session")
def tiny_det(models):
    return models / "PP-OCRv6_tiny_det_onnx/inference.onnx"


@pytest.fixture(scope="session")
def tiny_rec(models):
    return models / "PP-OCRv6_tiny_rec_onnx/inference.onnx"


@pytest.fixture(scope="session")
def relu_plan(compiled, tmp_path_factory):
    return compiled(save_relu(tmp_path_factory.mktemp("relu") / "relu.onnx"), "-t", "portable")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def quick_lavapipe_compiles(request, ocrc, monkeypatch):
    """Lavapipe takes a minute to optimise a model's kernels, which one small run never repays."""
    if "target" in request.fixturenames and not request.node.get_closest_marker("full"):
        monkeypatch.setitem(ocrc.environment, "GALLIVM_PERF", "nopt")
