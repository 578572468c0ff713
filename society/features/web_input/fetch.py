"""One guarded GET. An address may hold a token, so no message here has more of it than its host."""

import socket
import ssl
import zlib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import anyio
import httpx2

from actors.real_clock import RealClock
from actors.time import spell
from habitat.errors import BadInput
from society.features.web_input import addresses
from society.features.web_input.settings import WebConfig

NOT_MODIFIED = 304
_REDIRECTS = (301, 302, 303, 307, 308)
_MOST_REDIRECTS = 5
_MOST_ADDRESSES = 3
_PORTS = {"http": 80, "https": 443}
_HEADERS = {"user-agent": "society (a language-model agent)", "accept-encoding": "gzip"}


class Unread(BadInput):
    """It was not fetched."""


class NotGranted(Unread):
    """It is against what the operator has granted, so asking again is of no use."""


class Fetched(NamedTuple):
    url: str
    host: str
    status: int
    headers: Mapping[str, str]
    body: bytes


async def get(
    url: str, rules: WebConfig, wall: RealClock, headers: Mapping[str, str] | None = None
) -> Fetched:
    """Each redirect is checked as the first address was. Raises Unread."""
    try:
        with wall.deadline(rules.timeout):
            target = httpx2.URL(url)
            for _ in range(_MOST_REDIRECTS + 1):
                fetched = await _get(target, rules, headers or {})
                if fetched.status not in _REDIRECTS:
                    return fetched
                target = target.join(fetched.headers.get("location", ""))
    except TimeoutError:
        raise Unread(f"No whole answer came within {spell(rules.timeout)}.") from None
    except (httpx2.InvalidURL, ValueError):
        raise NotGranted("The address, or one that it led to, is malformed.") from None
    except (httpx2.HTTPError, OSError, zlib.error) as error:
        raise Unread(f"The exchange failed: {_cause(error)}.") from None
    raise Unread(f"It redirects more than {_MOST_REDIRECTS} times.")


def own_host(url: str) -> tuple[str, ...]:
    """The grants that naming a feed gives it."""
    try:
        target = httpx2.URL(url)
        host = target.raw_host.decode().rstrip(".")
    except (httpx2.InvalidURL, ValueError):
        return ()
    host = f"[{host}]" if ":" in host else host
    return (f"{host}:{target.port}",) if target.port else (host,)


async def _get(url: httpx2.URL, rules: WebConfig, headers: Mapping[str, str]) -> Fetched:
    if url.scheme not in _PORTS or not url.raw_host or url.userinfo:
        raise NotGranted("Only http and https addresses, with no password, can be read.")
    host, port = url.raw_host.decode(), url.port or _PORTS[url.scheme]
    # The host is not named: after a redirect it is of the stranger's choosing.
    if not addresses.is_granted(host, port, rules.hosts):
        raise NotGranted("The address, or one that it led to, is not at a granted host and port.")
    found = await resolve(host, port)
    if not all(addresses.may_connect(address, rules.private) for address in found):
        raise NotGranted("The host has a private address, which web.private does not grant.")
    *others, last = found[:_MOST_ADDRESSES]
    for address in others:
        try:
            return await _ask(url, address, rules.max_bytes, headers)
        except httpx2.ConnectError:
            continue
    return await _ask(url, last, rules.max_bytes, headers)


async def resolve(host: str, port: int) -> Sequence[str]:
    found = await anyio.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(address[0] for *_, address in found))


async def _ask(url: httpx2.URL, address: str, most: int, headers: Mapping[str, str]) -> Fetched:
    """Of the address that was checked: a second look-up could give another.

    A bare transport keeps no cookie, takes no proxy from the environment, and logs no address.
    """
    host = url.raw_host.decode()
    request = httpx2.Request(
        "GET",
        url.copy_with(host=address),
        headers={**_HEADERS, **headers, "host": url.netloc.decode()},
        extensions={"sni_hostname": host},
    )
    verify = tls() if url.scheme == "https" else False
    async with httpx2.AsyncHTTPTransport(verify=verify, trust_env=False) as transport:
        response = await transport.handle_async_request(request)
        status = response.status_code
        if status >= 300 and status not in (*_REDIRECTS, NOT_MODIFIED):
            raise Unread(f"The server answered with status {status}.")
        body = await _body(response, most) if status < 300 else b""
    return Fetched(str(url), host, status, dict(response.headers), body)


@cache
def tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


async def _body(response: httpx2.Response, most: int) -> bytes:
    too_large = Unread(f"It is larger than the limit of {most:,} bytes.")
    sent = bytearray()
    async for chunk in response.aiter_raw():
        sent += chunk
        if len(sent) > most:
            raise too_large
    encoding = response.headers.get("content-encoding", "").strip().lower()
    if encoding in ("", "identity"):
        return bytes(sent)
    if encoding not in ("gzip", "x-gzip", "deflate"):
        raise Unread("It is compressed in a way that was not asked for.")
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)  # With either header.
    if len(body := inflater.decompress(sent, most + 1)) > most:
        raise too_large
    if not inflater.eof:
        raise Unread("It was cut short.")
    return body


def _cause(error: BaseException) -> str:
    """In our words only: an error's own may quote the server, or the address."""
    while (inner := error.__cause__ or error.__context__) and not isinstance(error, ssl.SSLError):
        error = inner
    if isinstance(error, ssl.SSLCertVerificationError):
        return "the certificate is not valid for that host"
    if isinstance(error, socket.gaierror):
        return "the host's name is unknown"
    if isinstance(error, ConnectionRefusedError):
        return "the connection was refused"
    return type(error).__name__
