"""The Python package: results, streams, networks and compiling."""

import gc
import html
import itertools
import mmap
import pickle
import re
import signal
import subprocess
import sys
import threading
import time
import typing
import weakref
from pathlib import Path

import numpy as np
import pytest
from harness import ROOT, SAMPLE_PAGE, SAMPLE_TEXT
from onnx import helper
from PIL import Image, ImageDraw
from python_package import package, python_environment, reader  # noqa: F401
from small_models import save_det, save_model, save_rec


def word(text):
    picture = Image.new("L", (120, 40), 255)
    ImageDraw.Draw(picture).text((14, 4), text, font_size=26)
    return picture


def test_a_page_is_what_the_program_reads(ocrc, reader, tiny_plan):
    page = reader(SAMPLE_PAGE, characters=True)
    (expected,) = ocrc.pages(SAMPLE_PAGE, "--plan", tiny_plan, "--characters")
    assert page.to_dict() == expected
    assert str(page) == page.text == SAMPLE_TEXT.strip()
    assert (page.file, page.number, page.turn) == (str(SAMPLE_PAGE), 1, 0)
    assert (page.width, page.height) == Image.open(SAMPLE_PAGE).size
    assert page.seconds > 0

    def check(span, row):
        assert (span.text, span.score) == (row["text"], pytest.approx(row["score"], abs=1e-5))
        np.testing.assert_allclose(span.box, row["box"], atol=0.051)

    assert pickle.loads(pickle.dumps(page)).to_dict() == expected
    lines = pickle.loads(pickle.dumps(page)).lines  # and these outlive their page
    gc.collect()
    for line, row in zip(lines, expected["lines"], strict=True):
        check(line, row)
        assert (line.block, line.row, line.vertical) == (row["block"], row["row"], row["vertical"])
        check(line.words[-1], row["words"][-1])
        check(line.words[-1].characters[0], row["words"][-1]["characters"][0])


@pytest.mark.parametrize(
    ("options", "arguments"),
    [
        ({"allow": "0123456789", "line_threshold": 0}, "--allow 0123456789 --line-threshold 0"),
        ({"deny": "e", "squeeze": 1, "order": "rows"}, "--deny e --squeeze 1 --order rows"),
        ({"detect_only": True, "unclip_ratio": 0}, "--detect-only --unclip-ratio 0"),
        ({"regions": [(0, 0, 62, 40)], "words": True}, "--region 0,0,62,40 --words"),
        ({"skip": ["find", "order"]}, "--skip find,order"),
        ({"recognize_only": True}, "--recognize-only"),
    ],
)
def test_options_mean_what_the_programs_do(ocrc, reader, tiny_plan, options, arguments):
    word("lOlO me").save("word.png")
    (expected,) = ocrc.pages("word.png", "--plan", tiny_plan, *arguments.split())
    assert reader("word.png", **options).to_dict() == expected != reader("word.png").to_dict()


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"word": True}, TypeError, "no option 'word'.* words"),
        ({"order": "up"}, ValueError, "order cannot be 'up'.*'rows'"),
        ({"regions": [(0, -1, 5, 5)]}, ValueError, "regions cannot be"),
        ({"box_threshold": 2}, ValueError, "box_threshold"),
        ({"squeeze": 4.1}, ValueError, "squeeze cannot be '4.1'.* 0.1 to 4"),
        ({"words": "yes"}, ValueError, "words cannot be 'yes'.*True or False"),
        ({"skip": ["order", "all"]}, ValueError, "skip cannot be 'all'"),
        ({"dpi": 0}, ValueError, "10 to 2400"),
        ({"page": 2}, ValueError, "no page 2"),
    ],
)
def test_a_wrong_option_is_named(reader, options, error, message):
    with pytest.raises(error, match=message):
        reader(word("one"), **options)


def test_the_types_and_the_help_follow_the_table_of_options(package, reader):
    table = package._native.KEYWORDS
    hints = typing.get_type_hints(package.ReadOptions)
    assert list(hints) == [*table, "bgr"]

    def literals(hint):
        inner = [hint] if isinstance(hint, str) else map(literals, typing.get_args(hint))
        return set(inner) if isinstance(hint, str) else set().union(*inner)

    plain = {"True or False": bool, "text": str, "a number": float | None}
    for keyword, (_, text, wanted) in table.items():
        assert f"{keyword}: {text}" in package.ReadOptions.__doc__
        assert literals(hints[keyword]) == set(re.findall("'(.*?)'", wanted))
        assert all(hints[keyword] == plain[kind] for kind in plain if wanted.startswith(kind))
    with pytest.raises(ValueError, match="format cannot be") as refusal:
        reader.write([], "out", format="")
    assert literals(package._options.Format) == set(re.findall(r"'(\w+)'", str(refusal.value)))


def test_crops_are_read_in_one_batch(reader):
    lines = reader.recognize([word("one"), np.asarray(word("")), word("three")])
    assert [line.text.strip() for line in lines] == ["one", "", "three"]
    assert reader.recognize([]) == []


def test_a_stream_keeps_its_order_and_goes_on_past_faults(package, reader):
    Path("scans").mkdir()
    word("ten").save("scans/10.png")
    word("one").save("scans/9.tiff", save_all=True, append_images=[word("two")])
    Path("cut.png").write_bytes(SAMPLE_PAGE.read_bytes()[:900])
    given = ["scans", "cut.png", word("six"), "absent.png", Path("scans/10.png").read_bytes()]

    errors = []
    pages = reader.read_many(given, on_error=errors.append)
    assert [(page.index, page.file, page.number, page.text) for page in pages] == [
        (0, "scans/9.tiff", 1, "one"),
        (0, "scans/9.tiff", 2, "two"),
        (0, "scans/10.png", 1, "ten"),
        (2, None, 1, "six"),
        (4, None, 1, "ten"),
    ]
    assert [(e.index, e.file, e.number) for e in errors] == [
        (1, "cut.png", 1),
        (3, "absent.png", None),
    ]

    pages = reader.read_many(given[2:])
    assert next(pages).text == "six"
    with pytest.raises(package.PictureError, match="absent.png: No such file"):
        next(pages)
    with pytest.raises(ValueError, match="2 pages"):
        reader("scans/9.tiff")
    assert reader("scans/9.tiff", page=2).text == "two"
    with pytest.raises(TypeError, match="in a list"):
        reader.read_many(np.asarray(word("one")))


def test_an_endless_stream_may_reuse_its_buffer(reader):
    texts = ["one", "two", "six"]
    pictures = [np.asarray(word(text)) for text in texts]
    taken = 0

    def frames():
        nonlocal taken
        buffer = pictures[0].copy()
        for picture in itertools.cycle(pictures):
            buffer[:] = picture
            taken += 1
            yield buffer

    pages = itertools.islice(reader.read_many(frames(), threads=2), 6)
    assert [page.text for page in pages] == 2 * texts
    assert taken <= 6 + 4


def test_pages_that_a_stream_gave_come_before_its_failure(reader):
    def frames():
        yield from map(word, ["one", "two"])
        raise ConnectionError

    pages = reader.read_many(frames())
    assert [next(pages).text, next(pages).text] == ["one", "two"]
    with pytest.raises(ConnectionError):
        next(pages)


def test_a_stream_may_be_dropped_on_any_thread_and_leaves_none_of_its_own(reader):
    def thread_count():
        return len(list(Path("/proc/self/task").iterdir()))

    reader(word("one"))
    before = thread_count()
    held = [reader.read_many(itertools.repeat(word("one")), threads=3)]
    assert next(held[0]).text == "one"
    assert thread_count() > before
    dropper = threading.Thread(target=held.clear)
    dropper.start()
    dropper.join()
    deadline = time.monotonic() + 60  # the system lists a thread for a moment after its end
    while thread_count() > before:
        assert time.monotonic() < deadline


def test_ctrl_c_ends_a_stream(reader):
    def interrupt(*_):
        raise KeyboardInterrupt

    usual = signal.signal(signal.SIGALRM, interrupt)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.2)
            reader.write(itertools.repeat(word("one")), "out.txt")
    finally:
        signal.signal(signal.SIGALRM, usual)
    assert not list(Path().iterdir())


def test_other_threads_run_during_a_call_and_may_close_the_reader(package, tiny_plan):
    own = package.Reader(plan=tiny_plan)
    pixels = np.asarray(Image.open(SAMPLE_PAGE))
    pages = []
    # With this, only a call that gives up the GIL lets the test go on before the page is read.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        image = package._native.Image.from_array(pixels, False, True, False)
        arguments = own._engine, image, package._native.Choices()
        call = threading.Thread(target=lambda: pages.append(package._native.read(*arguments)))
        call.start()
        assert not pages
        own.close()
    finally:
        sys.setswitchinterval(interval)
    call.join()
    assert pages[0].text == SAMPLE_TEXT.strip()
    with pytest.raises(ValueError, match="closed"):
        own(pixels)


def test_a_notebook_draws_the_picture_and_keeps_text_as_text(reader):
    name = '<b x=">.png'
    word("a<b").convert("RGB").save(name)
    for picture in name, np.asarray(Image.open(name)):
        frame = reader(picture)._repr_html_()
        assert frame.count("<") == 2
        document = html.unescape(frame)
        assert "data:image/png;base64," in document and "<polygon" in document
        assert "a&lt;b" in document and "<b x" not in document
    (streamed,) = reader.read_many([word("a<b")])
    assert streamed._repr_html_() == "<pre>a&lt;b</pre>"
    assert "<polygon" in streamed.to_html(word("a<b"))


def test_results_do_not_pile_up_their_pictures(reader):
    pages, pictures = [], weakref.WeakValueDictionary()
    for number in range(6):
        pictures[number] = picture = np.array(word(""))
        pages.append(reader(picture))
    assert list(pictures) == [2, 3, 4, 5]


def test_memory_that_was_lent_may_be_closed_after_the_call(reader):
    picture = word("one")
    for view in [
        lambda memory: np.ndarray((40, 120), np.uint8, memory),  # which does not pin it
        lambda memory: np.frombuffer(memory, np.uint8).reshape(40, 120),
        lambda memory: memoryview(memory).cast("B", (40, 120)),
    ]:
        with mmap.mmap(-1, 40 * 120) as memory:
            memory[:] = picture.tobytes()
            page = reader(view(memory))
        assert page._repr_html_() == "<pre>one</pre>"
    with mmap.mmap(-1, 40 * 120) as memory:
        memory[:] = picture.tobytes()
        pages = [reader(Image.frombuffer("L", picture.size, memory)), reader(picture)]
    picture.close()
    assert all("<polygon" in page.to_html() for page in pages)


def test_a_network_takes_and_returns_arrays(package, reader, tiny_plan):
    nodes = [
        helper.make_node("Sub", ["a", "b"], ["less"]),
        helper.make_node("Relu", ["a"], ["top"]),
    ]
    shape = ["n", 3, 4, 5]
    model = save_model("two.onnx", nodes, {"a": shape, "b": shape}, {"less": shape, "top": shape})
    plan = package.compile(model, output="two.ocrplan", precision="fp32")
    a, b = np.random.default_rng(0).normal(size=(2, 2, 3, 5, 4)).swapaxes(-1, -2)

    with package.Network(plan) as network:
        assert network.device in package.devices()
        assert network.inputs == {"a": (None, 3, 4, 5), "b": (None, 3, 4, 5)}
        assert list(network.outputs) == ["less", "top"]
        less, top = network(a, b=b)
        network(b, a)
        with pytest.raises(TypeError, match="a, b"):
            network(a, a=a)
        with pytest.raises(ValueError, match="shape"):
            network(a, b[0])
    np.testing.assert_allclose(less, a - b, atol=1e-6)
    np.testing.assert_allclose(top, np.maximum(a, 0), atol=1e-6)
    assert less.dtype == np.float32 and not less.flags.owndata

    with pytest.raises(package.Error, match="Use ocrc.Network"):
        package.Reader(plan=plan)
    with pytest.raises(package.Error, match="not a plan|not an ocrc plan"):
        package.Network(model)


def test_compile_writes_the_programs_plan(ocrc, package):
    det, rec = save_det("det.onnx"), save_rec("rec.onnx", 5)
    Path("keys.txt").write_text("a\nb\nc\n")
    plan = package.compile(
        det=det,
        rec=rec,
        dictionary="keys.txt",
        target=["mali-g720"],
        squeeze=1,
        det_mean=(0, 0.5, 1),
        fallback=False,
    )
    arguments = "--dict keys.txt -t mali-g720 --squeeze 1 --det-mean 0,0.5,1 --no-fallback"
    ocrc("compile", "--det", det, "--rec", rec, *arguments.split(), "-o", "theirs.ocrplan")
    assert plan.read_bytes() == Path("theirs.ocrplan").read_bytes()

    with pytest.raises(package.Error, match="only an OCR set takes --no-cls"):
        package.compile(det, no_cls=True)
    plan = package.compile(det, shapes={"x": (1, 3, 32, 64)}, target="portable")
    assert package.Network(plan).inputs == {"x": (None, 3, 32, 64)}
    with pytest.raises(package.Error, match="mali-g720"):
        package.compile(det, target="mali-g72O")
    with pytest.raises(package.Error, match="max-size"):
        package.compile(det, target="portable", max_size=1000, report="report.json")
    assert "over_budget" in Path("report.json").read_text()
    with pytest.raises(ValueError, match="both det and rec"):
        package.compile(det=det)
    with pytest.raises(TypeError, match="no option 'det_means'"):
        package.compile("latin-mini", det_means=0)


def python(ocrc, *arguments):
    return subprocess.run(
        [sys.executable, *arguments],
        env=python_environment(ocrc),
        capture_output=True,
        text=True,
        timeout=300,
    )


@pytest.mark.parametrize("call", ["network([])", "list(pages)"])
def test_a_forked_process_is_refused_and_does_not_hang(ocrc, relu_plan, call):
    word("one").save("word.png")
    script = f"""
import multiprocessing, ocrc
network = ocrc.Network({str(relu_plan)!r})
pages = ocrc.Reader("latin-mini").read_many(9 * ["word.png"], threads=1)
next(pages)
child = multiprocessing.get_context("fork").Process(target=lambda: {call}, daemon=True)
child.start()
child.join(60)
raise SystemExit(child.exitcode)
"""
    done = python(ocrc, "-c", script)
    assert done.returncode == 1 and '"spawn"' in done.stderr


def test_a_program_may_end_while_daemon_threads_work(ocrc, relu_plan):
    word("one").save("word.png")
    script = f"""
import itertools, threading, numpy, ocrc
network = ocrc.Network({str(relu_plan)!r})
started = threading.Barrier(5)
pages = ocrc.Reader("latin-mini").read_many(itertools.repeat("word.png"))
def repeat(call, *arguments):
    call(*arguments)
    started.wait()
    while True:
        call(*arguments)
for work in [
    (next, pages),
    (network, numpy.zeros((1, 3, 4, 5))),
    (ocrc._images.load_image, "word.png", None, {{}}),
    (ocrc.Network, {str(relu_plan)!r}),
]:
    threading.Thread(target=repeat, args=work, daemon=True).start()
started.wait()
raise SystemExit(7)
"""
    done = python(ocrc, "-c", script)
    assert done.returncode == 7, done.stderr


def test_the_sample_reads_with_a_model_by_name(ocrc):
    sample = ROOT / "samples/python/read_files.py"
    done = python(ocrc, sample, SAMPLE_PAGE, "absent.png", "--model", "latin-mini")
    assert [row.split("\t")[-1] for row in done.stdout.splitlines()] == SAMPLE_TEXT.splitlines()
    assert done.returncode == 1 and "error: absent.png" in done.stderr
