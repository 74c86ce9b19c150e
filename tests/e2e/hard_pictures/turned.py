"""Text that is turned, and upright text that looks as if it were."""

from PIL import Image

from . import checks
from .dice import MONO, SANS, SERIF, set_lines


def chart_axis(dice):
    font, sheet = dice.font(SANS, 16, 22), dice.sheet(640, 320)
    title = dice.phrase(4)
    upward, across = (f"{dice.word()} ({unit})" for unit in dice.sample(["kg", "days", "cm"], 2))
    sheet.write(350, 34, title, font, "ms")
    sheet.write_turned(dice.randint(40, 60), 160, upward, font, 90)
    sheet.write(350, 298, across, font, "ms")
    sheet.rule(85, 55, 85, 265, 610, 265)
    points = [(x, dice.randint(70, 250)) for x in range(85, 611, 75)]
    sheet.draw.line(points, dice.colour(0, 200), 2)
    return sheet.picture, checks.lines([title, upward, across])


def drawing_labels(dice):
    """Dimensions read upwards, as in a technical drawing. One is a number either way up."""
    font, sheet = dice.font(SANS, 17, 23), dice.sheet(640, 330)
    notes = [dice.phrase(5), dice.phrase(5)]
    labels = [dice.digits(3), dice.digits(4), dice.digits(4), f"R{dice.digits(2)}"]
    labels += [dice.choice(["988", "866", "908", "669", "896"]), f"{dice.word()} (mm)"]
    dice.shuffle(labels)
    for index, note in enumerate(notes):
        sheet.write(30, 32 + 32 * index, note, font)
    for index, label in enumerate(labels):
        x = 70 + 100 * index
        sheet.rule(x, 115, x, 305)
        sheet.write_turned(x - 0.9 * font.size, dice.randint(195, 225), label, font, 90)
    return sheet.picture, checks.lines(notes, loose=labels)


def mixed_turns(dice):
    font, sheet = dice.font(SANS + SERIF, 19, 24), dice.sheet(660, 330)
    lines = [dice.phrase(4) for _ in range(3)]
    for index, line in enumerate(lines):
        sheet.write(125, 60 + 40 * index, line, font)
    labels = [" ".join(dice.names(2)) for _ in range(3)]
    places = [(40, 160, 90), (620, 160, 270), (330, dice.randint(230, 290), 180)]
    for label, (x, y, degrees) in zip(labels, places, strict=True):
        sheet.write_turned(x, y, label, font, degrees)
    return sheet.picture, checks.lines(lines, loose=labels)


def mrz(dice):
    """The two lines at the foot of a passport."""
    surname, name = dice.names(2)
    numbers = f"{dice.choice('XKPT')}{dice.digits(9)}UTA{dice.digits(7)}F{dice.digits(7)}"
    lines = [
        f"P<UTA{surname}<<{name}".upper().ljust(44, "<"),
        numbers.ljust(42, "<") + dice.digits(2),
    ]
    return set_lines(dice, lines, dice.font(MONO, 22, 30)).picture, checks.lines(lines)


def upright_number(dice):
    text = f"No {dice.choice(['99', '66', '96', '69', '98', '86', '906', '689'])}"
    return set_lines(dice, [text], dice.font(SANS, 20, 44)).picture, checks.lines([text])


def upside_down(dice):
    lines = [f"{dice.phrase(dice.randint(3, 6))} {dice.digits(3)}" for _ in range(6)]
    sheet = set_lines(dice, lines, dice.font(SANS + SERIF, 17, 24))
    degrees = 180 + dice.uniform(-2, 2)
    picture = sheet.picture.rotate(degrees, Image.Resampling.BICUBIC, fillcolor=sheet.paper)
    return picture, checks.all_of(checks.lines(lines), checks.turned(180))
