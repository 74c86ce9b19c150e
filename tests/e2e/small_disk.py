"""A real file system that can be filled or made read-only: a tmpfs in a mount namespace."""

import copy
import shlex
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

REASONS = {"full": "No space left on device", "read-only": "Read-only file system"}


class SmallDisk:
    """To programs from `inside` it is the folder `disk`. To the test it is `folder`."""

    def __init__(self, process_id):
        self.folder = Path(f"/proc/{process_id}/cwd/disk")
        self.enter = ["nsenter", f"--target={process_id}", "--user", "--mount", "--wd"]
        self.enter.append("--preserve-credentials")

    def inside(self, program, stdin="/dev/null"):
        entering = copy.copy(program)
        entering.path = Path(f"{program.path.name}-inside").absolute()
        command = shlex.join([*self.enter, str(program.path)])
        entering.path.write_text(f'#!/bin/sh\nexec {command} "$@" <{shlex.quote(str(stdin))}\n')
        entering.path.chmod(0o700)
        return entering

    def make(self, state, room=0):
        """`state` is one of REASONS, or "writable". A full disk has `room` bytes left."""
        ballast = self.folder / "ballast"
        mode = "ro" if state == "read-only" else "rw"
        subprocess.run([*self.enter, "mount", "-o", f"remount,bind,{mode}", "disk"], check=True)
        if state == "full":
            ballast.write_bytes(bytes(shutil.disk_usage(self.folder).free - room))
        elif state == "writable":
            ballast.unlink(missing_ok=True)

    def files(self):
        found = (path for path in self.folder.rglob("*") if path.is_file())
        return {
            str(p.relative_to(self.folder)): p.read_bytes() for p in found if p.name != "ballast"
        }


@contextmanager
def small_disk():
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        pytest.skip("needs unshare and nsenter, from util-linux")
    Path("disk").mkdir()
    script = "mount -t tmpfs -o size=32m tmpfs disk && echo mounted && exec cat"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(["unshare", "-rm", "sh", "-c", script], text=True, **pipes) as holder:
        if not holder.stdout.readline():
            pytest.skip(f"mount namespaces are not allowed here: {holder.stderr.read().strip()}")
        yield SmallDisk(holder.pid)
