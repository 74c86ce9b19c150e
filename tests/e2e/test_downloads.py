"""Named models, from a hub on the loopback address."""

import json
import re
import time
from pathlib import Path

import pytest
from frozen_models import save_bars, save_ink_finder, save_ink_reader
from harness import ROOT
from mock_hub import answer, cut, hang_up, serving, stall
from onnx.helper import make_node
from small_disk import REASONS, small_disk
from small_models import save_cls, save_model

TINY_DET = "models--PaddlePaddle--PP-OCRv6_tiny_det_onnx"
REVISION = "2ba1506c0380b8f0b03dd142459aac66d4421f6c"
DET_PATH = f"/PaddlePaddle/PP-OCRv6_tiny_det_onnx/resolve/{REVISION}/inference.onnx"
CLS = "PP-LCNet_x0_25_textline_ori_onnx"
COMPILE = ["compile", "pp-ocrv6-tiny", "--target", "cpu", "--precision", "fp32"]
NOW = {"Retry-After": "0"}


@pytest.fixture
def hub(models, tmp_path_factory):
    with serving(models, tmp_path_factory.mktemp("hub")) as server:
        yield server


def cached_det(cache):
    return Path(cache, TINY_DET, "snapshots", REVISION, "inference.onnx")


@pytest.fixture
def fetch(ocrc, hub, tiny_det):
    """Downloads DET and REC, and is spared compiling them: the mock has no CLS."""

    def run(cache=hub.home / "hub", **variables):
        done = ocrc(*COMPILE, status=1, **hub.variables | variables)
        assert "--no-cls" in done.stderr
        assert cached_det(cache).read_bytes() == tiny_det.read_bytes()
        return done.stderr

    return run


def test_files_are_downloaded_once_into_the_hubs_own_cache(ocrc, hub, tiny_det):
    done = ocrc(*COMPILE, "--no-cls", **hub.variables, HF_TOKEN="made-up")
    assert "PP-OCRv6_tiny_det_onnx/inference.onnx: 100% of 1.7 MiB" in done.stderr
    assert "CLS" not in done.stderr
    assert hub.requests[0] == (DET_PATH, "Bearer made-up")
    cached = cached_det(hub.home / "hub")
    assert cached.read_bytes() == tiny_det.read_bytes()
    plan = Path("model.ocrplan").read_bytes()

    hub.requests.clear()
    cached.write_bytes(b"damaged")
    done = ocrc(*COMPILE, "--no-cls", **hub.variables, HF_HUB_DISABLE_PROGRESS_BARS=1)
    assert hub.requests == [(DET_PATH, None)]
    assert "downloading" not in done.stderr
    assert Path("model.ocrplan").read_bytes() == plan


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        ([answer(403)], "403"),
        ([answer(404)], "404"),
        ([answer(200)], "SHA-256"),
        ([answer(503, NOW)] * 6, "503"),
        ([answer(429, {"Retry-After": "3600"})], "a wait of 3600 s"),
        ([answer(429, {"RateLimit": '"resolvers";r=0;t=900'})], "a wait of 901 s"),
        pytest.param([cut(1000)] + [cut(0)] * 5, "bytes missing", marks=pytest.mark.full),
    ],
)
def test_a_failed_download_names_the_way_round_and_keeps_nothing(ocrc, hub, faults, cause):
    hub.faults = list(faults)
    message = ocrc.error(*COMPILE, **hub.variables)
    assert cause in message and len(hub.requests) == len(faults)
    assert "OCRC_MODEL_DIR" in message
    for role in ("det", "rec"):
        assert f"PP-OCRv6_tiny_{role}_onnx/inference.onnx" in message
        assert f"PP-OCRv6_tiny_{role}_onnx/inference.yml" in message
    assert not [path for path in hub.home.rglob("*") if path.is_file()]


def test_a_busy_hub_is_asked_again(hub, fetch):
    hub.faults = [answer(status, NOW) for status in (429, 500, 502, 503, 408)]
    assert "Trying again in 0 s (5 of 5)" in fetch()


@pytest.mark.full
def test_waits_double_unless_the_hub_names_one(hub, fetch):
    hub.faults = [answer(504), answer(429), answer(429, {"Retry-After": "1"}), answer(500)]
    start = time.monotonic()
    assert re.findall(r"again in (\d+) s", fetch()) == ["1", "2", "1", "8"]
    assert time.monotonic() - start >= 12


def test_a_cut_transfer_goes_on_for_as_long_as_it_gains(hub, fetch):
    hub.faults = [cut(1000)] * 7 + [answer(503, NOW)]
    assert "inference.onnx: 100% of 1.7 MiB" in fetch()
    assert hub.starts[:9] == [*range(0, 8000, 1000), 7000]


@pytest.mark.parametrize("refusal", [[], [answer(416)]])
def test_a_server_that_cannot_resume_is_asked_for_the_whole(hub, fetch, refusal):
    hub.resumes = False
    hub.faults = [cut(1000), *refusal]
    fetch()
    assert hub.starts[:3] == [0, 1000, 0]


@pytest.mark.parametrize("fault", [hang_up, pytest.param(stall, marks=pytest.mark.full)])
def test_a_server_that_falls_silent_is_asked_again(hub, fetch, fault):
    hub.faults = [fault]
    assert "(1 of 5)" in fetch(HF_HUB_DOWNLOAD_TIMEOUT=1)


def test_a_hub_that_was_never_reached_is_not_waited_for(ocrc, hub):
    hub.stop_listening()
    done = ocrc(*COMPILE, status=1, **hub.variables)
    assert "could not be downloaded" in done.stderr and "Trying again" not in done.stderr


def test_a_build_fails_without_its_cls_and_reading_goes_on(ocrc, hub):
    hub.cls_fault = answer(429, NOW)
    done = ocrc(*COMPILE, "--json", status=1, **hub.variables)
    report = json.loads(done.stdout)
    assert report["status"] == "failed" and "429" in report["error"]
    assert "--no-cls" in ocrc.error(*COMPILE, **hub.variables | {"HF_HUB_OFFLINE": "1"})
    assert not Path("model.ocrplan").exists()

    read = ["read", "--model", "pp-ocrv6-tiny", "--device", "cpu", ROOT / "samples/page.png"]
    done = ocrc(*read, **hub.variables)
    assert "without CLS" in done.stderr and done.stdout.strip()


def test_a_stale_token_blocks_no_public_file(hub, fetch):
    hub.refuses_tokens = True
    assert "with the token and without it" in fetch(HF_TOKEN="stale")  # said of CLS
    assert hub.requests[:2] == [(DET_PATH, "Bearer stale"), (DET_PATH, None)]


@pytest.mark.parametrize(
    ("variables", "sent"),
    [
        ({}, "Bearer saved"),
        ({"HUGGING_FACE_HUB_TOKEN": " old\r\n"}, "Bearer old"),
        ({"HUGGING_FACE_HUB_TOKEN": "old", "HF_TOKEN": "new"}, "Bearer new"),
        ({"HF_TOKEN_PATH": "~/other"}, "Bearer other"),
        ({"HF_TOKEN_PATH": "~"}, None),
        ({"HF_HUB_DISABLE_IMPLICIT_TOKEN": "1"}, None),
        ({"HF_HUB_DISABLE_IMPLICIT_TOKEN": "True", "HF_TOKEN": "new"}, None),
    ],
)
def test_the_token_is_found_as_the_hubs_client_finds_it(hub, fetch, variables, sent):
    (hub.home / "token").write_text("saved \r\n")
    Path("other").write_text("other")
    fetch(HOME=Path.cwd(), **variables)
    assert hub.requests[0] == (DET_PATH, sent)


@pytest.mark.parametrize(
    ("variables", "cache"),
    [
        ({"HF_HOME": "~/hf"}, "home/hf/hub"),
        ({"HF_HOME": None, "XDG_CACHE_HOME": "~/xdg"}, "home/xdg/huggingface/hub"),
        ({"HUGGINGFACE_HUB_CACHE": "~"}, "home"),
        ({"HUGGINGFACE_HUB_CACHE": "old", "HF_HUB_CACHE": "new"}, "new"),
        ({"HF_HUB_CACHE": "$JOB/${JOB}x/$JOBx/${JOB/~$", "JOB": "7"}, "7/7x/$JOBx/${JOB/~$"),
        ({"HF_HUB_CACHE": "~no-such-user/hf"}, "~no-such-user/hf"),
    ],
)
def test_the_cache_is_where_the_hubs_client_puts_it(fetch, variables, cache):
    fetch(cache, HOME=Path("home").absolute(), **variables)


def test_every_file_in_the_catalogue_is_pinned():
    catalogue = json.loads((ROOT / "sdk/models/catalogue.json").read_text())
    for repository in catalogue["repositories"].values():
        assert re.fullmatch("[0-9a-f]{40}", repository["revision"])
        assert all(re.fullmatch("[0-9a-f]{64}", pin) for pin in repository["files"].values())


@pytest.mark.parametrize("state", REASONS)
def test_a_cache_that_cannot_be_written_is_named_and_keeps_nothing(ocrc, hub, state):
    with small_disk() as disk:
        disk.make(state, room=1 << 20)
        message = disk.inside(ocrc).error(*COMPILE, **hub.variables, HF_HUB_CACHE="disk")
        assert REASONS[state] in message and "HF_HUB_CACHE" in message
        assert disk.files() == {}


def test_offline_mode_asks_for_nothing(ocrc, hub):
    assert "HF_HUB_OFFLINE" in ocrc.error(*COMPILE, **hub.variables | {"HF_HUB_OFFLINE": "1"})
    assert hub.requests == []


def test_a_model_folder_is_used_in_place_of_the_hub(ocrc, hub):
    ocrc.error(*COMPILE, **hub.variables | {"OCRC_MODEL_DIR": "empty"})
    assert hub.requests == []


@pytest.fixture
def toy_folder(models):
    """Stands in for tiny, and reads bars of colour. Gives the place for its CLS."""
    for role, save in [("det", save_ink_finder), ("rec", save_ink_reader)]:
        folder = Path(f"toys/PP-OCRv6_tiny_{role}_onnx")
        folder.mkdir(parents=True)
        save(folder / "inference.onnx")
        config = (models / folder.name / "inference.yml").read_text(encoding="utf-8")
        config = re.sub(r"(?<=character_dict:)(\n +- .*)+", " [R, G, B]", config)
        (folder / "inference.yml").write_text(config, encoding="utf-8")
    Path("toys", CLS).mkdir()
    return Path("toys", CLS, "inference.onnx")


def programs_in(ocrc):
    (variant,) = ocrc.json("inspect", "model.ocrplan")["variants"]
    return {program["name"] for program in variant["programs"]}


def test_a_model_folder_needs_no_cls_and_its_cls_can_be_left_out(ocrc, toy_folder):
    assert "without CLS" in ocrc(*COMPILE, OCRC_MODEL_DIR="toys").stderr
    without = Path("model.ocrplan").read_bytes()
    save_cls(toy_folder)
    ocrc(*COMPILE, OCRC_MODEL_DIR="toys")
    assert programs_in(ocrc) == {"det", "rec", "cls"}
    ocrc(*COMPILE, "--no-cls", OCRC_MODEL_DIR="toys")
    assert programs_in(ocrc) == {"det", "rec"} and Path("model.ocrplan").read_bytes() == without

    assert "only an OCR set takes --no-cls" in ocrc.error("compile", toy_folder, "--no-cls")
    files = [word for role in ("det", "rec", "cls") for word in (f"--{role}", toy_folder)]
    ocrc("compile", *files, "--no-cls", status=2)


def save_unknown_operator(path):
    ports = {"x": ["n", 3, 48, 192]}, {"y": ["n", 2]}
    save_model(path, [make_node("Det", ["x"], ["y"])], *ports)


@pytest.mark.parametrize("save", [save_unknown_operator, lambda path: path.write_text("no model")])
def test_a_cls_that_does_not_compile_stops_a_build_but_no_reading(ocrc, toy_folder, save):
    save(toy_folder)
    assert "--no-cls" in ocrc.error(*COMPILE, OCRC_MODEL_DIR="toys")
    bars = save_bars("bars.png", ["RG"])

    def notes():
        read = ["read", "--model", "pp-ocrv6-tiny", "--device", "cpu", bars]
        done = ocrc(*read, OCRC_MODEL_DIR="toys", OCRC_CACHE_DIR="cache")
        assert done.stdout == "RG\n"
        return "compiling" in done.stderr, "without CLS" in done.stderr

    assert [notes(), notes()] == [(True, True), (False, True)]
    save_cls(toy_folder)
    assert notes() == (True, False)
