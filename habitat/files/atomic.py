"""Writing a file whole or not at all, and making the write outlast a power cut."""

import errno
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def replacing(
    file: Path,
    *,
    mode: int | None = None,
    durable: bool = True,
    overwrite: bool = True,
    sole_writer: bool = False,
) -> Iterator[Path]:
    """Yield an empty draft, which becomes `file` if the block ends without an error.

    With `durable`, the file is on the disk by then. Without `overwrite`, a file that exists raises
    FileExistsError. A `sole_writer` holds a lock, so it reuses the draft that a crash left behind.
    """
    draft = file.with_name(f".{file.name if sole_writer else secrets.token_hex(8)}.part")
    draft.unlink(missing_ok=True)
    draft.touch(0o666 if mode is None else 0o600, exist_ok=False)
    try:
        yield draft
        if mode is not None:
            draft.chmod(mode)
        if durable:
            sync(draft)
        if overwrite:
            draft.replace(file)
        else:
            file.hardlink_to(draft)
    finally:
        with suppress(OSError):
            draft.unlink()
    if durable:
        with suppress(PermissionError):  # A folder may be writable and not readable.
            sync(file.parent)


def sync(path: Path) -> None:
    """Flush a file, or a folder's list of names, to the disk."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno != errno.EINVAL:  # Some file systems cannot sync a folder.
            raise
    finally:
        os.close(descriptor)
