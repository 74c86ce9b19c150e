"""Variables that give a program no Vulkan device, or several."""

import shutil

import pytest
from device_for_tests import lavapipe_manifest, only_drivers

NO_DEVICE = only_drivers(["none.json"]) | {"OCRC_DEVICE": ""}


def lavapipes(count, folder):
    """The same driver, listed `count` times. No device is named as the default."""
    manifest = lavapipe_manifest()
    if manifest is None:
        pytest.skip("needs the toolchain's lavapipe")
    copies = [shutil.copy(manifest, folder / f"lavapipe-{i}.json") for i in range(count)]
    return only_drivers(copies) | {"OCRC_DEVICE": ""}
