"""The page's own files. They are read once, so that an upgrade cannot mix old ones with new."""

import hashlib
import posixpath
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

STATIC = Path(__file__).parent / "static"

_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
_SHEET = re.compile(rb'@import "(.+)";')
_MODULE = re.compile(rb'^(?:import|export|}).* from "(\..+)";$', re.MULTILINE)


class StaticFile(NamedTuple):
    content: bytes
    media_type: str


class StaticFiles(NamedTuple):
    files: dict[str, StaticFile]
    """By their paths in `static`."""
    stamp: str
    """It changes when any of them does."""


@cache
def static_files() -> StaticFiles:
    """Load the page's files, joining style sheets and preloading modules to save round trips."""
    paths = sorted(path for path in STATIC.rglob("*") if path.suffix in _TYPES)
    found = {path.relative_to(STATIC).as_posix(): path.read_bytes() for path in paths}
    sheets = _SHEET.findall(found["css/all.css"])
    found["css/all.css"] = b"".join(found.pop(f"css/{name.decode()}") for name in sheets)
    links = "".join(
        f'<link rel="modulepreload" href="/static/{name}" />' for name in _needed("main.js", found)
    )
    found["index.html"] = found["index.html"].replace(b"</head>", f"{links}</head>".encode())
    files = {
        name: StaticFile(content, _TYPES[Path(name).suffix]) for name, content in found.items()
    }
    return StaticFiles(files, hashlib.sha256(b"".join(found.values())).hexdigest()[:16])


def _needed(module: str, found: dict[str, bytes]) -> list[str]:
    """Return a module's name, and the names of all that it imports."""
    needed = [module]
    for name in needed:
        for relative in _MODULE.findall(found[name]):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(name), relative.decode()))
            if path not in needed:
                needed.append(path)
    return needed
