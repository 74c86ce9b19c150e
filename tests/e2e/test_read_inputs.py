"""`ocrc read` with chosen pages, and with awkward folders, names and standard streams."""

import copy
import os
import shlex
import shutil
from pathlib import Path

import pytest
from PIL import Image
from small_pictures import document, drawn

MODEL = "--model=latin-mini"


def wrapped(ocrc, before="", after=""):
    """The program, within a line of a shell script."""
    other = copy.copy(ocrc)
    other.path = Path("wrapper").absolute()
    other.path.write_text(f'#!/bin/sh\nexec {before} {shlex.quote(str(ocrc.path))} "$@" {after}\n')
    other.path.chmod(0o700)
    return other


@pytest.mark.parametrize("kind", ["tiff", "pdf"])
def test_only_the_chosen_pages_are_read(ocrc, kind):
    for name, count in ("long", 9), ("short", 2):
        Path(name).write_bytes(document(kind, *(Image.new("L", (40, 30)) for _ in range(count))))

    def read(pages):
        return [page["page"] for page in ocrc.pages(MODEL, "long", "short", "--pages", pages)]

    assert read("1-3,7") == [1, 2, 3, 7, 1, 2]
    assert read("8-, 2,2-3") == [2, 3, 8, 9, 2]
    done = ocrc("read", MODEL, "short", "long", "--pages=9-12", "--format=json", status=1)
    assert "error: short: it ends at page 2, before any of the pages 9-12." in done.stderr
    assert done.stdout.count('"page":') == done.stdout.count('"page":9,') == 1


@pytest.mark.parametrize("pages", ["", "0", "3-1", "1,,2", "-2", "1-2-3", "a", "99999999999"])
def test_wrong_pages_are_a_usage_error(ocrc, pages):
    assert "--pages cannot be" in ocrc.error("read", "a.png", "--pages", pages, status=2)


def test_a_folder_that_can_be_listed_but_not_entered_is_reported(ocrc):
    Path("scans/locked/deeper").mkdir(parents=True)
    for name in "scans/a.png", "scans/locked/b.png", "scans/locked/deeper/c.png":
        drawn("Open").save(name)
    if os.geteuid() == 0:
        if not shutil.which("setpriv"):
            pytest.skip("root needs setpriv, from util-linux, to be bound by permissions")
        ocrc = wrapped(ocrc, "setpriv --bounding-set=-all --inh-caps=-all")
    Path("scans/locked").chmod(0o644)
    done = ocrc("read", MODEL, "scans", status=1)
    Path("scans/locked").chmod(0o755)
    assert done.stdout == "Open\n"
    assert "error: scans/locked/b.png: Permission denied" in done.stderr
    assert "error: scans/locked/deeper: Permission denied" in done.stderr


@pytest.mark.parametrize("arguments", [[], ["-o", "/dev/stdout"], ["--help"]])
def test_a_closed_standard_output_is_an_error(ocrc, arguments):
    drawn("Lost").save("a.png")
    closed = wrapped(ocrc, after=">&-")
    assert "cannot be written" in closed.error("read", MODEL, "a.png", *arguments)


def test_a_file_is_written_with_every_standard_stream_closed(ocrc):
    drawn("Kept").save("a.png")
    wrapped(ocrc, after="<&- >&- 2>&-")("read", MODEL, "missing.png", "a.png", "-oa.txt", status=1)
    assert Path("a.txt").read_text() == "Kept\n"


def test_control_characters_in_a_name_are_not_printed(ocrc):
    name, shown = "a\x1b[2J\r\nerror: \x9b\x07é", r"a\x1b[2J\x0d\x0aerror: \xc2\x9b\x07é"
    assert ocrc.error("read", name).startswith(f"{shown}: No such file")
    Path(name).write_text("This is not a picture.")
    assert ocrc.error("read", name).startswith(f"{shown}: not a picture")
    assert ocrc.error("read", name, "-o", name).startswith(f"{shown} is also an input")
    assert shown in ocrc.error("read", name, "-o", f"{name}.x", status=2)
