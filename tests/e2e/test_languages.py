"""`--lang` and `ocrc languages`, with the small recognisers that samples/train has made."""

import json
import shutil
from pathlib import Path

import pytest
from harness import ROOT, text_of
from held_out_pages import percent_right
from PIL import Image
from python_package import package  # noqa: F401
from script_pages import ARABIC, ENGLISH, PAGES, RUSSIAN, page_of
from served import serving

CYRILLIC_REC = ROOT / "tests/e2e/recognisers/cyrillic.onnx"
ARABIC_REC = ROOT / "tests/e2e/recognisers/arabic.onnx"
BOTH = f"{CYRILLIC_REC},{ARABIC_REC}"
CPU = ("--device", "cpu")
MINI = ("--model", "latin-mini", *CPU)


def reads_as(text, rows):
    """The small recognisers mistake a letter's case or dots now and then. A wrong one scores 0."""
    lines = text.lower().split("\n")
    lines = [line for line in lines if line]
    pairs = zip(lines, map(str.lower, rows), strict=True)
    return min(percent_right([line], row) for line, row in pairs) >= 85


def listed(ocrc, *models):
    rows = map(json.loads, ocrc("languages", "--json", *models).stdout.splitlines())
    return {row["code"]: row for row in rows}


def model_folder(**recognisers):
    """For OCRC_MODEL_DIR: these files in the places of PaddlePaddle's, with configs like theirs."""
    onnx, yaml = pytest.importorskip("onnx"), pytest.importorskip("yaml")
    for name, file in recognisers.items():
        folder = Path(f"models/{name}_PP-OCRv5_mobile_rec_onnx")
        folder.mkdir(parents=True)
        shutil.copy(file, folder / "inference.onnx")
        letters = {p.key: p.value for p in onnx.load(file).metadata_props}["character"]
        steps = [
            {"DecodeImage": {"img_mode": "BGR"}},
            {"RecResizeImg": {"image_shape": [3, 48, 320]}},
        ]
        decoding = {"name": "CTCLabelDecode", "character_dict": letters.split("\n")}
        config = {"PreProcess": {"transform_ops": steps}, "PostProcess": decoding}
        (folder / "inference.yml").write_text(yaml.safe_dump(config))
    return Path("models").absolute()


def test_each_line_goes_to_its_own_recogniser(ocrc, compiled, target):
    plan = compiled("latin-mini", "--lang", BOTH, "--target", target)
    rows = [ENGLISH[0], RUSSIAN[0], ARABIC[0], ENGLISH[1], RUSSIAN[1]]
    (page,) = ocrc.pages("--plan", plan, "--order", "rows", page_of([*rows, PAGES["Kore"][0]]))
    assert reads_as(text_of(page), rows)
    assert [line["script"] for line in page["unread"]] == ["Kore"]


def test_right_to_left_text_comes_in_logical_order(ocrc):
    picture = page_of(ARABIC)
    (page,) = ocrc.pages(*MINI, "--lang", ARABIC_REC, "--words", picture)
    assert reads_as(text_of(page), ARABIC)
    words = page["lines"][1]["words"]
    assert [word["text"] for word in words].index("2048") == 3
    lefts = [word["box"][0][0] for word in words]
    assert lefts == sorted(lefts, reverse=True)
    assert ocrc("read", *MINI, "--lang", ARABIC_REC, "-f", "hocr", picture).stdout.count("rtl") == 3


def test_a_turned_page_is_read_by_its_own_recogniser(ocrc):

    Image.open(page_of(RUSSIAN)).rotate(180).save("turned.png")
    (page,) = ocrc.pages(*MINI, "--lang", CYRILLIC_REC, "turned.png")
    assert page["turn"] == 180 and reads_as(text_of(page), RUSSIAN)


def test_codes_choose_from_the_catalogue_and_each_choice_has_its_own_plan(ocrc):
    folder = model_folder(eslav=CYRILLIC_REC, arabic=ARABIC_REC)
    picture = page_of([RUSSIAN[0], ARABIC[0], *ENGLISH])
    for languages, unread in [
        ("ru", ["Arab"]),
        ("ar", ["Cyrl"]),
        ("RU,ar,en", []),
        ("ru", ["Arab"]),
    ]:
        (page,) = ocrc.pages(*MINI, "--lang", languages, picture, OCRC_MODEL_DIR=folder)
        assert [line["script"] for line in page["unread"]] == unread
    assert len(ocrc.pages(*MINI, picture)[0]["unread"]) == 2


def test_one_recogniser_serves_all_the_languages_of_a_script(ocrc):
    folder = model_folder(cyrillic=CYRILLIC_REC)
    options = ["--target", "cpu", "--depfile", "plan.d"]
    done = ocrc("compile", "latin-mini", "--lang", "ru,sr", *options, OCRC_MODEL_DIR=folder)
    assert "lacks these letters of Serbian: ђјљњћџ" in done.stderr
    assert "cyrillic_PP-OCRv5_mobile_rec_onnx/inference.yml" in Path("plan.d").read_text()


def test_a_language_of_the_sets_own_script_takes_over_its_lines(ocrc, models):
    polish = "Zażółć gęślą jaźń w małym łódzkim sklepie"
    (page,) = ocrc.pages(*MINI, "--lang", models / "PP-OCRv6_tiny_rec_onnx", page_of([polish]))
    assert "gęślą jaźń" in text_of(page)


def test_a_folders_outputs_are_made_again_for_other_languages(ocrc):
    picture = page_of([*ENGLISH, RUSSIAN[0]])
    ocrc("read", *MINI, picture, "-o", "out/")
    for summary in ("1 file read", "1 skipped"):
        assert summary in ocrc("read", *MINI, "--lang", BOTH, picture, "-o", "out/").stderr
    assert reads_as(Path("out/page.png.txt").read_text(), [*ENGLISH, RUSSIAN[0]])


@pytest.mark.parametrize(
    ("languages", "message"),
    [
        ("vi", "letters of Vietnamese; pp-ocrv6-tiny lacks ơưạảấầ"),
        ("he", "no recogniser in the catalogue reads Hebrew"),
        ("russian", '"russian" is not a language\'s code'),
        ("gone.onnx", "gone.onnx: no such file"),
        ("ko", "korean_PP-OCRv5_mobile_rec_onnx/inference.yml"),
        (str(ROOT / "models/latin-mini/rec.onnx"), "adds no script or language"),
    ],
    ids=lambda text: text[-12:],
)
def test_what_cannot_be_read_is_refused(ocrc, languages, message):
    assert message in ocrc.error("compile", "pp-ocrv6-tiny", "--lang", languages, "-t", "cpu")


def test_options_that_contradict_it_are_refused(ocrc, relu_plan):
    plan = ("--plan", relu_plan)
    assert "ocrc compile" in ocrc.error("read", *plan, "--lang", "ru", "page.png", status=2)
    assert "--no-scripts" in ocrc.error(
        "compile", "latin-mini", "--lang=ru", "--no-scripts", status=2
    )


def test_the_list_names_only_what_is_fully_covered(ocrc):
    rows = listed(ocrc)
    assert rows["ru"]["script"] == "Cyrl" and "eslav" in rows["ru"]["models"][0]
    assert rows["ja"]["models"] == ["pp-ocrv6-small", "pp-ocrv6-medium"]
    assert "latin-mini" in rows["de"]["models"] and "latin-mini" not in rows["pl"]["models"]
    assert "vi" not in rows
    assert list(listed(ocrc, CYRILLIC_REC)) == ["bg", "ru"]


@pytest.mark.parametrize("size", ["tiny", "small"])
def test_the_catalogue_agrees_with_the_dictionaries(ocrc, models, size):
    from_file = listed(ocrc, models / f"PP-OCRv6_{size}_rec_onnx")
    assert "en" in from_file and from_file.keys() == listed(ocrc, f"pp-ocrv6-{size}").keys()


def test_the_server_takes_it(ocrc, tmp_path):
    with serving(ocrc, tmp_path, "--lang", CYRILLIC_REC, OCRC_DEVICE="cpu") as server:
        answer = server.post(Path(page_of(RUSSIAN)).read_bytes(), format="text")
    assert reads_as(answer.body.decode(), RUSSIAN) and answer.headers["Ocrc-Unread-Lines"] == "0"


def test_python_takes_it(package):  # noqa: F811
    plan = package.compile("latin-mini", lang=BOTH, target="cpu")
    for arguments in ({"plan": plan}, {"model": "latin-mini", "lang": [CYRILLIC_REC]}):
        with package.Reader(**arguments, device="cpu") as reader:
            assert reads_as(reader(page_of(RUSSIAN)).text, RUSSIAN)
    with pytest.raises(ValueError, match="fixed"):
        package.Reader(plan=plan, lang="ru")
