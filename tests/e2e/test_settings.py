"""An OCR set's settings and dictionary, from flags, inference.yml and ONNX metadata."""

from pathlib import Path

import onnx
import pytest
from frozen_models import save_bars, save_ink_finder, save_ink_reader
from harness import text_of
from small_models import save_cls, save_rec, save_relu

DET_CONFIG = """\
PreProcess:
  transform_ops:
  - DecodeImage: {img_mode: BGR}
  - NormalizeImage: {scale: 1./255., mean: [0.4, 0.5, 0.6], std: [0.2, 0.2, 0.2]}
PostProcess: {name: DBPostProcess, thresh: 0.25, box_thresh: 0.5, unclip_ratio: 2.0}
"""
REC_CONFIG = """\
PreProcess:
  transform_ops:
  - DecodeImage: {img_mode: BGR}
  - RecResizeImg: {image_shape: [3, 48, 320]}
PostProcess:
  name: CTCLabelDecode
  character_dict: [%s]
"""
CLS_CONFIG = """\
PreProcess:
  transform_ops:
  - ResizeImage: {size: [160, 80]}
  - NormalizeImage: {scale: 0.00392156862745098, mean: [0.4, 0.4, 0.4], std: [0.2, 0.2, 0.2]}
PostProcess:
  Topk: {topk: 1}
"""
COMPILE = ["compile", "--det", "det/m.onnx", "--rec", "rec/m.onnx", "--target", "portable"]


@pytest.fixture(autouse=True)
def bare_models(in_empty_folder):
    for role, save in {"det": save_ink_finder, "rec": save_ink_reader, "cls": save_cls}.items():
        Path(role).mkdir()
        save(f"{role}/m.onnx")


def add_metadata(path, **metadata):
    model = onnx.load(path)
    onnx.helper.set_model_props(model, {p.key: p.value for p in model.metadata_props} | metadata)
    onnx.save(model, path)


def facts(ocrc, *options):
    ocrc(*COMPILE, *options)
    return ocrc.json("inspect", "model.ocrplan")["provenance"]


def read_bars(ocrc, *options):
    ocrc(*COMPILE, *options)
    return text_of(ocrc.pages("--plan", "model.ocrplan", save_bars("bars.png", ["RGé"]))[0])


def test_the_usual_settings_of_every_bare_file_are_printed(ocrc):
    det, rec, cls, _ = ocrc(*COMPILE, "--cls", "cls/m.onnx").stderr.splitlines()
    assert "det/m.onnx" in det and "mean 0.485,0.456,0.406" in det and "unclip_ratio 1.5" in det
    assert "rec/m.onnx" in rec and "img_mode BGR; mean 0.5,0.5,0.5" in rec
    assert "cls/m.onnx" in cls and "usual settings" in cls


def test_a_flag_beats_the_config_which_beats_metadata(ocrc):
    add_metadata("det/m.onnx", thresh="0.10", mean="[0.3, 0.3, 0.3]")
    assert facts(ocrc).items() >= {"det.thresh": "0.1", "det.mean": "0.3,0.3,0.3"}.items()
    Path("det/inference.yml").write_text(DET_CONFIG)
    assert facts(ocrc).items() >= {"det.thresh": "0.25", "det.mean": "0.4,0.5,0.6"}.items()
    assert facts(ocrc, "--pixel-threshold", "0.35")["det.thresh"] == "0.35"
    assert ocrc.json("inspect", "model.ocrplan")["ocr"]["pixel_threshold"] == 0.35


def test_the_channel_order_reaches_the_kernels(ocrc):
    assert read_bars(ocrc) == "RGé\n"
    add_metadata("rec/m.onnx", img_mode="RGB")
    assert read_bars(ocrc) == "éGR\n"


def test_a_flag_makes_up_for_a_missing_key(ocrc):
    Path("det/inference.yml").write_text(DET_CONFIG.replace(" box_thresh: 0.5,", ""))
    message = ocrc.error(*COMPILE)
    assert "PostProcess.box_thresh is missing" in message and "--box-threshold" in message
    assert facts(ocrc, "--box-threshold", "0.7")["det.box_thresh"] == "0.7"


@pytest.mark.parametrize(
    ("right", "wrong", "key"),
    [
        ("thresh: 0.25", "thresh: 25", "PostProcess.thresh"),
        ("thresh: 0.25", "thresh: '0,25'", "PostProcess.thresh"),
        ("thresh: 0.25", "thresh: .nan", "PostProcess.thresh"),
        ("[0.2, 0.2, 0.2]", "[0.2, 0, 0.2]", "NormalizeImage.std"),
        ("[0.4, 0.5, 0.6]", "[123, 116, 103]", "NormalizeImage.mean"),
        ("1./255.", "1.0", "NormalizeImage.scale"),
        ("BGR", "GRAY", "DecodeImage.img_mode"),
        ("DBPostProcess", "EASTPostProcess", "PostProcess.name"),
    ],
)
def test_a_senseless_value_is_named(ocrc, right, wrong, key):
    Path("det/inference.yml").write_text(DET_CONFIG.replace(right, wrong))
    message = ocrc.error(*COMPILE)
    assert "det/inference.yml" in message and key in message


def test_senseless_flags(ocrc):
    assert "--det-mean" in ocrc.error(*COMPILE, "--det-mean", "0.5", status=2)
    assert "48, which rec/m.onnx fixes" in ocrc.error(*COMPILE, "--rec-height", "32", status=2)
    assert "--det-std" in ocrc.error("compile", save_relu("relu.onnx"), "--det-std", "1,1,1")


def test_a_configs_dictionary_keeps_awkward_entries(ocrc):
    Path("rec/inference.yml").write_text(REC_CONFIG % r"""'~', "\_", '''' """)
    assert read_bars(ocrc) == "~\xa0'\n"
    Path("rec/inference.yml").write_text(REC_CONFIG % "a, ~, c")
    assert "item 2" in ocrc.error(*COMPILE)


@pytest.mark.parametrize("text", ["R\rG\ré\r", "R\nG\né\n   \n"], ids=["cr", "space-listed"])
def test_rarer_ways_to_save_a_dictionary_or_a_config(ocrc, text):
    Path("det/inference.yml").write_text(DET_CONFIG)
    ocrc(*COMPILE, "-o", "plain.ocrplan")
    Path("keys.txt").write_bytes(text.encode())
    Path("det/inference.yml").write_text(DET_CONFIG, newline="\r")
    ocrc(*COMPILE, "--dict", "keys.txt")
    assert Path("model.ocrplan").read_bytes() == Path("plain.ocrplan").read_bytes()


def test_an_empty_line_inside_a_dictionary_is_named(ocrc):
    Path("keys.txt").write_text("a\n\nb\nc\n")
    assert "entry 2 is an empty line" in ocrc.error(*COMPILE, "--dict", "keys.txt")


def test_a_recogniser_that_was_trained_without_a_space(ocrc):
    Path("keys.txt").write_text("1\n2\n3\n4\n")
    assert "--use-space-char false" in ocrc.error(*COMPILE, "--dict", "keys.txt")
    assert read_bars(ocrc, "--dict", "keys.txt", "--use-space-char", "false") == "123\n"
    Path("rec/inference.yml").write_text(REC_CONFIG % "1, 2, 3, 4")
    assert read_bars(ocrc) == "123\n"
    save_rec("rec/m.onnx", 7)
    assert "has 4 entries" in ocrc.error(*COMPILE)


def test_a_classifiers_config_sizes_an_open_input(ocrc):
    model = onnx.load("cls/m.onnx")
    for side in model.graph.input[0].type.tensor_type.shape.dim[2:]:
        side.dim_param = "open"
    onnx.save(model, "cls/m.onnx")
    assert facts(ocrc, "--cls", "cls/m.onnx")["cls.width"] == "192"
    Path("cls/inference.yml").write_text(CLS_CONFIG)
    expected = {"cls.width": "160", "cls.height": "80", "cls.img_mode": "RGB"}
    assert facts(ocrc, "--cls", "cls/m.onnx").items() >= expected.items()
