"""Chooses the device that tests run on: for CTest, pytest and the scripts alike.

As a program, it prints the environment variables that carry the choice, as NAME=VALUE.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CHOICES = (
    "lavapipe, gpu (the best one) or a number from `ocrc devices` "
    "[the toolchain's lavapipe; without a toolchain, the program's default device]"
)


class ChoiceError(Exception):
    pass


@dataclass(frozen=True)
class Choice:
    name: str
    index: int
    is_lavapipe: bool
    drivers_and_layers: dict[str, str]

    def variables(self) -> dict[str, str]:
        return self.drivers_and_layers | {
            "OCRC_DEVICE": str(self.index),
            "OCRC_TEST_OTHER_DEVICE": "" if self.is_lavapipe else self.name,
        }

    def __str__(self) -> str:
        skips = "" if self.is_lavapipe else " Those that need lavapipe itself are skipped."
        return f"Tests run on device {self.index}, {self.name}.{skips}"


def lavapipe_manifest() -> Path | None:
    """The toolchain's, or that of the environment which this Python belongs to."""
    toolchain = Path(os.environ.get("OCRC_TOOLCHAIN") or ROOT / ".toolchain/env").absolute()
    for prefix in (toolchain, Path(sys.prefix)):
        if (prefix / "conda-meta").is_dir():
            for manifest in prefix.glob("share/vulkan/icd.d/lvp_icd*.json"):
                return manifest
    return None


def only_drivers(manifests: Iterable[str | Path]) -> dict[str, str]:
    files = os.pathsep.join(map(str, manifests))
    return {
        "VK_DRIVER_FILES": files,
        "VK_ICD_FILENAMES": files,  # for loaders before 1.3.207
        "VK_ADD_DRIVER_FILES": "",
        "VK_LOADER_DRIVERS_SELECT": "",
        "VK_LOADER_DRIVERS_DISABLE": "",
    }


def only_layers(folder: Path) -> dict[str, str]:
    return {
        "VK_LAYER_PATH": str(folder),
        "VK_INSTANCE_LAYERS": "",
        "VK_LOADER_LAYERS_ENABLE": "",
        "VK_LOADER_LAYERS_DISABLE": "~implicit~",  # such as Mesa's, which reorders devices
    }


def list_devices(program: Path, *options: str) -> str:
    try:
        done = subprocess.run([str(program), "devices", *options], capture_output=True, text=True)
    except OSError as error:
        raise ChoiceError(f"{program} cannot list the devices: {error.strerror}.") from error
    if done.returncode != 0:
        raise ChoiceError(f"{program} cannot list the devices:\n{done.stderr}")
    return done.stdout


def among_the_machine_s(wanted: str, program: Path) -> Choice:
    listed = list_devices(program)
    rows = list_devices(program, "--json").splitlines()
    devices = [json.loads(row) for row in rows if row.startswith("{")]  # layers print too
    (default,) = re.findall(r"^(\d+): .* \(default\)$", listed, re.MULTILINE)
    index = int(wanted if wanted.isdecimal() else default)
    if not wanted and devices[index].get("cpu"):
        index = 0  # most tests are of Vulkan kernels
    if index >= len(devices):
        raise ChoiceError(f"there is no device {index}. This machine has:\n{listed}")
    device = devices[index]
    if wanted == "gpu" and (device.get("cpu") or device["software"]):
        raise ChoiceError(f"there is no GPU. This machine has:\n{listed}")
    # The tests count on the matrices of a recent lavapipe.
    is_lavapipe = device["name"].startswith("llvmpipe") and bool(device["matrix_shapes"])
    return Choice(device["name"], index, is_lavapipe, {})


def choose(wanted: str, program: Path) -> Choice:
    """`wanted` is one of CHOICES, or empty. `program` is ocrc or ocrc-device."""
    if wanted not in ("", "lavapipe", "gpu") and not wanted.isdecimal():
        raise ChoiceError(f'"{wanted}" is no device. Give {CHOICES}.')
    manifest = lavapipe_manifest()
    if manifest and wanted in ("", "lavapipe"):
        alone = only_drivers([manifest]) | only_layers(manifest.parents[1] / "explicit_layer.d")
        return Choice("the toolchain's lavapipe", 0, True, alone)
    if wanted == "lavapipe":
        raise ChoiceError("the toolchain's lavapipe is missing. Run scripts/toolchain.")
    return among_the_machine_s(wanted, program)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default=os.environ.get("OCRC_TEST_DEVICE", ""), help=CHOICES)
    parser.add_argument("--program", type=Path, default=ROOT / "build/release/ocrc-device")
    arguments = parser.parse_args()
    try:
        choice = choose(arguments.device, arguments.program)
    except ChoiceError as error:
        raise SystemExit(f"error: {error}") from error
    print(choice, file=sys.stderr)
    for name, value in choice.variables().items():
        print(f"{name}={value}")


if __name__ == "__main__":
    main()
