"""Testing a skill in the sandbox, and installing one that has passed."""

from dreams.developer import records, write
from dreams.developer.records import Build, Wish
from dreams.developer.skill import WrittenSkill
from habitat.errors import BadInput
from habitat.records import documents, events, percepts, skills, workspace
from habitat.sandbox.script import Runner
from habitat.store.db import Txn
from habitat.text import clip, quote

_OUTPUT_TOKENS = 200


async def first_failure(runner: Runner, skill: WrittenSkill, seed: int) -> str | None:
    """Run the skill's tests, and return the report of the first that fails, if one does.

    Each case has a sandbox of its own, with none of the agent's files. Raises Unavailable.
    """
    for case in skill.tests:
        given, command = dict(skill.files()), skill.command(case)
        del given[f"{skill.folder}/{skills.FILE_NAME}"]  # It lists the answers.
        try:
            for file in case.files:
                workspace.check_room(dict.fromkeys(given, 0), file.name, len(file.text))
                given[file.name] = file.text
        except BadInput as clash:
            return f"The files of a test cannot be made. {clash}"
        outcome = await runner.run(command, given, seed)
        if outcome.stopped or outcome.status != 0:
            ending = quote(outcome.output[-3 * _OUTPUT_TOKENS :])
            return f"`{command}`: {outcome.verdict(runner.limits)[0]} It printed {ending}"
        if not case.is_met_by(outcome.output):
            printed = quote(clip(outcome.output, _OUTPUT_TOKENS))
            return f"`{command}` printed {printed}, and not {quote(case.prints)}."
    return None


def conclude(txn: Txn, wish: Wish, build: Build, failure: str | None) -> None:
    if failure is not None:
        records.end_build(txn, build, records.FAILED, failure)
        return
    records.end_build(txn, build, records.PASSED, f"All {len(build.skill.tests)} tests passed.")
    try:
        _install(txn, wish, build)
    except BadInput as obstacle:
        write.fail(txn, wish, f"It passed, but could not be installed. {obstacle}", build.source)


def _install(txn: Txn, wish: Wish, build: Build) -> None:
    """Put the skill in the workspace. Raises BadInput before anything is written."""
    agent, skill = wish.agent, build.skill
    if write.is_taken(txn, agent, skill.name):
        raise BadInput(f"You have made a {skill.folder} of your own meanwhile.")
    files = {workspace.path_of(name): text for name, text in skill.files().items()}
    sizes = workspace.sizes(txn, agent)
    for path, text in files.items():
        workspace.check_room(sizes, path, size := len(text.encode()))
        sizes[path] = size
    for path, text in files.items():
        documents.write(txn, agent, path, text, agent, [build.source])
    records.end_wish(txn, wish, records.INSTALLED)
    told = f"Your wish has become the skill {skill.name}, which passed {len(skill.tests)} tests."
    percepts.notify(txn, agent, told, [build.source])
    told = f"{agent}'s developer installed the skill {skill.name}."
    events.record(txn, "skill", told, agent, sources=[build.source])
