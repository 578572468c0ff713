"""What `society report` does, whichever kind of folder it is given."""

from pathlib import Path
from typing import TYPE_CHECKING

from habitat.errors import BadInput
from society.homes.experiment_folder import is_experiment
from society.lab.experiment.study import study_of

if TYPE_CHECKING:
    from society.lab.report.labelling import Subject


def check(folder: Path) -> None:
    if folder.is_file():
        raise BadInput(
            f"{folder} is a file. Name a home, or the folder of an experiment's results."
        )
    if not folder.exists():
        raise BadInput(f"There is no folder {folder}. Name a home, or an experiment's results.")


def subjects(folder: Path) -> "list[Subject]":
    """The homes whose bouts can be labelled."""
    from society.lab.report.labelling import Subject

    if not is_experiment(folder):
        return [Subject(folder)]
    runs = study_of(folder).runs
    if not (kept := [Subject(run.home, run.began) for run in runs if run.home and run.counts]):
        raise BadInput(
            f"No run in {folder} is done and has kept its home, so none can be labelled."
        )
    return kept


def write(folder: Path, out: Path) -> None:
    if is_experiment(folder):
        from society.lab.report import experiment

        experiment.write(study_of(folder), out)
    else:
        from society.lab.report import home

        home.write(folder, out)
