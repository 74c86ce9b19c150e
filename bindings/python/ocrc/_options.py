"""The options of a reading. Their checks and their help come from the library's table."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, TypeAlias, TypedDict

from ocrc import _native

Stage: TypeAlias = Literal[
    "find",
    "stacks",
    "curves",
    "ink",
    "small-print",
    "shape",
    "scripts",
    "turn",
    "retry",
    "order",
    "document",
]
TextFormat: TypeAlias = Literal["text", "layout", "json", "tsv", "hocr", "html", "markdown", "csv"]
Format: TypeAlias = TextFormat | Literal["pdf"]


class ReadOptions(TypedDict, total=False):
    dpi: float | None
    pages: str | int | Sequence[int] | None
    words: bool
    characters: bool
    figures: bool
    ocr: Literal["auto", "always"]
    allow: str
    deny: str
    regions: Sequence[tuple[int, int, int, int]]
    order: Literal["auto", "rows", "vertical-rtl", "vertical-ltr"]
    skip: Stage | Sequence[Stage]
    no_turning: bool
    detect_only: bool
    recognize_only: bool
    pixel_threshold: float | None
    box_threshold: float | None
    line_threshold: float | None
    unclip_ratio: float | None
    squeeze: float | None
    bgr: bool


ReadOptions.__doc__ = "\n".join(
    [
        "They mean what the options of `ocrc read` do. A threshold is by default the plan's.\n",
        *(f"{key}: {text}. Give {wanted}." for key, (_, text, wanted) in _native.KEYWORDS.items()),
        "bgr: Arrays are in OpenCV's order of colours. Give True or False.",
    ]
)

DEFAULT_CHOICES = _native.Choices()


def choices_of(options: ReadOptions) -> _native.Choices:
    """Checks the options, and gives those that the library takes."""
    if not options:
        return DEFAULT_CHOICES
    choices = _native.Choices()
    for keyword, value in options.items():
        if keyword in _native.KEYWORDS:
            choices.set(_native.KEYWORDS[keyword][0], value)
        elif keyword != "bgr":
            known = ", ".join([*_native.KEYWORDS, "bgr"])
            raise TypeError(f"there is no option {keyword!r}. The options are: {known}.")
    return choices
