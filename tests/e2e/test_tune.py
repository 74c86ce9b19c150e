"""`ocrc tune`, `ocrc compile --tuning` and `ocrc targets`."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from small_models import save_det, save_rec, save_relu, save_two_convs

FAR_DEVICE = [sys.executable, Path(__file__).with_name("far_device.py")]
TUNE = ["tune", "model.onnx", "-t", "portable", "--candidates", "1"]


@pytest.fixture(autouse=True)
def model(in_empty_folder, ocrc, monkeypatch):
    monkeypatch.setitem(ocrc.environment, "GALLIVM_PERF", "nopt")
    return save_two_convs("model.onnx")


def read(file):
    return json.loads(Path(file).read_text())


def far_device(ocrc, *fault):
    program = shlex.join(map(str, [*FAR_DEVICE, ocrc.sibling("ocrc-device").path]))
    return f'{program} "$BUNDLE" {shlex.join(fault)}'


def first_trial(ocrc):
    ocrc(*TUNE, "--bundle", "first")
    return read("first/round.json")["trials"][0]


def rejected(file="tuning.json"):
    kernels = read(file)["search"]["kernels"]
    return {(key, *item) for key, own in kernels.items() for item in own["rejected"].items()}


def tiles_in(ocrc, plan):
    return [
        {step["tuning_key"]: step["tile"] for step in variant["programs"][0]["steps"]}
        for variant in ocrc.json("inspect", plan)["variants"]
    ]


def write_tuning(file, target, tiles, **changes):
    facts = {"format": 1, "target": target, "device": "GPU", "driver": "1.0", "tiles": tiles}
    Path(file).write_text(json.dumps(facts | changes))
    return file


def test_a_wrong_tile_is_rejected_and_the_rest_reach_the_plan(ocrc):
    trial = first_trial(ocrc)
    key, tile = trial.popitem()
    # One percent off, and it passes its own known-answer test.
    ocrc("compile", save_two_convs("wrong.onnx", gain=1.01), "-t", "portable", "-o", "wrong")
    done = ocrc(*TUNE, "--run-with", far_device(ocrc, f"{key}={tile}", "wrong"))

    [(bad_key, bad_tile, reason)] = rejected()
    assert (bad_key, bad_tile) == (key, tile) and "differs from the untuned" in reason
    assert trial and read("tuning.json")["tiles"] == trial
    assert "1.000 ms untuned and 0.500 ms tuned" in done.stdout
    assert not Path("tuning.json.bundle").exists()
    ocrc("compile", "model.onnx", "-t", "portable", "--tuning", "tuning.json")
    assert tiles_in(ocrc, "model.ocrplan")[0].items() >= trial.items()
    assert ocrc(*TUNE, "--run-with", "false").stdout == done.stdout  # nothing is left to do


def test_an_ocr_set_is_tuned_on_this_machine(ocrc):
    rec = save_rec("rec.onnx", 4, {"character": "a\nb"})
    files = ["--det", save_det("det.onnx"), "--rec", rec]
    ocrc("tune", *files, "--candidates", "1", "--host-clock")
    tuning = read("tuning.json")
    assert (tuning["target"], tuning["device"]) == ("host", ocrc.device_facts()["name"])
    assert all(len(kernel["ratios"]) == 1 for kernel in tuning["search"]["kernels"].values())
    ocrc("compile", *files, "--tuning", "tuning.json")


def test_rounds_can_travel_by_hand(ocrc):
    by_hand = [*TUNE, "--bundle", "first"]
    trial = first_trial(ocrc)
    rounds = 0
    while Path("first").exists():
        command = far_device(ocrc).replace("$BUNDLE", "first")
        subprocess.run(command, shell=True, check=True, env=ocrc.environment)
        if rounds == 0:
            shutil.copy("first/times.json", "stale.json")
            other = ["tune", save_relu("relu.onnx"), *by_hand[2:]]
            assert "another model" in ocrc.error(*other)
        ocrc(*by_hand)
        rounds += 1
        if rounds == 1:
            shutil.copy("stale.json", "first/times.json")
            assert "another round" in ocrc.error(*by_hand)
    assert (rounds, read("tuning.json")["tiles"]) == (3, trial)
    tuning = read("tuning.json") | {"device": "Another GPU"}
    Path("tuning.json").write_text(json.dumps(tuning))
    assert "measured on Another GPU" in ocrc.error(*TUNE[:-1], "2")


def test_a_refused_pipeline_names_its_kernel(ocrc):
    first_trial(ocrc)
    # The layer counts each engine's pipelines apart, so the untuned plan must have fewer.
    ocrc("compile", save_relu("relu.onnx"), "-t", "portable", "-o", "first/untuned.ocrplan")
    device = ocrc.sibling("ocrc-device")
    spared = len(device.json("statistics", "first/untuned.ocrplan")["pipelines"])
    device("trials", "first", **ocrc.simulating(REFUSED_PIPELINES=spared))
    [result] = read("first/times.json")["trials"]
    pipelines = device.json("statistics", "first/trial-1.ocrplan")["pipelines"]
    [named] = [p for p in pipelines if f'compile kernel "{p["name"]}"' in result["failure"]]
    assert result["suspect"] == named["tuning_key"]


def test_trials_go_on_after_one_that_ended_the_process(ocrc):
    ocrc(*TUNE[:-1], "2", "--bundle", "first")
    crashed = {"failure": "ended", "suspect": "", "difference": 0, "kernels": {}}
    crashed["whole"] = {"untuned_us": [], "trial_us": []}
    device = ocrc.sibling("ocrc-device")
    device("trials", "first")
    times = read("first/times.json")
    Path("first/times.json").write_text(json.dumps(times | {"trials": [crashed]}))
    device("trials", "first")
    assert [trial["failure"] for trial in read("first/times.json")["trials"]] == ["ended", ""]


def test_a_target_that_cannot_run_leaves_nothing(ocrc):
    done = ocrc("tune", "model.onnx", "-t", "nvidia", "--candidates", "1", status=1)
    assert "lacks" in done.stderr and "--run-with" in done.stderr
    assert "no new times" in ocrc.error(*TUNE, "--run-with", "true")
    assert "one target" in ocrc.error("tune", "model.onnx", "-t", "portable,nvidia")
    assert [path.name for path in Path().iterdir()] == ["model.onnx"]


def test_an_open_network_is_timed_at_the_shape_given(ocrc):
    tune = ["tune", save_det("det.onnx"), "-t", "portable", "--candidates", "1"]
    assert "--time-at x=" in ocrc.error(*tune)
    ocrc(*tune, "--time-at", "1,3,32,64", "--bundle", "first")
    ocrc.sibling("ocrc-device")("trials", "first")
    assert not read("first/times.json")["trials"][0]["failure"]


def test_each_target_takes_its_own_tuning_file(ocrc):
    trial = first_trial(ocrc)
    both = ["compile", "model.onnx", "-t", "mali-g720,portable"]
    ocrc(*both, "-o", "untuned")
    portable = write_tuning("portable.tuning", "portable", trial)
    ocrc(*both, "--tuning", portable, "--tuning", write_tuning("empty", "mali-g720", {}))
    mali, usual, cpu = tiles_in(ocrc, "untuned")
    assert tiles_in(ocrc, "model.ocrplan") == [mali, usual | trial, cpu] != [mali, usual, cpu]

    def refusal(*arguments, **changes):
        return ocrc.error(*both, "--tuning", write_tuning("bad", *arguments, **changes))

    assert "not for: mali-g720, portable" in refusal("nvidia", trial)
    assert "matches no kernel" in refusal("portable", dict.fromkeys(trial, "run0"))
    assert "Update ocrc" in refusal("portable", trial, format=2)
    assert 'not a tuning file at "tiles"' in refusal("portable", [1])
    assert "both for" in ocrc.error(*both, "--tuning", portable, "--tuning", portable)
    relu = save_relu("relu.onnx")
    assert "matches no kernel" in ocrc.error("compile", relu, "--tuning", portable)


def test_targets_are_listed_and_a_printed_record_can_be_used_and_tuned(ocrc):
    rows = [json.loads(row) for row in ocrc("targets", "--json").stdout.splitlines()]
    listed = [line.split(maxsplit=1) for line in ocrc("targets").stdout.splitlines()]
    assert listed == [[row["name"], row["description"]] for row in rows]

    trial = first_trial(ocrc)
    Path("portable.json").write_text(ocrc("targets", "portable").stdout)
    ocrc("targets", "portable.json", "--adopt", write_tuning("tuning", "portable", trial))
    ocrc("compile", "model.onnx", "-t", "portable.json")
    assert tiles_in(ocrc, "model.ocrplan")[0].items() >= trial.items()
