"""What `ocrc serve` answers, to good requests and to bad ones."""

import base64
import io
import re
import socket
import struct
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pypdfium2 as pdfium
import pytest
from harness import ROOT
from pdf_readers import tool
from PIL import Image
from served import (
    MODEL,
    PICTURE,
    TEXT,
    Answer,
    as_json,
    form,
    resolved,
    serving,
    yaml,
)
from small_pictures import document, drawn, saved
from typeset import Sheets

BASE64 = base64.b64encode(PICTURE).decode()
TWO_PAGES = document("TIFF", drawn("First"), drawn("Second"))


@pytest.fixture(scope="module")
def server(ocrc, tmp_path_factory):
    with serving(ocrc, tmp_path_factory.mktemp("server")) as running:
        yield running


def test_the_answer_is_what_read_writes_with_the_same_options(ocrc, server):
    files = [("a.png", PICTURE), ("b.tif", TWO_PAGES)]
    for name, content in files:
        Path(name).write_bytes(content)
    options = ["--characters", "--deny=e", "--region=0,0,192,48", "--region=0,48,192,48"]
    written = ocrc("read", *MODEL, "a.png", "b.tif", *options, "--unclip-ratio=1.8").stdout
    answer = server.post(
        *form(*files, characters="true", deny="e"),
        region=["0,0,192,48", "0,48,192,48"],
        unclip_ratio=1.8,
    )
    assert answer.body.decode() == written
    assert len(answer.pages()) == 3 and "2048" in answer.text() and "e" not in answer.text()


def test_lines_read_together_give_what_each_gives_alone(ocrc, server):
    words = ["Total", "2048", "Invoice due", ""]
    files = [
        (f"{i}.png", saved(drawn(w, size=(30 + 16 * len(w), 44)))) for i, w in enumerate(words)
    ]
    for name, content in files:
        Path(name).write_bytes(content)
    written = ocrc("read", *MODEL, *dict(files), "--recognize-only", "--words").stdout
    answer = server.post(*form(*files * 20), path="/v1/recognize", words=True)
    assert answer.body.decode() == written * 20
    assert answer.text().splitlines()[:4] == words
    assert (
        server.post(*form(*files), path="/v1/recognize", format="text").body.decode().splitlines()
        == words
    )


@pytest.mark.parametrize(
    ("body", "headers", "name"),
    [
        (PICTURE, {"Content-Type": "image/png"}, "picture"),
        (PICTURE, {"Content-Type": "application/x-www-form-urlencoded"}, "picture"),  # curl's
        ([PICTURE[:99], PICTURE[99:]], {"Range": "bytes=0-9"}, "picture"),  # chunked
        (*form(("é [1].png", PICTURE)), "é [1].png"),
        (*form(("", PICTURE), name="scan"), "scan"),
        (*as_json({"image": BASE64, "name": "a\nb", "words": False, "deny": None}), "a\nb"),
        (*as_json({"image": ["data:image/png;base64," + BASE64]}), "picture"),
        (
            b'{"dpi": 96 , "image": "%s"}\n' % BASE64.replace("/", "\\/").encode(),
            as_json(0)[1],
            "picture",
        ),
        (*as_json({"image": base64.encodebytes(PICTURE).decode(), "squeeze": 0.9}), "picture"),
        (*as_json({"image": BASE64.rstrip("=")}), "picture"),
    ],
    ids=range(10),
)
def test_a_picture_comes_in_any_kind_of_body(server, body, headers, name):
    answer = server.post(body, headers)
    assert (answer.json()["file"], answer.text()) == (name, TEXT)


def test_a_stage_can_be_skipped(server):
    assert len(server.post(skip=["find", "retry"], line_threshold=0).json()["lines"]) == 1
    assert len(server.post(skip="retry").json()["lines"]) == 2


def test_other_formats(server):
    assert server.post(format="text").body.decode() == TEXT
    for name, part in [("layout", "due"), ("tsv", "\tdue"), ("hocr", ">due<"), ("html", "due<")]:
        assert part in server.post(format=name).body.decode()


def test_a_document_is_served_as_markdown_csv_and_blocks(server):
    sheets = Sheets()
    sheets.heading("Fares")
    sheets.table([["Fare", "Single"], ["Adult", "4.50"], ["Child", "2.25"]])
    content = sheets.save().read_bytes()
    assert server.post(content, format="markdown").body.startswith(b"# Fares\n\n| Fare | Single |")
    assert server.post(content, format="csv").body == b"Fare,Single\nAdult,4.50\nChild,2.25\n"
    (page,) = server.post(content).pages()
    assert [block["type"] for block in page["blocks"]] == ["heading", "table"]


def test_two_scans_of_one_name_keep_their_own_pages_in_a_pdf(server):
    first, second = (
        document("PDF", drawn(word, size=(w, 64))) for word, w in [("One", 96), ("Two", 128)]
    )
    pages = pdfium.PdfDocument(server.post(*form(("a", first), ("a", second)), format="pdf").body)
    found = [(page.get_textpage().get_text_range().strip(), page.get_width()) for page in pages]
    assert found == [("One", 96), ("Two", 128)]


def test_a_pdf_keeps_its_encryption_and_is_not_joined_at_a_loss(server):
    Path("a.pdf").write_bytes(document("PDF", drawn("One")))
    content = tool("qpdf", "--encrypt", "--owner-password=o", "--bits=256", "--", "a.pdf", "-")
    result = server.post(content, format="pdf").body
    assert pdfium.PdfDocument(result)[0].get_textpage().get_text_range().split() == ["One"]
    assert b"/Encrypt" in result
    answer = server.post(*form(("a", content), ("b", PICTURE)), format="pdf")
    assert answer.status == 422
    assert "would lose its encryption" in answer.json()["error"]["message"]


def test_a_page_is_drawn_as_it_is_read(server):
    shown = Image.open(io.BytesIO(server.post(TWO_PAGES, path="/v1/page", page=2).body))
    assert shown.convert("RGB").tobytes() == drawn("Second").tobytes()
    assert "its last is 2" in server.post(TWO_PAGES, path="/v1/page", page=3).error(
        400, "bad_request"
    )


def test_a_colour_jpeg_is_drawn_in_its_colours(server):
    photo = saved(Image.new("RGB", (37, 21), (200, 30, 90)), "JPEG", quality=95)
    page = Image.open(io.BytesIO(server.post(photo, path="/v1/page").body)).convert("RGB")
    assert page.tobytes() == Image.open(io.BytesIO(photo)).tobytes()


def test_pages_are_chosen(server):
    three = document("tiff", *(Image.new("L", (40, 1)) for _ in range(3)))
    assert [page["page"] for page in server.post(three, pages="1,3-").pages()] == [1, 3]
    assert server.post(three, pages="2").json()["page"] == 2
    assert "ends at page 3" in server.post(three, pages="4").error(400, "bad_request")
    assert "a request each" in server.post(three, format="text,pdf").error(400, "bad_request")


def test_clients_at_once_get_their_own_answers(server):
    numbers = [str(1000 + 37 * i) for i in range(12)]
    with ThreadPoolExecutor(len(numbers)) as pool:
        answers = pool.map(lambda number: server.post(saved(drawn(number, size=(96, 48)))), numbers)
        assert [answer.text().strip() for answer in answers] == numbers


def test_a_connection_serves_request_after_request(server):
    with server.begin(len(PICTURE), PICTURE) as connection:
        assert Answer.receive(connection).text() == TEXT
        connection.sendall(b"GET /healthz HTTP/1.1\r\n\r\n" * 2 + b"GET /none HTTP/1.1\r\n\r\n")
        statuses = re.findall(rb"HTTP/1.1 (\d+)", connection.makefile("rb").read())
        assert statuses == [b"200", b"200", b"404"]


def test_a_body_that_is_not_read_is_never_taken_for_a_request(server):
    body = b"GET /v1/info HTTP/1.1\r\n\r\n"
    head = b"GET /healthz HTTP/1.1\r\nContent-Length: %d\r\n\r\n" % len(body)
    with server.connect(head + body) as connection:
        connection.shutdown(socket.SHUT_WR)
        assert connection.makefile("rb").read().count(b"HTTP/1.1 ") == 1


def png_claiming(width, height):
    head = b"IHDR" + struct.pack(">II", width, height) + PICTURE[24:29]
    return PICTURE[:12] + head + struct.pack(">I", zlib.crc32(head)) + PICTURE[33:]


BAD_BODIES = {
    "none": (b"", {}, 400, "has no picture"),
    "text": (b"This is no picture at all.", {}, 422, "picture: not a picture"),
    "cut": (PICTURE[:-200], {}, 422, "damaged, cut short"),
    "cut pdf": (document("PDF", drawn())[:200], {}, 422, "PDF is cut short"),
    "empty file": (*form(("a.png", b"")), 422, "a.png: it is empty"),
    "second file": (*form(("a.png", PICTURE), ("b.png", b"?" * 20)), 422, "b.png: not a picture"),
    "many pixels": (png_claiming(9000, 9000), {}, 413, "81000000 pixels are past the limit"),
    "most pixels": (png_claiming(90000, 90000), {}, 413, "90000x90000 is past the limit"),
    "no file": (*form(words="true"), 400, "has no picture"),
    "boundary": (PICTURE * 200, form()[1], 400, "boundary"),
    "many parts": (*form(*[("a", b"")] * 2000), 413, "parts"),
    "not json": (PICTURE, as_json(0)[1], 400, "not valid JSON"),
    "deep json": (b'{"a":' * 10**5 + b"0" + b"}" * 10**5, as_json(0)[1], 400, "wrong shape"),
    "long json": (*as_json({"region": [0] * 10**5}), 413, "values"),
    "two jsons": (b'{"image": ""} {}', as_json(0)[1], 400, "not valid JSON"),
    "json text": (*as_json(BASE64), 400, "wrong shape"),
    "json number": (*as_json({"image": 1}), 400, "wrong shape"),
    "not base64": (*as_json({"image": "a-" + BASE64}), 400, "not base64"),
    "cut json": (as_json({"image": BASE64})[0][:-2], as_json(0)[1], 400, "not valid JSON"),
    "gzip": (PICTURE, {"Content-Encoding": "gzip"}, 400, "compressed"),
    "long header": (PICTURE, {"X": "x" * 10**5}, 400, "too long"),
}


@pytest.mark.parametrize("case", BAD_BODIES)
def test_a_bad_body_is_refused_with_its_cause(server, case):
    body, headers, status, cause = BAD_BODIES[case]
    code = {400: "bad_request", 413: "too_large", 422: "bad_picture"}[status]
    assert cause in server.post(body, headers).error(status, code)


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"wrds": 1}, "no parameter `wrds`"),
        ({"output": "file.txt"}, "no parameter `output`"),
        ({"help": 1}, "no parameter `help`"),
        ({"words": "maybe"}, "words cannot be 'maybe': give true or false"),
        ({"box_threshold": 2}, "box_threshold cannot be '2': give a number in the range 0 to 1"),
        ({"box_threshold": "nan"}, "box_threshold cannot be 'nan'"),
        ({"squeeze": [1, 2]}, "squeeze is given twice"),
        ({"page": 1}, "no parameter `page`"),
        ({"path": "/v1/page", "words": 1}, "no parameter `words`"),
        ({"skip": "order,all"}, "give any of 'find', "),
        ({"region": "1,2"}, "region cannot be '1,2': give LEFT,TOP,WIDTH,HEIGHT"),
        ({"format": "text", "words": 1}, "words has no place in text output"),
        ({"path": "/v1/recognize", "detect_only": 1}, "excludes"),
        ({"allow": "a", "deny": "a"}, "allow"),
    ],
    ids=str,
)
def test_a_bad_parameter_is_named(server, parameters, cause):
    message = server.post(**parameters).error(400, "bad_request")
    assert cause in message and "--" not in message


def test_parameters_do_not_outlast_their_request(server):
    for _ in range(8):  # to meet each worker
        server.post(b"?", allow="1", region="0,0,9,9", format="tsv").error(422, "bad_picture")
        server.post(deny="e", unknown=1).error(400, "bad_request")
    assert server.post().text() == TEXT


def test_wrong_paths_and_methods(server):
    server.post(path="/v1/none").error(404, "not_found")
    server.post(path="/healthz").error(405, "wrong_method")
    assert server.get("/v1/ocr").headers["Allow"] == "POST"
    with server.connect(b"nonsense\r\n\r\n") as connection:
        Answer.receive(connection).error(400, "bad_request")


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "other.example", "Origin": "http://other.example"},
        {"Host": "localhost.other.example"},
        {"Host": "127.0.0.1.other.example:80"},
    ],
    ids=str,
)
def test_pages_of_other_sites_are_refused(server, headers):
    preflight = server.request("OPTIONS", "/v1/ocr", headers=headers)
    for answer in (server.post(headers=headers), server.get("/healthz", headers), preflight):
        answer.error(403, "foreign_page")
        assert not any(name.lower().startswith("access-control") for name in answer.headers)


def test_its_own_page_is_let_in_and_may_be_linked_to(server):
    for host in ("localhost:9", "[::1]:9", "127.0.0.2"):
        assert server.get("/v1/info", {"Host": host, "Origin": f"http://{host}"}).status == 200
    page = server.get("/", {"Sec-Fetch-Site": "cross-site"})
    assert page.status == 200
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]


def test_metrics_and_timings_count_the_work(server):
    def counts():
        return [
            server.metric("ocrc_pages_total"),
            server.metric("ocrc_requests_total", route="/v1/ocr", status="200"),
            server.metric("ocrc_requests_total", route="other", status="404"),
            server.metric("ocrc_request_seconds_count", route="/v1/ocr"),
        ]

    before = counts()
    server.get("/private-name")
    server.post(TWO_PAGES)
    times = dict(re.findall(r"(\w+);dur=([\d.]+)", server.post().headers["Server-Timing"]))
    assert [now - then for now, then in zip(counts(), before, strict=True)] == [3, 2, 1, 2]
    assert 0 < float(times["det"]) < float(times["read"]) < float(times["total"])
    assert b"private" not in server.get("/metrics").body
    server.wait_for("ocrc_held_bytes", 0)


def served_api(server):
    description = yaml.safe_load(server.get("/openapi.yaml").body)
    return resolved(description, description)


def test_the_openapi_file_is_valid_and_served(server):
    validator = pytest.importorskip("openapi_spec_validator")
    validator.validate(yaml.safe_load(server.get("/openapi.yaml").body))
    for path, operations in served_api(server)["paths"].items():
        for method in operations:
            body = PICTURE if method == "post" else None
            assert server.request(method.upper(), path, body).status == 200


def test_the_openapi_file_has_every_option_of_read(ocrc, server):
    options = set(re.findall(r"(?m)^ +(?:-\w, +)?--([\w-]+)", ocrc("read", "--help").stdout))
    options -= {"model", "lang", "plan", "device", "cpu-threads"}  # fixed when the server starts
    options -= {"help", "quiet", "verbose", "output"}
    described = {
        one["name"] for one in served_api(server)["paths"]["/v1/ocr"]["post"]["parameters"]
    }
    assert described == {"name", *(option.replace("-", "_") for option in options)}


@pytest.mark.parametrize("path", ["/v1/ocr", "/v1/recognize", "/v1/page"])
def test_parameters_take_the_values_that_the_openapi_file_gives(server, path):
    def status(name, value):  # 422: the parameter was taken, and the picture was not
        return server.post(b"?", path=path, **{name: value}).status

    for parameter in served_api(server)["paths"][path]["post"]["parameters"]:
        name, schema = parameter["name"], parameter["schema"]
        good = [schema[key] for key in ("default", "minimum", "maximum") if key in schema]
        good += schema.get("items", schema).get("enum", [])
        good += [parameter["example"]] if "example" in parameter else []
        bad = [schema[k] + step for k, step in [("minimum", -0.1), ("maximum", 0.1)] if k in schema]
        assert {status(name, value) for value in good} == {422}, name
        assert {status(name, value) for value in bad} <= {400}, name


def test_a_port_in_use_is_refused(ocrc, server):
    assert "already in use" in ocrc.error("serve", "--plan=none", f"--port={server.port}")


def test_the_sample_client(server):
    Path("a.png").write_bytes(PICTURE)
    command = [sys.executable, ROOT / "samples/http/client.py", "--url", server.url, "a.png"]
    rows = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert [row.split("\t")[-1] for row in rows] == TEXT.splitlines()
