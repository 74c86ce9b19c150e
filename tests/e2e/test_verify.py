"""`ocrc verify`: the file alone, its self-tests on a device, and each layer beside a model."""

import json
import struct
from pathlib import Path

import pytest
from device_lists import NO_DEVICE
from frozen_models import save_ink_finder, save_ink_reader
from graph_maker import GraphMaker
from layered_models import save_layers
from plan_bytes import PackedKernel, body_of, save_sealed
from small_models import save_cls, save_det, save_relu


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return save_layers(tmp_path_factory.mktemp("layers") / "layers.onnx")


@pytest.fixture(scope="module")
def plan(compiled, model):
    return compiled(model, "--target", "mali-g720")


@pytest.fixture(scope="module")
def exact_plan(compiled, model):
    """A portable variant that was asked for has weights of its own, which are not rounded."""
    return compiled(model, "--target", "mali-g720,portable")


def programs_of(report):
    return [program for variant in report["variants"] for program in variant["programs"]]


def steps_of(ocrc, plan):
    return ocrc.json("inspect", plan)["variants"][0]["programs"][0]["steps"]


def test_integrity_needs_no_device(ocrc, plan, model):
    said = ocrc("verify", plan, **NO_DEVICE).stdout
    assert "is intact" in said and "portable: not run, since the device lacks Vulkan" in said
    assert ocrc.json("verify", plan, "--no-device") == {"ok": True, "device": None, "variants": []}
    ocrc("compile", model, "--target", "mali-g720", "--no-fallback")
    ocrc("verify", "model.ocrplan", **NO_DEVICE)
    ocrc("verify", "model.ocrplan", "--against", model, status=1, **NO_DEVICE)


def test_damage_is_found(ocrc, plan):
    content = bytearray(plan.read_bytes())
    content[len(content) // 2] ^= 1
    Path("bad.ocrplan").write_bytes(content)
    assert "checksum" in ocrc.error("verify", "bad.ocrplan", **NO_DEVICE)


def test_an_invalid_kernel_is_found(ocrc, plan):
    body = body_of(plan)
    kernel = PackedKernel(body, 0)
    kernel.set_tokens([*kernel.tokens()[:-1], (kernel.LITERAL, 0)])
    assert "is not valid SPIR-V" in ocrc.error("verify", save_sealed("bad.ocrplan", body))


def test_live_tensors_that_overlap_are_found(ocrc, plan):
    buffers = ocrc.json("inspect", plan)["variants"][0]["programs"][0]["buffers"]
    high = max(buffers, key=lambda buffer: buffer["offset"])

    def binding(offset):
        return struct.pack("<4I", 4, high["buffer"], offset, high["bytes"])

    body = body_of(plan).replace(binding(high["offset"]), binding(0))
    assert "overlap while both are live" in ocrc.error("verify", save_sealed("bad.ocrplan", body))


def test_every_stored_layer_agrees_with_its_own_model(ocrc, plan, exact_plan, model):
    for fallback in programs_of(ocrc.json("verify", plan, "--against", model))[1:]:
        assert fallback["steps_compared"] > 0 and fallback["largest_error"] < 1e-2
    report = ocrc.json("verify", exact_plan, "--against", model)
    half, full, _ = programs_of(report)
    assert half["steps_compared"] == sum(bool(step["result"]) for step in steps_of(ocrc, plan)) > 5
    assert report["ok"] and half["is_source"] and half["steps_unmatched"] == 0
    assert full["largest_error"] < 1e-5 < half["largest_error"] < 1e-2


def test_a_normalisation_over_an_open_size_is_no_false_alarm(ocrc):
    g = GraphMaker(17)
    x = g.conv(g.input(1, 3, "h", "w"), 3, 8, 3, stride=2)
    model = g.save(g.InstanceNormalization(x, g.weights(8), g.weights(8)))
    ocrc("compile", model, "--target", "mali-g720", "--no-fallback")
    (program,) = programs_of(ocrc.json("verify", "model.ocrplan", "--against", model))
    assert program["largest_error"] < 0.01


@pytest.mark.parametrize("layer", ["stem", "right", "mix", "head"])
def test_the_first_layer_with_other_weights_is_named(ocrc, exact_plan, layer):
    other = save_layers("other.onnx", {layer: 1.03, "head": 1.02})
    options = ["--against", other, "--variant", "portable", "--json"]
    done = ocrc("verify", exact_plan, *options, status=1)
    (program,) = programs_of(json.loads(done.stdout))
    assert program["divergence"]["nodes"][0] == layer
    assert f"from [{layer}" in done.stderr and "SHA-256 differs" in done.stderr


def test_a_driver_that_computes_wrongly_fails_the_self_test(ocrc, plan):
    wrong = ocrc.simulating(WRONG_KERNELS=",".join(map(str, range(40))))
    done = ocrc("verify", plan, status=1, **wrong)
    assert done.stdout.count("FAILED") == 2 and "--against" in done.stderr


def test_the_layer_of_a_wrong_kernel_is_named(ocrc, plan, model):
    step = next(step for step in steps_of(ocrc, plan) if "mix" in step["nodes"])
    body = body_of(plan)
    kernel = PackedKernel(body, int(step["pipeline"].split(".")[1]))
    add, subtract = ((kernel.INSTRUCTION, 16 * opcode + 5) for opcode in (129, 131))
    kernel.set_tokens(subtract if token == add else token for token in kernel.tokens())
    done = ocrc("verify", save_sealed("wrong.ocrplan", body), "--against", model, status=1)
    assert "in variant mali-g720" in done.stderr and "from [mix" in done.stderr
    assert "portable, network: passes" in done.stdout


def test_outputs_are_compared_when_no_layer_has_a_counterpart(ocrc, plan):
    names = {name: name.upper() for name in ["stem_relu", "left_relu", "right_gate", "mix", "head"]}
    renamed = save_layers("renamed.onnx", names=names)
    assert "have no counterpart" in ocrc("verify", plan, "--against", renamed).stdout
    changed = save_layers("changed.onnx", {"head": 2}, names)
    assert 'output "head"' in ocrc("verify", plan, "--against", changed, status=1).stderr


def test_a_variant_that_does_not_fit_is_passed_over(ocrc, plan):
    device = ocrc.simulating(NO_FLOAT16=1)
    said = ocrc("verify", plan, **device).stdout
    assert "mali-g720: not run" in said and "portable, network: passes" in said
    assert "nothing" in ocrc("verify", plan, "--variant", "mali-g720", status=1, **device).stderr


def test_another_model_is_refused(ocrc, plan):
    for other in [save_relu("relu.onnx"), save_det("det.onnx"), "pp-ocrv6-tiny"]:
        assert "compiled from" in ocrc.error("verify", plan, "--against", other, "--json")
    assert "absent.onnx" in ocrc.error("verify", plan, "--against", "absent.onnx", "--json")


def test_an_ocr_sets_files_find_their_roles_and_its_settings(ocrc):
    det, rec, cls = save_ink_finder("d.onnx"), save_ink_reader("r.onnx"), save_cls("c.onnx")
    settings = ["--rec-img-mode", "RGB", "--det-mean", "0.1,0.2,0.9"]
    ocrc("compile", "--det", det, "--rec", rec, "--cls", cls, "-t", "portable", *settings)
    files = ["--against", cls, "--against", det, "--against", rec]
    programs = programs_of(ocrc.json("verify", "model.ocrplan", *files))
    assert {p["name"]: p["against"] for p in programs} == {"det": det, "rec": rec, "cls": cls}
    other = ocrc("verify", "model.ocrplan", "--against", save_det("other.onnx"), status=1)
    assert '"det" first diverges from other.onnx' in other.stderr


@pytest.mark.full
def test_a_named_set(ocrc, compiled, target):
    plan = compiled("pp-ocrv6-tiny", "--target", target, "--no-fallback")
    for program in programs_of(ocrc.json("verify", plan, "--against", "pp-ocrv6-tiny")):
        assert program["steps_compared"] > 15 and program["steps_unmatched"] == 0
