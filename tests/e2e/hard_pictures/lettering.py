"""Level print of unusual spacing or size, and a picture that only looks like print."""

from . import checks
from .dice import BOLD, MONO, SANS, SERIF, set_lines


def code(dice):
    function, array, total = (name.lower() for name in dice.names(3))
    lines = [
        f"int {function}(int n) {{",
        f"    int {total} = {dice.digits(2)};",
        "    for (int k = 0; k < n; k++) {",
        f"        if ({array}[k] > {dice.digits(1)}) {{",
        f"            {total} += {array}[k];",
        "        }",
        "    }",
        f"    return {total};",
        "}",
    ]
    dark = {"paper": dice.colour(20, 45), "ink": dice.colour(200, 240)}
    font, pitch = dice.font(MONO, 16, 22), dice.uniform(1.3, 1.6)
    sheet = set_lines(dice, lines, font, pitch, **dice.choice([dark, {}]))
    return sheet.picture, checks.lines([line.strip() for line in lines])


def spaced_latin(dice):
    lines, font = [dice.phrase(2).upper(), dice.word().upper()], dice.font(SANS + SERIF, 20, 28)
    em = font.size
    gap = dice.uniform(0.4, 0.8) * em
    sheet = dice.sheet(font.getlength(lines[0]) + gap * len(lines[0]) + 6 * em, 8 * em)
    for index, line in enumerate(lines):
        for place, character in enumerate(line):
            x = em + font.getlength(line[:place]) + gap * place
            sheet.write(x, (2.5 + 3 * index) * em, character, font)
    return sheet.picture, checks.lines(lines)


def repeats(dice):
    def run(characters):
        return dice.choice(characters) * dice.randint(6, 12)

    lines = [
        f"{dice.word()} {dice.digits(1)}{run('0')}{dice.digits(2)}",
        f"{dice.word()} {run('1')}{dice.digits(2)}{run('4789')}",
        dice.digits(1) + run("0"),
        f"Card {run('*')}{dice.digits(4)}",
    ]
    return set_lines(dice, lines, dice.font(SANS, 18, 24)).picture, checks.lines(lines)


def huge_number(dice):
    lines = [dice.word(), dice.digits(2), dice.phrase(3)]
    huge = dice.font(BOLD, 340, 540)
    small = huge.font_variant(size=dice.randint(26, 36))
    side = 1.3 * huge.size + 40
    sheet = dice.sheet(side, side)
    sheet.write(side / 2, 55, lines[0], small, "ms")
    sheet.write(side / 2, side / 2 + 0.35 * huge.size, lines[1], huge, "ms")
    sheet.write(side / 2, side - 30, lines[2], small, "ms")
    return sheet.picture, checks.lines(lines)


def drop_cap(dice):
    lines = [dice.phrase(6)] + [dice.phrase(6).lower() for _ in range(4)]
    font, depth = dice.font(SERIF, 19, 24), dice.randint(2, 3)
    em, pitch = font.size, dice.uniform(1.25, 1.4) * font.size
    cap_height = -font.getbbox("H", anchor="ls")[1]
    large = font.font_variant(size=round(em * (1 + (depth - 1) * pitch / cap_height)))
    cap, rest = lines[0][0], [lines[0][1:], *lines[1:]]
    # A letter with a tail pushes one more line aside.
    beside = depth + (large.getbbox(cap, anchor="ls")[3] > 0.3 * em)
    indent = large.getlength(cap) + 0.15 * em
    sheet = dice.sheet(max(map(font.getlength, lines)) + indent + 3 * em, 5 * pitch + 3 * em)
    sheet.write(em, 2 * em + (depth - 1) * pitch, cap, large)
    for index, line in enumerate(rest):
        sheet.write(em + indent * (index < beside), 2 * em + index * pitch, line, font)
    return sheet.picture, checks.lines(lines)


def notext_windows(dice):
    sheet = dice.sheet(640, 352, paper=dice.colour(130, 200))
    width, frame = dice.randint(12, 22), dice.colour(215, 250)
    height = round(width * dice.uniform(1.2, 1.9))
    across, down = round(width * dice.uniform(1.4, 2)), round(height * dice.uniform(1.5, 2))
    for y in range(18, 352 - height, down):
        for x in range(14, 640 - width, across):
            glass = (dice.randint(15, 75),) * 3
            sheet.draw.rectangle((x, y, x + width, y + height), glass, frame, 2)
    return sheet.picture, checks.lines([])
