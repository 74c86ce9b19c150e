"""`Reader.write` to a folder."""

from __future__ import annotations

import os
from collections.abc import Iterable

from ocrc import _native
from ocrc._errors import PictureError
from ocrc._images import Path, Picture, located, path_of
from ocrc._stream import OnError
from ocrc._writing import as_file_name


class Tally(int):
    """The number of pages that were read into a folder, and what became of the input files."""

    read: int = 0
    skipped: int = 0
    failed: int = 0
    mostly_unread: int = 0
    """Pages that are mostly in scripts which the model cannot read."""


def write_archive(
    engine: _native.Engine,
    choices: _native.Choices,
    threads: int,
    pictures: Iterable[Picture],
    folder: str,
    on_error: OnError,
) -> Tally:
    paths = []
    for picture in pictures:
        if (path := path_of(picture)) is None:
            raise TypeError("outputs in a folder are named after their inputs. Give only paths.")
        paths.append(as_file_name(path))

    def report(message: str, place: int, file: Path, page: int) -> None:
        error = located(PictureError(message), place, os.fspath(file), page or None)
        if on_error is None:
            raise error
        on_error(error)

    *files, pages, unread = _native.write_archive(engine, choices, threads, paths, folder, report)
    tally = Tally(pages)
    tally.read, tally.skipped, tally.failed = files
    tally.mostly_unread = unread
    return tally
