"""Runs the ocrc program, and picks figures from what it prints."""

import json
import threading
import time
from pathlib import Path

from benchmark.job import Record
from benchmark.processes import Deadline, Failure, run
from benchmark.workspace import BATCH, Workspace, folder_of_copies

HOST = "host"
REGISTER_TILES = "register-tiles"  # a record beside this file
SECONDS_FOR_A_COMMAND = 60
NO_DEADLINE = Deadline(float("inf"))
# Plans are prepared at once, but each run of `bench` has the GPU to itself.
ONE_AT_A_TIME = threading.Lock()


def devices(workspace: Workspace) -> list[Record]:
    rows = run([workspace.program, "devices", "--json"], SECONDS_FOR_A_COMMAND, {}).splitlines()
    return [json.loads(row) for row in rows]


def vulkan_devices(workspace: Workspace) -> list[str]:
    return [facts["name"] for facts in devices(workspace) if not facts.get("cpu")]


def cpu_instruction_set(workspace: Workspace) -> str:
    for facts in devices(workspace):
        if facts.get("cpu"):
            return str(facts["instruction_set"])
    raise Failure(f"{workspace.program} has no CPU back end.")


class Program:
    """ocrc with one size of model."""

    def __init__(self, workspace: Workspace, size: str, deadline: Deadline = NO_DEADLINE) -> None:
        self.workspace = workspace
        self.size = size
        self._deadline = deadline

    def plan(self, target: str = HOST) -> Path:
        return self.workspace.folder("plans") / f"{self.size}.{target}.ocrplan"

    def folders(self) -> dict[str, str]:
        """The variables that keep the program within the workspace."""
        return {
            "OCRC_MODEL_DIR": str(self.workspace.model_folder(self.size)),
            "OCRC_CACHE_DIR": str(self.workspace.folder("cache")),
        }

    def __call__(
        self,
        *arguments: str | Path,
        launcher: tuple[str, ...] = (),
        environment: dict[str, str] | None = None,
    ) -> bytes:
        return run(
            [*launcher, self.workspace.program, *arguments],
            self._deadline.left(SECONDS_FOR_A_COMMAND),
            self.folders() | (environment or {}),
        )

    def compile(self, target: str, cores: list[int] | None = None) -> Record:
        launcher = ("taskset", "-c", ",".join(map(str, cores))) if cores else ()
        self.plan(target).unlink(missing_ok=True)
        start = time.perf_counter()
        name = f"pp-ocrv6-{self.size}"
        record = HOST if target == HOST else Path(__file__).with_name(f"{target}.json")
        self("compile", name, "--target", record, "-o", self.plan(target), launcher=launcher)
        return {"seconds": time.perf_counter() - start, "cores": len(cores or ())}

    def bench(
        self,
        *arguments: str | Path,
        target: str = HOST,
        seconds: float = 0,
        environment: dict[str, str] | None = None,
    ) -> Record:
        timing = ["--warm-up", str(0.6 * seconds), "--seconds", str(seconds), "--json"]
        with ONE_AT_A_TIME:
            output = self("bench", self.plan(target), *arguments, *timing, environment=environment)
        report: Record = json.loads(output)
        if target != HOST and target not in report["variant"]:
            raise Failure(f"the device ran the variant {report['variant']}, not {target}")
        return report

    def fill_pipeline_cache(self, target: str) -> None:
        self.bench("--networks", target=target)

    def time_networks(self, target: str = HOST) -> Record:
        report = self.bench("--networks", target=target, seconds=0.4)
        record = {name: report[name] for name in ("device", "driver", "variant")}
        record["peak_mib"] = report["peak_gpu_bytes"] / 2**20
        for network, workload in report["workloads"].items():
            replay = workload["programs"][network]
            record[f"{network}_host_ms"] = workload["median_ms"]
            record[f"{network}_replay"] = replay
            record[f"{network}_fp32_retries"] = workload["fp32_retries"]
            # A batch that took several passes is replayed only in part.
            record[f"{network}_gpu_ms"] = None if replay["last_pass_only"] else replay["gpu_ms"]
        return record

    def time_networks_in_flight(self) -> Record:
        report = self.bench("--networks", "--in-flight", str(BATCH), seconds=0.4)
        record: Record = {"in_flight": BATCH}
        for network, workload in report["workloads"].items():
            record[f"{network}_host_ms"] = 1000 / workload["per_second"]
            record[f"{network}_gpu_ms"] = workload["programs"][network].get("in_flight_ms")
            record[f"{network}_fp32_retries"] = workload["fp32_retries"]
        return record

    def time_pages(self, pictures: list[Path], seconds: float, in_flight: int = 1) -> Record:
        report = self.bench(*pictures, "--in-flight", str(in_flight), seconds=seconds)
        page = report["workloads"]["page"]
        return {
            "ms": page["median_ms"],
            "p99_ms": page["p99_ms"],
            "first_ms": report["start_up_ms"]["first_call"],
            "per_second": page["per_second"],
            "peak_mib": page["peak_gpu_bytes"] / 2**20,
            "peak_in_flight_mib": report["peak_gpu_bytes"] / 2**20,
            "peak_host_mib": report["peak_host_bytes"] / 2**20,
            "in_flight": in_flight,
            "pictures": len(pictures),
            "stages_ms": page["stages_ms"],
            "fp32_retries": page["fp32_retries"],
        }

    def time_folder(self, pictures: list[Path], files: int) -> Record:
        """The whole process, start-up included."""
        with folder_of_copies(pictures, files) as folder:
            start = time.perf_counter()
            pages = self.read(folder).count(b"\n")
            seconds = time.perf_counter() - start
        if pages != files:
            raise Failure(f"{pages} of {files} files were read")
        return {"per_second": pages / seconds, "files": pages}

    def read(self, *paths: Path) -> bytes:
        return self("read", "--plan", self.plan(), "--format", "json", *paths)
