"""An OpenClaw workspace. Every file in it is optional."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from habitat.memory.graph import BeliefStatus, Evidence, MemoryKind
from habitat.records import documents, workspace
from society.features.importing import folder, limits, markdown, notes, own_files, skills
from society.features.importing.folder import File
from society.features.importing.items import Document, Item, Options, ReadWarning, Skip, excerpt
from society.features.importing.markdown import Passage
from society.features.importing.note_dates import date_in
from society.features.importing.notes import NoteFile

_NOT_IMPORTED = {
    "dreams.md": notes.DREAM,
    "memory/dreaming/": notes.DREAM,
    "memory/.dreams/": "the state of OpenClaw's dreaming",
    "memory/imports/": "another product's notes. Name this folder to import them as notes",
    "boot.md": "start-up instructions, not memory",
    "bootstrap.md": "start-up instructions, not memory",
}
_UNFILLED = "a template that was not filled in"
_HINT = r"[_*]\([^\n]{0,300}?\)[_*]"
_LABEL = r"[*_]{0,2}([^\W\d_][\w ]{0,30}?)[*_]{0,2}:[*_]{0,2}"
_IDENTITY_FIELD = re.compile(rf"^[-*+] +{_LABEL}(.*(?:\n[ \t]+\S.*)*)\n?", re.MULTILINE)
_IDENTITY_LABELS = ("name", "creature", "vibe", "theme", "emoji", "avatar")
_NO_VALUE = re.compile(rf"(?:{_LABEL})?\s*(?:{_HINT})?|\w+ (?:\.\.\.|…)")
_OBSERVED = re.compile(r"\s*observed:([^|]*)(?:\|\s*status:\s*(\w+))?", re.IGNORECASE)
_SOURCE = re.compile(r"[(\[]?\bsource[:=] ?`?([^\s#]{1,200})#L\d+(?:-L?\d+)?`?[)\]]?\.?", re.I)
_OLDER_ADVICE = re.compile(r"\A_[^_]*_\Z|\ba dossier\b")
_PROMOTED = "promoted from short-term memory"
_RETIRED = re.compile(r"# \S+ is retired\b")
_NO_WORK = re.compile(r"#.*|```\w*|---+|[-*+]( \[.?\])?|tasks:( \[\])?|")


def read(root: Path, options: Options) -> Iterator[Item]:
    skill_files, tool_notes, private = [], {}, []
    for file in folder.walk(root, options, _why_not, follow=skills.FOLDERS):
        if isinstance(file, Skip):
            yield file
        elif file.key.startswith(skills.FOLDERS):
            skill_files.append(file)
        else:
            for item in folder.or_skip(file, _read_file(file, options)):
                if isinstance(item, Document) and item.path == workspace.path_of("TOOLS.md"):
                    tool_notes[item.file] = item
                    continue
                if file.key in ("user.md", "memory.md") and not isinstance(item, Skip):
                    private.append(file.name)
                yield item
    if tool_notes:  # A workspace halfway between two layouts has both.
        joined = "\n".join(document.text for document in tool_notes.values())
        yield Document(workspace.path_of("TOOLS.md"), joined, " and ".join(tool_notes))
    yield from skills.read(skill_files)
    for name in dict.fromkeys(private):
        yield ReadWarning(
            f"{name} was private in OpenClaw. Here any wake may recall it, and peers may read "
            f"what {options.agent} then writes. --exclude {name} leaves it out."
        )


def _why_not(key: str) -> str | None:
    if key in _NOT_IMPORTED:
        return _NOT_IMPORTED[key]
    if key in (".agents/", ".claude/"):
        return None
    elsewhere = "/" in key and not key.startswith(("memory/", *skills.FOLDERS))
    return folder.hidden(key) or ("no part of OpenClaw's layout" if elsewhere else None)


def _read_file(file: File, options: Options) -> Iterator[Item]:
    match file.key:
        case "soul.md":
            yield from own_files.as_self(file, documents.SOUL, own_files.prose(file))
        case "identity.md":
            yield from _identity(file, options)
        case "agents.md":
            rules, tools = markdown.take_section(own_files.prose(file), "tools")
            yield from own_files.as_self(file, documents.POLICY, rules)
            if tools:
                yield Document(workspace.path_of("TOOLS.md"), f"{tools.strip()}\n", file.name)
        case "tools.md" | "heartbeat.md":
            yield from _checklist(file)
        case "user.md":
            yield from _user(file, options)
        case "memory.md":
            yield from _long_term(file, options)
        case key if not key.startswith("memory/"):
            yield from own_files.as_workspace_file(file)
        case key if key.endswith(folder.MARKDOWN) and not file.is_link:
            yield from notes.read_note(file, options, options.agent)
        case _:
            yield Skip(file.name, "a link" if file.is_link else "not Markdown")


def _identity(file: File, options: Options) -> Iterator[Item]:
    given: dict[str, str] = {}

    def without_hint(field: re.Match[str]) -> str:
        if (label := field[1].casefold()) not in _IDENTITY_LABELS:
            return field[0]
        given[label] = " ".join(re.sub(_HINT, "", field[2]).split())
        if not given[label] or given[label].startswith("data:"):  # An avatar's own bytes.
            return ""
        return f"- **{field[1]}:** {given[label]}\n"

    text = _IDENTITY_FIELD.sub(without_hint, own_files.prose(file))
    if given and not any(given.values()) and "\n## " not in text:
        yield Skip(file.name, _UNFILLED)
        return
    yield from own_files.as_self(file, documents.IDENTITY, text)
    if (name := given.get("name")) and options.agent.casefold() not in name.casefold():
        yield ReadWarning(
            f"{file.name} gives the name {excerpt(name)}; the agent is still {options.agent}."
        )


def _checklist(file: File) -> Iterator[Item]:
    text = own_files.prose(file)
    lines = markdown.COMMENT.sub("", text).split("\n")
    if _RETIRED.match(text):
        yield Skip(file.name, "only a notice that the file is retired")
    elif all(_NO_WORK.fullmatch(line.strip()) for line in lines):
        yield Skip(file.name, "empty, or only comments")
    else:
        name = file.key.removesuffix(".md").upper() + ".md"
        yield Document(workspace.path_of(name), f"{text}\n", file.name)
        if file.key == "heartbeat.md":
            yield ReadWarning(
                f"{file.name} is kept as a note, and schedules nothing. "
                "`heartbeat` in society.toml sets how often the agent wakes."
            )


def _user(file: File, options: Options) -> Iterator[Item]:
    text = markdown.without_site_parts(file.read(limits.MARKDOWN_BYTES))
    passages = list(markdown.passages(text))
    templated = any(passage.kind == "code" and "observed:" in passage.text for passage in passages)
    pending = None
    for passage in passages:
        marks = list(filter(None, map(_OBSERVED.match, passage.comments)))
        if not passage.text or passage.kind == "heading":
            pending = marks[-1] if marks else pending
            continue
        # A mark that trails one bullet belongs to it only if none came before it.
        mark, pending = pending or next(iter(marks), None), marks[-1] if pending and marks else None
        if _NO_VALUE.fullmatch(passage.text) or (mark is None and _is_advice(passage, templated)):
            yield Skip(f"{file.name}:{passage.line}", _UNFILLED)
        else:
            yield from _about_user(file, passage, mark, options)


def _is_advice(passage: Passage, templated: bool) -> bool:
    """Return whether a passage is the template's advice on keeping the file."""
    if templated:  # The newer one does so at the top, around an example of a directive.
        at_the_top = all(heading.level == 1 for heading in passage.headings)
        return at_the_top and not re.match(_LABEL + r" \S", passage.text)
    return passage.kind == "prose" and _OLDER_ADVICE.search(passage.text) is not None


def _about_user(
    file: File, passage: Passage, mark: re.Match[str] | None, options: Options
) -> Iterator[Item]:
    time = date_in(mark[1], options) if mark else None
    over = mark is not None and (mark[2] or "").casefold() == "superseded"
    status = BeliefStatus.SUPERSEDED if over else BeliefStatus.VERIFIED if mark else None
    headings = tuple(heading for heading in passage.headings if heading.level > 1)
    text = re.sub(_HINT, "", passage.text).replace("**", "").strip()
    note = NoteFile(file.name, options.agent, options, "About my user", time)
    for record in note.records(passage._replace(text=text, headings=headings)):
        yield replace(
            record, kind=MemoryKind.SEMANTIC, status=status, evidence=Evidence.TOLD, thread=None
        )


def _long_term(file: File, options: Options) -> Iterator[Item]:
    text = markdown.without_site_parts(file.read(limits.MARKDOWN_BYTES))
    for passage in notes.waking(file, markdown.passages(text)):
        if isinstance(passage, Skip):
            yield passage
            continue
        if any(
            "dream" in path.casefold().partition("-")[0] for path in _SOURCE.findall(passage.text)
        ):
            yield Skip(f"{file.name}:{passage.line}", notes.DREAM)
            continue
        promoted = [h for h in passage.headings if h.text.casefold().startswith(_PROMOTED)]
        time = date_in(promoted[0].text, options) if promoted else None
        headings = tuple(heading for heading in passage.headings if heading not in promoted)
        said = _SOURCE.sub("", passage.text).rstrip(" \n-")
        note = NoteFile(file.name, options.agent, options, time=time)
        for record in note.records(passage._replace(text=said, headings=headings)):
            yield replace(record, kind=MemoryKind.SEMANTIC, thread=None)
