"""Child processes that can fail or hang without harm to the run."""

import contextlib
import json
import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmark.job import Job, Record


class Failure(Exception):
    pass


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    def left(self, at_most: float = float("inf")) -> float:
        seconds = self._end - time.monotonic()
        if seconds <= 0:
            raise Failure("the time limit had passed")
        return min(seconds, at_most)


@contextlib.contextmanager
def confined(cores: int, **environment: str) -> Iterator[None]:
    """What this thread starts meanwhile gets only the first few cores, and these variables."""
    all_cores, before = os.sched_getaffinity(0), dict(os.environ)
    if len(all_cores) < cores:
        raise Failure(f"{cores} cores are needed, and there are {len(all_cores)}")
    os.sched_setaffinity(0, sorted(all_cores)[:cores])
    os.environ.update(environment)
    try:
        yield
    finally:
        os.sched_setaffinity(0, all_cores)
        os.environ.clear()
        os.environ.update(before)


def last_words(output: bytes) -> str:
    return output.decode(errors="replace").strip()[-1500:]


def run(command: list[str | Path], seconds: float, environment: dict[str, str]) -> bytes:
    try:
        done = subprocess.run(
            command, env=os.environ | environment, capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        raise Failure(f"no result within {seconds:.0f} s") from None
    except OSError as error:
        raise Failure(str(error)) from None
    if done.returncode != 0:
        raise Failure(f"exit status {done.returncode}: {last_words(done.stderr)}")
    return done.stdout


class Worker:
    """Starts to prepare a job at once, and measures it when asked."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._log = job.own_folder / "log.txt"
        # A folder for each peer, since two of them are both called onnxruntime.
        paths = [job.workspace.packages / job.module, Path(__file__).resolve().parents[1]]
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "benchmark.workers", job.to_json()],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths))},
                cwd=job.own_folder,  # a folder such as kernels/ must not pass for a package
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                bufsize=0,
                start_new_session=True,  # so that stop() reaches its compilers too
            )

    def wait_until_prepared(self, deadline: Deadline) -> None:
        self._reply(deadline, float("inf"))

    def measure(self, deadline: Deadline, at_most: float) -> Record:
        assert self._process.stdin
        deadline.left()
        with contextlib.suppress(BrokenPipeError):
            self._process.stdin.write(b"\n")
        return self._reply(deadline, at_most)

    def stop(self) -> None:
        if self._process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(timeout=5)

    def _reply(self, deadline: Deadline, at_most: float) -> Record:
        replies = self._process.stdout
        assert replies
        try:
            if not select.select([replies], [], [], deadline.left(at_most))[0]:
                raise Failure("no result in time")
            if not (row := replies.readline()):
                raise Failure("the process ended")
        except Failure as failure:
            self.stop()
            raise Failure(f"{failure}: {last_words(self._log.read_bytes())}") from None
        reply: Record = json.loads(row)
        return reply


def run_job(job: Job, deadline: Deadline) -> Record:
    """For a job that need not wait for its turn: it times nothing, or runs alone."""
    worker = Worker(job)
    try:
        worker.wait_until_prepared(deadline)
        return worker.measure(deadline, float("inf"))
    finally:
        worker.stop()
