"""Ed25519 keys, each in a private file under HOME/keys/, made when first needed."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from habitat.errors import Failure
from habitat.files import atomic
from habitat.sources import SOCIETY

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

FOLDER = "keys"
HOME = SOCIETY
"""The owner of the home's own key. No agent may have that name."""


@dataclass(frozen=True)
class Key:
    seed: str = field(repr=False)
    """The private key, in hexadecimal."""

    @cached_property
    def _private(self) -> "Ed25519PrivateKey":
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

        return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(self.seed))

    @cached_property
    def public(self) -> str:
        return self._private.public_key().public_bytes_raw().hex()

    def sign(self, message: bytes) -> str:
        return self._private.sign(message).hex()


def has_signed(public: str, message: bytes, signature: str) -> bool:
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(public))
        key.verify(bytes.fromhex(signature), message)
    except (InvalidSignature, ValueError):
        return False
    return True


def of(home: Path, owner: str) -> Key:
    file = _file(home, owner)
    if not file.exists():
        write_private(file, _encoded(Key(secrets.token_hex(32))), replace=False)
    if file.stat().st_mode & 0o077:
        file.chmod(0o600)
    try:
        seed = bytes.fromhex(file.read_text("ascii"))
    except ValueError:
        seed = b""
    if len(seed) != 32:
        raise Failure(
            f"{file} is damaged. Put it back from a copy; or remove it for a new key, "
            "for which no earlier signature counts."
        )
    return Key(seed.hex())


def install(home: Path, owner: str, key: Key) -> None:
    write_private(_file(home, owner), _encoded(key))


def folder(home: Path) -> Path:
    (home / FOLDER).mkdir(mode=0o700, exist_ok=True)
    return home / FOLDER


def write_private(file: Path, data: bytes, *, replace: bool = True) -> None:
    """Write a file that only its owner can read. Without `replace`, an existing file stands."""
    with suppress(FileExistsError), atomic.replacing(file, mode=0o600, overwrite=replace) as draft:
        draft.write_bytes(data)


def _file(home: Path, owner: str) -> Path:
    return folder(home) / f"{owner}.key"


def _encoded(key: Key) -> bytes:
    return f"{key.seed}\n".encode()
