"""The Ray Data sample, on a local cluster with two workers."""

import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from harness import ROOT, SAMPLE_PAGE, SAMPLE_TEXT
from PIL import Image
from python_package import package, python_environment  # noqa: F401

pytestmark = pytest.mark.full

SAMPLE = ROOT / "samples/cluster/files_to_parquet.py"
NO_RAY = "install scripts/requirements/ray.txt"


@pytest.fixture(scope="module")
def run_sample(ocrc):
    pytest.importorskip("ray", reason=NO_RAY)
    # Not pytest's folder, whose path is too long for a socket.
    with tempfile.TemporaryDirectory() as folder:
        environment = python_environment(ocrc) | {
            "RAY_TMPDIR": folder,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_DEDUP_LOGS": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system, this means loopback only
        }
        # pyarrow would load the system's C++ library, which may be older than the build's.
        if (own := Path(sys.prefix, "lib/libstdc++.so.6")).exists():
            environment["LD_PRELOAD"] = str(own)
        options = {"env": environment, "text": True, "stdout": subprocess.PIPE}
        starter = [sys.executable, Path(__file__).with_name("ray_cluster.py")]
        with subprocess.Popen(starter, stdin=subprocess.PIPE, **options) as cluster:
            address = cluster.stdout.readline().strip()
            assert address.startswith("127.0.0.1:")
            sample = [sys.executable, SAMPLE, "--address", address]
            yield lambda *arguments: subprocess.run(
                [*sample, *arguments], stderr=subprocess.STDOUT, timeout=900, **options
            )


@pytest.mark.lavapipe  # whose notice counts the readers
def test_every_page_and_every_fault_gets_a_row(run_sample, tiny_plan):
    from pyarrow import parquet

    scans = Path("scans").absolute()
    (scans / "inner").mkdir(parents=True)
    good = [scans / f"{number}.png" for number in range(4)] + [scans / "inner/é 5.png"]
    for path in good:
        shutil.copy(SAMPLE_PAGE, path)
    page = Image.open(SAMPLE_PAGE)
    page.save(scans / "two.tiff", save_all=True, append_images=[Image.new("L", (64, 64), 255)])
    (scans / "cut.png").write_bytes(SAMPLE_PAGE.read_bytes()[:900])
    (scans / "empty.jpg").touch()
    (scans / ".hidden").write_text("not a picture")

    done = run_sample("scans", "out", "--plan", tiny_plan, "--batch", "2")
    assert done.returncode == 0, done.stdout
    assert done.stdout.count("a software device") == 2, "each worker opens one reader"

    rows = parquet.read_table("out").to_pylist()
    texts = [(row["file"], row["page"], row["text"]) for row in rows if row["error"] is None]
    expected = [(str(path), 1, SAMPLE_TEXT.strip()) for path in [*good, scans / "two.tiff"]]
    assert sorted(texts) == sorted([*expected, (str(scans / "two.tiff"), 2, "")])
    first = next(row for row in rows if row["file"] == str(good[0]))
    assert [line["text"] for line in first["lines"]] == SAMPLE_TEXT.splitlines()
    assert (first["width"], first["height"], len(first["lines"][0]["box"])) == (*page.size, 4)

    errors = {Path(row["file"]).name: row["error"] for row in rows if row["error"]}
    assert errors.keys() == {"cut.png", "empty.jpg"}
    assert "cut short" in errors["cut.png"]
    assert "empty" in errors["empty.jpg"]

    again = run_sample("scans", "out", "--plan", tiny_plan)
    assert again.returncode == 2 and "out exists" in again.stdout


def test_a_file_that_goes_after_the_listing_gets_a_row(package):  # noqa: F811
    pytest.importorskip("ray", reason=NO_RAY)
    import pyarrow.fs

    sample = runpy.run_path(str(SAMPLE))
    fetched = sample["fetch"](pyarrow.table({"item": ["gone.png"]}), pyarrow.fs.LocalFileSystem())
    (row,) = sample["as_table"]([], fetched.to_pylist()).to_pylist()
    assert (row["file"], row["text"]) == ("gone.png", None) and "No such file" in row["error"]
