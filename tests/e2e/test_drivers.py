"""Compiled kernels on drivers unlike lavapipe and NVIDIA's, as the test layer simulates them."""

import json
import re
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from benchmark.agreement import largest_error
from graph_maker import GraphMaker
from harness import ROOT, SAMPLE_PAGE, SAMPLE_TEXT
from PIL import Image
from small_models import save_det, save_rec, save_relu, save_two_convs

pytestmark = pytest.mark.lavapipe
QUICKLY = {"GALLIVM_PERF": "nopt"}
BRIEFLY = ("--warm-up", "0", "--seconds", "0")
MATRIX_TARGET = ROOT / "tests/kernels/lavapipe-matrix.json"
NVIDIA, BROADCOM = 0x10DE, 0x14E4


def save_record(path, **keys):
    Path(path).write_text(json.dumps(keys))
    return path


def save_trusting_target():
    return save_record("trusting.json", extends="mali-g720", ieee_half=True)


def save_amplifier():
    """Its middle overflows FP16 for inputs of a few hundred, and its end does not."""
    g = GraphMaker()
    large = g.Relu(g.Conv(g.input(1, 64, 4, 4), np.full((8, 64, 1, 1), 8.0)))
    mixed = g.Relu(g.Conv(large, np.full((8, 8, 3, 3), 1 / 1024), pads=[1] * 4))
    return g.save(mixed)


def run_amplifier(ocrc, target, quirks):
    """Returns the relative error, and what the program said."""
    ocrc("compile", save_amplifier(), "--target", target)
    x = np.full((1, 64, 4, 4), 324, np.float32)
    np.save("x.npy", x)
    done = ocrc(
        "run", "model.ocrplan", "-i", "x.npy", "-o", "y.npy", **ocrc.simulating(HALF=quirks)
    )
    (wanted,) = onnxruntime.InferenceSession("model.onnx").run(None, {"x0": x})
    return np.abs(np.load("y.npy") / wanted - 1).max(), done.stderr


@pytest.mark.parametrize("quirks", ["toward-zero", "finite"])
def test_an_overflow_that_is_no_infinity_is_redone_in_fp32(ocrc, quirks):
    error, said = run_amplifier(ocrc, "adreno-7xx", quirks)
    assert error < 1e-5 and "not used" not in said


def test_kernels_that_count_on_infinity_fail_their_self_test_without_it(ocrc):
    error, said = run_amplifier(ocrc, save_trusting_target(), "toward-zero")
    assert error < 1e-5 and "the driver hides FP16 overflows" in said


def save_small_weights():
    """Most of them are subnormal in FP16, and one is large enough for it."""
    g = GraphMaker()
    weights = np.abs(g.weights(16, 64, 1, 1, depth=1)) * 2e-4
    weights[0, 0] = 0.004
    return g.save(g.Conv(g.input(1, 64, 8, 8), weights))


def save_small_values():
    """Half of a tensor's channels are subnormal in FP16, and the next layer makes much of them."""
    g = GraphMaker()
    scales = np.tile([1, 1e-4], 8).reshape(1, 16, 1, 1)
    small = g.Relu(
        g.Conv(g.input(1, 8, 8, 8), g.weights(16, 8, 1, 1) * scales.reshape(16, 1, 1, 1))
    )
    return g.save(g.Conv(small, g.weights(8, 16, 3, 3, depth=144) / scales / 2, pads=[1] * 4))


@pytest.mark.parametrize("save", [save_small_weights, save_small_values])
def test_flushed_subnormals_cost_no_accuracy(ocrc, save):
    ocrc("compile", save(), "--target", "apple", "--no-fallback")
    flushing = partial(ocrc, **ocrc.simulating(HALF="flush"), **QUICKLY)
    assert largest_error(flushing, Path("model.onnx"), Path("model.ocrplan")) < 2e-3


def test_kernels_that_count_on_subnormals_fail_their_self_test_without_them(ocrc):
    ocrc("compile", save_small_weights(), "--target", save_trusting_target())
    assert ocrc.json("bench", "model.ocrplan", *BRIEFLY)["variant"] == "trusting"
    flushing = ocrc.simulating(HALF="flush") | {"OCRC_CACHE_DIR": "other"}
    report = ocrc.json("bench", "model.ocrplan", *BRIEFLY, **flushing)
    assert report["variant"] == "portable"
    error, allowed = re.search(
        r"error (\S+), allowed (\S+)\)", report["passed_over"]["trusting"]
    ).groups()
    assert float(error) < 10 * float(allowed)  # under a tenth of the answer


def test_the_self_test_sees_wrong_classes_whose_scores_are_right(ocrc):
    rec = save_rec("rec.onnx", 8, {"character": "\n".join("abcdef")})
    ocrc("compile", "--det", save_det("det.onnx"), "--rec", rec, "-t", "portable", "--no-fallback")
    faulty = ocrc.simulating(WRONG_EQUALITY=1) | QUICKLY
    done = ocrc("read", "--plan", "model.ocrplan", SAMPLE_PAGE, status=1, **faulty)
    assert re.search(r'"rec" failed its self-test \(.* allowed 0\)', done.stderr)


@pytest.mark.full
@pytest.mark.parametrize("name", ["adreno-6xx", "adreno-7xx"])
def test_a_page_is_read_in_fp16_with_every_liberty_taken(ocrc, name):
    ocrc("compile", "pp-ocrv6-tiny", "--target", name, "--no-fallback", "-o", "tiny.ocrplan")
    device = ocrc.simulating(HALF="toward-zero,finite,flush") | QUICKLY
    assert ocrc("read", SAMPLE_PAGE, "--plan", "tiny.ocrplan", **device).stdout == SAMPLE_TEXT


def test_another_lane_order_under_the_same_vendor_still_gets_matrices(ocrc):
    plain = json.loads(MATRIX_TARGET.read_text()) | {"vendor_id": NVIDIA}
    lanes = {"matrix_lane_bits": ["k0", "n2", "k1", "n0", "k2", "n1"]}
    fallback = save_record("any-lanes.json", **plain)
    target = save_record("own-lanes.json", **plain, **lanes, fallback=fallback)
    ocrc("compile", save_two_convs("model.onnx"), "--target", target)
    device = ocrc.simulating(VENDOR_ID=NVIDIA) | QUICKLY
    report = ocrc.json("bench", "model.ocrplan", *BRIEFLY, **device)
    assert "failed its self-test" in report["passed_over"]["own-lanes"]
    assert report["variant"] == "any-lanes"


@pytest.mark.parametrize(
    ("settings", "first"),
    [({}, "portable"), ({"VENDOR_ID": BROADCOM}, "cpu"), ({"STORAGE_BUFFERS": 4}, "cpu")],
)
def test_the_cpu_goes_before_a_gpu_that_is_slower_or_too_small(ocrc, relu_plan, settings, first):
    board = ocrc.simulating(MEMORY="mali", **settings) | {"OCRC_DEVICE": ""}
    done = ocrc("bench", relu_plan, *BRIEFLY, "--json", **board)
    assert json.loads(done.stdout)["variant"] == first and "in place of" not in done.stderr
    variants = ocrc.json("compile", save_relu("model.onnx"), **board)["variants"]
    assert (variants[0]["target"] == "cpu") == (first == "cpu")


def test_a_slower_gpu_is_used_when_it_is_named_or_the_plan_needs_it(ocrc, relu_plan):
    board = ocrc.simulating(MEMORY="mali", VENDOR_ID=BROADCOM) | {"OCRC_DEVICE": ""}
    assert ocrc.json("bench", relu_plan, *BRIEFLY, "--device=0", **board)["variant"] == "portable"
    ocrc("compile", save_relu("model.onnx"), "--target", "videocore7", "--no-fallback")
    assert ocrc.json("bench", "model.ocrplan", *BRIEFLY, **board)["variant"] == "videocore7"


def test_with_four_storage_buffers_the_remedy_that_is_named_works(ocrc, relu_plan):
    old = ocrc.simulating(MEMORY="mali", STORAGE_BUFFERS=4)
    model = save_relu("model.onnx")
    for refused in (["bench", relu_plan], ["compile", model, "--target", "host"]):
        assert re.findall(r"--target (\w+)", ocrc.error(*refused, **old)) == ["cpu"]
    ocrc("compile", model, "--target", "cpu", **old)
    ocrc("bench", "model.ocrplan", *BRIEFLY, "--device", "cpu", **old)


@pytest.mark.full
def test_a_page_read_in_slices_is_the_same(ocrc, tiny_plan):
    """Lavapipe is slow enough for the largest steps of a dense page to be cut."""
    Image.fromarray(np.tile(Image.open(SAMPLE_PAGE).convert("L"), (4, 2))).save("dense.png")
    read = partial(ocrc.pages, "dense.png", "--plan", tiny_plan, **QUICKLY)
    (sliced,) = read(**ocrc.simulating(MEMORY="mali", CALL_LOG="calls"))
    assert "vkCmdDispatchBase" in Path("calls").read_text().split()
    assert sliced["lines"] and sliced["lines"] == read()[0]["lines"]


def test_a_batch_is_cut_between_its_items_and_keeps_its_bits(ocrc):
    """The kernel that sums for a mean has its items on the grid's second axis."""
    g = GraphMaker()
    g.save(g.GlobalAveragePool(g.conv(g.input("n", 128, 8, 8), 128, 128, 3)))
    ocrc("compile", "model.onnx", "--target", "portable")
    np.save("x.npy", g.weights(120, 128, 8, 8).astype(np.float32))
    run = partial(ocrc, "run", "model.ocrplan", "-i", "x.npy", "-o")
    run("whole.npy")
    run("sliced.npy", **ocrc.simulating(MEMORY="mali", CALL_LOG="calls"))
    assert "vkCmdDispatchBase" in Path("calls").read_text().split()
    assert (np.load("sliced.npy") == np.load("whole.npy")).all()


@pytest.mark.full
@pytest.mark.parametrize("clock", [[], ["--host-clock"]])
def test_timing_steps_sets_off_no_watchdog(ocrc, clock):
    """The layer charges all workgroups alike, so nearly all are in the heavy steps."""
    g = GraphMaker()
    x = g.Relu(g.conv(g.input(1, 8, 32, 32), 8, 256))
    for _ in range(6):
        x = g.Relu(g.conv(x, 256, 256, 3))
    ocrc("compile", g.save(g.GlobalAveragePool(x)), "--target", "portable")
    slow = ocrc.simulating(MEMORY="mali", WATCHDOG="700,500")
    report = ocrc("bench", "model.ocrplan", "--profile", *clock, *BRIEFLY, **slow).stdout
    assert "conv3x3" in report
