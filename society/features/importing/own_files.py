"""What OpenClaw's and Eko's workspaces share: a persona, and files of the agent's own."""

from collections.abc import Iterator

from habitat.records import workspace
from society.features.importing import folder, markdown
from society.features.importing.folder import File
from society.features.importing.items import Document, Item, Skip, tidy

_KEPT = (*folder.MARKDOWN, ".py", ".sh", ".js")
"""Other kinds are as likely to hold a token or a log as anything the agent wrote."""


def prose(file: File) -> str:
    return tidy(markdown.without_site_parts(file.read(workspace.MAX_FILE_BYTES)))


def as_self(file: File, path: str, text: str) -> Iterator[Item]:
    if any(passage.text and passage.kind != "heading" for passage in markdown.passages(text)):
        yield Document(path, f"{text.strip()}\n", file.name)
    else:
        yield Skip(file.name, "empty")


def as_workspace_file(file: File) -> Iterator[Item]:
    if file.is_link:
        yield Skip(file.name, "a link to a file that is in the folder under its own name")
    elif file.key.endswith(_KEPT):
        yield Document(workspace.path_of(file.name), file.read(workspace.MAX_FILE_BYTES), file.name)
    else:
        yield Skip(file.name, "neither Markdown nor a script")
