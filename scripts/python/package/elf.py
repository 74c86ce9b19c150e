"""Questions about ELF files, answered by binutils."""

import re
import subprocess
from collections.abc import Iterable
from pathlib import Path


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def binaries_in(folder: Path) -> list[Path]:
    def is_elf(path: Path) -> bool:
        with path.open("rb") as file:
            return file.read(4) == b"\x7fELF"

    files = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return sorted(filter(is_elf, files))


def needed_libraries(binary: Path) -> list[str]:
    return re.findall(r"\(NEEDED\).*\[(.+)\]", run("readelf", "--dynamic", "--wide", binary))


def symbols(binary: Path, *options: str) -> list[str]:
    """Dynamic ones, as NAME or NAME@VERSION. The versions' own markers are left out."""
    rows = run("nm", "--dynamic", "--portability", *options, binary).splitlines()
    return [name for name, kind, *_ in map(str.split, rows) if kind != "A"]


def least_glibc(binaries: Iterable[Path]) -> str:
    """The oldest C library that can run them all, as in "2.34"."""
    wanted = run("readelf", "--version-info", "--wide", *binaries)
    minors = [int(minor) for minor in re.findall(r"Name: GLIBC_2\.(\d+)", wanted)]
    if "Name: GCC_12." in wanted:
        minors.append(35)  # systems have had that libgcc_s since this C library
    return f"2.{max(minors)}"
