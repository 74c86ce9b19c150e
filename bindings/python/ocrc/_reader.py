"""Reads text from one picture, from a stream of them, or from crops."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from ocrc import _native
from ocrc._engine import EngineOwner
from ocrc._errors import Error, PictureError
from ocrc._images import Path, Picture, is_borrowed, load_image, located, open_picture, path_of
from ocrc._in_order import Job, in_order
from ocrc._options import ReadOptions, choices_of
from ocrc._page import Page, keep_briefly

if TYPE_CHECKING:
    from typing_extensions import Unpack

# A thread spends much of its time waiting for the GPU, so even few cores can use the least.
MIN_THREADS, MAX_THREADS = 4, 16


class Reader(EngineOwner):
    """An OCR model on one GPU. Any number of threads may share it.

    `model` is a name that `ocrc read --model` takes; it is fetched and compiled once. `plan` is a
    file from `ocrc.compile`. `device` is a number from `ocrc.devices()`.
    """

    def __init__(
        self, model: str | None = None, *, plan: Path | None = None, device: int | None = None
    ) -> None:
        if model is not None and plan is not None:
            raise ValueError("give a model or a plan, not both.")
        super().__init__(_native.Engine(model or _native.DEFAULT_MODEL, plan or "", device))
        if not self._engine.reads_text:
            raise Error(f"{plan} holds a single network, not an OCR set.\n  Use ocrc.Network.")

    def __call__(
        self, picture: Picture, *, page: int | None = None, **options: Unpack[ReadOptions]
    ) -> Page:
        """Reads one page. A file with several needs `page`, from 1, or `read_many`."""
        choices = choices_of(options)
        image = load_image(picture, page, options)
        reading = _native.read(self._engine, image, choices)
        path = path_of(picture)
        kept = keep_briefly(image) if path is None and not is_borrowed(picture) else None
        return Page(reading, path, page or 1, 0, options, kept)

    def recognize(
        self, crops: Iterable[Picture], **options: Unpack[ReadOptions]
    ) -> list[_native.Line]:
        """Reads each crop as one upright line, all in one batch. Line i belongs to crop i."""
        choices = choices_of(options)
        refuse_one_picture(crops)
        copy = not isinstance(crops, Sequence)
        images = [load_image(crop, None, options, copy) for crop in crops]
        return _native.recognize(self._engine, images, choices).lines if images else []

    def read_many(
        self,
        pictures: Iterable[Picture],
        *,
        on_error: Callable[[PictureError], object] | None = None,
        threads: int | None = None,
        **options: Unpack[ReadOptions],
    ) -> Iterator[Page]:
        """Yields every page of these pictures, files and folders in order, reading several at once.

        It takes only a few pictures ahead, so there may be any number. One that cannot be read
        raises in its turn; with `on_error`, that is called instead, and the rest are still read.
        """
        choices = choices_of(options)
        if (path := path_of(pictures)) is not None:  # type: ignore[arg-type]
            pictures = [path]
        refuse_one_picture(pictures)
        if threads is None:
            threads = min(max(len(os.sched_getaffinity(0)), MIN_THREADS), MAX_THREADS)
        return in_order(self._jobs(pictures, choices, options), threads, on_error)

    def _jobs(
        self, pictures: Iterable[Picture], choices: _native.Choices, options: ReadOptions
    ) -> Iterator[Job]:
        def read(
            source: _native.File | _native.Image, path: str | None, number: int, index: int
        ) -> Page:
            try:
                image = source.decode(number - 1) if isinstance(source, _native.File) else source
                reading = _native.read(self._engine, image, choices)
            except PictureError as error:
                raise located(error, index, path, number) from None
            return Page(reading, path, number, index, options)

        # An iterator may yield one buffer again and again, as a video's reader does.
        copy = not isinstance(pictures, Sequence)
        for index, given in enumerate(pictures):
            for picture in expand_folder(given):
                path = path_of(picture)
                try:
                    source = open_picture(
                        picture, options.get("dpi"), options.get("bgr", False), copy
                    )
                    count = source.page_count if isinstance(source, _native.File) else 1
                    for number in range(1, count + 1):
                        yield partial(read, source, path, number, index)
                    if isinstance(source, _native.File):
                        source.check_whole()
                except PictureError as error:
                    yield located(error, index, path, None)


def refuse_one_picture(pictures: object) -> None:
    """One of these can be iterated too, and would give rows of pixels or letters."""
    shape: Sequence[int] = getattr(pictures, "shape", ())
    is_array = len(shape) == 2 or (len(shape) == 3 and shape[2] <= 4)
    if is_array or isinstance(pictures, str | bytes | bytearray):
        raise TypeError("this takes several pictures. Put the one in a list.")


def expand_folder(picture: Picture) -> Sequence[Picture]:
    path = path_of(picture)
    is_folder = path is not None and os.path.isdir(path)  # noqa: PTH112 (pathlib is slower)
    return _native.expand_folders([path]) if path and is_folder else [picture]
