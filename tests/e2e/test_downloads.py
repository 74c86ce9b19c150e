"""Named models, from a hub on the loopback address."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from small_disk import REASONS, small_disk

TINY_DET = "models--PaddlePaddle--PP-OCRv6_tiny_det_onnx"
REVISION = "2ba1506c0380b8f0b03dd142459aac66d4421f6c"


class Hub(BaseHTTPRequestHandler):
    """Redirects to the content, as the real one does. Serves no CLS."""

    def do_GET(self):
        server = self.server
        parts = self.path.strip("/").split("/")
        if parts[0] == "content":
            self.send_content((server.models / parts[1] / parts[2]).read_bytes())
            return
        server.requests.append((self.path, self.headers["Authorization"]))
        if server.fault == "refuse" or "LCNet" in self.path:
            self.send_error(403)
        else:
            self.send_response(302)
            self.send_header("Location", f"/content/{parts[1]}/{parts[4]}")
            self.end_headers()

    def send_content(self, content):
        self.send_response(200)
        self.send_header("Content-Length", len(content))
        self.end_headers()
        faulty = {"cut": content[:1000], "alter": content[::-1]}
        self.wfile.write(faulty.get(self.server.fault, content))

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(models, tmp_path_factory):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.models, server.requests, server.fault = models, [], None
    server.home = tmp_path_factory.mktemp("hub")
    server.variables = {
        "OCRC_MODEL_DIR": None,
        "HF_HUB_OFFLINE": None,
        "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}/",
        "HF_HOME": server.home,
        "no_proxy": "127.0.0.1",
    }
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    yield server
    server.shutdown()
    server.server_close()


COMPILE = ["compile", "pp-ocrv6-tiny", "--target", "portable"]


def test_files_are_downloaded_once_into_the_hubs_own_cache(ocrc, hub, tiny_det):
    done = ocrc(*COMPILE, **hub.variables, HF_TOKEN="made-up")
    assert "PP-OCRv6_tiny_det_onnx/inference.onnx: 100% of 1.7 MiB" in done.stderr
    assert "without CLS" in done.stderr
    path = f"/PaddlePaddle/PP-OCRv6_tiny_det_onnx/resolve/{REVISION}/inference.onnx"
    assert hub.requests[0] == (path, "Bearer made-up")
    cached = hub.home / "hub" / TINY_DET / "snapshots" / REVISION / "inference.onnx"
    assert cached.read_bytes() == tiny_det.read_bytes()
    plan = Path("model.ocrplan").read_bytes()

    hub.requests.clear()
    cached.write_bytes(b"damaged")
    done = ocrc(*COMPILE, **hub.variables, HF_HUB_DISABLE_PROGRESS_BARS=1)
    assert [request for request in hub.requests if "LCNet" not in request[0]] == [(path, None)]
    assert "downloading" not in done.stderr
    assert Path("model.ocrplan").read_bytes() == plan


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("refuse", "403"), ("cut", "could not be downloaded"), ("alter", "SHA-256")],
)
def test_a_failed_download_names_the_way_round_and_keeps_nothing(ocrc, hub, fault, cause):
    hub.fault = fault
    message = ocrc.error(*COMPILE, **hub.variables)
    assert cause in message
    assert "OCRC_MODEL_DIR" in message
    for role in ("det", "rec"):
        assert f"PP-OCRv6_tiny_{role}_onnx/inference.onnx" in message
        assert f"PP-OCRv6_tiny_{role}_onnx/inference.yml" in message
    assert not [path for path in hub.home.rglob("*") if path.is_file()]


@pytest.mark.parametrize("state", REASONS)
def test_a_cache_that_cannot_be_written_is_named_and_keeps_nothing(ocrc, hub, state):
    with small_disk() as disk:
        disk.make(state, room=1 << 20)
        message = disk.inside(ocrc).error(*COMPILE, **hub.variables, HF_HUB_CACHE="disk")
        assert REASONS[state] in message and "HF_HUB_CACHE" in message
        assert disk.files() == {}


def test_offline_mode_asks_for_nothing(ocrc, hub):
    assert "HF_HUB_OFFLINE" in ocrc.error(*COMPILE, **hub.variables | {"HF_HUB_OFFLINE": "1"})
    assert hub.requests == []


def test_a_model_folder_is_used_in_place_of_the_hub(ocrc, hub):
    ocrc.error(*COMPILE, **hub.variables | {"OCRC_MODEL_DIR": "empty"})
    assert hub.requests == []
