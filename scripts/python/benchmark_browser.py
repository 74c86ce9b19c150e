"""Reads each picture of a folder in headless Chromium, and with the native build on its CPU.

Every picture is timed once, from an ImageData to its lines, after one page to warm up.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from accuracy.measures import Pages, character_agreement
from accuracy.readers import texts
from browser_site import (
    MOST_MODULE_BYTES,
    ROOT,
    chromium,
    isolating_headers,
    make_site,
    module_bytes,
    serving,
)
from playwright.sync_api import Browser

PROGRAM = ROOT / "build/release/ocrc"
LEAST_AGREEMENT, MOST_MS = 99.5, 1000
# The native set that multiplies in the same types, and fuses where this one does.
NATIVE_TWINS = {"wasm-dot": "avx2", "wasm-relaxed": "avx2", "wasm-simd": "sse2"}

OPEN = """async (options) => {
  const { Reader } = await import("./index.js");
  const start = performance.now();
  globalThis.reader = await Reader.open("/app.ocrplan", options);
  return [reader.instructionSet, performance.now() - start];
}"""
DECODE = """async (name) => {
  const file = await (await fetch(`/pictures/${encodeURIComponent(name)}`)).blob();
  const bitmap = await createImageBitmap(file, { colorSpaceConversion: "none" });
  const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
  context.drawImage(bitmap, 0, 0);
  globalThis.pixels = context.getImageData(0, 0, bitmap.width, bitmap.height);
}"""
READ = """async () => {
  const start = performance.now();
  return [await reader.read(pixels), performance.now() - start];
}"""


@dataclass
class Run:
    instruction_set: str
    open_ms: float
    pages: Pages
    ms: list[float]  # the first is that of the page that warms up
    cpu_ms: list[float]


def read_natively(plan: Path, pictures: list[Path], instruction_set: str) -> Pages:
    """An empty name gives this machine's best set."""
    options = ["--device", "cpu", "--format", "json", "--skip", "document"]
    rows = subprocess.check_output(
        [PROGRAM, "read", "--plan", plan, *options, *pictures],
        env=os.environ | {"OCRC_CPU_ISA": instruction_set},
    )
    return texts([json.loads(row) for row in rows.splitlines()])


def read_in(browser: Browser, url: str, names: list[str], options: dict[str, object]) -> Run:
    session = browser.new_browser_cdp_session()

    def cpu_ms() -> float:
        processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
        return 1000.0 * sum(one["cpuTime"] for one in processes if one["type"] == "renderer")

    with browser.new_context() as context:
        tab = context.new_page()
        tab.goto(url + "ocrc/")  # a list of files, so that the sample's own reader does not start
        instruction_set, open_ms = tab.evaluate(OPEN, options)
        run = Run(instruction_set, open_ms, {}, [], [])
        for name in [names[0], *names]:
            tab.evaluate(DECODE, name)
            before = cpu_ms()
            page, ms = tab.evaluate(READ)
            run.cpu_ms.append(cpu_ms() - before)
            run.ms.append(ms)
            run.pages |= texts([page | {"file": name}])
        return run


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark-browser", description=__doc__)
    parser.add_argument("folder", type=Path, help="of PNG or JPEG pictures")
    parser.add_argument("--model", default="pp-ocrv6-tiny")
    arguments = parser.parse_args()
    pictures = sorted(arguments.folder.iterdir())
    names = [picture.name for picture in pictures]

    with tempfile.TemporaryDirectory() as folder:
        site = make_site(Path(folder))
        plan = site / "app.ocrplan"
        subprocess.run([PROGRAM, "compile", arguments.model, "-t", "cpu", "-o", plan], check=True)
        shutil.copytree(arguments.folder, site / "pictures")
        sizes = module_bytes(site)
        native = {name: read_natively(plan, pictures, name) for name in ("", "avx2", "sse2")}
        settings: list[dict[str, object]] = [
            {"threads": 1},
            {"threads": 2},
            {"threads": 1, "instructionSet": "wasm-simd"},
        ]
        with serving(site, isolating_headers()) as url, chromium() as browser:
            print(f"{len(names)} pictures, {arguments.model}, Chromium {browser.version}")
            runs = [read_in(browser, url, names, options) for options in settings]

    missed = [f"the size of {name}" for name, size in sizes.items() if size >= MOST_MODULE_BYTES]
    print(", ".join(f"{name}: {size:,} bytes" for name, size in sizes.items()))
    among_native = character_agreement(native["avx2"], native[""])
    print(f"Natively, avx2 agrees with this machine's best set on {among_native:.2f}%\n")
    print("| set | threads | open, ms | first page | median | slowest | median CPU time |", end="")
    print(" agrees with its native twin | with the best native set |")
    print(9 * "|---" + "|")
    for options, run in zip(settings, runs, strict=True):
        twin = character_agreement(run.pages, native[NATIVE_TWINS[run.instruction_set]])
        best = character_agreement(run.pages, native[""])
        warm = run.ms[1:]
        times = run.open_ms, run.ms[0], median(warm), max(warm), median(run.cpu_ms[1:])
        print(f"| `{run.instruction_set}` | {options['threads']} |", end=" ")
        print(*(f"{ms:.0f} |" for ms in times), f"{twin:.2f}% | {best:.2f}% |")
        for other, agreement in {"its twin": twin, "the best native set": best}.items():
            if agreement < LEAST_AGREEMENT:
                missed.append(f"the agreement of {run.instruction_set} with {other}")
        if median(warm) >= MOST_MS:
            missed.append(f"the speed of {run.instruction_set}")
    if missed:
        raise SystemExit(f"error: missed the goal for {', '.join(dict.fromkeys(missed))}.")


if __name__ == "__main__":
    main()
