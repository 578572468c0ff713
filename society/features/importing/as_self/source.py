"""A transcript as an import in which one speaker's words are the agent's own."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from habitat.errors import BadInput, suggest
from habitat.memory.records import ImportedRecord
from habitat.settings.load import fold
from society.features.importing import foreign
from society.features.importing.as_self import interview, portrait
from society.features.importing.chats.turns import USER
from society.features.importing.choices import Format
from society.features.importing.folder import File
from society.features.importing.formats import ImportSource, open_source
from society.features.importing.items import Document, Item, Options, ReadWarning, tidy

MOST_TURNS = 100_000
_CLEAR_SHARE = 2 / 3
_WITH_AN_ASSISTANT = (Format.CHATGPT, Format.CLAUDE)
_TRANSCRIPTS = (Format.JSONL, Format.CSV, Format.TELEGRAM, *_WITH_AN_ASSISTANT)


def open_as_self(
    speaker: str | None, path: Path, options: Options, format: Format | None
) -> ImportSource:
    file = File(path, tidy(path.name))
    if format in (None, Format.NOTES) and path.is_file() and _is_plain_text(file):
        if format is None:
            foreign.check_file(file)
        source = ImportSource(Format.NOTES, interview.read(file))
    elif (source := open_source(path, options, format)).format not in _TRANSCRIPTS:
        raise BadInput(
            f"{path} reads as {source.format}, and --as-self needs an interview or a transcript: "
            "plain text, JSON Lines, CSV or a chat export."
        )
    if speaker is None and source.format in _WITH_AN_ASSISTANT:
        speaker = USER  # The assistant talks most, and it is not who is meant.
    if len(items := list(islice(source.items, MOST_TURNS + 1))) > MOST_TURNS:
        raise BadInput(f"--as-self reads up to {MOST_TURNS:,} turns. Give it a part of {path}.")
    return ImportSource(source.format, _seeded(items, speaker, options.agent, file.name))


def _is_plain_text(file: File) -> bool:
    return file.key.endswith(interview.SUFFIXES) and not file.start().lstrip().startswith("{")


def _seeded(items: Sequence[Item], wanted: str | None, agent: str, file: str) -> Iterator[Item]:
    records = [item for item in items if isinstance(item, ImportedRecord)]
    if not records:
        yield from items
        return
    speaker = _choose(records, wanted, agent)
    theirs = [record.text for record in records if fold(record.speaker) == fold(speaker)]
    drawn = portrait.draw(theirs)
    whose = speaker or "the speaker"
    if not drawn.texts:
        raise BadInput(f"{file} has no sentence by {whose} that is long enough to seed a self.")
    for item in items:
        is_theirs = isinstance(item, ImportedRecord) and fold(item.speaker) == fold(speaker)
        yield (
            replace(item, origin=agent) if isinstance(item, ImportedRecord) and is_theirs else item
        )
    yield from (Document(path, text, file) for path, text in drawn.texts.items())
    count = sum(text.count("\n") for text in drawn.texts.values())
    yield ReadWarning(
        f"The self is {count} of {whose}'s own sentences. Read it with `society self`."
    )
    if not drawn.by_cues:
        yield ReadWarning(
            "Few were English statements about oneself, so they were chosen by topic."
        )


def _choose(records: Sequence[ImportedRecord], wanted: str | None, agent: str) -> str:
    """Return the named speaker, else the agent's namesake, else the one who talks most."""
    spellings = {fold(record.speaker): record.speaker for record in reversed(records)}
    if wanted is not None:
        if fold(wanted) not in spellings:
            known = filter(None, spellings.values())
            raise BadInput(f"There is no speaker {wanted!r}. {suggest(wanted, known)}")
        return spellings[fold(wanted)]
    if fold(agent) in spellings:
        return spellings[fold(agent)]
    sizes: Counter[str] = Counter()
    for record in records:
        sizes[spellings[fold(record.speaker)]] += len(record.text)
    [(first, size)] = sizes.most_common(1)
    if size < _CLEAR_SHARE * sizes.total():
        shares = (f"{name!r} {n / sizes.total():.0%}" for name, n in sizes.most_common(10))
        raise BadInput(f"Nobody does most of the talking: {', '.join(shares)}. Add --speaker NAME.")
    return first
