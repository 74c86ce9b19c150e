"""The CPU back end's goals. A peer is only ever compared with ocrc from its own file."""

from benchmark.cpu_part import READERS
from benchmark.figures import Figures, correct_settings
from benchmark.goals import Figure, Goal, own
from benchmark.job import Record
from benchmark.workspace import NETWORKS, VISION

FOLDER_CORES = 16


def records_beside(figures: Figures, key: str) -> dict[str, Record]:
    """All the records of the last file in which `key` was measured."""
    for part in figures.parts[::-1]:
        records: dict[str, Record] = part["records"]
        if key in records and "failure" not in records[key]:
            return records
    return {}


def readers(figures: Figures, size: str, step: str) -> tuple[Record, dict[str, list[Record]]]:
    """ocrc's record, and each peer's correct ones, the fastest first."""
    key = f"ocrc/{size}/{step}"
    records = records_beside(figures, key)
    return records.get(key, {}), {
        peer: correct_settings(records, f"cpu_reader/{size}/{step}/{peer}/")
        for peer in READERS[step]
    }


def against_readers(step: str, field: str) -> Figure:
    def figure(figures: Figures, size: str) -> float | None:
        ours, peers = readers(figures, size, step)
        if not all(peers.values()):  # the missing one may be the best
            return None
        theirs = [record[field] for records in peers.values() for record in records]
        return float(ours[field] - max(theirs) if field == "f1" else min(theirs) / ours[field])

    return figure


def network_beside_openvino(
    figures: Figures, size: str, network: str
) -> tuple[float | None, Record]:
    """ocrc's milliseconds, and OpenVINO's fastest correct record."""
    key, field = f"ocrc/{size}/networks", f"{network}_host_ms"
    if network not in NETWORKS:
        key, field = f"ocrc_network/{size}/{network}/default", "ms"
    records = records_beside(figures, key)
    correct = correct_settings(records, f"openvino/{size}/{network}/")
    ours = records.get(key, {})
    return ours.get(field) if ours.get("correct", True) else None, correct[0] if correct else {}


def network_speed_up(figures: Figures, size: str, network: str) -> float | None:
    ms, peer = network_beside_openvino(figures, size, network)
    return peer["ms"] / ms if ms and peer else None


def folder_rates(records: dict[str, Record], size: str, cores: int) -> list[float]:
    """Files a second on one core and on so many, or nothing."""
    rates = [records.get(f"ocrc/{size}/folder/{n}", {}).get("per_second", 0) for n in (1, cores)]
    return rates if all(rates) else []


def folder_speed_up(figures: Figures, size: str) -> float | None:
    records = records_beside(figures, f"ocrc/{size}/folder/{FOLDER_CORES}")
    rates = folder_rates(records, size, FOLDER_CORES)
    return rates[1] / rates[0] if rates else None


def at_least(name: str, limit: float, figure: Figure, unit: str = "x") -> Goal:
    return Goal(name, unit, True, (limit, limit), figure)


CPU_GOALS = [
    at_least("a form, against the fastest peer", 3, against_readers("forms", "ms")),
    at_least("word F1, above the best peer's", 0.1, against_readers("forms", "f1"), " points"),
    at_least("a form on AVX2, against OpenVINO", 1.5, against_readers("avx2", "ms")),
    at_least("word F1 on AVX2, above OpenVINO's", 0.1, against_readers("avx2", "f1"), " points"),
    at_least("DET, against OpenVINO", 1, lambda x, size: network_speed_up(x, size, "det")),
    at_least("REC, against OpenVINO", 1, lambda x, size: network_speed_up(x, size, "rec")),
    at_least(f"a folder on {FOLDER_CORES} cores, against one", 12, folder_speed_up),
    at_least(
        "the leanest peer's memory, over ocrc's", 2, against_readers("forms", "peak_host_mib")
    ),
    Goal(
        "start to first text, cached plan", " ms", False, (30, 30), own("start/cached plan", "ms")
    ),
]
VISION_GOALS = [
    at_least("against OpenVINO", 1, lambda x, network: network_speed_up(x, VISION, network))
]
