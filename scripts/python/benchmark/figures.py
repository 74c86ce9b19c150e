"""The parts' results, merged. A peer is only ever compared with ocrc from its own part."""

import json
from dataclasses import dataclass
from pathlib import Path

from benchmark.job import Record
from benchmark.processes import Failure
from benchmark.workspace import BATCH, NETWORKS

PEER_NAMES = {
    "cuda": "PyTorch on CUDA",
    "batched_cuda": f"PyTorch on CUDA, batch {BATCH}",
    "webgpu": "ONNX Runtime WebGPU",
    "ncnn": "ncnn",
    "rapidocr": "RapidOCR",
}
VULKAN_PEERS = ("webgpu", "ncnn")


@dataclass(frozen=True)
class Comparison:
    """Milliseconds for the same work, as DET and REC or as one page."""

    peer: str
    device: str
    own_ms: list[float]
    peer_ms: list[float]
    settings: list[str]

    @property
    def speed_up(self) -> float:
        return sum(self.peer_ms) / sum(self.own_ms)


def network_times(record: Record, where: str) -> list[float] | None:
    """DET's and REC's time from one of ocrc's records; `where` is gpu or host."""
    times = [record.get(f"{network}_{where}_ms", 0) for network in NETWORKS]
    return times if all(times) else None


def correct_settings(records: dict[str, Record], prefix: str) -> list[Record]:
    """The fastest first. The rest of each key becomes its record's `setting`."""
    correct = [
        record | {"setting": key.removeprefix(prefix)}
        for key, record in records.items()
        if key.startswith(prefix) and record.get("correct")
    ]
    return sorted(correct, key=lambda record: record["ms"])


def counterpart(peer: str) -> str:
    """The name of ocrc's record of the same work."""
    return {"rapidocr": "sampled pages", "batched_cuda": "networks in flight"}.get(peer, "networks")


def compare(part: Record, peer: str, size: str) -> Comparison | None:
    """Takes the peer's fastest correct setting for each network."""
    records = part["records"]
    if peer == "rapidocr":
        page_ms = records.get(f"ocrc/{size}/{counterpart(peer)}", {}).get("ms")
        own_ms = [page_ms] if page_ms else None
    else:
        where = "host" if peer in VULKAN_PEERS else "gpu"
        own_ms = network_times(records.get(f"ocrc/{size}/{counterpart(peer)}", {}), where)

    best = []
    for network in ["page"] if peer == "rapidocr" else NETWORKS:
        correct = correct_settings(records, f"{peer}/{size}/{network}/")
        if not correct or not own_ms:
            return None
        best.append(correct[0])
    assert own_ms
    times, settings = ([record[field] for record in best] for field in ("ms", "setting"))
    return Comparison(peer, part["device"], own_ms, times, settings)


class Figures:
    def __init__(self, parts: list[Record]) -> None:
        self.parts = parts
        self.records = {key: x for part in self.parts for key, x in part["records"].items()}
        self.stand_ins = {size for part in self.parts for size in part["stand_ins"]}

    def title(self, size: str) -> str:
        return f"{size} (stand-in)" if size in self.stand_ins else size

    def own(self, size: str, name: str) -> Record:
        """Empty if it was not measured."""
        record: Record = self.records.get(f"ocrc/{size}/{name}", {})
        return {} if "failure" in record else record

    def share(self, size: str, name: str, whole: str) -> float | None:
        """One rate as a percentage of another, from the last run that timed the first."""
        keys = f"ocrc/{size}/{name}", f"ocrc/{size}/{whole}"
        for records in (part["records"] for part in self.parts[::-1]):
            if keys[0] in records:
                rate, of = (records.get(key, {}).get("per_second") for key in keys)
                return 100 * rate / of if rate and of else None
        return None

    def against(self, peer: str, size: str) -> Comparison | None:
        return next(filter(None, (compare(part, peer, size) for part in self.parts[::-1])), None)

    def against_vulkan(self, size: str) -> Comparison | None:
        found = [comparison for peer in VULKAN_PEERS if (comparison := self.against(peer, size))]
        return min(found, key=lambda comparison: comparison.speed_up, default=None)


def load_part(file: Path) -> Record:
    try:
        part: Record = json.loads(file.read_bytes())
    except (OSError, ValueError) as error:
        raise Failure(f"{file}: {error}") from None
    if not isinstance(part, dict) or "records" not in part:
        raise Failure(f"{file} is not a result of scripts/benchmark.")
    return part
