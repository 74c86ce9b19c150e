"""The results behind the page, kept beside it, so that a run need not measure everything."""

import json
from pathlib import Path

from benchmark.figures import PEER_NAMES, counterpart
from benchmark.goals import JPEGS, OTHER_FORMATS
from benchmark.job import Record


def summary(record: Record) -> Record:
    """Leaves out profiles, and a failure's words, which may hold a machine's paths."""
    if "failure" in record:
        return {"failure": ""}
    return {name: value for name, value in record.items() if not isinstance(value, dict | list)}


def beside(key: str) -> list[str]:
    """The records from the same run that this one is compared with."""
    module, size, *name = key.split("/")
    if module in PEER_NAMES:
        return [f"ocrc/{size}/{counterpart(module)}"]
    if name == ["networks again"]:
        return [f"ocrc/{size}/networks"]
    if len(name) > 1 and name[0] == "scans" and name[1] != "page":
        is_format = len(name) == 2 and name[1] in OTHER_FORMATS
        return [f"ocrc/{size}/scans/{JPEGS if is_format else name[-1]}"]
    return []


def still_current(parts: list[Record]) -> list[Record]:
    """Drops the records that a later part has replaced, and then the parts that have none."""
    current: list[Record] = []
    later: set[str] = set()
    for part in parts[::-1]:
        records = part["records"]
        wanted = {key for key in records if key not in later}
        wanted |= {other for key in wanted for other in beside(key)}
        later |= records.keys()
        if wanted:
            kept = {key: summary(record) for key, record in records.items() if key in wanted}
            current.insert(0, part | {"records": kept})
    return current


def load_kept(file: Path) -> list[Record]:
    parts: list[Record] = json.loads(file.read_bytes()) if file.exists() else []
    # A failure is reported once. Nothing could replace that of a step which prepares others.
    return [
        part | {"records": {key: x for key, x in part["records"].items() if "failure" not in x}}
        for part in parts
    ]


def save_kept(file: Path, parts: list[Record]) -> None:
    file.write_text(json.dumps(parts, indent=1) + "\n", encoding="utf-8")
