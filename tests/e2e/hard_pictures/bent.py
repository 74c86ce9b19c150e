"""Curved lines, and pages in perspective."""

import math

import numpy as np
from PIL import Image, ImageOps

from . import checks
from .dice import BOLD, CHINESE, MONO, SANS, SERIF, set_lines


def write_on_circle(sheet, centre, radius, text, font, degrees, smiling=False):
    """Spreads the text over an arc at the top of the circle or, `smiling`, at its foot."""
    side = -1 if smiling else 1
    for index, character in enumerate(text):
        middle = font.getlength(text[: index + 1]) - font.getlength(character) / 2
        angle = degrees * (middle / font.getlength(text) - 0.5)
        x = centre[0] + radius * math.sin(math.radians(angle))
        y = centre[1] - side * radius * math.cos(math.radians(angle))
        sheet.write_turned(x, y, character, font, -side * angle)


def arc(dice):
    text, font = dice.phrase(3).upper(), dice.font(BOLD, 28, 40)
    degrees, smiling = dice.uniform(50, 130), dice.random() < 0.3
    length, margin = 1.04 * font.getlength(text), 2 * font.size
    radius = length / math.radians(degrees)
    rise = radius * (1 - math.cos(math.radians(degrees / 2)))
    sheet = dice.sheet(length + 2 * margin, rise + 2 * margin)
    centre = length / 2 + margin, margin + (rise - radius if smiling else radius)
    write_on_circle(sheet, centre, radius, text, font, degrees, smiling)
    return sheet.picture, checks.lines([text])


def seal(dice):
    parts = ["青山 东海 南江 北原", "明月 春风 金石 新华", "食品 机械 建筑 电子", "科技 贸易 工程"]
    name = "".join(dice.choice(part.split()) for part in parts) + "有限公司"
    purpose = dice.choice(["财务", "发票", "合同", "业务"]) + "专用章"
    font, degrees = dice.font(CHINESE, 34, 44), dice.uniform(190, 240)
    radius = dice.uniform(1.1, 1.2) * font.getlength(name) / math.radians(degrees)
    ring = radius + font.size
    middle = ring + 30
    sheet = dice.sheet(2 * middle, 2 * middle, ink=(dice.randint(180, 225), 30, 35))
    sheet.draw.circle((middle, middle), ring, outline=sheet.ink, width=dice.randint(3, 6))
    write_on_circle(sheet, (middle, middle), radius, name, font, degrees)
    smaller = font.font_variant(size=round(0.7 * font.size))
    sheet.write(middle, middle + 0.75 * radius, purpose, smaller, "mm")
    return sheet.picture, checks.lines([name, purpose])


def book_curl(dice):
    """The lines bend towards the spine, which is on either side."""
    lines = [dice.phrase(8) for _ in range(dice.randint(6, 8))]
    sheet = set_lines(dice, lines, dice.font(SERIF, 19, 25), dice.uniform(1.35, 1.6))
    depth, power = dice.sign() * dice.uniform(40, 75), dice.uniform(2.8, 4)
    flat = ImageOps.expand(sheet.picture, (0, round(abs(depth))), sheet.paper)
    spine = dice.choice([0, flat.width])

    def strip(left, right):
        first, last = (depth * (1 - abs(x - spine) / flat.width) ** power for x in (left, right))
        source = left, -first, left, flat.height - first, right, flat.height - last, right, -last
        return (left, 0, right, flat.height), source

    mesh = [strip(left, min(left + 8, flat.width)) for left in range(0, flat.width, 8)]
    curled = flat.transform(
        flat.size, Image.Transform.MESH, mesh, Image.Resampling.BICUBIC, fillcolor=sheet.paper
    )
    return curled, checks.lines(lines)


def photographed(dice, flat, shrink, margin):
    """On a table, with one side further off and so shorter by the share `shrink`."""
    width, height = flat.size
    cut, top_share = shrink * height, dice.uniform(0.3, 0.7)
    corners = [(0, 0), (width, 0), (width, height), (0, height)]
    far_side = dice.choice([0, width])
    equations = []
    for u, v in corners:
        moved = (cut * top_share if v == 0 else cut * (top_share - 1)) if u == far_side else 0
        x, y = u + margin, v + moved + margin
        equations += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    return flat.transform(
        (width + 2 * margin, height + 2 * margin),
        Image.Transform.PERSPECTIVE,
        np.linalg.solve(equations, np.ravel(corners)).tolist(),
        Image.Resampling.BICUBIC,
        fillcolor=dice.colour(60, 120),
    )


def price_list(dice, rows, font):
    """A row of one cell is centred."""
    em, pitch = font.size, dice.uniform(1.35, 1.7)
    sheet = dice.sheet(dice.uniform(23, 28) * em, (len(rows) * pitch + 3) * em)
    for index, cells in enumerate(rows):
        y = (2.5 + index * pitch) * em
        if len(cells) == 1:
            sheet.write(sheet.picture.width / 2, y, cells[0], font, "ms")
        elif cells:
            sheet.write(1.5 * em, y, cells[0], font)
            sheet.write(sheet.picture.width - 1.5 * em, y, cells[1], font, "rs")
    return sheet.picture


def priced(items):
    return [[name, f"{cents / 100:.2f}"] for name, cents in items]


def receipt_tilt(dice):
    items = [(name, dice.randint(100, 999)) for name in dice.names(dice.randint(6, 9))]
    subtotal = sum(cents for _, cents in items)
    total = subtotal + subtotal // 12
    sums = {"SUBTOTAL": subtotal, "TAX": total - subtotal, "TOTAL": total}
    sums |= {"CASH": 10000, "CHANGE": 10000 - total}
    heading, foot = dice.phrase(3).upper(), dice.phrase(4)
    rows = [[heading], [], *priced([*items, *sums.items()]), [], [foot]]
    flat = price_list(dice, rows, dice.font(MONO, 21, 25))
    picture = photographed(dice, flat, dice.uniform(0.12, 0.24), 40)
    return picture, checks.rows(filter(None, rows))


def perspective(dice):
    """No long line shows the slope."""
    rows = priced((name, dice.randint(100, 6000)) for name in dice.names(12))
    flat = price_list(dice, rows, dice.font(MONO + SANS, 20, 24))
    return photographed(dice, flat, dice.uniform(0.1, 0.2), 0), checks.rows(rows)
