"""Machines with no device, one and several: what is listed, and which one does the work."""

import re
import subprocess
import sys

import pytest
from device_lists import NO_DEVICE, lavapipes
from harness import ROOT, SAMPLE_PAGE, SAMPLE_TEXT
from python_package import python_environment
from small_models import save_relu

PYTHON_S_CHOICES = """
import ocrc, sys
try:
    print(*(ocrc.Network(sys.argv[1], device=device).device.number for device in (None, 0)))
except Exception as error:
    print(error)
"""
C_S_DEFAULT = """
import ctypes, sys
runtime, devices = ctypes.CDLL(sys.argv[1]), ctypes.c_void_p()
status = runtime.ocrc_devices_list(ctypes.byref(devices))
print(status, runtime.ocrc_devices_default(devices) if devices else None)
"""
OCRC_INVALID_ARGUMENT = 1


@pytest.fixture
def two(tmp_path):
    return lavapipes(2, tmp_path)


@pytest.fixture(scope="module")
def read(compiled):
    return ["read", "--plan", compiled("latin-mini", "--target", "portable"), SAMPLE_PAGE]


def listed(ocrc, variables):
    """The numbers of the lavapipes, and that of the default device."""
    text = ocrc("devices", **variables).stdout
    (default,) = re.findall(r"^(\d+): .*\(default\)$", text, re.MULTILINE)
    return list(map(int, re.findall(r"^(\d+): llvmpipe", text, re.MULTILINE))), int(default)


def python(environment, *arguments):
    return subprocess.check_output([sys.executable, *arguments], env=environment, text=True).strip()


def test_with_no_vulkan_device_each_command_uses_the_cpu(ocrc, read):
    assert len(ocrc(*read, **NO_DEVICE).stdout.splitlines()) == len(SAMPLE_TEXT.splitlines())
    assert listed(ocrc, NO_DEVICE) == ([], 0)
    report = ocrc.json("compile", save_relu("model.onnx"), **NO_DEVICE)
    assert report["variants"][-1]["target"] == "cpu"


def test_with_no_vulkan_device_python_uses_the_cpu_or_says_what_to_do(ocrc, relu_plan):
    environment = python_environment(ocrc) | NO_DEVICE
    assert python(environment, "-c", PYTHON_S_CHOICES, relu_plan) == "0 0"
    ocrc("compile", save_relu("model.onnx"), "--target", "portable", "--no-fallback")
    assert "driver" in python(environment, "-c", PYTHON_S_CHOICES, "model.ocrplan")


def test_a_number_past_the_last_device_is_refused(ocrc, read):
    count = len(ocrc.devices())
    message = ocrc.error(*read, "--device", str(count))
    assert f"this machine has {count}" in message and "ocrc devices" in message


@pytest.mark.parametrize("count", [1, 2, 3])
def test_every_device_is_listed_and_the_cpu_is_preferred_to_lavapipe(ocrc, tmp_path, count):
    machine = lavapipes(count, tmp_path)
    assert listed(ocrc, machine) == (list(range(count)), count)
    assert sum("llvmpipe" in device["name"] for device in ocrc.devices(**machine)) == count


def test_the_second_device_reads_as_the_first_does(ocrc, read, two):
    first, second = (ocrc(*read, "--device", n, GALLIVM_PERF="nopt", **two).stdout for n in "01")
    assert first == second and len(first.splitlines()) == len(SAMPLE_TEXT.splitlines())


@pytest.mark.parametrize("index", [0, 1])
def test_the_variable_names_the_default_of_the_program_python_and_c(ocrc, relu_plan, two, index):
    machine = two | {"OCRC_DEVICE": str(index)}
    assert listed(ocrc, machine) == ([0, 1], index)
    environment = python_environment(ocrc) | machine
    assert python(environment, "-c", PYTHON_S_CHOICES, relu_plan) == f"{index} 0"
    assert python(environment, "-c", C_S_DEFAULT, ocrc.built_beside("libocrc.so")) == f"0 {index}"


@pytest.mark.parametrize("value", ["9", "10", "-1", "1x", " 1", "1.0", "gpu", str(2**32), "%s"])
def test_a_variable_that_names_no_device_is_an_error(ocrc, read, two, value):
    message = ocrc.error(*read, **two | {"OCRC_DEVICE": value})
    assert f'OCRC_DEVICE is "{value}"' in message and "1: llvmpipe" in message


def test_verify_fails_for_such_a_variable(ocrc, relu_plan, two):
    ocrc("verify", relu_plan, status=1, **two | {"OCRC_DEVICE": "9"})


def test_python_and_c_refuse_such_a_variable_too(ocrc, relu_plan, two):
    environment = python_environment(ocrc) | two | {"OCRC_DEVICE": "9"}
    assert 'OCRC_DEVICE is "9"' in python(environment, "-c", PYTHON_S_CHOICES, relu_plan)
    said = python(environment, "-c", C_S_DEFAULT, ocrc.built_beside("libocrc.so"))
    assert said == f"{OCRC_INVALID_ARGUMENT} None"


def test_the_tests_own_choice_hides_other_drivers_and_refuses_what_is_absent(ocrc, two):
    def choose(device):
        script = ROOT / "scripts/python/device_for_tests.py"
        command = [sys.executable, script, "--program", ocrc.path, "--device", device]
        return subprocess.run(command, env=ocrc.environment | two, capture_output=True, text=True)

    def variables(device):
        return two | dict(row.split("=", 1) for row in choose(device).stdout.splitlines())

    assert listed(ocrc, variables("lavapipe")) == ([0], 0)
    assert listed(ocrc, variables("1")) == ([0, 1], 1)
    for device, reason in [("gpu", "no GPU"), ("9", "no device 9"), ("best", "is no device")]:
        refused = choose(device)
        assert refused.returncode == 1 and reason in refused.stderr


def test_all_are_listed_when_the_variable_names_the_cpu(ocrc):
    assert ocrc.devices(OCRC_DEVICE="cpu") == ocrc.devices()
    assert re.search(r"CPU .*\(default\)", ocrc("devices", OCRC_DEVICE="cpu").stdout)
