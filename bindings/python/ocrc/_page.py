"""The result of reading one page."""

from __future__ import annotations

import os
import weakref
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from ocrc import _native
from ocrc._engine import DeviceChoice, open_engine
from ocrc._errors import Error, PictureError
from ocrc._images import Path, Picture, Source, located, open_page, path_of, pixels_of, read_source
from ocrc._options import ReadOptions, TextFormat, choices_of

LATEST_IMAGES: deque[Source] = deque(maxlen=4)


def keep_briefly(image: Source) -> weakref.ref[Source]:
    """Long enough to be drawn. If every page held its picture, a list of them would fill memory."""
    LATEST_IMAGES.append(image)
    return weakref.ref(image)


class Origin:
    """The reader that a page came from. A page does not keep the GPU's memory in use."""

    def __init__(
        self,
        model: str,
        languages: list[str],
        plan: Path,
        device: DeviceChoice,
        cpu_threads: int | None,
    ) -> None:
        self.model, self.device, self.cpu_threads = model, device, cpu_threads
        self.plan = plan and os.path.abspath(plan)  # noqa: PTH100 (pathlib is slow to import)
        # A page may be read again after the working folder has changed.
        self.languages = [os.path.abspath(x) if os.path.isfile(x) else x for x in languages]  # noqa: PTH100, PTH113
        self._engine: weakref.ref[_native.Engine] | None = None

    def open(self) -> _native.Engine:
        engine = open_engine(self.model, self.languages, self.plan, self.device, self.cpu_threads)
        self._engine = weakref.ref(engine)
        return engine

    def engine(self) -> _native.Engine:
        """Its own while that is open, and after that a new one."""
        engine = None if self._engine is None else self._engine()
        return engine if engine is not None and engine.is_open else self.open()

    def __reduce__(self) -> tuple[type[Origin], tuple[object, ...]]:
        return Origin, (self.model, self.languages, self.plan, self.device, self.cpu_threads)


class Page:
    """The lines of one page, in reading order. A notebook shows it with its boxes."""

    __slots__ = (
        "_kept",
        "_options",
        "_origin",
        "_reading",
        "_worded",
        "file",
        "index",
        "number",
    )

    def __init__(
        self,
        reading: _native.Reading,
        file: str | None,
        number: int,
        index: int,
        options: ReadOptions,
        origin: Origin,
        kept: weakref.ref[Source] | None = None,
    ) -> None:
        self._reading = reading
        self._options = options
        self._origin = origin
        self._kept = kept
        self._worded: _native.Reading | None = None
        self.file = file
        """Its path, if it came from one."""
        self.number = number
        """Its page in that file, from 1."""
        self.index = index
        """Its picture's place among those given to `read_many`, from 0."""

    @property
    def text(self) -> str:
        """Its lines, with tabs between a row's cells and an empty line between blocks."""
        return self._reading.text

    @property
    def markdown(self) -> str:
        """Its headings, paragraphs, lists and tables, without running heads and page numbers."""
        return written([self], "markdown")

    @property
    def tables(self) -> list[_native.Table]:
        return tables_of([self])

    @property
    def blocks(self) -> list[_native.Block]:
        """Its parts, in reading order."""
        return self._reading.blocks

    @property
    def lines(self) -> list[_native.Line]:
        return self._reading.lines

    @property
    def unread(self) -> list[_native.UnreadLine]:
        """The lines in scripts that the model cannot read. `Reader(lang=...)` adds languages."""
        return self._reading.unread

    @property
    def width(self) -> int:
        return self._reading.width

    @property
    def height(self) -> int:
        return self._reading.height

    @property
    def turn(self) -> int:
        """How far it was found turned clockwise: 0, 90, 180 or 270 degrees."""
        return self._reading.turn

    @property
    def seconds(self) -> float:
        """How long the runtime took, from pixels to text."""
        return self._reading.seconds

    @property
    def short_of_memory(self) -> bool:
        """Whether memory ran short, so that it was read in smaller tiles. Boxes may then differ."""
        return self._reading.short_of_memory

    def to_json(self) -> str:
        """The row that `ocrc read --format json` writes."""
        return self.to_text("json")[:-1]

    def to_dict(self) -> dict[str, Any]:
        import json

        row: dict[str, Any] = json.loads(self.to_json())
        return row

    def to_html(self, picture: Picture | None = None) -> str:
        """The document that `ocrc read --format html` writes: the picture, boxes and lines.

        It needs the picture again, unless that was a path, or among the last four read one by one.
        """
        return self.to_text("html", picture)

    def to_text(self, format: TextFormat = "text", picture: Picture | None = None) -> str:
        """What `ocrc read --format` writes for this page.

        layout, tsv and hocr need words. A page that was read without `words=True` is read once more
        for them, and so needs its picture as `to_html` does.
        """
        choices = self._choices_for(format)
        if choices.format == "pdf":
            raise ValueError("a PDF is not text. Use to_pdf.")
        return self._document(choices, picture).decode()

    def to_pdf(self, picture: Picture | None = None) -> bytes:
        """A searchable PDF of this page. It needs words and the picture, as `to_text` says."""
        return self._document(self._choices_for("pdf"), picture)

    def _choices_for(self, format: str) -> _native.Choices:
        detect_only = self._options.get("detect_only", False)
        ocr = self._options.get("ocr", "auto")
        return choices_of({"detect_only": detect_only, "ocr": ocr}).for_writing(format, "")

    def _document(self, choices: _native.Choices, picture: Picture | None) -> bytes:
        source = self._source(picture) if choices.needs_picture else None
        reading = self._reading
        has_words = any(map(self._options.get, ["words", "characters", "detect_only"]))
        if choices.needs_words and not has_words:
            reading = self._worded = self._worded or self._read_words(
                source or self._source(picture)
            )
        image = None if source is None else pixels_of(source)
        return reading.document(choices, self.file or "", self.number, image)

    def _read_words(self, source: Source) -> _native.Reading:
        choices = choices_of(self._options | {"words": True})
        reading = read_source(self._origin.engine(), source, choices)
        if [line.text for line in reading.lines] != [line.text for line in self.lines]:
            raise Error("the picture no longer gives this page.\n  Read it with words=True.")
        return reading

    def _source(self, picture: Picture | None) -> Source:
        if picture is None and self._kept and (image := self._kept()):
            return image
        picture = self.file if picture is None else picture
        if picture is None:
            raise Error(
                "this page has not kept its picture.\n"
                "  Give that as picture=. For layout, tsv and hocr, words=True will do instead."
            )
        try:
            return open_page(picture, self.number, self._options)
        except PictureError as error:
            raise located(error, 0, path_of(picture), self.number) from None

    def _repr_html_(self) -> str:
        import html

        try:
            document = self.to_html()
        except (Error, ValueError):
            return f"<pre>{html.escape(self.text)}</pre>"
        # In a frame, its styles and its script leave the notebook alone.
        height = min(max(2 * self.height, 23 * len(self.lines)) + 100, 800)
        return (
            f'<iframe sandbox="allow-scripts" srcdoc="{html.escape(document)}" '
            f'style="width: 100%; height: {height}px; border: 0"></iframe>'
        )

    def __iter__(self) -> Iterator[_native.Line]:
        return iter(self.lines)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        source = "" if self.file is None else f" {self.number} of {self.file!r}"
        unread = f", {len(self.unread)} unread" if self.unread else ""
        return f"<Page{source}: {self.width}x{self.height}, {len(self.lines)} lines{unread}>"

    def __reduce__(self) -> tuple[type[Page], tuple[object, ...]]:
        place = self.file, self.number, self.index
        return Page, (self._reading, *place, self._options, self._origin)


def written(pages: Sequence[Page], format: Literal["text", "markdown"]) -> str:
    choices = choices_of({}).for_writing(format, "")
    return _native.written([page._reading for page in pages], choices)


def tables_of(pages: Sequence[Page]) -> list[_native.Table]:
    return _native.tables_of([page._reading for page in pages], [page.number for page in pages])
