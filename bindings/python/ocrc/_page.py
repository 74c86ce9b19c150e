"""The result of reading one page."""

from __future__ import annotations

import weakref
from collections import deque
from collections.abc import Iterator
from typing import Any

from ocrc import _native
from ocrc._errors import Error
from ocrc._images import Picture, load_image
from ocrc._options import ReadOptions

LATEST_IMAGES: deque[_native.Image] = deque(maxlen=4)


def keep_briefly(image: _native.Image) -> weakref.ref[_native.Image]:
    """Long enough to be drawn. If every page held its picture, a list of them would fill memory."""
    LATEST_IMAGES.append(image)
    return weakref.ref(image)


class Page:
    """The lines of one page, in reading order. A notebook shows it with its boxes."""

    __slots__ = ("_json", "_kept", "_options", "_reading", "file", "index", "number")

    def __init__(
        self,
        reading: _native.Reading,
        file: str | None,
        number: int,
        index: int,
        options: ReadOptions,
        kept: weakref.ref[_native.Image] | None = None,
        json: str | None = None,
    ) -> None:
        self._json = json  # an unpickled reading cannot write it
        self._reading = reading
        self._options = options
        self._kept = kept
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

    def to_html(self, picture: Picture | None = None) -> str:
        """The document that `ocrc read --format html` writes: the picture, boxes and lines.

        It needs the picture again, unless that was a path, or among the last four read one by one.
        """
        image = self._kept() if self._kept and picture is None else None
        if image is None:
            picture = self.file if picture is None else picture
            if picture is None:
                raise Error("this page has not kept its picture.\n  Give that to to_html.")
            image = load_image(picture, self.number, self._options)
        return self._reading.html(self.file or "", self.number, image)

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
        return f"<Page{source}: {self.width}x{self.height}, {len(self.lines)} lines>"

    def __reduce__(self) -> tuple[type[Page], tuple[object, ...]]:
        place = self.file, self.number, self.index
        return Page, (self._reading, *place, self._options, None, self.to_json())
