import enum
import pathlib
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ocrc._images import Path

_Point: TypeAlias = tuple[float, float]
_DeviceFields: TypeAlias = tuple[int, str, str, str, int]

VERSION: str
DEFAULT_MODEL: str
MAX_SIDE: int

class Span:
    """A piece of text, with its score and its box."""

    @property
    def text(self) -> str: ...
    @property
    def score(self) -> float:
        """The mean probability of its characters."""
    @property
    def box(self) -> tuple[_Point, _Point, _Point, _Point]:
        """Corners as (x, y) in pixels, clockwise from the top left of the text as it is read."""

class Word(Span):
    """What lies between spaces."""

    @property
    def characters(self) -> list[Span]: ...

class Line(Span):
    """A line of text."""

    @property
    def vertical(self) -> bool: ...
    @property
    def block(self) -> int:
        """Its column, paragraph or table, from 0."""
    @property
    def row(self) -> int:
        """Shared by the lines of a block that stand side by side."""
    @property
    def region(self) -> int: ...
    @property
    def words(self) -> list[Word]:
        """Empty unless it was read with `words=True` or `characters=True`."""

class Image:
    @staticmethod
    def from_array(array: object, bgr: bool, alpha: bool, copy: bool) -> Image: ...
    @staticmethod
    def from_arrow(array: object, width: int, height: int, alpha: bool, copy: bool, /) -> Image: ...

class File:
    def __init__(self, source: str | bytes, dpi: float | None, /) -> None: ...
    @property
    def page_count(self) -> int: ...
    def check_whole(self) -> None: ...
    def decode(self, index: int, /) -> Image: ...

class Reading:
    width: int
    height: int
    turn: int
    seconds: float
    lines: list[Line]
    text: str
    def json(self, file: str, number: int, /) -> str: ...
    def html(self, file: str, number: int, image: Image, /) -> str: ...

class Engine:
    reads_text: bool
    variant: str
    device: _DeviceFields
    def __init__(self, model: str, plan: Path, device: int | None) -> None: ...
    def close(self) -> None: ...

class Order(enum.Enum):
    auto = 0

class Choices:
    order: Order
    def set_regions(self, regions: object, /) -> None: ...

class Precision(enum.Enum):
    fp16 = 0
    fp32 = 1

class OcrFiles:
    det: Path
    rec: Path
    cls: Path
    dictionary: Path
    def set(self, name: str, text: str, /) -> None: ...

class ModelArguments:
    model: str
    files: OcrFiles
    targets: list[str]
    device: int | None
    shapes: list[str]
    precision: Precision
    calibration: Path

class PageSize:
    width: int
    height: int

class Budgets:
    max_size: int | None
    max_memory: int | None
    page: PageSize

class CompileArguments:
    budgets: Budgets
    report: Path
    model: ModelArguments
    output: Path
    tunings: list[str]
    no_fallback: bool

def claim_driver() -> None: ...
def compile(arguments: CompileArguments, /) -> None: ...
def devices() -> list[_DeviceFields]: ...
def expand_folders(paths: Sequence[str], /) -> list[pathlib.Path]: ...
def ports(engine: Engine, outputs: bool, /) -> dict[str, tuple[int | None, ...]]: ...
def read(engine: Engine, image: Image, choices: Choices, /) -> Reading: ...
def recognize(engine: Engine, images: Sequence[Image], choices: Choices, /) -> Reading: ...
def run(engine: Engine, inputs: Sequence[NDArray[np.float32]], /) -> list[NDArray[np.float32]]: ...
