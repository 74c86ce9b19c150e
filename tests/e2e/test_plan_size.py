"""Plans fit an app, and what makes them small is checked like the rest of the file."""

import struct
from pathlib import Path

import numpy as np
import pytest
from graph_maker import GraphMaker
from harness import ROOT
from html_files import Html
from plan_bytes import PackedKernel, body_of, save_sealed

PHONE = ("--target", "mali-g720")


def onnx_files(models, size):
    folders = [f"PP-OCRv6_{size}_det_onnx", f"PP-OCRv6_{size}_rec_onnx"]
    files = [
        models / name / "inference.onnx" for name in [*folders, "PP-LCNet_x0_25_textline_ori_onnx"]
    ]
    return [file for file in files if file.exists()]


@pytest.mark.parametrize("size", ["tiny", pytest.param("small", marks=pytest.mark.full)])
def test_a_phones_plan_is_at_most_seven_tenths_of_its_models(compiled, models, size):
    plan = compiled(f"pp-ocrv6-{size}", *PHONE)
    assert plan.stat().st_size <= 0.7 * sum(f.stat().st_size for f in onnx_files(models, size))


def test_a_small_network_of_many_kernels_and_a_large_input_is_under_a_megabyte(ocrc):
    g = GraphMaker()
    x, channels = g.conv(g.input(1, 3, 320, 320), 3, 8, 3, stride=2), 8
    for block in range(14):
        wide, narrow = 16 + 8 * block, 12 + 2 * block
        x = g.HardSwish(g.conv(x, channels, wide))
        x = g.Relu(g.conv(x, wide, wide, 3, stride=2 if block % 4 == 0 else 1, group=wide))
        x, channels = g.conv(x, wide, narrow), narrow
    model = g.save(x)
    ocrc("compile", model, *PHONE)
    plan = ocrc.json("inspect", "model.ocrplan")
    assert Path(model).stat().st_size > 250_000
    assert sum(len(variant["pipelines"]) for variant in plan["variants"]) >= 58
    assert plan["bytes"] < 1_000_000


def test_a_self_test_fills_inputs_longer_than_those_that_it_stores(ocrc, target):
    g = GraphMaker()
    first, second = g.input(1, 8, 50, 70), g.input(1, 8, 50, 70)
    ocrc(
        "compile",
        g.save(g.MaxPool(g.Sub(first, second), kernel_shape=[5, 5], strides=[5, 5])),
        "--target",
        target,
        "--no-fallback",
    )
    stored = ocrc.json("inspect", "model.ocrplan")["bytes_by_part"]["self_tests"]
    assert stored < 4 * 8 * 50 * 70 / 2
    assert "passes its self-test" in ocrc("verify", "model.ocrplan").stdout


def test_inspect_says_where_the_bytes_go(ocrc, compiled, models):
    file = compiled("pp-ocrv6-tiny", *PHONE)
    plan = ocrc.json("inspect", file, "--html", "report.html")
    parts = plan["bytes_by_part"]
    assert sum(parts.values()) == file.stat().st_size and min(parts.values()) > 0
    as_fp16 = sum(model.stat().st_size for model in onnx_files(models, "tiny")) / 2
    as_fp16 += (ROOT / "models/script/script.onnx").stat().st_size  # which is FP16 already
    assert 0.9 * as_fp16 < parts["weights"] < as_fp16
    assert parts["steps"] < 0.1 * plan["bytes"]
    unpacked = sum(p["spirv_bytes"] for variant in plan["variants"] for p in variant["pipelines"])
    assert parts["kernels"] < unpacked / 10
    kernels = f"kernels {parts['kernels'] / 1024:.1f} KiB"
    assert kernels in ocrc("inspect", file).stdout
    assert kernels in Html(Path("report.html").read_bytes()).text


def test_inspect_counts_the_bytes_of_format_1(ocrc):
    plan = ocrc.json("inspect", ROOT / "tests/plans/format-1/network.ocrplan")
    parts = plan["bytes_by_part"]
    sizes = [p["spirv_bytes"] for variant in plan["variants"] for p in variant["pipelines"]]
    assert parts["kernels"] == sum(sizes) + 4 * len(sizes)
    assert parts["weights"] > 0 and sum(parts.values()) == plan["bytes"]


def ending_in(kind, value):
    return lambda kernel: kernel.set_tokens([*kernel.tokens()[:-1], (kind, value)])


def with_field(name, value):
    return lambda kernel: struct.pack_into("<I", kernel.body, getattr(kernel, name), value)


DAMAGE = {
    "no passage": lambda kernel: kernel.set_passages(),
    "a passage after the code": lambda kernel: kernel.set_passages(2**31, 1),
    "a passage that wraps round": lambda kernel: kernel.set_passages(1, 2**64 - 1),
    "a word too few": lambda kernel: kernel.set_tokens(kernel.tokens()[:-1]),
    "words too many": lambda kernel: kernel.set_tokens(kernel.tokens() * 2),
    "no magic number": lambda kernel: kernel.set_tokens([(0, 0), *kernel.tokens()[1:]]),
    "an absent slot": ending_in(PackedKernel.SLOT, 2**30),
    "an id before the first": ending_in(PackedKernel.RECENT_ID, 2**30),
    "no room for a header": with_field("words_field", 3),
    "a huge module": with_field("words_field", 2**32 - 1),
    "huge slots": with_field("slots_field", 2**32 - 1),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_kernel_that_does_not_unpack_is_refused(ocrc, relu_plan, damage):
    body = body_of(relu_plan)
    DAMAGE[damage](PackedKernel(body, 0))
    plan = save_sealed("bad.ocrplan", body)
    assert "is damaged" in ocrc.error("verify", plan, "--no-device")
    np.save("x.npy", np.zeros((1, 3, 4, 5), np.float32))
    assert "is damaged" in ocrc.error("run", plan, "-i", "x.npy", "-o", "y.npy")
