"""Times `ocrc serve` beside `ocrc read`: pages a second, and what HTTP adds to one page."""

import argparse
import base64
import json
import os
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from http.client import HTTPResponse
from itertools import cycle, islice
from pathlib import Path

from benchmark.pictures import SCALING_PICTURES, page
from benchmark.workspace import folder_of_copies

SUFFIXES = (".png", ".jpg", ".jpeg")
GOAL = 0.8
WARM_UP = 0.2  # of each measurement


def request(content: bytes, body_kind: str = "raw", query: str = "") -> bytes:
    form_head = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
    media_type, body = {
        "raw": ("image/png", content),
        "form": ("multipart/form-data; boundary=edge", form_head + content + b"\r\n--edge--\r\n"),
        "base64": ("application/json", b'{"image":"' + base64.b64encode(content) + b'"}'),
    }[body_kind]
    return (
        f"POST /v1/ocr{query} HTTP/1.1\r\nHost: localhost\r\n"
        f"Content-Type: {media_type}\r\nContent-Length: {len(body)}\r\n\r\n"
    ).encode() + body


def exchanges(port: int, requests: list[bytes]) -> Iterator[dict[str, float]]:
    """Sends these in turn, for ever. Gives the milliseconds of each, and of its stages."""
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for one in cycle(requests):
            start = time.perf_counter()
            connection.sendall(one)
            connection.recv(1, socket.MSG_PEEK)
            answered = time.perf_counter()  # parsing it is the client's own affair
            response = HTTPResponse(connection)
            response.begin()
            body = response.read()
            if response.status != 200:
                raise RuntimeError(body.decode())
            stages = re.findall(r"(\w+);dur=([\d.]+)", response.headers["Server-Timing"])
            yield {"trip": 1000 * (answered - start)} | {name: float(ms) for name, ms in stages}


def client(port: int, requests: list[bytes], start: float, end: float) -> list[float]:
    """The times of the requests that were answered between these two moments."""
    trips = []
    for times in exchanges(port, requests):
        if (now := time.monotonic()) > end:
            break
        if now > start:
            trips.append(times["trip"])
    return trips


@contextmanager
def serving(command: list[str]) -> Iterator[int]:
    environment = os.environ | {"OCRC_API_KEY": ""}
    with subprocess.Popen(
        [*command, "--port=0", "--timeout=600"], stderr=subprocess.PIPE, text=True, env=environment
    ) as process:
        try:
            assert process.stderr
            for row in process.stderr:
                if row.startswith("Listening"):
                    yield int(row.rsplit(":", 1)[1])
                    return
                print(row, end="", file=sys.stderr)
            sys.exit("the server did not start")
        finally:
            process.terminate()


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
        for number, times in enumerate(exchanges(port, [request(file.read_bytes(), query=query)])):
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

    with tempfile.TemporaryDirectory() as name, serving(serve) as port:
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
