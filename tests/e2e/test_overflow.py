"""FP16 that overflows on a page, in a way that compiling could not foresee."""

import numpy as np
import onnx
import pytest
from graph_maker import GraphMaker
from harness import ROOT, SAMPLE_PAGE, SAMPLE_TEXT
from PIL import Image

MINI = ROOT / "models/latin-mini"
MARK = np.random.default_rng(1).choice([-1.0, 1.0], (9, 9))


def save_det_that_the_mark_overflows(path):
    """The built-in DET, behind a branch that adds next to nothing, and as a rule is zero."""
    det = onnx.load(MINI / "det.onnx")
    g = GraphMaker(det.opset_import[0].version)
    x = g.input("N", 3, "H", "W")
    match = g.Conv(x, np.tile(MARK, (1, 3, 1, 1)), [-400.0], pads=[4] * 4)
    huge = g.Relu(g.Conv(g.Relu(match), np.full((1, 1, 1, 1), 1e4)))
    front = g.model(g.Add(x, g.Conv(huge, np.full((3, 1, 1, 1), 1e-7))))
    for node in det.graph.node:
        node.input[:] = [
            front.graph.output[0].name if name == det.graph.input[0].name else name
            for name in node.input
        ]
    nodes = [*front.graph.node, *det.graph.node]
    det.graph.ClearField("node")
    det.graph.node.extend(nodes)
    det.graph.initializer.extend(front.graph.initializer)
    det.graph.input[0].name = x
    onnx.save(det, path)


@pytest.mark.parametrize("fallback", [True, False])
def test_a_page_is_redone_in_fp32_or_refused_and_never_empty(ocrc, fallback):
    save_det_that_the_mark_overflows("det.onnx")
    files = ["--det", "det.onnx", "--rec", MINI / "rec.onnx"]
    ocrc("compile", *files, "--target", "mali-g720", *([] if fallback else ["--no-fallback"]))
    page = Image.new("L", (640, 192), "white")
    page.paste(Image.open(SAMPLE_PAGE).crop((0, 0, 640, 60)))
    page.save("plain.png")
    page.paste(Image.fromarray((MARK > 0).astype(np.uint8) * 255), (600, 170))
    page.save("marked.png")

    (plain,) = ocrc.pages("--plan", "model.ocrplan", "plain.png")
    assert plain["lines"][0]["text"] == SAMPLE_TEXT.splitlines()[0]
    if fallback:
        (marked,) = ocrc.pages("--plan", "model.ocrplan", "marked.png")
        assert marked["lines"][0]["text"] == plain["lines"][0]["text"]
    else:
        assert "FP16 overflowed" in ocrc.error("read", "--plan", "model.ocrplan", "marked.png")
