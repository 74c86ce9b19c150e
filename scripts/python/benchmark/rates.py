"""Pages a second on copies of some files, through the command and through the server."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path

from benchmark.job import Record
from benchmark.processes import Failure
from benchmark.program import Program
from benchmark.server import exchanges, request
from benchmark.workspace import folder_of_copies

CLIENTS = 32


def added_rate(run_on: Callable[[int], Record], pages: int, copies: int) -> Record:
    """What more copies of so many pages add to a run, which leaves out its start and its end."""
    few = max(1, copies // 10)
    short, long = run_on(few), run_on(few + copies)
    added = {name: (long[name] - short[name]) / (copies * pages) for name in short}
    if added["seconds"] <= 0:
        raise Failure("the longer run took no longer. Give more --copies.")
    cpu = {"cpu_ms": 1000 * added["cpu_seconds"]} if "cpu_seconds" in added else {}
    return {"per_second": 1 / added["seconds"], **cpu}


def time_command(
    ocrc: Program, files: list[Path], pages: int, copies: int, output_format: str = "json"
) -> Record:
    def run_on(count: int) -> Record:
        with folder_of_copies(files, count * len(files)) as folder:
            output = folder.with_name(folder.name + ".output")
            before, start = os.times(), time.perf_counter()
            ocrc("read", "--plan", ocrc.plan(), "--format", output_format, "-o", output, folder)
            seconds, after = time.perf_counter() - start, os.times()
            output.unlink()
        return {"seconds": seconds, "cpu_seconds": sum(after[2:4]) - sum(before[2:4])}

    return added_rate(run_on, pages, copies)


def time_server(port: int, files: list[Path], pages: int, copies: int) -> Record:
    """Each request is one file. A client takes the next as soon as it has its answer."""
    requests = [request(file.read_bytes()) for file in files]

    def run_on(count: int) -> Record:
        waiting = iter(list(islice(cycle(requests), count * len(files))))
        start = time.perf_counter()
        with ThreadPoolExecutor(CLIENTS) as pool:
            list(pool.map(lambda _: list(exchanges(port, waiting)), range(CLIENTS)))
        return {"seconds": time.perf_counter() - start}

    run_on(max(1, copies // 10))  # the server's buffers grow
    return added_rate(run_on, pages, copies)
