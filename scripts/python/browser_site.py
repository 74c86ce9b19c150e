"""The sample page with the npm package beside it, served on loopback, and a Chromium to open it."""

import shutil
import subprocess
import sys
import tarfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "samples/browser"
WASM_TOOLS = Path(sys.prefix).with_name("wasm")
MOST_MODULE_BYTES = 600_000


def make_site(folder: Path) -> Path:
    """It lacks only app.ocrplan."""
    subprocess.run([ROOT / "scripts/package", "npm", "-o", folder], check=True, stdout=2)
    with tarfile.open(next(folder.glob("*.tgz"))) as archive:
        archive.extractall(folder, filter="data")
    site = shutil.copytree(SAMPLE, folder / "site")
    (folder / "package").rename(site / "ocrc")
    return site


def module_bytes(site: Path) -> dict[str, int]:
    """For each of the two WebAssembly modules, all that a page loads of the package."""
    scripts = [*site.glob("ocrc/*.js")]
    return {
        wasm.stem: sum(file.stat().st_size for file in [wasm, wasm.with_suffix(".js"), *scripts])
        for wasm in sorted(site.glob("ocrc/wasm/*.wasm"))
    }


def isolating_headers() -> dict[str, str]:
    rows = (SAMPLE / "_headers").read_text().splitlines()
    return dict(row.strip().split(": ") for row in rows if row.startswith(" "))


@contextmanager
def serving(site: Path, headers: dict[str, str]) -> Iterator[str]:
    """Gives the address."""

    class Handler(SimpleHTTPRequestHandler):
        def end_headers(self) -> None:
            for name, value in headers.items():
                self.send_header(name, value)
            super().end_headers()

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(site))) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


@contextmanager
def chromium(*options: str) -> Iterator[Browser]:
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"), args=options)
