"""Where a plugin's feature is treated otherwise than a built-in one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from habitat import sources
from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.section import Content, Section
from habitat.agent.tool import Effect, Result, Tool
from habitat.errors import BadInput, suggest
from habitat.feature import Feature
from habitat.records.life import ROSTER
from habitat.store.table_spec import IdOf, TableSpec

_BUILT_IN_ONLY = ("checks", "cursors", "folders", "paths")
"""Commands that run no plugin go by these fields, so they would never see a plugin's."""


def admitted(feature: Feature, built_in: Sequence[Feature]) -> Feature:
    """Return a plugin's feature as it is to run. Raises BadInput if a part would be ignored."""
    hooks = {type(part) for each in built_in for part in each.provides}
    ignored = [name for name in _BUILT_IN_ONLY if getattr(feature, name)]
    ignored += [f"a {type(t).__name__}" for t in feature.tables if not isinstance(t, TableSpec)]
    ignored += [f"a {type(part).__name__}" for part in feature.provides if type(part) in hooks]
    if ignored:
        raise BadInput(
            f"The feature {feature.name!r} has {ignored[0]}, which only a built-in feature can "
            "have: checks, forks, backups and pods run no plugin. Keep its data in a TableSpec."
        )
    sections = [replace(each, gather=partial(_gather, each)) for each in feature.sections]
    return replace(feature, sections=sections)


def refuse_unknown_names(feature: Feature, everyones: Sequence[Feature]) -> None:
    """Raise BadInput if the feature waits for a job, or points at a table, that nobody has."""
    jobs = [job.name for each in everyones for job in each.jobs]
    tables = [table.name for each in everyones for table in each.tables]
    specs = [table for table in feature.tables if isinstance(table, TableSpec)]
    awaited = [name for job in feature.jobs for name in job.trigger.after]
    ids = [kind.table for spec in specs for kind in spec.columns.values() if isinstance(kind, IdOf)]
    for what, names, known in (("job", awaited, jobs), ("table", ids, tables)):
        if unknown := [name for name in names if name not in known]:
            raise BadInput(
                f"The feature {feature.name!r} names the {what} {unknown[0]!r}, which does not "
                f"exist. {suggest(str(unknown[0]), known)}"
            )


def disconnected(feature: Feature) -> Feature:
    """Return the feature with no service or hosts, and with immediate tools that only fail."""

    def tools(agent: Agent) -> Iterator[Tool]:
        for tool in feature.tools(agent):
            yield replace(tool, run=_not_connected) if tool.effect is Effect.IMMEDIATE else tool

    return replace(feature, service=None, hosts=lambda _: (), tools=tools)


def _not_connected(draft: Draft, arguments: object) -> Result:
    return Result("This home connects to nobody, so nothing was done.", failed=True)


async def _gather(section: Section, draft: Draft) -> Content | None:
    content = section.gather(draft)
    if content is not None and not isinstance(content, Content):
        content = await content
    for line in content.lines if content else ():
        if line.origin and line.origin not in ROSTER.get(draft.agent.store):
            line.origin = sources.of_no_agent(line.origin)
    return content
