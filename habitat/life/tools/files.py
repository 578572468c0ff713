"""Tools for reading and writing: the workspace, and the later pages of a long result."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Annotated

from pydantic import Field, StringConstraints

from habitat.agent import pages
from habitat.agent.draft import Draft
from habitat.agent.tool import Arguments, Effect, Tool
from habitat.errors import BadInput, suggest
from habitat.records import documents, workspace


class ReadFile(Arguments):
    path: str = Field(max_length=200)


class WriteFile(Arguments):
    path: str = Field(min_length=1, max_length=200)
    text: Annotated[str, StringConstraints(strip_whitespace=False)]
    append: bool = False


class ReadPage(Arguments):
    result: int
    page: int


def sizes(draft: Draft) -> dict[str, int]:
    """The workspace as this wake has left it so far."""
    found = workspace.sizes(draft.agent.store, draft.agent.name)
    for path, text in draft.files.items():
        if text is None:
            found.pop(path, None)
        elif path.startswith(f"{workspace.FOLDER}/"):
            found[path] = len(text.encode())
    return found


def _has_any(draft: Draft) -> bool:
    if draft.files:
        return bool(sizes(draft))
    return documents.has_any(draft.agent.store, draft.agent.name, workspace.FOLDER)


def listed(draft: Draft) -> dict[str, int]:
    """Those that the model may be told of. A name too can be of a stranger's choosing."""
    found, exposure = sizes(draft), draft.exposure
    if not exposure.is_possible:
        return found
    return {path: n for path, n in found.items() if exposure.admits(path, "", draft.behind(path))}


def read_all(draft: Draft) -> None:
    """For a script, which may print any of them."""
    for path in sizes(draft) if draft.exposure.is_possible else ():
        draft.exposure.read(path, "", draft.behind(path))


def _missing(draft: Draft, name: str) -> BadInput:
    names = map(workspace.name_of, listed(draft))
    return BadInput(f"You have no file {name!r}. {suggest(name, names)}")


def _read_file(draft: Draft, wish: ReadFile) -> str:
    if wish.path in ("", ".", "/", "./"):
        listing = (f"{workspace.name_of(path)} ({n:,} bytes)" for path, n in listed(draft).items())
        return "\n".join(listing) or "You have no files."
    if (text := draft.read(path := workspace.path_of(wish.path))) is None:
        raise _missing(draft, wish.path)
    draft.exposure.read(text, "", draft.behind(path))
    return text


def _write_file(draft: Draft, wish: WriteFile) -> str:
    path = workspace.path_of(wish.path)
    if wish.append:
        return _append(draft, path, wish.text)
    if not wish.text:
        if draft.read(path) is None:
            raise _missing(draft, wish.path)
        draft.write(path, None)
        return f"{workspace.name_of(path)} is deleted."
    workspace.check_room(sizes(draft), path, len(wish.text.encode()))
    draft.write(path, wish.text)
    return f"{workspace.name_of(path)} is written."


def _append(draft: Draft, path: str, more: str) -> str:
    if not more:
        raise BadInput("There is no text to append.")
    old = draft.read(path) or ""
    text = f"{old}\n{more}" if old and "\n" not in (old[-1], more[0]) else old + more
    workspace.check_room(sizes(draft), path, size := len(text.encode()))
    draft.exposure.read(old, "", draft.behind(path))  # The new version holds the old one's words.
    draft.write(path, text)
    return f"{workspace.name_of(path)} now has {size:,} bytes."


def _read_page(draft: Draft, wish: ReadPage) -> str:
    return pages.read(draft, wish.result, wish.page)


@cache
def tools() -> Sequence[Tool]:
    write = "Write a file in your workspace. Empty text deletes it."
    read = 'Read one of your files, or "." to list them.'
    page = "Read a further page of a long result from this wake."
    read_page = Tool.of(pages.TOOL, page, Effect.READING, ReadPage, _read_page)
    return (
        Tool.of(
            "read_file",
            read,
            Effect.READING,
            ReadFile,
            _read_file,
            usable=_has_any,
            roomy=["path"],
            rare=True,
        ),
        Tool.of(
            "write_file", write, Effect.STAGED, WriteFile, _write_file, roomy=["path"], rare=True
        ),
        replace(read_page, usable=lambda draft: draft.pages, needs_grant=False),
    )
