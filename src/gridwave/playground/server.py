"""Serves the page and its calls, to this machine and to the holder of its address alone."""

import contextlib
import json
import os
import secrets
import socket
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from importlib.resources import files
from importlib.resources.abc import Traversable
from socketserver import ThreadingTCPServer
from typing import Any, Self

from gridwave.errors import GridwaveError, InputError
from gridwave.grid import Grid
from gridwave.playground.answers import Answers
from gridwave.playground.maps import Map
from gridwave.playground.question import Drawing, read_question
from gridwave.runtime.slices import Abandoned, worker

MOST_BYTES = 4_000_000  # of a request
MOST_SECONDS = 20.0  # of a search
_CALLS = ("setup", "map", "solve", "download")
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _RefusedError(Exception):
    """Its arguments are a status and a sentence."""


class _Stop(threading.Event):
    """Ends a search between two of its slices, once it is set or the search has run out of time."""

    deadline = float("inf")
    drawing: Drawing | None = None  # that it searches

    def is_set(self) -> bool:
        return super().is_set() or self.is_late

    @property
    def is_late(self) -> bool:
        return time.monotonic() > self.deadline


class Playground(ThreadingTCPServer):
    """Serves from a thread until it is closed. `origin` is the file and the options that `grid` was loaded from."""

    daemon_threads = True
    allow_reuse_address = os.name != "nt"  # where it would let two servers share a port
    request_queue_size = 64  # a page asks for all its modules at once

    def __init__(
        self,
        grid: Grid | None = None,
        name: str = "map",
        *,
        origin: tuple[str, dict[str, Any]] | None = None,
        port: int = 0,
    ) -> None:
        self.answers = Answers(None if grid is None else Map(name, grid, origin))
        self.token = secrets.token_urlsafe(24)
        self.files = dict(_files_in(files(__package__) / "page", ""))
        shared = files("gridwave.render.page")
        self.files |= {f"shared/{name.removeprefix('scripts/')}": file for name, file in _files_in(shared, "")}
        self.connections: set[socket.socket] = set()
        self._turn, self._replacing = threading.Lock(), threading.Lock()
        self._newest, self._stops = _Stop(), set[_Stop]()
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise InputError(f"Port {port} can't be used: {error.strerror}. Choose another.") from None
        self.port = self.server_address[1]
        self.hosts = [f"{host}:{self.port}".removesuffix(":80") for host in ("127.0.0.1", "localhost")]
        self.address = f"http://{self.hosts[0]}/{self.token}/"
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.shutdown()
        self.server_close()
        for connection in self.connections.copy():
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        for stop in self._stops.copy():
            stop.set()

    def answer(self, call: str, body: bytes) -> Any:
        """Calls take turns, so that only one search holds memory. A new search or drawing drops the search before."""
        question = read_question(body, list(self.answers.titles))
        worker.stop = stop = _Stop()
        with self._replacing:
            if call == "solve" or (call == "map" and question.drawing != self._newest.drawing):
                self._newest.set()
            if call == "solve":
                self._newest, stop.drawing = stop, question.drawing
        self._stops.add(stop)
        try:
            with self._turn:
                if stop.is_set():
                    raise Abandoned
                stop.deadline = time.monotonic() + MOST_SECONDS
                return getattr(self.answers, call)(question)
        except Abandoned:
            if stop.is_late:
                reason = f"This search is too large for the playground: it takes more than {MOST_SECONDS:g} seconds."
                raise _RefusedError(HTTPStatus.UNPROCESSABLE_ENTITY, reason) from None
            raise _RefusedError(HTTPStatus.CONFLICT, "A newer search replaced this one.") from None
        finally:
            self._stops.discard(stop)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # which is a page that went away
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: Playground
    protocol_version = "HTTP/1.1"  # so that a drag keeps one connection
    disable_nagle_algorithm = True
    timeout = 120

    def handle(self) -> None:
        self.server.connections.add(self.connection)
        try:
            super().handle()
        finally:
            self.server.connections.discard(self.connection)

    def log_message(self, format: str, *args: Any) -> None:
        """Nothing is logged, since every line would hold the token."""

    def do_GET(self) -> None:
        with self._refusing():
            name = self._checked_name() or "index.html"
            if name not in self.server.files:
                raise _RefusedError(HTTPStatus.NOT_FOUND, "The playground has no such file.")
            kind = _TYPES[name.rpartition(".")[2]]
            self._send(HTTPStatus.OK, f"{kind}; charset=utf-8", self.server.files[name].read_bytes())

    def do_POST(self) -> None:
        with self._refusing():
            folder, _, call = self._checked_name().partition("/")
            if folder != "api" or call not in _CALLS:
                raise _RefusedError(HTTPStatus.NOT_FOUND, "The playground has no such call.")
            reply = self.server.answer(call, self._body())
            if call == "download":
                self._send(HTTPStatus.OK, "application/octet-stream", reply[1], {"X-Filename": reply[0]})
            else:
                self._send(HTTPStatus.OK, "application/json", json.dumps(reply, allow_nan=False).encode())

    def _checked_name(self) -> str:
        """What follows the token. The Host stops a name rebound to this machine, and the Origin another site's page."""
        host = self.headers["Host"]
        if host not in self.server.hosts or self.headers["Origin"] not in (None, f"http://{host}"):
            raise _RefusedError(HTTPStatus.FORBIDDEN, "Only the playground's own page may use it.")
        token, slash, name = self.path.partition("?")[0].removeprefix("/").partition("/")
        if not (slash and secrets.compare_digest(token.encode(), self.server.token.encode())):
            raise _RefusedError(HTTPStatus.FORBIDDEN, "Open the whole address that gridwave play printed.")
        return name

    def _body(self) -> bytes:
        length = self.headers["Content-Length"] or ""
        if not length.isdecimal() or "Transfer-Encoding" in self.headers:
            raise _RefusedError(HTTPStatus.LENGTH_REQUIRED, "A request must state its length.")
        if len(length) > 20 or int(length) > MOST_BYTES:
            raise _RefusedError(
                HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"A request may hold {MOST_BYTES:,} bytes at most."
            )
        return self.rfile.read(int(length))

    @contextlib.contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except _RefusedError as refusal:
            self._refuse(*refusal.args)
        except MemoryError as error:
            self._refuse(HTTPStatus.UNPROCESSABLE_ENTITY, str(error) or "This search needs more memory than there is.")
        except GridwaveError as error:
            self._refuse(HTTPStatus.BAD_REQUEST, str(error))
        except (ConnectionError, TimeoutError):
            raise
        except Exception as error:
            traceback.print_exc()
            self._refuse(HTTPStatus.INTERNAL_SERVER_ERROR, f"Internal error: {type(error).__name__}.")

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        """The connection ends, since an unread body would be taken for the next request."""
        self._send(status, "application/json", json.dumps({"error": reason}).encode(), {"Connection": "close"})

    def _send(self, status: HTTPStatus, kind: str, body: bytes, headers: dict[str, str] | None = None) -> None:
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": len(body), **_HEADERS, **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)


def _files_in(folder: Traversable, prefix: str) -> Iterator[tuple[str, Traversable]]:
    """A request picks from these by name, and is never joined to a path."""
    for entry in folder.iterdir() if folder.is_dir() else ():
        if entry.is_dir():
            yield from _files_in(entry, f"{prefix}{entry.name}/")
        elif entry.name.rpartition(".")[2] in _TYPES:
            yield prefix + entry.name, entry
