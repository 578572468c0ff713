"""Every command, argument and option, as typer has them."""

from collections.abc import Iterator
from enum import Enum
from itertools import groupby
from typing import Any, Literal, get_args, get_origin

import typer

from society.cli.app import build, declared
from tools.reference.markdown import bounds, link_to, one_line, table

_EXPLAINED_AT_THE_TOP = ("The society's folder.", "Print JSON and nothing else.")


def paragraphs() -> Iterator[str]:
    root = typer.main.get_command(build())
    topics = _by_topic(root)
    yield "## Index"
    yield table(
        ("Topic", "Commands"),
        ((topic, ", ".join(link_to(f"`{name}`") for name in each)) for topic, each in topics),
    )
    yield table(
        ("With no command", "Does"),
        ((f"`{o.opts[0]}`", _meaning("society", o)) for o in root.params),
    )
    for topic, commands in topics:
        yield f"## {topic}"
        for name, command in commands.items():
            yield f"### `{name}`"
            yield from _described(f"society {name}", command)


def _shown(group: Any) -> dict[str, Any]:
    return {name: each for name, each in getattr(group, "commands", {}).items() if not each.hidden}


def _by_topic(root: Any) -> list[tuple[str, dict[str, Any]]]:
    return [
        (topic.value, {each.name: root.commands[each.name] for each in commands})
        for topic, commands in groupby(declared(), lambda each: each.topic)
    ]


def _described(path: str, command: Any) -> Iterator[str]:
    if not command.help:
        raise LookupError(f"`{path}` has no docstring.")
    about = map(one_line, command.help.split("\n\n"))
    if inner := _shown(command):
        yield from about
        for name, each in inner.items():
            yield f"#### `{path.removeprefix('society ')} {name}`"
            yield from _described(f"{path} {name}", each)
        return
    parameters = [each for each in command.params if not each.hidden]
    yield f"**`{' '.join([path, *_usage(parameters)])}`**"
    yield from about
    rows = [
        (f"`{_spelling(each)}`", _meaning(path, each))
        for each in parameters
        if each.help not in _EXPLAINED_AT_THE_TOP and (each.help or _is_option(each))
    ]
    if rows:
        yield table(("Takes", "Meaning"), rows)


def _usage(parameters: list[Any]) -> Iterator[str]:
    yield from (_spelling(each) for each in parameters if not _is_option(each))
    options = [each.opts[0] for each in parameters if _is_option(each)]
    if "--json" in options:
        yield "[--json]"
    if set(options) - {"--json"}:
        yield "[OPTIONS]"


def _is_option(parameter: Any) -> bool:
    return bool(parameter.param_type_name == "option")


def _spelling(parameter: Any) -> str:
    if not _is_option(parameter):
        return str(parameter.metavar or parameter.name.upper())
    names = ", ".join([*parameter.opts, *parameter.secondary_opts])
    return names if parameter.is_flag else f"{names} {parameter.metavar or _value(parameter)}"


def _value(option: Any) -> str:
    kind = option.type_descriptor.annotation
    if get_origin(kind) is Literal:
        return "|".join(get_args(kind))
    if isinstance(kind, type) and issubclass(kind, Enum):
        return "|".join(member.value for member in kind)
    return "N" if kind in (int, float) else "TEXT"


def _meaning(path: str, parameter: Any) -> str:
    if not parameter.help:
        raise LookupError(f"{parameter.opts[0]} of `{path}` has no help.")
    sentences = [parameter.help]
    default = getattr(parameter.default, "value", parameter.default)
    if default and "Default" not in sentences[0]:
        sentences.append(f"Default: `{default}`.")
    if limits := bounds(parameter.min, parameter.max):
        sentences.append(f"{limits.capitalize()}.")
    return " ".join(sentences)
