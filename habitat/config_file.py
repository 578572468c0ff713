"""Reading society.toml, with the settings of the features that it has."""

from pathlib import Path

from habitat import registry
from habitat.errors import BadInput
from habitat.settings.load import FILE_NAME, MAX_BYTES, Config, build
from habitat.text import read_text


def load(home: Path) -> Config:
    path = home / FILE_NAME
    if not path.is_file():
        if home.name == FILE_NAME and home.is_file():
            raise BadInput(f"{home} is a file. Name its folder: {home.parent}")
        raise BadInput(f"{home} has no {FILE_NAME}. Make one with: society init {home}")
    return parse(read_text(path, max_bytes=MAX_BYTES), str(path))


def parse(text: str, file_name: str = FILE_NAME) -> Config:
    return build(text, registry.built_in().schema, file_name)
