"""The result of reading a whole file."""

from __future__ import annotations

from collections.abc import Iterator

from ocrc import _native
from ocrc._page import Page, tables_of, written


class Document:
    """The pages of one file. Paragraphs and tables that go on over a page's end are whole."""

    __slots__ = ("pages",)

    def __init__(self, pages: list[Page]) -> None:
        self.pages = pages

    @property
    def text(self) -> str:
        """The text of its pages, with a line end and a form feed between them."""
        return written(self.pages, "text").removesuffix("\n")

    @property
    def markdown(self) -> str:
        """What `ocrc read --format markdown` writes."""
        return written(self.pages, "markdown")

    @property
    def tables(self) -> list[_native.Table]:
        return tables_of(self.pages)

    def __iter__(self) -> Iterator[Page]:
        return iter(self.pages)

    def __len__(self) -> int:
        return len(self.pages)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Document: {len(self.pages)} pages>"

    def __reduce__(self) -> tuple[type[Document], tuple[object, ...]]:
        return Document, (self.pages,)
