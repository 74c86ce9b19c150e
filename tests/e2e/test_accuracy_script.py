"""scripts/accuracy: its measures and its parts."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from accuracy import measures, stages
from harness import ROOT, SAMPLE_PAGE
from pdf_files import Pdf, text


def run_script(ocrc, part, section, *arguments):
    command = [sys.executable, "-m", "accuracy", part, "--section", section, *arguments]
    command += ["--data", "data", "--output", "saved"]
    no_layer = {"VK_INSTANCE_LAYERS": ""}  # it would write a line of its own into the saved output
    environment = ocrc.environment | no_layer | {"PYTHONPATH": str(ROOT / "scripts/python")}
    return subprocess.check_output(command, env=environment, text=True)


def test_words_are_folded_and_counted_within_each_page():
    truth = {"a": "Ｆｕｌｌ-width the the", "b": "other"}
    read = {"a": "full WIDTH, the other", "b": ""}
    assert measures.word_f1(truth, read) == pytest.approx(100 * 2 * 3 / (5 + 4))


def test_a_lost_character_costs_agreement_only_once():
    assert measures.character_agreement({"a": "0123456789"}, {"a": "023456789", "b": "x"}) == 90


def test_it_skips_without_data(ocrc):
    assert run_script(ocrc, "score", "cells").startswith("Skipped")


def write(file, content):
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    Path(file).write_text(content, encoding="utf-8")


def score_of(ocrc, section, picture, *lines):
    row = {"file": picture, "lines": [{"text": line} for line in lines]}
    write(f"saved/{section}/ocrc.tiny.jsonl", json.dumps(row))
    return run_script(ocrc, "score", section)


def save_pdf(file, content=""):
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    pdf = Pdf()
    pdf.page((200, 60), content)
    pdf.save(file)


@pytest.fixture
def read_a_form(ocrc, compiled):
    form = {"form": [{"words": [{"text": "Harbour"}, {"text": "absent"}]}]}
    write("data/funsd/annotations/page.json", json.dumps(form))
    Path("data/funsd/images").mkdir()
    shutil.copy(SAMPLE_PAGE, "data/funsd/images")
    plan = compiled("pp-ocrv6-tiny", "--target", "cpu")
    reader = ["--model", "tiny", "--program", ocrc.path, "--plan", plan, "--device", "cpu"]
    return lambda *arguments: run_script(ocrc, "ocrc", "words", *reader, *arguments)


def test_saved_runs_are_scored_and_compared(ocrc, read_a_form):
    read_a_form()
    shutil.copy("saved/words/ocrc.tiny.jsonl", "saved/words/other.tiny.jsonl")
    scores = run_script(ocrc, "score", "words")
    assert "| tiny | ocrc | 10.0 | 1 of 1 |" in scores  # one right, of 18 read and 2 expected
    assert "ocrc and other agree on 100.00%" in scores


def test_a_stage_earns_what_is_lost_without_it(ocrc, read_a_form):
    read_a_form("--stages", "find", "order")
    scores = run_script(ocrc, "score", "words")
    assert "| all stages | 10.0 |" in scores
    assert "| `find` adds | +10.0 |" in scores
    assert "| `order` adds | +0.0 |" in scores


def test_the_stages_are_those_that_the_program_takes(ocrc):
    names = stages.stage_names(ocrc.path)
    refusal = ocrc.error("read", "--skip", "other", SAMPLE_PAGE, status=2)
    assert f"any of {', '.join(map(repr, names))}\n" in refusal


def test_street_words_leave_out_the_illegible_and_ignore_extra_words(ocrc):
    write("data/streets/a.jpg", "")
    labels = ["SALE", "SALE", "###", "Exit", "pay."]
    write("data/streets/a.csv", "".join(f"0,0,9,0,9,9,0,9,{label}\n" for label in labels))
    assert "| ocrc | 75.0 |" in score_of(ocrc, "streets", "a.jpg", "Sale EXIT", "pay more")


def test_a_cell_counts_only_as_a_word_of_its_own(ocrc):
    save_pdf("data/tables/a.pdf")
    cells = ["1", "1", "3.08", "-4.5%", "12 500", "-", "—", "–", "Total", "1-2"]
    rows = "".join(f"a.pdf\t1\t0\t0\t0\t0\t0\t{cell}\n" for cell in cells)
    write("data/tables/cells.tsv", "heading\n" + rows)
    scores = score_of(ocrc, "cells", "a-1.png", "1 11 308", "−4.5%", "12 500", "– 1-2", "Total")
    assert "| 40.0 (2 of 5) | 60.0 (3 of 5) | 33.3 (1 of 3) |" in scores


def test_digits_that_are_run_together_are_lost_and_invent_a_number(ocrc):
    save_pdf("data/pdfs/nics.pdf", text("Ohio 1,250 3") + text("3", (120, 8)) + text("6", (160, 8)))
    assert "| 50.0 (2 of 4) | 1 |" in score_of(ocrc, "nics", "nics-1.png", "Ohio 1,250 3", "36")


def test_table_f1_pairs_cells_across_gaps_and_spans(ocrc):
    save_pdf("data/tables/a.pdf")
    labels = ["0 0 0 1 Head", "1 1 0 0 a", "1 1 1 1 –", "2 2 0 0 b", "2 2 1 1 1.5"]
    rows = ["document page table row last_row column last_column text"]
    rows += [f"a.pdf 1 0 {label}" for label in labels]
    write("data/tables/cells.tsv", "\n".join(rows).replace(" ", "\t"))
    found = [(0, 0, "HEAD"), (1, 0, "a"), (2, 0, "b"), (2, 1, "15")]  # without the span
    cells = [
        {"row": row, "column": column, "row_span": 1, "column_span": 1, "text": words}
        for row, column, words in found
    ]
    page = {"file": "a.pdf", "lines": [], "blocks": [{"type": "table", "cells": cells}]}
    write("saved/tables/ocrc.tiny.jsonl", json.dumps(page))
    assert "| ocrc | 85.7 |" in run_script(ocrc, "score", "tables")  # three pairs of four


def test_blocks_count_when_whole_and_furniture_when_left_out(ocrc):
    labelled = [("header", "Head"), ("title", "Title"), ("text_block", "one two")]
    labelled += [("text_block", "a b"), ("text_block", "misread"), ("page_number", "7")]
    read = [(0, "furniture", "Head"), (1, "paragraph", "Title"), (2, "furniture", "one two")]
    read += [(3, "item", "a"), (3, "item", "b"), (4, "paragraph", "nistead"), (5, "paragraph", "7")]
    blocks = [
        {"category_type": kind, "text": words, "order": y, "poly": [0, y, 9, y + 0.5]}
        for y, (kind, words) in enumerate(labelled)
    ]
    label = {"page_info": {"image_path": "a.png"}, "layout_dets": blocks}
    write("data/pages/labels.json", json.dumps([label]))
    row = {
        "file": "a.png",
        "lines": [{"text": words, "box": [[1, y], [8, y]]} for y, _, words in read],
        "blocks": [
            {"type": kind, "level": 1, "text": words, "lines": [index]}
            for index, (_, kind, words) in enumerate(read)
        ],
    }
    write("saved/pages/ocrc.tiny.jsonl", json.dumps(row))
    scores = run_script(ocrc, "score", "pages")
    assert "| 25.0 (1 of 4) | 50.0 (2 of 4) | 50.0 (1 of 2) | 1 |" in scores
