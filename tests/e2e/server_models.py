"""PP-OCRv5's server networks with random weights. This needs torch and transformers."""

from unittest import mock

import torch
import transformers

CLASSES = 18385


def server_det():
    blocks = {"reduce_channel": [1, 1, 0], "return_channel": [1, 1, 0]}
    for ratio, side in {"long": 7, "mid": 5, "short": 3}.items():
        blocks |= {
            f"vertical_long_to_small_conv_{ratio}ratio": [(side, 1), 1, (side // 2, 0)],
            f"horizontal_small_to_long_conv_{ratio}ratio": [(1, side), 1, (0, side // 2)],
            f"symmetric_conv_long_{ratio}ratio": [side, 1, side // 2],
        }
    config = transformers.PPOCRV5ServerDetConfig(
        intraclass_block_config=blocks, scale_factor_list=[1, 2, 4, 8], kernel_list=[3, 2, 2]
    )
    return transformers.PPOCRV5ServerDetForObjectDetection(config)


def server_rec():
    config = transformers.PPOCRV5ServerRecConfig(
        head_out_channels=CLASSES, attn_implementation="eager"
    )
    return transformers.PPOCRV5ServerRecForTextRecognition(config)


class LastState(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, x):
        return self.model(x).last_hidden_state


def save_server_model(path, role):
    torch.manual_seed(0)
    model = LastState(server_det() if role == "det" else server_rec())
    for layer in model.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = 1.0
    example = torch.randn((2, 3, 96, 128) if role == "det" else (2, 3, 48, 96))
    with torch.no_grad():
        model.train()(example)  # real statistics keep the values from dying away
    axes = {0: "n", 2: "h", 3: "w"} if role == "det" else {0: "n", 3: "w"}
    options = {"input_names": ["x"], "dynamic_axes": {"x": axes}, "opset_version": 14}
    # PyTorch writes a squeeze as an If on the size; Paddle's exports have none.
    with mock.patch.object(torch.Tensor, "squeeze", lambda tensor, axis: tensor.select(axis, 0)):
        torch.onnx.export(model.eval(), (example[:1],), path, dynamo=False, **options)
    return path
