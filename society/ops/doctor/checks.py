"""`society doctor`: whether a home can run here, and how to mend it if not."""

import os
import shutil
import socket
from collections.abc import Iterator, Mapping
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit

from actors.real_clock import system_time
from habitat import registry, secrets
from habitat.errors import BadInput, suggest
from habitat.feature import Finding
from habitat.home import homes, recording, roster
from habitat.home.reach import require_a_cap
from habitat.model.protocol import Engine
from habitat.money.caps import real_spend
from habitat.money.ledger import dollars
from habitat.records.life import BLOCKED
from habitat.settings.load import Config
from habitat.settings.models import ModelConfig
from habitat.store.db import Db
from society.models.engines import describe, key_for
from society.models.local import weights
from society.models.rules import Rules
from society.runtime.config_warnings import warnings_about
from society_launcher import namesakes

_LOW_DISK, _NO_DISK = 2 * 10**9, 50 * 10**6
_CONNECT_SECONDS = 3
_USUAL_REQUEST_BYTES = 8_000


def examine(home: Path) -> list[Finding]:
    try:
        config = homes.load_config(home, runs_plugins=True)
        recording.refuse_calls(home, config.models_in_use())
        with homes.snapshot(home) as db:
            roster.check_fit(db, config)
            obstacles = list(_obstacles(db, config))
    except BadInput as problem:
        return [Finding("error", "config", line) for line in str(problem).splitlines()]
    keys = homes.find_secrets(config)
    clock = config.file.society.clock
    agents = "1 agent" if len(config.agents) == 1 else f"{len(config.agents):,} agents"
    findings = [Finding("ok", "config", f"{agents} on the {clock} clock.")]
    for name, model in config.models_in_use().items():
        findings += _model(name, model.rooted(home), config, keys)
    try:
        require_a_cap(config)
    except BadInput as problem:
        findings.append(Finding("error", "budget", str(problem)))
    findings += [Finding("warning", "config", warning) for warning in warnings_about(config)]
    findings += [*obstacles, *_overrides(home), *_disk(home)]
    findings += [Finding("warning", "names", told) for told in namesakes()]
    for feature in registry.of(config):
        findings += feature.diagnose(home, config, keys)
    scrubber = secrets.Scrubber(keys.values())
    return [finding._replace(text=scrubber.text(finding.text)) for finding in findings]


def _model(
    name: str, model: ModelConfig, config: Config, keys: Mapping[str, str]
) -> Iterator[Finding]:
    try:
        yield from _price(describe(name, model, Rules()), config)
    except BadInput as problem:
        yield Finding("error", "price", str(problem))
    try:
        if (key := key_for(name, model, keys)) and len(key) < secrets.SHORTEST:
            short = (
                f"{model.key_name} is too short to be told from other text, so it is not hidden."
            )
            yield Finding("warning", "key", short)
        elif key:
            yield Finding("ok", "key", f"{model.key_name} is set. --call would try it.")
    except BadInput as problem:
        yield Finding("error", "key", str(problem))
    if model.provider == "local":
        if path := weights.cached(model):
            yield Finding("ok", "model", f"{name} is on disk: {path}")
        elif (model.model or "").lower().endswith(".gguf"):
            yield Finding("error", "model", f"{model.model} is not there. Mend its path.")
        else:
            yield Finding("warning", "model", f"{name} is not on disk. The first run downloads it.")
    elif model.base_url is not None:
        yield _server(name, model.address)


def _price(engine: Engine, config: Config) -> Iterator[Finding]:
    price = engine.price_at(system_time())
    rates = (
        f"{dollars(price.base.input)} in and {dollars(price.base.output)} out, per million tokens"
    )
    yield Finding("ok", "price", f"{engine.name}: {rates}{'' if engine.paid else ', nominal'}.")
    held = price.worst_micro_usd(
        _USUAL_REQUEST_BYTES + engine.margin_tokens, engine.max_output_tokens
    )
    budget = config.file.budget
    users = [agent.budget for agent in config.agents.values() if agent.model == engine.name]
    limits = {key: [getattr(own, key) for own in users] for key in ("wake_cap", "agent_daily_cap")}
    limits |= {"daily_cap": [budget.daily_cap], "total_cap": [budget.total_cap]}
    for key, values in {
        "seed": [own.seed for own in users],
        **(limits if engine.paid else {}),
    }.items():
        if any(value is not None and value < held for value in values):
            told = f"One call to {engine.name} reserves about {dollars(held)}, more than {key}."
            yield Finding("warning", "budget", f"{told} Raise that, or lower max_output_tokens.")


def _server(name: str, address: str) -> Finding:
    parts = urlsplit(address)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    try:
        socket.create_connection((parts.hostname, port), _CONNECT_SECONDS).close()
    except OSError as error:
        why = error.strerror or "no answer"
        return Finding("error", "model", f"{name}: {address}: {why}. Start it, or mend base_url.")
    return Finding("ok", "model", f"{name}: a server listens at {address}.")


def _obstacles(db: Db, config: Config) -> Iterator[Finding]:
    """What paused agents in the last run, as far as it may still."""
    cap, spent = config.file.budget.total_cap, real_spend(db)
    if cap is not None and spent:
        told = f"{dollars(spent)} of the total_cap of {dollars(cap)} is spent."
        yield (
            Finding("error", "budget", f"{told} Raise it.")
            if spent >= cap
            else Finding("ok", "budget", told)
        )
    blocks = (BLOCKED.get(db, name) for name in config.agents)
    for why in dict.fromkeys(blocked.why for blocked in blocks if blocked):
        yield Finding("warning", "last run", why)


def _overrides(home: Path) -> Iterator[Finding]:
    packages = (Path(str(files(package))) for package in ("society", "dreams", "habitat"))
    known = sorted(path.name for root in packages for path in root.glob("**/prompts/*.md"))
    for path in sorted([*home.glob("prompts/[!.]*"), *home.glob("agents/*/prompts/[!.]*")]):
        if path.name not in known:
            told = f"{path.relative_to(home)} overrides nothing. {suggest(path.name, known)}"
            yield Finding("warning", "prompts", told)


def _disk(home: Path) -> Iterator[Finding]:
    free = shutil.disk_usage(home).free
    if not os.access(home, os.W_OK):
        yield Finding("error", "disk", f"You may not write to {home}. Mend its owner or its mode.")
    elif free < _LOW_DISK:
        told = f"Only {free / 10**6:,.0f} MB are free. Make room."
        yield Finding("error" if free < _NO_DISK else "warning", "disk", told)
    else:
        yield Finding("ok", "disk", f"{free / 10**9:,.0f} GB are free.")
