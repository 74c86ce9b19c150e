"""samples/train, from a font to a plan. It needs PyTorch, and skips without it."""

import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest
from harness import ROOT, SAMPLE_PAGE
from PIL import ImageFont

pytestmark = [
    pytest.mark.full,
    pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="PyTorch is not installed"),
]


def train(*arguments):
    Path("font.ttf").write_bytes(ImageFont.load_default(10).font_bytes)
    command = [sys.executable, ROOT / "samples/train/train.py", "--fonts", "font.ttf", "-o", "out"]
    return subprocess.run([*command, *arguments], capture_output=True, encoding="utf-8")


def test_a_short_run_gives_models_that_compile_and_read_only_their_alphabet(ocrc):
    Path("words.txt").write_bytes("\ufeffAB12\r\nBA21\r\n".encode())
    options = ["--alphabet", "AB 12", "--words", "words.txt", "--seconds", "0.01", "--batch", "4"]
    for more in ([], ["--resume", "out"]):
        done = train(*options, *more)
        assert done.returncode == 0, done.stderr

    files = [part for role in ("det", "rec", "cls") for part in (f"--{role}", f"out/{role}.onnx")]
    ocrc("compile", *files, "--target", "portable")
    (page,) = ocrc.pages("--plan", "model.ocrplan", "--recognize-only", SAMPLE_PAGE)
    (line,) = page["lines"]
    assert set(line["text"]) <= set("AB12 ")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--fonts", "words.txt"], "words.txt is not a TrueType or OpenType font"),
        (["--words", "words.txt"], "words.txt is not UTF-8"),
        (["--alphabet", "12字"], "no font has 字"),
    ],
)
def test_bad_input_is_named_before_training(arguments, message):
    Path("words.txt").write_text("café", encoding="utf-16")
    done = train(*arguments)
    assert done.returncode == 1
    assert done.stderr.startswith(f"error: {message}")
    assert not Path("out").exists()
