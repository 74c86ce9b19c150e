# mypy: disable-error-code="import-not-found,no-untyped-call"
"""Labelled pictures, as ocrc will show them to each network: lines for REC, and pages for DET."""

import math
import random
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor
from typesetter import BEARING, CELL, EM, LONGEST, Setter, Typesetter, chance, uniform
from wear import clouds, photographed, printed, soften, sometimes

LINE_HEIGHT = 48
BOX_HEIGHT = 1.3 * EM  # of the box that DET should lead to
BOX_MARGIN = 0.2 * EM  # at each end of it
UNCLIP_RATIO = 1.5
LEAST_CORE = 3.8  # pixels; ocrc drops a region that is under 3 high
PAGE_MEAN, PAGE_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class View(NamedTuple):
    """How ocrc shows a line to a network."""

    rows: int
    stretches: tuple[float, float]  # logarithms; REC's lines are squeezed
    least_rows: int  # that the print had, before it was scaled


FOR_REC = View(LINE_HEIGHT, (-0.55, 0.15), 11)
FOR_SCRIPTS = View(32, (-0.3, 0.25), 8)


def sample(ink: Tensor, x: Tensor, y: Tensor) -> Tensor:
    """Bilinear, at pixel positions of shape [N, 1, H, W]."""
    x, y = torch.broadcast_tensors(2 * x / ink.shape[3] - 1, 2 * y / ink.shape[2] - 1)
    return F.grid_sample(ink, torch.stack([x[:, 0], y[:, 0]], 3), align_corners=False)


def rule(distance: Tensor, thickness: Tensor | float) -> Tensor:
    return (thickness / 2 + 0.5 - distance.abs()).clamp(0, 1)


def lines(
    setter: Setter, count: int, width: int, turned_share: float, view: View = FOR_REC
) -> tuple[Tensor, ...]:
    """Gives pictures, labels, each character's column, and which lines are upside down.

    All are cut from print of one size, chosen at random. `width` is at a height of LINE_HEIGHT.
    """
    each = (count, 1, 1, 1)
    height = BOX_HEIGHT * (1 + 0.14 * torch.randn(each)).clamp(0.76, 1.4)
    # A box ends at the picture's edge, so the ink of a tight crop fills it.
    tight = chance(0.13, *each) > 0
    height = torch.where(tight, uniform(0.7, 0.95, *each) * EM, height)
    stretch = uniform(*view.stretches, *each).exp()
    scale = LINE_HEIGHT / height * stretch
    before, after = torch.where(
        tight, uniform(-2.5, 2, 2, *each), uniform(-1, 2.5 * BOX_MARGIN, 2, *each)
    )
    filled = 1 - sometimes(0.25, 1, height)
    strips = setter.set((width * filled / scale - before - after).flatten())
    length = strips.widths.view(each)
    top, bottom = strips.inked_rows()
    inked_height = (bottom - top - 0.5 + sometimes(0.5, 5, height)).clamp(min=0.5 * EM)
    height = torch.where(tight, inked_height, height)
    # Their true height is known only now, and the line must still fit.
    scale = (LINE_HEIGHT / height * stretch).minimum(width / (before + length + after).clamp(min=1))
    used = (before + length + after).clamp(min=4) * scale

    columns = torch.arange(width) + 0.5
    turned = chance(turned_share, *each) > 0
    x = torch.where(turned, used - columns, columns) / scale - before
    y = ((torch.arange(LINE_HEIGHT)[:, None] + 0.5) / LINE_HEIGHT - 0.5) * height
    y = torch.where(turned, -y, y)
    slack = torch.where(tight, 0.3, (height - 0.9 * EM) / 3)
    y = y + slack * (uniform(-1, 1, *each) + (x / length - 0.5) * uniform(-1, 1, *each))
    x = x + y * chance(0.2, *each) * uniform(-0.15, 0.25, *each)
    # Bent glyphs stand in for the fonts that are not here.
    bend = clouds(x, 12, 2) * sometimes(0.6, 1.1, x)
    u, v = (
        x + bend[:, :1] + BEARING,
        y + bend[:, 1:] + torch.where(tight, (top + bottom) / 2, CELL / 2),
    )
    dot = 0.01 + chance(0.06, *each) * uniform(1.5, 2.8, *each)  # of a till or a bitmap font
    ink = sample(strips.ink, (u / dot).round() * dot, (v / dot).round() * dot)
    for side in (-1, 1):
        neighbour = sample(strips.ink.roll(side, 0), u, v + side * EM * uniform(1.05, 1.5, *each))
        ink = ink.maximum(neighbour * chance(0.4, *each))
        across = rule(y - side * EM * uniform(0.52 - 0.14 * side, 0.8, *each), uniform(1, 3, *each))
        upright = rule(x - length / 2 - side * (length / 2 + uniform(4, 14, *each)), 2)
        ink = ink.maximum(across * chance(0.11 + 0.04 * side, *each)).maximum(
            upright * chance(0.04, *each)
        )

    rows = min(
        round(math.exp(random.uniform(math.log(view.least_rows), math.log(64)))), LINE_HEIGHT
    )
    small = (rows, round(width * rows / LINE_HEIGHT * random.uniform(1, 1.25)))
    ink = F.interpolate(printed(ink, EM, 0.6), small, mode="bilinear", antialias=True)
    picture = photographed(ink, rows * EM / BOX_HEIGHT)
    shrink = LINE_HEIGHT / view.rows
    picture = F.interpolate(picture, (view.rows, round(width / shrink)), mode="bilinear")
    picture = (2 * picture - 1) * ((torch.arange(picture.shape[3]) + 0.5) * shrink < used)
    centres = (strips.centres + before.view(-1, 1)) * scale.view(-1, 1)
    return picture.half(), strips.labels, centres, turned.flatten()


def core_of_box(width: Tensor) -> tuple[Tensor, Tensor]:
    """Half the sides of the rectangle that ocrc's unclipping grows into a line's box."""
    # A box much taller than wide would be read from top to bottom.
    width = (width + 2 * BOX_MARGIN).clamp(min=0.85 * BOX_HEIGHT)
    # The inset d solves d = ratio * area / perimeter, of the rectangle that is inset by d.
    a, b = 4 * UNCLIP_RATIO + 8, (UNCLIP_RATIO + 1) * (width + BOX_HEIGHT)
    inset = (b - (b * b - a * UNCLIP_RATIO * width * BOX_HEIGHT).sqrt()) / a
    return width / 2 - inset, BOX_HEIGHT / 2 - inset


def clutter(x: Tensor, y: Tensor, target: Tensor) -> Tensor:
    """Rules anywhere, and curves and blots clear of the text: not all ink is print."""
    each, side = (len(x), 1, 1, 1), x.shape[3]
    field = clouds(x, 40) + clouds(x, 10) * sometimes(0.5, 0.4, x)
    clear = F.interpolate(F.max_pool2d(F.max_pool2d(target, 16), 5, 1, 2), (side, side)) == 0
    ink = (rule(field * 30, 1.5) * chance(0.12, *each)).maximum((field > 0.8) * chance(0.12, *each))
    ink = ink * clear
    for position in (x, x, y):
        distance = position - uniform(-side / 2, side / 2, *each)
        ink = ink.maximum(rule(distance, uniform(0.5, 3, *each)) * chance(0.17, *each))
    return ink


def pages(setter: Typesetter, count: int, side: int) -> tuple[Tensor, ...]:
    """Gives pictures, and the maps that DET should make of them.

    Lines are laid end to end on a tape, with gaps, and each row of a page shows a few of them.
    """
    each, pool, most_rows = (count, 1, 1, 1), 4 * count + 128, 128
    strips = setter.set(LONGEST * uniform(0, 1.2, pool) ** 2)
    sizes = 1 - chance(0.3, pool) * uniform(0, 0.3, pool)
    gaps = EM * (1.4 + 16 * torch.rand(pool) ** 3)
    ends = (strips.widths * sizes + gaps).cumsum(0)
    middles = ends - (strips.widths * sizes + gaps) / 2
    half_widths, half_heights = core_of_box(strips.widths)
    sheet = strips.ink.reshape(1, 1, pool * CELL, -1)
    sheet = torch.cat([sheet, soften(sheet)], 1)

    em = 7 * (uniform(0, 1, *each) ** 1.8 * math.log(280 / 7)).exp()
    zoom = em / EM
    angle = torch.randn(each) * (sometimes(0.5, 0.04, em) + sometimes(0.25, 0.5, em))
    angle = angle + chance(0.4, *each) * torch.randint(4, each) * torch.pi / 2
    pixels = torch.arange(side) - side / 2
    x = (pixels * angle.cos() + pixels[:, None] * angle.sin()) / zoom
    y = (pixels[:, None] * angle.cos() - pixels * angle.sin()) / zoom
    stretch = uniform(0.8, 1.25, *each)
    pitch = EM * (1.05 + 1.5 * torch.rand(each) ** 2.5)
    # A page is filled with lines, or has a block with margins, or one line on its own.
    kind = torch.rand(each)
    filled, alone = kind < 0.35, kind > 0.8
    firsts = torch.randint(pool - 16, (count, most_rows))
    lasts = firsts + torch.where(filled, 16, ~alone * torch.randint(3, each)).view(-1, 1)
    left = torch.where(filled, -0.75, uniform(-0.5, 0.1, *each)) * side / zoom
    indents = (filled | (chance(0.3, *each) > 0)).view(-1, 1) * uniform(0, 200, count, most_rows)
    offsets = (middles - strips.widths * sizes / 2)[firsts] + indents * ~alone.view(-1, 1)
    y = y + uniform(-0.3, 0.3, *each) * side / zoom
    reach = torch.where(filled, side, ~alone * uniform(0, 0.7 * side, *each)) / zoom
    shown = torch.rand(count, most_rows) > (sometimes(0.4, 0.9, em) * ~alone).view(-1, 1)
    ruled = torch.rand(count, most_rows) < sometimes(0.3, 0.8, em).view(-1, 1)
    page = torch.arange(count).view(each)
    ink = target = torch.zeros_like(x)
    for parity in (0, 1):  # two layers, so that descenders can reach into the next row
        row = ((y / pitch - parity) / 2).round() * 2 + parity
        in_block = (row * pitch).abs() <= reach
        below, row = y - row * pitch, row.long() % most_rows
        along = (x - left) * stretch + offsets[page, row]
        line = torch.searchsorted(ends, along).clamp(max=pool - 1)
        u, v = (along - middles[line]) / sizes[line], below / sizes[line]
        in_row = (line >= firsts[page, row]) & (line <= lasts[page, row])
        visible = shown[page, row] & in_block & in_row & (v.abs() < CELL / 2 - 1)
        at = (u + strips.widths[line] / 2 + BEARING, v + (line + 0.5) * CELL)
        sharp, soft = sample(sheet, *(p.view(1, 1, -1, side) for p in at)).view(2, *x.shape)
        ink = ink.maximum(sharp.lerp(soft, (1 / zoom - 1.3).clamp(0, 1)) * visible)
        half_height = half_heights[line].maximum(LEAST_CORE / 2 / zoom / sizes[line])
        inside = (half_widths[line] - u.abs()).minimum(half_height - v.abs())
        # ocrc measures a region between the centres of its outermost pixels.
        target = target.maximum((inside * zoom * sizes[line] + 0.75).clamp(0, 1) * visible)
        underline = rule((below - uniform(0.42, 0.7, *each) * EM) * zoom, uniform(0.5, 2, *each))
        dashes = (x * zoom / uniform(0.6, 2, *each)).sin() > sometimes(0.25, 2, em) - 1.01
        ink = ink.maximum(underline * dashes * ruled[page, row] * ((along / 400).sin() > -0.7))

    ink = ink.maximum(clutter(x * zoom, y * zoom, target))
    panel = ((y / pitch + 0.5).floor() % 7 < 2) * chance(0.1, *each)
    ink = ink.lerp(printed(ink, em, 0.35), (em > 10).float())
    picture = photographed((ink - panel).abs(), em)
    mean, deviation = torch.tensor([PAGE_MEAN, PAGE_DEVIATION])[..., None, None]
    return ((picture - mean) / deviation).half(), target.half()
