"""`ocrc read`: its output, many files, and the plans that it keeps."""

import json
import os
import pty
import shutil
import signal
import subprocess
from pathlib import Path

import pypdfium2 as pdfium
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
    assert list(page) == ["file", "page", "width", "height", "turn", "lines", "unread", "blocks"]
    assert list(page.values())[:4] == [str(SAMPLE_PAGE), 1, 320, 160]
    assert text_of(page) == SAMPLE_TEXT
    for row, line in enumerate(page["lines"]):
        assert list(line) == ["text", "score", "box", "block", "row", "vertical", "origin"]
        assert 0.9 < line["score"] <= 1
        (left, top), _, (right, bottom), _ = line["box"]
        assert left < 18 and right > 240
        assert 35 * row < top < 27 + 35 * row < bottom < 52 + 35 * row


def test_a_software_device_gets_one_line_of_notice(ocrc, tiny_plan):
    notes = ocrc("read", "--plan", tiny_plan, SAMPLE_PAGE).stderr.splitlines()
    assert ["software device" in note for note in notes] == [True] * ocrc.device_facts()["software"]


def test_files_come_out_in_the_order_given_and_folders_sorted(ocrc, tiny_plan):
    save_line("folder/b.PNG", 1)
    save_line("folder/a.png", 0)
    save_line("folder/c/d.png", 2)
    save_line("folder/.hidden.png", 0)
    Path("folder/notes.txt").write_text("no picture")
    done = ocrc("read", "--plan", tiny_plan, SAMPLE_PAGE, save_line("z.png", 3), "folder")
    assert done.stdout == "\f".join([SAMPLE_TEXT, LINES[3], *LINES[:3]])


def test_a_bad_file_is_reported_and_the_rest_go_on(ocrc, tiny_plan):
    Path("bad.png").write_bytes(SAMPLE_PAGE.read_bytes()[:2000])
    files = [save_line("a.png", 0), "bad.png", "absent.png", save_line("b.png", 1)]
    done = ocrc("read", "--plan", tiny_plan, *files, status=1)
    assert done.stdout == LINES[0] + "\f" + LINES[1]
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
    (page,) = ocrc.pages("--plan", tiny_plan, "turned.png")
    assert (text_of(page), page["turn"]) == (SAMPLE_TEXT, 180)
    (page,) = ocrc.pages("--plan", tiny_plan, "--no-turning", "turned.png")
    assert page["turn"] == 0 and text_of(page) != SAMPLE_TEXT


def test_words_and_characters_imply_json(ocrc, tiny_plan):
    page = json.loads(
        ocrc("read", "--plan", tiny_plan, "--characters", save_line("a.png", 0)).stdout
    )
    (line,) = page["lines"]
    assert [word["text"] for word in line["words"]] == LINES[0].split()
    characters = [one for word in line["words"] for one in word["characters"]]
    assert [one["text"] for one in characters] == list("".join(LINES[0].split()))
    lefts = [one["box"][0][0] for one in characters]
    assert lefts == sorted(set(lefts))


def test_characters_can_be_allowed_and_denied(ocrc, tiny_plan):
    def read(*options):
        return ocrc("read", "--plan", tiny_plan, "--recognize-only", *options, "a.png").stdout

    save_line("a.png", 0)
    assert read() == LINES[0]
    assert set(read("--allow", LINES[0][:3])) == set(LINES[0][:3] + " \n")
    assert read("--deny", " ") == LINES[0].replace(" ", "")
    options = ["--allow", "a", "--deny", "a ", "a.png", "a.png", "-o", "out.txt"]
    assert "allow" in ocrc.error("read", "--plan", tiny_plan, *options)


def test_regions_are_read_in_the_order_given(ocrc, tiny_plan):
    regions = ["--region", "0,79,999,35", "--region", "0,9,320,35"]
    (page,) = ocrc.pages("--plan", tiny_plan, *regions, SAMPLE_PAGE)
    assert text_of(page) == LINES[2] + LINES[0]
    assert [line["region"] for line in page["lines"]] == [0, 1]


@pytest.mark.full
def test_the_order_can_be_chosen(ocrc, tiny_plan):
    columns = Image.new("RGB", (720, 160), "white")
    columns.paste(Image.open(SAMPLE_PAGE), (0, 0))
    columns.paste(Image.open(SAMPLE_PAGE), (400, 0))
    columns.save("columns.png")
    (page,) = ocrc.pages("--plan", tiny_plan, "--order", "rows", "columns.png")
    assert [line["box"][0][0] > 360 for line in page["lines"]] == [False, True] * 4
    (page,) = ocrc.pages("--plan", tiny_plan, "--order", "vertical-rtl", "columns.png")
    assert page["lines"][0]["box"][0][0] > 360
    (page,) = ocrc.pages("--plan", tiny_plan, "--order", "vertical-ltr", "columns.png")
    assert page["lines"][0]["box"][0][0] < 360


@pytest.mark.full
def test_detecting_alone_and_thresholds(ocrc, tiny_plan):
    def lines(*options):
        return ocrc.pages("--plan", tiny_plan, *options, save_line("a.png", 0))[0]["lines"]

    (usual,) = lines("--detect-only")
    (tight,) = lines("--detect-only", "--unclip-ratio", "0")
    assert usual["text"] == "" and usual["box"][0][1] < tight["box"][0][1]
    assert lines("--box-threshold", "1") == lines("--line-threshold", "1") == []


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--region 1,2,3", "LEFT,TOP,WIDTH,HEIGHT"),
        ("--region 0,0,0,5", "LEFT,TOP,WIDTH,HEIGHT"),
        ("--region 0,-1,5,5", "LEFT,TOP,WIDTH,HEIGHT"),
        ("--region 0,0,5,5 --recognize-only", "excludes"),
        ("--box-threshold 2", "range"),
        ("--order sideways", "vertical-rtl"),
        ("--detect-only -o out.pdf", "--format json"),
        ("--characters --format tsv", "--format json"),
        ("-o out.png", "give --format"),
    ],
)
def test_options_that_make_no_sense_are_refused(ocrc, options, expected):
    assert expected in ocrc.error("read", *options.split(), SAMPLE_PAGE, status=2)


def test_the_output_file_names_its_format_unless_told(ocrc, tiny_plan):
    def written(name, *options):
        assert not ocrc("read", "--plan", tiny_plan, "a.png", "-o", name, *options).stdout
        return Path(name).read_bytes()

    save_line("a.png", 0)
    (page,) = pdfium.PdfDocument(written("out.PDF"))
    assert page.get_textpage().get_text_range().split() == LINES[0].split()
    Path("out.PDF").chmod(0o600)
    assert written("out.PDF", "--format", "layout").decode() == LINES[0]
    assert Path("out.PDF").stat().st_mode & 0o777 == 0o600


def test_an_input_is_never_overwritten(ocrc):
    original = Path(save_line("folder/a.png", 0)).read_bytes()
    Path("link.txt").symlink_to("folder/a.png")
    assert "also an input" in ocrc.error("read", "folder", "-o", "link.txt")
    assert "also an input" in ocrc.error("read", "x.png", "--plan", "link.txt", "-o", "link.txt")
    assert Path("folder/a.png").read_bytes() == original


def test_a_failure_never_costs_an_existing_output(ocrc, tiny_plan):
    command = ["read", "--plan", tiny_plan, "-o", "out.tsv", "absent.png"]
    assert "absent.png" in ocrc.error(*command)
    ocrc(*command, save_line("a.png", 0), status=1)
    first = Path("out.tsv").read_text()
    assert first.splitlines()[1].startswith("1\t2\t")  # the bad file keeps its page number

    ocrc.error(*command)
    assert "out.partial.tsv" in ocrc(*command, save_line("b.png", 1), status=1).stderr
    assert Path("out.tsv").read_text() == first
    assert LINES[1].split()[-1] in Path("out.partial.tsv").read_text()


def test_an_interrupted_run_leaves_nothing(ocrc):
    command = [ocrc.path, "read", "-", "-o", "out.txt"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=ocrc.environment) as waiting:
        waiting.stdin.write(bytes(1 << 20))  # more than a pipe holds, so it is reading by now
        assert len(list(Path().iterdir())) == 1
        waiting.terminate()
        assert waiting.wait() == -signal.SIGTERM
    assert not list(Path().iterdir())


def test_a_pdf_is_not_written_to_a_terminal(ocrc):
    screen, terminal = pty.openpty()
    done = ocrc("read", "--format", "pdf", SAMPLE_PAGE, stdout=terminal, status=2)
    os.close(screen)
    os.close(terminal)
    assert "-o FILE.pdf" in done.stderr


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
