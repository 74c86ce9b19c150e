"""The server's web page, in headless Chromium."""

import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pypdfium2 as pdfium
import pytest
from PIL import Image
from served import PATIENCE, PICTURE, TEXT, serving
from small_pictures import document, drawn, saved
from typeset import PROSE, Sheets, wrapped

pytestmark = pytest.mark.full

SEND_FILE = """([kind, bytes]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], "sent.png"));
  const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
  const Event = kind === "drop" ? DragEvent : ClipboardEvent;
  document.body.dispatchEvent(new Event(kind, options));
}"""


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def server(browser, ocrc, tmp_path_factory):
    with serving(ocrc, tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def tab(browser):
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        context.set_default_timeout(1000 * PATIENCE)
        yield context.new_page()


@pytest.fixture
def page(tab, server):
    """It may ask only its own server, and may raise no error."""
    faults, urls = [], []
    tab.on("pageerror", lambda error: faults.append(error.message))
    tab.on("console", lambda message: faults.append(message.text))
    tab.on("request", lambda request: urls.append(request.url.removeprefix("blob:")))
    tab.goto(server.url)
    tab.wait_for_selector("#server:not(:empty)")
    yield tab
    assert [fault for fault in faults if "status of 422" not in fault] == []
    assert all(url.startswith(server.url + "/") for url in urls)


def choose(page, content, name="scan.png"):
    page.set_input_files("#chooser", {"name": name, "mimeType": "image/png", "buffer": content})
    return shown_text(page)


def shown_text(page):
    page.wait_for_selector("body:not(.busy)")
    return "".join(row + "\n" for row in page.locator("#lines li").all_text_contents())


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()")


def in_pixels(page, selector, width):
    """The left, top, right and bottom of an element, in the picture's pixels."""
    sheet, box = (page.locator(one).first.bounding_box() for one in ("#picture", selector))
    left, top = box["x"] - sheet["x"], box["y"] - sheet["y"]
    edges = left, top, left + box["width"], top + box["height"]
    return [edge * width / sheet["width"] for edge in edges]


@pytest.mark.parametrize("kind", ["drop", "paste"])
def test_a_picture_is_dropped_or_pasted(page, kind):
    page.evaluate(SEND_FILE, [kind, list(PICTURE)])
    assert shown_text(page) == TEXT
    assert page.inner_text("#count") == "2 lines"
    assert "on the server" in page.inner_text("#total") and "Detect" in page.inner_text("#stages")
    assert "NaN" not in page.inner_text("footer")


@pytest.mark.parametrize("turn", [0, 90])
def test_boxes_and_text_lie_on_the_words_at_any_zoom(page, server, turn):
    content = saved(drawn(*TEXT.splitlines()).rotate(turn, expand=True))
    read = server.post(content, words=True).json()
    choose(page, content)
    line = read["lines"][0]
    for _ in range(2):
        for selector, span in [("polygon", line), ("#overlay span", line["words"][0])]:
            xs, ys = zip(*span["box"], strict=True)
            bounds = min(xs), min(ys), max(xs), max(ys)
            assert in_pixels(page, selector, read["width"]) == pytest.approx(bounds, abs=2)
        page.click("#larger")


def test_text_is_selected_on_the_picture_and_copied(page):
    choose(page, PICTURE)
    first, last = (page.locator("#overlay span").nth(i).bounding_box() for i in (2, -1))
    page.mouse.move(first["x"] + 2, first["y"] + first["height"] / 2)
    page.mouse.down()
    page.mouse.move(last["x"] + last["width"] - 2, last["y"] + last["height"] / 2, steps=5)
    page.mouse.move(last["x"] + last["width"] + 30, last["y"] + last["height"] / 2, steps=5)
    page.mouse.up()
    page.keyboard.press("Control+c")
    assert clipboard(page).strip() == "2048\nTotal due"
    page.click("#show-lines")
    page.click("#copy")
    page.wait_for_selector("text=Copied")
    assert clipboard(page) == TEXT.strip()


def test_a_line_lights_up_with_its_box(page):
    choose(page, PICTURE)
    page.click("#show-lines")
    page.hover("#lines li >> nth=1")
    assert page.get_attribute("polygon.on", "data-line") == "1"


def test_the_document_is_shown_beside_the_picture(page):
    sheets = Sheets()
    sheets.heading("Fares <img src=x id=injected>")
    sheets.paragraph(PROSE[0])
    sheets.item("1.", "Pay")
    sheets.item("•", "in cash", 2)
    sheets.y += 10
    sheets.table([["Fare", "Single"], ["Adult", "4.50"], ["Child", "2.25"]])
    sheets.chart([40, 70, 55], ["2022", "2023", "2024"])
    sheets.put("7", 208, 560)
    choose(page, sheets.save().read_bytes(), "fares.pdf")
    assert page.inner_text("#document h3") == "Fares <img src=x id=injected>"
    assert page.locator("#document p").all_inner_texts() == [PROSE[0]]
    assert page.inner_text("#document li li") == "in cash"
    assert page.locator("#document th").all_inner_texts() == ["Fare", "Single"]
    assert page.is_visible("#document figure") and page.locator("#injected").count() == 0
    page.hover("#document p")
    assert page.locator("polygon.on").count() == len(wrapped(PROSE[0]))


def test_results_are_downloaded(page):
    def download(label):
        page.click("#download")
        with page.expect_download() as event:
            page.get_by_role("button", name=label, exact=True).click()
        return event.value.suggested_filename, Path(event.value.path()).read_bytes()

    choose(page, PICTURE)
    assert download("Text") == ("scan.txt", TEXT.encode())
    assert download("Markdown")[0] == "scan.md"
    assert json.loads(download("JSON")[1])["lines"][0]["words"][1]["text"] == "2048"
    name, content = download("Searchable PDF")
    assert name == "scan.ocr.pdf"
    assert pdfium.PdfDocument(content)[0].get_textpage().search("Total due").get_next()


def test_the_pages_of_a_pdf_are_turned(page):
    assert choose(page, document("PDF", drawn("First"), drawn("Next", size=(128, 64)))) == "First\n"
    page.click("#next")
    assert shown_text(page) == "Next\n"
    assert page.inner_text("#place") == "2 of 2" and page.is_disabled("#next")
    assert page.evaluate("picture.decode().then(() => picture.naturalWidth)") == 128


def test_a_photo_is_shown_upright(page):
    exif = Image.Exif()
    exif[0x0112] = 6
    photo = saved(drawn(*TEXT.splitlines()).rotate(90, expand=True), "JPEG", exif=exif, quality=95)
    assert choose(page, photo) == TEXT
    assert page.evaluate("picture.decode().then(() => picture.naturalWidth)") == 192


def test_a_bad_file_is_explained_and_names_stay_text(page):
    name = "<img src=x id=injected>.png"
    choose(page, b"This is no picture at all.", name)
    assert page.inner_text("#problem").startswith(f"{name}: not a picture")
    assert choose(page, PICTURE, name) == TEXT
    assert page.is_hidden("#problem") and page.inner_text("#name") == name
    assert page.locator("#injected").count() == 0


def test_the_page_asks_for_a_key(tab, ocrc, tmp_path):
    key = "a-key-for-tests-0123456789"
    with serving(ocrc, tmp_path, OCRC_API_KEY=key) as server:
        tab.goto(server.url)
        for prompt, given in [("needs its API key", "wrong"), ("key is wrong", key)]:
            tab.get_by_label(prompt).fill(given)
            tab.keyboard.press("Enter")
        tab.wait_for_selector("#server:not(:empty)")
        assert choose(tab, PICTURE) == TEXT


def test_another_site_cannot_use_the_server(tab, server):
    class BlankSite(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

    post = """([url, bytes]) => fetch(url, { method: "POST", mode: "no-cors",
      body: new Uint8Array(bytes) }).then(() => "answered", () => "blocked")"""
    pages = server.metric("ocrc_pages_total")
    with HTTPServer(("127.0.0.1", 0), BlankSite) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        tab.goto(f"http://127.0.0.1:{site.server_port}")
        assert tab.evaluate(post, [server.url + "/v1/ocr", list(PICTURE)]) == "blocked"
        site.shutdown()
    assert server.metric("ocrc_requests_total", route="/v1/ocr", status="403") == 1
    assert server.metric("ocrc_pages_total") == pages
