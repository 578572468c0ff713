"""Long-term memory: its section, tools, jobs and embedders."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from habitat.errors import BadInput
from habitat.feature import Feature, Finding
from habitat.files.layout import Forked, HomePath
from habitat.memory import edits, embedders, embedding, jobs, section, tables, tools, vector_cache
from habitat.memory.baseline import BASELINE
from habitat.memory.settings import MEMORY
from habitat.settings.load import Config, fold
from habitat.settings.models import ModelConfig


def _diagnose(home: Path, config: Config, keys: Mapping[str, str]) -> Iterator[Finding]:
    for name in embedding.in_use(config):
        choice = embedding.choose(name, config, home)
        if choice is None:
            yield Finding("ok", "embedder", "None: recall goes by keywords.")
        elif isinstance(choice, ModelConfig):
            try:
                embedding.servers().key_for(name, choice, keys)
                yield Finding("ok", "embedder", f"{choice.model} at {choice.address}; not called.")
            except BadInput as missing:
                yield Finding("error", "embedder", str(missing))
        elif embedders.is_on_disk(choice):
            yield Finding("ok", "embedder", f"{choice} is on disk.")
        elif isinstance(choice, Path):
            yield Finding("error", "embedder", f"{choice} {embedders.NEEDS}")
        else:
            yield Finding("ok", "embedder", f"{choice} will be downloaded when first needed.")


def _has_a_paid_embedder(config: Config) -> bool:
    memories = (agent[MEMORY] for agent in config.agents.values())
    used = {fold(memory.embedder) for memory in memories if memory.enabled}
    return any(t.input_price for name, t in config.file.models.items() if fold(name) in used)


FEATURE = Feature(
    name="memory",
    requires=("models",),
    after=("channels", "life", "embodiment"),  # Recall goes by what those have shown.
    settings=(MEMORY,),
    tables=tables.TABLES,
    cursors=tables.CURSORS,
    serves=jobs.has_memory,
    sections=(section.SECTION,),
    tools=tools.tools,
    after_wake=jobs.take_in_wake,
    jobs=(jobs.INDEXER, jobs.DISTILLER),
    service=embedding.service,
    spends=_has_a_paid_embedder,
    inputs=edits.HANDLERS,
    validate=embedding.validate,
    diagnose=_diagnose,
    baseline=BASELINE,
    paths=(
        HomePath(
            vector_cache.FOLDER, Forked.FROM_AN_IDLE_HOME, backed_up=False, follows_history=True
        ),
    ),
)
