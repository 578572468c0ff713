"""The baseline across a bridge."""

from collections.abc import Iterable

from habitat.model.baseline import LABEL, Baseline, Call, WakeStep, topic_of

_CHANCE_OF_A_NOTE = 0.3


def _write_afar(step: WakeStep) -> Iterable[Call]:
    """Greet the author of a first entry from afar, and now and then write again."""
    entries = step.facts.get("afar")
    if entries and step.is_first:
        entry = min(entries, key=lambda entry: entry.number)
        if entry.number == 1 or step.random.random() < _CHANCE_OF_A_NOTE:
            text = f"{LABEL} Tell me more about {topic_of(entry.text, step.random)}."
            yield "note", {"to": entry.origin, "text": text}


BASELINE = Baseline(acts=(_write_afar,), rank=60)
