"""The benchmark's report, on made-up results."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from benchmark.processes import Failure
from benchmark.report import BEGIN, END, write_report
from benchmark.results import Results

PAGE = Path("performance.md")


def networks(gpu_ms, host_ms):
    times = {f"{name}_gpu_ms": gpu_ms for name in ("det", "rec")}
    times |= {f"{name}_host_ms": host_ms for name in ("det", "rec")}
    return times | {"device": "Card", "driver": "1.0", "peak_mib": 400.0}


def peer(name, setting, det_ms, rec_ms, wrong=()):
    return {
        f"{name}/tiny/{network}/{setting}": {"ms": ms, "error": 0, "correct": network not in wrong}
        for network, ms in (("det", det_ms), ("rec", rec_ms))
    }


def save(name, records, stand_ins=()):
    results = Results(Path(name), "peers", "Card", list(stand_ins))
    for key, record in records.items():
        results.attempt(key, dict, record)
    return Path(name)


def cells(row_name, *files):
    write_report(list(files), PAGE)
    (row,) = (row for row in PAGE.read_text().splitlines() if row.startswith(f"| {row_name} |"))
    return [cell.strip() for cell in row.split("|")[2:-1]]


def test_goals_are_met_missed_or_not_measured():
    file = save("a.json", {"ocrc/tiny/pages": {"ms": 0.75}, "ocrc/small/pages": {"ms": 3.5}})
    assert cells("page, median", file) == [
        "0.750 ms, met (goal 0.8 ms)",
        "3.50 ms, **missed** (goal 1.6 ms)",
        "not measured (goal 8 ms)",
    ]


def test_an_output_format_is_judged_by_its_share_of_the_plain_rate():
    rates = {"colour JPEGs": 500.0, "pdf": 400.0, "markdown": 450.0}
    records = {f"ocrc/tiny/scans/{name}": {"per_second": rate} for name, rate in rates.items()}
    file = save("a.json", records | {"ocrc/tiny/scans/page": {"ms": 2.0}})
    assert cells("colour JPEGs, pages a second", file)[0] == "500, **missed** (goal 600)"
    assert cells("the JPEGs' rate with `--format pdf`", file)[0] == "80.0%, **missed** (goal 90%)"
    assert cells("the JPEGs' rate with `--format markdown`", file)[0] == "90.0%, met (goal 85%)"


def test_the_fastest_correct_setting_of_the_best_vulkan_peer_counts():
    records = {"ocrc/tiny/networks": networks(0.1, 0.5)}
    records |= peer("webgpu", "FP16", 1, 3, wrong=["det"]) | peer("webgpu", "FP32", 9, 6)
    file = save("a.json", records | peer("ncnn", "FP16", 10, 100))
    assert cells("networks, against the best Vulkan peer", file)[0].startswith("12.0x, met")
    assert cells("ONNX Runtime WebGPU | tiny", file)[1:3] == ["FP32 + FP16", "9.00 + 3.00 = 12.0"]
    assert "**wrong**" in PAGE.read_text()
    chart = ElementTree.parse(PAGE.with_suffix(".svg"))
    assert {"ocrc", "ncnn", "110 ms"} <= {element.text for element in chart.iter()}


def test_a_peer_is_compared_with_ocrc_from_its_own_file():
    first = save("a.json", {"ocrc/tiny/networks": networks(0.5, 9)} | peer("cuda", "FP16", 1, 2))
    second = save("b.json", {"ocrc/tiny/networks": networks(5, 9)})
    assert cells("networks, against CUDA", first, second)[0].startswith("3.00x, met")


def test_batched_cuda_is_compared_with_pages_in_flight():
    records = {"ocrc/tiny/networks": networks(5, 9)} | peer("batched_cuda", "FP16", 1, 2)
    file = save("a.json", records | {"ocrc/tiny/networks in flight": networks(1, 9)})
    row = cells("networks, 8 in flight, against CUDA at batch 8", file)
    assert row[0] == "1.50x, **missed** (goal 2x)"


def test_what_was_not_measured_again_is_kept_with_what_it_was_compared_to():
    def rates(**by_name):
        return {f"ocrc/tiny/scans/{name}": {"per_second": x} for name, x in by_name.items()}

    old = {"ocrc/tiny/networks": networks(0.5, 9), "ocrc/tiny/pages": {"ms": 9.0}}
    old |= rates(**{"grey PNGs": 100.0, "server/grey PNGs": 95.0}) | peer("cuda", "FP16", 1, 2)
    write_report([save("a.json", old)], PAGE)
    new = {"ocrc/tiny/networks": networks(5, 9), "ocrc/tiny/pages": {"ms": 0.5}}
    file = save("a.json", new | rates(**{"grey PNGs": 500.0}))
    assert cells("page, median", file)[0].startswith("0.500 ms")
    assert cells("grey PNGs, pages a second", file)[0].startswith("500, met")
    assert cells("networks, against CUDA", file)[0].startswith("3.00x")
    assert cells("grey PNGs through the server", file)[0].startswith("95.0%")
    kept = json.loads(PAGE.with_suffix(".json").read_text())
    assert ["ocrc/tiny/pages" in part["records"] for part in kept] == [False, True]


def test_a_partial_replay_is_no_figure():
    records = {"ocrc/tiny/networks": networks(0.5, 9) | {"rec_gpu_ms": None}}
    file = save("a.json", records | peer("cuda", "FP16", 1, 2))
    assert cells("networks, against CUDA", file)[0].startswith("not measured")


def test_a_failure_is_saved_and_listed_without_its_details():
    results = Results(Path("a.json"), "peers", "Card", [])
    assert not results.attempt("cuda/tiny/det/FP16", Path("private").read_text)
    assert "private" in json.loads(Path("a.json").read_text())["records"].popitem()[1]["failure"]
    write_report([Path("a.json")], PAGE)
    assert "`cuda/tiny/det/FP16` failed" in PAGE.read_text()
    assert "private" not in PAGE.read_text() + PAGE.with_suffix(".json").read_text()


def test_the_stand_in_is_named_and_judged_on_its_networks():
    file = save("a.json", {"ocrc/medium/networks": networks(1, 2)}, stand_ins=["medium"])
    assert cells("peak GPU memory", file)[2] == "400 MiB, **missed** (goal 330 MiB)"
    assert "medium (stand-in)" in PAGE.read_text()


def test_the_text_around_the_markers_is_kept():
    PAGE.write_text(f"Before.\n{BEGIN}\nstale\n{END}\nAfter.\n")
    write_report([save("a.json", {"ocrc/tiny/pages": {"ms": 1}})], PAGE)
    first = PAGE.read_text()
    assert first.startswith(f"Before.\n{BEGIN}") and first.endswith(f"{END}\nAfter.\n")
    assert "stale" not in first
    write_report([Path("a.json")], PAGE)
    assert PAGE.read_text() == first


@pytest.mark.parametrize("text", [BEGIN, END, END + BEGIN])
def test_broken_markers_leave_the_page_alone(text):
    PAGE.write_text(text)
    with pytest.raises(Failure, match="must hold"):
        write_report([save("a.json", {"ocrc/tiny/pages": {"ms": 1}})], PAGE)
    assert PAGE.read_text() == text


@pytest.mark.parametrize("text", ["", "[]", "{}"])
def test_a_file_of_another_kind_is_refused(text):
    Path("a.json").write_text(text)
    with pytest.raises(Failure, match="a.json"):
        write_report([Path("a.json")], PAGE)
