"""The other systems: how to build for each, and how to run the result here on lavapipe."""

import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from device_for_tests import choose

from tests.e2e.harness import ROOT

LAVAPIPE = choose("lavapipe", ROOT / "build/release/ocrc").variables()


def run(
    *command: str | Path, status: int = 0, **variables: str
) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(
        command,
        env=os.environ | LAVAPIPE | {"GALLIVM_PERF": "nopt"} | variables,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=1800,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


@dataclass
class System:
    preset: str
    emulator: list[str | Path]
    suffix: str = ""
    variables: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        run(ROOT / "scripts/cross", self.preset)
        self.build = ROOT / "build" / self.preset

    def tool(self, name: str) -> str:
        """The path that CMake found for C_COMPILER, OBJDUMP or the like."""
        rows = (self.build / "CMakeCache.txt").read_text().splitlines()
        return next(row.split("=")[1] for row in rows if row.startswith(f"CMAKE_{name}:"))

    def run(
        self, program: str | Path, *arguments: str | Path, status: int = 0
    ) -> subprocess.CompletedProcess[str]:
        """A relative `program` is in the build folder."""
        path = f"{self.build / program}{self.suffix}"
        return run(*self.emulator, path, *arguments, status=status, **self.variables)


ON_LAVAPIPE = {"OCRC_DEVICE": "0"}  # the default would be the CPU


def aarch64() -> System:
    return System("aarch64", [ROOT / "scripts/with-mesa", "arm64", "lvp"], variables=ON_LAVAPIPE)


def windows(wine_folder: Path) -> System:
    # Wine's Vulkan needs a display, which has to outlive Wine's own background programs.
    script = 'wine "$@"; status=$?; wineserver --wait; exit $status'
    variables = {"WINEPREFIX": str(wine_folder), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}
    variables |= ON_LAVAPIPE
    return System("windows", ["xvfb-run", "-a", "sh", "-c", script, "sh"], ".exe", variables)
