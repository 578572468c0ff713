"""Fitting a request to a model: what it has refused, and how much room its thinking takes."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from habitat.model.protocol import (
    REPLY_LIMITS,
    Block,
    Concession,
    Engine,
    Reply,
    Request,
    schema_json,
)
from habitat.store.db import Db, Txn
from habitat.store.state import Slot
from habitat.text import estimate_tokens

INPUT = "adaptation"
"""The kind of input by which another process passes on what it has learned."""

_LEAST_ROOM, _FIRST_ROOM = 1_024, 8_000
_GROWTH = 4
"""Each step is learned from a reply that was billed and lost, so there are few."""
_LESS_EFFORT = 2
_IN_THE_PROMPT = {Concession.EMULATED_TOOLS, Concession.JSON_OBJECT, Concession.SCHEMA_IN_PROMPT}
_CONCESSION_BYTES = 1_000
"""The instructions with which an adapter puts tools or a schema into the prompt."""
_LIMIT = "Your answer is cut off after {tokens:,} tokens, about {words:,} words. Stay well within."
_SHORTER = "Your last answer was cut off at {tokens:,} tokens, and lost. Give a much shorter one."


class Adaptation(NamedTuple):
    """What has been learned about one model. It only grows, until a rehearsal replaces it."""

    identity: str = ""
    concessions: tuple[Concession, ...] = ()
    thinking_tokens: int = 0
    less_effort: int = 0

    def of(self, identity: str) -> "Adaptation":
        """Return this adaptation, or a blank one if another model has since been given the name."""
        return self if identity == self.identity else Adaptation(identity)

    def merged(self, newer: "Adaptation") -> "Adaptation":
        older = self.of(newer.identity)
        return Adaptation(
            newer.identity,
            tuple(sorted({*older.concessions, *newer.concessions})),
            max(older.thinking_tokens, newer.thinking_tokens),
            max(older.less_effort, newer.less_effort),
        )

    def since(self, older: "Adaptation") -> list[str]:
        """Each change, as the end of the sentence "From now on, …"."""
        older = older.of(self.identity)
        changes = [each.value for each in self.concessions if each not in older.concessions]
        if self.thinking_tokens > older.thinking_tokens:
            changes.append(f"it has up to {self.thinking_tokens:,} tokens to think in")
        if self.less_effort > older.less_effort:
            changes.append("it is asked for less effort, where it has such a setting")
        return changes


_ADAPTATION = Slot[Adaptation]("adaptation", Adaptation, Adaptation())


def stored(db: Db, model: str) -> Adaptation:
    return _ADAPTATION.get(db, f"model {model}")


def store(txn: Txn, model: str, learned: Adaptation) -> None:
    _ADAPTATION.set(txn, f"model {model}", stored(txn, model).merged(learned))


def as_input(model: str, learned: Adaptation, *, replaces: bool = False) -> dict[str, Any]:
    return {"model": model, "learned": learned, "replaces": replaces}


def take_in(txn: Txn, payload: Mapping[str, Any]) -> str:
    model = payload["model"]
    _ADAPTATION.set(txn, f"model {model}", _after(stored(txn, model), payload))
    return f"What was learned about {model} is remembered."


def stored_or_waiting(db: Db, model: str) -> Adaptation:
    """Return a model's adaptation, with the inputs that no daemon has applied yet."""
    known = stored(db, model)
    waiting = "SELECT payload FROM inputs WHERE kind = ? AND txn IS NULL ORDER BY id"
    for payload in (json.loads(text) for (text,) in db.rows(waiting, INPUT)):
        if payload["model"] == model:
            known = _after(known, payload)
    return known


def _after(known: Adaptation, payload: Mapping[str, Any]) -> Adaptation:
    identity, concessions, *numbers = payload["learned"]
    learned = Adaptation(identity, tuple(map(Concession, concessions)), *map(int, numbers))
    return learned if payload.get("replaces") else known.merged(learned)


def fitted(request: Request, engine: Engine, known: Adaptation) -> Request:
    """Return the request as it is sent. Thrift never cuts its thinking tokens."""
    if request.schema is not None and not engine.small:
        tokens = request.max_output_tokens
        limit = Block("limit", (_LIMIT.format(tokens=tokens, words=tokens // 2),))
        request = replace(request, stable=(*request.stable, limit))
    room = _room(request, engine, known)
    if not (room or known.concessions or known.less_effort):
        return request
    return replace(
        request,
        thinking_tokens=room,
        concessions=frozenset(known.concessions),
        thrift=request.thrift + known.less_effort,
        # Emulated calls are held to each tool's own schema.
        folds_tools=request.folds_tools and Concession.EMULATED_TOOLS not in known.concessions,
    )


def worst_input_tokens(sent: Request, engine: Engine) -> int:
    """Return an upper bound on input tokens: one a byte, and any schema that is sent twice."""
    tokens = sent.size_bytes + engine.margin_tokens
    if sent.concessions & _IN_THE_PROMPT:
        shapes = "".join(sent.tools_json) + (schema_json(sent.schema) if sent.schema else "")
        tokens += len(shapes.encode()) + _CONCESSION_BYTES
    return tokens


def worst_cached_long(sent: Request, engine: Engine) -> int:
    """Return an upper bound on the tokens that come before the request's messages."""
    if not engine.caches_long:
        return 0
    return worst_input_tokens(replace(sent, fresh=(), turns=()), engine)


def was_eaten_by_thinking(sent: Request, cut: Reply) -> bool:
    """Return whether a cut reply spent most of its tokens on thinking."""
    text = cut.text.rpartition("</think>")[2].partition("<think>")[0].strip()
    said = estimate_tokens(text + "".join(call.arguments for call in cut.calls))
    billed = sent.billable_tokens if cut.usage is None else cut.usage.output
    return not said or (said < sent.max_output_tokens and billed > 2 * said + 100)


def with_more_room(sent: Request, engine: Engine, known: Adaptation) -> Adaptation | None:
    """Return an adaptation with more thinking tokens than `sent` had, or None at the limit."""
    if not sent.concessions.isdisjoint(REPLY_LIMITS):
        return None
    if _room(sent, engine, known) > sent.thinking_tokens:
        return known
    most = engine.most_thinking_tokens
    if _most_room(sent, engine) > most:  # Thrift may shorten the reply further.
        most += engine.max_output_tokens
    wanted = min(max(_GROWTH * sent.thinking_tokens, _FIRST_ROOM), most)
    grown = known._replace(thinking_tokens=wanted)
    return grown if _room(sent, engine, grown) > sent.thinking_tokens else None


def with_less_effort(known: Adaptation) -> Adaptation:
    can_help = Concession.OWN_THINKING not in known.concessions
    return known._replace(less_effort=_LESS_EFFORT) if can_help else known


def asked_to_be_short(request: Request) -> Request:
    """Return the request with a final remark that asks for a shorter reply."""
    remark = _SHORTER.format(tokens=request.max_output_tokens)
    if not request.turns:
        return replace(request, fresh=(*request.fresh, Block("correction", (remark,))))
    *earlier, last = request.turns
    last = replace(last, remark=f"{last.remark}\n{remark}".lstrip())
    return replace(request, turns=(*earlier, last))


def _most_room(request: Request, engine: Engine) -> int:
    """Return the most thinking tokens, with those that a shortened reply leaves unused."""
    left = 0 if engine.small else max(engine.max_output_tokens - request.max_output_tokens, 0)
    return engine.most_thinking_tokens + left


def _room(request: Request, engine: Engine, known: Adaptation) -> int:
    """Return the thinking tokens to ask for: within the context, and none for an embedding."""
    if not (engine.thinking_tokens or known.thinking_tokens):
        return 0
    room = max(engine.thinking_tokens, min(known.thinking_tokens, _most_room(request, engine)))
    if not (room and request.max_output_tokens):
        return 0
    taken = request.size_bytes // 3 + engine.margin_tokens + request.max_output_tokens
    return max(min(room, engine.context_tokens - taken), min(engine.thinking_tokens, _LEAST_ROOM))
