"""Every built-in target's kernels, executed on lavapipe and compared with ONNX Runtime."""

import json
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from harness import ROOT, SAMPLE_PAGE, SAMPLE_TEXT
from onnx import helper
from small_models import save_model, save_relu

FULL = pytest.mark.full
TARGETS = sorted(path.stem for path in (ROOT / "compiler/targets/records").glob("*.json"))
MATRIX_TARGETS = ["amd-rdna3", "amd-rdna4", "intel-arc", "intel-xe2", "nvidia"]
# One for each way of computing that no other test runs by default.
QUICK = [("adreno-7xx", 16), ("vulkan1.0", 4), ("intel-arc", 8)]


def save_backbone(path):
    """A stem, a gated block with GELU and a residual, a pool, a concatenation and a softmax."""
    random = np.random.default_rng(0)
    nodes, constants = (
        [],
        {"half": np.float32(0.5), "one": np.float32(1), "root": np.float32(2**0.5)},
    )

    def add(operator, *inputs, **attributes):
        nodes.append(helper.make_node(operator, inputs, [f"t{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    def conv(x, inputs, outputs, size=1, **attributes):
        name, shape = f"w{len(nodes)}", (outputs, inputs, size, size)
        constants[name] = random.normal(0, (inputs * size * size) ** -0.5, shape).astype("f")
        constants[name + "b"] = random.normal(0, 0.2, outputs).astype("f")
        return add("Conv", x, name, name + "b", pads=[size // 2] * 4, **attributes)

    stem = add("Relu", conv("x", 3, 40, 3, strides=[2, 2]))
    local = conv(stem, 1, 40, 3, group=40)
    wide = conv(local, 40, 80)
    gate = add("Add", add("Erf", add("Div", wide, "root")), "one")
    block = add("Add", local, conv(add("Mul", add("Mul", wide, gate), "half"), 80, 40))
    squeezed = add("Relu", conv(add("GlobalAveragePool", block), 40, 10))
    excited = add("Mul", block, add("Sigmoid", conv(squeezed, 10, 40)))
    pooled = add("MaxPool", stem, kernel_shape=[3, 3], pads=[1] * 4)
    result = add("Softmax", conv(add("Concat", excited, pooled, axis=1), 80, 13, 3), axis=1)
    return save_model(path, nodes, {"x": ["n", 3, 24, 22]}, {result: ["n", 13, 12, 11]}, constants)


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
        assert ocrc.json("devices", **device)["subgroup_size"] == subgroup_size
    model = save_backbone("model.onnx")
    ocrc("compile", model, "--target", target, "--no-fallback")
    (variant,) = ocrc.json("inspect", "model.ocrplan")["variants"]
    assert bool(variant["requirements"]["matrix"]) == (name in MATRIX_TARGETS)

    values = np.random.default_rng(1).uniform(-2, 2, (2, 3, 24, 22)).astype("f")
    np.save("x.npy", values)
    ocrc("run", "model.ocrplan", "--input", "x.npy", "--output", "y.npy", **device)
    (expected,) = onnxruntime.InferenceSession(model).run(None, {"x": values})
    error = np.linalg.norm(np.load("y.npy") - expected) / np.linalg.norm(expected)
    assert error <= (1e-5 if variant["full_precision"] else 3e-3)


@FULL
@pytest.mark.parametrize("name", ["adreno-6xx", "adreno-7xx", "intel-arc", "vulkan1.0"])
def test_a_target_reads_the_sample_page(ocrc, name):
    target, device = on_lavapipe(ocrc, name)
    ocrc("compile", "pp-ocrv6-tiny", "--target", target, "--no-fallback", "-o", "tiny.ocrplan")
    assert ocrc("read", SAMPLE_PAGE, "--plan", "tiny.ocrplan", **device).stdout == SAMPLE_TEXT


def test_variants_share_their_weights_and_test_inputs(ocrc):
    shape = [1, 512, 16, 16]  # as large as the weights
    weights = {"w": np.random.default_rng(0).normal(0, 0.05, (512, 512, 1, 1)).astype("f")}
    node = helper.make_node("Conv", ["x", "w"], ["y"])
    save_model("model.onnx", [node], {"x": shape}, {"y": shape}, weights)

    def size(targets):
        ocrc("compile", "model.onnx", "--target", targets, "--no-fallback")
        return Path("model.ocrplan").stat().st_size

    half_weights = 2 * weights["w"].size
    assert size("mali-g720,adreno-7xx,apple") - size("mali-g720") < half_weights


@pytest.mark.parametrize(
    ("vendor", "chosen"), [(0x13B5, "mali-g720"), (0x5143, "adreno-7xx"), (0x1234, "mali-g720")]
)
def test_a_device_takes_the_variant_made_for_its_vendor(ocrc, vendor, chosen):
    ocrc("compile", save_relu("model.onnx"), "--target", "mali-g720,adreno-7xx")
    timing = ("--warm-up", "0", "--seconds", "0")
    report = ocrc.json("bench", "model.ocrplan", *timing, **ocrc.simulating(VENDOR_ID=vendor))
    assert report["variant"] == chosen
