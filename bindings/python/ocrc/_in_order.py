"""Reads several pages at once, and yields them in order."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from typing import TypeAlias

from ocrc import _native
from ocrc._errors import PictureError
from ocrc._page import Page

Job: TypeAlias = Callable[[], Page] | Exception
"""An exception is raised in its turn."""

THREAD_NAME = "ocrc-reader"


def with_their_failure(jobs: Iterator[Job]) -> Iterator[Job]:
    """If their source fails, the pages that it has given are still wanted."""
    try:
        yield from jobs
    except Exception as error:
        yield error


def in_order(
    jobs: Iterator[Job], threads: int, on_error: Callable[[PictureError], object] | None
) -> Iterator[Page]:
    from concurrent.futures import Future, ThreadPoolExecutor
    from threading import current_thread

    waiting: deque[Future[Page]] = deque()

    def finished(leaving: int) -> Iterator[Page]:
        while waiting and (len(waiting) > leaving or waiting[0].done()):
            try:
                page = waiting.popleft().result()
            except PictureError as error:
                if on_error is None:
                    raise
                on_error(error)
            else:
                yield page
                _native.claim_driver()  # after a fork, the pool has no threads to wait for

    pool = ThreadPoolExecutor(threads, THREAD_NAME)
    try:
        for job in with_their_failure(jobs):
            if isinstance(job, Exception):
                waiting.append(Future())
                waiting[-1].set_exception(job)
            else:
                waiting.append(pool.submit(job))
            yield from finished(leaving=2 * threads)
        yield from finished(leaving=0)
    finally:
        # The caller may free its pixels next, so this waits for them. But the garbage collector may
        # close this generator on one of the pool's own threads.
        pool.shutdown(wait=not current_thread().name.startswith(THREAD_NAME), cancel_futures=True)
