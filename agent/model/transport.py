"""HTTP, through the `openai` client. Replies stay plain JSON, as few servers fit its types."""

import json
import queue
import socket
import threading
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

import openai

from agent.model.failures import RequestFailure, garbled, reported
from agent.model.presets import key_headers
from agent.model.request_types import POLL_SECONDS, Allowance, Cancelled
from agent.model.settings import Settings

_CONNECT_SECONDS = 10
_END = object()


@cache
def _http_client() -> openai.DefaultHttpxClient:
    # Shared, because making one loads every trusted certificate.
    # No connection is reused, since only a new one reveals the socket to hang up.
    limits = type(openai.DEFAULT_CONNECTION_LIMITS)(max_keepalive_connections=0)
    return openai.DefaultHttpxClient(limits=limits, event_hooks={"request": [_trace]})


class Transport:
    def __init__(self, settings: Settings) -> None:
        self._url = settings.base_url
        # Left to itself, the client would fill in OpenAI's credentials from the environment.
        key = settings.api_key.get_secret_value()
        headers: dict[str, Any] = key_headers(self._url, key)
        if not settings.is_openai:
            headers |= {"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit}
        self._client = openai.OpenAI(
            base_url=self._url,
            api_key=key or "no-key",
            default_headers=headers,
            max_retries=0,
            http_client=_http_client(),
        )

    def models(self) -> list[str]:
        with self._failures():
            listing: Any = self._client.get(
                "/models", cast_to=object, options={"timeout": _CONNECT_SECONDS}
            )
        try:
            entries = listing if isinstance(listing, list) else listing["data"] or []
            return sorted({str(entry["id"]) for entry in entries})
        except (KeyError, TypeError):
            raise self._not_an_api() from None

    def events(self, path: str, body: dict[str, Any], allowance: Allowance) -> Generator[Any]:
        """The reply's events, or the whole of it from a server that does not stream."""
        download = _Download(self._post(path, body, max(allowance.seconds_left, 0.001)))
        try:
            download.start()  # the request may be sent, and Ctrl-C pressed, before this returns
            while allowance.seconds_left > 0:
                if allowance.cancelled.is_set():
                    raise Cancelled
                try:
                    event = download.arrived.get(timeout=POLL_SECONDS)
                except queue.Empty:
                    continue
                if event is _END:
                    return
                if isinstance(event, Exception):
                    raise event
                yield event
            raise _too_slow()
        finally:
            download.hang_up()

    def _post(self, path: str, body: dict[str, Any], seconds: float) -> Generator[Any]:
        timeout = openai.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS))
        with self._failures():
            stream = self._client.post(
                path,
                body=body,
                cast_to=object,
                options={"timeout": timeout},
                stream=True,
                stream_cls=openai.Stream[object],
            )
            with stream:
                response = stream.response
                if "event-stream" in response.headers.get("content-type", ""):
                    yield from stream
                    return
                try:
                    content = response.read().lstrip()
                except Exception as error:  # only streams have their errors wrapped by the client
                    raise garbled("The reply broke off.") from error
                if content.startswith(b"{"):
                    yield json.loads(content)
                elif content.startswith((b"data:", b"event:")):
                    yield from stream
                else:
                    raise self._not_an_api()

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except openai.APITimeoutError:
            raise _too_slow() from None
        except openai.APIConnectionError as error:
            advice = f"Cannot reach {self._url}. Check the address and that the server is running."
            raise RequestFailure(advice, str(error.__cause__ or ""), "down", retry=True) from None
        except openai.APIStatusError as error:
            retry_after = error.response.headers.get("retry-after")
            raise reported(error.body, error.status_code, retry_after) from None
        except openai.APIError as error:
            raise reported(error.body) from None
        except ValueError:
            raise garbled("The server sent broken JSON.") from None

    def _not_an_api(self) -> RequestFailure:
        return RequestFailure(
            f"{self._url} answered with a web page or the like, not as a model server. "
            "Check the address, which usually ends in /v1."
        )


class _Download(threading.Thread):
    """Reads a reply on its own thread, so that the caller can give up at any moment."""

    def __init__(self, events: Generator[Any]) -> None:
        super().__init__(daemon=True)
        self.arrived: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._events = events
        self._socket: socket.socket | None = None
        self._abandoned = False

    def run(self) -> None:
        try:
            for event in self._events:
                self.arrived.put(event)
            self.arrived.put(_END)
        except Exception as error:
            self.arrived.put(error)

    def trace(self, step: str, details: dict[str, Any]) -> None:
        if step.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._socket = details["return_value"].get_extra_info("socket")
            if self._abandoned:
                self.hang_up()

    def hang_up(self) -> None:
        """A server stops working on a request when its connection closes."""
        self._abandoned = True
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)


def _trace(request: Any) -> None:
    if isinstance(download := threading.current_thread(), _Download):
        request.extensions["trace"] = download.trace


def _too_slow() -> RequestFailure:
    return RequestFailure(
        "The model did not answer in time. Check the server, choose a smaller model "
        "or raise `timeout` in settings.toml.",
        kind="down",
    )
