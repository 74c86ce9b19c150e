# mypy: disable-error-code="import-not-found"
"""What printers, scanners and cameras do to ink. Pictures are [N, C, H, W], from 0 to 1."""

import torch
import torch.nn.functional as F
from torch import Tensor
from typesetter import chance, uniform


def clouds(like: Tensor, size: int, channels: int = 1) -> Tensor:
    """Smooth noise, with features of about `size` pixels."""
    count, _, height, width = like.shape
    coarse = torch.randn(count, channels, height // size + 2, width // size + 2)
    return F.interpolate(coarse, (height, width), mode="bilinear")


def sometimes(probability: float, most: float, like: Tensor) -> Tensor:
    """A strength for each picture: 0, or with that probability up to `most`."""
    return chance(probability, len(like), 1, 1, 1) * uniform(0, most, len(like), 1, 1, 1)


def soften(picture: Tensor) -> Tensor:
    return F.avg_pool2d(picture, 3, 1, 1, count_include_pad=False)


def printed(ink: Tensor, em: Tensor | float, thinning: float) -> Tensor:
    """Spreads or thins strokes, roughens their edges, and wears holes in them."""
    fine = torch.as_tensor(em / 32).clamp(max=1)  # small print survives less
    rough = ink.lerp(soften(ink), fine) + clouds(ink, 2) * sometimes(0.6, 0.13, ink)
    peak = soften(ink).amax((2, 3), keepdim=True).clamp(min=0.3)
    level = uniform(0.17, thinning, len(ink), 1, 1, 1) * peak
    ink = ink.lerp(((rough - level) * 16 * fine).sigmoid(), chance(0.4, len(ink), 1, 1, 1))
    ink = ink * (1 - sometimes(0.2, 1, ink) * fine * clouds(ink, 2).clamp(0, 1))
    ink = ink * (1 - sometimes(0.2, 0.6, ink) * clouds(ink, 16).clamp(0, 1))
    specks = clouds(ink, 3) > 3.6 - sometimes(0.2, 2, ink)
    return ink.maximum(specks)


def jpeg(grey: Tensor, step: Tensor) -> Tensor:
    """Rounds the cosine transform of each 8x8 block, more coarsely at higher frequencies."""
    height, width = grey.shape[2:]
    k = torch.arange(8.0)
    basis = F.normalize(torch.cos(k[:, None] * (k + 0.5) * torch.pi / 8))
    basis = torch.kron(basis, basis)
    steps = (step + 1e-4) * (1 + (k[:, None] + k).flatten() / 2)
    padded = F.pad(grey, (0, -width % 8, 0, -height % 8), mode="replicate")
    blocks = F.pixel_unshuffle(padded, 8).movedim(1, 3) @ basis.T
    blocks = (blocks / steps).round() * steps @ basis
    return F.pixel_shuffle(blocks.movedim(3, 1), 8)[..., :height, :width]


def photographed(ink: Tensor, em: Tensor | float) -> Tensor:
    """Adds blur, JPEG, colour, uneven light and noise."""
    count = len(ink)
    fine = torch.as_tensor(em / 20).clamp(max=1)
    ink = ink.lerp(soften(ink), sometimes(0.5, 1, ink) * fine)
    ink = ink.lerp(soften(soften(soften(ink))), sometimes(0.2, 1, ink) * (em > 20))
    ink = ink.clamp(0, 1) ** uniform(0.7, 1.3, count, 1, 1, 1)
    ink = jpeg(ink, sometimes(0.35, 0.13, ink) * fine)

    contrast = 1 - sometimes(0.55, 0.72, ink)
    paper = 1 - (1 - contrast) * sometimes(0.7, 1, ink)
    tint = sometimes(0.4, 0.45, ink)
    pen = paper - contrast + tint * uniform(-1, 1, count, 3, 1, 1) * contrast.sqrt()
    paper = paper + tint * uniform(-1, 1, count, 3, 1, 1) * contrast.sqrt()
    stains = clouds(ink, 48) * sometimes(0.4, 0.2, ink) + clouds(ink, 5) * sometimes(0.2, 0.1, ink)
    picture = (paper + stains * contrast).clamp(0, 1).lerp(pen.clamp(0, 1), ink)
    grain = torch.randn_like(picture).lerp(torch.randn_like(ink), sometimes(1, 1, ink).round())
    picture = picture + grain * sometimes(0.5, 0.13, ink) * contrast * fine
    light_on_dark = chance(0.2, count, 1, 1, 1)
    return (picture.clamp(0, 1) - light_on_dark).abs()
