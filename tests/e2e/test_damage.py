"""Caches heal, and outputs survive, whatever happens while they are written."""

import os
import subprocess
import time
from pathlib import Path

import pytest
from harness import SAMPLE_PAGE
from PIL import Image

READ = ["read", "--model", "latin-mini", "word.png"]


@pytest.fixture
def start(ocrc):
    """Starts the program with a cache of this test's own."""
    Image.open(SAMPLE_PAGE).crop((0, 0, 160, 50)).save("word.png")
    environment = {k: v for k, v in ocrc.environment.items() if not k.startswith("VK_INSTANCE")}
    environment |= {"OCRC_CACHE_DIR": "cache", "GALLIVM_PERF": "nopt"}

    def start_with(*arguments):
        return subprocess.Popen(
            [ocrc.path, *arguments],
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    return start_with


def finish(process):
    text, notes = process.communicate(timeout=600)
    assert process.returncode == 0, notes
    assert text.strip()
    return text, notes


def cached_files():
    return sorted(path for path in Path("cache").rglob("*") if path.is_file())


@pytest.mark.full
def test_a_cache_that_two_processes_fill_is_whole_and_heals(start):
    first, second = start(*READ), start(*READ)
    text, _ = finish(first)
    assert finish(second)[0] == text
    files = cached_files()
    assert [file.suffix for file in files if file.parent.name != "hashes"] == [
        ".pipelines",
        ".ocrplan",
    ]
    assert "compiling" not in finish(start(*READ))[1]

    whole = {file: file.read_bytes() for file in files}
    for file, content in whole.items():
        file.write_bytes(content[: len(content) // 2])
    again, notes = finish(start(*READ))
    assert again == text
    assert "compiling" in notes
    assert {file: file.read_bytes() for file in cached_files()} == whole


def test_a_cache_keeps_only_its_newest_files(start):
    limits = {"plans/{}.ocrplan": 12, "pipelines/{}.pipelines": 48, "hashes/{}.sha256": 500}
    for pattern, count in limits.items():
        Path("cache", pattern).parent.mkdir(parents=True)
        for age in range(count + 3):
            (file := Path("cache", pattern.format(age))).touch()
            os.utime(file, (1e9 - age, 1e9 - age))
    Path("cache/plans/notes.txt").touch()
    finish(start(*READ))
    for pattern, count in limits.items():
        assert len(list(Path("cache").glob(pattern.format("*")))) == count
        assert Path("cache", pattern.format(count - 3)).exists()
        assert not Path("cache", pattern.format(count - 1)).exists()
    assert Path("cache/plans/notes.txt").exists()


def test_a_cache_that_cannot_be_written_costs_a_note(start):
    Path("cache").touch()
    _, notes = finish(start(*READ))
    assert "every run will compile" in notes
    assert "the next start will be slow" in notes


def test_a_kill_during_a_write_keeps_the_old_output(start):
    Path("out.txt").write_text("old")
    process = start(*READ, *["word.png"] * 2000, "-o", "out.txt")
    while not any(path.stat().st_size for path in Path().glob(".ocrc-*")):
        assert process.poll() is None
        time.sleep(0.01)
    process.kill()
    process.communicate()
    assert Path("out.txt").read_text() == "old"
