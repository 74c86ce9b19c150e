"""Times each binding beside the C call, from RGB pixels in memory to all of a page's text.

The C and C# timers are programs that take a plan and a cache folder. Each reads requests from
standard input: a row of "CALLS WIDTH HEIGHT", then the pixels. It answers with a row for each
call: the whole time and the runtime's own, in microseconds, and the bytes of text.
"""

import argparse
import importlib.util
import runpy
import shlex
import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
import ocrc
from benchmark.pictures import SCALING_PICTURES
from PIL import Image

RAY_SAMPLE = Path(__file__).resolve().parents[2] / "samples/cluster/files_to_parquet.py"
ALLOWED_US, ALLOWED_SHARE = 50, 0.05


class Call(NamedTuple):
    whole_us: float
    runtime_us: float
    text_bytes: float


Timer = Callable[[Image.Image, int], list[Call]]


def program_timer(command: list[str]) -> Timer:
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def time_calls(picture: Image.Image, calls: int) -> list[Call]:
        assert process.stdin and process.stdout
        process.stdin.write(b"%d %d %d\n" % (calls, *picture.size) + picture.tobytes())
        process.stdin.flush()
        return [Call(*map(float, process.stdout.readline().split())) for _ in range(calls)]

    return time_calls


def time_python(
    reader: ocrc.Reader,
    hold: Callable[[Image.Image], ocrc.Picture],
    picture: Image.Image,
    calls: int,
) -> list[Call]:
    given = hold(picture)
    times = []
    for _ in range(calls):
        start = time.perf_counter()
        page = reader(given)
        text, seconds = page.text, page.seconds
        del page
        times.append(Call(1e6 * (time.perf_counter() - start), 1e6 * seconds, len(text.encode())))
    return times


def compare(name: str, timers: dict[str, Timer], seconds: float, rounds: int) -> bool:
    """Prints a row for each timer, and returns whether all keep to the allowance."""
    picture = SCALING_PICTURES[name]()
    warm = [timer(picture, 2)[-1] for timer in timers.values()]
    if len({call.text_bytes for call in warm}) != 1:
        raise SystemExit(f"error: the bindings read {name} differently.")
    calls = max(1, round(1e6 * seconds / rounds / warm[0].whole_us))
    times: dict[str, list[Call]] = {caller: [] for caller in timers}
    for _ in range(rounds):  # in turns, so that a change in the GPU's clock reaches them all
        for caller, timer in timers.items():
            times[caller] += timer(picture, calls)

    # The runtime's own time varies by more than a binding costs, so each call's is taken out.
    whole = {caller: median(call.whole_us for call in times[caller]) for caller in times}
    outside = {c: median(call.whole_us - call.runtime_us for call in times[c]) for c in times}
    allowed = max(ALLOWED_US, ALLOWED_SHARE * whole["C"])
    for caller in timers:
        added = outside[caller] - outside["C"]
        print(f"| {name} | {caller} | {whole[caller]:.0f} | {added:.0f} | {allowed:.0f} |")
    return max(outside.values()) - outside["C"] <= allowed


def time_ray_rows(reader: ocrc.Reader, name: str) -> None:
    """The sample adds only this to read_many; the rest of its time is Ray's."""
    as_table = runpy.run_path(str(RAY_SAMPLE))["as_table"]
    batch = 64 * [reader(SCALING_PICTURES[name]())]
    seconds = min(timeit.repeat(lambda: as_table(batch, []), number=1, timer=time.process_time))
    print(f"{name}: the Ray sample makes its Parquet row in {1e6 * seconds / len(batch):.0f} us")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark-bindings", description=__doc__)
    parser.add_argument("--model", default="pp-ocrv6-tiny")
    parser.add_argument("--seconds", type=float, default=2, help="for each binding and picture")
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--c", required=True, help="the command of the C timer")
    parser.add_argument("--csharp", help="the command of the C# timer")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        plan = ocrc.compile(arguments.model, output=Path(folder, "model.ocrplan"))
        reader = ocrc.Reader(plan=plan)
        timers: dict[str, Timer] = {
            "C": program_timer([*shlex.split(arguments.c), str(plan), folder]),
            "Python, NumPy": partial(time_python, reader, np.asarray),
            "Python, PIL": partial(time_python, reader, Image.Image.copy),
        }
        if arguments.csharp:
            timers["C#"] = program_timer([*shlex.split(arguments.csharp), str(plan), folder])

        print(f"{arguments.model} on {reader.device.name}; medians, in microseconds\n")
        print("| picture | caller | a call | added to C's | allowed |\n|---|---|---|---|---|")
        names = ["one word", "a dense page"]
        kept = [compare(name, timers, arguments.seconds, arguments.rounds) for name in names]
        if importlib.util.find_spec("ray"):
            for name in names:
                time_ray_rows(reader, name)
    if not all(kept):
        raise SystemExit("error: a binding adds more than is allowed.")


if __name__ == "__main__":
    main()
