"""Every table of `society export`, with its fields."""

from collections.abc import Iterator

from habitat.home.exports import TABLES
from tools.reference.markdown import codes, table

ROWS = {
    "[Life](life.md)": {
        "journal": "An entry, with an id like `Ada#12`",
        "wakes": "A wake, finished or not",
        "actions": "A tool call, with its result",
        "messages": "A note, or a message in a [channel](channels.md)",
        "dreams": "A dream",
        "selves": "A version of SOUL, IDENTITY or POLICY",
        "files": "A version of any other file",
        "goals": "A report of progress",
        "events": "A birth, a death, an alert, or a planned or operator's change",
        "pulses": "An actor's turn",
    },
    "[Money](money.md)": {
        "ledger": "A posting. An agent's sum to its balance; `agent` is null for the society's",
        "calls": "One attempt at a model. Its tokens are 0 if the provider reported none",
        "transcripts": "That attempt's prompt, by section, and its reply",
    },
    "[Memory](memory.md) and [learning](learning.md)": {
        "beliefs": "A memory as it stands",
        "episodes": "An act, its outcome and the critic's appraisal",
        "lessons": "What the critic drew from episodes",
        "suggestions": "A change to the self that was put to the agent",
        "remarks": "Word of a rut, or an offer of something untried",
        "drives": "A reading of the homeostat",
    },
    "[Gates](judgement.md) and [governance](governance.md)": {
        "submissions": "A piece of work at a gate",
        "opinions": "A self-check, a prediction or a verdict on it",
        "hunches": "A rule about a judge",
        "inbox": "An item for the operator",
        "votes": "A vote on a proposed rule",
        "wishes": "A wish for a skill",
    },
    "[Worlds](island.md) and [outside minds](outside-minds.md)": {
        "world_inputs": "What a player sent to a world",
        "world_events": "A result, a word said, or something that happened there",
        "world_frames": "The poses at one tick",
        "outside": "A part of an outside mind's transcript",
    },
    "[Strangers](trust.md), [works](works.md) and [earnings](earning.md)": {
        "contacts": "A level of trust in a contact",
        "warnings": "An agent's warning about a contact",
        "exposures": "Distrusted text that a wake has read",
        "items": "An item of a [feed](web.md), or a webhook's message",
        "works": "A version of a published work",
        "payments": "A payment or a refund from outside",
        "bounties": "A reward on offer",
        "claims": "A claim on one",
    },
    "[Other homes](kin.md)": {
        "vouches": "A signature on a peer's journal",
        "far_entries": "A journal entry from across the bridge",
    },
}


def paragraphs() -> Iterator[str]:
    if missing := TABLES.keys() - {name for rows in ROWS.values() for name in rows}:
        raise LookupError(f"Say in {__name__} what a row is of: {', '.join(sorted(missing))}.")
    for topic, rows in ROWS.items():
        yield f"## {topic}"
        yield table(
            ("Table", "A row is", "Fields"),
            ((f"`{name}`", meaning, codes(TABLES[name].fields)) for name, meaning in rows.items()),
        )
