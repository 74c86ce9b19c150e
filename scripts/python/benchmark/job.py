"""What a worker is asked to do."""

import json
import statistics
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from benchmark.workspace import Workspace

Record = dict[str, Any]
Measure = Callable[[], Record]


@dataclass(frozen=True)
class Job:
    workspace: Workspace
    module: str
    size: str
    network: str
    setting: str = "default"
    device: str = ""  # the name of the Vulkan device that ocrc runs on
    pages: int = 0  # how many forms to read, or how many pages the scans hold
    copies: int = 0  # how many copies of each scan to add to a run

    @property
    def key(self) -> str:
        return f"{self.module}/{self.size}/{self.network}/{self.setting}"

    @property
    def model(self) -> Path:
        return self.workspace.model(self.size, self.network)

    @property
    def case_folder(self) -> Path:
        """Shared by all the jobs on one network."""
        return self.workspace.folder("cases", f"{self.size}-{self.network}")

    @property
    def own_folder(self) -> Path:
        return self.workspace.folder("jobs", self.key.replace("/", "-").replace(" ", "-"))

    def to_json(self) -> str:
        return json.dumps(asdict(self), default=str)

    @staticmethod
    def from_json(text: str) -> "Job":
        fields = json.loads(text)
        paths = {name: Path(path) for name, path in fields.pop("workspace").items()}
        return Job(Workspace(**paths), **fields)


def time_calls(call: Callable[[], object]) -> Record:
    """The median from host to host, after a warm-up that raises the GPU's clocks."""

    def durations(seconds: float, at_least: int) -> list[float]:
        times: list[float] = []
        while len(times) < at_least or sum(times) < seconds:
            start = time.perf_counter()
            call()
            times.append(time.perf_counter() - start)
        return times

    durations(0.25, at_least=1)
    times = durations(0.35, at_least=3)
    return {"ms": 1000 * statistics.median(times), "calls": len(times)}
