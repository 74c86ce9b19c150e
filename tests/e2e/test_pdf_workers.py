"""No PDF can stop the program, the server or Python, and no worker outlives them."""

import os
import pickle
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from pdf_files import Pdf, text
from python_package import package, python_environment  # noqa: F401
from served import Answer, serving, wait_until

NO_PLAN = ["--plan", "absent.ocrplan"]
SLIP = (72, 18)


def add_slow_page(pdf):
    """It takes minutes to draw, and little memory."""
    pdf.states = "/G << /ca 0.5 /BM /Hue >>"
    pdf.page((1000, 1000), "/G gs " + "0 0 m 1000 9 l 1000 1000 l 9 1000 l f " * 20000)


def add_huge_page(pdf):
    """Its forms multiply to a thousand million paths."""
    content = "0 0 m 1 1 l S"
    for _ in range(9):
        content = pdf.draw(pdf.form(SLIP, content), (1, 1)) * 10
    pdf.page(SLIP, content)


def document(*pages):
    pdf = Pdf()
    for page in pages:
        page(pdf) if callable(page) else pdf.page(SLIP, text(page))
    return pdf.save("a.pdf")


def fields_of(process):
    """Those of /proc/PID/stat after the name; none for a process that has ended."""
    with suppress(OSError):
        fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
        return [] if fields[0] == "Z" else fields
    return []


def busy_workers(parent):
    """Those that are well into a slow page."""
    processes = {int(p.name): fields_of(p.name) for p in Path("/proc").glob("[0-9]*")}
    ticks = os.sysconf("SC_CLK_TCK") // 3
    return [p for p, f in processes.items() if f and int(f[1]) == parent and int(f[11]) > ticks]


def started(ocrc, path):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    program = subprocess.Popen([ocrc.path, "read", *NO_PLAN, path], env=ocrc.environment, **pipes)
    wait_until(lambda: busy_workers(program.pid))
    return program


@pytest.mark.parametrize(
    ("add_page", "variable", "message"),
    [
        (add_slow_page, {"OCRC_PDF_SECONDS": "0.5"}, "limit of 0.5 s"),
        (add_huge_page, {"OCRC_PDF_MEMORY": "64"}, "limit of 64 MiB"),
    ],
    ids=["time", "memory"],
)
def test_a_page_past_a_limit_is_refused_and_the_rest_go_on(ocrc, add_page, variable, message):
    done = ocrc("read", *NO_PLAN, document("One", add_page, "Three"), status=1, **variable)
    assert done.stdout == "One\n\fThree\n"
    assert f"a.pdf, page 2: it takes more than the {message}" in done.stderr


def test_a_wrong_limit_is_an_error(ocrc):
    message = ocrc.error("read", *NO_PLAN, document("One"), OCRC_PDF_SECONDS="soon")
    assert message.startswith("OCRC_PDF_SECONDS cannot be 'soon'")


def test_a_crash_costs_one_page(ocrc):
    with started(ocrc, document("One", add_slow_page, "Three")) as program:
        os.kill(busy_workers(program.pid)[0], signal.SIGSEGV)
        output, errors = program.communicate()
    assert (program.returncode, output) == (1, "One\n\fThree\n")
    assert "a.pdf, page 2: PDFium crashed" in errors


def test_a_worker_ends_with_its_parent(ocrc):
    with started(ocrc, document(add_slow_page)) as program:
        (worker,) = busy_workers(program.pid)
        program.kill()
    wait_until(lambda: not fields_of(worker))


def test_a_missing_worker_is_named_once(ocrc):
    alone = ocrc.sibling("ocrc")
    alone.path = Path(shutil.copy(ocrc.path, "ocrc")).absolute()
    path = document("One")
    assert "ocrc-pdf-worker, which reads PDF files" in alone.error("read", *NO_PLAN, path, path)


def test_slow_pdfs_hold_up_no_other_and_end_with_their_clients(ocrc, tmp_path):
    slow, typed = document(*[add_slow_page] * 3).read_bytes(), document("0O1l").read_bytes()
    with serving(ocrc, tmp_path, "--threads=1") as server:
        with server.begin(len(slow), slow):
            wait_until(lambda: len(busy_workers(server.process.pid)) == 2)
            assert server.post(typed).text() == "0O1l\n"
            assert server.get("/healthz").status == 200
        wait_until(lambda: not busy_workers(server.process.pid))


@pytest.mark.full
def test_health_says_when_no_pdf_can_start(ocrc, tmp_path):
    slow = document(*[add_slow_page] * 2).read_bytes()
    with serving(ocrc, tmp_path, "--threads=1") as server:
        with ExitStack() as clients:
            for _ in range(5):
                clients.enter_context(server.begin(len(slow), slow))
            wait_until(lambda: server.get("/healthz").status == 503)
            server.get("/healthz").error(503, "stuck")
        wait_until(lambda: server.get("/healthz").status == 200)


def test_sigterm_finishes_during_a_slow_page(ocrc, tmp_path):
    slow = document(add_slow_page).read_bytes()
    with serving(ocrc, tmp_path, OCRC_PDF_SECONDS="1.5") as server:
        with server.begin(len(slow), slow) as client:
            wait_until(lambda: busy_workers(server.process.pid))
            for process in [*busy_workers(server.process.pid), server.process.pid]:
                os.kill(process, signal.SIGTERM)  # as a service manager does
            assert "limit of 1.5 s" in Answer.receive(client).error(413, "too_large")
        server.wait()


def test_python_gives_what_the_program_does(ocrc, package, tiny_plan):  # noqa: F811
    path = document("0O1l", "Two")
    rows = ocrc("read", *NO_PLAN, "--format=json", "--words", path).stdout.splitlines()
    with package.Reader(plan=tiny_plan) as reader:
        pages = list(reader.read_many(path, words=True))
        assert [pickle.loads(pickle.dumps(page)).to_json() for page in pages] == rows
        first = reader(path, page=1)
        assert (first.text, first.lines[0].origin) == ("0O1l", "file")
        assert "0O1l" in first.to_text("hocr") and "0O1l" in first.to_html()
        assert reader(path, page=2, ocr="always").lines[0].origin == "pixels"


FORKING = """
import os, threading
from ocrc import _native

def count():
    return _native.File.from_path("a.pdf", None).page_count

def draw_all():
    for _ in range(20):
        file.decode(0), file.decode(1)
    return count()

thread = threading.Thread(target=count)  # its worker must outlive it
thread.start(), thread.join()
file = _native.File.from_path("a.pdf", None)
child = os.fork()
if child == 0:
    os._exit(draw_all())
print(draw_all(), os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), draw_all())
"""


def test_workers_survive_threads_and_forks(ocrc):
    document("One", "Two")
    environment = python_environment(ocrc)
    command = [sys.executable, "-c", FORKING]
    assert subprocess.check_output(command, env=environment, text=True) == "2 2 2\n"
