"""Vectors for a report: from the home's cache or an embedder on this disk, and never for money."""

import threading
from collections.abc import Sequence
from pathlib import Path

import anyio
import numpy as np

from habitat.memory import embedding
from habitat.memory.embedders import DEFAULT_MODEL, OnnxEmbedder, Vectors, is_on_disk
from habitat.memory.vector_cache import VectorCache, quantise
from habitat.settings.load import Config
from society.lab.analyses.scope import NamedEmbedder


def embedder_of(home: Path, config: Config) -> NamedEmbedder | None:
    """The agents' own, or the default in place of a server. Nothing is downloaded."""
    for name in embedding.in_use(config):
        choice = embedding.choose(name, config, home)
        model = choice if isinstance(choice, str | Path) else DEFAULT_MODEL
        if choice is not None and is_on_disk(model):
            return _cached(home, model)
    return None


def _cached(home: Path, model: str | Path) -> NamedEmbedder:
    embedder, lock = OnnxEmbedder(model), threading.Lock()

    async def vectors_of(texts: Sequence[str]) -> Vectors:
        cache = VectorCache(home, await embedder.identity())
        known = cache.get(texts)
        if missing := [text for text in dict.fromkeys(texts) if text not in known]:
            made = dict(zip(missing, quantise(await embedder.embed("", missing)), strict=True))
            cache.put(made)
            known |= made
        return np.array([np.frombuffer(known[text], np.int8) for text in texts], np.float32)

    def embed(texts: Sequence[str]) -> Vectors:
        with lock:
            return anyio.run(vectors_of, texts)

    return NamedEmbedder(model.name if isinstance(model, Path) else model, embed)
