"""Every writer on a disk that is full or read-only. test_downloads.py has the hub's cache."""

import json
from pathlib import Path

import numpy as np
import pytest
from frozen_models import save_bars, save_ink_finder, save_ink_reader
from harness import SAMPLE_PAGE
from PIL import Image
from small_disk import REASONS, small_disk
from small_models import save_relu, save_two_convs

ONE_BLOCK = 4096
COMPILE = "compile relu.onnx -t portable"
TUNE = "tune convs.onnx -t portable --candidates 1"
TUNING = {"format": 1, "target": "portable", "device": "", "driver": "", "tiles": {}}
OLD = {"old.json": json.dumps(TUNING), "portable.json": '{"extends": "portable"}'}
WRITERS = {
    "plan": f"{COMPILE} -o disk/old.json --depfile kept",
    "report": f"{COMPILE} -o kept --report disk/old.json",
    "depfile": f"{COMPILE} -o kept --depfile disk/old.json",
    "text": "read --plan ocr bars.png -f text -o disk/old.json",
    "pdf": "read --plan ocr noise.png -f pdf -o disk/old.json",
    "inspect": "inspect ocr --html disk/old.json",
    "run": "run relu -i x.npy -o disk/old.json",
    "trace": "bench relu --seconds 0 --warm-up 0 --profile --trace disk/old.json",
    "tune": f"{TUNE} -o disk/old.json",
    "bundle": f"{TUNE} --bundle disk/bundle",
    "adopt": "targets disk/portable.json --adopt disk/old.json",
}


@pytest.fixture(scope="module")
def ocr_plan(compiled, tmp_path_factory):
    folder = tmp_path_factory.mktemp("set")
    det, rec = save_ink_finder(folder / "det.onnx"), save_ink_reader(folder / "rec.onnx")
    return compiled("--det", det, "--rec", rec, "-t", "portable")


@pytest.fixture
def disk(ocrc, ocr_plan, relu_plan, monkeypatch):
    monkeypatch.setitem(ocrc.environment, "GALLIVM_PERF", "nopt")
    Path("ocr").symlink_to(ocr_plan)
    Path("relu").symlink_to(relu_plan)
    Path("kept").write_text("old")
    save_relu("relu.onnx")
    save_two_convs("convs.onnx")
    save_bars("bars.png", ["RG"])
    np.save("x.npy", np.zeros((1, 3, 4, 5), np.float32))
    Image.fromarray(np.random.default_rng(0).integers(250, 256, (500, 500), "u1")).save("noise.png")
    with small_disk() as mounted:
        for name, text in OLD.items():
            (mounted.folder / name).write_text(text)
        yield mounted


def check_nothing_is_lost(ocrc, disk, arguments, *expected, **variables):
    before = disk.files()
    done = disk.inside(ocrc, stdin=SAMPLE_PAGE)(*arguments.split(), status=1, **variables)
    _, message = done.stderr.split("error: ")
    assert all(part in message for part in expected), message
    assert disk.files() == before
    assert Path("kept").read_text() == "old"
    assert not list(Path().glob(".ocrc-*"))
    assert not [path for path in disk.folder.iterdir() if path.is_dir()]


@pytest.mark.parametrize("state", REASONS)
@pytest.mark.parametrize("writer", WRITERS)
def test_an_output_that_cannot_be_written_loses_nothing(ocrc, disk, writer, state):
    disk.make(state)
    check_nothing_is_lost(ocrc, disk, WRITERS[writer], "disk/", REASONS[state])


@pytest.mark.parametrize("writer", ["plan", "pdf", "inspect", "bundle"])
def test_a_disk_that_fills_halfway_loses_nothing(ocrc, disk, writer):
    disk.make("full", room=ONE_BLOCK)
    check_nothing_is_lost(ocrc, disk, WRITERS[writer], "disk/", REASONS["full"])


def test_a_bundle_that_fits_only_in_part_is_removed(ocrc, disk):
    ocrc(*TUNE.split(), "--bundle", "whole")
    disk.make("full", room=Path("whole/untuned.ocrplan").stat().st_size + ONE_BLOCK)
    check_nothing_is_lost(ocrc, disk, WRITERS["bundle"], "trial-1", REASONS["full"])


def test_a_report_that_cannot_be_written_hides_no_other_fault(ocrc, disk):
    disk.make("full")
    command = "compile absent.onnx -t portable --report disk/old.json"
    check_nothing_is_lost(ocrc, disk, command, "absent.onnx")


@pytest.mark.parametrize("state", REASONS)
@pytest.mark.parametrize("source", ["noise.png -f pdf", "-"], ids=["pdf", "pipe"])
def test_a_temporary_file_that_cannot_be_written_names_the_way_out(ocrc, disk, source, state):
    disk.make(state)
    command = f"read --plan ocr {source} -o kept"
    check_nothing_is_lost(ocrc, disk, command, "TMPDIR", REASONS[state], TMPDIR="disk")


@pytest.mark.parametrize("state", ["full", pytest.param("read-only", marks=pytest.mark.full)])
def test_the_caches_are_done_without_and_then_heal(ocrc, disk, state):
    def read():
        command = ["read", "--model", "latin-mini", "--recognize-only", "word.png"]
        done = disk.inside(ocrc)(*command, OCRC_CACHE_DIR="disk/cache")
        assert done.stdout == "Harbour\n"
        return done.stderr

    Image.open(SAMPLE_PAGE).crop((8, 11, 100, 43)).save("word.png")
    disk.make(state, room=ONE_BLOCK)
    notes = read()
    assert "every run will compile" in notes and "the next start will be slow" in notes
    assert REASONS[state] in notes
    assert [name for name in disk.files() if "hashes" not in name and name not in OLD] == []

    disk.make("writable")
    assert "compiling" in read()
    disk.make(state)
    notes = read()
    assert "compiling" not in notes and "will be slow" not in notes
