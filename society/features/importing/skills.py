"""Agent Skills. They are copied into the workspace as text, and never run."""

from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from habitat.errors import BadInput
from habitat.records import skills, workspace
from society.features.importing import folder, markdown
from society.features.importing.folder import File
from society.features.importing.items import Document, Item, Skip

FOLDERS = ("skills/", ".agents/skills/")
"""Where two skills share a name, the one in the earlier folder wins."""


def read(files: Iterable[File]) -> Iterator[Item]:
    files = sorted(files, key=lambda file: not file.key.startswith(FOLDERS[0]))
    members: dict[PurePosixPath, list[File]] = {
        PurePosixPath(file.name).parent: [file] for file in files if _is_manifest(file)
    }
    for file in files:
        home = next((p for p in PurePosixPath(file.name).parents if p in members), None)
        if home is None:
            yield Skip(file.name, f"in no folder that has a {skills.FILE_NAME}")
        elif file != members[home][0]:
            members[home].append(file)
    names: set[str] = set()
    for home, (manifest, *others) in members.items():
        try:
            name, text = _manifest(manifest, home.name, names)
        except BadInput as problem:
            yield Skip(f"{home}/", str(problem))
            continue
        names.add(name)
        yield Document(_path(name, skills.FILE_NAME), text, manifest.name)
        for file in others:
            yield from folder.or_skip(file, _companion(file, home, name))


def _is_manifest(file: File) -> bool:
    parent, _, name = file.key.rpartition("/")
    return name == skills.FILE_NAME.casefold() and f"{parent}/" not in FOLDERS


def _manifest(file: File, folder_name: str, taken: set[str]) -> tuple[str, str]:
    text = file.read(workspace.MAX_FILE_BYTES)
    name = skills.parse(text, folder_name).name
    if name in taken:
        raise BadInput(f"Another skill is named {name!r}.")
    fields, _ = markdown.split_front_matter(text)
    if fields.get("disable-model-invocation", "").casefold() in ("true", "yes"):
        raise BadInput("It sets disable-model-invocation, and here only a model invokes skills.")
    return name, text.replace("{baseDir}", f"{skills.FOLDER}/{name}")


def _companion(file: File, home: PurePosixPath, skill: str) -> Iterator[Item]:
    path = _path(skill, str(PurePosixPath(file.name).relative_to(home)))
    yield Document(path, file.read(workspace.MAX_FILE_BYTES), file.name)


def _path(skill: str, name: str) -> str:
    return workspace.path_of(f"{skills.FOLDER}/{skill}/{name}")
