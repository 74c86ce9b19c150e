"""Curved, tilted, turned and ruled pictures are read right under default settings."""

from functools import cache

import pytest
from hard_pictures import KINDS, checks, drawn_case, shared
from hard_pictures.misses import MISSES

MODELS = ["pp-ocrv6-tiny", "pp-ocrv6-small"]
QUICK_SEEDS, MORE_SEEDS = range(2), range(2, 8)

# A batch is read in one call. A case is a kind and a seed, or the name of a shared picture.
BATCHES = {
    "shared": [(name, None) for name in shared.CASES],
    # A seal's Chinese fonts are a download that no other quick test needs.
    "drawn": [(kind, seed) for kind in KINDS if kind != "seal" for seed in QUICK_SEEDS],
    "seals": [("seal", seed) for seed in QUICK_SEEDS],
    "more": [(kind, seed) for kind in KINDS for seed in MORE_SEEDS],
    "turning": [(kind, seed) for kind in ("upright-number", "upside-down") for seed in range(4)],
}
QUICK_RUNS = [(model, "cpu", batch) for model in MODELS for batch in ("shared", "drawn")]
QUICK_RUNS += [("latin-mini", "cpu", "turning")]  # it has no CLS
FULL_RUNS = [(model, "cpu", batch) for model in MODELS for batch in ("seals", "more")]
FULL_RUNS += [(m, "portable", batch) for m in MODELS for batch in ("shared", "drawn", "seals")]


def parameters(runs, marks=()):
    return [
        pytest.param(run, case, marks=marks, id="-".join(map(str, [*run, *case])))
        for run in runs
        for case in BATCHES[run[2]]
    ]


@pytest.fixture(scope="module")
def faults(ocrc, compiled, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hard")

    @cache
    def prepare(name, seed):
        if seed is not None:
            return drawn_case(name, seed, folder)
        if not shared.FOLDER.is_dir():
            pytest.skip(f"{shared.FOLDER} is absent")
        return shared.shared_case(name)

    @cache
    def faults_of_run(model, target, batch):
        cases = {case: prepare(*case) for case in BATCHES[batch]}
        device = ["--device", "cpu"] if target == "cpu" else []
        files = [file for file, _ in cases.values()]
        pages = ocrc.pages("--plan", compiled(model, "--target", target), *device, *files)
        return {case: cases[case][1](page) for case, page in zip(cases, pages, strict=True)}

    return faults_of_run


@pytest.mark.parametrize(
    ("run", "case"), parameters(QUICK_RUNS) + parameters(FULL_RUNS, pytest.mark.full)
)
def test_it_is_read_right(faults, request, run, case):
    fault, (kind, seed) = faults(*run)[case], case
    if seed in MISSES[run[0]].get(kind, ()):
        request.applymarker(pytest.mark.xfail(reason="a known miss", strict=False))
    assert not fault


def page_of(*rows):
    """Each row is its cells, parted by bars."""
    lines = [
        {"text": text, "row": y, "box": [[9 * x, y], [9 * x + 8, y]]}
        for y, row in enumerate(rows)
        for x, text in enumerate(row.split("|"))
    ]
    return {"lines": lines}


@pytest.mark.parametrize(
    ("check", "right", "wrong"),
    [
        (checks.lines(["a", "b"]), ["a", "b"], [["b", "a"], ["a"], ["a b"], ["a", "b", "1"]]),
        (checks.lines([]), [], [["O"]]),
        (checks.lines(["a"], ["988", "c"]), ["c", "a", "988"], [["a", "886", "c"], ["a", "c"]]),
        (checks.rows([["a", "1"], ["b", "2"]]), ["a|1", "b 2"], [["a", "1|b", "2"], ["a|1", "b"]]),
        (checks.rows([["a"], ["b"]], True), ["x", "a", "b", "y"], [["a", "x", "b"], ["x"], []]),
        (checks.contents(["a 84"]), ["a ....", "84"], [["a ...."], ["a", ".84"], ["a . 8 4"]]),
        (checks.under("b", "2"), ["a|b", "1|2"], [["a|b", "2|1"], ["1|2", "a|b"], ["a|b"]]),
    ],
)
def test_the_checks_tell_right_from_wrong(check, right, wrong):
    assert not check(page_of(*right))
    assert all(check(page_of(*rows)) for rows in wrong)
