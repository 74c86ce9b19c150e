"""Compares the text of pages with their labels."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable

Pages = dict[str, str]  # text by picture file name


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))


def characters(text: str) -> Counter[str]:
    return Counter("".join(words(text).elements()))


def word_f1(truth: Pages, read: Pages, split: Callable[[str], Counter[str]] = words) -> float:
    """Each page is a multiset of words; the sums are over all pages."""
    pairs = [(split(text), split(read[name])) for name, text in truth.items()]
    right = sum((expected & found).total() for expected, found in pairs)
    return 200 * right / sum(expected.total() + found.total() for expected, found in pairs)


def word_recall(truth: Pages, read: Pages) -> float:
    right = sum((words(text) & words(read[name])).total() for name, text in truth.items())
    return 100 * right / max(1, sum(words(text).total() for text in truth.values()))


def character_agreement(first: Pages, second: Pages) -> float:
    """The share of characters that line up, in order, on the pages that both have."""
    same = total = 0
    for name in first.keys() & second.keys():
        matcher = difflib.SequenceMatcher(a=first[name], b=second[name], autojunk=False)
        same += sum(block.size for block in matcher.get_matching_blocks())
        total += max(len(first[name]), len(second[name]))
    return 100 * same / total if total else 100.0
