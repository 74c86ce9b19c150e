"""Where `Reader.write` writes: a path, or an open file."""

from __future__ import annotations

import io
import os
from contextlib import suppress
from typing import Protocol

from ocrc import _native
from ocrc._images import Picture, path_of


class WritableFile(Protocol):
    def write(self, content: bytes, /) -> object: ...


def as_file_name(path: str) -> str:
    """To a program, "-" is a file like any other."""
    return "./-" if path == "-" else path


def refuse_to_overwrite(output: str, picture: Picture) -> None:
    """By any name; also the file that is open, or that Pillow has opened."""
    names = [path_of(picture), getattr(picture, "filename", None)]
    if hasattr(picture, "fileno"):
        with suppress(OSError, ValueError):
            names.append(f"/proc/self/fd/{picture.fileno()}")
    paths = [os.fsdecode(name) for name in names if isinstance(name, str | bytes | os.PathLike)]
    _native.refuse_to_overwrite(output, [as_file_name(path) for path in paths])


def check_writable(file: WritableFile, choices: _native.Choices) -> None:
    if isinstance(file, io.TextIOBase) or not hasattr(file, "write"):
        raise TypeError('the output must be a path, or a file that is open with "wb".')
    if choices.format == "pdf" and hasattr(file, "isatty") and file.isatty():
        raise ValueError("a PDF is not written to a terminal. Give a path.")


def write_all(file: WritableFile, content: bytes) -> None:
    if not isinstance(file, io.RawIOBase):
        file.write(content)
        return
    rest = memoryview(content)
    while rest:  # an unbuffered file may take only a part
        if (taken := file.write(rest)) is None:
            raise BlockingIOError("the output does not block, and is full.")
        rest = rest[taken:]
