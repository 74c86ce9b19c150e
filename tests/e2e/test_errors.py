"""Bad input gives one message that names the fault, a non-zero exit and no partial file."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from harness import SAMPLE_PAGE, SAMPLE_TEXT
from onnx import helper
from small_models import save_det, save_model, save_rec, save_relu


@pytest.mark.parametrize(
    "arguments",
    [
        ["read", "absent"],
        ["read", "--plan", "absent", SAMPLE_PAGE],
        ["compile", "absent"],
        ["compile", "--det", "absent", "--rec", "absent", "-t", "portable"],
        ["inspect", "absent"],
        ["run", "plan", "-i", "absent", "-o", "y.npy"],
        ["bench", "absent", "--networks"],
    ],
    ids=lambda arguments: "".join(map(str, arguments[:2])),
)
def test_a_missing_file(ocrc, arguments):
    assert "absent" in ocrc.error(*arguments)


def test_a_plan_with_an_empty_name(ocrc):
    assert "Check the path" in ocrc.sibling("ocrc-device").error("test", "")


def test_a_file_that_is_no_picture(ocrc):
    Path("scan.png").write_bytes(b"just some words, at length")
    message = ocrc.error("read", "scan.png")
    assert "scan.png: not a picture" in message and "JPEG" in message


def test_a_name_after_two_dashes_is_no_option(ocrc):
    names = ["[a,b].png", "[c]", "[]", "[[dd]]", "-d.png", "--json", "[e,f]"]
    errors = ocrc("read", *names[:4], "--", *names[4:], status=1).stderr
    assert all(f"{name}:" in errors for name in names), errors


def test_a_folder_without_pictures(ocrc):
    assert "no pictures" in ocrc.error("read", ".")


@pytest.mark.parametrize("length", [0, 3, 100_000])
def test_a_broken_onnx_file_leaves_an_old_plan_alone(ocrc, tiny_det, length):
    Path("broken.onnx").write_bytes(tiny_det.read_bytes()[:length])
    Path("model.ocrplan").write_text("old")
    assert "broken.onnx" in ocrc.error("compile", "broken.onnx", "-t", "portable")
    assert Path("model.ocrplan").read_text() == "old"


def test_an_unsupported_node(ocrc):
    node = helper.make_node("Det", ["x"], ["y"], name="determinant.7")
    model = save_model("odd.onnx", [node], {"x": [1, 3, 4, 4]}, {"y": [1, 3]})
    message = ocrc.error("compile", model, "-t", "portable")
    assert "determinant.7" in message and "Det" in message


def test_a_dictionary_of_the_wrong_size(ocrc, tiny_det, tiny_rec):
    Path("keys.txt").write_text("".join(f"{chr(48 + i)}\n" for i in range(52)))
    files = ["--det", tiny_det, "--rec", tiny_rec, "--dict", "keys.txt"]
    message = ocrc.error("compile", *files, "-t", "portable")
    assert "52" in message and ("6904" in message or "6906" in message)


def test_no_dictionary_or_one_that_is_not_utf_8(ocrc):
    command = ["compile", "--det", save_det("d.onnx"), "--rec", save_rec("r.onnx", 4), "-tportable"]
    assert "--dict" in ocrc.error(*command)
    Path("keys.txt").write_text("a\né\n", encoding="latin-1")
    assert "line 2 of the dictionary is not UTF-8" in ocrc.error(*command, "--dict", "keys.txt")


def test_a_config_that_lacks_a_key(ocrc, tiny_det, tiny_rec):
    config = tiny_det.with_suffix(".yml").read_text()
    Path("inference.yml").write_text(config.replace("  unclip_ratio: 1.4\n", ""))
    files = ["--det", shutil.copy(tiny_det, "."), "--rec", tiny_rec]
    assert "PostProcess.unclip_ratio is missing" in ocrc.error("compile", *files, "-t", "portable")


def test_unknown_names_list_the_known_ones(ocrc):
    assert "pp-ocrv6-tiny" in ocrc.error("read", "--model", "tiny", SAMPLE_PAGE)
    assert "pp-ocrv6-tiny" in ocrc.error("compile", "pp-ocrv6-tinny")
    assert "mali-g720" in ocrc.error("compile", save_relu("model.onnx"), "--target", "mali")


def test_a_model_folder_that_lacks_a_file(ocrc):
    message = ocrc.error("compile", "pp-ocrv6-tiny", "-t", "portable", OCRC_MODEL_DIR="own")
    assert "own/PP-OCRv6_tiny_det_onnx/inference.onnx is missing" in message


@pytest.mark.parametrize("shape", ["y=1,3,4,5", "x=1,3,,5", "x=1x3x4x5", "x=1,3,-4,5"])
def test_a_malformed_shape(ocrc, shape):
    assert shape in ocrc.error("compile", save_relu("m.onnx"), "-t", "portable", "--shape", shape)


def test_an_output_that_cannot_be_written(ocrc, tiny_plan):
    message = ocrc.error("compile", save_relu("m.onnx"), "-t", "portable", "-o", "no/plan")
    assert "no/plan cannot be written" in message
    with Path("/dev/full").open("w") as full:
        assert "standard output" in ocrc.error(
            "read", "--plan", tiny_plan, SAMPLE_PAGE, stdout=full
        )


@pytest.mark.parametrize(
    "command",
    [
        "inspect plan --html ./plan",
        "run plan -i x.npy -o ./plan",
        "run plan -i x.npy -o ./x.npy",
        "bench plan --profile --trace ./plan",
    ],
)
def test_an_input_is_never_overwritten(ocrc, relu_plan, command):
    shutil.copy(relu_plan, "plan")
    np.save("x.npy", np.zeros((1, 3, 4, 5), np.float32))
    assert "also an input" in ocrc.error(*command.split())


def test_a_damaged_plan(ocrc, tiny_plan):
    content = bytearray(tiny_plan.read_bytes())
    content[len(content) // 2] ^= 1
    Path("bad.ocrplan").write_bytes(content)
    assert "damaged" in ocrc.error("inspect", "bad.ocrplan")
    assert "damaged" in ocrc.error("read", "--plan", "bad.ocrplan", SAMPLE_PAGE)
    assert "plan" in ocrc.error("inspect", SAMPLE_PAGE)


def test_the_wrong_kind_of_plan(ocrc, tiny_plan, relu_plan):
    np.save("x.npy", np.zeros((1, 3, 4, 5), np.float32))
    assert "ocrc read" in ocrc.error("run", tiny_plan, "-i", "x.npy", "-o", "y.npy")
    assert "ocrc run" in ocrc.error("read", "--plan", relu_plan, SAMPLE_PAGE, SAMPLE_PAGE)


def test_no_vulkan_loader(ocrc):
    library = ocrc.path.parent / "tests/tools/libhide_vulkan_loader.so"
    if not library.exists():
        pytest.skip(f"{library} is absent")
    machine = {"LD_PRELOAD": library, "OCRC_DEVICE": None}
    assert ocrc("read", "--model", "pp-ocrv6-tiny", SAMPLE_PAGE, **machine).stdout == SAMPLE_TEXT
    ocrc("compile", "latin-mini", "--target", "portable", "--no-fallback")
    message = ocrc.error("read", "--plan", "model.ocrplan", SAMPLE_PAGE, **machine)
    assert "Vulkan loader" in message and "install" in message.lower()


@pytest.mark.parametrize(
    "arguments",
    [["read"], ["read", "a.png", "--format", "xml"], ["compile", "--det", "d.onnx"], ["reed"]],
    ids=" ".join,
)
def test_wrong_usage_points_to_the_help(ocrc, arguments):
    assert "--help" in ocrc.error(*arguments, status=2)
