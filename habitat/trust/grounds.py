"""What a quiet wake would have to go on. It is never told what was held, so without grounds
that lead to no stranger it could decide nothing, and would be paid for in vain."""

from habitat.agent import shown
from habitat.agent.draft import Draft
from habitat.records import documents, messages, talk
from habitat.records.messages import Message


def trusted_messages(draft: Draft) -> list[Message]:
    """Return this wake's new notes and mentions that lead to no stranger."""
    store, name, distrust = draft.agent.store, draft.agent.name, draft.exposure.distrust
    numbers = messages.cited(source for line in draft.lines for source in line.sources)
    found = (messages.find(store, number) for number in dict.fromkeys(numbers))
    return [
        message
        for message in filter(None, found)
        if _is_for(draft, name, message) and not distrust.of_text(message.origin, [message.source])
    ]


def _is_for(draft: Draft, name: str, message: Message) -> bool:
    said = talk.find(draft.agent.store, message.id)
    return name in said.mentions if said else message.recipient == name


def exist(draft: Draft) -> bool:
    """Whether the act may have come from a trusted message, standing notes, or its own record."""
    standing_notes = (draft.read(documents.WORKING_MEMORY) or "").strip()
    entries = [entry.id for entry in draft.shown(shown.JOURNAL)]
    is_record_whole = not draft.exposure.distrust.of_text("", entries)
    return bool(is_record_whole or standing_notes or trusted_messages(draft))
