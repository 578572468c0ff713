"""Ed25519 keys, each in a private file under HOME/keys/, made when first needed."""

import os
import secrets
import tempfile
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from habitat.errors import Failure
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
    """Whole or not at all, with mode 0600, and on the disk when this returns."""
    handle, name = tempfile.mkstemp(prefix=".part-", dir=file.parent)
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as out:
            out.write(data)
            out.flush()
            os.fsync(handle)
        if replace:
            draft.replace(file)
        else:
            file.hardlink_to(draft)
    except FileExistsError:  # Another process was first, and its file stands.
        pass
    finally:
        draft.unlink(missing_ok=True)
    directory = os.open(file.parent, os.O_RDONLY)
    try:
        os.fsync(directory)
    finally:
        os.close(directory)


def _file(home: Path, owner: str) -> Path:
    return folder(home) / f"{owner}.key"


def _encoded(key: Key) -> bytes:
    return f"{key.seed}\n".encode()
