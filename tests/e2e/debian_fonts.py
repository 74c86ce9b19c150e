"""The fonts that scripts/debian-root unpacks."""

import shutil
import subprocess
from functools import cache

import pytest
from harness import ROOT


@cache
def debian_root(set_name):
    if not shutil.which("apt-get"):
        pytest.skip("the fonts come from Debian, through apt-get")
    folder = subprocess.check_output([ROOT / "scripts/debian-root", set_name], text=True).strip()
    return ROOT / folder


@cache
def debian_fonts(set_name):
    """The files of a set such as `held-out` or `fonts`, by name."""
    return {file.name: file for file in debian_root(set_name).rglob("*.[ot]t[fc]")}
