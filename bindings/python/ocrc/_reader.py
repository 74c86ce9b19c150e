"""Reads text from one picture, from a stream of them, or from crops."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any

from ocrc import _native
from ocrc._archive import write_archive
from ocrc._document import Document
from ocrc._engine import DeviceChoice, EngineOwner, language_list
from ocrc._errors import Error, PictureError
from ocrc._images import (
    Path,
    Picture,
    is_borrowed,
    load_image,
    located,
    name_of,
    open_page,
    path_of,
    read_source,
)
from ocrc._options import Format, ReadOptions, choices_of
from ocrc._page import Origin, Page, keep_briefly
from ocrc._stream import OnError, expanded, feed, pages_of, thread_count
from ocrc._writing import WritableFile, as_file_name, check_writable, refuse_to_overwrite, write_all

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Reader(EngineOwner):
    """An OCR model on one device. Any number of threads may share it.

    `model` is a name that `ocrc read --model` takes; it is fetched and compiled once. `lang` adds
    languages to it, as `--lang` does: "ru,ko", or a list of codes and recognisers' files. `plan` is
    a file from `ocrc.compile`. `device` is a number from `ocrc.devices()`, or "cpu".
    `cpu_threads` bounds the threads that compute on the CPU.
    """

    def __init__(
        self,
        model: str | None = None,
        *,
        lang: Path | Sequence[Path] = (),
        plan: Path | None = None,
        device: DeviceChoice = None,
        cpu_threads: int | None = None,
    ) -> None:
        if model is not None and plan is not None:
            raise ValueError("give a model or a plan, not both.")
        if lang and plan is not None:
            raise ValueError("a plan's languages are fixed. Give lang to ocrc.compile.")
        name = model or _native.DEFAULT_MODEL
        self._origin = Origin(name, language_list(lang), plan or "", device, cpu_threads)
        super().__init__(self._origin.open())
        if not self._engine.reads_text:
            raise Error(f"{plan} holds a single network, not an OCR set.\n  Use ocrc.Network.")

    def __call__(
        self, picture: Picture, *, page: int | None = None, **options: Unpack[ReadOptions]
    ) -> Page:
        """Reads one page. A file with several needs `page`, from 1, or `read_many`."""
        choices = choices_of(options)
        refuse_pages(options)
        path = path_of(picture)
        try:
            source = open_page(picture, page, options)
            reading = read_source(self._engine, source, choices)
        except PictureError as error:
            raise located(error, 0, path, page) from None
        kept = keep_briefly(source) if path is None and not is_borrowed(picture) else None
        return Page(reading, path, page or 1, 0, options, self._origin, kept)

    def recognize(
        self, crops: Iterable[Picture], **options: Unpack[ReadOptions]
    ) -> list[_native.Line]:
        """Reads each crop as one upright line, all in one batch. Line i belongs to crop i."""
        choices = choices_of(options)
        refuse_pages(options)
        refuse_one_picture(crops)
        copy = not isinstance(crops, Sequence)
        images = [load_image(crop, None, options, copy) for crop in crops]
        return _native.recognize(self._engine, images, choices).lines if images else []

    def read_many(
        self,
        pictures: Iterable[Picture],
        *,
        on_error: OnError = None,
        threads: int | None = None,
        **options: Unpack[ReadOptions],
    ) -> Iterator[Page]:
        """Yields every page of these pictures, files and folders in order, reading several at once.

        It takes only a few pictures ahead, so there may be any number. One that cannot be read
        raises in its turn; with `on_error`, that is called instead, and the rest are still read.
        """
        choices = choices_of(options)
        if (path := path_of(pictures)) is not None:
            pictures = [path]
        refuse_one_picture(pictures)
        return self._pages(pictures, choices, options, thread_count(threads), on_error)

    def read_document(
        self,
        picture: Picture,
        *,
        on_error: OnError = None,
        threads: int | None = None,
        **options: Unpack[ReadOptions],
    ) -> Document:
        """Reads every page of one file, as `read_many` does, and holds them all."""
        pages = self.read_many([picture], on_error=on_error, threads=threads, **options)
        return Document(list(pages))

    def _pages(
        self,
        pictures: Iterable[Picture],
        choices: _native.Choices,
        options: ReadOptions,
        threads: int,
        on_error: OnError,
    ) -> Iterator[Page]:
        stream = _native.Stream(self._engine, choices, threads, None)
        feeding = feed(stream, pictures, choices, options)
        with closing(pages_of(stream, feeding, on_error)) as pages:
            for fed, number, reading in pages:
                assert reading is not None
                yield Page(reading, fed.path, number, fed.place, options, self._origin)

    def write(
        self,
        pictures: Picture | Iterable[Picture],
        output: Path | WritableFile,
        *,
        format: Format | Sequence[Format] | None = None,
        on_error: OnError = None,
        threads: int | None = None,
        **options: Unpack[ReadOptions],
    ) -> int:
        """Writes every page as one document, as `ocrc read -o` does. Returns the number of pages.

        `output` is a path or an open binary file. Its extension gives the format unless `format`
        does. A path appears whole or not at all, and may not be an input. A picture that cannot be
        read raises. With `on_error` the rest are written; if the path exists, to NAME.partial.EXT.

        A folder, which exists or ends in "/", gets a file for each input path and each of several
        formats. What is up to date there is skipped, and the number returned is a `Tally`.
        """
        given: Any = [pictures] if is_one_picture(pictures) else pictures
        path = path_of(output)
        if path == "":
            raise ValueError("the output's path is empty.")
        choices = choices_of(options).for_writing(format, path or name_of(output))
        if path is not None and _native.names_folder(path):
            count = thread_count(threads)
            return write_archive(self._engine, choices, count, given, path, on_error)
        to: str | Callable[[bytes], None]
        check = None
        if path is None:
            file: Any = output
            check_writable(file, choices)
            to = partial(write_all, file)
        else:
            to = as_file_name(path)
            check = partial(refuse_to_overwrite, to)
            check(self._origin.plan)
            if isinstance(given, Sequence):  # then all of them can be checked before any work
                for _, picture in expanded(given):
                    check(picture)
        stream = _native.Stream(self._engine, choices, thread_count(threads), to)
        feeding = feed(stream, given, choices, options, check)
        with closing(pages_of(stream, feeding, on_error, finish=True)) as pages:
            return sum(1 for _ in pages)


def is_one_picture(given: object) -> bool:
    """Most of these can be iterated too, and would give rows of pixels or letters."""
    shape: Sequence[int] = getattr(given, "shape", ())
    is_array = len(shape) == 2 or (len(shape) == 3 and shape[2] <= 4)
    is_file = hasattr(given, "read") and hasattr(given, "readline")
    if is_array or is_file or isinstance(given, str | bytes | bytearray):
        return True
    return any(hasattr(given, name) for name in ("__fspath__", "getbands"))


def refuse_pages(options: ReadOptions) -> None:
    if options.get("pages") is not None:
        raise ValueError("pages= is for read_many and write. To read one page, give page=.")


def refuse_one_picture(pictures: object) -> None:
    if is_one_picture(pictures):
        raise TypeError("this takes several pictures. Put the one in a list.")
