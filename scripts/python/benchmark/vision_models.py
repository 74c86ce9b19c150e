# mypy: disable-error-code="import-not-found,import-untyped,misc"
"""Ordinary vision networks with seeded weights, exported as their users export them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import nn
from torch.nn import functional

Tensor = Any  # torch's, which the lint set-up need not have


def conv(inputs: int, outputs: int, size: int = 1, stride: int = 1, relu: bool = False) -> Any:
    layer = nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU() if relu else nn.SiLU())


class UNet(nn.Module):
    """Takes a picture and a mask of hints; gives class scores and the most likely class's."""

    def __init__(self, width: int = 32) -> None:
        super().__init__()

        def double(inputs: int, outputs: int) -> Any:
            return nn.Sequential(
                conv(inputs, outputs, 3, relu=True), conv(outputs, outputs, 3, relu=True)
            )

        widths = [width * 2**level for level in range(5)]
        self.down = nn.ModuleList(map(double, [4, *widths], widths))
        # Both usual ways up, by turns.
        self.grow = nn.ModuleList(
            nn.ConvTranspose2d(2 * w, w, 2, 2)
            if level % 2
            else nn.Sequential(
                conv(2 * w, w), nn.Upsample(scale_factor=2, mode="bilinear", align_corners=True)
            )
            for level, w in enumerate(widths[3::-1])
        )
        self.up = nn.ModuleList(double(2 * w, w) for w in widths[3::-1])
        self.head = nn.Conv2d(width, 5, 1)

    def forward(self, picture: Tensor, hints: Tensor) -> tuple[Tensor, Tensor]:
        skips = [self.down[0](torch.cat([picture, hints], 1))]
        for stage in self.down[1:]:
            skips.append(stage(functional.max_pool2d(skips[-1], 2)))
        x = skips.pop()
        for grow, stage in zip(self.grow, self.up, strict=True):
            skip, x = skips.pop(), grow(x)
            rows, columns = skip.shape[2] - x.shape[2], skip.shape[3] - x.shape[3]
            margins = [columns // 2, columns - columns // 2, rows // 2, rows - rows // 2]
            x = stage(torch.cat([skip, functional.pad(x, margins)], 1))
        scores = self.head(x)
        return scores, scores.softmax(1).amax(1)


class CrossStage(nn.Module):
    def __init__(self, inputs: int, outputs: int, depth: int = 1) -> None:
        super().__init__()
        half = outputs // 2
        self.first, self.last = conv(inputs, outputs), conv((2 + depth) * half, outputs)
        self.blocks = nn.ModuleList(
            nn.Sequential(conv(half, half, 3), conv(half, half, 3)) for _ in range(depth)
        )

    def forward(self, x: Tensor) -> Tensor:
        parts = list(self.first(x).chunk(2, 1))
        for block in self.blocks:
            parts.append(parts[-1] + block(parts[-1]))
        return self.last(torch.cat(parts, 1))


class Detector(nn.Module):
    """In the style and size of YOLOv8n: gives the boxes and the class scores of every cell."""

    BINS, CLASSES = 16, 80

    def __init__(self) -> None:
        super().__init__()

        def stage(width: int, depth: int) -> Any:
            return nn.Sequential(conv(width // 2, width, 3, 2), CrossStage(width, width, depth))

        def head(inputs: int, width: int) -> Any:
            last = nn.Conv2d(width, width, 1)
            return nn.Sequential(conv(inputs, width, 3), conv(width, width, 3), last)

        self.fine = nn.Sequential(conv(3, 16, 3, 2), stage(32, 1), stage(64, 2))
        self.middle, self.coarse = stage(128, 2), nn.Sequential(stage(256, 1), conv(256, 128))
        self.pooled = conv(512, 256)
        self.mix = nn.ModuleList(map(CrossStage, [384, 192, 192, 384], [128, 64, 128, 256]))
        self.shrink = nn.ModuleList(conv(width, width, 3, 2) for width in (64, 128))
        self.sides = nn.ModuleList(head(width, 4 * self.BINS) for width in (64, 128, 256))
        self.classes = nn.ModuleList(head(width, self.CLASSES) for width in (64, 128, 256))
        self.expectation = nn.Conv2d(self.BINS, 1, 1, bias=False).requires_grad_(False)
        self.expectation.weight.copy_(torch.arange(self.BINS).view(1, -1, 1, 1))

    def pyramid(self, picture: Tensor) -> list[Tensor]:
        fine = self.fine(picture)
        middle = self.middle(fine)
        pools = [self.coarse(middle)]
        for _ in range(3):
            pools.append(functional.max_pool2d(pools[-1], 5, 1, 2))
        coarse = self.pooled(torch.cat(pools, 1))
        middle = self.mix[0](torch.cat([functional.interpolate(coarse, scale_factor=2), middle], 1))
        fine = self.mix[1](torch.cat([functional.interpolate(middle, scale_factor=2), fine], 1))
        middle = self.mix[2](torch.cat([self.shrink[0](fine), middle], 1))
        return [fine, middle, self.mix[3](torch.cat([self.shrink[1](middle), coarse], 1))]

    def forward(self, picture: Tensor) -> tuple[Tensor, Tensor]:
        cells, centres, strides = [], [], []
        for level, x in enumerate(self.pyramid(picture)):
            cells.append(torch.cat([self.sides[level](x), self.classes[level](x)], 1).flatten(2))
            steps = [torch.arange(size, dtype=x.dtype) + 0.5 for size in x.shape[2:]]
            down, across = torch.meshgrid(*steps, indexing="ij")
            centres.append(torch.stack([across, down], -1).view(-1, 2))
            strides.append(torch.full((x.shape[2] * x.shape[3], 1), 8 << level, dtype=x.dtype))
        sides, classes = torch.cat(cells, 2).split([4 * self.BINS, self.CLASSES], 1)
        bins = sides.view(sides.shape[0], 4, self.BINS, -1).transpose(2, 1).softmax(1)
        before, after = self.expectation(bins).view(sides.shape[0], 4, -1).chunk(2, 1)
        centre = torch.cat(centres).T.unsqueeze(0)
        low, high = centre - before, centre + after
        boxes = torch.cat([(low + high) / 2, high - low], 1) * torch.cat(strides).T
        return boxes, classes.sigmoid()


class HuggingFaceVit(nn.Module):
    """Gives the tokens and the pooled class token."""

    def __init__(self) -> None:
        import transformers

        super().__init__()
        sizes = {"hidden_size": 192, "num_attention_heads": 3, "intermediate_size": 768}
        self.vit = transformers.ViTModel(transformers.ViTConfig(**sizes))

    def forward(self, picture: Tensor) -> Any:
        return self.vit(picture).to_tuple()


def from_torchvision(name: str) -> Callable[[], Any]:
    return lambda: __import__("torchvision").models.get_model(name)


def from_timm(name: str) -> Callable[[], Any]:
    return lambda: __import__("timm").create_model(name)


def small_torchvision_vit() -> Any:
    model = __import__("torchvision").models.VisionTransformer(224, 16, 12, 3, 192, 768)
    model.heads.head.reset_parameters()  # it starts as zeros, which any result would match
    return model


PICTURE: dict[str, tuple[int, ...]] = {"picture": (1, 3, 224, 224)}
MODELS: dict[str, tuple[Callable[[], Any], dict[str, tuple[int, ...]]]] = {
    "resnet50": (from_torchvision("resnet50"), PICTURE),
    "mobilenet_v2": (from_torchvision("mobilenet_v2"), PICTURE),
    "mobilenet_v3": (from_torchvision("mobilenet_v3_large"), PICTURE),
    "efficientnet_b0": (from_timm("tf_efficientnet_b0"), PICTURE),
    "unet": (UNet, {"picture": (1, 3, 256, 256), "hints": (1, 1, 256, 256)}),
    "yolo": (Detector, {"picture": (1, 3, 640, 640)}),
    "vit_small": (from_timm("vit_small_patch16_224"), PICTURE),
    "vit_torchvision": (small_torchvision_vit, PICTURE),
    "vit_transformers": (HuggingFaceVit, PICTURE),
}


def settle_weights(model: Any, shapes: list[tuple[int, ...]]) -> None:
    """Gives each layer the range that it has in a trained network, where it would fade or grow."""
    for layer in model.modules():
        if isinstance(layer, nn.BatchNorm2d):
            layer.momentum = 1.0
            # Untrained layers centred on zero amplify any rounding, as trained ones do not.
            nn.init.uniform_(layer.weight, 0.3, 0.7)
            nn.init.uniform_(layer.bias, 0, 1)
        elif isinstance(layer, nn.LayerNorm | nn.Linear):
            for values in layer.parameters():
                values += 0.1 * torch.randn_like(values) if values.dim() == 1 else 0
    model.train()(*(torch.randn(2, *shape[1:]) for shape in shapes))


def export(name: str, file: Path, *, dynamo: bool, open_batch: bool = False) -> None:
    torch.manual_seed(0)
    make, shapes = MODELS[name]
    with torch.no_grad():
        model = make()
        settle_weights(model, list(shapes.values()))
    # The dynamo exporter takes a batch of one to be fixed.
    batch = 2 if open_batch and dynamo else 1
    inputs = tuple(torch.randn(batch, *shape[1:]) for shape in shapes.values())
    options: dict[str, Any] = {}
    if open_batch and dynamo:
        options["dynamic_shapes"] = [{0: "batch"}] * len(shapes)
    elif open_batch:
        options["dynamic_axes"] = {port: {0: "batch"} for port in shapes}
    torch.onnx.export(model.eval(), inputs, file, input_names=[*shapes], dynamo=dynamo, **options)
