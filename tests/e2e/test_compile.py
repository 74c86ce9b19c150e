"""`ocrc compile` and `ocrc inspect`: options, settings and reproducible plans."""

import hashlib
import json
import re
import shutil
from pathlib import Path

import pytest
from device_lists import NO_DEVICE
from harness import ROOT, SAMPLE_PAGE
from small_models import save_det, save_rec, save_relu

ENTRIES = ["a", " ", "\u3000", "é", "字"]


@pytest.fixture
def small_set():
    det, rec = save_det("det.onnx"), save_rec("rec.onnx", len(ENTRIES) + 2)
    Path("keys.txt").write_text("\n".join(ENTRIES) + "\n", encoding="utf-8")
    return ["compile", "--det", det, "--rec", rec, "--dict", "keys.txt", "-t", "portable"]


def targets_in(ocrc):
    return [variant["target"] for variant in ocrc.json("inspect", "model.ocrplan")["variants"]]


def test_variants_follow_the_targets_and_end_with_the_fallbacks(ocrc):
    ocrc("compile", save_relu("model.onnx"), "--target", "nvidia,mali-g720")
    assert targets_in(ocrc) == ["nvidia", "mali-g720", "nvk", "portable", "cpu"]
    ocrc("compile", "--target", "mali-g720", "model.onnx", "--no-fallback")
    assert targets_in(ocrc) == ["mali-g720"]
    ocrc("compile", "--target", "cpu", "model.onnx")
    assert targets_in(ocrc) == ["cpu"]


def test_a_named_target_needs_no_gpu(ocrc):
    ocrc("compile", save_relu("model.onnx"), "--target", "mali-g720", **NO_DEVICE)
    assert targets_in(ocrc) == ["mali-g720", "portable", "cpu"]


@pytest.mark.parametrize(("precision", "full"), [("fp16", False), ("fp32", True)])
def test_precision(ocrc, precision, full):
    ocrc("compile", save_det("det.onnx"), "-t", "mali-g720", "--precision", precision)
    assert ocrc.json("inspect", "model.ocrplan")["variants"][0]["full_precision"] == full


def test_shape_fixes_an_open_input(ocrc):
    ocrc("compile", save_det("det.onnx"), "-t", "portable", "--shape", "x=1,3,7,9")
    text = ocrc("inspect", "model.ocrplan").stdout
    assert "input x [N, 3, 7, 9]" in text
    assert "output y [N, 1, 7, 9]" in text


def test_a_dump_goes_to_standard_output(ocrc):
    usage = ocrc("compile", "--help").stdout
    first_pass = usage.split("--dump-after")[1].split("{")[1].split(",")[0]
    done = ocrc("compile", save_det("det.onnx"), "-t", "portable", "--dump-after", first_pass)
    assert "conv" in done.stdout.lower()


def test_a_plan_is_the_same_from_any_folder_and_with_any_line_ends(ocrc, models, tiny_plan):
    shutil.copytree(models, "moved", ignore=shutil.ignore_patterns("*small*", "second_export"))
    for config in Path("moved").glob("*/inference.yml"):
        config.write_bytes(b"\xef\xbb\xbf" + config.read_bytes().replace(b"\n", b"\r\n"))
    ocrc("compile", "pp-ocrv6-tiny", "--target", "portable", OCRC_MODEL_DIR="moved")
    assert Path("model.ocrplan").read_bytes() == tiny_plan.read_bytes()


def test_inspect_shows_settings_and_sources(ocrc, tiny_plan, tiny_det):
    plan = ocrc.json("inspect", tiny_plan)
    assert plan["ocr"] == {
        "classes": 6906,
        "pixel_threshold": 0.2,
        "box_threshold": 0.4,
        "unclip_ratio": 1.4,
        "squeeze": 0.85,
    }
    assert plan["provenance"]["det.sha256"] == hashlib.sha256(tiny_det.read_bytes()).hexdigest()
    assert not any("/" in value for value in plan["provenance"].values())
    variant, _ = plan["variants"]
    text = ocrc("inspect", tiny_plan, "--steps").stdout
    assert f"variant portable: FP32, {len(variant['pipelines'])} pipelines" in text
    for program in variant["programs"]:
        assert f"{program['name']}: {len(program['steps'])} steps" in text
        assert program["steps"][-1]["label"] in text


def test_bare_models_get_the_usual_settings_and_a_note(ocrc, small_set):
    assert "usual settings" in ocrc(*small_set, "--squeeze", "0.7").stderr
    settings = ocrc.json("inspect", "model.ocrplan")["ocr"]
    assert list(settings.values()) == [len(ENTRIES) + 2, 0.3, 0.6, 1.5, 0.7]


@pytest.mark.parametrize(
    "text",
    [
        "\r\n".join(ENTRIES) + "\r\n",
        "\ufeff" + "\n".join(ENTRIES),
        "\n\n" + "\n".join(ENTRIES) + "\n\n",
        "  \n".join(ENTRIES) + "\n",
    ],
    ids=["crlf", "bom-and-no-final-newline", "empty-lines", "trailing-spaces"],
)
def test_a_dictionary_gives_the_same_plan_however_it_was_saved(ocrc, small_set, text):
    ocrc(*small_set, "-o", "plain.ocrplan")
    Path("keys.txt").write_bytes(text.encode())
    ocrc(*small_set)
    assert Path("model.ocrplan").read_bytes() == Path("plain.ocrplan").read_bytes()


def test_the_dictionary_may_be_in_the_models_metadata(ocrc, small_set):
    ocrc(*small_set, "-o", "plain.ocrplan")
    rec = save_rec("own.onnx", len(ENTRIES) + 2, {"character": "\n".join(ENTRIES)})
    ocrc("compile", "--det", "det.onnx", "--rec", rec, "-t", "portable")
    plans = [ocrc.json("inspect", plan) for plan in ("plain.ocrplan", "model.ocrplan")]
    assert len({plan["provenance"]["dictionary.sha256"] for plan in plans}) == 1


def test_calibration_pictures_are_read(ocrc, small_set):
    Path("pictures").mkdir()
    shutil.copy(SAMPLE_PAGE, "pictures")
    ocrc(*small_set, "-t", "mali-g720", "--calibrate", "pictures")
    assert "mali-g720" in targets_in(ocrc)
    Path("pictures/bad.png").write_text("no picture at all")
    assert "bad.png" in ocrc.error(*small_set, "--calibrate", "pictures")


def test_every_tuned_tile_of_tiny_is_still_a_tile(ocrc):
    record = json.loads((ROOT / "compiler/targets/records/nvidia.json").read_text())
    options = ["--target", "nvidia", "--no-fallback", "--dump-after", "select_kernels"]
    listing = ocrc("compile", "pp-ocrv6-tiny", *options).stdout.split("program cls")[0]
    chosen = dict(re.findall(r"^  (.+) = ([^|\n]+?)(?: \||$)", listing, re.MULTILINE))
    assert len(chosen) > 40
    assert chosen == {key: record["tiles"].get(key) for key in chosen}
