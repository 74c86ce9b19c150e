"""The options of a reading."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, TypedDict

from ocrc import _native


class ReadOptions(TypedDict, total=False):
    """They mean what the options of `ocrc read` do. A threshold is by default the plan's."""

    words: bool
    characters: bool
    detect_only: bool
    no_turning: bool
    order: Literal["auto", "rows", "vertical-rtl", "vertical-ltr"]
    allow: str
    deny: str
    regions: Sequence[tuple[int, int, int, int]]
    """Left, top, width and height, in pixels."""
    pixel_threshold: float | None
    box_threshold: float | None
    line_threshold: float | None
    unclip_ratio: float | None
    squeeze: float | None
    dpi: float | None
    """For PDF pages. By default a scan's own, else 200."""
    bgr: bool
    """Arrays are in OpenCV's order of colours."""


DEFAULT_CHOICES = _native.Choices()
MIN_DPI, MAX_DPI = 10, 2400


def choices_of(options: ReadOptions) -> _native.Choices:
    """Checks the options, and gives those that the runtime takes."""
    if not options:
        return DEFAULT_CHOICES
    choices = _native.Choices()
    for name, value in options.items():
        if name not in ReadOptions.__annotations__:
            known = ", ".join(ReadOptions.__annotations__)
            raise TypeError(f"there is no option {name!r}. The options are: {known}.")
        try:
            set_choice(choices, name, value)
        except (KeyError, TypeError):
            wanted = ReadOptions.__annotations__[name].__forward_arg__
            raise ValueError(f"{name} cannot be {value!r}. Give {wanted}.") from None
    dpi = options.get("dpi")
    if dpi is not None and not MIN_DPI <= dpi <= MAX_DPI:
        raise ValueError(f"dpi cannot be {dpi}. Give {MIN_DPI} to {MAX_DPI}.")
    return choices


def set_choice(choices: _native.Choices, name: str, value: object) -> None:
    if name == "regions":
        choices.set_regions(value)
    elif name == "order":
        choices.order = _native.Order[str(value)]
    elif name not in ("dpi", "bgr"):
        setattr(choices, name, value)
