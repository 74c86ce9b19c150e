"""Builds every pipeline of the OCR models with the open compiler of each target's GPU.

Mesa's drivers run on a fake GPU, so they compile and execute nothing. Prints each compiler's
figures, and fails if a pipeline is refused or spills registers.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
MODELS = ["pp-ocrv6-tiny", "pp-ocrv6-small"]


@dataclass(frozen=True)
class Driver:
    """How to start one of Mesa's drivers, and what it calls each figure."""

    name: str
    architecture: str
    selector: str  # the variable that chooses its fake GPU
    registers: str
    register_words: int  # of 32 bits, in each register that it counts
    spills: tuple[str, ...]
    occupancy: str
    instructions: str


PANVK = Driver(
    "panfrost",
    "arm64",
    "PAN_GPU_ID",
    "Registers used",
    1,
    ("Spills", "Fills"),
    "Threads",
    "Instructions",
)
TURNIP = Driver(
    "freedreno",
    "amd64",
    "FD_GPU_ID",
    "Registers used",
    4,
    ("STP Count", "LDP Count"),
    "Max Waves Per Core",
    "Instruction Count",
)
RADV = Driver(
    "radeon",
    "amd64",
    "AMDGPU_GPU_ID",
    "VGPRs",
    1,
    ("Spilled VGPRs", "Spilled SGPRs", "Scratch size"),
    "Subgroups per SIMD",
    "Instructions",
)

# The widest subgroup that the compiler could fit stands for occupancy.
ANV = Driver(
    "intel",
    "amd64",
    "INTEL_STUB_GPU_PLATFORM",
    "Max live registers",
    1,
    ("Spills", "Fills"),
    "Max dispatch width",
    "Instructions",
)

G720, G610 = (PANVK, "c800:4"), (PANVK, "a867")
GPUS = {
    "mali-g720": [G720],
    "mali-g710": [G610],  # the same architecture
    "mali-g610": [G610],
    "adreno-6xx": [(TURNIP, "618"), (TURNIP, "660")],
    "adreno-7xx": [(TURNIP, "730"), (TURNIP, "750")],
    "adreno-8xx": [(TURNIP, "830")],
    "amd-rdna2": [(RADV, "navi21")],
    "amd-rdna3": [(RADV, "navi31")],
    "amd-rdna4": [(RADV, "gfx1201")],
    "intel-xe": [(ANV, "tgl")],
    "intel-arc": [(ANV, "dg2")],
    "intel-xe2": [(ANV, "bmg")],
    # These two are what a phone falls back on.
    "portable": [G720, (TURNIP, "750")],
    "vulkan1.0": [G610],
}


@dataclass(frozen=True)
class Figures:
    kernel: str
    registers: int
    spills: int
    occupancy: int
    instructions: int


def figures_of(pipeline: dict[str, Any], driver: Driver) -> Figures:
    (executable,) = pipeline["executables"]
    statistics = executable["statistics"]
    return Figures(
        f"{pipeline['tuning_key'] or pipeline['label']} [{pipeline['tile']}]",
        statistics[driver.registers] * driver.register_words,
        sum(statistics[name] for name in driver.spills),
        statistics[driver.occupancy],
        statistics[driver.instructions],
    )


def run(*command: str | Path, **variables: str) -> str:
    done = subprocess.run(
        command, capture_output=True, text=True, check=False, env={**os.environ, **variables}
    )
    if done.returncode != 0:
        sys.exit(f"error: {' '.join(map(str, command))} failed:\n{done.stderr[-4000:]}")
    return done.stdout


def build_pipelines(plan: Path, driver: Driver, gpu: str) -> tuple[str, list[Figures]]:
    """Returns the device's name, and the figures of the plan's first variant."""
    preset = "release"
    if driver.architecture == "arm64":
        preset = "aarch64"
        run(ROOT / "scripts/cross", preset, "ocrc-device")
    mesa = (ROOT / "scripts/with-mesa", driver.architecture, driver.name)
    program = (ROOT / "build" / preset / "ocrc-device", "statistics", plan, "--json")
    variables = {driver.selector: gpu, "MESA_SHADER_CACHE_DISABLE": "true"}
    report = json.loads(run(*mesa, *program, **variables))
    return report["device"], [figures_of(pipeline, driver) for pipeline in report["pipelines"]]


def summary(target: str, model: str, device: str, kernels: list[Figures]) -> str:
    occupancies = [kernel.occupancy for kernel in kernels]
    cells = (
        target,
        model,
        device,
        len(kernels),
        max(kernel.registers for kernel in kernels),
        sum(kernel.spills > 0 for kernel in kernels),
        f"{min(occupancies)} to {max(occupancies)}",
        sum(kernel.instructions for kernel in kernels),
    )
    return "| " + " | ".join(map(str, cells)) + " |"


def check(target: str, model: str, options: argparse.Namespace, plan: Path) -> bool:
    compiler = (ROOT / "build/release/ocrc", "compile", model, "--no-fallback", "-o", plan)
    tuning = ("--tuning", options.tuning) if options.tuning else ()
    run(*compiler, "--target", options.record or target, *tuning)
    clean = True
    for driver, gpu in GPUS[target]:
        device, kernels = build_pipelines(plan, driver, gpu)
        print(summary(target, model, device, kernels), flush=True)
        for kernel in kernels:
            clean &= kernel.spills == 0
            if options.verbose or kernel.spills > 0:
                print(
                    f"  registers {kernel.registers:3}  spills {kernel.spills:3}  occupancy "
                    f"{kernel.occupancy:2}  instructions {kernel.instructions:5}  {kernel.kernel}"
                )
    return clean


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", choices=list(GPUS), help="default: all")
    parser.add_argument("--model", action="append", help="a name or an ONNX file; repeatable")
    parser.add_argument("--record", help="compile this record instead, for the targets' GPUs")
    parser.add_argument("--tuning", help="a tuning file to compile with")
    parser.add_argument("--verbose", action="store_true", help="list every pipeline")
    options = parser.parse_args()

    print(
        "| target | model | GPU | pipelines | most registers | pipelines that spill | occupancy "
        "| instructions |\n" + "|---" * 8 + "|"
    )
    with tempfile.TemporaryDirectory() as folder:
        clean = [
            check(target, model, options, Path(folder) / "checked.ocrplan")
            for target in options.targets or GPUS
            for model in options.model or MODELS
        ]
    if not all(clean):
        sys.exit('error: some pipelines spill. Lower the record\'s "registers".')


if __name__ == "__main__":
    main()
