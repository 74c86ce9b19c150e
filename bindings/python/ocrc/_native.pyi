import enum
import pathlib
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ocrc._images import Path

_Point: TypeAlias = tuple[float, float]
_DeviceFields: TypeAlias = tuple[int, str, str, str, int]

VERSION: str
CPU_INDEX: int
DEFAULT_MODEL: str
MAX_SIDE: int
KEYWORDS: dict[str, tuple[str, str, str]]
"""For each option: its name in the table, its help, and the values that it takes."""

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
    def outline(self) -> tuple[_Point, ...]:
        """A polygon along its top and back along its bottom. For a straight line, its box."""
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
    def origin(self) -> Literal["pixels", "file"]:
        """Whether it was recognised, or is a PDF's own text."""
    @property
    def words(self) -> list[Word]:
        """Empty unless it was read with `words=True` or `characters=True`."""

class Block:
    """A heading, a paragraph, a table or the like."""

    @property
    def type(
        self,
    ) -> Literal[
        "paragraph",
        "heading",
        "item",
        "table",
        "caption",
        "figure",
        "formula",
        "footnote",
        "code",
        "furniture",
    ]: ...
    @property
    def text(self) -> str:
        """Its lines, joined. That of an item lacks its marker."""
    @property
    def level(self) -> int:
        """Of a heading or an item, from 1; else 0."""
    @property
    def marker(self) -> str:
        """Of an item: its bullet or its number."""
    @property
    def continues(self) -> bool:
        """Whether it is the rest of a block of the page before."""
    @property
    def box(self) -> tuple[_Point, _Point, _Point, _Point]: ...
    @property
    def lines(self) -> list[int]:
        """Their places in `page.lines`."""

class Cell:
    """A cell of a table."""

    @property
    def text(self) -> str: ...
    @property
    def row(self) -> int: ...
    @property
    def column(self) -> int: ...
    @property
    def row_span(self) -> int: ...
    @property
    def column_span(self) -> int: ...
    @property
    def page(self) -> int:
        """The number of its page."""
    @property
    def box(self) -> tuple[_Point, _Point, _Point, _Point]: ...
    @property
    def lines(self) -> list[int]:
        """Their places in that page's `lines`."""

class Table:
    """Rows and columns of cells."""

    @property
    def rows(self) -> list[list[str]]:
        """All of one length. A cell that spans has its text in its first place."""
    @property
    def cells(self) -> list[Cell]: ...
    @property
    def header_rows(self) -> int: ...
    def to_csv(self) -> str:
        """As `ocrc read --format csv` writes it."""

class Image:
    @staticmethod
    def from_array(array: object, bgr: bool, alpha: bool, copy: bool) -> Image: ...
    @staticmethod
    def from_arrow(array: object, width: int, height: int, alpha: bool, copy: bool, /) -> Image: ...
    def as_decoded(self) -> Image: ...

class File:
    @staticmethod
    def from_bytes(content: bytes, label: str, dpi: float | None) -> File: ...
    @staticmethod
    def from_path(path: str, dpi: float | None) -> File: ...
    @property
    def page_count(self) -> int: ...
    @property
    def is_pdf(self) -> bool: ...
    def check_whole(self) -> None: ...
    def decode(self, index: int, /) -> Image: ...

class UnreadLine:
    """A line in a script that the model cannot read."""

    @property
    def script(self) -> str:
        """ISO 15924, such as Cyrl, Kore or Arab."""
    @property
    def language(self) -> str:
        """Empty, unless the model lacks only the letters of one language: vi, with Latn."""
    @property
    def box(self) -> tuple[_Point, _Point, _Point, _Point]: ...
    @property
    def region(self) -> int: ...

class Reading:
    width: int
    height: int
    turn: int
    seconds: float
    lines: list[Line]
    unread: list[UnreadLine]
    text: str
    short_of_memory: bool
    blocks: list[Block]
    def document(self, choices: Choices, file: str, number: int, image: Image | None) -> bytes: ...

class Engine:
    is_open: bool
    reads_text: bool
    variant: str
    device: _DeviceFields
    def __init__(
        self, model: str, languages: list[str], plan: Path, device: int | None, cpu_threads: int
    ) -> None: ...
    def close(self) -> None: ...

class Choices:
    format: str
    needs_words: bool
    needs_picture: bool
    def set(self, name: str, value: object) -> None: ...
    def for_writing(self, format: str | Sequence[str] | None, file: str) -> Choices: ...

class Stream:
    wants_input: bool
    has_ended: bool
    def __init__(
        self,
        engine: Engine,
        choices: Choices,
        threads: int,
        to: str | Callable[[bytes], None] | None,
    ) -> None: ...
    def add(self, source: File | Image, name: str, /) -> None: ...
    def add_failure(self, message: str, /) -> None: ...
    def close(self) -> None: ...
    def next(self) -> tuple[int, int, Reading | str | None] | None: ...
    def finish(self) -> None: ...
    def stop(self) -> None: ...

def names_folder(path: str, /) -> bool: ...
def write_archive(
    engine: Engine,
    choices: Choices,
    threads: int,
    inputs: list[str],
    folder: str,
    on_failure: Callable[[str, int, pathlib.Path, int], None],
    /,
) -> tuple[int, int, int, int, int]: ...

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
    without_cls: bool
    without_scripts: bool
    languages: list[str]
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

def compile(arguments: CompileArguments, /) -> None: ...
def devices() -> list[_DeviceFields]: ...
def expand_folders(paths: Sequence[str], /) -> list[pathlib.Path]: ...
def ports(engine: Engine, outputs: bool, /) -> dict[str, tuple[int | None, ...]]: ...
def read(engine: Engine, image: Image, choices: Choices, /) -> Reading: ...
def read_page(engine: Engine, file: File, index: int, choices: Choices, /) -> Reading: ...
def recognize(engine: Engine, images: Sequence[Image], choices: Choices, /) -> Reading: ...
def refuse_to_overwrite(output: str, inputs: Sequence[Path], /) -> None: ...
def run(engine: Engine, inputs: Sequence[NDArray[np.float32]], /) -> list[NDArray[Any]]: ...
def tables_of(readings: Sequence[Reading], numbers: Sequence[int], /) -> list[Table]: ...
def written(readings: Sequence[Reading], choices: Choices, /) -> str: ...
