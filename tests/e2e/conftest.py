"""End-to-end tests of the ocrc program. They need numpy, onnx, onnxruntime, pillow and pytest."""

import os
from functools import cache
from pathlib import Path

import pytest
from device_for_tests import CHOICES, ChoiceError, choose
from harness import DEFAULT_TARGETS, FULL_TARGETS, NEEDS_LAVAPIPE, ROOT, Program
from small_models import save_relu

DEVICE = pytest.StashKey()


def pytest_addoption(parser):
    add = parser.addoption
    add("--full", action="store_true", help="also run the slow tests")
    add("--program", default=os.environ.get("OCRC_PROGRAM", ROOT / "build/release/ocrc"))
    add("--models", default=os.environ.get("OCRC_TEST_MODELS", ROOT / "build/models"))
    add("--targets", default=os.environ.get("OCRC_TEST_TARGETS"))
    add("--device", default=os.environ.get("OCRC_TEST_DEVICE", ""), help=CHOICES)
    add("--gpu", dest="device", action="store_const", const="gpu", help="the same as --device=gpu")
    add("--no-validation", action="store_true", help="where Vulkan's validation layer is absent")


def pytest_sessionstart(session):
    config = session.config
    try:
        device = choose(config.getoption("device"), Path(config.getoption("program")).absolute())
    except ChoiceError as error:
        raise pytest.UsageError(str(error)) from error
    config.stash[DEVICE] = device
    os.environ |= device.variables()  # for every program that a test starts


def pytest_report_header(config):
    return str(config.stash[DEVICE])


def pytest_collection_modifyitems(config, items):
    for item in items:
        if item.get_closest_marker("lavapipe") and not config.stash[DEVICE].is_lavapipe:
            item.add_marker(pytest.mark.skip(reason=NEEDS_LAVAPIPE))
    if not config.getoption("full"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("full")])
        items[:] = [item for item in items if not item.get_closest_marker("full")]


def target_parameter(target):
    name = Path(target).stem
    return pytest.param(target, id=name, marks=[pytest.mark.lavapipe] * name.startswith("lavapipe"))


def pytest_generate_tests(metafunc):
    if "target" in metafunc.fixturenames:
        targets = FULL_TARGETS if metafunc.config.getoption("full") else DEFAULT_TARGETS
        if given := metafunc.config.getoption("targets"):
            targets = given.split(",")
        metafunc.parametrize("target", list(map(target_parameter, targets)))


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
        request.config.stash[DEVICE],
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
