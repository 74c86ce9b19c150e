"""Runs `ocrc serve` and talks to it. Every answer is checked against the OpenAPI file."""

import http.client
import json
import re
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import urlencode

import pytest
from harness import ROOT, TEST_LAYER
from small_pictures import drawn, saved

jsonschema = pytest.importorskip("jsonschema")
prometheus = pytest.importorskip("prometheus_client.parser")
yaml = pytest.importorskip("yaml")

MODEL = ("--model", "latin-mini")
PATIENCE = 300  # seconds
OPENAPI = ROOT / "tools/server/openapi.yaml"


def resolved(node, root):
    """Without references; and closed, so that a key which is not described is a fault."""
    if isinstance(node, list):
        return [resolved(one, root) for one in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        _, section, kind, name = node["$ref"].split("/")
        return resolved(root[section][kind][name], root)
    closed = {"additionalProperties": False} if "properties" in node else {}
    return {key: resolved(value, root) for key, value in node.items()} | closed


DESCRIPTION = yaml.safe_load(OPENAPI.read_text())
API = resolved(DESCRIPTION, DESCRIPTION)


TEXT = "Invoice 2048\nTotal due\n"
PICTURE = saved(drawn(*TEXT.splitlines()))


def form(*files, **fields):
    """The arguments of `post` for these pairs of a name and content."""
    parts = [(f'name="file"; filename="{name}"', content) for name, content in files]
    parts += [(f'name="{name}"', value.encode()) for name, value in fields.items()]
    body = b"".join(
        f"--edge\r\nContent-Disposition: form-data; {head}\r\n\r\n".encode() + content + b"\r\n"
        for head, content in parts
    )
    return body + b"--edge--\r\n", {"Content-Type": "multipart/form-data; boundary=edge"}


def as_json(value):
    return json.dumps(value).encode(), {"Content-Type": "application/json"}


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @classmethod
    def receive(cls, connection, method="post", path="/v1/ocr"):
        response = http.client.HTTPResponse(connection)
        response.begin()
        answer = cls(response.status, response.headers, response.read())
        answer.check(method, path)
        return answer

    def check(self, method, path):
        operation = API["paths"].get(path, {}).get(method.lower())
        if operation:
            responses = operation["responses"]
            described = responses.get(str(self.status)) or responses[f"{self.status // 100}XX"]
        elif self.status >= 400:
            described = API["components"]["responses"]["ClientFault"]
        else:
            return
        media_type = self.headers.get_content_type()
        content = described["content"][media_type]
        assert all(name in self.headers for name in described.get("headers", {}))
        if media_type == "application/json":
            jsonschema.validate(self.json(), content["schema"])
        if media_type == "application/x-ndjson":
            for page in self.pages():
                jsonschema.validate(page, API["components"]["schemas"]["Page"])

    def json(self):
        return json.loads(self.body)

    def pages(self):
        assert self.status == 200, self.body
        return [json.loads(row) for row in self.body.splitlines()]

    def text(self):
        return "".join(line["text"] + "\n" for page in self.pages() for line in page["lines"])

    def error(self, status, code):
        assert (self.status, self.json().get("error", {}).get("code")) == (status, code), self.body
        return self.json()["error"]["message"]


def mishap_file(name):
    def path(server):
        server.ocrc.built_beside(TEST_LAYER)
        return server.log.with_name(name)

    return property(path)


class Server:
    """Files in `folder` make its devices stall, get lost or stay away: see tests/layer."""

    stall, losses, absent = map(mishap_file, ("stall", "losses", "absent"))

    def __init__(self, ocrc, folder, arguments, variables):
        self.ocrc, self.log = ocrc, folder / "server.log"
        mishaps = ocrc.simulating(
            STALL_WHILE=folder / "stall", LOSSES=folder / "losses", ABSENT_WHILE=folder / "absent"
        )
        environment = ocrc.environment | mishaps | variables
        environment["VK_KHRONOS_VALIDATION_LOG_FILENAME"] = "stdout"
        if chosen := environment["OCRC_DEVICE"]:  # or it would take every device of that kind
            arguments = [*arguments, f"--device={chosen}"]
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                [ocrc.path, "serve", *MODEL, "--port", "0", *map(str, arguments)],
                env={name: str(value) for name, value in environment.items()},
                stdout=log,
                stderr=log,
            )
        self.port = int(wait_until(self._stated_port))
        self.url = f"http://127.0.0.1:{self.port}"
        self.headers = {}

    def _stated_port(self):
        assert self.process.poll() is None, self.log.read_text()
        found = re.search(r"Listening on http://.*:(\d+)\n", self.log.read_text())
        return found and found[1]

    def connect(self, first_bytes=b""):
        connection = socket.create_connection(("127.0.0.1", self.port), PATIENCE)
        connection.sendall(first_bytes)
        return connection

    def begin(self, size, first_bytes=b""):
        """Starts to post a body of this size."""
        head = f"POST /v1/ocr HTTP/1.1\r\nHost: localhost\r\nContent-Length: {size}\r\n\r\n"
        return self.connect(head.encode() + first_bytes)

    def request(self, method, path, body=None, headers=(), **parameters):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, PATIENCE)
        query = "?" + urlencode(parameters, doseq=True) if parameters else ""
        connection.request(method, path + query, body, self.headers | dict(headers))
        with connection.sock:
            return Answer.receive(connection.sock, method, path)

    def get(self, path, headers=()):
        return self.request("GET", path, headers=headers)

    def post(self, body=PICTURE, headers=(), path="/v1/ocr", **parameters):
        return self.request("POST", path, body, headers, **parameters)

    def metric(self, name, /, **labels):
        families = prometheus.text_string_to_metric_families(self.get("/metrics").body.decode())
        return sum(
            sample.value
            for family in families
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )

    def wait_for(self, name, value, **labels):
        wait_until(lambda: self.metric(name, **labels) == value)

    @contextmanager
    def stalled(self):
        self.stall.touch()
        try:
            yield
        finally:
            self.stall.unlink()

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        self.wait()

    def wait(self):
        assert self.process.wait(PATIENCE) == 0, self.log.read_text()
        assert not re.search("Validation (Error|Warning)", self.log.read_text()), (
            self.log.read_text()
        )


@contextmanager
def serving(ocrc, folder, *arguments, **variables):
    server = Server(ocrc, folder, arguments, variables)
    try:
        yield server
        server.stop()
    finally:
        server.process.kill()
