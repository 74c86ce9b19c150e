"""`ocrc read`: its output, many files, and the plans that it keeps."""

import os
import shutil
from pathlib import Path

import pytest
from harness import SAMPLE_PAGE, SAMPLE_TEXT, text_of
from PIL import Image

LINES = SAMPLE_TEXT.splitlines(keepends=True)


def save_line(path, row):
    Path(path).parent.mkdir(exist_ok=True, parents=True)
    Image.open(SAMPLE_PAGE).crop((0, 9 + 35 * row, 320, 44 + 35 * row)).save(path)
    return path


def test_the_validation_layer_is_at_work(ocrc):
    if not ocrc.validate:
        pytest.skip("--no-validation was given")
    ocrc("devices")
    assert ocrc.validation_log.exists(), "install the layer, or give --no-validation"


@pytest.mark.parametrize(
    "model", ["pp-ocrv6-tiny", pytest.param("pp-ocrv6-small", marks=pytest.mark.full)]
)
def test_each_target_reads_the_sample_page(ocrc, compiled, model, target):
    plan = compiled(model, "--target", target, "--no-fallback")
    assert ocrc("read", "--plan", plan, SAMPLE_PAGE).stdout == SAMPLE_TEXT


def test_json_has_one_object_a_page_with_boxes(ocrc, tiny_plan):
    (page,) = ocrc.pages("--plan", tiny_plan, SAMPLE_PAGE)
    assert list(page) == ["file", "page", "width", "height", "lines"]
    assert list(page.values())[:4] == [str(SAMPLE_PAGE), 1, 320, 160]
    assert text_of(page) == SAMPLE_TEXT
    for row, line in enumerate(page["lines"]):
        assert list(line) == ["text", "score", "box"]
        assert 0.9 < line["score"] <= 1
        (left, top), _, (right, bottom), _ = line["box"]
        assert left < 18 and right > 240
        assert 35 * row < top < 27 + 35 * row < bottom < 52 + 35 * row


def test_a_software_device_gets_one_line_of_notice(ocrc, tiny_plan):
    first = ocrc("devices", "--json").stdout.splitlines()[0]
    notes = ocrc("read", "--plan", tiny_plan, "--device", "0", SAMPLE_PAGE).stderr.splitlines()
    assert ["software device" in note for note in notes] == [True] * ('"software":true' in first)


def test_files_come_out_in_the_order_given_and_folders_sorted(ocrc, tiny_plan):
    save_line("folder/b.PNG", 1)
    save_line("folder/a.png", 0)
    save_line("folder/c/d.png", 2)
    save_line("folder/.hidden.png", 0)
    Path("folder/notes.txt").write_text("no picture")
    done = ocrc("read", "--plan", tiny_plan, SAMPLE_PAGE, save_line("z.png", 3), "folder")
    assert done.stdout == SAMPLE_TEXT + LINES[3] + "".join(LINES[:3])


def test_a_bad_file_is_reported_and_the_rest_go_on(ocrc, tiny_plan):
    Path("bad.png").write_bytes(SAMPLE_PAGE.read_bytes()[:2000])
    files = [save_line("a.png", 0), "bad.png", "absent.png", save_line("b.png", 1)]
    done = ocrc("read", "--plan", tiny_plan, *files, status=1)
    assert done.stdout == LINES[0] + LINES[1]
    errors = [row.split(":")[1] for row in done.stderr.splitlines() if row.startswith("error")]
    assert errors == [" bad.png", " absent.png"]


def test_any_file_name_will_do(ocrc, tiny_plan):
    name = save_line('测试 é/"a\\b"\n.png', 0)
    latin_1 = save_line(os.fsdecode(b"caf\xe9.png"), 1)
    pages = ocrc.pages("--plan", shutil.copy(tiny_plan, "测试 é/plan"), name, latin_1)
    assert [(p["file"], text_of(p)) for p in pages] == [(name, LINES[0]), ("caf�.png", LINES[1])]


def test_pictures_without_text_give_no_lines(ocrc, tiny_plan):
    Image.new("L", (64, 64), "white").save("white.png")
    Image.new("RGB", (64, 64), "black").save("black.png")
    Image.new("L", (1, 1)).save("dot.png")
    assert [page["lines"] for page in ocrc.pages("--plan", tiny_plan, ".")] == [[], [], []]


def test_an_upside_down_page_is_read(ocrc, tiny_plan):
    if len(ocrc.json("inspect", tiny_plan)["variants"][0]["programs"]) < 3:
        pytest.skip("the model folder has no CLS")
    Image.open(SAMPLE_PAGE).rotate(180).save("turned.png")
    assert ocrc("read", "--plan", tiny_plan, "turned.png").stdout == SAMPLE_TEXT


@pytest.mark.full
def test_the_second_export_and_the_older_cls_read_with_no_config(ocrc, compiled, models):
    det, rec = models / "second_export/det.onnx", models / "second_export/rec.onnx"
    plan = compiled("--det", det, "--rec", rec, "--cls", models / "older_cls/cls.onnx")
    Image.open(SAMPLE_PAGE).rotate(180).save("turned.png")
    assert ocrc("read", "--plan", plan, SAMPLE_PAGE, "turned.png").stdout == SAMPLE_TEXT * 2


def test_a_named_model_is_compiled_once_and_again_when_it_or_the_plan_changes(ocrc, models):
    for role in ("det", "rec"):
        shutil.copytree(models / f"PP-OCRv6_tiny_{role}_onnx", f"own/PP-OCRv6_tiny_{role}_onnx")
    line = save_line("line.png", 0)

    def compiles():
        command = ["read", "--model", "pp-ocrv6-tiny", line]
        done = ocrc(*command, OCRC_MODEL_DIR="own", OCRC_CACHE_DIR="cache", GALLIVM_PERF="nopt")
        assert done.stdout == LINES[0]
        assert "without CLS" in done.stderr
        return "compiling" in done.stderr

    assert compiles()
    assert not compiles()

    (plan,) = Path("cache/plans").iterdir()
    plan.write_bytes(plan.read_bytes()[:-100])
    assert compiles()

    config = Path("own/PP-OCRv6_tiny_det_onnx/inference.yml")
    config.write_text(config.read_text().replace("box_thresh: 0.4", "box_thresh: 0.5"))
    assert compiles()
    assert not compiles()
