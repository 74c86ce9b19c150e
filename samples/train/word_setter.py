# mypy: disable-error-code="import-not-found"
"""Sets lines from the words that draw_words.py has drawn, with tensor operations."""

from collections.abc import Mapping

import numpy as np
import numpy.typing as npt
import torch
from script_texts import CLASSES, UNSPACED
from torch import Tensor
from typesetter import BEARING, CELL, LONGEST, Strips, chance, uniform

MOST_WORDS = 12
Drawn = Mapping[str, npt.NDArray[np.generic]]


class WordSetter:
    """Each line is in one hand, but for a few Latin words. A word's label is its class plus 1."""

    def __init__(self, drawn: Drawn) -> None:
        self.ink, self.widths = torch.tensor(drawn["ink"]), torch.tensor(drawn["widths"])
        self.starts = self.widths.cumsum(0) - self.widths
        self.classes = torch.tensor(drawn["classes"])
        self.hands = torch.repeat_interleave(torch.tensor(drawn["hand_sizes"]))  # of each word
        self.scripts = torch.tensor(drawn["hand_classes"])
        self.is_plain = torch.tensor(drawn["hand_styles"] == "plain")
        self.is_unspaced = torch.isin(self.scripts, torch.tensor([*map(CLASSES.index, UNSPACED)]))
        # Vietnamese differs by a few small marks from other Latin text that has accents.
        has_accent = torch.tensor([not str(text).isascii() for text in drawn["texts"]])
        self.use_words(1 + 3 * (has_accent & (self.classes == 1)))
        self.shares = self.sizes * torch.where(self.scripts == CLASSES.index("Latn-vi"), 2.0, 1)
        self.latin_shares = self.shares * (self.scripts <= 1) * self.is_plain
        self.mixed_share = 0.22

    def use_words(self, repeats: Tensor) -> None:
        """Each is chosen in proportion to its count."""
        self.pool = torch.repeat_interleave(repeats)
        self.sizes = torch.bincount(self.hands[self.pool], minlength=len(self.scripts))
        self.firsts = self.sizes.cumsum(0) - self.sizes

    def choose(self, hands: Tensor) -> Tensor:
        places = (torch.rand(len(hands), MOST_WORDS) * self.sizes[hands]).long()
        return self.pool[self.firsts[hands] + places.minimum(self.sizes[hands] - 1)]

    def label(self, words: Tensor, lefts: Tensor, shown: Tensor) -> tuple[Tensor, Tensor]:
        return (self.classes[words] + 1) * shown, lefts + self.widths[words] / 2

    def set(self, room: Tensor) -> Strips:
        """One line for each width in `room`, with as many words as fit, and at least one."""
        count = len(room)
        hands = torch.multinomial(self.shares, count, replacement=True)[:, None]
        others = torch.multinomial(self.latin_shares, count, replacement=True)[:, None]
        latin = chance(self.mixed_share, count, 1) * uniform(0.2, 0.8, count, 1)
        borrowed = torch.rand(count, MOST_WORDS) < latin
        words = torch.where(borrowed, self.choose(others), self.choose(hands))
        widths = self.widths[words]
        spaces = uniform(7, 16, count, 1) + chance(0.15, count, 1) * uniform(0, 20, count, 1)
        gaps = torch.where(self.is_unspaced[hands], uniform(1, 5, count, 1), spaces).long()
        lefts = (widths + gaps).cumsum(1) - widths - gaps
        shown = (lefts + widths <= room.clamp(max=LONGEST)[:, None]) | (lefts == 0)

        columns = (torch.arange(LONGEST + CELL) - BEARING).expand(count, -1).contiguous()
        place = (torch.searchsorted(lefts, columns, right=True) - 1).clamp(min=0)
        within = columns - lefts.gather(1, place)
        inked = shown.gather(1, place) & (within >= 0) & (within < widths.gather(1, place))
        ink = self.ink[(self.starts[words].gather(1, place) + within) * inked] * inked[..., None]
        length = ((lefts + widths) * shown).amax(1).float()
        return Strips(ink.transpose(1, 2)[:, None] / 255, length, *self.label(words, lefts, shown))


class SpelledWordSetter(WordSetter):
    """For a REC of one script. The labels are its characters, from left to right."""

    def __init__(self, drawn: Drawn, script: str, alphabet: str) -> None:
        super().__init__(drawn)
        self.space = len(alphabet) + 1
        self.mixed_share = 0
        texts = [str(text) for text in drawn["texts"]]
        own = CLASSES.index(script)
        fit = [set(alphabet).issuperset(text) for text in texts]
        usable = torch.tensor(fit) & ((self.classes == own) | (self.classes == 0))
        self.use_words(usable.long())
        self.shares = self.latin_shares = self.sizes * (self.scripts == own).float()

        spelled = np.zeros((len(texts), max(map(len, texts)) + 1), np.int64)
        kinds = drawn["classes"]
        for i in self.pool.tolist():
            text = texts[i][::-1] if script in ("Arab", "Hebr") and kinds[i] == own else texts[i]
            spelled[i, : len(text) + 1] = [self.space, *(alphabet.index(c) + 1 for c in text)]
        self.spelled = torch.tensor(spelled)

    def label(self, words: Tensor, lefts: Tensor, shown: Tensor) -> tuple[Tensor, Tensor]:
        labels = self.spelled[words] * shown[..., None]
        # Letters are taken to be equally wide.
        along = (torch.arange(labels.shape[2]) - 0.5) / ((labels > 0).sum(2, keepdim=True) - 1)
        centres = lefts[..., None] + along * self.widths[words][..., None]
        labels, centres = labels.flatten(1)[:, 1:], centres.flatten(1)[:, 1:]
        order = (labels == 0).int().argsort(stable=True)[:, :64]
        return labels.gather(1, order), centres.gather(1, order)
