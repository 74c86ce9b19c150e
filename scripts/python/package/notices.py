"""Writes the licences of what a package carries, from the toolchain's records of its packages."""

import json
import re
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
NOTICES = "THIRD-PARTY-NOTICES.txt"

# Headers and sources that are compiled in, and so leave no library to be found by.
IN_THE_RUNTIME = ["flatbuffers", "libhwy", "libvulkan-headers"]
IN_OCRC_DEVICE = ["cli11", "nlohmann_json"]
IN_THE_TOOLS = ["cpp-httplib", "nanobind", "xtensor", "xtl"]
IN_EMSCRIPTEN = {
    "musl: MIT": "libc/musl/COPYRIGHT",
    "libc++: Apache-2.0 WITH LLVM-exception": "libcxx/LICENSE.TXT",
    "compiler-rt: Apache-2.0 WITH LLVM-exception": "compiler-rt/LICENSE.TXT",
}

OPENING = """\
ocrc is under the Apache-2.0 licence; see LICENSE. This package also holds the software below, as
conda-forge built it. Each one's recipe, at https://conda-forge.org/packages, names its source.
Shared libraries have new file and symbol names, and no built-in paths. Those under the LGPL keep
their symbols' names, so that you can replace their files with builds of your own.
"""


@dataclass(frozen=True)
class Component:
    name: str
    version: str
    licence: str
    files: tuple[Path, ...] = ()
    licence_files: tuple[Path, ...] = ()


def components_of(toolchain: Path) -> dict[str, Component]:
    found = {}
    for path in sorted(toolchain.glob("conda-meta/*.json")):
        record = json.loads(path.read_text())
        texts = [*Path(record["extracted_package_dir"], "info/licenses").rglob("*")]
        texts += [toolchain / name for name in record["files"] if "/licenses/" in name]
        found[record["name"]] = Component(
            record["name"],
            record["version"],
            record.get("license", ""),
            tuple(toolchain / name for name in record["files"]),
            tuple(sorted(filter(Path.is_file, texts))),
        )
    return found


def is_gpl(licence: str) -> bool:
    """Whether an SPDX expression leaves no choice but the GPL, or the AGPL, for some part."""

    def is_gpl_alone(term: str) -> bool:
        return bool(re.search(r"\bA?GPL", term)) and "WITH GCC-exception" not in term

    return any(all(map(is_gpl_alone, part.split(" OR "))) for part in licence.split(" AND "))


def section(title: str, texts: Iterable[str]) -> str:
    rule = "=" * 100
    return "\n\n".join([f"{rule}\n{title}\n{rule}", *dict.fromkeys(map(str.strip, texts))])


def section_of(component: Component) -> str:
    if is_gpl(component.licence):
        raise SystemExit(
            f"error: {component.name} is under {component.licence}; it may not be linked."
        )
    if not component.licence_files:
        raise SystemExit(
            f"error: the licence of {component.name} is not in micromamba's cache of packages.\n"
            "  Delete the toolchain, so that it is made again."
        )
    return section(
        f"{component.name} {component.version}: {component.licence}",
        (path.read_text(errors="replace") for path in component.licence_files),
    )


def write_notices(
    folder: Path, build: Path, installed: dict[str, Component], carried: Iterable[Component]
) -> None:
    """`installed` is the whole toolchain, and `build` the CMake folder that made the package."""
    compiled_in = [installed[name] for name in IN_THE_RUNTIME + IN_OCRC_DEVICE]
    sections = [section_of(one) for one in sorted({*carried, *compiled_in}, key=lambda c: c.name)]

    volk = (build / "runtime/volk/volk.h").read_text()
    volk = volk[volk.rindex("Copyright") : volk.rindex("SOFTWARE.") + len("SOFTWARE.")]
    sections.append(section("volk: MIT", [re.sub(r"(?m)^ \* ?", "", volk)]))
    # GCC's packages give their exception to this licence, but not its text.
    gpl = [path for path in installed["ld_impl_linux-64"].licence_files if path.name == "COPYING3"]
    sections.append(section("The licence that GCC's exception amends", [gpl[0].read_text()]))

    write_sections(folder, sections)


def write_wasm_notices(folder: Path, installed: dict[str, Component], compiler: Path) -> None:
    """Emscripten brings its own C and C++ libraries, whose licences lie among their sources."""
    emscripten = components_of(compiler)["emscripten"]
    sections = list(map(section_of, [emscripten, installed["flatbuffers"], installed["libhwy"]]))
    for title, name in IN_EMSCRIPTEN.items():
        (text,) = (path for path in emscripten.files if path.match(f"system/lib/{name}"))
        sections.append(section(title, [text.read_text()]))
    write_sections(folder, sections)


def write_sections(folder: Path, sections: list[str]) -> None:
    (folder / NOTICES).write_text("\n\n".join([OPENING, *sections]) + "\n")
    shutil.copy(ROOT / "LICENSE", folder)
