"""Downloads the models that the tests use, so that no test has to wait for one."""

from habitat.memory import embedders
from habitat.settings.models import ModelConfig
from society.models.local import weights
from tests.society.models.asking import TINY_MODEL

if __name__ == "__main__":
    embedders._Encoder(embedders.DEFAULT_MODEL)
    weights.fetch(ModelConfig(provider="local", model=TINY_MODEL))
