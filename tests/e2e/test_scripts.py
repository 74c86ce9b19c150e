"""Lines in scripts that the model lacks are named, and never passed off as look-alikes."""

import json
import pickle
from pathlib import Path

import pytest
from harness import ROOT, SAMPLE_PAGE, SAMPLE_TEXT, text_of
from PIL import Image
from python_package import package  # noqa: F401
from script_pages import ENGLISH, PAGES, RUSSIAN, page_of
from served import serving
from unseen_scripts import SOURCES, lines_in

REAL = ROOT.parent / "shared/data"
LINES_OF_A_SCRIPT = 40
CPU = ("--device", "cpu")
TINY = ("--model", "pp-ocrv6-tiny", *CPU)
MINI = ("--model", "latin-mini", *CPU)


def tags(page):
    return ["-".join(filter(None, [u["script"], u.get("language")])) for u in page["unread"]]


def real(name):
    if not (REAL / name).exists():
        pytest.skip(f"{REAL / name} is absent")
    return REAL / name


@pytest.mark.parametrize(
    ("tag", "advice"),
    [
        ("Cyrl", "Add --lang ru"),
        ("Kore", "Add --lang ko"),
        ("Arab", "Add --lang ar"),
        ("Grek", "Add --lang el"),
        ("Jpan", "Use --model pp-ocrv6-small"),
        ("Hebr", "For Hebrew, add --lang REC.onnx"),
        ("Latn-vi", "For Vietnamese, add --lang REC.onnx"),
    ],
)
def test_a_page_in_another_script_is_named_and_fails(ocrc, tag, advice):
    done = ocrc("read", *TINY, "-f", "json", page_of(PAGES[tag], "page.png"), status=1)
    page = json.loads(done.stdout)
    assert page["lines"] == [] and tags(page) == [tag] * len(PAGES[tag])
    assert f"error: page.png: {len(PAGES[tag])} of {len(PAGES[tag])} lines were not" in done.stderr
    assert f"({tag})" in done.stderr and advice in done.stderr


def test_every_target_finds_the_one_foreign_line(ocrc, compiled, target):
    plan = compiled("latin-mini", "--target", target)
    picture = page_of([*ENGLISH[:2], RUSSIAN[0], *ENGLISH[2:]])
    done = ocrc("read", "--plan", plan, "-f", "json", picture)
    page = json.loads(done.stdout)
    assert text_of(page).splitlines() == ENGLISH and tags(page) == ["Cyrl"]
    above, below = (line["box"][0][1] for line in page["lines"][1:3])
    assert above < page["unread"][0]["box"][0][1] < below
    assert "warning: page.png: 1 of 5 lines was not read" in done.stderr


def test_a_page_in_a_known_script_says_nothing(ocrc):
    done = ocrc("read", *TINY, "-f", "json", SAMPLE_PAGE)
    page = json.loads(done.stdout)
    assert page["unread"] == [] and text_of(page) == SAMPLE_TEXT
    assert "warning" not in done.stderr


def test_figures_on_a_foreign_page_are_still_read(ocrc):
    (page,) = ocrc.pages(*TINY, page_of([*RUSSIAN, "14.06.2031"]), status=1)
    assert text_of(page) == "14.06.2031\n"


@pytest.mark.parametrize("tag", ["Cyrl", "Latn-vi"])
@pytest.mark.parametrize("degrees", [90, 180])
def test_a_turned_foreign_page_is_named(ocrc, degrees, tag):
    Image.open(page_of(PAGES[tag])).rotate(degrees, expand=True).save("turned.png")
    (page,) = ocrc.pages(*TINY, "turned.png", status=1)
    assert page["lines"] == [] and tags(page) == [tag] * len(PAGES[tag])


@pytest.mark.parametrize("extension", ["txt", "md", "csv", "json", "tsv", "hocr", "html", "pdf"])
def test_an_unread_page_is_still_written_over_the_old_file(ocrc, extension):
    output = Path(f"out.{extension}")
    output.write_text("stale")
    ocrc("read", *MINI, page_of([*RUSSIAN, "Total due today"]), "-o", output, status=1)
    assert sorted(Path().iterdir()) == [output, Path("page.png")]
    content = output.read_bytes()
    assert content != b"stale" and (b"Total" in content or extension in ("csv", "pdf"))
    remark = {
        "json": b'"script":"Cyrl"',
        "hocr": b"x_unread Cyrl",
        "html": b"<small>not read: Cyrl",
    }
    assert extension not in remark or content.count(remark[extension]) == len(RUSSIAN)


def test_a_folder_is_not_up_to_date_while_a_page_is_unread(ocrc):
    pictures = page_of(RUSSIAN, "ru.png"), page_of(ENGLISH, "en.png")
    first, second = (ocrc("read", *MINI, *pictures, "-o", "out/", status=1) for _ in range(2))
    assert "2 files read (2 pages, 1 mostly unread), 0 skipped" in first.stderr
    assert "1 file read (1 page, 1 mostly unread), 1 skipped" in second.stderr
    assert sorted(file.name for file in Path("out").glob("*.txt")) == ["en.png.txt", "ru.png.txt"]


def test_a_scan_in_a_pdf_is_named_with_its_page(ocrc):
    first, second = (
        Image.open(page_of(rows, f"{i}.png")) for i, rows in enumerate([ENGLISH, RUSSIAN])
    )
    first.save("scan.pdf", save_all=True, append_images=[second], resolution=150)
    done = ocrc("read", *MINI, "-f", "json", "scan.pdf", status=1)
    assert [tags(json.loads(row)) for row in done.stdout.splitlines()] == [[], ["Cyrl"] * 3]
    assert "error: scan.pdf, page 2: 3 of 3" in done.stderr


def test_the_stage_or_the_classifier_can_be_left_out(ocrc, compiled):
    picture = page_of(RUSSIAN)
    (skipped,) = ocrc.pages(*MINI, "--skip", "scripts", picture)
    without = compiled("latin-mini", "--target", "cpu", "--no-scripts")
    assert skipped["unread"] == [] and ocrc.pages("--plan", without, *CPU, picture) == [skipped]
    assert without.stat().st_size < compiled("latin-mini", "--target", "cpu").stat().st_size


def test_a_recogniser_of_digits_gets_no_classifier(ocrc):
    mini = ROOT / "models/latin-mini"
    onnx = pytest.importorskip("onnx")
    listed = {p.key: p.value for p in onnx.load(mini / "rec.onnx").metadata_props}["character"]
    Path("keys.txt").write_text("\n".join(c if c.isdigit() else "#" for c in listed.split("\n")))
    files = ["--det", mini / "det.onnx", "--rec", mini / "rec.onnx", "--dict", "keys.txt"]
    ocrc("compile", *files, "--target", "cpu")
    assert ocrc.pages("--plan", "model.ocrplan", *CPU, page_of(ENGLISH))[0]["unread"] == []


def test_the_server_answers_200(ocrc, tmp_path):
    body = Path(page_of(RUSSIAN)).read_bytes()
    with serving(ocrc, tmp_path, OCRC_DEVICE="cpu") as server:
        answer = server.post(body)
    assert answer.status == 200 and answer.headers["Ocrc-Unread-Lines"] == "3"
    assert tags(json.loads(answer.body)) == ["Cyrl"] * 3


def test_python_returns_the_page(package):  # noqa: F811
    with package.Reader("latin-mini", device="cpu") as reader:
        page = pickle.loads(pickle.dumps(reader(page_of(RUSSIAN))))
        assert reader.write("page.png", "out/").mostly_unread == 1
    assert page.text == "" and [(u.script, u.language) for u in page.unread] == [("Cyrl", "")] * 3
    boxes = [u["box"] for u in page.to_dict()["unread"]]
    assert boxes[0][2] == pytest.approx(page.unread[0].box[2], abs=0.1)


@pytest.mark.parametrize("flags", [[], ["--recognize-only"]])
def test_real_crops_are_named(ocrc, flags):
    foreign = {"arabic": "Arab", "devanagari_rec": "Deva", "el_rec": "Grek", "eslav": "Cyrl"}
    pages = ocrc.pages(*TINY, *flags, real("lines"), status=1)
    found = {Path(page["file"]).stem: tags(page) for page in pages if page["unread"]}
    assert found == {name: [tag] for name, tag in foreign.items()}


@pytest.fixture(scope="module")
def misses(ocrc, tmp_path_factory):
    """For each script, how many of its lines in unseen fonts get another's name, or none."""
    folder = tmp_path_factory.mktemp("lines")
    for script in SOURCES:
        for index, picture in enumerate(lines_in(script, LINES_OF_A_SCRIPT)):
            picture.save(folder / f"{script}_{index}.png")
    counts = dict.fromkeys(SOURCES, 0)
    for page in ocrc.pages(*TINY, folder, status=1):
        script = Path(page["file"]).name.split("_")[0]
        counts[script] += set(tags(page)) != {script} - {"Latn", "Hani"}
    print("missed:", {script: count for script, count in counts.items() if count})
    return counts


@pytest.mark.full
@pytest.mark.xfail(reason="Gurmukhi in one font, and Vietnamese with few marks, are missed")
def test_99_percent_of_lines_in_unseen_fonts_are_named(misses):
    assert sum(misses.values()) <= 0.01 * LINES_OF_A_SCRIPT * len(misses)


@pytest.mark.full
def test_they_are_in_the_other_scripts(misses):
    others = [count for script, count in misses.items() if script not in ("Guru", "Latn-vi")]
    assert sum(others) <= 0.01 * LINES_OF_A_SCRIPT * len(others)


@pytest.mark.full
@pytest.mark.parametrize("model", ["pp-ocrv6-tiny", "pp-ocrv6-small"])
def test_under_one_line_in_a_thousand_of_the_scored_sets_is_a_false_alarm(ocrc, model):
    sets = ["funsd/images", "sroie", "sroie-unseen", "streets", "pages", "pubtabnet", "tables"]
    pages = ocrc.pages("--model", model, *CPU, "--ocr", "always", *map(real, sets))
    alarms, lines = (sum(len(page[key]) for page in pages) for key in ("unread", "lines"))
    print(f"{alarms} false alarms in {lines} lines")
    assert 1000 * alarms < lines
