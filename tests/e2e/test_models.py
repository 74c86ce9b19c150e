"""PP-OCRv4 and v5, from their untouched exports."""

import json
from difflib import SequenceMatcher
from pathlib import Path
from unicodedata import normalize

import numpy as np
import onnx
import onnxruntime
import pytest
from harness import SAMPLE_PAGE, SAMPLE_TEXT, text_of
from PIL import Image


def files_of(models, name):
    cls = "older_cls" if name == "v4_mobile" else name
    folders = {"det": name, "rec": name, "cls": cls}
    return {role: models / folder / f"{role}.onnx" for role, folder in folders.items()}


def flags_of(models, name):
    return [word for role, file in files_of(models, name).items() for word in (f"--{role}", file)]


def hard_pictures():
    """The ones that are known to drive activations up."""
    flat = np.zeros((192, 256), np.uint8)
    stripes = np.indices(flat.shape).astype(np.uint8) % 2 * 255
    for number, pixels in enumerate([flat, flat + 255, *stripes]):
        Image.fromarray(pixels).save(f"{number}.png")
        yield f"{number}.png"


def test_the_sums_that_overflow_fp16_in_v5_are_wide(ocrc, models):
    ocrc("compile", *flags_of(models, "v5_mobile"), "--target", "mali-g720", "--no-fallback")
    (variant,) = ocrc.json("inspect", "model.ocrplan")["variants"]
    det, rec, *_ = (
        [layer["kind"] for layer in each["always_wide"]] for each in variant["programs"]
    )
    assert (det.count("mean"), rec.count("layer_norm"), rec.count("attention")) == (10, 5, 2)
    assert not variant["full_precision"]


@pytest.mark.full
@pytest.mark.parametrize("name", ["v4_mobile", "v5_mobile"])
def test_fp16_reads_as_fp32_does(ocrc, compiled, models, name):
    page = Image.new("L", (1024, 768), "white")
    for row in range(4):
        page.paste(Image.open(SAMPLE_PAGE), (40 + 150 * row, 20 + 180 * row))
    page.save("page.png")
    pictures = [SAMPLE_PAGE, "page.png", *hard_pictures()]

    def read(target):
        # With no fallback, an overflow is an error.
        plan = compiled(*flags_of(models, name), "--target", target, "--no-fallback")
        pages = ocrc.pages("--plan", plan, *pictures)
        assert all(0 <= line["score"] <= 1 for page in pages for line in page["lines"])
        return "\f".join(map(text_of, pages))

    half, full = read("mali-g720"), read("portable")
    assert SequenceMatcher(None, half, full, autojunk=False).ratio() >= 0.995
    # v4 was trained on Chinese, so it seldom writes a space, and its commas may be wide.
    assert "".join(normalize("NFKC", full).split("\f")[0].split()) == "".join(SAMPLE_TEXT.split())


@pytest.mark.full
@pytest.mark.parametrize("name", ["v4_mobile", "v5_mobile"])
def test_every_layer_verifies(ocrc, compiled, models, name):
    plan = compiled(*flags_of(models, name), "--target", "mali-g720", "--no-fallback")
    files = [f"--against={file}" for file in files_of(models, name).values()]
    assert ocrc("verify", plan, *files).stdout.count("agree with") == 3


@pytest.mark.full
def test_v5s_dictionary_file_gives_the_same_plan_as_its_metadata(compiled, models):
    options = [*flags_of(models, "v5_mobile"), "--target", "portable", "--no-fallback"]
    with_file = compiled(*options, "--dict", models / "v5_mobile/keys.txt")
    assert with_file.read_bytes() == compiled(*options).read_bytes()


@pytest.mark.full
def test_the_page_classifier_is_a_network_and_no_cls(ocrc, compiled, models, target):
    model = models / "page_orientation/model.onnx"
    page = Image.open(SAMPLE_PAGE).convert("RGB").crop((0, 0, 150, 150)).resize((224, 224))
    turns = np.stack([np.rot90(page, -turn) for turn in range(4)]).transpose(0, 3, 1, 2)
    x = ((turns / 255 - 0.45) / 0.225).astype(np.float32, order="C")
    np.save("x.npy", x)
    ocrc("run", compiled(model, "--target", target, "--no-fallback"), "-i", "x.npy", "-o", "y.npy")
    (expected,) = onnxruntime.InferenceSession(model).run(None, {"x": x})
    np.testing.assert_allclose(np.load("y.npy"), expected, atol=0.01)
    assert expected.argmax(1).tolist() == [0, 1, 2, 3]
    as_cls = [*flags_of(models, "v4_mobile")[:4], "--cls", model, "-t", "portable"]
    assert "two classes" in ocrc.error("compile", *as_cls)


@pytest.mark.full
@pytest.mark.parametrize(("role", "shape"), [("det", (1, 3, 64, 96)), ("rec", (2, 3, 48, 64))])
def test_the_shapes_of_v5s_server_networks(ocrc, role, shape):
    pytest.importorskip("transformers.models.pp_ocrv5_server_det")
    model = pytest.importorskip("server_models").save_server_model(f"{role}.onnx", role)
    x = np.random.default_rng(0).normal(size=shape).astype(np.float32)
    np.save("x.npy", x)
    ocrc("compile", model, "--target", "portable", "--shape", ",".join(map(str, shape)))
    ocrc("run", "model.ocrplan", "-i", "x.npy", "-o", "y.npy")
    (expected,) = onnxruntime.InferenceSession(model).run(None, {"x": x})
    assert np.linalg.norm(np.load("y.npy") - expected) < 0.01 * np.linalg.norm(
        expected - expected.mean()
    )


@pytest.mark.full
def test_v5s_recogniser_with_a_head_and_a_config_for_another_alphabet(ocrc, models):
    """That is how a language recogniser or a fine-tuned copy differs from the stock one."""
    model = onnx.load(models / "v5_mobile/rec.onnx")
    entries = model.metadata_props.pop().value.rstrip("\n").split("\n")
    kept = [i for i, entry in enumerate(entries) if entry.isascii() or entry in SAMPLE_TEXT]
    classes = [0, *(i + 1 for i in kept), len(entries) + 1]
    attributes = (attribute.t for node in model.graph.node for attribute in node.attribute)
    for tensor in [*model.graph.initializer, *attributes]:
        if len(entries) + 2 in tensor.dims[-1:]:
            values = onnx.numpy_helper.to_array(tensor)[..., classes]
            tensor.CopyFrom(onnx.numpy_helper.from_array(values, tensor.name))
    onnx.save(model, "inference.onnx")
    config = (models / "PP-OCRv6_tiny_rec_onnx/inference.yml").read_text(encoding="utf-8")
    head, key, _ = config.partition("character_dict:")
    listed = json.dumps([entries[i] for i in kept])
    Path("inference.yml").write_text(f"{head}{key} {listed}\n")
    det = models / "v5_mobile/det.onnx"
    ocrc("compile", "--det", det, "--rec", "inference.onnx", "--target", "mali-g720")
    assert ocrc.json("inspect", "model.ocrplan")["ocr"]["classes"] == len(classes) < 200
    (page,) = ocrc.pages("--plan", "model.ocrplan", SAMPLE_PAGE)
    assert SequenceMatcher(None, text_of(page), SAMPLE_TEXT).ratio() >= 0.97
