"""What must hold of `[bridge]` and `[pod]` for a society to run."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from actors.time import spell
from habitat.errors import suggest
from habitat.feature import Finding
from habitat.settings.load import Config
from habitat.settings.problems import stated
from habitat.settings.schema import Traits
from society.features.federation.remote_agents import Address
from society.features.federation.settings import BRIDGE, POD

_SHORTEST_SECRET = 32
_POLLS_BEFORE_DEATH = 10


def validate(config: Config) -> Iterator[str]:
    return iter(dict.fromkeys([*_of_peers(config), *_of_reads(config), *_of_pods(config)]))


def weak_secrets(config: Config, secrets: Mapping[str, str]) -> Iterator[str]:
    for name, peer in config.file[BRIDGE].peers.items():
        if len(secrets.get(peer.secret_env, "")) < _SHORTEST_SECRET:
            yield (
                f"The bridge to {name} needs a secret of {_SHORTEST_SECRET} characters or more in "
                f"{peer.secret_env}, the same on both sides. Make one with: openssl rand -hex 32"
            )


def diagnose(_: Path, config: Config, secrets: Mapping[str, str]) -> Iterator[Finding]:
    bridge, problems = config.file[BRIDGE], list(weak_secrets(config, secrets))
    if bridge.peers and config.file.society.live:
        yield from (Finding("error", "bridge", problem) for problem in problems)
        if not problems:
            where = f"{bridge.host}, port {bridge.port}, for {', '.join(bridge.peers)}"
            yield Finding("ok", "bridge", f"It will listen on {where}; none was called.")


def _of_peers(config: Config) -> Iterator[str]:
    bridge = config.file[BRIDGE]
    if bridge.peers and bridge.name is None:
        yield 'bridge.name is missing. Give what the peers call this daemon: name = "north".'
    for name, peer in bridge.peers.items():
        if name == bridge.name:
            yield f"bridge.peers.{name} has this daemon's own name. Rename one."
        for agent in peer.agents:
            if not config.knows(agent):
                said = stated(f"bridge.peers.{name}.agents", agent)
                yield f"{said} is not an agent. {suggest(agent, config.agents)}"


def _of_reads(config: Config) -> Iterator[str]:
    peers = config.file[BRIDGE].peers
    tables: dict[str, Traits | None] = {
        **{f"agents[{n}]": agent for n, agent in enumerate(config.file.agents, 1)},
        **{f"events[{n}].set": event.set for n, event in enumerate(config.file.events, 1)},
    }
    for place, table in tables.items():
        for name in table.reads if table else ():
            if (address := Address.parse(name)) and address.peer not in peers:
                said = stated(f"{place}.reads", name)
                yield f"{said} names no peer under [bridge.peers]. {suggest(address.peer, peers)}"


def _of_pods(config: Config) -> Iterator[str]:
    bridge = config.file[BRIDGE]
    pods = {settings[POD] for settings in config.agents.values() if settings[POD].kept_by}
    for pod in sorted(pods, key=lambda pod: (pod.keeper, pod.dead_after)):
        if pod.keeper not in bridge.peers:
            hint = suggest(pod.keeper or "", bridge.peers)
            yield f"{stated('pod.keeper', pod.keeper)} is no peer under [bridge.peers]. {hint}"
        if pod.dead_after < (least := _POLLS_BEFORE_DEATH * bridge.poll):
            said = stated("pod.dead_after", spell(pod.dead_after))
            yield f"{said} is too short for bridge.poll. Make it {spell(least)} or more."
    keeps = any(peer.keep_pods for peer in bridge.peers.values())
    if (pods or keeps) and config.file.society.clock == "virtual" and config.file.society.live:
        yield (
            'society.clock = "virtual" cannot have pod.keeper or keep_pods, as a death is told by '
            "real time. Remove them, or make a home on the real clock."
        )
