# mypy: disable-error-code="import-not-found"
"""Draws each glyph once with Pillow, then sets lines from those with tensor operations."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
import numpy.typing as npt
import torch
from PIL import Image, ImageDraw, ImageFont
from torch import Tensor

EM = 32  # pixels, with every font scaled so that its capitals are 0.7 of this
CELL = 48  # the side of a glyph's picture, and the height of a strip
BASELINE = 34
BEARING = 8  # the columns before a glyph's origin
LONGEST = 640  # pixels in a line
MOST_CHARACTERS = 44


def uniform(low: float, high: float, *shape: int) -> Tensor:
    return torch.empty(shape).uniform_(low, high)


def chance(probability: float, *shape: int) -> Tensor:
    return (torch.rand(shape) < probability).float()


@dataclass
class Font:
    family: str
    italic: bool
    glyphs: npt.NDArray[np.uint8]  # [class, column, row]; empty where the font has none
    advances: list[float]


def draw_font(file: Path, alphabet: str) -> Font:
    with file.open("rb") as stream:
        try:
            font = ImageFont.truetype(stream, 100, layout_engine=ImageFont.Layout.BASIC)
        except OSError as error:
            raise ValueError(f"{file} is not a TrueType or OpenType font: {error}") from error
    capital = -font.getbbox("H" if "H" in alphabet else "0", anchor="ls")[1] or 70
    # Twice the size, then halved, so that hinting does not give all fonts the same heights.
    font = font.font_variant(size=round(2 * 0.7 * EM * 100 / capital))

    def draw(character: str) -> npt.NDArray[np.uint8]:
        cell = Image.new("L", (2 * CELL, 2 * CELL))
        ImageDraw.Draw(cell).text((2 * BEARING, 2 * BASELINE), character, 255, font, "ls")
        return np.asarray(cell.reduce(2)).T

    glyphs = np.stack([draw(character) for character in f"\uffff{alphabet} "])
    glyphs[(glyphs == glyphs[0]).all((1, 2))] = 0  # the box that stands for a missing glyph
    if not glyphs.any():
        raise ValueError(f"{file} has no character of the alphabet. Leave it out of --fonts.")
    family, style = font.getname()
    italic = any(name in str(style) for name in ("Italic", "Oblique", "Slanted"))
    return Font(str(family), italic, glyphs, [0, *(font.getlength(c) / 2 for c in alphabet + " ")])


@dataclass
class Strips:
    ink: Tensor  # [line, 1, CELL, column], 0 to 1; the text starts at column BEARING
    widths: Tensor
    labels: Tensor  # [line, MOST_CHARACTERS], padded with 0
    centres: Tensor  # of the characters, from the start of the text

    def inked_rows(self) -> tuple[Tensor, Tensor]:
        """The first row with ink, and the one after the last."""
        inked = (self.ink.amax(3, keepdim=True) > 0.3).float()
        return inked.argmax(2, keepdim=True), CELL - inked.flip(2).argmax(2, keepdim=True)


class Setter(Protocol):
    def set(self, room: Tensor) -> Strips: ...


class Typesetter:
    """Class 0 is CTC's blank, the alphabet follows, and the space is last."""

    def __init__(self, fonts: list[Font], alphabet: str, text: str) -> None:
        self.space = len(alphabet) + 1
        self.glyphs = torch.tensor(np.stack([font.glyphs for font in fonts])).contiguous()
        self.advances = torch.tensor([font.advances for font in fonts])
        sizes = Counter(font.family for font in fonts)
        self.shares = torch.tensor([(0.3 if f.italic else 1) / sizes[f.family] for f in fonts])
        # A character that a font lacks gives way to one that it has.
        drawn = self.glyphs.flatten(2).amax(2) > 0
        others = torch.multinomial(drawn.float(), self.space + 1, replacement=True)
        self.stand_ins = torch.where(drawn, torch.arange(self.space + 1), others)
        self.stand_ins[:, self.space] = self.space

        classes = {ord(character): index for index, character in enumerate(alphabet + " ", 1)}
        codes = np.frombuffer(text.translate(classes).encode("utf-32-le"), np.int32)
        self.text = torch.tensor(codes).long()
        self.starts = (self.text[: -MOST_CHARACTERS - 1] == self.space).nonzero()[:, 0] + 1

    def set(self, room: Tensor) -> Strips:
        """One line for each width in `room`, with as many characters as fit, and at least one."""
        count, places = len(room), torch.arange(MOST_CHARACTERS)
        font = torch.multinomial(self.shares, count, replacement=True)[:, None]
        start = self.starts[torch.randint(len(self.starts), (count, 1))]
        labels = self.stand_ins[font, self.text[start + places]]
        is_space = labels == self.space

        advances = self.advances[font, labels]
        tracking = uniform(-1, 1, count, 1) + chance(0.15, count, 1) * uniform(0, 5, count, 1)
        kerning = chance(0.2, *labels.shape) * uniform(-2, 1, *labels.shape)
        justified = chance(0.3, count, 1) * uniform(0, 0.55 * EM, count, 1)
        steps = advances + tracking + kerning + is_space * (justified + tracking.relu())
        # On a screen, small glyphs are moved to whole pixels.
        snapped = chance(0.35, count, 1) * uniform(-1.6, 1.6, *labels.shape) * (places > 0)
        lefts = steps.cumsum(1) - steps + snapped
        fits = (lefts + advances <= room.clamp(max=LONGEST)[:, None]) | (places == 0)
        last = (places * (fits & ~is_space)).amax(1, keepdim=True)
        labels = labels * (places <= last)

        span = LONGEST + CELL
        columns = lefts.round().long().clamp(0, LONGEST) + span * torch.arange(count)[:, None]
        ink = torch.zeros(count * span, CELL).index_add_(
            0,
            (columns[..., None] + torch.arange(CELL)).flatten(),
            self.glyphs[font, labels].view(-1, CELL).float(),
        )
        ink = (ink / 255).clamp(max=1).view(count, 1, span, CELL).transpose(2, 3)
        return Strips(ink, (lefts + advances).gather(1, last)[:, 0], labels, lefts + advances / 2)
