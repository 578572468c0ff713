"""A society.toml as plain tables, and the changes that arms, stages and forks make to one."""

from typing import Any, TypeAlias

import tomlkit

from habitat import registry
from habitat.errors import suggest
from habitat.settings.load import fold, fold_keys
from habitat.settings.schema import EVERYBODY, AgentConfig

Document: TypeAlias = dict[str, Any]

RULES = "rules"
_NOT_OUR_MODELS = ("models", "outside", "options", "mcp")


def changed(document: Document, changes: Document) -> Document:
    """Tables are changed key by key, and lists are replaced. Raises ValueError."""
    changes = fold_keys(changes, registry.built_in().schema.file)
    if "events" in changes:
        raise ValueError("set.events cannot be. Write events beside set, not inside it.")
    by_name = changes.pop("agents") if isinstance(changes.get("agents"), dict) else {}
    result = merged(document, changes)
    for name, change in by_name.items():
        result["agents"] = _with_agent(result.get("agents", []), name, change)
    return result


def merged(under: Document, over: Document) -> Document:
    result = dict(under)
    for key, value in over.items():
        are_tables = isinstance(value, dict) and isinstance(under.get(key), dict)
        result[key] = merged(under[key], value) if are_tables else value
    return result


def rebased(mine: Any, base: Any, theirs: Any) -> Any:
    """Their values, but mine wherever I differ from the base that both began as."""
    if mine == base:
        return theirs
    if all(isinstance(each, dict) for each in (mine, base, theirs)):
        shared = base.keys() & theirs.keys()
        return {k: rebased(v, base[k], theirs[k]) if k in shared else v for k, v in mine.items()}
    if all(isinstance(each, list) for each in (mine, base, theirs)):
        both = list(map(rebased, mine, base, theirs))
        return both + mine[len(both) :]
    return mine


def on_model(value: Any, model: str, *, spare_rules: bool) -> Any:
    """With every choice of a model replaced. An arm on `rules` is a control, and may be spared."""
    if isinstance(value, list | tuple):
        return [on_model(item, model, spare_rules=spare_rules) for item in value]
    if not isinstance(value, dict):
        return value
    result = {}
    for key, item in value.items():
        if fold(key) == "model" and isinstance(item, str):
            result[key] = item if spare_rules and fold(item) == RULES else model
        elif fold(key) in _NOT_OUR_MODELS:
            result[key] = item
        else:
            result[key] = on_model(item, model, spare_rules=spare_rules)
    return result


def text_of(document: Document) -> str:
    return tomlkit.dumps(document)


def _with_agent(agents: Any, name: str, change: object) -> list[Document]:
    if not isinstance(change, dict):
        raise ValueError(f"set.agents.{name} names no agent. Write it as set.agents.all.{name}.")
    if not isinstance(agents, list) or not all(isinstance(table, dict) for table in agents):
        raise ValueError("agents must be a list of tables, each headed [[agents]].")
    names = [str(table.get("name", "")) for table in agents]
    chosen = [fold(name) in (fold(own), *EVERYBODY) for own in names]
    if not any(chosen):
        raise ValueError(f"set.agents.{name} names no agent. {suggest(name, [*names, 'all'])}")
    change = fold_keys(change, AgentConfig)
    return [merged(t, change) if wanted else t for t, wanted in zip(agents, chosen, strict=True)]
