import itertools
import signal
import socket
import threading
import traceback

import pytest

from agent.model import retry_now
from agent.model.request_types import Allowance, Cancelled, ModelError
from tests.model.support import Caller, named
from tests.model_server import STALL, Raw, calls, chunk, error, plain, prose, stream

PASSING = {
    **{str(status): error(status) for status in (408, 409, 429, 500, 502, 503)},
    "hung up": Raw(status=None),
    "error as a body": plain({"error": {"message": "Upstream", "code": 502}, "choices": None}),
    "error as an event": stream({"error": {"message": "Overloaded"}}),
    "error as a finish reason": stream(chunk("error")),
    "no finish reason": stream(chunk(tool_calls=[{"function": {"name": "attack"}}])),
    "broken event": Raw('data: {"choices": [\n\n'),
    "wrong shape": stream({"choices": "many"}),
    "not an object": stream(7),
    "short body": Raw("{", kind="application/json", headers={"Content-Length": "99"}),
    "empty stream": Raw(""),
}


@pytest.mark.parametrize("fault", PASSING)
def test_a_passing_fault_is_retried(server, caller, fault):
    server.script(PASSING[fault], calls(("rest", {})))
    assert named(caller.ask("calls")) == [("rest", "{}")]
    assert caller.allowance.used == 2


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (error(400), "refused the request"),
        (plain([{"error": {"code": 400, "message": "API key not valid."}}], 400), "the key"),
        (error(400, "Provider error", metadata={"raw": '{"message": "Bad block"}'}), "Bad block"),
        (error(401), "refused the key"),
        (error(402), "credit"),
        (error(403), "permissions"),
        (error(404), "/v1"),
        (error(429, type="insufficient_quota"), "credit"),
        (plain({"error": {"message": "No funds", "code": 402}}), "credit"),
        (Raw("<html>Welcome</html>", kind="text/html"), "web page"),
    ],
)
def test_a_lasting_fault_is_explained_and_not_retried(server, caller, fault, advice):
    server.script(fault, "Unreached.")
    with pytest.raises(ModelError, match=advice):
        caller.ask()
    assert len(server.requests) == 1


def test_retries_back_off_and_are_bounded(server, caller):
    server.script(*[error(500, retry_after=None)] * 9)
    with pytest.raises(ModelError, match="500"):
        caller.ask()
    assert len(server.requests) == caller.allowance.used == 3
    assert 0.5 <= caller.sleeps[0] <= 0.75 < 1 <= caller.sleeps[1] <= 1.25


def test_the_allowance_bounds_retries_and_later_requests(server, caller):
    allowance = Allowance(requests=2)
    server.script(*[Raw("")] * 9)
    for _ in range(2):
        with pytest.raises(ModelError):
            caller.ask(allowance=allowance)
    assert len(server.requests) == 2


@pytest.mark.parametrize(("header", "wait"), [("7", 7), ("Mon, 01 Jan 2001 00:00:00 GMT", 0)])
def test_retry_after_is_honoured(server, caller, header, wait):
    server.script(error(429, retry_after=header), "Dust.")
    assert caller.ask().text == "Dust."
    assert caller.sleeps == [wait]


def test_a_long_retry_after_becomes_a_cool_off(server, caller):
    server.script(error(429, retry_after="600"))
    with pytest.raises(ModelError, match="limiting"):
        caller.ask()
    with pytest.raises(ModelError, match="again in 600 s"):
        caller.ask()
    assert (caller.sleeps, len(server.requests)) == ([], 1)


@pytest.mark.parametrize("ending", ["", "data: {\n\n", stream({"error": {"code": 500}}).body])
def test_text_once_heard_is_never_heard_again(server, streaming, ending):
    server.script(Raw(prose("The rat dies. You", finish=None).body + ending), "Unreached.")
    reply = streaming.ask()
    assert (reply.text, reply.cut_off, len(server.requests)) == ("The rat dies. You", True, 1)


def test_a_dead_server_is_left_alone_for_longer_each_time(server, caller):
    def fail(match):
        with pytest.raises(ModelError, match=match):
            caller.ask()

    for seconds in (15, 30, 60):
        server.script(*[error(503)] * 3)
        fail("503")
        fail(f"again in {seconds} s")
        assert caller.allowance.used == 0
        caller.now += seconds
    server.script("Back.", *[error(503)] * 3)
    assert caller.ask().text == "Back."
    fail("503")
    fail("again in 15 s")


def test_a_refused_connection_names_the_address(server):
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unlistening.getsockname()[1]}/v1"
        with pytest.raises(ModelError, match=f"Cannot reach {url}"):
            Caller(server, base_url=url).ask()


@pytest.mark.parametrize(
    "stall", [STALL, Raw("", hang=True), Raw(itertools.repeat(": still working\n\n"))]
)
def test_a_stalled_server_times_out_and_is_not_waited_for_again(server, streaming, stall):
    server.script(stall)
    with pytest.raises(ModelError, match="in time"):
        streaming.ask(allowance=Allowance(seconds=0.1))
    with pytest.raises(ModelError, match="again in"):
        streaming.ask()


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="needs POSIX signals")
@pytest.mark.parametrize("stall", [STALL, Raw("", hang=True)])
def test_ctrl_c_closes_the_request(server, streaming, stall):
    def interrupt():
        if server.hanging.wait(10):
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    server.script(stall, "Dust.")
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        streaming.ask()
    signal.signal(signal.SIGINT, before)
    assert server.hung_up.wait(10)
    assert streaming.ask().text == "Dust."


def test_ctrl_c_closes_a_request_whose_thread_is_still_being_started(
    server, streaming, monkeypatch
):
    def start(download):
        threading.Thread.start(download)
        assert server.hanging.wait(10)
        raise KeyboardInterrupt

    monkeypatch.setattr("agent.model.transport._Download.start", start)
    server.script(STALL)
    with pytest.raises(KeyboardInterrupt):
        streaming.ask()
    assert server.hung_up.wait(10)


KEY = "sk-very-secret-123"


@pytest.mark.parametrize(
    "echo",
    [
        error(401, f"Bad key {KEY}"),
        error(401, "x" * 290 + KEY),
        Raw(f"Bearer {KEY}\x1b[2J", 403, "text/plain"),
        stream({"error": {"message": KEY, "code": 401}}),
    ],
)
def test_an_echoed_key_is_in_no_error(server, echo):
    server.script(echo)
    with pytest.raises(ModelError) as caught:
        Caller(server, api_key=KEY).ask()
    shown = "".join(traceback.format_exception(caught.value))
    assert "[key]" in shown
    assert KEY[:7] not in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize("stall", [STALL, Raw(hang=True)], ids=["before headers", "after"])
def test_another_thread_can_cancel_and_the_next_request_goes_through(server, caller, stall):
    server.script(stall, "Back again.")
    allowance = Allowance()
    threading.Thread(target=lambda: server.hanging.wait() and allowance.cancelled.set()).start()
    with pytest.raises(Cancelled):
        caller.ask(allowance=allowance)
    assert server.hung_up.wait(20)
    assert caller.ask().text == "Back again."


def test_a_retry_ends_the_cool_off(server, caller):
    server.script(*[error(503)] * 3, "Back again.")
    with pytest.raises(ModelError):
        caller.ask()
    retry_now(caller.model)
    assert caller.ask().text == "Back again."
