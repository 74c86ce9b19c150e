"""Times ocrc alone: compiling, start-up, networks, pages, folders, scans and unusual pictures."""

import os
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmark.goals import OTHER_FORMATS, SCAN_KINDS
from benchmark.job import Job, Record
from benchmark.pictures import SCALING_PICTURES
from benchmark.processes import Deadline, run_job
from benchmark.program import HOST, REGISTER_TILES, Program
from benchmark.results import Results
from benchmark.scans import make_scans
from benchmark.scores import check_accuracy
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


def compile_plans(programs: list[Program], results: Results) -> None:
    """Each compile has two cores to itself; as many run at once as there are pairs."""
    cores = sorted(os.sched_getaffinity(0))
    pairs = [cores[first : first + 2] for first in range(0, max(len(cores) - 1, 1), 2)]
    plans = [(ocrc, target) for ocrc in programs for target in (HOST, REGISTER_TILES)]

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


def time_scans(readers: list[Program], workspace: Workspace, results: Results) -> None:
    files, pages = make_scans(workspace)
    jpegs = files[next(iter(SCAN_KINDS))]
    for ocrc in readers:
        prefix = f"ocrc/{ocrc.size}/scans"
        results.attempt(f"{prefix}/page", ocrc.time_pages, jpegs, 0.5)
        for kind in SCAN_KINDS:
            results.attempt(f"{prefix}/{kind}", ocrc.time_files, files[kind], pages, "json")
        for name in OTHER_FORMATS:
            results.attempt(f"{prefix}/{name}", ocrc.time_files, jpegs, pages, name)


def run_ocrc_part(
    workspace: Workspace, sizes: list[str], in_flight: int, results: Results, deadline: Deadline
) -> None:
    programs = [Program(workspace, size, deadline) for size in sizes]
    make_missing_stand_ins(programs, results, deadline)
    with ThreadPoolExecutor(1) as pool:
        drawing = pool.submit(draw_pictures, workspace)
        compile_plans(programs, results)

    # Random weights find no real lines, so their pages would mean nothing.
    readers = [ocrc for ocrc in programs if not workspace.uses_stand_in(ocrc.size)]
    attempt, forms = results.attempt, workspace.form_pictures()
    for ocrc in readers:
        attempt(f"ocrc/{ocrc.size}/accuracy", check_accuracy, ocrc)
        attempt(f"ocrc/{ocrc.size}/pages", ocrc.time_pages, forms, 1, in_flight)
    for ocrc in programs:
        attempt(f"ocrc/{ocrc.size}/networks", ocrc.time_networks)
        attempt(f"ocrc/{ocrc.size}/register tiles", ocrc.time_networks, REGISTER_TILES)
    for ocrc in readers:
        attempt(f"ocrc/{ocrc.size}/warm start", time_warm_start, ocrc)
        attempt(f"ocrc/{ocrc.size}/cold start", time_cold_start, ocrc)
        attempt(f"ocrc/{ocrc.size}/folder", ocrc.time_folder, forms, FILES_IN_FOLDER)
    for ocrc in readers:
        for name, (file, size) in drawing.result().items():
            attempt(f"ocrc/{ocrc.size}/picture/{name}", time_picture, ocrc, file, size)
    attempt("ocrc/scans", time_scans, readers, workspace, results)
