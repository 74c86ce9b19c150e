"""Stands in for adb or ssh: far_device.py OCRC_DEVICE BUNDLE [KEY=TILE PLAN]

Runs the trials for real, then says that each took half the usual time, so that no test depends on
a clock. Trials that use KEY=TILE run PLAN in place of their own.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path


def main(program, bundle, tile=None, plan=None):
    round_file, times_file = Path(bundle, "round.json"), Path(bundle, "times.json")
    trials = json.loads(round_file.read_text())["trials"]
    for index, trial in enumerate(trials):
        if tile in map("=".join, trial.items()):
            shutil.copy(plan, Path(bundle, f"trial-{index + 1}.ocrplan"))
    subprocess.run([program, "trials", bundle], check=True)

    times = json.loads(times_file.read_text())
    for trial in times["trials"]:
        for timing in [trial["whole"], *trial["kernels"].values()]:
            passes = len(timing["trial_us"])
            timing.update(untuned_us=[1000] * passes, trial_us=[500] * passes)
    times_file.write_text(json.dumps(times))


if __name__ == "__main__":
    main(*sys.argv[1:])
