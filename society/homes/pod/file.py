"""A pod on disk.

    magic (12) | version (1) | cost (1) | salt (16) | check (16) | checksum (32) | body

scrypt makes the key, and the `check` that tells a wrong passphrase from a damaged file. The body is
compressed JSON under ChaCha20-Poly1305. A key is used once, so the nonce is fixed.
"""

import hashlib
import hmac
import secrets
import struct
import unicodedata
import zlib
from pathlib import Path
from typing import NamedTuple

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt
from pydantic import ValidationError

from habitat.errors import BadInput
from society.homes.pod.cargo import Cargo
from society.homes.pod.keys import Key
from society.homes.pod.shapes import first_fault

MAX_BYTES = 64_000_000
MAX_UNPACKED_BYTES = 256_000_000
FOR_A_PASSPHRASE = 17
"""A cost, as log2 of scrypt's N. It takes 128 MB."""
FOR_A_RANDOM_SECRET = 10

_MAGIC = b"society pod\n"
_VERSION = 1
_HIGHEST_COST = 18
_HEADER = struct.Struct(f"{len(_MAGIC)}sBB16s16s")
_CHECKSUM_BYTES = 32
_NONCE = bytes(12)
_SEED_BYTES = 32


class Pod(NamedTuple):
    key: Key
    cargo: Cargo


def seal(pod: Pod, passphrase: str, cost: int = FOR_A_PASSPHRASE) -> bytes:
    content = bytes.fromhex(pod.key.seed) + pod.cargo.model_dump_json().encode()
    salt = secrets.token_bytes(16)
    cipher, check = _derive(passphrase, salt, cost)
    header = _HEADER.pack(_MAGIC, _VERSION, cost, salt, check)
    body = cipher.encrypt(_NONCE, zlib.compress(content), header)
    sealed = header + hashlib.sha256(header + body).digest() + body
    if len(content) > MAX_UNPACKED_BYTES or len(sealed) > MAX_BYTES:
        raise _too_large(f"The pod of {pod.cargo.name}")
    return sealed


def read(file: Path) -> bytes:
    """Whatever can be told without the passphrase is checked."""
    if not file.is_file():
        raise BadInput(f"{file} is not a file. Name one that `society pod export` wrote.")
    if file.stat().st_size > MAX_BYTES:
        raise _too_large(str(file))
    _split(sealed := file.read_bytes(), str(file))
    return sealed


def may_be_replaced(file: Path) -> bool:
    """Whether it is empty, or an earlier pod."""
    if not file.is_file():
        return False
    with file.open("rb") as opened:
        return opened.read(len(_MAGIC)) in (b"", _MAGIC)


def unseal(sealed: bytes, passphrase: str, name: str = "The pod") -> Pod:
    header, body = _split(sealed, name)
    *_, cost, salt, expected = _HEADER.unpack(header)
    cipher, check = _derive(passphrase, salt, cost)
    if not hmac.compare_digest(check, expected):
        raise BadInput(f"{name} is sealed with another passphrase than this.")
    inflater = zlib.decompressobj()
    try:
        content = inflater.decompress(cipher.decrypt(_NONCE, body, header), MAX_UNPACKED_BYTES + 1)
    except (InvalidTag, zlib.error):
        raise BadInput(f"{name} has been altered since it was sealed.") from None
    if len(content) > MAX_UNPACKED_BYTES:
        raise _too_large(name)
    try:
        cargo = Cargo.model_validate_json(content[_SEED_BYTES:])
    except ValidationError as error:
        raise BadInput(f"{name} is malformed. {first_fault(error)}") from None
    if (key := Key(content[:_SEED_BYTES].hex())).public != cargo.public_key:
        raise BadInput(f"{name} holds a key that is not its agent's.")
    return Pod(key, cargo)


def _split(sealed: bytes, name: str) -> tuple[bytes, bytes]:
    if not sealed.startswith(_MAGIC):
        raise BadInput(f"{name} is not a pod. Name a file that `society pod export` wrote.")
    header, rest = sealed[: _HEADER.size], sealed[_HEADER.size :]
    checksum, body = rest[:_CHECKSUM_BYTES], rest[_CHECKSUM_BYTES:]
    if hashlib.sha256(header + body).digest() != checksum:
        raise BadInput(f"{name} is damaged or cut short. Copy it again, or export it again.")
    _, version, cost, *_ = _HEADER.unpack(header)
    if version != _VERSION or not 1 <= cost <= _HIGHEST_COST:
        raise BadInput(f"{name} is from a newer release of Society. Upgrade to open it.")
    return header, body


def _derive(passphrase: str, salt: bytes, cost: int) -> tuple[ChaCha20Poly1305, bytes]:
    typed = unicodedata.normalize("NFKC", passphrase.strip()).encode(errors="surrogateescape")
    derived = Scrypt(salt, length=48, n=2**cost, r=8, p=1).derive(typed)
    return ChaCha20Poly1305(derived[:32]), derived[32:]


def _too_large(name: str) -> BadInput:
    return BadInput(
        f"{name} is larger than the limit of {MAX_BYTES:,} bytes, "
        f"or {MAX_UNPACKED_BYTES:,} once unpacked."
    )
