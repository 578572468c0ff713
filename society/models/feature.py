"""What the adapters provide to other features."""

from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager

from actors.real_clock import RealClock
from habitat.feature import Feature
from habitat.memory.embedding import EmbeddingServers
from habitat.model.protocol import Model
from habitat.settings.models import ModelConfig
from society.models.engines import describe, key_for, secret_headers


def _connect(
    name: str, table: ModelConfig, keys: Mapping[str, str], wall: RealClock
) -> AbstractAsyncContextManager[Model]:
    from society.models.embedding_endpoint import Embeddings

    return Embeddings(table, key_for(name, table, keys), wall, secret_headers(name, table, keys))


FEATURE = Feature(name="models", provides=(EmbeddingServers(_connect, describe, key_for),))
