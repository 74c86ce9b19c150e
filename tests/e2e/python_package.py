"""The Python package that was built beside the program under test."""

import importlib
import os

import pytest


def python_environment(program):
    """For a Python process that imports the package."""
    folder = program.path.parent / "python"
    if not (folder / "ocrc").is_dir():
        pytest.skip(f"there is no Python package beside {program.path}")
    without_layers = {n: v for n, v in program.environment.items() if n != "VK_INSTANCE_LAYERS"}
    return without_layers | {"PYTHONPATH": str(folder)}


@pytest.fixture(scope="module")
def package(ocrc):
    environment = python_environment(ocrc)
    with pytest.MonkeyPatch.context() as patch:
        for name in os.environ.keys() - environment.keys():
            patch.delenv(name)
        for name, value in environment.items():
            patch.setenv(name, value)
        patch.syspath_prepend(environment["PYTHONPATH"])
        yield importlib.import_module("ocrc")


@pytest.fixture(scope="module")
def reader(package, tiny_plan):
    with package.Reader(plan=tiny_plan) as opened:
        yield opened
