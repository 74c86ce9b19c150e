"""`ocrc serve` under strain: its limits, its key, slow clients, lost devices and SIGTERM."""

import io
import random
import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from device_lists import lavapipes
from PIL import Image
from served import PICTURE, TEXT, Answer, as_json, form, serving, wait_until
from small_pictures import document, drawn, saved

MIB = 1 << 20
KEY = "a-key-for-tests-0123456789"


@pytest.fixture(scope="module")
def server(ocrc, tmp_path_factory):
    limits = ["--max-body=1", "--max-memory=4", "--max-queue=2", "--max-pages=3"]
    with serving(ocrc, tmp_path_factory.mktemp("server"), *limits, "--max-pixels=20000") as running:
        yield running


def test_a_large_body_is_refused_before_it_is_sent(server):
    with server.begin(MIB + 1) as connection:
        assert "limit of 1 MiB" in Answer.receive(connection).error(413, "too_large")


def test_a_client_that_sends_all_of_a_large_body_still_gets_the_refusal(server):
    server.post(bytes(30 * MIB)).error(413, "too_large")
    server.post([bytes(MIB)] * 30).error(413, "too_large")  # chunked, so of no stated size
    server.post(bytes(MIB)).error(422, "bad_picture")


def test_pixels_and_pages_past_their_limits_are_refused_without_the_gpu(server):
    with server.stalled():
        assert "--max-pixels" in server.post(saved(drawn(size=(201, 100)))).error(413, "too_large")
        assert "lower dpi" in server.post(document("PDF", drawn()), dpi=300).error(413, "too_large")
        later = document("PDF", drawn(), drawn(size=(201, 100)))
        assert "page 2" in server.post(later, dpi=72).error(413, "too_large")
        two = document("TIFF", drawn(), drawn())
        assert "3 pages" in server.post(*form(("a", two), ("b", two))).error(413, "too_large")


def test_a_full_queue_refuses_at_once_and_health_is_still_answered(server):
    with server.stalled():
        waiting = [server.begin(len(PICTURE), PICTURE) for _ in range(2)]
        server.wait_for("ocrc_queued_requests", 2)
        with server.begin(len(PICTURE)) as connection:
            refusal = Answer.receive(connection)
        assert "queue is full" in refusal.error(429, "busy") and refusal.headers["Retry-After"]
        assert server.get("/healthz").status == 200
    assert [Answer.receive(connection).text() for connection in waiting] == [TEXT] * 2


def test_a_client_that_leaves_gives_up_its_place(server):
    with server.stalled():
        with server.begin(len(PICTURE), PICTURE):
            server.wait_for("ocrc_queued_requests", 1)
        server.wait_for("ocrc_queued_requests", 0)
    server.wait_for("ocrc_held_bytes", 0)


def test_bodies_share_a_limit_of_memory(server):
    with ExitStack() as stack:
        for _ in range(20):
            stack.enter_context(server.begin(MIB))  # a promise takes no memory
        assert server.post().text() == TEXT
        server.wait_for("ocrc_held_bytes", 0)
        for _ in range(4):
            stack.enter_context(server.begin(MIB, bytes(MIB - 1)))
        server.wait_for("ocrc_held_bytes", 4 * (MIB - 1))
        assert "too much data" in server.post().error(429, "busy")
    server.wait_for("ocrc_held_bytes", 0)
    assert server.post().text() == TEXT


def test_of_bodies_that_arrive_side_by_side_as_many_as_fit_are_taken(ocrc, tmp_path):
    def send(connection, piece):
        together.wait()
        connection.sendall(piece)

    size, pieces = 1_000_000, 10
    together = threading.Barrier(6)
    with serving(ocrc, tmp_path, "--max-body=1", "--max-memory=4") as server, ExitStack() as stack:
        clients = [stack.enter_context(server.begin(size)) for _ in range(6)]
        with ThreadPoolExecutor(6) as pool:
            for _ in range(pieces):
                list(pool.map(send, clients, [bytes(size // pieces)] * 6))
        assert [Answer.receive(client).status for client in clients].count(422) >= 4


def test_slow_clients_keep_nobody_out(server):
    with ExitStack() as stack:
        slow = [stack.enter_context(server.connect(b"GET /hea" * (i % 2))) for i in range(300)]
        slow += [stack.enter_context(server.begin(1000, b"a")) for _ in range(300)]
        assert server.get("/healthz").status == 200
        assert server.post().text() == TEXT
        assert server.metric("ocrc_connections") <= 2 + 256
        assert slow[0].recv(1) == b""
        slow[-1].sendall(bytes(999))
        Answer.receive(slow[-1]).error(422, "bad_picture")


def test_time_limits(ocrc, tmp_path):
    with serving(ocrc, tmp_path, "--timeout=0.3") as server:
        with server.stalled():
            assert "0.3 s" in server.post().error(503, "timeout")
        with server.connect(b"POST /v1/ocr HTTP/1.1\r\nHo") as head, server.begin(10**6) as body:
            body.settimeout(0.02)
            answered = b""
            while not answered:  # a byte now and then does not earn more time
                body.sendall(b"a")
                with suppress(TimeoutError):
                    answered = body.recv(12)
            assert answered == b"HTTP/1.1 408"
            Answer.receive(head).error(408, "slow_client")


def test_pdfs_that_are_stuck_hold_up_no_picture(ocrc, tmp_path):
    pdf = document("PDF", drawn("One", size=(96, 48)))
    with serving(ocrc, tmp_path, "--threads=1") as server:
        with server.stalled():
            waiting = server.begin(len(pdf), pdf)
            server.wait_for("ocrc_queued_requests", 1)
            assert server.post(path="/v1/page").status == 200
        assert Answer.receive(waiting).text() == "One\n"


def test_a_large_answer_comes_whole_unless_it_is_past_the_limit_of_memory(ocrc, tmp_path):
    def noise(side):
        return Image.frombytes("RGB", (side, side), random.Random(0).randbytes(3 * side * side))

    with serving(ocrc, tmp_path, "--max-body=1", "--max-memory=4") as server:
        answer = server.post(saved(noise(500)), path="/v1/page")
        assert Image.open(io.BytesIO(answer.body)).tobytes() == noise(500).tobytes()
        photo = saved(noise(1600), "JPEG", quality=30)
        assert "--max-memory" in server.post(photo, path="/v1/page").error(413, "too_large")


def test_sigterm_lets_running_requests_finish(ocrc, tmp_path):
    with serving(ocrc, tmp_path) as server:
        with server.stalled():
            idle = server.connect()
            reading = server.begin(len(PICTURE), PICTURE)
            sending = server.begin(len(PICTURE), PICTURE[:100])
            server.wait_for("ocrc_held_bytes", len(PICTURE) + 100)
            server.process.send_signal(signal.SIGTERM)
            wait_until(lambda: "Stopping" in server.log.read_text())
            assert idle.recv(1) == b""
            with pytest.raises(ConnectionRefusedError):
                server.connect()
            sending.sendall(PICTURE[100:])
        for connection in (reading, sending):
            with connection:
                answer = Answer.receive(connection)
            assert (answer.text(), answer.headers["Connection"]) == (TEXT, "close")
        server.wait()


def test_a_lost_device_is_opened_again_and_the_request_succeeds(server):
    before = server.metric("ocrc_device_losses_total")
    server.losses.write_text("1")
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda _: server.post().text(), range(2))) == [TEXT] * 2
    assert server.metric("ocrc_device_losses_total") == before + 1


def test_a_device_that_stays_away_is_reported_until_it_is_back(server):
    server.absent.touch()
    server.losses.write_text("1")
    server.post().error(503, "no_device")
    server.get("/healthz").error(503, "no_device")
    assert not server.get("/v1/info").json()["devices"][0]["ready"]
    server.absent.unlink()
    wait_until(lambda: server.get("/healthz").status == 200)
    assert server.post().text() == TEXT


@pytest.mark.lavapipe
def test_a_gpu_that_keeps_timing_out_costs_no_memory_for_good(ocrc, tmp_path):
    hang, calls = tmp_path / "hang", tmp_path / "calls"
    with serving(ocrc, tmp_path, OCRC_LAYER_HANG_WHILE=hang, OCRC_LAYER_CALL_LOG=calls) as server:

        def held():
            log = calls.read_text()
            return log.count("vkAllocateMemory") - log.count("vkFreeMemory")

        assert server.post().text() == TEXT
        of_one_engine = held()
        hang.touch()
        for _ in range(4):
            server.post().error(503, "no_device")
        assert held() <= 2 * of_one_engine
        hang.unlink()
        wait_until(lambda: server.get("/healthz").status == 200)
        assert server.post().text() == TEXT
        assert held() == of_one_engine


def test_several_devices_share_the_work_and_stand_in_for_each_other(ocrc, tmp_path):
    with serving(ocrc, tmp_path, "--device", "0,1", **lavapipes(2, tmp_path)) as server:
        assert [device["index"] for device in server.get("/v1/info").json()["devices"]] == [0, 1]
        assert server.post(*form(*[("a", PICTURE)] * 6)).text() == TEXT * 6
        assert all(server.metric("ocrc_pages_total", device=index) > 0 for index in "01")

        server.absent.touch()
        server.losses.write_text("1")
        assert server.post().text() == TEXT
        assert server.metric("ocrc_device_ready") == 1
        assert server.get("/healthz").status == 200
        server.absent.unlink()
        server.wait_for("ocrc_device_ready", 2)

        server.absent.touch()
        server.losses.write_text("12")
        assert "lost twice" in server.post().error(503, "no_device")


def test_other_addresses_need_a_good_key(ocrc):
    for host in ("0.0.0.0", "::", ""):
        assert "OCRC_API_KEY" in ocrc.error("serve", "--plan=none", "--host", host, OCRC_API_KEY="")
    message = ocrc.error("serve", "--plan=none", "--host", "0.0.0.0", OCRC_API_KEY="hunter2")
    assert "16 or more" in message and "hunter2" not in message
    Path("empty").touch()
    assert "16 or more" in ocrc.error("serve", "--plan=none", "--api-key-file", "empty")


def test_a_key_guards_all_that_tells_anything_and_the_log_tells_nothing(ocrc, tmp_path):
    Path("key").write_bytes(KEY.encode() + b"\r\n")
    with serving(ocrc, tmp_path, "--api-key-file=key", "--verbose") as server:
        for given in ("", "Bearer ", f"Bearer {KEY[:-1]}", f"Bearer {KEY}0", f"Basic  {KEY}"):
            headers = {"Authorization": given}
            server.post(headers=headers).error(401, "bad_key")
            for path in ("/metrics", "/v1/info"):
                server.get(path, headers).error(401, "bad_key")
        assert server.get("/healthz").status == server.get("/").status == 200
        server.headers = {"Authorization": f"Bearer {KEY}", "Host": "ocr.example"}
        assert server.post(name="private").text() == TEXT
        server.post(b"?", name="private").error(422, "bad_picture")
        server.post(private=KEY).error(400, "bad_request")
        server.get("/private").error(404, "not_found")
    log = server.log.read_text()
    assert "/v1/ocr 200" in log
    assert not re.search("|".join([KEY[:-1], "private", *TEXT.splitlines()]), log)


@pytest.mark.full
def test_memory_stays_bounded_under_many_large_bodies(ocrc, tmp_path):
    def peak_mib():
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024

    bodies = [(bytes(15 * MIB), {}), form(("a", bytes(15 * MIB))), ([bytes(MIB)] * 15, {})]
    bodies.append(as_json({"image": "A" * 4 * MIB}))
    with serving(ocrc, tmp_path, "--threads=2", "--max-body=16", "--max-memory=64") as server:
        before = peak_mib()
        with ThreadPoolExecutor(100) as pool:
            statuses = set(pool.map(lambda body: server.post(*body).status, bodies * 100))
        assert statuses == {422, 429}
        assert peak_mib() - before < 3 * 64
