"""Tables, forms and lists of contents."""

import itertools

from . import checks
from .dice import BOLD, SANS, SERIF


def set_table(dice, rows, font, widths, pitch, *, centred=False, ruled_every=0, upright=False):
    """`widths` and `pitch` are in ems. Unless centred, numbers stand close to a cell's right."""
    em = font.size
    edges = [em * edge for edge in itertools.accumulate(widths, initial=1.5)]
    tops = [em * (1.5 + pitch * index) for index in range(len(rows) + 1)]
    sheet = dice.sheet(edges[-1] + 1.5 * em, tops[-1] + 1.5 * em)
    for top, cells in zip(tops, rows, strict=False):
        y = top + em * (pitch / 2 + 0.36)
        for column, cell in enumerate(cells):
            left, right = edges[column : column + 2]
            if centred:
                sheet.write((left + right) / 2, y, cell, font, "ms")
            elif column == 0:
                sheet.write(left + 0.3 * em, y, cell, font)
            else:
                sheet.write(right - 0.3 * em, y, cell, font, "rs")
    for y in [tops[0], *tops[1::ruled_every], tops[-1]] if ruled_every else []:
        sheet.rule(edges[0], y, edges[-1], y)
    for x in edges if upright else []:
        sheet.rule(x, tops[0], x, tops[-1])
    return sheet.picture


def digit_columns(dice):
    """Rows so close that a column of lone digits looks like one vertical line."""

    def number(most_digits):
        if most_digits == 1:
            return dice.choice("0000001123456789")
        return f"{int(dice.digits(dice.randint(1, most_digits))):,}"

    columns = dice.sample([1, 1, 1, 1, 2, 3, 5], 7)
    rows = [dice.names(8)] + [[name, *map(number, columns)] for name in dice.names(15)]
    font, pitch = dice.font(SANS, 15, 19), dice.uniform(1.12, 1.3)
    picture = set_table(dice, rows, font, [6] + [5] * 7, pitch, ruled_every=5, upright=True)
    return picture, checks.rows(rows)


def lone_signs(dice, **rules):
    signs = ["-", "-", "–", "–", "+", "0", "1", dice.digits(2)]
    rows = [dice.names(4)] + [[name, *dice.choices(signs, k=3)] for name in dice.names(6)]
    font, widths = dice.font(SANS, 16, 22), [dice.uniform(6, 8)] * 4
    picture = set_table(dice, rows, font, widths, dice.uniform(1.7, 2.1), centred=True, **rules)
    return picture, checks.rows(rows)


def cells_dashes(dice):
    return lone_signs(dice, ruled_every=1, upright=True)


def cells_dashes_unruled(dice):
    return lone_signs(dice)


def invoice(dice):
    rows = [["Description", "Qty", "Debit", "Credit"]]
    amounts = [f"{cents / 100:,.2f}" for cents in dice.sample(range(1000, 300000), 3)]
    entries = [[amounts[0], ""], ["", amounts[1]], [f"-{amounts[2]}", ""], ["", "–"]]
    dice.shuffle(entries)
    rows += [[dice.phrase(2), dice.choice("1117"), *entry] for entry in entries]
    font, pitch = dice.font(SANS, 17, 24), dice.uniform(1.6, 1.9)
    picture = set_table(dice, rows, font, [13, 5, 8, 8], pitch, ruled_every=1)
    columns = checks.under("Debit", amounts[0]), checks.under("Credit", amounts[1])
    return picture, checks.all_of(checks.rows(rows), *columns)


def contents(dice, dot):
    font = dice.font(SERIF + SANS, 18, 23)
    em, pitch, right = font.size, dice.uniform(1.5, 1.9), dice.randint(560, 680)
    sheet = dice.sheet(right + em, (6 * pitch + 2) * em)
    numbers = [dice.digits(count) for count in dice.sample([1, 1, 2, 2, 3], 5)]
    numbers.insert(dice.randrange(6), "1")
    entries, step = [], font.getlength(dot * 100) / 100  # with kerning
    for index, number in enumerate(numbers):
        title, y = dice.phrase(2), (2 + index * pitch) * em
        start = 1.4 * em + font.getlength(title)
        room = right - font.getlength(number) - 0.2 * em - start
        sheet.write(em, y, title, font)
        sheet.write(start, y, dot * int(room / step), font)
        sheet.write(right, y, number, font, "rs")
        entries.append(f"{title} {number}")
    return sheet.picture, checks.contents(entries)


def leaders(dice):
    return contents(dice, ".")


def leaders_spaced(dice):
    return contents(dice, ". ")


def comb_fields(dice, tick_share):
    """A box for each character, whose sides rise to `tick_share` of its height."""
    code = dice.choice("KMRTW") + dice.digits(3) + dice.choice("AEHNP") + dice.digits(3)
    values = [dice.word().upper(), dice.digits(10), code]
    rows = [list(field) for field in zip(dice.names(3), values, strict=True)]
    font = dice.font(SANS + BOLD, 19, 25)
    em, count = font.size, dice.randint(11, 14)
    width, height = dice.uniform(1.3, 1.6) * em, dice.uniform(1.5, 1.8) * em
    left, right = 7 * em, 7 * em + count * width
    sheet = dice.sheet(right + 2 * em, 5.5 * height + em)
    for index, (label, value) in enumerate(rows):
        foot = em + height * (1 + 1.75 * index)
        y = foot - height / 2 + 0.35 * em
        sheet.write(em, y, label, font)
        for place, character in enumerate(value):
            sheet.write(left + (place + 0.5) * width, y, character, font, "ms")
        for x in (left + place * width for place in range(count + 1)):
            sheet.rule(x, foot, x, foot - tick_share * height)
        for level in [foot, foot - height] if tick_share == 1 else [foot]:
            sheet.rule(left, level, right, level)
    return sheet.picture, checks.rows(rows)


def comb(dice):
    return comb_fields(dice, 1)


def comb_ticks(dice):
    return comb_fields(dice, dice.uniform(0.3, 0.5))
