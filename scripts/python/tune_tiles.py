"""Measures which tile is fastest for each kernel of an OCR model, on this machine's GPU.

Writes a target record that extends --target with a "tiles" table. Each trial is a whole plan with
a new tile for every kernel, profiled on the workload of `ocrc bench --networks`. A wrong kernel
fails the plan's known-answer test, and its trial is dropped. Needs only the standard library.
"""

import argparse
import json
import math
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

TRIALS_AT_ONCE = 8
Tiles = dict[str, str]  # by tuning key


def distance(first: str, second: str) -> float:
    """Tile names are lists of sizes; this adds up the logarithms of their ratios."""
    pairs = zip(re.findall(r"\d+", first), re.findall(r"\d+", second), strict=True)
    return sum(abs(math.log2((int(a) + 0.5) / (int(b) + 0.5))) for a, b in pairs)


@dataclass
class Search:
    """The tiles of one kernel, in the order of their estimated cost, and the times so far."""

    current: str
    candidates: list[str]
    times: dict[str, float] = field(default_factory=dict)
    proposed: set[str] = field(default_factory=set)

    def ranking(self) -> list[str]:
        return sorted(self.times, key=self.times.__getitem__)

    def propose(self, chance: random.Random, explore: bool) -> str:
        untried = [tile for tile in self.candidates if tile not in self.proposed]
        if self.current not in self.proposed:
            tile = self.current
        elif not untried:
            tile = (self.ranking() or [self.current])[0]
        elif explore or not self.times:
            tile = untried[int(len(untried) ** chance.uniform(0.3, 1)) - 1]
        else:
            parents = self.ranking()[:3]
            parent = chance.choices(parents, weights=(4, 2, 1)[: len(parents)])[0]
            tile = min(untried, key=lambda other: distance(parent, other) + 1.5 * chance.random())
        self.proposed.add(tile)
        return tile


class Tuner:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.folder = folder
        self.base: dict[str, Any] = {"extends": options.target}
        if options.target.endswith(".json"):
            self.base = json.loads(Path(options.target).read_text())
        self.searches: dict[str, Search] = {}
        listing = self.compile("base", {}, "--dump-after", "select_kernels")
        for key, tiles in re.findall(r"^  (.+) = (.+)$", listing, re.MULTILINE):
            current, *candidates = tiles.split(" | ")
            self.searches[key] = Search(current, candidates)

    def record(self, tiles: Tiles) -> str:
        merged = {**self.base, "tiles": {**self.base.get("tiles", {}), **tiles}}
        return json.dumps(merged, indent=2, sort_keys=True) + "\n"

    def run(self, *arguments: str | Path) -> str:
        # The driver's own cache serialises processes, and would fill with losing tiles.
        environment = {**os.environ, "__GL_SHADER_DISK_CACHE": "0"}
        done = subprocess.run(
            [self.options.program, *arguments],
            capture_output=True,
            text=True,
            check=True,
            env=environment,
        )
        return done.stdout

    def compile(self, name: str, tiles: Tiles, *extra: str) -> str:
        target = self.folder / f"{name}.json"
        target.write_text(self.record(tiles))
        options = ("--target", target, "--no-fallback", "-o", target.with_suffix(".ocrplan"))
        return self.run("compile", self.options.model, *options, *extra)

    def bench(self, name: str, *options: str) -> Any:
        plan = self.folder / f"{name}.ocrplan"
        return json.loads(self.run("bench", plan, "--networks", "--json", *options))

    def prepare(self, name: str, tiles: Tiles) -> bool:
        """Leaves the trial's pipelines in ocrc's cache, so that timing it is quick."""
        try:
            self.compile(name, tiles)
            self.bench(name, "--warm-up", "0", "--seconds", "0")
        except subprocess.CalledProcessError as error:
            print(f"dropped a trial: {error.stderr[:600]}", file=sys.stderr)
            return False
        return True

    def measure(self, name: str) -> None:
        timing = ("--warm-up", "0.05", "--seconds", "0.03")
        report = self.bench(name, *timing, "--profile", "--trace", str(self.folder / "trace"))
        steps: dict[tuple[str, str], list[float]] = {}
        for workload in report["workloads"].values():
            for program in workload["programs"].values():
                for step in program["steps"]:
                    steps.setdefault((step["tuning_key"], step["tile"]), []).append(step["gpu_us"])
        for (key, tile), times in steps.items():
            if key in self.searches:
                self.searches[key].times.setdefault(tile, sum(times) / len(times))

    def generation(self, chance: random.Random, explorers: int) -> None:
        names = [f"trial{index}" for index in range(TRIALS_AT_ONCE)]
        trials = [
            {
                key: search.propose(chance, index < explorers)
                for key, search in self.searches.items()
            }
            for index in range(TRIALS_AT_ONCE)
        ]
        with ThreadPoolExecutor(TRIALS_AT_ONCE) as pool:
            ready = list(pool.map(self.prepare, names, trials))
        for name, usable in zip(names, ready, strict=True):
            if usable:
                self.measure(name)

    def save(self) -> float:
        """Returns the sum of the best times, in microseconds."""
        timed = {key: search for key, search in self.searches.items() if search.times}
        best = {key: search.ranking()[0] for key, search in timed.items()}
        self.options.output.write_text(self.record(best))
        if self.options.times:
            self.options.times.write_text(json.dumps({k: s.times for k, s in timed.items()}))
        return sum(timed[key].times[tile] for key, tile in best.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a model name, as for ocrc compile")
    parser.add_argument("--target", default="nvidia", help="a built-in record or a .json file")
    parser.add_argument("--output", type=Path, required=True, help="the record to write")
    parser.add_argument("--times", type=Path, help="also save every tile's time, as JSON")
    parser.add_argument("--seconds", type=float, default=120, help="start no trials after this")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--program", default="ocrc", help="the ocrc program")
    options = parser.parse_args()

    deadline = time.monotonic() + options.seconds
    chance = random.Random(options.seed)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["OCRC_CACHE_DIR"] = folder
        tuner = Tuner(options, Path(folder))
        explorers = TRIALS_AT_ONCE
        while time.monotonic() < deadline:
            tuner.generation(chance, explorers)
            explorers = max(explorers // 2, 1)
            print(f"the best tiles so far add up to {tuner.save():.1f} us", flush=True)


if __name__ == "__main__":
    main()
