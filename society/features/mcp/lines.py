"""UTF-8 with a limit on a line. The SDK gathers a command's line whole, and has no other hook."""

import codecs
from encodings import utf_8
from typing import Any

from society.models import reply_size

ENCODING = "utf_8_in_short_lines"


class _Decoder(utf_8.IncrementalDecoder):
    _length = 0

    def decode(self, input: Any, final: bool = False) -> str:
        _, ended, rest = bytes(input).rpartition(b"\n")
        self._length = len(rest) + (0 if ended else self._length)
        if self._length > (most := reply_size.MAX_REPLY_BYTES):
            raise ConnectionError(f"an answer is larger than the limit of {most:,} bytes")
        return super().decode(input, final)


_CODEC = codecs.CodecInfo(utf_8.encode, utf_8.decode, incrementaldecoder=_Decoder, name=ENCODING)
codecs.register(lambda name: _CODEC if name == ENCODING else None)
