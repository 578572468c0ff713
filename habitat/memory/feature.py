from collections.abc import Iterator, Mapping
from pathlib import Path

from habitat.errors import BadInput
from habitat.feature import Capability, Finding
from habitat.memory import edits, embedders, embedding, section, tools
from habitat.memory.actors import MemoryKeeper, Scribe
from habitat.settings.load import Config
from habitat.settings.models import ModelConfig
from society.models.engines import key_for


def _diagnose(home: Path, config: Config, keys: Mapping[str, str]) -> Iterator[Finding]:
    for name in embedding.in_use(config):
        choice = embedding.choose(name, config, home)
        if choice is None:
            yield Finding("ok", "embedder", "None: recall goes by keywords.")
        elif isinstance(choice, ModelConfig):
            try:
                key_for(name, choice, keys)
                yield Finding("ok", "embedder", f"{choice.model} at {choice.address}; not called.")
            except BadInput as missing:
                yield Finding("error", "embedder", str(missing))
        elif embedders.is_on_disk(choice):
            yield Finding("ok", "embedder", f"{choice} is on disk.")
        elif isinstance(choice, Path):
            yield Finding("error", "embedder", f"{choice} {embedders.NEEDS}")
        else:
            yield Finding("ok", "embedder", f"{choice} will be downloaded when first needed.")


MEMORY = Capability(
    concerns=Scribe.serves,
    sections=(section.SECTION,),
    tools=tools.tools,
    steady_tools=True,
    support=(Scribe, MemoryKeeper),
    service=embedding.service,
    inputs=edits.HANDLERS,
    validate=embedding.validate,
    diagnose=_diagnose,
)
