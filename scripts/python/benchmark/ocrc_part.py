"""Times ocrc alone: compiling, start-up, networks, pages, folders, scans and unusual pictures."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

from benchmark.goals import JPEGS, OCRC_STEPS, OTHER_FORMATS, SCAN_KINDS
from benchmark.job import Job, Record
from benchmark.pictures import SCALING_PICTURES
from benchmark.processes import Deadline, run_job
from benchmark.program import HOST, REGISTER_TILES, Program
from benchmark.rates import time_command, time_server
from benchmark.results import Results
from benchmark.scans import make_scans
from benchmark.scores import check_accuracy
from benchmark.server import serving
from benchmark.workspace import NETWORKS, Workspace

FILES_IN_FOLDER = 2000
WARM_STARTS = 3


def start_to_first_text(ocrc: Program, environment: dict[str, str]) -> Record:
    form = ocrc.workspace.form_pictures()[0]
    phases = ocrc.bench(form, environment=environment)["start_up_ms"]
    start = time.perf_counter()
    ocrc("--version")
    phases["process"] = 1000 * (time.perf_counter() - start)
    return {"ms": phases["process"] + phases["engine"] + phases["first_call"], "phases_ms": phases}


def time_warm_start(ocrc: Program) -> Record:
    starts = [start_to_first_text(ocrc, {}) for _ in range(WARM_STARTS)]
    return {"ms": statistics.median(start["ms"] for start in starts), "starts": starts}


def time_cold_start(ocrc: Program) -> Record:
    no_driver_cache = {"__GL_SHADER_DISK_CACHE": "0", "MESA_SHADER_CACHE_DISABLE": "true"}
    with tempfile.TemporaryDirectory() as empty:
        return start_to_first_text(ocrc, {"OCRC_CACHE_DIR": empty, **no_driver_cache})


def draw_pictures(workspace: Workspace) -> dict[str, tuple[Path, tuple[int, int]]]:
    drawn = {}
    for index, (name, draw) in enumerate(SCALING_PICTURES.items()):
        picture, file = draw(), workspace.folder("pictures") / f"{index}.ppm"
        picture.save(file)
        drawn[name] = file, picture.size
    return drawn


def time_picture(ocrc: Program, file: Path, size: tuple[int, int]) -> Record:
    return ocrc.time_pages([file], seconds=0.25) | {"width": size[0], "height": size[1]}


def make_missing_stand_ins(programs: list[Program], results: Results, deadline: Deadline) -> None:
    jobs = [
        Job(ocrc.workspace, "stand_in", ocrc.size, network)
        for ocrc in programs
        for network in NETWORKS
        if ocrc.workspace.uses_stand_in(ocrc.size)
    ]
    with ThreadPoolExecutor() as pool:
        for job in jobs:
            if not job.model.exists():
                pool.submit(results.attempt, job.key, run_job, job, deadline)


def compile_plans(programs: list[Program], targets: list[str], results: Results) -> None:
    """Each compile has two cores to itself; as many run at once as there are pairs."""
    cores = sorted(os.sched_getaffinity(0))
    pairs = [cores[first : first + 2] for first in range(0, max(len(cores) - 1, 1), 2)]
    plans = [(ocrc, target) for ocrc in programs for target in targets]

    def compile_on(index: int) -> None:
        for ocrc, target in plans[index :: len(pairs)]:
            key = f"ocrc/{ocrc.size}/compile/{target}"
            results.attempt(key, ocrc.compile, target, pairs[index])

    with ThreadPoolExecutor(len(pairs)) as pool:
        list(pool.map(compile_on, range(len(pairs))))
    with ThreadPoolExecutor(len(plans)) as pool:
        for ocrc, target in plans:
            key = f"ocrc/{ocrc.size}/preparation/{target}"
            pool.submit(results.attempt, key, ocrc.fill_pipeline_cache, target)


class OcrcPart:
    def __init__(
        self,
        workspace: Workspace,
        sizes: list[str],
        in_flight: int,
        copies: int,
        results: Results,
        deadline: Deadline,
    ) -> None:
        self._workspace = workspace
        self._in_flight = in_flight
        self._copies = copies
        self._results = results
        self._deadline = deadline
        self._programs = [Program(workspace, size, deadline) for size in sizes]
        # Random weights find no real lines, so their pages would mean nothing.
        self._readers = [ocrc for ocrc in self._programs if not workspace.uses_stand_in(ocrc.size)]

    def run(self, steps: list[str]) -> None:
        make_missing_stand_ins(self._programs, self._results, self._deadline)
        targets = [HOST, REGISTER_TILES] if "tiles" in steps else [HOST]
        compile_plans(self._programs, targets, self._results)
        for step in OCRC_STEPS:
            if step in steps:
                self._results.attempt(f"ocrc/{step}", getattr(self, f"_{step}"))

    def _attempt(
        self, ocrc: Program, name: str, action: Callable[..., Record], *arguments: Any
    ) -> None:
        self._results.attempt(f"ocrc/{ocrc.size}/{name}", action, *arguments)

    def _accuracy(self) -> None:
        for ocrc in self._readers:
            self._attempt(ocrc, "accuracy", check_accuracy, ocrc)

    def _forms(self) -> None:
        forms = self._workspace.form_pictures()
        for ocrc in self._readers:
            self._attempt(ocrc, "pages", ocrc.time_pages, forms, 1, self._in_flight)

    def _networks(self) -> None:
        for ocrc in self._programs:
            self._attempt(ocrc, "networks", ocrc.time_networks)
            self._attempt(ocrc, "networks in flight", ocrc.time_networks_in_flight)

    def _tiles(self) -> None:
        for ocrc in self._programs:
            self._attempt(ocrc, "register tiles", ocrc.time_networks, REGISTER_TILES)

    def _start(self) -> None:
        for ocrc in self._readers:
            self._attempt(ocrc, "warm start", time_warm_start, ocrc)
            self._attempt(ocrc, "cold start", time_cold_start, ocrc)

    def _folder(self) -> None:
        forms = self._workspace.form_pictures()
        for ocrc in self._readers:
            self._attempt(ocrc, "folder", ocrc.time_folder, forms, FILES_IN_FOLDER)

    def _pictures(self) -> None:
        for name, (file, size) in draw_pictures(self._workspace).items():
            for ocrc in self._readers:
                self._attempt(ocrc, f"picture/{name}", time_picture, ocrc, file, size)

    @cached_property
    def _scan_files(self) -> tuple[dict[str, list[Path]], int]:
        return make_scans(self._workspace)

    def _time_kind(self, ocrc: Program, kind: str) -> None:
        """Once in a run. A share is always of a rate from its own run."""
        files, pages = self._scan_files
        if not self._results.record(f"ocrc/{ocrc.size}/scans/{kind}"):
            self._attempt(
                ocrc, f"scans/{kind}", time_command, ocrc, files[kind], pages, self._copies
            )

    def _scans(self) -> None:
        for ocrc in self._readers:
            self._attempt(ocrc, "scans/page", ocrc.time_pages, self._scan_files[0][JPEGS], 0.5)
            for kind in SCAN_KINDS:
                self._time_kind(ocrc, kind)

    def _formats(self) -> None:
        files, pages = self._scan_files
        for ocrc in self._readers:
            self._time_kind(ocrc, JPEGS)
            for name in OTHER_FORMATS:
                arguments = files[JPEGS], pages, self._copies, name
                self._attempt(ocrc, f"scans/{name}", time_command, ocrc, *arguments)

    def _python(self) -> None:
        files, pages = self._scan_files
        for ocrc, kind in product(self._readers, SCAN_KINDS):
            self._time_kind(ocrc, kind)
            folder = files[kind][0].parent.name
            job = Job(
                self._workspace, "python", ocrc.size, "scans", folder, "", pages, self._copies
            )
            self._attempt(ocrc, f"scans/python/{kind}", run_job, job, self._deadline)

    def _server(self) -> None:
        files, pages = self._scan_files
        for ocrc in self._readers:
            for kind in SCAN_KINDS:
                self._time_kind(ocrc, kind)
            command = [str(self._workspace.program), "serve", "--plan", str(ocrc.plan())]
            with serving(command, ocrc.folders()) as port:
                for kind in SCAN_KINDS:
                    self._deadline.left()
                    arguments = port, files[kind], pages, self._copies
                    self._attempt(ocrc, f"scans/server/{kind}", time_server, *arguments)
