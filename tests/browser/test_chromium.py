"""The package and the sample page, in headless Chromium."""

import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest
from browser_site import WASM_TOOLS, chromium, isolating_headers, serving
from harness import SAMPLE_PAGE, SAMPLE_TEXT
from PIL import Image
from playwright.sync_api import expect
from small_pictures import drawn, saved

PATIENCE_MS = 60_000
TEXT = SAMPLE_TEXT.rstrip("\n")

PRELUDE = """
  const { Reader } = await import("/ocrc/index.js");
  const textOf = (page) => page.lines.map((line) => line.text).join("\\n");
  const failureOf = (call) => call.then(() => "none", (it) => `${it.status} ${it.message}`);
  const file = await (await fetch("/page.png")).blob();
"""
SEND_FILE = """async (kind) => {
  const data = new DataTransfer();
  data.items.add(new File([await (await fetch("page.png")).blob()], "page.png"));
  const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
  document.body.dispatchEvent(new (kind === "drop" ? DragEvent : ClipboardEvent)(kind, options));
}"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """Its camera sees the sample page."""
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    frame = Image.new("L", (1280, 720), "white")
    frame.paste(Image.open(SAMPLE_PAGE), (200, 200))
    film = tmp_path_factory.mktemp("camera") / "film.y4m"
    no_colour = b"\x80" * (1280 * 720 // 2)
    film.write_bytes(b"YUV4MPEG2 W1280 H720 F5:1 C420jpeg\nFRAME\n" + frame.tobytes() + no_colour)
    fake = "--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}"
    with chromium(*fake) as running:
        yield running


@pytest.fixture
def visit(browser, site):
    """The tab may only fetch files of its own site, and may raise no error."""

    @contextmanager
    def tab_at(path, headers=None, permissions=(), folder=site):
        with serving(folder, headers or {}) as url, browser.new_context() as context:
            context.set_default_timeout(PATIENCE_MS)
            context.grant_permissions(list(permissions))
            faults, requests = [], []
            context.on("request", lambda request: requests.append(request))
            context.on("weberror", lambda fault: faults.append(fault.error.message))
            tab = context.new_page()
            tab.goto(url + path)
            tab.requests = requests
            yield tab
            assert faults == []
            assert requests
            assert all(one.method == "GET" and one.url.startswith(url) for one in requests)

    return tab_at


def run(tab, body, argument=None):
    return tab.evaluate(f"async (given) => {{ {PRELUDE} {body} }}", argument)


def wait_for_text(tab, text):
    expect(tab.locator("#text")).to_have_value(text, timeout=PATIENCE_MS)


def wait_for_status(tab, text):
    expect(tab.locator("#status")).to_contain_text(text, timeout=PATIENCE_MS)


def edited_copy(site, folder, name, edit):
    shutil.copytree(site, folder, dirs_exist_ok=True)
    edit(folder / name)
    return folder


@pytest.mark.parametrize("isolated", [False, True])
@pytest.mark.parametrize("instruction_set", ["wasm-relaxed", "wasm-simd"])
def test_threads_are_used_where_the_page_allows(visit, isolated, instruction_set):
    with visit("ocrc/", isolating_headers() if isolated else {}) as tab:
        body = """
          const reader = await Reader.open("/app.ocrplan", { threads: 3, instructionSet: given });
          return [reader.threads, reader.instructionSet, textOf(await reader.read(file))];"""
        threads = 3 if isolated else 1
        assert run(tab, body, instruction_set) == [threads, instruction_set, TEXT]
        assert len(tab.workers) == threads


def test_an_isolated_page_that_may_not_share_memory_gets_one_thread(visit):
    with visit("ocrc/", isolating_headers()) as tab:
        tab.evaluate("delete globalThis.SharedArrayBuffer")
        assert run(tab, 'return (await Reader.open("/app.ocrplan", { threads: 2 })).threads') == 1


@pytest.mark.parametrize("bundler", ["vite", "webpack"])
def test_a_bundler_keeps_the_workers_and_the_modules(visit, site, tmp_path, bundler):
    """Both of these come with Emscripten."""
    shutil.copytree(site / "ocrc", tmp_path / "node_modules/ocrc")
    (tmp_path / "main.js").write_text('import { Reader } from "ocrc"; globalThis.Reader = Reader;')
    (tmp_path / "index.html").write_text('<script type="module" src="./main.js"></script>')
    settings = 'export default { worker: { format: "es" }, build: { target: "es2022" } };'
    (tmp_path / "vite.config.mjs").write_text(settings)
    (tmp_path / "dist").mkdir()
    (tmp_path / "dist/index.html").write_text('<script src="main.js"></script>')
    program = next(WASM_TOOLS.glob(f"lib/emscripten-*/node_modules/.bin/{bundler}"))
    options = ["build"] if bundler == "vite" else ["--mode", "production", "--entry", "./main.js"]
    subprocess.run([WASM_TOOLS / "bin/node", program, *options], cwd=tmp_path, check=True)
    for name in ("app.ocrplan", "page.png"):
        shutil.copy(site / name, tmp_path / "dist")
    with visit("", isolating_headers(), folder=tmp_path / "dist") as tab:
        text = tab.evaluate("""async () => {
          const reader = await Reader.open("app.ocrplan", { threads: 2 });
          const { lines } = await reader.read(await (await fetch("page.png")).blob());
          return lines.map((line) => line.text).join("\\n");
        }""")
        assert (text, len(tab.workers)) == (TEXT, 2)


@pytest.mark.parametrize("more, failure", [(" 'wasm-unsafe-eval'", "none"), ("", "CLOSED")])
def test_a_security_policy_need_only_allow_webassembly(visit, more, failure):
    policy = {"Content-Security-Policy": f"default-src 'self'; script-src 'self'{more}"}
    with visit("ocrc/", isolating_headers() | policy) as tab:
        assert run(tab, 'return failureOf(Reader.open("/app.ocrplan"))').startswith(failure)


def test_closing_ends_every_worker(visit):
    with visit("ocrc/", isolating_headers()) as tab:
        run(tab, 'globalThis.reader = await Reader.open("/app.ocrplan", { threads: 3 });')
        assert len(tab.workers) == 3
        tab.evaluate("reader.close()")
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while tab.workers and time.monotonic() < deadline:
            tab.wait_for_timeout(100)
        assert tab.workers == []


def test_an_engine_without_relaxed_simd_gets_the_other_module(visit, site, tmp_path):
    def refuse_relaxed(script):
        script.write_text("WebAssembly.validate = () => false;\n" + script.read_text())

    with visit(
        "ocrc/", folder=edited_copy(site, tmp_path, "ocrc/engine.js", refuse_relaxed)
    ) as tab:
        body = """
          const reader = await Reader.open("/app.ocrplan");
          const options = { instructionSet: "wasm-dot" };
          const refusal = await failureOf(Reader.open("/app.ocrplan", options));
          return [reader.instructionSet, textOf(await reader.read(file)), refusal];"""
        chosen, text, refusal = run(tab, body)
        assert (chosen, text) == ("wasm-simd", TEXT)
        assert refusal.startswith('INVALID_ARGUMENT instructionSet is "wasm-dot"')


def test_every_kind_of_picture_is_read(visit):
    with visit("ocrc/") as tab:
        body = """
          const reader = await Reader.open("/app.ocrplan");
          const bitmap = await createImageBitmap(file);
          const { width, height } = bitmap;
          const canvas = Object.assign(document.createElement("canvas"), { width, height });
          const offscreen = new OffscreenCanvas(width, height);
          for (const one of [canvas, offscreen]) one.getContext("2d").drawImage(bitmap, 0, 0);
          const image = Object.assign(new Image(), { src: "/page.png" });
          await image.decode();
          const pixels = canvas.getContext("2d").getImageData(0, 0, width, height);
          const frame = new VideoFrame(bitmap, { timestamp: 0 });
          const pictures = [file, bitmap, bitmap, canvas, offscreen, image, pixels, pixels, frame];
          const calls = pictures.map((picture) => reader.read(picture));
          canvas.width = 1;
          return (await Promise.all(calls)).map(textOf);"""
        assert run(tab, body) == 9 * [TEXT]


def test_a_picture_that_cannot_be_had_is_refused(visit, site):
    with visit("ocrc/") as tab, serving(site, {}) as other_origin:
        body = """
          const reader = await Reader.open("/app.ocrplan");
          const foreign = Object.assign(new Image(), { src: given + "page.png" });
          await foreign.decode();
          const pictures = [new Blob(["no picture"]), new Image(), "page.png", null, foreign];
          const failures = await Promise.all(pictures.map((one) => failureOf(reader.read(one))));
          return [failures, textOf(await reader.read(file))];"""
        (*empty, foreign), text = run(tab, body, other_origin)
        assert all(one.startswith("INVALID_ARGUMENT the picture has no pixels") for one in empty)
        assert foreign.startswith("INVALID_ARGUMENT the picture is from another origin")
        assert text == TEXT
        tab.requests[:] = [one for one in tab.requests if one.url != other_origin + "page.png"]


def test_a_picture_too_long_for_a_canvas_is_not_read_as_blank(visit):
    with visit("ocrc/") as tab:
        body = """
          const reader = await Reader.open("/app.ocrplan");
          return failureOf(reader.read(new Blob([new Uint8Array(given)])));"""
        assert run(tab, body, list(saved(Image.new("1", (40, 70_000))))).startswith("TOO_LARGE")


@pytest.mark.parametrize(
    "name, failure",
    [
        ("app.ocrplan", "cannot read app.ocrplan: HTTP status 404"),
        ("ocrc/worker.js", "all the package's files"),
        ("ocrc/wasm/relaxed.js", "all the package's files"),
        ("ocrc/wasm/relaxed.wasm", "all the package's files"),
    ],
)
def test_the_page_says_that_a_file_is_missing(visit, site, tmp_path, name, failure):
    folder = edited_copy(site, tmp_path, name, lambda file: file.unlink())
    with visit("", isolating_headers(), folder=folder) as tab:
        wait_for_status(tab, failure)


@pytest.mark.parametrize("kind", ["drop", "paste"])
def test_a_picture_is_dropped_or_pasted(visit, kind):
    with visit("", isolating_headers()) as tab:
        tab.evaluate(SEND_FILE, kind)
        wait_for_text(tab, TEXT)
        assert tab.locator("#boxes polygon").count() == len(TEXT.split("\n"))


def test_a_chosen_picture_is_read_with_no_request(visit):
    def choose(content):
        tab.set_input_files("#chooser", {"name": "a.png", "mimeType": "", "buffer": content})

    with visit("") as tab:
        wait_for_status(tab, "Ready, on one thread")
        earlier = len(tab.requests)
        choose(b"no picture")
        wait_for_status(tab, "cannot open a.png")
        choose(saved(drawn("Hello there", "Total 42")))
        wait_for_text(tab, "Hello there\nTotal 42")
        assert len(tab.requests) == earlier


def test_the_camera_is_read_and_released(visit):
    with visit("", isolating_headers(), permissions=["camera"]) as tab:
        tab.click("text=Start the camera")
        wait_for_text(tab, TEXT)
        track = tab.evaluate_handle("document.querySelector('video').srcObject.getTracks()[0]")
        tab.click("text=Stop the camera")
        assert track.evaluate("track => track.readyState") == "ended"
        assert tab.is_visible("#picture") and tab.input_value("#text") == TEXT


def test_a_refused_camera_is_reported(visit):
    with visit("") as tab:
        tab.click("text=Start the camera")
        wait_for_status(tab, "The camera did not start")
