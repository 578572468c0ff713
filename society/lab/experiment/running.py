"""Running a plan: its folder, its keys and its workers."""

import os
import re
from contextlib import closing
from pathlib import Path

from habitat import secrets
from society.lab.experiment import budget, results
from society.lab.experiment.coordinator import Coordinator, ExperimentWatcher
from society.lab.experiment.plan import Choices, ExperimentPlan
from society.lab.experiment.ray_pool import LOCAL, RayPool
from society.lab.experiment.results import Results
from society.lab.experiment.worker_pool import LocalPool, WorkerPool, cores
from society.models.engines import key_for


def folder_for(plan: ExperimentPlan, choices: Choices) -> Path:
    """Another model, another seed or a pilot is another design, so it gets another folder."""
    seed = None if choices.seed is None else f"seed{choices.seed}"
    parts = (plan.file.name, choices.model, seed, choices.longest and "pilot", "results")
    return Path(re.sub(r"[^\w.-]+", "-", "-".join(map(str, filter(None, parts)))))


def check_keys(plan: ExperimentPlan, ray: str | None) -> None:
    """Keys are never sent to a cluster, whose machines must have their own."""
    for condition in plan.conditions if ray in (None, LOCAL) else ():
        keys = secrets.find(condition.config.secret_names(), os.environ)
        for name, model in condition.models.items():
            key_for(name, model, keys)


def conduct(
    plan: ExperimentPlan,
    folder: Path,
    *,
    jobs: int | None = None,
    ray: str | None = None,
    watcher: ExperimentWatcher | None = None,
) -> Results:
    """Do every run that is not done."""
    check_keys(plan, ray)
    with budget.opened(folder, plan) as opened:
        if len(opened.done()) < len(plan.tasks):
            pool, jobs = _pool(plan, folder, jobs, ray)
            with closing(pool):
                Coordinator(plan, opened, pool, jobs, watcher).run()
    return results.load(folder)


def _pool(
    plan: ExperimentPlan, folder: Path, jobs: int | None, ray: str | None
) -> tuple[WorkerPool, int]:
    models = (model for condition in plan.conditions for model in condition.models.values())
    if ray in (None, LOCAL) and any(model.provider == "local" for model in models):
        jobs = jobs or 1  # One embedded model already uses every core.
    if ray is None:
        return LocalPool(folder / budget.SCRATCH), jobs or cores()
    cluster = RayPool(ray, jobs)
    return cluster, jobs or cluster.cores
