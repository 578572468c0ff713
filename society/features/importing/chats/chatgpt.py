"""ChatGPT's export. A conversation is a tree, of which its owner sees one branch."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from society.features.importing import json_rows, parts
from society.features.importing.chats import turns
from society.features.importing.chats.turns import Turn, fields_of, objects_in
from society.features.importing.folder import File
from society.features.importing.items import Options, Skip

_SPEAKERS = {"user": turns.USER, "assistant": "ChatGPT"}
_NOT_SAID = {
    "thoughts": parts.THINKING,
    "reasoning_recap": parts.THINKING,
    "user_editable_context": "custom instructions",
    "model_editable_context": turns.HIDDEN,
}
# Names, links and citations are written into a reply between private-use characters.
_MARKUP = re.compile("\ue200([^\ue200-\ue202]*)\ue202?([^\ue200\ue201]*)\ue201")
_OLDER_MARKUP = re.compile("【[\\d:]+†[^【】]*】|[\ue203\ue204\ue206]")


def is_one(value: object) -> bool:
    nodes = fields_of(fields_of(value).get("mapping")).values()
    return any("author" in fields_of(fields_of(node).get("message")) for node in nodes)


def read(file: File, options: Options, left_out: Counter[str]) -> Iterator[Turn | Skip]:
    for place, value in json_rows.of_export(file):
        conversation = fields_of(value)
        if not isinstance(mapping := conversation.get("mapping"), dict):
            yield Skip(place, "not a ChatGPT conversation")
            continue
        nodes = {id_: fields_of(node) for id_, node in mapping.items()}
        shown = _shown(nodes, str(conversation.get("current_node")))
        others = nodes.keys() - set(shown)
        left_out[turns.OTHER_BRANCHES] += sum(bool(nodes[id_].get("message")) for id_ in others)
        for id_ in shown:
            if not (message := fields_of(nodes[id_].get("message"))):
                continue
            role = str(fields_of(message.get("author")).get("role"))
            if why := _why_not(message, role):
                left_out[why] += 1
                continue
            text = _text(message, role, left_out)
            yield Turn(id_, message.get("create_time"), _SPEAKERS[role], text, place)


def _shown(nodes: dict[str, dict[str, Any]], current: str) -> list[str]:
    """Return the branch that was open, or else the one that was written to last."""

    def written(id_: str) -> float:
        time = fields_of(nodes[id_].get("message")).get("create_time")
        return time if isinstance(time, int | float) else 0

    parents = {id_: str(node.get("parent")) for id_, node in nodes.items()}
    if current not in nodes:
        inner = set(parents.values())
        current = max((id_ for id_ in reversed(nodes) if id_ not in inner), key=written, default="")
    return turns.branch(parents, current)


def _why_not(message: dict[str, Any], role: str) -> str | None:
    recipient = str(message.get("recipient") or "all")
    if why := _NOT_SAID.get(str(fields_of(message.get("content")).get("content_type"))):
        return why
    if recipient.startswith("canmore"):
        return "canvas documents"
    if role == "tool" or recipient != "all":
        return parts.TOOLS
    hidden = fields_of(message.get("metadata")).get("is_visually_hidden_from_conversation")
    return turns.HIDDEN if hidden or role not in _SPEAKERS else None


def _text(message: dict[str, Any], role: str, left_out: Counter[str]) -> str:
    content, metadata = message.get("content"), fields_of(message.get("metadata"))
    pictures = left_out[parts.MEDIA]
    if isinstance(listed := fields_of(content).get("parts"), list):
        text = "\n".join(filter(None, (parts.join(part, left_out) for part in listed)))
    else:
        text = parts.join(content, left_out)
    attached = len(objects_in(metadata.get("attachments")))  # The pictures are listed again.
    left_out[parts.MEDIA] = max(left_out[parts.MEDIA], pictures + attached)
    if role != "assistant":
        return text
    references = objects_in(metadata.get("content_references"))
    shown_as = {str(each.get("matched_text")): each.get("alt") for each in references}
    text = _MARKUP.sub(lambda found: _spelled(found, shown_as.get(found[0]), left_out), text)
    return _OLDER_MARKUP.sub("", text)


def _spelled(markup: re.Match[str], alt: object, left_out: Counter[str]) -> str:
    """Return what the owner saw in place of the markup. A name is part of its sentence."""
    kind, arguments = markup[1], markup[2].split("\ue202")
    if isinstance(alt, str) and alt:
        return alt
    if kind.endswith("cite"):
        return ""
    if kind.endswith("entity"):
        try:
            match json_rows.parse(arguments[0]):
                case [_, str(name), *_]:
                    return name
        except ValueError:
            pass  # The bare name.
        return arguments[0]
    if kind in ("url", "link", "link_title", "video"):
        address = arguments[-1] if len(arguments) > 1 and "://" in arguments[-1] else ""
        return f"{arguments[0]} ({address})" if address else arguments[0]
    left_out["widgets in replies"] += 1
    return f"[{kind}]"
