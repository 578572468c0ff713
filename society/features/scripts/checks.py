"""What keeps a config from running, and what `doctor` says of sandboxes and outside minds."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import anyio

from actors.real_clock import RealClock
from habitat.feature import Finding
from habitat.settings.load import Config
from society.features.scripts.outside import launch
from society.features.scripts.sandboxes import view_from
from society.features.scripts.settings import OUTSIDE, SCRIPTS, OutsideMind


def validate(config: Config) -> Iterator[str]:
    for number, agent in enumerate(config.file.agents, 1):
        if agent[OUTSIDE] is not None and config.file.society.clock != "real":
            yield (
                f"agents[{number}].outside needs the real clock, since a program's thinking "
                'cannot be held to a virtual one. Set society.clock = "real".'
            )


def diagnose(home: Path, config: Config, secrets: Mapping[str, str]) -> Iterator[Finding]:
    from habitat.sandbox import probe

    obstacle = anyio.run(probe.obstacle, view_from(home), RealClock())
    if not any(agent[SCRIPTS].enabled for agent in config.agents.values()):
        could = f"They could not run here. {obstacle}" if obstacle else "They could run here."
        yield Finding("ok", "scripts", f"No agent is granted them. {could}")
    elif obstacle:
        yield Finding("warning", "scripts", f"They are off. {obstacle}")
    else:
        yield Finding("ok", "scripts", "They run under bubblewrap.")
    for agent in config.file.agents:
        if (mind := agent[OUTSIDE]) is not None:
            yield _of_mind(agent.name, mind, home, secrets)


def _of_mind(name: str, mind: OutsideMind, home: Path, secrets: Mapping[str, str]) -> Finding:
    subject = f"{name}'s mind"
    if obstacle := anyio.run(launch.obstacle, mind, home, secrets, RealClock()):
        return Finding("error", subject, obstacle)
    return Finding("ok", subject, "It can start.")
