"""Times each binding beside the C call, from RGB pixels in memory to all of a page's text.

Each timer is a program that takes a plan and a cache folder. It reads requests from
standard input: a row of "CALLS WIDTH HEIGHT", then the pixels. It answers with a row for each
call: the whole time and the runtime's own, in microseconds, and the bytes of text.
"""

import argparse
import importlib.util
import runpy
import shlex
import subprocess
import sys
import tempfile
import time
import timeit
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmark.pictures import SCALING_PICTURES
from PIL import Image

import ocrc

ROOT = Path(__file__).resolve().parents[2]
PICTURES = {name: SCALING_PICTURES[name]() for name in ("one word", "a dense page")}
ALLOWED_US, ALLOWED_SHARE = 50, 0.05


class Call(NamedTuple):
    whole_us: float
    runtime_us: float
    text_bytes: float


def time_once(command: list[str], seconds: float) -> dict[str, list[Call]]:
    """In a new process, which has the GPU to itself."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def ask(picture: Image.Image, calls: int) -> list[Call]:
            assert process.stdin and process.stdout
            process.stdin.write(b"%d %d %d\n" % (calls, *picture.size) + picture.tobytes())
            process.stdin.flush()
            return [Call(*map(float, process.stdout.readline().split())) for _ in range(calls)]

        def time_warm(picture: Image.Image) -> list[Call]:
            return ask(picture, max(1, round(1e6 * seconds / ask(picture, 2)[-1].whole_us)))

        return {name: time_warm(picture) for name, picture in PICTURES.items()}


def report(name: str, times: dict[str, list[Call]]) -> bool:
    """Prints a row for each caller, and returns whether all keep to the allowance."""
    if len({call.text_bytes for calls in times.values() for call in calls}) != 1:
        raise SystemExit(f"error: the bindings read {name} differently.")
    whole = {caller: median(call.whole_us for call in times[caller]) for caller in times}
    outside = {c: median(call.whole_us - call.runtime_us for call in times[c]) for c in times}
    allowed = max(ALLOWED_US, ALLOWED_SHARE * whole["C"])
    for caller in times:
        figures = whole[caller], whole[caller] - whole["C"], outside[caller] - outside["C"], allowed
        print(f"| {name} | {caller} |", *(f"{figure:.0f} |" for figure in figures))
    # The runtime's own time can vary by more than a binding costs, as "C again" shows.
    return max(outside.values()) - outside["C"] <= allowed


def time_ray_rows(reader: ocrc.Reader, name: str) -> None:
    """The sample adds only this to read_many; the rest of its time is Ray's."""
    as_table = runpy.run_path(str(ROOT / "samples/cluster/files_to_parquet.py"))["as_table"]
    batch = 64 * [reader(PICTURES[name])]
    seconds = min(timeit.repeat(lambda: as_table(batch, []), number=1, timer=time.process_time))
    print(f"{name}: the Ray sample makes its Parquet row in {1e6 * seconds / len(batch):.0f} us")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark-bindings", description=__doc__)
    parser.add_argument("--model", default="pp-ocrv6-tiny")
    parser.add_argument("--seconds", type=float, default=0.3, help="for a picture, in a round")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--c", required=True, help="the command of the C timer")
    parser.add_argument("--csharp", required=True, help="the command of the C# timer")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        plan = ocrc.compile(arguments.model, output=Path(folder, "model.ocrplan"))
        python = [sys.executable, str(ROOT / "bindings/benchmark/time_read.py")]
        commands = {
            "C": shlex.split(arguments.c),
            "Python, NumPy": [*python, "numpy"],
            "Python, PIL": [*python, "pil"],
            "C#": shlex.split(arguments.csharp),
            "C again": shlex.split(arguments.c),
        }
        times: dict[str, dict[str, list[Call]]] = {name: defaultdict(list) for name in PICTURES}
        for _ in range(arguments.rounds):
            for caller, command in commands.items():
                timed = time_once([*command, str(plan), folder], arguments.seconds)
                for name, calls in timed.items():
                    times[name][caller] += calls

        reader = ocrc.Reader(plan=plan)
        print(f"{arguments.model} on {reader.device.name}; medians, in microseconds\n")
        print(
            "| picture | caller | a call | more than C | of that, outside the runtime | allowed |"
        )
        print("|---|---|---|---|---|---|")
        kept = [report(name, times[name]) for name in PICTURES]
        if importlib.util.find_spec("ray"):
            for name in PICTURES:
                time_ray_rows(reader, name)
    if not all(kept):
        raise SystemExit("error: a binding adds more than is allowed.")


if __name__ == "__main__":
    main()
