"""Connections are reused, and a failure still tells rightly whether the call can have been sent."""

import base64
import gzip
import json
import socket
import ssl
import threading
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from socketserver import BaseRequestHandler, ThreadingTCPServer

import anyio
import httpx2
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from habitat.errors import BadInput
from habitat.model.protocol import Fault, ModelError, Stop
from society.models import http_client
from society.models.http_client import HttpClient, proxy_for
from tests.servers import SERVERS, ChatServer
from tests.society.models.asking import DREAM, engine_of

pytestmark = pytest.mark.anyio

OK = b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\n{}"
FAR = "model.test"
"""Only a proxy on loopback is ever asked for it."""


@pytest.fixture(params=SERVERS)
def server(request):
    with request.param() as running:
        yield running


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


async def outcome(engine):
    try:
        return (await engine.model.reply(DREAM)).stop
    except ModelError as error:
        return error.fault


@contextmanager
def serving(talk):
    """Yield the address of a server that gives each connection to `talk`."""

    class Handler(BaseRequestHandler):
        def handle(self):
            with suppress(OSError):
                talk(self.request)

    with ThreadingTCPServer(("127.0.0.1", 0), Handler) as listening:
        listening.daemon_threads = True
        threading.Thread(target=listening.serve_forever, args=(0.01,)).start()
        try:
            yield f"127.0.0.1:{listening.server_address[1]}"
        finally:
            listening.shutdown()


async def post(url, times=1):
    client = HttpClient(url, {"Authorization": "Bearer key"})
    try:
        return [await client.post(url, content=b"{}") for _ in range(times)]
    finally:
        await client.aclose()


async def test_calls_in_a_row_share_a_connection_unless_it_was_idle(server, monkeypatch):
    monkeypatch.setattr(http_client, "_LONGEST_IDLE_SECONDS", 0.2)
    async with engine_of(server) as engine:
        assert {await outcome(engine) for _ in range(3)} == {Stop.DONE}
        assert len(server.connections) == 1
        await anyio.sleep(0.25)
        assert (await outcome(engine), len(server.connections)) == (Stop.DONE, 2)


async def test_a_connection_closed_behind_a_busy_loop_costs_nothing(server):
    async with engine_of(server) as engine:
        for _ in range(3):
            assert await outcome(engine) is Stop.DONE
            server.hang_up()  # Nothing is awaited before the next call.
    assert len(server.exchanges) == len(server.connections) == 3


async def test_a_call_lost_on_a_reused_connection_is_unknown_and_ends_the_reuse(server):
    server.next_faults += [None, "drop"]
    async with engine_of(server) as engine:
        outcomes = [await outcome(engine) for _ in range(4)]
    assert outcomes == [Stop.DONE, Fault.UNKNOWN, Stop.DONE, Stop.DONE]
    assert (len(server.exchanges), len(server.connections)) == (4, 3)


async def test_a_connection_that_carried_an_error_is_not_reused(server):
    server.next_faults.append("down")
    async with engine_of(server) as engine:
        outcomes = [await outcome(engine) for _ in range(3)]
    assert (outcomes, len(server.connections)) == ([Fault.RETRY_LATER, Stop.DONE, Stop.DONE], 2)


async def test_a_server_that_has_gone_since_the_last_call_costs_nothing():
    server = ChatServer().__enter__()
    async with engine_of(server) as engine:
        assert await outcome(engine) is Stop.DONE
        server.__exit__()
        assert await outcome(engine) is Fault.RETRY_LATER


@pytest.mark.parametrize(
    "said",
    [
        b"",
        OK[:20],
        OK[:-1],
        b"HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n2\r\n{}\r\n",
        b"HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\nzz\r\n",
        b"HTTP/1.1 200 OK\r\ncontent-encoding: gzip\r\ncontent-length: 2\r\n\r\n{}",
        b"SSH-2.0\r\n\r\n",
    ],
)
@pytest.mark.parametrize("resets", [False, True])
async def test_any_answer_that_is_not_whole_may_have_been_billed(said, resets):
    heard = []

    def talk(end):
        heard.append(end.recv(2**16))
        end.sendall(said)
        if resets:
            end.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, bytes([1, *[0] * 7]))
            end.close()

    with serving(talk) as address, ChatServer() as server:
        async with engine_of(server, base_url=f"http://{address}") as engine:
            assert (await outcome(engine), len(heard)) == (Fault.UNKNOWN, 1)


async def test_a_packed_answer_is_unpacked():
    body = gzip.compress(json.dumps({"a": 1}).encode())
    head = b"HTTP/1.1 200 OK\r\ncontent-encoding: gzip\r\ncontent-length: %d\r\n\r\n" % len(body)
    with serving(lambda end: end.recv(2**16) and end.sendall(head + body)) as address:
        assert (await post(f"http://{address}/"))[0].json() == {"a": 1}


@pytest.fixture
def certificate(tmp_path):
    """A file with a certificate for FAR, and a server's context with it."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, FAR)])
    span = datetime(2020, 1, 1, tzinfo=UTC), datetime(2120, 1, 1, tzinfo=UTC)
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, *span)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(FAR)]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    private = key.private_bytes(pem, form, serialization.NoEncryption())
    (file := tmp_path / "far.pem").write_bytes(signed.public_bytes(pem) + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    return file, context


async def test_tls_goes_through_a_proxy_with_one_handshake_and_is_checked(certificate, monkeypatch):
    (file, context), tunnels, heard = certificate, [], []

    def talk(end):
        tunnels.append(end.recv(2**16))
        end.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
        with context.wrap_socket(end, server_side=True) as inner:
            while data := inner.recv(2**16):
                heard.append(data)
                inner.sendall(OK * data.endswith(b"{}"))

    with serving(talk) as address:
        monkeypatch.setenv("HTTPS_PROXY", f"http://me:word@{address}")
        with pytest.raises(httpx2.ConnectError, match="CERTIFICATE_VERIFY_FAILED"):
            await post(f"https://{FAR}/v1")
        assert not heard
        monkeypatch.setenv("SSL_CERT_FILE", str(file))
        assert [answer.text for answer in await post(f"https://{FAR}/v1", 3)] == ["{}"] * 3
    password = base64.b64encode(b"me:word")
    assert [(password in each, b"Bearer" in each) for each in tunnels] == [(True, False)] * 2
    assert (b"".join(heard).count(b"Bearer key"), password in b"".join(heard)) == (3, False)


@pytest.mark.parametrize(
    "said", [b"", b"HTTP/1.1 407 No\r\ncontent-length: 0\r\n\r\n", b"?\r\n\r\n"]
)
async def test_a_proxy_that_makes_no_tunnel_costs_nothing_and_keeps_its_password(said, monkeypatch):
    with serving(lambda end: end.recv(2**16) and end.sendall(said)) as address:
        monkeypatch.setenv("ALL_PROXY", f"me:word@{address}")
        with pytest.raises(httpx2.ConnectError) as caught:
            await post(f"https://{FAR}/v1")
    assert "word" not in str(caught.value)


@pytest.mark.parametrize(
    ("exempt", "address", "is_direct"),
    [
        ("", "https://api.model.test", False),
        ("*", "https://api.model.test", True),
        ("other.test, Model.test", "https://api.model.test", True),
        ("*.model.test", "https://api.model.test", True),
        ("del.test,", "https://api.model.test", False),
        ("box:8000", "http://box:8000/v1", True),
        ("box:8001", "http://box:8000/v1", False),
        ("192.0.2.0/24", "http://192.0.2.7:8000", True),
        ("192.0.2.8", "http://192.0.2.7:8000", False),
        ("2001:db8::/32", "http://[2001:db8::1]:8000", True),
    ],
)
def test_no_proxy_takes_hosts_domains_and_networks(exempt, address, is_direct, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "127.0.0.1:3128")
    monkeypatch.setenv("NO_PROXY", exempt)
    assert proxy_for(address) == (None if is_direct else "http://127.0.0.1:3128")


def test_a_socks_proxy_is_refused_and_not_passed_by(monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks5://127.0.0.1:1080")
    with pytest.raises(BadInput, match="Set HTTPS_PROXY"):
        proxy_for(f"https://{FAR}")
