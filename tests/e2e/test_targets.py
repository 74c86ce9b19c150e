"""Every built-in target's kernels, executed on lavapipe and compared with ONNX Runtime."""

import json
from functools import partial
from pathlib import Path

import pytest
from benchmark.agreement import largest_error
from graph_maker import GraphMaker
from harness import ROOT, SAMPLE_PAGE, SAMPLE_TEXT
from small_models import save_relu

FULL = pytest.mark.full
TARGETS = sorted(path.stem for path in (ROOT / "compiler/targets/records").glob("*.json"))
MATRIX_TARGETS = ["amd-rdna3", "amd-rdna4", "intel-arc", "intel-xe2", "nvidia", "nvk"]
# One for each way of computing that no other test runs by default.
QUICK = [("adreno-7xx", 16), ("vulkan1.0", 4), ("intel-arc", 8)]


def save_backbone():
    """A stem, a gated block with GELU and a residual, a pool, a concatenation and a softmax."""
    g = GraphMaker(opset=13)
    stem = g.Relu(g.conv(g.input("n", 3, 24, 22), 3, 40, 3, 2))
    local = g.conv(stem, 40, 40, 3, group=40)
    wide = g.conv(local, 40, 80)
    gelu = g.Mul(g.Mul(wide, g.Add(g.Erf(g.Div(wide, 2**0.5)), 1.0)), 0.5)
    block = g.Add(local, g.conv(gelu, 80, 40))
    squeezed = g.Relu(g.conv(g.GlobalAveragePool(block), 40, 10))
    excited = g.Mul(block, g.Sigmoid(g.conv(squeezed, 10, 40)))
    pooled = g.MaxPool(stem, kernel_shape=[3, 3], pads=[1] * 4)
    return g.save(g.Softmax(g.conv(g.Concat(excited, pooled, axis=1), 80, 13, 3), axis=1))


def on_lavapipe(ocrc, target, subgroup_size=8):
    """Returns the --target to compile for, and the variables that make lavapipe act as it."""
    record = json.loads(ocrc("targets", target).stdout)
    assert ("matrix" in record) == (target in MATRIX_TARGETS)
    settings = {}
    if not record.get("float16_arithmetic"):
        settings["NO_FLOAT16"] = 1
    if record["vulkan_minor"] == 0:
        settings["VULKAN_1_0"] = 1
    if "matrix" in record:
        half = "+half" if record.get("half_accumulator", True) else ""
        settings["MATRIX_SHAPES"] = "x".join(map(str, record["matrix"])) + half
        # Lavapipe's matrices have 8 lanes, each of which then holds more; its tanh is not one step.
        lanes = {"subgroup_size": 8, "registers": 400, "matrix_lane_bits": None, "half_tanh": False}
        least_code = {"instruction_cost": 10**7, "tiles": None, "max_shared_bytes": 32768}
        Path(f"{target}.json").write_text(json.dumps({"extends": target} | lanes | least_code))
        target += ".json"
    speed = {"LP_NATIVE_VECTOR_WIDTH": 32 * subgroup_size, "GALLIVM_PERF": "nopt"}
    # Its cache hands code for one vector width to another, which then crashes.
    return target, ocrc.simulating(**settings) | speed | {"MESA_SHADER_CACHE_DISABLE": "true"}


@pytest.mark.lavapipe
@pytest.mark.parametrize(
    ("name", "subgroup_size"),
    [
        pytest.param(name, size, marks=[] if (name, size) in QUICK else FULL)
        for name in TARGETS
        for size in ([8] if name in MATRIX_TARGETS else [4, 8, 16])
    ],
)
def test_a_target_agrees_with_the_oracle(ocrc, name, subgroup_size):
    target, device = on_lavapipe(ocrc, name, subgroup_size)
    if name != "vulkan1.0":
        assert ocrc.device_facts(**device)["subgroup_size"] == subgroup_size
    model = save_backbone()
    ocrc("compile", model, "--target", target, "--no-fallback")
    (variant,) = ocrc.json("inspect", "model.ocrplan")["variants"]
    assert bool(variant["requirements"]["matrix"]) == (name in MATRIX_TARGETS)

    error = largest_error(partial(ocrc, **device), Path(model), Path("model.ocrplan"), 2)
    assert error <= (1e-5 if variant["full_precision"] else 3e-3)


@FULL
@pytest.mark.lavapipe
@pytest.mark.parametrize("name", ["adreno-6xx", "adreno-7xx", "intel-arc", "vulkan1.0"])
def test_a_target_reads_the_sample_page(ocrc, name):
    target, device = on_lavapipe(ocrc, name)
    ocrc("compile", "pp-ocrv6-tiny", "--target", target, "--no-fallback", "-o", "tiny.ocrplan")
    assert ocrc("read", SAMPLE_PAGE, "--plan", "tiny.ocrplan", **device).stdout == SAMPLE_TEXT


def test_variants_share_their_weights_and_test_inputs(ocrc):
    g = GraphMaker()
    g.save(g.conv(g.input(1, 512, 16, 16), 512, 512))  # an input as large as the weights

    def size(targets):
        ocrc("compile", "model.onnx", "--target", targets, "--no-fallback")
        return Path("model.ocrplan").stat().st_size

    half_weights = 2 * 512 * 512
    assert size("mali-g720,adreno-7xx,apple") - size("mali-g720") < half_weights


@pytest.mark.parametrize(
    ("vendor", "chosen"), [(0x13B5, "mali-g720"), (0x5143, "adreno-7xx"), (0x1234, "mali-g720")]
)
def test_a_device_takes_the_variant_made_for_its_vendor(ocrc, vendor, chosen):
    ocrc("compile", save_relu("model.onnx"), "--target", "mali-g720,adreno-7xx")
    timing = ("--warm-up", "0", "--seconds", "0")
    report = ocrc.json("bench", "model.ocrplan", *timing, **ocrc.simulating(VENDOR_ID=vendor))
    assert report["variant"] == chosen
