"""The limit on what a server may send in one answer."""

from collections.abc import AsyncIterable, AsyncIterator

import httpx2

MAX_REPLY_BYTES = 16 * 2**20


async def limited(chunks: AsyncIterable[bytes]) -> AsyncIterator[bytes]:
    size = 0
    async for chunk in chunks:
        size += len(chunk)
        if size > MAX_REPLY_BYTES:
            raise httpx2.ReadError(f"it is larger than the limit of {MAX_REPLY_BYTES:,} bytes")
        yield chunk


async def limit_size(response: httpx2.Response) -> None:
    """As it is sent and as it unpacks. The client is handed it unpacked."""
    assert isinstance(response.stream, httpx2.AsyncByteStream)
    response.stream = sent = _Limited(response.stream, response.stream)
    if packing := response.headers.pop("content-encoding", None):
        if "," in packing:  # What lies between two packings would have no limit.
            raise httpx2.ReadError("it is packed more than once")
        packed = httpx2.Response(200, headers={"content-encoding": packing}, stream=sent)
        response.stream = _Limited(packed.aiter_bytes(), sent)


class _Limited(httpx2.AsyncByteStream):
    def __init__(self, chunks: AsyncIterable[bytes], source: httpx2.AsyncByteStream) -> None:
        self._chunks, self._source = chunks, source

    def __aiter__(self) -> AsyncIterator[bytes]:
        return limited(self._chunks)

    async def aclose(self) -> None:
        await self._source.aclose()
