"""Telling an experiment's folder, which holds many homes, from a home."""

from pathlib import Path

from habitat.errors import BadInput

FILE_NAME = "experiment.db"
HOMES = "runs"


def is_experiment(folder: Path) -> bool:
    return (folder / FILE_NAME).is_file()


def refuse_an_experiment(folder: Path) -> None:
    if is_experiment(folder):
        raise BadInput(f"{folder} holds an experiment. Name one of the homes in {folder / HOMES}.")
