"""`ocrc read -o DIR/` writes a file for each input, loses nothing, and can be run again."""

import fcntl
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from PIL import Image
from python_package import package  # noqa: F401
from small_disk import small_disk
from small_pictures import document, drawn, saved

MODEL = "--model=latin-mini"
RECORD = ".ocrc-record"
# Too thin for text, so it takes no time.
SLIVER = Image.new("L", (8, 1), 255)


def put(name, content=None):
    """`content` is a word to draw, or a file's bytes. The format is told by the content."""
    if not isinstance(content, bytes):
        content = saved(SLIVER if content is None else drawn(content))
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content)


def files_in(folder="out"):
    found = (path for path in Path(folder).rglob("*") if path.is_file() and path.name != RECORD)
    return {str(path.relative_to(folder)): path.read_bytes() for path in found}


def tally(done):
    """Read, skipped and failed."""
    words = done.stderr.splitlines()[-1].split()
    return int(words[0]), int(words[-4]), int(words[-2])


@pytest.fixture
def run(ocrc):
    def read(*arguments, out="out/", status=0):
        return ocrc("read", MODEL, *(arguments or ["in"]), "-o", out, status=status)

    return read


def test_the_tree_is_mirrored_with_each_format_as_it_is_alone(ocrc, run):
    put("in/a.png", "One")
    put("in/2024/b.pdf", document("pdf", drawn("Two"), drawn("Three")))
    endings = {"text": "txt", "layout": "layout.txt"}
    endings |= {name: name for name in ("json", "tsv", "hocr", "html", "pdf")}
    done = run("in", "-f", "text,layout,json,tsv", "-f", "hocr,html,pdf")
    assert done.stdout == ""
    assert done.stderr.endswith("2 files read (3 pages), 0 skipped, 0 failed.\n")
    expected = {}
    for name in "a.png", "2024/b.pdf":
        for kind, ending in endings.items():
            ocrc("read", MODEL, f"in/{name}", "-f", kind, "-o", "alone")
            expected[f"{name}.{ending}".replace(".pdf.pdf", ".pdf")] = Path("alone").read_bytes()
    assert files_in() == expected
    assert expected["2024/b.pdf.txt"] == b"Two\n\fThree\n"


def test_a_second_run_redoes_only_what_has_changed(run):
    for name in "abcd":
        put(f"in/{name}.png", "Old")
    assert tally(run()) == (4, 0, 0)
    time.sleep(2)  # from then on, files are known by their sizes and times
    written = Path("out/a.png.txt").stat()
    Path("in/a.png").touch()
    assert tally(run(Path("in").absolute(), out="out")) == (0, 4, 0)

    old = Path("in/b.png").stat()
    put("in/b.png", saved(drawn("On")).ljust(old.st_size, b"\0"))
    os.utime("in/b.png", ns=(old.st_atime_ns, old.st_mtime_ns))
    assert Path("in/b.png").stat().st_size == old.st_size
    Path("out/c.png.txt").unlink()
    Path("out/d.png.txt").write_text("")
    put("in/e.png", "New")
    assert tally(run()) == (4, 1, 0)
    texts = dict(zip("abcde", ["Old", "On", "Old", "Old", "New"], strict=True))
    assert files_in() == {f"{name}.png.txt": f"{text}\n".encode() for name, text in texts.items()}

    assert tally(run("in", "-f", "text,json", "--words")) == (5, 0, 0)
    assert tally(run()) == (0, 5, 0)
    assert Path("out/a.png.txt").stat().st_ino == written.st_ino
    assert tally(run("in", "--deny=d")) == (5, 0, 0)
    assert b"d" not in files_in()["a.png.txt"]
    assert tally(run("in", "--deny=d", "--pages=1")) == (5, 0, 0)


def test_another_model_redoes_it(ocrc, run, compiled):
    put("in/a.png")
    run()
    for squeeze, expected in ("1", (1, 0, 0)), ("1", (0, 1, 0)), ("0.9", (1, 0, 0)):
        shutil.copy(compiled("latin-mini", "-t", "portable", "--squeeze", squeeze), "plan")
        assert tally(ocrc("read", "--plan=plan", "in", "-o", "out")) == expected


def test_with_nothing_to_do_no_device_is_needed(ocrc, run):
    put("in/a.png")
    run()
    assert tally(ocrc("read", MODEL, "in", "-o", "out", "--device=99")) == (0, 1, 0)


def test_moved_folders_and_a_lost_record_are_taken_up(run):
    put("in/a.png", "One")
    run()
    Path("in").rename("scans")
    assert tally(run("scans")) == (0, 1, 0)
    Path("out", RECORD).unlink()
    assert tally(run("scans")) == (1, 0, 0)
    put("scans/a.png", "Two")
    run("scans")
    assert files_in() == {"a.png.txt": b"Two\n"}


def test_names_never_collide_and_stay_the_same(run):
    long = "é" * 125
    names = ["a.png", "a.jpg", "É.png", "é.png", f"{long}1.jpg", f"{long}1.png", "a.jpg.txt/b.png"]
    names += ['"\n\\.png', os.fsdecode(b"\xff.png")]
    words = ["One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"]
    for name, word in zip(names, words, strict=True):
        put(f"in/{name}", word)
    run()
    outputs = ["a.png", "a.jpg~2", "É.png", "é.png~2", f"{long}1", f"{long[1:]}~2"]
    outputs += names[6:]
    expected = {f"{n}.txt": f"{word}\n".encode() for n, word in zip(outputs, words, strict=True)}
    assert files_in() == expected
    Path("in/É.png").unlink()
    Path("out/É.png.txt").unlink()
    assert tally(run()) == (0, 8, 0)


def test_inputs_with_one_base_name_get_outputs_of_their_own(run):
    put("x/a.png", "One")
    put("y/a.png", "Two")
    assert tally(run("x/a.png", "y", "y/../x/")) == (2, 0, 0)
    assert files_in() == {"x/a.png.txt": b"One\n", "y/a.png.txt": b"Two\n"}
    for folder in "xyxy":
        run(folder, out="apart/")
    assert files_in("apart") == {"a.png.txt": b"One\n", "a.png~2.txt": b"Two\n"}


@pytest.mark.parametrize("out", ["in/", "in/out/"])
def test_outputs_among_the_inputs_are_not_read_and_replace_none(run, out):
    put("in/a.pdf", saved(drawn("One"), "pdf"))
    put("in/b.png")
    inputs = files_in("in")
    assert tally(run("in", "-f", "pdf", out=out)) == (2, 0, 0)
    made = {"in/": ["a~2.pdf", "b.png.pdf"], "in/out/": ["out/a.pdf", "out/b.png.pdf"]}[out]
    assert tally(run("in", "-f", "pdf", out=out)) == (0, 2, 0)
    assert tally(run(*Path("in").glob("[!.]*"), "-f", "pdf", out=out)) == (0, 2, 0)
    after = files_in("in")
    assert sorted(after) == sorted([*inputs, *made]) and inputs.items() <= after.items()


def test_what_ocrc_did_not_write_is_never_lost(run):
    for name in "abcde":
        put(f"in/{name}.png", "Read")
    put("out/a.png.txt", b"mine")
    put("elsewhere", b"mine too")
    Path("out/b.png.txt").symlink_to("../elsewhere")
    Path("out/c.png.txt").mkdir()
    os.mkfifo("out/d.png.txt")
    done = run(status=1)
    assert tally(done) == (1, 0, 4) and done.stderr.count("no record of writing it") == 4

    for number in "12":
        put("out/e.png.txt", f"corrected {number}".encode())
        assert "had been changed" in run("in/e.png").stderr
    assert files_in() == {
        "a.png.txt": b"mine",
        "b.png.txt": b"mine too",
        "e.png.txt": b"Read\n",
        "e.png.edited.txt": b"corrected 1",
        "e.png.edited2.txt": b"corrected 2",
    }


def test_a_file_that_fails_is_tried_again_and_replaces_nothing_whole(run):
    whole = document("tiff", drawn("One"), drawn("Two"))
    put("in/a.tif", whole)
    put("in/b.tif", whole[:-900])
    put("in/c.png", b"This is not a picture.")
    for skipped in 0, 1:
        assert tally(run(status=1)) == (1 - skipped, skipped, 2)
        assert files_in() == {"a.tif.txt": b"One\n\fTwo\n", "b.tif.txt": b"One\n"}
    Path("in/c.png").unlink()
    put("in/a.tif", whole[:-900])
    put("in/b.tif", whole)
    for _ in range(2):
        run(status=1)
    both = {"a.tif.txt": b"One\n\fTwo\n", "b.tif.txt": b"One\n\fTwo\n"}
    assert files_in() == both | {"a.tif.partial.txt": b"One\n"}
    put("in/a.tif", whole)
    run()
    assert files_in() == both


def test_a_record_cut_short_anywhere_loses_nothing(run):
    for name in "a", 'b"\n':
        put(f"in/{name}.png")
    run()
    record = Path("out", RECORD).read_bytes()
    second = record.index(b"\n") + 1
    for size in second + 1, second + 4, second + 5, len(record) - 40, len(record) - 1:
        Path("out", RECORD).write_bytes(record[:size])
        assert tally(run()) == (1, 1, 0)
        assert tally(run()) == (0, 2, 0)


def started(ocrc, *arguments):
    environment = {k: v for k, v in ocrc.environment.items() if k != "VK_INSTANCE_LAYERS"}
    command = [ocrc.path, "read", MODEL, "in", "-o", "out/", *arguments]
    return subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_keeps_what_is_whole_and_is_finished_by_the_next(ocrc, run, stop):
    put("in/a.png", "One")
    put("in/b.tif", document("tiff", *(drawn("Two") for _ in range(1000)), compression="tiff_lzw"))
    with started(ocrc) as process:
        while not (Path("out/a.png.txt").exists() and [*Path("out").glob(".ocrc-unfinished*")]):
            assert process.poll() is None
            time.sleep(0.005)
        process.send_signal(stop)
    left = {".ocrc-unfinished-text"} if stop == signal.SIGKILL else set()
    assert files_in().keys() == {"a.png.txt"} | left
    put("in/b.tif", "Two")
    assert tally(run()) == (1, 1, 0)
    assert files_in() == {"a.png.txt": b"One\n", "b.tif.txt": b"Two\n"}


def test_runs_into_one_folder_take_turns(ocrc):
    for number in range(20):
        put(f"in/{number}.png")
    put(f"out/{RECORD}", b'"cut short, so that the first to get it must replace it')
    with Path("out", RECORD).open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        runs = [started(ocrc), started(ocrc)]
        assert all("another run is writing" in one.stderr.readline() for one in runs)
        assert not files_in()
    counts = sorted(one.communicate()[1].splitlines()[-1] for one in runs)
    assert counts == [
        "0 files read (0 pages), 20 skipped, 0 failed.",
        "20 files read (20 pages), 0 skipped, 0 failed.",
    ]


def test_a_full_disk_ends_the_run_and_the_next_goes_on(ocrc):
    for number in range(30):
        put(f"in/{number}.png")
    arguments = ["read", MODEL, "in", "-f", "json", "-o", "disk/out/"]
    with small_disk() as disk:
        disk.make("full", room=10 * 4096)
        done = disk.inside(ocrc)(*arguments, status=1)
        assert done.stderr.count("error: ") == 1 and "No space left" in done.stderr
        kept = len(disk.files()) - 1
        assert 0 < kept < 10
        disk.make("writable")
        assert tally(disk.inside(ocrc)(*arguments)) == (30 - kept, kept, 0)
        assert len(disk.files()) == 31


def test_what_needs_a_folder_or_cannot_have_one_is_refused(ocrc):
    put("a.png")
    assert "need a folder" in ocrc.error("read", "a.png", "-f", "text,pdf", "-oa.txt", status=2)
    assert "standard input has no name" in ocrc.error("read", "-", "-o", "out/", status=2)
    assert "cannot be written" in ocrc.error("read", MODEL, "a.png", "-o", "a.png/")


def test_python_writes_the_same_archive(run, package):  # noqa: F811
    put("in/a.tif", document("tiff", drawn("One"), drawn("Two"), drawn("Three")))
    put("in/b.png", b"This is not a picture.")
    errors = []
    with package.Reader("latin-mini") as reader:
        options = {"format": ["text", "json"], "pages": [3, 1]}
        done = reader.write("in", "out/", on_error=errors.append, **options)
        assert (done, done.read, done.skipped, done.failed) == (2, 1, 0, 1)
        assert [error.file for error in errors] == ["in/b.png"]
        with pytest.raises(package.PictureError, match="not a picture"):
            reader.write([Path("in")], Path("out"), **options)
        with pytest.raises(TypeError, match="only paths"):
            reader.write([SLIVER], "out/")
        assert [page.text for page in reader.read_many("in/a.tif", pages="2-")] == ["Two", "Three"]
        with pytest.raises(ValueError, match="give page="):
            reader("in/a.tif", pages=2)
    assert files_in()["a.tif.txt"] == b"One\n\fThree\n"
    assert tally(run("in", "-f", "json,text", "--pages=1,3", status=1)) == (0, 1, 1)
