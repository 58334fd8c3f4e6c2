from contextlib import contextmanager

import httpx

from tests.standin.certificate import tls_for_localhost
from tests.standin.server import Server


@contextmanager
def tls_proxy(upstream, folder):
    """Puts a server on loopback behind TLS, as an operator's proxy would. Gives its URL."""

    def forward(request):
        headers = [*request.headers.items(), ("X-Forwarded-Proto", "https")]
        asked = httpx.Request(
            request.method, upstream + request.target, headers=headers, content=request.body
        )
        with httpx.HTTPTransport() as transport:
            response = transport.handle_request(asked)
            body = b"".join(response.iter_raw())
        lines = [f"HTTP/1.1 {response.status_code} -", f"content-length: {len(body)}"]
        lines += [f"{k}: {v}" for k, v in response.headers.multi_items() if k != "content-length"]
        return ["\r\n".join([*lines, "", ""]).encode(), body]

    with Server(tls_for_localhost(folder)) as proxy:
        proxy.answer = forward
        yield f"https://localhost:{proxy.port}"
