"""Times `ocrc serve` beside `ocrc read`: pages a second, and what HTTP adds to one page."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice, repeat
from pathlib import Path

from benchmark.pictures import SCALING_PICTURES, page
from benchmark.server import exchanges, request, serving
from benchmark.workspace import folder_of_copies

SUFFIXES = (".png", ".jpg", ".jpeg")
GOAL = 0.8
WARM_UP = 0.2  # of each measurement


def client(port: int, requests: list[bytes], start: float, end: float) -> list[float]:
    """The times of the requests that were answered between these two moments."""
    trips = []
    for times in exchanges(port, cycle(requests)):
        if (now := time.monotonic()) > end:
            break
        if now > start:
            trips.append(times["trip"])
    return trips


def folder_rate(read: list[str], files: list[Path], total: int) -> float:
    """Files a second, from the rows' own times, so that start-up is left out."""
    with (
        folder_of_copies(files, total) as folder,
        subprocess.Popen([*read, "-q", "-f", "json", folder], stdout=subprocess.PIPE) as process,
    ):
        assert process.stdout
        times = [time.perf_counter() for _ in process.stdout]
    if process.returncode != 0:
        sys.exit("ocrc read failed")
    times = times[int(WARM_UP * len(times)) :]
    return (len(times) - 1) / (times[-1] - times[0])


def served_trips(port: int, requests: list[bytes], clients: int, seconds: float) -> list[float]:
    with ProcessPoolExecutor(clients) as pool:
        start = time.monotonic() + 0.5 + WARM_UP * seconds
        turns = [list(islice(cycle(requests), i, i + len(requests))) for i in range(clients)]
        running = [pool.submit(client, port, turn, start, start + seconds) for turn in turns]
        return [trip for one in running for trip in one.result()]


def report_throughput(
    read: list[str], port: int, files: list[Path], clients: int, seconds: float
) -> None:
    print(
        f"| {clients} clients | pages a second | of `read DIR`'s | median, ms | 99th percentile |"
    )
    print("|---|---|---|---|---|")
    trips = {
        kind: served_trips(port, [request(f.read_bytes(), kind) for f in files], clients, seconds)
        for kind in ("raw", "form", "base64")
    }
    baseline = folder_rate(read, files, max(round((1 + WARM_UP) * len(trips["raw"])), 20))
    print(f"| `ocrc read DIR` | {baseline:,.1f} | | | |")
    for kind, times in trips.items():
        rate = len(times) / seconds
        verdict = "" if rate >= GOAL * baseline else ", **missed**"
        print(
            f"| {kind} | {rate:,.1f} | {rate / baseline:.0%}{verdict} "
            f"| {statistics.median(times):.1f} | {statistics.quantiles(times, n=100)[-1]:.1f} |"
        )


def report_latency(port: int, folder: Path, seconds: float) -> None:
    print("| one client, median ms | there and back | decoding | the C call | the rest |")
    print("|---|---|---|---|---|")
    for name, query in [("one word", ""), ("one word", "?order=auto"), ("a dense page", "")]:
        SCALING_PICTURES[name]().save(file := folder / "picture.png")
        end, samples = time.monotonic() + seconds, []
        requests = repeat(request(file.read_bytes(), query=query))
        for number, times in enumerate(exchanges(port, requests)):
            samples.append(times | {"rest": times["trip"] - times["decode"] - times["read"]})
            if number >= 4 and time.monotonic() > end:
                break
        medians = (
            statistics.median(sample[key] for sample in samples[int(WARM_UP * len(samples)) :])
            for key in ("trip", "decode", "read", "rest")
        )
        label = f"{name}, with a parameter" if query else name
        print(f"| {label} | " + " | ".join(f"{ms:.3f}" for ms in medians) + " |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark-serve", description=__doc__)
    parser.add_argument(
        "pictures", nargs="?", type=Path, help="a folder of PNG or JPEG files [drawn pages]"
    )
    parser.add_argument("--program", default="build/release/ocrc")
    parser.add_argument("--model", default="pp-ocrv6-tiny")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=3, help="for each figure")
    parser.add_argument("--threads", help="as for `ocrc serve`")
    given = parser.parse_args()
    read = [given.program, "read", "--model", given.model]
    serve = [given.program, "serve", "--model", given.model]
    serve += ["--threads", given.threads] if given.threads else []

    with tempfile.TemporaryDirectory() as name, serving(serve, {}) as port:
        folder = Path(name)
        if not given.pictures:
            for rows in range(20, 30):
                page(754, 1000, rows, 2, 14).convert("L").save(folder / f"{rows}.png")
        files = sorted(f for f in (given.pictures or folder).iterdir() if f.suffix in SUFFIXES)
        listed = subprocess.check_output([given.program, "devices", "--json"], text=True)
        devices = ", ".join(json.loads(row)["name"] for row in listed.splitlines())
        print(f"{given.model}; {len(files)} pictures; {os.cpu_count()} cores; {devices}\n")
        report_throughput(read, port, files, given.clients, given.seconds)
        print()
        report_latency(port, folder, given.seconds / 3)


if __name__ == "__main__":
    main()
