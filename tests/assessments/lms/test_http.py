"""Every connection here is to a server of the test's own on loopback, or is never made."""

import socket
import time

import pytest

from assessments.lms import http, network
from tests.standin.certificate import tls_for_localhost
from tests.standin.server import Reply, Server


@pytest.fixture
def server(settings):
    settings.PRIVATE_PLATFORMS = True
    with Server() as server:
        server.on_ok = Reply(body="fine")
        yield server


@pytest.fixture
def dialled(monkeypatch, settings):
    """The addresses that the default settings would have connected to. None is connected to."""
    settings.PRIVATE_PLATFORMS = False
    addresses = []

    def refuse(address, *args, **kwargs):
        addresses.append(address[0])
        raise ConnectionRefusedError

    monkeypatch.setattr(socket, "create_connection", refuse)
    return addresses


def resolve(monkeypatch, *answers):
    """Each look-up gets the next list of addresses."""
    answers = iter(answers)

    def getaddrinfo(host, port, *args, **kwargs):
        return [(0, 0, 0, "", (address, port)) for address in next(answers)]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.0.1", "169.254.0.1"),
        *("100.64.0.1", "224.0.0.1", "::1", "::", "fe80::1", "fc00::1", "fec0::1", "ff0e::1"),
        *("::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
    ],
)
def test_these_addresses_are_not_public(address):
    assert not network.is_public(address)


@pytest.mark.parametrize("address", ["1.2.3.4", "2600::1", "::ffff:1.2.3.4", "64:ff9b::102:304"])
def test_these_addresses_are_public(address):
    assert network.is_public(address)


def test_plain_http_and_loopback_are_refused_by_default(server, settings):
    settings.PRIVATE_PLATFORMS = False
    with pytest.raises(http.NotReached, match="does not use https"):
        http.call("GET", f"{server.url}/ok")
    with pytest.raises(http.NotReached, match="private address"):
        http.call("GET", f"https://localhost:{server.port}/ok")
    assert server.connections == 0


def test_one_private_answer_among_public_ones_is_refused(monkeypatch, dialled):
    resolve(monkeypatch, ["1.2.3.4", "127.0.0.1"])
    with pytest.raises(http.NotReached, match="private address"):
        http.call("GET", "https://lms.example/keys")
    assert dialled == []


def test_a_name_that_rebinds_is_dialled_at_the_addresses_that_were_vetted(monkeypatch, dialled):
    resolve(monkeypatch, ["1.2.3.4", "2600::1"], ["127.0.0.1"])
    with pytest.raises(http.NotReached):
        http.call("GET", "https://lms.example/keys")
    assert dialled == ["1.2.3.4", "2600::1"]


@pytest.fixture
def public_server(monkeypatch, settings, tmp_path):
    """A TLS server on loopback, which only its first look-up finds to be public."""
    settings.PRIVATE_PLATFORMS = False
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "localhost.pem"))
    with Server(tls_for_localhost(tmp_path)) as server:
        verdicts = iter([True])
        monkeypatch.setattr(network, "is_public", lambda address: next(verdicts, False))
        real = socket.getaddrinfo
        monkeypatch.setattr(socket, "getaddrinfo", lambda _, *a, **k: real("127.0.0.1", *a, **k))
        http._client.cache_clear()
        yield server
    http._client.cache_clear()


@pytest.mark.parametrize(("scheme", "cause"), [("http", "https"), ("https", "private address")])
def test_a_redirect_is_vetted_too(public_server, scheme, cause):
    with Server() as inner:
        public_server.on_keys = Reply(
            302, headers={"Location": f"{scheme}://127.0.0.1:{inner.port}"}
        )
        with pytest.raises(http.NotReached, match=cause):
            http.call("GET", f"https://localhost:{public_server.port}/keys")
    assert (len(public_server.requests), inner.connections) == (1, 0)


def test_the_certificate_is_checked_against_the_name(public_server):
    with pytest.raises(http.NotReached, match="CERTIFICATE_VERIFY_FAILED"):
        http.call("GET", f"https://another.localhost:{public_server.port}/keys")
    assert public_server.requests == []


def test_a_redirect_to_another_origin_carries_no_token(server):
    with Server() as other:
        server.on_moved = Reply(307, headers={"Location": f"{other.url}/there"})
        http.call("POST", f"{server.url}/moved", headers={"Authorization": "Bearer a"}, json=1)
    assert [(r.body, r.headers["Authorization"]) for r in other.requests] == [(b"1", None)]


def test_a_post_that_is_redirected_to_a_sign_in_page_is_not_a_success(server):
    server.on_scores = Reply(302, headers={"Location": "/ok"})
    assert not http.call("POST", f"{server.url}/scores", json=1).ok


def test_redirects_end(server):
    server.on_loop = Reply(302, headers={"Location": "/loop"})
    with pytest.raises(http.NoAnswer, match="redirects more than 3"):
        http.call("GET", f"{server.url}/loop")


def test_an_answer_has_a_size_limit(server):
    server.on_big = Reply(body="x" * 3000)
    with pytest.raises(http.NoAnswer, match="more than 2 KB"):
        http.call("GET", f"{server.url}/big", max_bytes=2048)


def drip(request):
    yield b"HTTP/1.1 200 OK\r\nX: "
    for _ in range(200):
        time.sleep(0.02)
        yield b"x"


@pytest.mark.parametrize("manner", ["silent", "dripping"])
def test_a_call_ends_on_time(server, monkeypatch, manner):
    monkeypatch.setattr(http, "CALL_SECONDS", 0.15)
    server.on_slow = server.stay_silent if manner == "silent" else drip
    with pytest.raises(http.NoAnswer, match="did not answer within"):
        http.call("GET", f"{server.url}/slow")


def test_connections_are_kept_and_cookies_are_not(server):
    server.on_ok = Reply(headers={"Set-Cookie": "session=1"})
    for _ in range(3):
        http.call("GET", f"{server.url}/ok")
    assert server.connections == 1
    assert server.requests[-1].headers["Cookie"] is None


@pytest.mark.parametrize("url", ["", "file:///keys", "https://", "https://a\0b/", "https://[::/"])
def test_what_is_not_a_web_address_is_named(url, dialled):
    with pytest.raises(http.NotReached, match="not a web address"):
        http.call("GET", url)
