"""A Hugging Face hub on the loopback address, which can be told to misbehave."""

import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def answer(status, headers=None):
    return lambda handler: handler.send(status, headers or {}, b"something else")


def cut(count):
    """Closes the connection after this many bytes."""
    return lambda handler: handler.send_file(count)


def hang_up(handler):
    handler.close_connection = True


def stall(handler):
    handler.send_file(1000)
    handler.rfile.read(1)  # until the client leaves


class Handler(BaseHTTPRequestHandler):
    """Redirects to the content, as the real hub does."""

    def do_GET(self):
        hub = self.server
        parts = self.path.strip("/").split("/")
        if parts[0] == "content":
            self.file = hub.models / parts[1] / parts[2]
            self.start = int(self.headers.get("Range", "bytes=0-")[len("bytes=") : -1])
            hub.starts.append(self.start)
            (hub.faults.pop(0) if hub.faults else Handler.send_file)(self)
            return
        token = self.headers["Authorization"]
        hub.requests.append((self.path, token))
        if token and hub.refuses_tokens:
            answer(401)(self)
        elif "LCNet" in self.path:
            hub.cls_fault(self)
        else:
            answer(302, {"Location": f"/content/{parts[1]}/{parts[4]}"})(self)

    def send_file(self, count=None):
        content = self.file.read_bytes()
        if self.start and self.server.resumes:
            part = {"Content-Range": f"bytes {self.start}-{len(content) - 1}/{len(content)}"}
            self.send(206, part, content[self.start :], count)
        else:
            self.send(200, {}, content, count)

    def send(self, status, headers, content, count=None):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content[:count])

    def log_message(self, *_):
        pass


class Hub(ThreadingHTTPServer):
    def __init__(self, models, home):
        super().__init__(("127.0.0.1", 0), Handler)
        self.models, self.home = models, home
        self.requests = []  # each one's path and token
        self.starts = []  # the first byte that each asked for
        self.faults = []  # what the next requests for content meet, in turn
        self.cls_fault = answer(403)  # no test has the file that is pinned
        self.resumes = True
        self.refuses_tokens = False
        self.variables = {
            "OCRC_MODEL_DIR": None,
            "HF_HUB_OFFLINE": None,
            "HF_ENDPOINT": f"http://127.0.0.1:{self.server_port}/",
            "HF_HOME": home,
            "no_proxy": "127.0.0.1",
        }

    def stop_listening(self):
        self.shutdown()
        self.socket.shutdown(socket.SHUT_RDWR)

    def handle_error(self, request, client_address):
        """A client may leave in the middle of an answer."""


@contextmanager
def serving(models, home):
    with Hub(models, home) as hub:
        threading.Thread(target=hub.serve_forever, args=[0.01]).start()
        try:
            yield hub
        finally:
            hub.shutdown()
