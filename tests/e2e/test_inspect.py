"""What `ocrc inspect` tells of each step's origins, of wide layers and of memory."""

from pathlib import Path

import onnx
import pytest
from html_files import Html
from layered_models import save_layers


def written_report():
    return Html(Path("report.html").read_bytes())


def inspected(ocrc, model):
    ocrc("compile", model, "--target", "mali-g720", "--no-fallback")
    plan = ocrc.json("inspect", "model.ocrplan", "--html", "report.html")
    return plan["variants"][0]["programs"][0]


def test_each_step_lists_the_nodes_that_it_came_from(ocrc):
    groups = [step["nodes"] for step in inspected(ocrc, save_layers("layers.onnx"))["steps"]]
    assert ["stem", "norm", "stem_relu"] in groups
    assert ["right", "right_gate"] in groups
    assert "from [left, left_relu]" in ocrc("inspect", "model.ocrplan", "--steps").stdout


def test_every_weighted_node_of_a_real_model_is_in_some_step(ocrc, tiny_plan, tiny_det):
    det = ocrc.json("inspect", tiny_plan)["variants"][0]["programs"][0]
    listed = {node for step in det["steps"] for node in step["nodes"]}
    kinds = {"Conv", "ConvTranspose", "BatchNormalization", "Erf", "HardSigmoid"}
    assert {n.name for n in onnx.load(tiny_det).graph.node if n.op_type in kinds} <= listed


def test_layers_kept_wide_are_shown_with_the_reason(ocrc):
    assert inspected(ocrc, save_layers("layers.onnx"))["kept_wide"] == []
    wide = inspected(ocrc, save_layers("layers.onnx", {"head": 2e4}))["kept_wide"]
    assert [layer["nodes"] for layer in wide] == [["head"]]
    assert "too near FP16's limit" in wide[0]["reason"]
    assert "kept wide, in FP32: conv3x3 [head]" in ocrc("inspect", "model.ocrplan").stdout
    assert wide[0]["reason"] in written_report().text


def test_the_report_draws_every_step_and_buffer(ocrc):
    program = inspected(ocrc, save_layers("layers.onnx"))
    report = written_report()
    assert len(report.all("circle")) == len(program["steps"])
    assert len(report.all("rect")) == 1 + len(program["buffers"])
    assert {link["href"] for link in report.all("a")} <= {
        f"#{row.get('id')}" for row in report.all("tr")
    }


def test_names_stay_text(ocrc):
    name = '</td><script src="x">&amp;'
    inspected(ocrc, save_layers("layers.onnx", names={"left": name, "right": "\x1b[2J"}))
    report = written_report()
    assert name in report.text and not report.all("script")
    assert "\x1b" not in ocrc("inspect", "model.ocrplan", "--steps").stdout


def check_memory(ocrc, plan):
    for variant in ocrc.json("inspect", plan)["variants"]:
        for program in variant["programs"]:
            totals = []
            for level in {step["level"] for step in program["steps"]}:
                live = sorted(
                    (buffer["offset"], buffer["offset"] + buffer["bytes"])
                    for buffer in program["buffers"]
                    if buffer["first_level"] <= level <= buffer["last_level"]
                )
                assert all(low[1] <= high[0] for low, high in zip(live, live[1:], strict=False))
                totals.append(sum(end - begin for begin, end in live))
            assert program["peak_live_bytes_per_cell"] == max(totals)
            assert max(totals) <= program["arena_bytes_per_cell"] <= 1.1 * max(totals)


def test_the_arena_is_tight_and_no_live_tensors_overlap(ocrc, tiny_plan):
    check_memory(ocrc, tiny_plan)


@pytest.mark.full
@pytest.mark.parametrize("name", ["pp-ocrv6-tiny", "pp-ocrv6-small", "v4_mobile", "v5_mobile"])
def test_the_arena_of_every_model(ocrc, compiled, models, name):
    files = ["--det", models / name / "det.onnx", "--rec", models / name / "rec.onnx"]
    model = [name] if name.startswith("pp-") else files
    check_memory(ocrc, compiled(*model, "--target", "nvidia,mali-g720,adreno-7xx"))
