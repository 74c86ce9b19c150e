"""Makes the packages named, or all of them. scripts/package runs this in the toolchain."""

import argparse
import re
import shutil
import subprocess
import sys
from pathlib import Path

from package.bundle import bundle
from package.elf import binaries_in, least_glibc
from package.notices import ROOT, components_of, write_notices, write_wasm_notices

BUILD = ROOT / "build"
WHEEL_BUILD = BUILD / "wheel"  # as pyproject.toml says
STAGE = BUILD / "package"
TOOLCHAIN = Path(sys.prefix)
VERSION = re.findall(r"project\(ocrc VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]

# For each CMake preset: the system's name in an archive's, and in .NET.
SYSTEMS = {
    "runtime": ("linux-x86_64", "linux-x64"),
    "aarch64": ("linux-aarch64", "linux-arm64"),
    "windows": ("windows-x86_64", "win-x64"),
}
# The toolchain's Python makes one wheel for itself and all later ones; these need one each.
EARLIER_PYTHONS = sorted(file.stem for file in (ROOT / "scripts/environments").glob("python*.yml"))
KINDS = ["wheel", "tools", "sdk-x86_64", "sdk-aarch64", "sdk-windows", "nuget", "npm"]


def run(*command: str | Path) -> None:
    if status := subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode:
        raise SystemExit(status)


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def install(build: Path, tree: Path, *options: str) -> None:
    run("cmake", "--install", build, "--prefix", emptied(tree), *options)


def archive(tree: Path, output: Path, *, for_windows: bool = False) -> Path:
    if for_windows:
        return Path(shutil.make_archive(str(output / tree.name), "zip", tree.parent, tree.name))
    packed = output / f"{tree.name}.tar.gz"
    run(
        "tar", "--owner=0", "--group=0", "--sort=name", "-czf", packed, "-C", tree.parent, tree.name
    )
    return packed


def make_wheel(environment: Path, output: Path) -> Path:
    """All are built in one folder, so another Python compiles only the module again."""
    made = emptied(STAGE / "wheel")
    python = environment / "bin/python"
    run(python, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", made, ROOT)
    (wheel,) = made.iterdir()
    shutil.unpack_archive(wheel, emptied(STAGE / "unpacked"), "zip")
    glibc = least_glibc(binaries_in(STAGE / "unpacked")).replace(".", "_")
    tag = f"--platform-tag=manylinux_{glibc}_x86_64"
    run(sys.executable, "-m", "wheel", "tags", "--remove", tag, wheel)
    (wheel,) = made.iterdir()
    return Path(shutil.copy(wheel, output))


def make_tools(output: Path) -> Path:
    """From the wheel's build, so that nothing is compiled twice."""
    tree = STAGE / f"ocrc-{VERSION}-linux-x86_64"
    install(WHEEL_BUILD, tree, "--component", "tools")
    bundle(tree, WHEEL_BUILD, TOOLCHAIN)
    shutil.copytree(ROOT / "docs", tree / "docs")
    shutil.copy(ROOT / "README.md", tree)
    return archive(tree, output)


def stage_sdk(preset: str) -> Path:
    tree = STAGE / f"ocrc-sdk-{VERSION}-{SYSTEMS[preset][0]}"
    build = BUILD / preset
    installed = components_of(TOOLCHAIN)
    carried = [installed["libstdcxx"]]
    if preset == "runtime":
        # As in the cross builds, a program carries its C++ library.
        build = BUILD / "sdk"
        static = "-DCMAKE_EXE_LINKER_FLAGS=-static-libstdc++ -static-libgcc"
        run("cmake", "--preset", preset, "-B", build, "--log-level=WARNING", static)
        run("cmake", "--build", build)
    else:
        run(ROOT / "scripts/cross", preset)
        cross = components_of(TOOLCHAIN.with_name(preset))
        carried += [cross[name] for name in cross if re.search("mingw.*(crt|pthreads)-git", name)]
    install(build, tree, "--strip")
    for binary in binaries_in(tree):
        run("patchelf", "--remove-rpath", binary)
    (tree / "samples").mkdir()
    for name in ("read_picture.c", "pnm.h"):
        shutil.copy(ROOT / "samples" / name, tree / "samples")
    write_notices(tree, build, installed, carried)
    return tree


def make_nuget(sdks: dict[str, Path], output: Path) -> Path:
    natives = emptied(STAGE / "nuget")
    for preset, tree in sdks.items():
        library = tree / ("bin/ocrc.dll" if preset == "windows" else "lib/libocrc.so")
        shutil.copy(library, emptied(natives / "runtimes" / SYSTEMS[preset][1] / "native"))
    for notice in ("LICENSE", "THIRD-PARTY-NOTICES.txt"):
        shutil.copy(sdks["windows"] / notice, natives)  # its notices cover the others
    run(ROOT / "scripts/dotnet", "pack", "bindings/csharp/Ocrc", "--output", output,
        f"-p:PackedFiles={natives}")  # fmt: skip
    return output / f"Ocrc.{VERSION}.nupkg"


def make_npm(output: Path) -> Path:
    run(ROOT / "scripts/cross", "wasm")
    tree = emptied(STAGE / "npm") / "package"  # the name that npm expects
    shutil.copytree(BUILD / "wasm/npm", tree)
    source = ROOT / "bindings/javascript"
    types = emptied(STAGE / "types")
    run(ROOT / "scripts/tsc", "--project", source, "--noEmit", "false", "--declaration",
        "--emitDeclarationOnly", "--rootDir", ROOT, "--outDir", types)  # fmt: skip
    shutil.copytree(types / source.relative_to(ROOT), tree, dirs_exist_ok=True)
    shutil.copy(ROOT / "docs/reference/javascript.md", tree / "README.md")
    write_wasm_notices(tree, components_of(TOOLCHAIN), TOOLCHAIN.with_name("wasm"))
    return archive(tree, output).rename(output / f"ocrc-{VERSION}.tgz")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/package", description=__doc__)
    parser.add_argument("kinds", nargs="*", metavar="KIND", choices=KINDS, help=", ".join(KINDS))
    parser.add_argument("-o", "--output", type=Path, default=BUILD / "dist", help="[build/dist]")
    arguments = parser.parse_args()
    kinds = arguments.kinds or KINDS
    output = arguments.output.absolute()
    output.mkdir(parents=True, exist_ok=True)

    made = []
    if "wheel" in kinds:
        for name in EARLIER_PYTHONS:
            run(ROOT / "scripts/toolchain", name)
            made.append(make_wheel(TOOLCHAIN.with_name(name), output))
    if "wheel" in kinds or "tools" in kinds:
        made.append(make_wheel(TOOLCHAIN, output))
    if "tools" in kinds:
        made.append(make_tools(output))
    sdks = {}
    for preset, kind in zip(SYSTEMS, ("sdk-x86_64", "sdk-aarch64", "sdk-windows"), strict=True):
        if kind in kinds or "nuget" in kinds:
            sdks[preset] = stage_sdk(preset)
            made.append(archive(sdks[preset], output, for_windows=preset == "windows"))
    if "nuget" in kinds:
        made.append(make_nuget(sdks, output))
    if "npm" in kinds:
        made.append(make_npm(output))
    for package in made:
        print(f"{package.stat().st_size / 1e6:5.1f} MB  {package}")


main()
