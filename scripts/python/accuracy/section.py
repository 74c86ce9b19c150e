"""What a section of the report must provide. __main__.py lists the sections."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from accuracy.readers import Row


@dataclass(frozen=True)
class Figure:
    value: float
    decimals: int = 1
    note: str = ""

    def __str__(self) -> str:
        return f"{self.value:.{self.decimals}f}" + (f" ({self.note})" if self.note else "")


Figures = dict[str, Figure]  # by the heading of their column


def share(part: int, whole: int) -> Figure:
    return Figure(100 * part / whole, note=f"{part:,} of {whole:,}")


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    inputs: Callable[[Namespace], list[Path]]  # none, if the data is absent
    score: Callable[[Namespace, list[Row]], Figures]  # the rows may be of only some inputs
    flags: tuple[str, ...] = ("--format", "json")  # for `ocrc read`
    with_peer: bool = True
    unseen: bool = False  # it must guide no setting, so stages are not compared on it
    timed_stages: tuple[str, ...] = ()  # are compared even without --stages
