"""latin-mini is inside the program."""

import hashlib
import shutil
import subprocess
from difflib import SequenceMatcher
from pathlib import Path

import pytest
from harness import ROOT, SAMPLE_PAGE, SAMPLE_TEXT

NO_MODELS = {"OCRC_MODEL_DIR": None, "HF_HUB_OFFLINE": "1"}


def is_the_sample(text):
    return SequenceMatcher(None, text, SAMPLE_TEXT).ratio() >= 0.95


def test_it_reads_with_no_download(ocrc):
    done = ocrc("read", "--model", "latin-mini", SAMPLE_PAGE, **NO_MODELS)
    assert is_the_sample(done.stdout) and "usual settings" not in done.stderr


def test_it_is_the_files_in_the_repository_whatever_lies_around(ocrc):
    Path("latin-mini").mkdir()
    for name in ("det.onnx", "inference.yml"):
        Path("latin-mini", name).write_text("not: [this")
    ocrc("compile", "--model", "latin-mini", "--target", "portable", OCRC_MODEL_DIR=".")
    facts = ocrc.json("inspect", "model.ocrplan")["provenance"]
    for role in ("det", "rec", "cls"):
        content = (ROOT / f"models/latin-mini/{role}.onnx").read_bytes()
        assert facts[f"{role}.sha256"] == hashlib.sha256(content).hexdigest()


def test_read_names_it_and_never_swaps_to_it(ocrc):
    assert "--model latin-mini" in ocrc.error("read", SAMPLE_PAGE, **NO_MODELS)


@pytest.fixture
def quickstart(ocrc):
    """The script in a tree of its own, where the program is built already."""
    Path("scripts").mkdir()
    Path("build").mkdir()
    for name in ("quickstart", "common.sh"):
        shutil.copy(ROOT / "scripts" / name, "scripts")
    Path("scripts/ocrc").symlink_to(ocrc.path)

    def run(**variables):
        environment = (
            ocrc.environment | {"OCRC_MODEL_DIR": "", "VK_INSTANCE_LAYERS": ""} | variables
        )
        command = ["scripts/quickstart", SAMPLE_PAGE]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    return run


def test_quickstart_says_so_and_uses_it_when_there_is_no_hub(quickstart):
    done = quickstart()
    assert done.returncode == 0 and "The hub cannot be reached" in done.stderr
    assert is_the_sample(done.stdout)


def test_quickstart_hides_no_other_fault(quickstart):
    for fault in [{"OCRC_MODEL_DIR": "empty"}, {"OCRC_DEVICE": "99"}]:
        done = quickstart(**fault)
        assert done.returncode == 1 and "The hub cannot be reached" not in done.stderr
