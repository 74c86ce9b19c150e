"""Makes an installed tree of the tools self-contained: python -m package.bundle --help.

It shares a process with other Python modules and with the GPU's driver, which bring their own
C++ library, protobuf or libjpeg. So its libraries get names of their own, and so do their symbols.
"""

import argparse
import os
import re
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from package.elf import binaries_in, needed_libraries, run, symbols
from package.notices import IN_THE_TOOLS, components_of, write_notices

LIBRARIES = "lib/ocrc"
# Every Linux has these. A process must have only one libgcc_s, which unwinds exceptions.
SYSTEM = re.compile(r"(ld-linux-.*|lib(c|dl|gcc_s|m|pthread|resolv|rt|util))\.so\.\d+")
PDFIUM = "libpdfium.so"
# ICU's data is 32 MB, and these functions need none of it.
ICU_WITHOUT_DATA = {
    "u_charDirection",
    "u_charType",
    "u_foldCase",
    "u_getIntPropertyValue",
    "u_isUWhiteSpace",
    "unorm2_composePair",
    "unorm2_getNFCInstance",
}


def private_name(library: str) -> str:
    return "libocrc_" + library.removeprefix("lib")


def libraries_for(binaries: list[Path], toolchain: Path) -> dict[str, Path]:
    """By the names that they are asked for."""
    found: dict[str, Path] = {}
    waiting = list(binaries)
    while waiting:
        for name in needed_libraries(waiting.pop()):
            if name not in found and not SYSTEM.fullmatch(name):
                found[name] = (toolchain / "lib" / name).resolve(strict=True)
                waiting.append(found[name])
    return found


def without_prefix(content: bytes, prefix: Path) -> bytes:
    """Points built-in paths, such as OpenSSL's to its settings, where no one can put a file."""
    old = os.fsencode(prefix)

    def replace(string: re.Match[bytes]) -> bytes:
        return string[0].replace(old, b"/dev/null"[: len(old)]).ljust(len(string[0]), b"\0")

    return re.sub(re.escape(old) + rb"[^\0]*", replace, content)


def write_empty_icu_data(library: Path, users: list[Path]) -> None:
    version = library.suffix[1:]
    wanted = {name for user in users for name in symbols(user, "--undefined-only")}
    from_icu = {name for name in wanted if re.search(rf"_{version}$|icu_{version}", name)}
    if others := from_icu - {f"{name}_{version}" for name in ICU_WITHOUT_DATA}:
        raise SystemExit(
            f"error: packages leave out ICU's data, which {', '.join(others)} may need.\n"
            "  If it does not, add it to ICU_WITHOUT_DATA."
        )
    with tempfile.NamedTemporaryFile("w", suffix=".c") as source:
        print(f"const char icudt{version}_dat[256] = {{0}};", file=source, flush=True)
        run("gcc", "-shared", "-nostdlib", source.name, "-o", library)


def symbols_to_rename(definers: list[Path], users: list[Path]) -> set[str]:
    defined = {name for file in definers for name in symbols(file, "--defined-only")}
    used = {name for file in users for name in symbols(file)}
    of_the_system = {name for name in used if re.search("@(GLIBC|GCC)_", name)}
    return {name.split("@")[0] for name in defined} - {name.split("@")[0] for name in of_the_system}


def relink(binary: Path, folder: Path, symbol_map: Path) -> None:
    run("strip", "--strip-unneeded", binary)
    changes: list[str | Path] = []
    for name in needed_libraries(binary):
        if not SYSTEM.fullmatch(name):
            changes += ["--replace-needed", name, private_name(name)]
    if binary.parent == folder:
        changes += ["--set-soname", binary.name]
    # RPATH, unlike RUNPATH, comes before LD_LIBRARY_PATH.
    changes += ["--force-rpath", "--set-rpath", f"$ORIGIN/{os.path.relpath(folder, binary.parent)}"]
    run("patchelf", "--rename-dynamic-symbols", symbol_map, *changes, binary)


def bundle(tree: Path, build: Path, toolchain: Path) -> None:
    folder = tree / LIBRARIES
    ours = binaries_in(tree)
    installed = components_of(toolchain)
    owners = {file: component for component in installed.values() for file in component.files}

    originals = libraries_for(ours, toolchain)
    originals[PDFIUM] = next(file for file in installed["pypdfium2"].files if file.name == PDFIUM)
    copies = {name: folder / private_name(name) for name in originals}
    for name, original in originals.items():
        if name.startswith("libicudata"):
            write_empty_icu_data(copies[name], ours)
        else:
            copies[name].write_bytes(without_prefix(original.read_bytes(), toolchain))
            shutil.copymode(original, copies[name])

    # PDFium's functions are looked up by name, and the LGPL's libraries must stay replaceable.
    renamed = [
        copies[name]
        for name, original in originals.items()
        if name != PDFIUM and "LGPL" not in owners[original].licence
    ]
    everything = [*ours, *copies.values()]
    with tempfile.NamedTemporaryFile("w") as names, ThreadPoolExecutor(os.cpu_count()) as pool:
        names.writelines(f"{name} {name}.ocrc\n" for name in symbols_to_rename(renamed, everything))
        names.flush()
        list(pool.map(lambda binary: relink(binary, folder, Path(names.name)), everything))

    carried = [owners[original] for original in originals.values()]
    write_notices(tree, build, installed, carried + [installed[name] for name in IN_THE_TOOLS])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="where CMake has installed the tools")
    parser.add_argument("build", type=Path, help="CMake's build folder")
    parser.add_argument("toolchain", type=Path)
    bundle(**vars(parser.parse_args()))
