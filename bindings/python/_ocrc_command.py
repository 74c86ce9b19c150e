"""The `ocrc` command. It lies outside the package, to start the program without loading that."""

import os
import signal
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "ocrc", "bin", "ocrc")  # noqa: PTH118, PTH120
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, ["ocrc", *sys.argv[1:]])
