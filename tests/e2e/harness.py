"""Runs the program under test, apart from the user's caches and settings."""

import copy
import json
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SAMPLE_PAGE = ROOT / "samples/page.png"
SAMPLE_TEXT = (ROOT / "samples/page.txt").read_text(encoding="utf-8")
DEFAULT_TARGETS = ["portable", "mali-g720", "cpu"]
# Lavapipe takes seconds to compile each matrix kernel, and a network has dozens.
FULL_TARGETS = [*DEFAULT_TARGETS, str(ROOT / "tests/kernels/lavapipe-matrix.json")]

VALIDATION_LAYER = "VK_LAYER_KHRONOS_validation"
TEST_LAYER = "tests/layer/manifest"
NEEDS_LAVAPIPE = "needs lavapipe, and the tests run on another device"
# The test layer can bring these on any device. Its other settings make lavapipe act as another.
MISHAPS = {"STALL_WHILE", "LOSSES", "ABSENT_WHILE"}


class Program:
    def __init__(self, path, models, home, device, validate):
        self.path = path
        self.device = device
        self.validation_log = home / "validation.log"
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if name == "OCRC_CPU_ISA" or not name.startswith(("HF_", "OCRC_"))
        }
        self.environment |= device.variables() | {
            "OCRC_MODEL_DIR": str(models),
            "OCRC_CACHE_DIR": str(home / "cache"),
            "HF_HOME": str(home / "huggingface"),
            "HF_HUB_OFFLINE": "1",
            "LP_NATIVE_VECTOR_WIDTH": "256",  # lavapipe's subgroups are then 8 wide on any CPU
        }
        self.validate = validate
        if validate:
            self.environment |= {
                "VK_INSTANCE_LAYERS": VALIDATION_LAYER,
                "VK_KHRONOS_VALIDATION_VALIDATE_SYNC": "true",
                "VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC": "true",
                "VK_KHRONOS_VALIDATION_REPORT_FLAGS": "error,warn",
                "VK_KHRONOS_VALIDATION_DEBUG_ACTION": "VK_DBG_LAYER_ACTION_LOG_MSG",
                "VK_KHRONOS_VALIDATION_LOG_FILENAME": str(self.validation_log),
            }

    def __call__(self, *arguments, status=0, stdout=subprocess.PIPE, **variables):
        """Keywords set environment variables; None removes one."""
        environment = self.environment | variables
        self.validation_log.unlink(missing_ok=True)
        done = subprocess.run(
            [self.path, *arguments],
            env={name: str(value) for name, value in environment.items() if value is not None},
            stdout=stdout,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            timeout=1800,
        )
        if self.validation_log.exists():
            messages = self.validation_log.read_text()
            assert not messages, messages
            done.stdout = re.sub("Validation Layer Info - Logging .*\n", "", done.stdout or "")
        assert done.returncode == status, done.stderr
        return done

    def built_beside(self, name):
        """A file of the same build. A program that was copied here may have come without it."""
        file = self.path.parent / name
        if not file.exists() and not self.path.with_name("CMakeCache.txt").exists():
            pytest.skip(f"needs {name} beside the program")
        return file

    def sibling(self, name):
        """Another program of the same build."""
        other = copy.copy(self)
        other.path = self.built_beside(name)
        return other

    def simulating(self, **settings):
        """The variables that switch on the test layer, with settings as in its README."""
        if settings.keys() - MISHAPS:
            self.built_beside(TEST_LAYER)
            if not self.device.is_lavapipe:
                pytest.skip(NEEDS_LAVAPIPE)
        search = "VK_LAYER_PATH" if "VK_LAYER_PATH" in self.environment else "VK_ADD_LAYER_PATH"
        added = {
            search: str(self.path.parent / TEST_LAYER),
            "VK_INSTANCE_LAYERS": "VK_LAYER_OCRC_test",
        }
        return {
            name: os.pathsep.join(filter(None, [self.environment.get(name), value]))
            for name, value in added.items()
        } | {f"OCRC_LAYER_{name}": value for name, value in settings.items()}

    def json(self, *arguments, **variables):
        return json.loads(self(*arguments, "--json", **variables).stdout)

    def devices(self, **variables):
        """The facts of each device, in order."""
        return list(map(json.loads, self("devices", "--json", **variables).stdout.splitlines()))

    def device_facts(self, **variables):
        """Those of the device that the tests run on."""
        return self.devices(**variables)[self.device.index]

    def pages(self, *arguments, **variables):
        rows = self("read", "--format", "json", *arguments, **variables).stdout
        return [json.loads(row) for row in rows.split("\n") if row]

    def error(self, *arguments, status=1, **variables):
        """Expects one message, no output and no new file; returns the message."""
        before = set(Path.cwd().rglob("*"))
        done = self(*arguments, status=status, **variables)
        assert not done.stdout
        assert set(Path.cwd().rglob("*")) == before
        _, *messages = re.split("^error: ", done.stderr, flags=re.MULTILINE)
        assert len(messages) == 1, done.stderr
        return messages[0]


def text_of(page):
    return "".join(line["text"] + "\n" for line in page["lines"])
