"""What each stage of reading earns and costs: a section is read with each one off in turn."""

import json
import re
import shutil
import subprocess
import time
from argparse import Namespace
from pathlib import Path

from benchmark.markdown import table

from accuracy.readers import load_rows, read_with_ocrc, save
from accuracy.section import Section

BASELINE = "default"


def stage_names(program: str) -> list[str]:
    text = subprocess.check_output([program, "read", "--help"], text=True)
    listed = re.search(r"^ +--skip\b[^']*((?:'[\w-]+',?\s*)+)", text, re.MULTILINE)
    if not listed:
        raise SystemExit(f"error: `{program} read --help` lists no stages for --skip.")
    return re.findall(r"[\w-]+", listed[1])


def read_without_each(
    options: Namespace, section: Section, model: str, inputs: list[Path]
) -> bytes:
    """Saves the runs with a baseline of their own, and returns that."""
    folder: Path = options.output / section.name / "stages" / f"{options.label}.{model}"
    shutil.rmtree(folder, ignore_errors=True)
    stages = section.timed_stages if options.stages is None else options.stages
    skips = {stage: ["--skip", stage] for stage in stages or stage_names(options.program)}
    read_with_ocrc(options, model, inputs[:1], section.flags)  # compiles the model
    seconds: dict[str, float] = {}
    for _ in range(options.repeats):
        for name, flags in {BASELINE: [], **skips}.items():
            start = time.perf_counter()
            output = read_with_ocrc(options, model, inputs, [*section.flags, *flags])
            taken = (time.perf_counter() - start) / len(inputs)
            seconds[name] = min(taken, seconds.get(name, taken))
            save(folder / f"{name}.jsonl", output)
    save(folder / "seconds.json", json.dumps(seconds).encode())
    return (folder / f"{BASELINE}.jsonl").read_bytes()


def stage_table(options: Namespace, section: Section, folder: Path) -> str:
    seconds = json.loads((folder / "seconds.json").read_bytes())
    scores = {name: section.score(options, load_rows(folder / f"{name}.jsonl")) for name in seconds}
    baseline, whole = scores.pop(BASELINE), seconds[BASELINE]
    rows = [["all stages", *map(str, baseline.values()), f"{1000 * whole:.1f}", ""]]
    for stage, without in scores.items():
        gains = [
            f"{on.value - without[key].value:+.{on.decimals}f}" for key, on in baseline.items()
        ]
        cost = whole - seconds[stage]
        rows.append([f"`{stage}` adds", *gains, f"{1000 * cost:+.1f}", f"{cost / whole:+.0%}"])
    return table([folder.name, *baseline, "ms for each input", "share of the time"], rows)


def stage_tables(options: Namespace, section: Section) -> list[str]:
    finished = sorted((options.output / section.name).glob("stages/*/seconds.json"))
    return [stage_table(options, section, file.parent) for file in finished]
