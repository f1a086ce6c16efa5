"""The HTTP side: loopback only, behind a token. Nothing here touches VRED."""

import hmac
import io
import json
import os
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

from .encoding import encode_answer
from .errors import Refusal, StartError
from .instances import Registration
from .settings import Settings

Json = dict[str, Any]

HOSTS = {"127.0.0.1", "localhost", "host.docker.internal"}
IDLE_S = 60
SENDING_S = 10
LINGER_S = 1
MAX_CONNECTIONS = 256
# Tried in order, so that a second VRED gets the same port each time. They keep clear of the next few
# ports, which a studio may have given to other VREDs.
SPARE_OFFSETS = range(100, 132)


class Listener(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = MAX_CONNECTIONS
    # On Windows, address reuse would let a second VRED bind the same port.
    allow_reuse_address = os.name != "nt"

    def __init__(self, settings: Settings, health: Callable[[], Json], rpc: Callable[[Json], Json]) -> None:
        self.settings, self.health, self.rpc = settings, health, rpc
        self.connections: set[Any] = set()
        try:
            super().__init__(("127.0.0.1", settings.port), Handler)
        except OSError as error:
            raise StartError(f"No port can be used: {error}") from None
        self.registration = Registration(settings, self.server_address[1])

    def server_bind(self) -> None:
        wanted = self.settings.port
        for port in [wanted, *(wanted + offset for offset in SPARE_OFFSETS)]:
            with suppress(OSError, OverflowError):
                self.bind_to(port)
                return
        self.bind_to(0)

    def bind_to(self, port: int) -> None:
        self.server_address = ("127.0.0.1", port)
        try:
            super().server_bind()
            # Two sockets that allow reuse can both bind a port. Only listening tells who has it.
            self.server_activate()
        except OSError:
            self.socket.close()
            self.socket = socket.socket()
            raise

    def start(self) -> None:
        threading.Thread(target=self.serve_forever, args=(0.05,), name="vred-mcp bridge", daemon=True).start()

    def stop(self) -> None:
        self.registration.leave()
        self.shutdown()
        self.server_close()
        # A kept-alive connection would go on talking to the old code. Answers under way still go out.
        for connection in list(self.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RD)

    def verify_request(self, request: Any, client_address: Any) -> bool:
        self.connections.add(request)
        return len(self.connections) <= MAX_CONNECTIONS

    def shutdown_request(self, request: Any) -> None:
        self.connections.discard(request)
        super().shutdown_request(request)

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A client that hangs up is no news for VRED's Terminal."""


class DeadlineReader(io.RawIOBase):
    """A socket's time-out starts afresh with each byte; this one holds for a whole request."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.deadline = 0.0

    def allow(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        remaining = self.deadline - time.monotonic()
        if remaining <= 0:
            raise TimeoutError
        self.connection.settimeout(remaining)
        return self.connection.recv_into(buffer)


class Rejection(Exception):
    def __init__(self, status: int, code: str, message: str) -> None:
        self.status, self.refusal = status, Refusal(code, message)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    # Without this, each answer waits about 40 ms for a delayed acknowledgement.
    disable_nagle_algorithm = True
    wbufsize = 2**16
    server: Listener  # pyright: ignore[reportIncompatibleVariableOverride]

    def setup(self) -> None:
        super().setup()
        self.rfile.close()
        self.reader = DeadlineReader(self.connection)
        self.rfile = self.buffered = io.BufferedReader(self.reader)
        self.reader.allow(SENDING_S)

    def handle_one_request(self) -> None:
        self.buffered.peek(1)
        self.reader.allow(SENDING_S)
        super().handle_one_request()
        self.reader.allow(IDLE_S)

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def do_GET(self) -> None:
        self.answer("/health", self.server.health)

    def do_POST(self) -> None:
        self.answer("/rpc", lambda: self.server.rpc(self.read_request()))

    def answer(self, path: str, compute: Callable[[], Json]) -> None:
        try:
            self.admit(path)
            status, answer = 200, compute()
        except Rejection as rejection:
            status, answer = rejection.status, rejection.refusal.answer()
        try:
            body = encode_answer(answer)
        except (ValueError, TypeError) as error:
            refusal = Refusal("VRED_ERROR", f"VRED gave a value that cannot be sent: {error}")
            body = encode_answer(refusal.answer())
        self.connection.settimeout(IDLE_S)
        self.send_response_only(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(sum(map(len, body))))
        if status != 200:
            self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.writelines(body)
        if status != 200:
            self.linger()

    def linger(self) -> None:
        """Closing on a sender resets the connection, and it would never learn why it was refused."""
        self.wfile.flush()
        self.connection.shutdown(socket.SHUT_WR)
        self.reader.allow(LINGER_S)
        while self.buffered.read1(2**16):
            pass

    def admit(self, path: str) -> None:
        host = self.headers.get("Host", "").partition(":")[0].lower()
        if host not in HOSTS or "Origin" in self.headers:
            raise Rejection(
                403, "AUTHENTICATION_FAILED", "The bridge serves no foreign Host and no web page."
            )
        given = self.headers.get("Authorization", "").encode("utf-8", "replace")
        if not hmac.compare_digest(given, f"Bearer {self.server.settings.token}".encode()):
            raise Rejection(401, "AUTHENTICATION_FAILED", "The bridge refused the token.")
        if self.path != path:
            raise Rejection(404, "UNSUPPORTED_OPERATION", "The bridge serves GET /health and POST /rpc.")
        if refusal := self.server.registration.refusal(self.headers.get("Vred-Instance")):
            raise Rejection(409, *refusal)

    def read_request(self) -> Json:
        length, most = self.headers.get("Content-Length", ""), self.server.settings.max_request_bytes
        if not length.isdecimal():
            raise Rejection(411, "INVALID_ARGUMENTS", "A request needs a Content-Length.")
        if len(length) > 12 or int(length) > most:
            raise Rejection(413, "LIMIT_EXCEEDED", f"The request passes VRED_MAX_REQUEST_BYTES ({most}).")
        try:
            request = json.loads(self.rfile.read(int(length)), parse_constant=refuse_constant)
        except RecursionError:
            raise Rejection(400, "LIMIT_EXCEEDED", "The request is nested too deeply.") from None
        except ValueError as error:
            raise Rejection(400, "INVALID_ARGUMENTS", f"The request is not JSON: {error}") from None
        shape = {"id": str, "op": str, "args": dict, "timeout_ms": int}
        if not isinstance(request, dict) or any(
            not isinstance(request.get(key), shape[key]) for key in shape
        ):
            raise Rejection(400, "INVALID_ARGUMENTS", "A request needs id, op, args and timeout_ms.")
        if len(request["id"]) > 100 or not 0 < request["timeout_ms"] <= 86_400_000:
            raise Rejection(
                400, "LIMIT_EXCEEDED", "An id has up to 100 characters, a time limit up to a day."
            )
        return request


def refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number")
