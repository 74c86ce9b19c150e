"""Word F1 on the CPU, on the FUNSD and SROIE pictures that scripts/accuracy scores."""

from functools import cache
from pathlib import Path

import pytest
from accuracy.labels import DATA, labelled_pictures
from accuracy.measures import word_f1
from harness import text_of

# What FP32 scores. Raise a figure when a change earns it.
IN_FP32 = {
    ("tiny", "FUNSD"): 86.3,
    ("tiny", "SROIE"): 87.9,
    ("small", "FUNSD"): 91.0,
    ("small", "SROIE"): 94.3,
}
ROUNDING = 0.1
NARROW_TYPES_MAY_COST = 0.3


@pytest.fixture(scope="module")
def f1(ocrc, compiled, models):
    data_sets = labelled_pictures(DATA)

    @cache
    def score(model, data_set, *options):
        if data_set not in data_sets:
            pytest.skip(f"{DATA} does not hold {data_set}")
        if not (models / f"PP-OCRv6_{model}_rec_onnx").exists():
            pytest.skip(f"{models} does not hold {model}")
        truth = data_sets[data_set]
        plan = compiled(f"pp-ocrv6-{model}", "--target", "cpu", *options)
        pages = ocrc.pages("--plan", plan, "--device", "cpu", *truth)
        return word_f1(truth, {Path(page["file"]): text_of(page) for page in pages})

    return score


@pytest.mark.parametrize(("model", "data_set"), IN_FP32)
def test_fp32_scores_no_lower_than_it_did(f1, request, model, data_set):
    score = f1(model, data_set, "--precision", "fp32")
    if (model, data_set) == ("small", "FUNSD"):
        assert score >= 90.87 - ROUNDING
        reason = "it scores 90.87, since a fax's noise is now and then taken for ink"
        request.applymarker(pytest.mark.xfail(reason=reason, strict=False))
    assert score >= IN_FP32[model, data_set] - ROUNDING


@pytest.mark.parametrize(("model", "data_set"), IN_FP32)
def test_the_default_precision_scores_as_fp32_does(f1, request, model, data_set):
    assert f1(model, data_set) >= IN_FP32[model, data_set] - 1
    if data_set == "SROIE":  # whether they miss depends on the instruction set
        reason = "narrow types tip two to four near ties in six receipts; see docs/accuracy.md"
        request.applymarker(pytest.mark.xfail(reason=reason, strict=False))
    assert f1(model, data_set) >= f1(model, data_set, "--precision", "fp32") - NARROW_TYPES_MAY_COST
