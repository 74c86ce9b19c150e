# mypy: disable-error-code="import-not-found,import-untyped"
"""Draws words in many scripts and fonts, joined and ordered as each script requires."""

import argparse
import math
import multiprocessing
import random
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import numpy.typing as npt
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont, features
from script_texts import CLASSES, FIGURES, FORMULAS, class_of, made_up, read_words

EM, CELL = 32, 48  # as in typesetter.py, which needs PyTorch
FACES_OF_A_FAMILY = 4
# In thousands. Most pages are Latin or Chinese, where a false alarm costs most.
WORD_COUNTS = defaultdict(
    lambda: 6,
    {"Zyyy": 12, "Latn": 60, "Hani": 22, "Latn-vi": 22, "Jpan": 14, "Grek": 20, "Cyrl": 34}
    | {"Kore": 14, "Arab": 22, "Hebr": 9, "Thai": 9, "Deva": 8},
)
EUROPEAN = {"Zyyy", "Latn", "Latn-vi", "Grek", "Cyrl"}
EAST_ASIAN = {"Hani", "Jpan", "Kore"}

Word = tuple[str, int, npt.NDArray[np.uint8]]  # its text, its class, and ink by [column, row]
WORDS: dict[str, list[str]] = {}  # filled before the workers fork


@dataclass
class Hand:
    """One way to write one script."""

    script: str
    file: Path
    family: str
    letters: frozenset[str]
    style: str = "plain"  # or upper, vertical, scrawl
    count: int = 0


def hands_of(file: Path) -> list[Hand]:
    font = TTFont(file, fontNumber=0, lazy=True)
    letters = frozenset(map(chr, font.getBestCmap() or ()))
    family = font["name"].getBestFamilyName()
    written = []
    for script, words in WORDS.items():
        own = [word for word in words[:600] if CLASSES[class_of(word)] == script]
        least_share = 0.3 if script in ("Latn", "Hani", "Arab") else 0.75
        if sum(map(letters.issuperset, own)) > least_share * len(own):
            written.append(script)
    if set(written) - EUROPEAN - EAST_ASIAN - {"Thai"} and len(written) < 6:
        # Such a font's Latin letters are borrowed, or are its own letters in an old encoding.
        written = [script for script in written if script not in EUROPEAN]
    return [Hand(script, file, family, letters) for script in written]


def choose_hands(found: list[Hand], scale: float, rng: random.Random) -> list[Hand]:
    rng.shuffle(found)
    faces: Counter[tuple[str, str]] = Counter()
    hands = []
    for hand in found:
        faces[kind := (hand.script, hand.family.split()[0])] += 1
        if faces[kind] > FACES_OF_A_FAMILY * (4 if kind[1] in ("Noto", "TeX", "UKIJ") else 1):
            continue
        styles = ["plain"]
        if hand.script in EUROPEAN | {"Armn"} and rng.random() < 0.6:
            styles.append("upper")
        if rng.random() < (0.25 if hand.script in EAST_ASIAN else 0.02 * (hand.script == "Latn")):
            styles.append("vertical")
        hands += [replace(hand, style=style) for style in styles]
        if hand.script == "Latn" and rng.random() < 0.4:
            style = "scrawl" if rng.random() < 0.35 else "plain"
            hands.append(replace(hand, script="Zyyy", style=style))
    sharers = Counter(hand.script for hand in hands)
    for hand in hands:
        hand.count = math.ceil(1000 * scale * WORD_COUNTS[hand.script] / sharers[hand.script])
    return sorted(hands, key=lambda hand: (hand.script, hand.file, hand.style))


def scrawl(kind: int, rng: random.Random) -> Image.Image:
    """What DET takes for text: a bar code, a row of dots or boxes, or a signature."""
    width = rng.randint(30, 130)
    picture = Image.new("L", (width, CELL))
    pen = ImageDraw.Draw(picture)
    if kind == 0:
        for x in range(0, width, 4):
            pen.rectangle((x, 8, x + rng.randint(0, 3), 40), 255)
    elif kind == 1:
        side, y = rng.choice([2, 3, 5, 14, 24]), rng.randint(22, 36)
        shape = rng.choice([pen.rectangle, pen.ellipse])
        for x in range(0, width - side, side + rng.randint(3, 12)):
            shape((x, y - side, x + side, y), outline=255, width=2)
    else:
        points, turn, along, slant = [], 0.0, 8.0, rng.uniform(0, 0.7)
        while along < width - 8:
            reach, loop = rng.choice([3, 4, 5, 6, 12, 17]), rng.uniform(-1, 5)
            pace, sign = rng.uniform(0.4, 1.3), rng.choice([1, 1, 1, -1])
            for _ in range(12):
                turn, along = turn + math.pi / 6, along + pace
                rise = sign * reach * (1 - math.cos(turn)) * (0.4 if sign < 0 else 0.75)
                points.append((along + loop * math.sin(turn) + slant * rise, 33 - rise))
        pen.line(points, 255, rng.randint(1, 3), "curve")
    return picture


def draw_word(word: str, font: ImageFont.FreeTypeFont, baseline: int, style: str) -> Image.Image:
    if style == "vertical":  # turned as ocrc turns a column
        side = round(font.size * 1.05)
        picture = Image.new("L", (CELL, side * len(word)))
        for i, letter in enumerate(word):
            ImageDraw.Draw(picture).text((CELL // 2, side * i + side // 2), letter, 255, font, "mm")
        return picture.transpose(Image.Transpose.ROTATE_90)
    picture = Image.new("L", (CELL * (len(word) + 1), CELL))
    ImageDraw.Draw(picture).text((CELL // 2, baseline), word, 255, font, "ls")
    return picture


def draw_hand(hand: Hand) -> list[Word]:
    rng = random.Random(f"{hand.script} {hand.file.name} {hand.style}")
    if hand.style == "scrawl":
        kind = rng.randrange(5)
        return [("", 0, np.asarray(scrawl(kind, rng)).T) for _ in range(hand.count)]
    texts = []
    for _ in range(3 * hand.count):
        forms = FORMULAS if hand.script in ("Zyyy", "Latn") and rng.random() < 0.15 else FIGURES
        if hand.script == "Zyyy" or rng.random() < 0.1:
            text = made_up(forms, rng)
            texts.append((text, class_of("".join(filter(str.isascii, text)))))
        else:
            text = rng.choice(WORDS[hand.script])
            texts.append((text.upper() if hand.style == "upper" else text, class_of(text)))
    texts = [pair for pair in texts if hand.letters.issuperset(pair[0])][: hand.count]

    # DET's box follows the ink, so the usual line's ink is scaled to about an em, and centred.
    font = ImageFont.truetype(hand.file, EM)
    boxes = [font.getbbox(text, anchor="ls") for text, _ in texts[:16]] or [(0, -EM, 0, 0)]
    top, bottom = np.percentile([b[1] for b in boxes], 20), np.percentile([b[3] for b in boxes], 80)
    zoom = min(rng.uniform(0.82, 1.05) * EM / max(bottom - top, 1), 2)
    font = font.font_variant(size=round(EM * zoom))
    baseline = round(CELL / 2 - (top + bottom) / 2 * zoom)
    words = []
    for text, script in texts:
        picture = draw_word(text, font, baseline, hand.style)
        if box := picture.getbbox():
            words.append((text, script, np.asarray(picture).T[box[0] : box[2]] // 17 * 17))
    return words


def draw_if_sound(hand: Hand) -> list[Word]:
    try:
        return draw_hand(hand)
    except OSError as error:
        print(f"note: {hand.file.name} is left out: {error}", file=sys.stderr)
        return []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--fonts", type=Path, nargs="+", required=True, help="TrueType or OpenType files")
    add("--texts", type=Path, required=True, help="a folder like /usr/share, with translations")
    add("--scale", type=float, default=1, help="of the number of words [1]")
    add("-o", "--output", type=Path, required=True, help="an .npz file")
    options = parser.parse_args()
    if not features.check("raqm"):
        sys.exit("error: Pillow cannot join letters here. Install the library FriBiDi.")

    rng = random.Random(0)
    for script in CLASSES[1:]:
        WORDS[script] = read_words(options.texts, script, rng)
        rng.shuffle(WORDS[script])
    with multiprocessing.get_context("fork").Pool() as pool:
        found = [hand for hands in pool.map(hands_of, options.fonts) for hand in hands]
        hands = choose_hands(found, options.scale, rng)
        drawn = [
            pair for pair in zip(hands, pool.map(draw_if_sound, hands, 8), strict=True) if pair[1]
        ]
    texts, classes, inks = zip(*(word for _, words in drawn for word in words), strict=True)
    np.savez(
        options.output,
        ink=np.ascontiguousarray(np.concatenate(inks)),
        widths=[len(ink) for ink in inks],
        classes=classes,
        texts=texts,
        hand_sizes=[len(words) for _, words in drawn],
        hand_classes=[CLASSES.index(hand.script) for hand, _ in drawn],
        hand_styles=[hand.style for hand, _ in drawn],
        hand_files=[hand.file.name for hand, _ in drawn],
    )
    print(*(f"{s}: {n}" for s, n in Counter(hand.script for hand, _ in drawn).items()), sep=", ")


if __name__ == "__main__":
    main()
