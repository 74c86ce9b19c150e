"""A part's JSON file, which is whole after every result."""

import datetime
import json
import os
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmark.job import Record


def describe_host() -> Record:
    rows = Path("/proc/cpuinfo").read_text().splitlines()
    names = [row.partition(":")[2].strip() for row in rows if row.startswith("model name")]
    return {"cpu": names[0] if names else "unknown", "cores": len(os.sched_getaffinity(0))}


class Results:
    def __init__(self, file: Path, part: str, device: str, stand_ins: list[str]) -> None:
        self._file = file
        self._lock = threading.Lock()
        self._start = time.monotonic()
        self._content: Record = {
            "part": part,
            "date": datetime.date.today().isoformat(),
            "device": device,
            **describe_host(),
            "stand_ins": stand_ins,
            "records": {},
        }
        file.parent.mkdir(parents=True, exist_ok=True)

    def record(self, key: str) -> Record:
        return dict(self._content["records"].get(key, {}))

    def attempt(self, key: str, action: Callable[..., Record | None], *arguments: Any) -> bool:
        """Saves what the action returns, if anything, or else how it failed."""
        try:
            record = action(*arguments)
        except Exception as error:  # whatever went wrong, the other results are still wanted
            self._save(key, {"failure": f"{type(error).__name__}: {error}"})
            return False
        if record is not None:
            self._save(key, record)
        return True

    def note(self, text: str) -> None:
        print(f"{time.monotonic() - self._start:4.0f} s  {text}", file=sys.stderr, flush=True)

    def _save(self, key: str, record: Record) -> None:
        with self._lock:
            self._content["records"][key] = record
            partial = self._file.with_suffix(".partial")
            partial.write_text(json.dumps(self._content, indent=1) + "\n")
            partial.replace(self._file)
            numbers = [f"{name}={x:.4g}" for name, x in record.items() if isinstance(x, float)]
            self.note(f"{key}: {record.get('failure', '')[-200:]}{' '.join(numbers)}")
