"""Telling SQLite's errors apart: a fault of the machine, or damage to the file."""

from habitat.store import schema

_OF_THE_MACHINE = ("FULL", "IOERR", "CANTOPEN", "READONLY", "BUSY")
_OF_DAMAGE = ("CORRUPT", "NOTADB")
_DAMAGE_WITH_NO_CODE = ("Could not decode to UTF-8", "unsupported file format", schema.MALFORMED)


def is_machines_fault(error: BaseException) -> bool:
    """Return whether SQLite failed for a reason outside the query, such as a full disk."""
    return _code_of(error).startswith(_OF_THE_MACHINE)


def is_corruption(error: BaseException) -> bool:
    return _code_of(error).startswith(_OF_DAMAGE) or str(error).startswith(_DAMAGE_WITH_NO_CODE)


def _code_of(error: BaseException) -> str:
    return getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
