"""Times the CPU back end beside the CPU runtimes: one process at a time, on the same cores."""

import os
import shutil
import statistics
import time
from dataclasses import replace
from pathlib import Path

from accuracy.labels import funsd_truth

from benchmark.job import Job, Record
from benchmark.networks_part import WITH_PEERS
from benchmark.processes import Deadline, Failure, confined, run_job
from benchmark.program import HOST, Program, cpu_instruction_set
from benchmark.results import Results
from benchmark.scores import score
from benchmark.workspace import NETWORKS, VISION, Workspace

CPU_SIZES = ("tiny", "small")
# Pictures are last: a child's peak memory starts at its parent's, which drawing them raises.
STEPS = ("forms", "avx2", "networks", "vision", "folder", "start", "pictures")
CORES = 2
# The peers of the two steps that read forms, each with its settings.
READERS = {
    "forms": {
        "faster-paddle": ["default"],
        "openvino": ["batch 1", "batch 6"],
        "onnxruntime": ["batch 1"],
    },
    "avx2": {"openvino": ["batch 1", "batch 6"]},
}
AVX2 = {"OCRC_CPU_ISA": "avx2", "ONEDNN_MAX_CPU_ISA": "AVX2"}
PRECISIONS = ["BF16", "FP32"]
PICTURES = ("one word", "a dense page", "a 12-megapixel photo", "a long screenshot")
STARTS = 11
COPIES_FOR_A_CORE = 2


class CpuPart:
    def __init__(
        self,
        workspace: Workspace,
        sizes: list[str],
        pages: int,
        results: Results,
        deadline: Deadline,
    ) -> None:
        self._workspace = workspace
        self._programs = [Program(workspace, size, deadline) for size in sizes]
        self._forms = workspace.spread_forms(pages)
        self._attempt = results.attempt
        self._deadline = deadline
        self._all_cores = len(os.sched_getaffinity(0))

    def run(self, steps: list[str]) -> None:
        # The `host` target, the engine and every worker's ocrc then all mean the CPU.
        with confined(self._all_cores, OCRC_DEVICE="cpu"):
            for ocrc in self._programs if steps != ["vision"] else []:
                ocrc.compile(HOST)
            for step in sorted(set(steps), key=STEPS.index):
                self._attempt(step, getattr(self, f"_time_{step}"))

    def _run_job(self, job: Job) -> bool:
        return self._attempt(job.key, run_job, job, self._deadline)

    def _time_forms(self, step: str = "forms") -> None:
        with confined(CORES):
            for ocrc in self._programs:
                self._attempt(f"ocrc/{ocrc.size}/{step}", self._read_forms, ocrc)
                job = Job(self._workspace, "cpu_reader", ocrc.size, step, pages=len(self._forms))
                for peer, settings in READERS[step].items():
                    for setting in settings:
                        self._run_job(replace(job, setting=f"{peer}/{setting}"))

    def _time_avx2(self) -> None:
        with confined(CORES, **AVX2):
            self._time_forms("avx2")

    def _read_forms(self, ocrc: Program) -> Record:
        return ocrc.time_pages(self._forms, seconds=0) | {
            "f1": score(ocrc, "FUNSD", {form: funsd_truth(form) for form in self._forms}),
            "instruction_set": cpu_instruction_set(self._workspace),
        }

    def _time_openvino(self, size: str, network: str) -> None:
        reference = Job(self._workspace, "reference", size, network)
        if self._run_job(reference):
            with confined(1):
                for setting in PRECISIONS:
                    self._run_job(replace(reference, module="openvino", setting=setting))

    def _time_networks(self) -> None:
        for ocrc in self._programs:
            with confined(1):
                self._attempt(f"ocrc/{ocrc.size}/networks", ocrc.time_networks)
            for network in NETWORKS:
                self._time_openvino(ocrc.size, network)

    def _time_vision(self) -> None:
        for network in WITH_PEERS:
            job = Job(self._workspace, "ocrc_network", VISION, network)
            if not job.model.exists():
                raise Failure(f"{job.model} is missing. Run `scripts/benchmark export` first.")
            with confined(1):
                self._run_job(job)
            self._time_openvino(VISION, network)

    def _time_folder(self) -> None:
        for ocrc in self._programs:
            for cores in sorted({1, self._all_cores}):
                files = COPIES_FOR_A_CORE * cores * len(self._forms)
                with confined(cores):
                    key = f"ocrc/{ocrc.size}/folder/{cores}"
                    self._attempt(key, ocrc.time_folder, self._forms, files)

    def _time_start(self) -> None:
        from benchmark.pictures import WORD, one_word  # needs Pillow, which `folder` does not

        picture = self._workspace.folder("pictures") / "word.png"
        one_word().save(picture)
        shutil.rmtree(self._workspace.folder("cache"))  # another build may have filled it
        with confined(CORES):
            for ocrc in self._programs:
                for name, source in (
                    ("cached plan", f"--model=pp-ocrv6-{ocrc.size}"),
                    ("plan file", f"--plan={ocrc.plan()}"),
                ):
                    key = f"ocrc/{ocrc.size}/start/{name}"
                    self._attempt(key, time_process, ocrc, source, picture, WORD)

    def _time_pictures(self) -> None:
        from benchmark.ocrc_part import draw_pictures, time_picture  # likewise

        drawn = draw_pictures(self._workspace)
        with confined(CORES):
            for ocrc in self._programs:
                for name in PICTURES:
                    key = f"ocrc/{ocrc.size}/picture/{name}"
                    self._attempt(key, time_picture, ocrc, *drawn[name])


def time_process(ocrc: Program, source: str, picture: Path, text: str) -> Record:
    """From start to exit. The first run fills the cache, and does not count."""
    times = []
    for _ in range(1 + STARTS):
        start = time.perf_counter()
        found = ocrc("read", source, picture).decode().strip()
        times.append(1000 * (time.perf_counter() - start))
        if found != text:
            raise Failure(f"{text!r} was read as {found!r}")
    return {"ms": statistics.median(times[1:])}
