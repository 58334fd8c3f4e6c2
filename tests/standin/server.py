"""A small HTTP server on loopback that records its requests and can be told to misbehave."""

import contextlib
import json
import threading
from collections import defaultdict, deque
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl


@dataclass
class Request:
    method: str
    target: str
    headers: Message
    body: bytes

    @property
    def path(self):
        return self.target.partition("?")[0]

    @property
    def query(self):
        return dict(parse_qsl(self.target.partition("?")[2]))

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode()))

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    status: int = 200
    body: object = ""
    headers: dict = field(default_factory=dict)
    reason: str | None = None


HANG_UP = Reply(status=0)


class Server:
    """A request goes to the method named for the last segment of its path, such as `on_scores`."""

    def __init__(self, tls=None):
        self.requests, self.connections = [], 0
        self.closing = threading.Event()
        self._scripts = defaultdict(deque)
        self._http = _Http(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.port = self._http.server_port
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def script(self, name, *replies):
        """The next requests to `name` get these: each a Reply, or a function of the request."""
        self._scripts[name].extend(replies)

    def received(self, name):
        return [request for request in self.requests if request.path.endswith(f"/{name}")]

    def stay_silent(self, request):
        self.closing.wait(30)
        return HANG_UP

    def answer(self, request):
        self.requests.append(request)
        name = request.path.rpartition("/")[2]
        script = self._scripts[name]
        reply = script.popleft() if script else getattr(self, f"on_{name}", Reply(404))
        return reply(request) if callable(reply) else reply


class _Http(ThreadingHTTPServer):
    def handle_error(self, request, client_address):
        """Clients that give up are part of the tests."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.owner.connections += 1
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        owner = self.server.owner
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, self.headers, body)
        reply = HANG_UP if owner.closing.is_set() else owner.answer(request)
        if reply is HANG_UP:
            self.close_connection = True
        elif isinstance(reply, Reply):
            self._send(reply)
        else:
            for raw in reply:
                self.wfile.write(raw)

    do_POST = do_PUT = do_GET  # noqa: N815

    def _send(self, reply):
        is_text = isinstance(reply.body, str)
        content = (reply.body if is_text else json.dumps(reply.body)).encode()
        media_type = "text/html" if is_text else "application/json"
        self.send_response(reply.status, reply.reason)
        headers = {"Content-Type": media_type, "Content-Length": len(content)}
        for name, value in (headers | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
