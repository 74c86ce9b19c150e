"""The .NET library and its sample, built with the SDK that scripts/dotnet fetches."""

import json
import os
import re
import subprocess

import pytest
from benchmark.pictures import one_word
from harness import ROOT, SAMPLE_PAGE, SAMPLE_TEXT
from PIL import Image

pytestmark = pytest.mark.full

DOTNET = ROOT / "scripts/dotnet"


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")
    Image.open(SAMPLE_PAGE).convert("RGB").save(folder / "page.ppm")
    one_word().convert("L").save(folder / "word.pgm")
    return folder / "page.ppm", folder / "word.pgm"


def run(ocrc, project, *arguments):
    """With the shared runtime beside the program under test."""
    environment = os.environ | {
        "LP_NATIVE_VECTOR_WIDTH": ocrc.environment["LP_NATIVE_VECTOR_WIDTH"],
        "OcrcLibrary": str(ocrc.path.with_name("libocrc.so")),
    }
    command = [DOTNET, "run", "--project", ROOT / project, "--", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=900)


@pytest.fixture(scope="module")
def seen(ocrc, tiny_plan, relu_plan, pictures, tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")
    done = run(ocrc, "bindings/csharp/Tests", tiny_plan, relu_plan, *pictures, cache)
    assert done.returncode == 0, done.stdout + done.stderr
    assert any(cache.iterdir())
    return json.loads(done.stdout)


def check_spans(ours, theirs):
    assert len(ours) == len(theirs)
    for span, row in zip(ours, theirs, strict=True):
        assert (span["Text"], span["Score"]) == (row["text"], pytest.approx(row["score"], abs=1e-5))
        corners = [[corner["X"], corner["Y"]] for corner in span["Box"].values()]
        assert sum(corners, []) == pytest.approx(sum(row["box"], []), abs=0.051)
        for name in row.keys() & {"block", "row", "region", "vertical"}:
            assert span[name.title()] == row[name]
        for name in row.keys() & {"words", "characters"}:
            check_spans(span[name.title()], row[name])


def test_pages_are_what_the_program_reads(ocrc, seen, tiny_plan, pictures):
    page, word = pictures
    width, height = Image.open(page).size
    chosen = f"--region 0,0,{width},{height // 2} --deny eé --order rows --line-threshold 0"
    for name, picture, options in [
        ("page", page, "--characters"),
        ("chosen", page, f"{chosen} --unclip-ratio 2 --no-turning"),
        ("skipped", page, "--skip order,retry"),
        ("boxes", word, "--detect-only"),
    ]:
        (expected,) = ocrc.pages(picture, "--plan", tiny_plan, "--skip=document", *options.split())
        assert expected["lines"]
        check_spans(seen[name]["Lines"], expected["lines"])
    assert seen["page"]["Text"] == SAMPLE_TEXT.strip()


def test_crops_frames_and_threads(seen):
    assert [*seen["crops"], *seen["threads"], seen["frame"]] == 7 * ["Invoice"]
    assert seen["one buffer"] == ["Invoice", ""]
    assert seen["no crops"] == []


def test_the_engine_describes_itself(ocrc, seen):
    assert seen["device"]["Name"] in ocrc("devices").stdout
    assert seen["variant"] == "portable"


def test_a_log_that_throws_is_heard_and_keeps_no_engine_alive(seen):
    assert any(re.match("Warning: .*/dev/null/é", row) for row in seen["log"])
    assert not seen["kept by its log"]


def test_a_network(seen):
    shape = [None, 3, 4, 5]
    assert seen["network"] == {
        "Inputs": [{"Name": "x", "Shape": shape}],
        "Outputs": [{"Name": "y", "Shape": shape}],
        "Shape": [1, 3, 4, 5],
        "Values": [max(value, 0) for value in range(-30, 30)],
    }


@pytest.mark.parametrize(
    ("case", "failure"),
    [
        ("short buffer", "InvalidArgument: .*4799"),
        ("negative stride", "ArgumentOutOfRangeException: Stride"),
        ("no plan", "FileError: .*absent-é.ocrplan"),
        ("bad plan", "BadPlan: "),
        ("wrong plan", "InvalidArgument: .*Use Network"),
        ("wrong shape", "InvalidArgument: "),
        ("disposed in a call", "none|ObjectDisposedException"),  # if it had not begun
        ("disposed", "ObjectDisposedException"),
    ],
)
def test_failures(seen, case, failure):
    assert re.match(failure, seen[case])


def test_structs_match_the_header(seen):
    def in_c(name):
        name = re.sub(r"(?<=.)(?=[A-Z])", "_", name).lower()
        return re.sub(r"chroma(\d)", r"chroma[\1]", name)

    checks = [
        f'_Static_assert(offsetof(ocrc_{in_c(struct)}, {in_c(field)}) == {offset}, "");'
        for struct, fields in seen["offsets"].items()
        for field, offset in fields.items()
    ]
    assert len(checks) > 70
    compiler = ["cc", "-fsyntax-only", "-include", ROOT / "runtime/include/ocrc.h", "-xc", "-"]
    subprocess.run(compiler, input="\n".join(checks), text=True, check=True)


def test_the_sample(ocrc, tiny_plan, pictures):
    done = run(ocrc, "samples/csharp", tiny_plan, pictures[0])
    assert [row.split("\t")[-1] for row in done.stdout.splitlines()] == SAMPLE_TEXT.splitlines()
    done = run(ocrc, "samples/csharp", "absent.ocrplan", pictures[0])
    assert done.returncode == 1 and done.stderr.startswith("error: ")
