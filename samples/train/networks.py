# mypy: disable-error-code="import-not-found,no-any-return", allow-subclassing-any
"""The networks and their losses. ocrc runs each Block as one kernel."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

Size = int | tuple[int, int]
REC_STRIDE = 4


def conv(inputs: int, outputs: int, kernel: Size, stride: Size) -> nn.Module:
    layer = nn.Conv2d(inputs, outputs, kernel, stride, int(kernel == 3), bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU())


class Block(nn.Module):
    def __init__(self, channels: int, kernel: tuple[int, int] = (3, 3)) -> None:
        super().__init__()
        padding = (kernel[0] // 2, kernel[1] // 2)
        self.branch = nn.Sequential(
            nn.Conv2d(channels, channels, kernel, padding=padding, groups=channels, bias=False),
            nn.BatchNorm2d(channels),
            nn.Conv2d(channels, 2 * channels, 1),
            nn.GELU(),
            nn.Conv2d(2 * channels, channels, 1, bias=False),
        )

    def forward(self, x: Tensor) -> Tensor:
        return x + self.branch(x)


def stage(
    inputs: int, outputs: int, kernel: Size, stride: Size, blocks: int, reach: int = 3
) -> nn.Module:
    layers = [Block(outputs, (reach, reach)) for _ in range(blocks)]
    return nn.Sequential(conv(inputs, outputs, kernel, stride), *layers)


class Det(nn.Module):
    """A feature pyramid that marks the core of each line, as DB does."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = conv(3, 16, 3, 2)
        # Wide depthwise kernels cost little on the coarse levels, and span large print.
        self.down = nn.ModuleList(
            [
                stage(16, 32, 3, 2, 1),
                stage(32, 48, 3, 2, 2),
                stage(48, 64, 2, 2, 2, reach=5),
                stage(64, 64, 2, 2, 2, reach=7),
            ]
        )
        self.narrow = nn.ModuleList(conv(*pair, 1, 1) for pair in [(64, 64), (64, 48), (48, 32)])
        self.up = nn.ModuleList([Block(64, (5, 5)), Block(48, (5, 5)), Block(32)])
        self.head = nn.Sequential(nn.BatchNorm2d(32), nn.ConvTranspose2d(32, 1, 4, 4))

    def logits(self, x: Tensor) -> Tensor:
        x, levels = self.stem(x), []
        for down in self.down:
            x = down(x)
            levels.append(x)
        for narrow, up, level in zip(self.narrow, self.up, levels[-2::-1], strict=True):
            x = up(level + F.interpolate(narrow(x), scale_factor=2.0).to(level.dtype))
        return self.head(x)

    def forward(self, x: Tensor) -> Tensor:
        return self.logits(x).sigmoid()

    def loss(self, pictures: Tensor, target: Tensor) -> Tensor:
        logits, target = self.logits(pictures).float(), target.float()
        found = logits.sigmoid()
        missed = (found + target - 2 * found * target).sum((1, 2, 3))
        dice = missed / ((found + target).sum((1, 2, 3)) + 500)
        return 4 * F.binary_cross_entropy_with_logits(logits, target) + dice.mean()


class Rec(nn.Module):
    """Folds the 48 rows into one, then looks along the line."""

    def __init__(self, classes: int, small: bool = False) -> None:
        super().__init__()
        a, b, c, d = (24, 32, 48, 64) if small else (48, 96, 128, 160)
        self.body = nn.Sequential(
            conv(3, 16, 3, 2),
            stage(16, a, 3, 2, 2 - small),
            stage(a, b, 3, (2, 1), 3 - 2 * small),
            stage(b, c, (2, 1), (2, 1), 2 - small),
            conv(c, d, (3, 1), (3, 1)),
            *(Block(d, (1, 9)) for _ in range(3 - small)),
            nn.BatchNorm2d(d),
        )
        self.head = nn.Linear(d, classes)

    def logits(self, x: Tensor) -> Tensor:
        return self.head(self.body(x).squeeze(2).transpose(1, 2))

    def forward(self, x: Tensor) -> Tensor:
        return self.logits(x).softmax(2)

    def loss(self, pictures: Tensor, labels: Tensor, centres: Tensor, turned: Tensor) -> Tensor:
        scores = self.logits(pictures).float().log_softmax(2)
        _, steps, classes = scores.shape
        lengths = (labels > 0).sum(1)
        all_steps = torch.full_like(lengths, steps)
        ctc = F.ctc_loss(
            scores.transpose(0, 1), labels, all_steps, lengths, reduction="none", zero_infinity=True
        )
        # CTC may mark a character anywhere. ocrc's word boxes need the mark at its centre.
        step = (centres / REC_STRIDE).long().clamp(0, steps - 1)
        off_centre = -(scores.flatten(1).gather(1, step * classes + labels) * (labels > 0)).sum(1)
        # ocrc turns a page by its scores, so REC must be unsure of what is upside down.
        sureness = -scores.mean(2).sum(1) - steps * math.log(classes)
        losses = torch.where(turned, 0.1 * sureness * (lengths > 3), ctc + 0.05 * off_centre)
        return losses.sum() / lengths.sum()


class Cls(nn.Module):
    """Class 1 is upside down."""

    def __init__(self) -> None:
        super().__init__()
        layers = [conv(3, 8, 3, 2), conv(8, 24, 3, 2), stage(24, 32, 3, 2, 1)]
        self.body = nn.Sequential(
            *layers, conv(32, 40, (6, 1), (6, 1)), Block(40, (1, 5)), nn.BatchNorm2d(40)
        )
        self.head = nn.Linear(40, 2)

    def logits(self, x: Tensor) -> Tensor:
        return self.head(F.adaptive_avg_pool2d(self.body(x), 1).flatten(1))

    def forward(self, x: Tensor) -> Tensor:
        return self.logits(x).softmax(1)

    def loss(self, pictures: Tensor, _labels: Tensor, _centres: Tensor, turned: Tensor) -> Tensor:
        return F.cross_entropy(self.logits(pictures).float(), turned.long())


class Script(nn.Module):
    """Names the script of a line that is 32 pixels high, either way up."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.body = nn.Sequential(
            conv(3, 16, 3, 2),
            stage(16, 32, 3, 2, 1),
            stage(32, 64, 2, 2, 2),
            conv(64, 96, (4, 1), (4, 1)),
            *(Block(96, (1, 5)) for _ in range(2)),
            conv(96, 128, 1, 1),
        )
        self.head = nn.Sequential(nn.Conv2d(128, 64, 1), nn.ReLU(), nn.Conv2d(64, classes, 1))

    def forward(self, x: Tensor) -> Tensor:
        return self.head(F.adaptive_avg_pool2d(self.body(x), 1)).flatten(1).softmax(1)

    def logits(self, x: Tensor) -> Tensor:
        """As ocrc runs it: each line ends at the next multiple of 16 columns."""
        widths = ((x[:, :1, :1] != 0) * torch.arange(x.shape[3], device=x.device)).amax(3, True)
        lengths, columns = (widths // 16 + 1) * 16, x.shape[3]
        for layer in self.body:
            x = layer(x)
            inside = torch.arange(0, columns, columns // x.shape[3], device=x.device) < lengths
            x = x * inside
        return self.head(x.float().sum(3, keepdim=True) / inside.sum(3, keepdim=True)).flatten(1)

    def loss(self, pictures: Tensor, labels: Tensor, _centres: Tensor, _turned: Tensor) -> Tensor:
        return F.cross_entropy(self.logits(pictures).float(), labels.amax(1) - 1)


Network = Det | Rec | Cls | Script
