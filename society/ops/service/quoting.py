"""Text in a unit file. Each kind of setting has its own rules; see systemd.syntax(7)."""

import re
from collections.abc import Sequence

from habitat.errors import BadInput

_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff]")
_BARE = re.compile(r"[\w@+=:,./-]+", re.ASCII)
_REFUSED_IN_A_PROGRAM = re.compile(r"""["'\\$]""")


def plain(text: object) -> str:
    """For a setting that takes the rest of its line, and knows no quotes or escapes."""
    if _UNWRITABLE.search(written := str(text)):
        raise BadInput(
            f"{written!a} holds a control character, or bytes that are not UTF-8 text, "
            "and a unit file cannot. Rename it."
        )
    return written.replace("%", "%%")


def word(text: object) -> str:
    """One item of a list."""
    if _BARE.fullmatch(written := plain(text)):
        return written
    return '"' + written.replace("\\", "\\\\").replace('"', '\\"') + '"'


def command(arguments: Sequence[object]) -> str:
    if _REFUSED_IN_A_PROGRAM.search(str(arguments[0])):
        arguments = ["/bin/sh", "-c", 'exec "$0" "$@"', *arguments]
    return " ".join(word(argument).replace("$", "$$") for argument in arguments)
