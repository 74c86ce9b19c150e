"""Feeds pictures to the library's stream of pages, and yields what comes of them."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from ocrc import _native
from ocrc._errors import PictureError
from ocrc._images import Picture, located, open_picture, path_of
from ocrc._options import ReadOptions

# A thread spends much of its time waiting for the GPU, so even few cores can use the least.
MIN_THREADS, MAX_THREADS = 4, 16

OnError: TypeAlias = Callable[[PictureError], object] | None


class Fed(NamedTuple):
    place: int
    """Among the pictures that were given, where a folder is one."""
    path: str | None
    pixels: _native.Image | None
    """The stream only borrows them."""


def thread_count(threads: int | None) -> int:
    if threads is None:
        return min(max(len(os.sched_getaffinity(0)), MIN_THREADS), MAX_THREADS)
    if threads < 1:
        raise ValueError(f"threads cannot be {threads}. Give 1 or more.")
    return threads


def expanded(pictures: Iterable[Picture]) -> Iterator[tuple[int, Picture]]:
    """Each with its place; and in place of a folder, its pictures."""
    for place, picture in enumerate(pictures):
        path = path_of(picture)
        if path and os.path.isdir(path):  # noqa: PTH112 (pathlib is slower)
            yield from ((place, file) for file in _native.expand_folders([path]))
        else:
            yield place, picture


def feed(
    stream: _native.Stream,
    pictures: Iterable[Picture],
    choices: _native.Choices,
    options: ReadOptions,
    check: Callable[[Picture], None] | None = None,
) -> Iterator[Fed]:
    """Adds one input at each step."""
    # An iterator may yield one buffer again and again, as a video's reader does.
    copy = not isinstance(pictures, Sequence)
    for place, picture in expanded(pictures):
        if check is not None:
            check(picture)
        path, pixels = path_of(picture), None
        try:
            source = open_picture(picture, options.get("dpi"), options.get("bgr", False), copy)
        except PictureError as error:
            stream.add_failure(str(error).encode(errors="backslashreplace").decode())
        else:
            if isinstance(source, _native.Image):
                source = pixels = source.as_decoded() if choices.needs_picture else source
            stream.add(source, path or "")
        yield Fed(place, path, pixels)


def pages_of(
    stream: _native.Stream, feeding: Iterator[Fed], on_error: OnError, finish: bool = False
) -> Generator[tuple[Fed, int, _native.Reading | None]]:
    """Yields each good page's input, number and reading. A stream that writes gives no reading."""
    held: deque[Fed] = deque()
    first_held = 0
    failure: Exception | None = None
    try:
        while not stream.has_ended:
            if (outcome := stream.next()) is not None:
                input_number, number, result = outcome
                for _ in range(first_held, input_number):
                    held.popleft()
                first_held, fed = input_number, held[0]
                if not isinstance(result, str):
                    yield fed, number, result
                    continue
                error = located(PictureError(result), fed.place, fed.path, number or None)
                if on_error is None:
                    raise error
                on_error(error)
            elif stream.wants_input:
                try:
                    held.append(next(feeding))
                except StopIteration:
                    stream.close()
                except Exception as thrown:  # the pages before it are still wanted
                    failure = thrown
                    stream.close()
        if failure is not None:
            raise failure
        if finish:
            stream.finish()
    finally:
        stream.stop()  # waits, since the caller may free its pixels next
