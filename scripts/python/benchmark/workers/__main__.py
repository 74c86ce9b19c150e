"""The worker's side of the exchange with `processes.Worker`: a row of JSON for each phase."""

import importlib
import json
import os
import sys

from benchmark.job import Job


def main() -> None:
    # Libraries print to standard output, so the replies get a descriptor of their own.
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    job = Job.from_json(sys.argv[1])
    measure = importlib.import_module(f"benchmark.workers.{job.module}").prepare(job)
    print("{}", file=replies)
    if sys.stdin.readline():
        print(json.dumps(measure()), file=replies)
        sys.stdin.readline()  # tearing a GPU context down now would disturb the next timing


main()
