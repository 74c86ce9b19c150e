"""Whole networks against ONNX Runtime, through `ocrc compile --no-fallback` and `ocrc run`."""

from functools import partial

import numpy as np
import onnxruntime
import pytest
from harness import SAMPLE_PAGE
from PIL import Image

IMAGENET = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)
FULL = pytest.mark.full


def as_input(pictures, mean=0.5, deviation=0.5):
    # A tint makes the channels differ, so that swapping them would show.
    pixels = np.stack(pictures)[..., None] / 255 * [1, 0.95, 0.85]
    return ((pixels - mean) / deviation).transpose(0, 3, 1, 2).astype(np.float32)


def page_input(width, height):
    pixels = np.asarray(Image.open(SAMPLE_PAGE))
    padded = np.pad(pixels, [(0, height), (0, width)], mode="wrap")
    return as_input([padded[:height, :width]], *IMAGENET)


def line_pictures(count, width, height):
    """The sample page's lines; past the fourth, again with another scale."""
    page = Image.open(SAMPLE_PAGE)
    lines = []
    for i in range(count):
        top, span = 11 + 35 * (i % 4), min(width * 0.7, 305) - 3 * (i // 4)
        lines.append(page.resize((width, height), box=(10, top, 10 + span, top + 32)))
    return lines


@pytest.fixture
def run(ocrc):
    def run_plan(plan, values):
        np.save("x.npy", values)
        ocrc("run", plan, "--input", "x.npy", "--output", "y.npy")
        return np.load("y.npy")

    return run_plan


@pytest.fixture
def compare_on(ocrc, compiled, run, models):
    def compare_with_oracle(target, model, values, *options):
        path = models / model
        if not path.exists():
            pytest.skip(f"{path} is absent")
        plan = compiled(path, "--target", target, "--no-fallback", *options)
        (variant,) = ocrc.json("inspect", plan)["variants"]

        session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
        (expected,) = session.run(None, {session.get_inputs()[0].name: values})
        actual = run(plan, values)
        assert (actual.shape, actual.dtype) == (expected.shape, np.float32)
        error = np.linalg.norm(actual - expected) / np.linalg.norm(expected)
        print(f"{model} on {variant['target']}: relative error {error:.2e}")
        is_exact = variant["full_precision"] and not variant["rounded_weights"]
        assert is_exact or (target != "portable" and "fp32" not in options)
        assert error <= (1e-4 if is_exact else 1e-2)
        return actual, expected

    return compare_with_oracle


@pytest.fixture
def compare(compare_on, target):
    return partial(compare_on, target)


@pytest.mark.parametrize(
    ("model", "width", "height"),
    [
        ("PP-OCRv6_tiny_det_onnx/inference.onnx", 224, 96),
        pytest.param("PP-OCRv6_tiny_det_onnx/inference.onnx", 1024, 768, marks=FULL),
        pytest.param("PP-OCRv6_small_det_onnx/inference.onnx", 320, 160, marks=FULL),
        pytest.param("second_export/det.onnx", 320, 160, marks=FULL),
    ],
)
def test_det(compare, model, width, height):
    _, expected = compare(model, page_input(width, height))
    assert (expected > 0.5).mean() > 0.05, "the input should hold text"


@pytest.mark.parametrize(
    ("model", "lines", "width"),
    [
        ("PP-OCRv6_tiny_rec_onnx/inference.onnx", 3, 176),
        pytest.param("PP-OCRv6_tiny_rec_onnx/inference.onnx", 12, 448, marks=FULL),
        pytest.param("PP-OCRv6_small_rec_onnx/inference.onnx", 6, 320, marks=FULL),
        pytest.param("second_export/rec.onnx", 6, 320, marks=FULL),
    ],
)
def test_rec(compare, model, lines, width):
    actual, expected = compare(model, as_input(line_pictures(lines, width, 48)))
    assert (actual.argmax(-1) == expected.argmax(-1)).mean() >= 0.995
    assert (expected.argmax(-1) != 0).mean() > 0.2, "the input should hold text"


def test_precision_fp32_is_exact_on_the_cpu(compare_on):
    on_cpu = partial(compare_on, "cpu")
    exact = ["--precision", "fp32"]
    on_cpu("PP-OCRv6_tiny_det_onnx/inference.onnx", page_input(224, 96), *exact)
    on_cpu("PP-OCRv6_tiny_rec_onnx/inference.onnx", as_input(line_pictures(3, 176, 48)), *exact)


@FULL
@pytest.mark.parametrize(
    ("model", "size", "normalisation"),
    [
        ("PP-LCNet_x0_25_textline_ori_onnx/inference.onnx", (160, 80), IMAGENET),
        ("older_cls/cls.onnx", (192, 48), (0.5, 0.5)),
    ],
    ids=["lcnet", "older"],
)
def test_cls(compare, model, size, normalisation):
    upright = line_pictures(2, *size)
    values = as_input(upright + [line.rotate(180) for line in upright], *normalisation)
    actual, _ = compare(model, values, "--shape", "4,3,{1},{0}".format(*size))
    assert actual.argmax(-1).tolist() == [0, 0, 1, 1]


def test_a_line_gives_the_same_bits_alone_and_in_a_batch(compiled, run, tiny_rec, target):
    plan = compiled(tiny_rec, "--target", target, "--no-fallback")
    lines = as_input(line_pictures(3, 112, 48))
    assert run(plan, lines)[1].tobytes() == run(plan, lines[1:2])[0].tobytes()


@FULL
@pytest.mark.parametrize("role", ["det", "rec"])
def test_the_second_export_fuses_as_well_as_the_first(ocrc, compiled, models, target, role):
    def step_count(model):
        if not (models / model).exists():
            pytest.skip(f"{models / model} is absent")
        plan = compiled(models / model, "--target", target, "--no-fallback")
        return len(ocrc.json("inspect", plan)["variants"][0]["programs"][0]["steps"])

    first = step_count(f"PP-OCRv6_small_{role}_onnx/inference.onnx")
    assert step_count(f"second_export/{role}.onnx") == first
