"""Starts `ocrc serve`, and sends it requests."""

import base64
import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from http.client import HTTPResponse

from benchmark.processes import Failure


def request(content: bytes, body_kind: str = "raw", query: str = "") -> bytes:
    form_head = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
    media_type, body = {
        "raw": ("image/png", content),
        "form": ("multipart/form-data; boundary=edge", form_head + content + b"\r\n--edge--\r\n"),
        "base64": ("application/json", b'{"image":"' + base64.b64encode(content) + b'"}'),
    }[body_kind]
    return (
        f"POST /v1/ocr{query} HTTP/1.1\r\nHost: localhost\r\n"
        f"Content-Type: {media_type}\r\nContent-Length: {len(body)}\r\n\r\n"
    ).encode() + body


def exchanges(port: int, requests: Iterable[bytes]) -> Iterator[dict[str, float]]:
    """Sends these in turn. Gives the milliseconds of each, and of its stages."""
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for one in requests:
            start = time.perf_counter()
            connection.sendall(one)
            connection.recv(1, socket.MSG_PEEK)
            answered = time.perf_counter()  # parsing it is the client's own affair
            response = HTTPResponse(connection)
            response.begin()
            body = response.read()
            if response.status != 200:
                raise Failure(body.decode())
            stages = re.findall(r"(\w+);dur=([\d.]+)", response.headers["Server-Timing"])
            yield {"trip": 1000 * (answered - start)} | {name: float(ms) for name, ms in stages}


@contextmanager
def serving(command: list[str], variables: dict[str, str]) -> Iterator[int]:
    environment = os.environ | variables | {"OCRC_API_KEY": ""}
    with subprocess.Popen(
        [*command, "--port=0", "--timeout=600"], stderr=subprocess.PIPE, text=True, env=environment
    ) as process:
        try:
            assert process.stderr
            for row in process.stderr:
                if row.startswith("Listening"):
                    yield int(row.rsplit(":", 1)[1])
                    return
                print(row, end="", file=sys.stderr)
            raise Failure("the server did not start")
        finally:
            process.terminate()
