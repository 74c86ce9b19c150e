"""The result of reading one page."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from ocrc import _native
from ocrc._errors import Error


class Page:
    """The lines of one page, in reading order. A notebook shows it with its boxes."""

    __slots__ = ("_json", "_load_image", "_reading", "file", "index", "number")

    def __init__(
        self,
        reading: _native.Reading,
        file: str | None,
        number: int,
        index: int,
        load_image: Callable[[], _native.Image] | None,
        json: str | None = None,
    ) -> None:
        self._json = json  # an unpickled reading cannot write it
        self._reading = reading
        self._load_image = load_image
        self.file = file
        """Its path, if it came from one."""
        self.number = number
        """Its page in that file, from 1."""
        self.index = index
        """Its picture's place among those given to `read_many`, from 0."""

    @property
    def text(self) -> str:
        """All its lines, joined by line ends."""
        return self._reading.text

    @property
    def lines(self) -> list[_native.Line]:
        return self._reading.lines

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

    def to_json(self) -> str:
        """The row that `ocrc read --format json` writes."""
        return self._json or self._reading.json(self.file or "", self.number)

    def to_dict(self) -> dict[str, Any]:
        import json

        row: dict[str, Any] = json.loads(self.to_json())
        return row

    def to_html(self) -> str:
        """The document that `ocrc read --format html` writes: the picture, boxes and lines."""
        if self._load_image is None:
            raise Error("this page has not kept its picture.\n  Read that one by itself.")
        return self._reading.html(self.file or "", self.number, self._load_image())

    def _repr_html_(self) -> str:
        import html

        try:
            document = self.to_html()
        except Error:
            return f"<pre>{html.escape(self.text)}</pre>"
        # In a frame, its styles and its script leave the notebook alone.
        height = min(max(self.height, 23 * len(self.lines)) + 100, 800)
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
        return f"<Page{source}: {self.width}x{self.height}, {len(self.lines)} lines>"

    def __reduce__(self) -> tuple[type[Page], tuple[object, ...]]:
        return Page, (self._reading, self.file, self.number, self.index, None, self.to_json())
