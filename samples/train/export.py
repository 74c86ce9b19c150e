# mypy: disable-error-code="import-not-found"
"""Writes a network as ONNX, with its weights in FP16 and its settings in the metadata."""

import warnings
from pathlib import Path

import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from pictures import FOR_SCRIPTS, LINE_HEIGHT, PAGE_DEVIATION, PAGE_MEAN, UNCLIP_RATIO
from script_texts import CLASSES

CLS_WIDTH = 192
HEIGHTS = {"det": 64, "script": FOR_SCRIPTS.rows}
OPEN_AXES = {
    "det": {2: "height", 3: "width"},
    "rec": {3: "width"},
    "cls": {},
    "script": {3: "width"},
}


def settings(role: str, alphabet: str) -> dict[str, str]:
    spread = (PAGE_MEAN, PAGE_DEVIATION) if role == "det" else [(0.5, 0.5, 0.5)] * 2
    mean, std = (",".join(map(str, values)) for values in spread)
    own = {
        "det": {"thresh": "0.4", "box_thresh": "0.4", "unclip_ratio": str(UNCLIP_RATIO)},
        "rec": {"character": "\n".join(alphabet), "squeeze": "0.85"},
        "cls": {},
        "script": {"scripts": " ".join(CLASSES)},
    }
    return {"img_mode": "BGR", "mean": mean, "std": std, **own[role]}


def export(network: torch.nn.Module, role: str, alphabet: str, file: Path) -> None:
    example = torch.zeros(1, 3, HEIGHTS.get(role, LINE_HEIGHT), CLS_WIDTH)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # of the tracing exporter
        torch.onnx.export(
            network.cpu().eval(),
            (example,),
            file,
            input_names=["x"],
            output_names=["probabilities"],
            dynamic_axes={"x": {0: "batch", **OPEN_AXES[role]}},
            opset_version=20,
            dynamo=False,
        )
    model = onnx.load(file)
    for index, node in enumerate(model.graph.node):
        node.name = f"{node.op_type}.{index}"
    for weights in model.graph.initializer:
        if weights.data_type == TensorProto.FLOAT:
            name, halves = weights.name, numpy_helper.to_array(weights).astype("float16")
            weights.CopyFrom(numpy_helper.from_array(halves, f"{name}.fp16"))
            cast = helper.make_node("Cast", [weights.name], [name], to=TensorProto.FLOAT)
            model.graph.node.insert(0, cast)
    helper.set_model_props(model, settings(role, alphabet))
    onnx.save(model, file)
