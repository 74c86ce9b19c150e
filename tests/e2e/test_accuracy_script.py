"""scripts/accuracy: its measures and its parts."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import accuracy
import pytest
from harness import SAMPLE_PAGE


def run_script(ocrc, *arguments):
    command = [sys.executable, accuracy.__file__, *arguments, "--data", "data", "--output", "saved"]
    no_layer = {"VK_INSTANCE_LAYERS": ""}  # it would write a line of its own into the saved output
    return subprocess.check_output(command, env=ocrc.environment | no_layer, text=True)


def test_words_are_folded_and_counted_within_each_page():
    truth = {"a": "Ｆｕｌｌ-width the the", "b": "other"}
    read = {"a": "full WIDTH, the other", "b": ""}
    assert accuracy.word_f1(truth, read) == pytest.approx(100 * 2 * 3 / (5 + 4))


def test_a_lost_character_costs_agreement_only_once():
    assert accuracy.character_agreement({"a": "0123456789"}, {"a": "023456789", "b": "x"}) == 90


def test_it_skips_without_data(ocrc):
    assert run_script(ocrc, "score").startswith("Skipped")


def test_saved_runs_are_scored_and_compared(ocrc, tiny_plan):
    for folder in ("images", "annotations"):
        Path("data/funsd", folder).mkdir(parents=True)
    shutil.copy(SAMPLE_PAGE, "data/funsd/images")
    form = {"form": [{"words": [{"text": "Harbour"}, {"text": "absent"}]}]}
    Path("data/funsd/annotations/page.json").write_text(json.dumps(form))

    run_script(ocrc, "ocrc", "--model", "tiny", "--program", ocrc.path, "--plan", tiny_plan)
    shutil.copy("saved/ocrc.tiny.jsonl", "saved/other.tiny.jsonl")
    scores = run_script(ocrc, "score")
    assert "| tiny | ocrc | 10.0 |" in scores  # one right, of 18 read and 2 expected
    assert "ocrc and other agree on 100.00%" in scores
