"""Documents that agents write together, and the operator's reading, behind the same two tools."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from habitat import registry
from habitat.agent.context import Society
from habitat.errors import suggest
from habitat.feature import Finding
from habitat.home.hooks import InPastFork
from habitat.model.baseline import LABEL, Call, WakeStep
from habitat.records import events
from habitat.settings.load import Config
from habitat.settings.problems import stated
from habitat.sources import OPERATOR
from habitat.store.inputs import Input
from society import ext
from society.features.library import intake, reading, section, writing
from society.features.library.access import View, granted_shelves
from society.features.library.catalog import VERSIONS, Catalog, Shelf, add_version
from society.features.library.folder import Scanner
from society.features.library.settings import LIBRARY, READING

WITHDRAWAL = "library withdrawal"


@cache
def _made() -> Sequence[ext.Tool]:
    read = "Read or search the library."
    write = (
        "Write in the library, which your peers share and which outlasts you. A new title begins a "
        "document. To one that exists, the text is added, unless you give `replace`. Every version "
        "is kept, under a new number. Cite as library:3 or Name#12."
    )
    return (
        ext.Tool.of(
            reading.NAME,
            read,
            ext.Effect.READING,
            reading.Lookup,
            reading.read,
            usable=_has_something,
        ),
        ext.Tool.of(writing.NAME, write, ext.Effect.STAGED, writing.Writing, writing.write),
    )


def _tools(agent: ext.Agent) -> Sequence[ext.Tool]:
    return _made() if agent.settings[LIBRARY].enabled else _made()[:1]


def _has_something(draft: ext.Draft) -> bool:
    return any(View(draft).counts.values())


def _use(step: WakeStep) -> Iterator[Call]:
    """The baseline reads some of what is new, and now and then adds a line that cites it."""
    if not (step.is_first and {reading.NAME, writing.NAME} & set(step.request.tool_names)):
        return
    luck, news = step.random.random(), step.facts.get(section.NAME)
    if luck < 0.02:
        text = f"{LABEL} A thought about {step.topic}.{f' See {news[0]}.' if news else ''}"
        yield writing.NAME, {"title": f"{LABEL} On {step.topic}", "text": text}
    elif luck < 0.2 and news:
        yield reading.NAME, {"what": news[0]}


def _on_withdrawal(txn: ext.Txn, society: Society, taken: Input) -> str:
    document = Catalog.of(txn).find(taken.payload["text"])[0]
    if document.shelf is not Shelf.SHARED:
        how = (
            "Remove its file" if document.shelf is Shelf.READING else "Set reading.samples = false"
        )
        raise ext.BadInput(f"{document.source} is not an agent's document. {how}.")
    if not document.open_history:
        raise ext.BadInput("You have withdrawn it already.")
    row = add_version(
        txn, Shelf.SHARED, document.title, "", origin=OPERATOR, sources=[taken.source]
    )
    told = f"The operator withdrew {document.source} from the library."
    events.record(txn, "library", told, None, OPERATOR, [row.source])
    return f"Agents can no longer read any version of {ext.quote(document.title)}."


def _validate(config: Config) -> Iterator[str]:
    table = config.file[READING]
    if (name := table.folder) is not None:
        if "/" in name or name.startswith((".", "~")) or not name.isprintable():
            yield (
                f"{stated('reading.folder', name)} must be the plain name of a folder in the home. "
                "For one elsewhere, make that name a link to it."
            )
        elif name.casefold() in map(str.casefold, registry.built_in().layout):
            yield f"{stated('reading.folder', name)} is Society's own. Choose another name."
    for agent in table.agents:
        if not config.knows(agent):
            yield f"{stated('reading.agents', agent)} is no agent. {suggest(agent, config.agents)}"


def _diagnose(home: Path, config: Config, _: Mapping[str, str]) -> Iterator[Finding]:
    if (name := config.file[READING].folder) is None:
        return
    if not (folder := home / name).exists() and not folder.is_symlink():
        yield Finding("ok", "reading", f"Make {folder}, and agents can read the text files in it.")
        return
    try:
        scan = Scanner(folder, home).scan()
    except ext.BadInput as why:
        yield Finding("warning", "reading", f"{folder} cannot be read. {why}")
        return
    yield Finding("ok", "reading", f"Files in {folder} that agents can read: {len(scan.texts):,}.")
    if scan.skipped:
        yield Finding("warning", "reading", intake.describe_skipped(name, scan))


FEATURE = ext.Feature(
    name="library",
    settings=(LIBRARY, READING),
    tables=(VERSIONS,),
    serves=lambda agent: bool(granted_shelves(agent)),
    sections=(ext.Section(section.NAME, ext.Place.FRESH, 6, section.gather),),
    tools=_tools,
    service=intake.service,
    inputs={
        intake.FILES: intake.on_files,
        intake.TROUBLE: intake.on_trouble,
        WITHDRAWAL: _on_withdrawal,
    },
    baseline=ext.Baseline([_use]),
    validate=_validate,
    diagnose=_diagnose,
    provides=(InPastFork(intake.write_folder),),
)
