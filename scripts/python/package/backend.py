"""The build backend of pyproject.toml: scikit-build-core, run inside the project's toolchain."""

import os
import platform
import shutil
import subprocess
from pathlib import Path
from typing import Any

from scikit_build_core import build
from scikit_build_core.build import build_sdist

# Its hook for metadata is left out, since that looks for CMake before there is a toolchain.
__all__ = ["build_sdist", "build_wheel"]

ROOT = Path(__file__).resolve().parents[3]


def enter_toolchain() -> None:
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise SystemExit("error: ocrc's Python package can be built only on x86-64 Linux.")
    if not (ROOT / ".toolchain").exists():
        # pip deletes its copy of the source, and the next install should find the toolchain.
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        os.environ.setdefault("OCRC_TOOLCHAIN", str(cache / "ocrc-toolchain/env"))
    # pip's PYTHONPATH is meant for this Python, not the toolchain's.
    entered = subprocess.run(
        ["bash", "-c", "source scripts/common.sh && enter_toolchain && env --null"],
        cwd=ROOT,
        env={name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
        stdout=subprocess.PIPE,
    )
    if entered.returncode != 0:
        raise SystemExit(entered.returncode)
    for row in os.fsdecode(entered.stdout).rstrip("\0").split("\0"):
        name, value = row.split("=", 1)
        os.environ[name] = value


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    enter_toolchain()
    os.environ.setdefault("CMAKE_BUILD_PARALLEL_LEVEL", str(len(os.sched_getaffinity(0))))
    if shutil.which("ccache"):
        os.environ.setdefault("CMAKE_CXX_COMPILER_LAUNCHER", "ccache")
        os.environ["CCACHE_BASEDIR"] = str(ROOT)  # pip's copy has a new path every time
    return str(build.build_wheel(wheel_directory, config_settings, metadata_directory))
