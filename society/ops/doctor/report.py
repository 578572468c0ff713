"""The rehearsal from start to end, told as plain text that can be pasted into a bug report."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from actors.real_clock import RealClock
from actors.time import SECOND, spell
from habitat.feature import Finding
from habitat.home import homes
from habitat.model.protocol import Engine
from habitat.money.ledger import dollars
from habitat.secrets import Scrubber
from habitat.settings.load import Config
from habitat.settings.models import ModelConfig
from habitat.text import to_json
from society.models.engines import open_engines
from society.ops.doctor import capture, verdicts
from society.ops.doctor.sending import Rehearsal, SentSample
from society.ops.doctor.verdicts import Verdict
from society.runtime.versions import versions

_VERSIONS = ("society", "source", "python", "machine", "anthropic", "openai", "google-genai")
_INDENT = " " * 11


class RequestRow(NamedTuple):
    """One request. Its figures are of all its attempts."""

    model: str
    request: str
    verdict: Verdict
    remarks: list[str]
    cures: list[str]
    attempts: int
    input_tokens: int
    output_tokens: int
    cache_write_tokens: int
    cache_read_tokens: int
    seconds: float
    micro_usd: int

    def as_finding(self) -> Finding:
        """Requests that fail alike give the same words, so that they are told once."""
        if self.verdict is Verdict.FAILED:
            told = [f"{self.model}:", self.remarks[-1], *self.cures[-1:]]
            return Finding("error", "call", " ".join(told))
        told = [f"{self.model}, {self.request}: {self.verdict}.", *self.remarks]
        return Finding(
            "ok" if self.verdict is Verdict.WORKED else "warning", "call", " ".join(told)
        )


async def rehearse(home: Path, say: Callable[[str], None]) -> list[RequestRow]:
    """`say` is given each line as soon as it is known, and the cost before anything is spent."""
    config = homes.load_config(home, runs_plugins=True)
    keys, in_use = homes.find_secrets(config), config.models_in_use()
    if all(model.provider == "rules" for model in in_use.values()):
        say("There is nothing to rehearse: `rules` calls no model.")
        return []
    scrubber, rows = Scrubber([*keys.values(), *_personas(config)]), []
    rooted = {name: model.rooted(home) for name, model in in_use.items()}
    async with open_engines(rooted, keys, RealClock(), config) as engines:
        heard = await capture.samples(home, config, engines)
        rehearsals = [
            Rehearsal(home, config, engine, own)
            for name, engine in engines.items()
            if in_use[name].provider != "rules" and (own := [s for s in heard if s.model == name])
        ]
        requests = sum(len(each.planned) for each in rehearsals)
        most = dollars(sum(each.ceiling for each in rehearsals))
        say(f"A rehearsal of {requests} requests. It costs {most} at most, under the caps.")
        say(", ".join(f"{name} {versions()[name]}" for name in _VERSIONS if name in versions()))
        for rehearsal in rehearsals:
            say("")
            for line in _heading(rehearsal.engine, in_use[rehearsal.engine.name]):
                say(scrubber.text(line))
            told: set[str] = set()
            async for trial in rehearsal.trials():
                rows.append(row := _row(trial, rehearsal.engine, scrubber))
                for line in _lines(row, told):
                    say(line)
    counts = Counter(row.verdict for row in rows)
    tally = [f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict]]
    say("")
    spent = dollars(sum(row.micro_usd for row in rows))
    say(f"{', '.join(tally) or 'Nothing was sent'}. It cost {spent}.")
    return rows


def _personas(config: Config) -> set[str]:
    """A server's refusal may quote the prompt."""
    texts = {t for a in config.agents.values() for t in (a.spine, a.soul, a.identity, a.policy)}
    return {line.strip() for text in texts for line in text.splitlines()}


def _heading(engine: Engine, model: ModelConfig) -> Iterator[str]:
    where = f" at {model.address}" if model.has_server else ""
    yield f"{engine.name}: provider {model.provider}, model {model.model or 'the default'}{where}"
    given = model.model_fields_set - {"provider", "model", "base_url"}
    if settings := [_setting(key, value) for key, value in model if key in given]:
        yield f"  settings: {', '.join(settings)}"
    yield (
        f"  tokens: {engine.context_tokens:,} of context, {engine.prompt_tokens:,} for a prompt, "
        f"{engine.max_output_tokens:,} for a reply, {engine.thinking_tokens:,} to think in "
        f"(at most {engine.most_thinking_tokens:,})"
    )


def _setting(key: str, value: Any) -> str:
    if isinstance(value, Mapping):  # People do put secrets among headers and extra fields.
        return f"{key} = {{{', '.join(f'{name} = …' for name in value)}}}"
    if key.endswith("_price"):
        return f"{key} = {dollars(value)}"
    return (
        f"{key} = {spell(value) if key in ('timeout', 'latency', 'patience') else to_json(value)}"
    )


def _row(trial: SentSample, engine: Engine, scrubber: Scrubber) -> RequestRow:
    request, bills = trial.sample.request, [attempt.bill for attempt in trial.attempts]
    used = [bill.usage for bill in bills if bill.usage is not None]
    label = request.purpose
    if request.tools:
        about = "its next step" if request.turns else f"{len(request.tools)} tools"
        label = f"{label} ({trial.sample.agent}, {about})"
    return RequestRow(
        model=engine.name,
        request=label,
        verdict=verdicts.overall(trial.remarks),
        remarks=[scrubber.text(remark.text) for remark in trial.remarks if remark.text],
        cures=list(dict.fromkeys(remark.cure for remark in trial.remarks if remark.cure)),
        attempts=len(bills),
        input_tokens=sum(usage.input for usage in used),
        output_tokens=sum(usage.output for usage in used),
        cache_write_tokens=sum(usage.cache_write + usage.cache_write_long for usage in used),
        cache_read_tokens=sum(usage.cache_read for usage in used),
        seconds=round(trial.time / SECOND, 1),
        micro_usd=sum(bill.micro_usd for bill in bills) * engine.paid,
    )


def _lines(row: RequestRow, told: set[str]) -> Iterator[str]:
    """A cure is given once for each model."""
    figures = (
        f": {row.input_tokens:,} in, {row.output_tokens:,} out; "
        f"cache {row.cache_write_tokens:,} written, {row.cache_read_tokens:,} read; "
        f"{row.seconds} s; {dollars(row.micro_usd)}"
    )
    tries = f"; {row.attempts} tries" if row.attempts > 1 else ""
    yield f"  {row.verdict:<8} {row.request}{figures if row.attempts else ''}{tries}"
    yield from (_INDENT + remark for remark in row.remarks)
    yield from (f"{_INDENT}Cure: {cure}" for cure in row.cures if cure not in told)
    told.update(row.cures)
