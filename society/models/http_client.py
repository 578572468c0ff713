"""The HTTP client that the SDKs are given. Its errors tell whether a call can have been sent.

It sends through aiohttp, at a fraction of the cost of httpx2's own transport. The SDKs' aiohttp
transports will not do: they report a connection that was dropped as one that was never made.
"""

import ipaddress
import select
import socket
import urllib.request
from collections.abc import Mapping
from contextlib import suppress
from ssl import SSLContext
from typing import Any
from weakref import WeakKeyDictionary

import aiohttp
import httpx2
from aiohttp.connector import Connection
from aiohttp.http import HttpProcessingError

from habitat.errors import BadInput
from habitat.settings.models import is_loopback
from habitat.settings.values import is_web_address
from society.models.reply_size import limit_size, limited

_LONGEST_IDLE_SECONDS = 1
"""Servers close an idle connection too: gunicorn after 2 s, uvicorn and llama.cpp after 5."""
_TIMEOUT = aiohttp.ClientTimeout(connect=10)
_LONGEST_HEADER = 100_000
_FAILURES = (aiohttp.ClientError, HttpProcessingError, OSError)
_KEEPALIVE = {"TCP_KEEPIDLE": 60, "TCP_KEEPINTVL": 60, "TCP_KEEPCNT": 5}
_SDKS_HEADERS = frozenset(
    {"accept", "content-type", "user-agent", "anthropic-version", "x-stainless-raw-response"}
)
"""SDKs take other headers from the environment, some of which choose the account to bill."""


class HttpClient(httpx2.AsyncClient):
    """It raises ConnectError if nothing was sent, and otherwise ReadError. It never sends twice.

    It follows no redirect and keeps no cookie. Make it in a thread, as it reads certificates.
    """

    def __init__(self, address: str, own_headers: Mapping[str, str]) -> None:
        super().__init__(transport=httpx2.AsyncBaseTransport(), trust_env=False, timeout=None)
        is_far = not is_loopback(address)
        self._own_headers = {name.lower(): value for name, value in own_headers.items()}
        self._proxy = proxy_for(address) if is_far else None
        has_tls = "https:" in f"{address} {self._proxy}".lower()
        self._tls = httpx2.create_ssl_context(trust_env=is_far) if has_tls else None
        self._session: aiohttp.ClientSession | None = None

    def build_request(
        self, method: str, url: Any, *, content: Any = None, headers: Any = None, **rest: Any
    ) -> httpx2.Request:
        """It has nothing to merge in, which is most of what the usual client does here."""
        kept = [(k, v) for k, v in dict(headers or ()).items() if k.lower() in _SDKS_HEADERS]
        body = httpx2.ByteStream(content or b"")
        return httpx2.Request(method, url, params=rest.get("params"), headers=kept, stream=body)

    async def send(self, request: httpx2.Request, **_: Any) -> httpx2.Response:
        session = self._session or self._open()
        try:
            async with session.request(
                request.method,
                str(request.url),
                data=request.read() or None,
                headers=dict(request.headers.multi_items()) | self._own_headers,
                allow_redirects=False,
            ) as answer:
                if answer.status != httpx2.codes.OK:
                    self._connector.replace_all()
                body = b"".join([chunk async for chunk in limited(answer.content.iter_any())])
        except _FAILURES as error:
            self._connector.stop_reusing()
            raise httpx2.ReadError(_why(error)) from None
        response = httpx2.Response(
            answer.status,
            headers=answer.raw_headers,
            stream=httpx2.ByteStream(body),
            request=request,
        )
        if "content-encoding" in answer.headers:
            await limit_size(response)
            await response.aread()
        else:
            response.read()
        return response

    async def aclose(self) -> None:
        if self._session:
            await self._session.close()

    def _open(self) -> aiohttp.ClientSession:
        self._connector = _Connector(self._tls)
        self._session = aiohttp.ClientSession(
            connector=self._connector,
            timeout=_TIMEOUT,
            proxy=self._proxy,
            cookie_jar=aiohttp.DummyCookieJar(),
            skip_auto_headers=["accept-encoding"],
            auto_decompress=False,
            max_field_size=_LONGEST_HEADER,
        )
        return self._session


class _Connector(aiohttp.TCPConnector):
    """It reuses a connection only where the server will not be closing it just then.

    A call that met that would look like one that was lost, and be booked at its reservation.
    """

    def __init__(self, tls: SSLContext | None) -> None:
        super().__init__(
            limit=0, keepalive_timeout=_LONGEST_IDLE_SECONDS, use_dns_cache=False, ssl=tls or True
        )
        self._may_reuse: WeakKeyDictionary[object, bool] = WeakKeyDictionary()
        """Of each connection that has been used."""
        self._reuses = True

    def replace_all(self) -> None:
        """After an error, uvicorn among others may close a connection without saying so."""
        self._may_reuse.update(dict.fromkeys(self._may_reuse, False))

    def stop_reusing(self) -> None:
        """Once a call is lost, in case reuse was the cause."""
        self._reuses = False

    async def connect(self, *arguments: Any, **named: Any) -> Connection:
        """Whatever fails here, a proxy's tunnel and TLS included, fails before the call is sent."""
        while True:
            try:
                connection = await super().connect(*arguments, **named)
            except _FAILURES as error:
                raise httpx2.ConnectError(_why(error)) from None
            if connection.transport is None:
                connection.close()
                raise httpx2.ConnectError("it closed the connection at once")
            end = connection.transport.get_extra_info("socket")
            if connection.protocol not in self._may_reuse:
                self._may_reuse[connection.protocol] = True
                _keep_alive(end)
                return connection
            if self._reuses and self._may_reuse[connection.protocol] and _is_quiet(end):
                return connection
            connection.close()


def _why(error: Exception) -> str:
    """The whole text of an error in a proxy's answer would hold the proxy's password."""
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return f"the proxy answered {error.status}"
    said = error.message if isinstance(error, aiohttp.ClientResponseError) else str(error)
    return " ".join(said.split()) or type(error).__name__


def _is_quiet(end: socket.socket) -> bool:
    """Ask the system, since a busy event loop may have yet to hear that the server has closed."""
    poll = select.poll()
    poll.register(end, select.POLLIN)
    return not poll.poll(0)


def _keep_alive(end: socket.socket) -> None:
    """A reply is silent until it is whole, and routers forget a connection that is silent."""
    with suppress(OSError):
        end.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name, value in _KEEPALIVE.items():
            if hasattr(socket, name):
                end.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


def proxy_for(address: str) -> str | None:
    """Return the proxy that the environment sets for an address. Raises BadInput."""
    proxies, url = urllib.request.getproxies(), httpx2.URL(address)
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or any(_exempts(each.strip(), url) for each in proxies.get("no", "").split(",")):
        return None
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    if not is_web_address(proxy):
        raise BadInput(
            f"The proxy for {address} is not an HTTP proxy. Set {url.scheme.upper()}_PROXY to one, "
            f"or add {url.host} to NO_PROXY."
        )
    return proxy


def _exempts(entry: str, url: httpx2.URL) -> bool:
    """Whether an entry of NO_PROXY covers the address: as a network, a domain or a host."""
    with suppress(ValueError):
        return ipaddress.ip_address(url.host) in ipaddress.ip_network(entry, strict=False)
    domain = entry.lower().rpartition("://")[2].lstrip("*.")
    names = f".{url.host}", f".{url.netloc.decode()}"
    return entry == "*" or any(name.endswith(f".{domain}") for name in names if domain)
