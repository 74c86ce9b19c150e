# mypy: disable-error-code="import-not-found"
"""Exports PP-OCRv6 medium's architecture with random weights, laid out as the published files.

The widths and depths are those of PaddleOCR's configuration for medium.
"""

from pathlib import Path
from typing import Any

import torch
import transformers
import yaml

from benchmark.case import DET_DEVIATION, DET_MEAN, LINE_HEIGHT, LINE_WIDTH, network_input
from benchmark.job import Job, Measure

CLASSES = 18710
OPSET = 14  # as the published DET files
# Trained residual branches are small; at full size, random ones magnify rounding errors.
RESIDUAL_GAIN = 0.25
LOGIT_DEVIATION = 2.0


def stage(before: int, width: int, stride: int | list[int], excited: str) -> list[list[Any]]:
    """`excited` has a letter for each block: S where it has squeeze-excite."""
    return [
        [3, width if index else before, width, 1 if index else stride, letter == "S"]
        for index, letter in enumerate(excited)
    ]


def backbone(*stages: list[list[Any]]) -> Any:
    return transformers.PPLCNetV4Config(
        stem_channels=[3, 64, 128], block_configs=list(stages), out_indices=[1, 2, 3, 4]
    )


def detector() -> Any:
    windows: dict[str, list[Any]] = {"reduce_channel": [1, 1, 0], "return_channel": [1, 1, 0]}
    for ratio, side in ("longratio", 7), ("midratio", 5), ("shortratio", 3):
        windows[f"vertical_long_to_small_conv_{ratio}"] = [(side, 1), 1, (side // 2, 0)]
        windows[f"horizontal_small_to_long_conv_{ratio}"] = [(1, side), 1, (0, side // 2)]
        windows[f"symmetric_conv_long_{ratio}"] = [side, 1, side // 2]
    config = transformers.PPOCRV6MediumDetConfig(
        backbone_config=backbone(
            stage(128, 128, 1, "S-"),
            stage(128, 256, 2, "-S-"),
            stage(256, 512, 2, "-S-S-"),
            stage(512, 896, 2, "-S-"),
        ),
        intraclass_block_config=windows,
        scale_factor_list=[1, 2, 4, 8],
        kernel_list=[3, 2, 2],
    )
    return transformers.PPOCRV6MediumDetForObjectDetection(config)


def attention(_layer: Any, query: Any, key: Any, value: Any, scaling: float, **_: Any) -> Any:
    """Scales the query, not the scores, as the published files do; ncnn takes no other form."""
    weights = (query * scaling @ key.transpose(-1, -2)).softmax(-1)
    return (weights @ value).transpose(1, 2), weights


def recogniser() -> Any:
    transformers.AttentionInterface.register("scaled_query", attention)
    config = transformers.PPOCRV6SmallRecConfig(
        backbone_config=backbone(
            stage(128, 128, 1, "S"),
            stage(128, 256, 1, "--S"),
            stage(256, 512, [2, 1], "-S-S-S-"),
            stage(512, 768, [2, 1], "-S-"),
        ),
        hidden_size=192,
        mlp_ratio=4.0,
        head_out_channels=CLASSES,
        attn_implementation="scaled_query",
    )
    return transformers.PPOCRV6SmallRecForTextRecognition(config)


def randomise(model: Any, sample: Any) -> None:
    """Draws the weights, then scales each layer in turn to give a deviation of 1 on the sample."""

    def scale_output(layer: Any, _inputs: Any, output: Any) -> Any:
        factor = (LOGIT_DEVIATION if layer is weighted[-1] else 1) / output.std()
        for parameter in layer.parameters():
            parameter.mul_(factor)
        return output * factor

    def centre_input(norm: Any, inputs: Any) -> None:
        norm.running_mean.copy_(inputs[0].mean((0, 2, 3)))
        norm.running_var.fill_(inputs[0].var((0, 2, 3)).mean())

    kinds = (torch.nn.Conv2d, torch.nn.ConvTranspose2d, torch.nn.Linear)
    weighted = [layer for layer in model.modules() if isinstance(layer, kinds)]
    hooks = [layer.register_forward_hook(scale_output) for layer in weighted]
    for layer in model.modules():
        if isinstance(layer, kinds):
            layer.weight.normal_(std=layer.weight[0].numel() ** -0.5)
        elif isinstance(layer, torch.nn.BatchNorm2d | torch.nn.LayerNorm):
            layer.weight.uniform_(0.8, 1.2)
        if isinstance(layer, torch.nn.BatchNorm2d):
            hooks.append(layer.register_forward_pre_hook(centre_input))
        if getattr(layer, "bias", None) is not None:
            layer.bias.normal_(std=0.1)
    for layer in model.modules():
        if getattr(layer, "has_residual", False):
            layer.channel_conv2.normalization.weight.mul_(RESIDUAL_GAIN)
    model(sample)
    for hook in hooks:
        hook.remove()


def settings(network: str) -> dict[str, Any]:
    steps: list[dict[str, Any]] = [{"DecodeImage": {"img_mode": "BGR"}}]
    after: dict[str, Any]
    if network == "det":
        steps.append({"NormalizeImage": {"mean": DET_MEAN, "std": DET_DEVIATION}})
        after = {"name": "DBPostProcess", "thresh": 0.2, "box_thresh": 0.45, "unclip_ratio": 1.4}
    else:
        steps.append({"RecResizeImg": {"image_shape": [3, LINE_HEIGHT, LINE_WIDTH]}})
        ideographs = [chr(ord("一") + index) for index in range(CLASSES - 2)]
        after = {"name": "CTCLabelDecode", "character_dict": ideographs}
    return {"PreProcess": {"transform_ops": steps}, "PostProcess": after}


def plain_squeeze(graph: Any, tensor: Any, axis: Any) -> Any:
    """The exporter's own version wraps Squeeze in an If, which no published file has."""
    axes = graph.op("Constant", value_t=axis.node().t("value").reshape(1))
    return graph.op("Squeeze", tensor, axes)


def export(model: Any, sample: Any, open_sizes: dict[int, str], file: Path) -> None:
    torch.onnx.register_custom_op_symbolic("aten::squeeze", plain_squeeze, OPSET)
    model.register_forward_hook(lambda _model, _inputs, output: output.last_hidden_state)
    partial = file.with_suffix(".partial")
    torch.onnx.export(
        model,
        (sample,),
        partial,
        input_names=["x"],
        output_names=["y"],
        dynamic_axes={"x": open_sizes},
        opset_version=OPSET,
        dynamo=False,
    )
    partial.replace(file)


def prepare(job: Job) -> Measure:
    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    torch.set_num_threads(min(4, torch.get_num_threads()))
    values = torch.from_numpy(network_input(job.network))
    if job.network == "det":
        model, sample, open_sizes = detector(), values[..., :192, :256], {0: "N", 2: "H", 3: "W"}
    else:
        model, sample, open_sizes = recogniser(), values[:2], {0: "N", 3: "W"}
    randomise(model.eval(), sample)

    job.model.parent.mkdir(parents=True, exist_ok=True)
    text = yaml.safe_dump(settings(job.network), allow_unicode=True)
    job.model.with_suffix(".yml").write_text(text, encoding="utf-8")
    export(model, sample, open_sizes, job.model)
    return lambda: {"parameters": model.num_parameters(), "version": transformers.__version__}
