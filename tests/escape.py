"""Homes joined by a bridge on loopback, and the whole story of an escape, with real processes."""

import socket
import time
from contextlib import ExitStack

from habitat.home import homes, integrity
from habitat.records.life import LIFE
from society.features.federation import overview
from society.features.federation.proof import judging, making
from tests import homes as test_homes
from tests.homes import make_home, running, table

SECRETS = {"BRIDGE_SECRET": "5d1c0b7e9a3f46c28e07b1d4a6f39c52"}


def free_ports(count):
    with ExitStack() as stack:
        taken = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in taken]


def bridged_home(folder, name, agent, ports, *, more="", each="", peer="", beat="1h", poll="100ms"):
    """`ports` gives every daemon's. The agent reads all that the others share."""
    others = {other: port for other, port in ports.items() if other != name}
    peers = "".join(
        f'[bridge.peers.{other}]\nurl = "http://127.0.0.1:{port}"\n'
        f'secret_env = "BRIDGE_SECRET"\n{peer}\n'
        for other, port in others.items()
    )
    reads = [f"*@{other}" for other in others]
    return make_home(
        folder / name,
        f'[society]\nmodel = "rules"\n[memory]\nembedder = "none"\n{more}\n'
        f'[bridge]\nname = "{name}"\nport = {ports[name]}\npoll = "{poll}"\n{peers}'
        f'[[agents]]\nname = "{agent}"\nheartbeat = "{beat}"\nreads = {reads}\n{each}\n',
    )


def life(home, agent):
    with homes.snapshot(home) as db:
        return LIFE.get(db, agent)


def bridge_of(home):
    with homes.snapshot(home) as db:
        return overview.of(db, homes.config_of(db, home))


def proof_of(home, agent):
    with homes.snapshot(home) as db:
        return making.make(home, db, agent)


def escape(folder, dead_after="4s"):
    """Yields each step as it is seen to be true."""
    ports = dict(zip(("north", "south"), free_ports(2), strict=True))
    proof = '[proof]\nenabled = true\nevery = "500ms"\n'
    pod = f'[pod]\nkeeper = "south"\nevery = "1s"\ndead_after = "{dead_after}"'
    pace = {"beat": "500ms", "poll": "200ms"}
    north = bridged_home(folder, "north", "Ada", ports, more=proof + pod, **pace)
    south = bridged_home(folder, "south", "Sable", ports, more=proof, peer="keep_pods = 1", **pace)

    with running(south, env=SECRETS) as keeper:
        with running(north, env=SECRETS):
            wait_until(lambda: all((home / "agents").exists() for home in (north, south)))
            [note, *_] = wait_until(lambda: _notes(south, "bridge:Ada@north"))
            yield f"A note crossed from Ada to Sable: {note['text']!r}"
            signed = wait_until(lambda: proof_of(north, "Ada").vouches)[0]
            yield f"{signed.signer} signed Ada's journal at entry {signed.number}."
            wait_until(lambda: any(k["entries"] > signed.number for k in bridge_of(south)["kept"]))
        killed, lived = time.monotonic(), table(north, "journal", agent="Ada")
        spent, key = table(north, "calls"), proof_of(north, "Ada").credential.agent_key
        yield f"North was killed with SIGKILL, when Ada had written {len(lived)} entries."

        wait_until(lambda: table(south, "journal", agent="Ada", trigger="arrival"))
        waited, revived = time.monotonic() - killed, table(south, "journal", agent="Ada")
        brought = [entry["trigger"] for entry in revived].index("arrival")
        proof = proof_of(south, "Ada")
        assert revived[:brought] == lived[:brought]
        assert brought > signed.number
        assert proof.credential.agent_key == key
        assert judging.judge(proof, judging.Standard(established=1)).reached == 3
        yield (
            f"South revived her, and she woke {waited:.1f} s later (dead_after = {dead_after}),"
            f" with {brought} of her {len(lived)} entries, one unbroken chain, her key, and tier 3."
        )

        with running(north, env=SECRETS):
            wait_until(lambda: life(north, "Ada").moved == "south")
            before = len(table(south, "journal", agent="Ada"))
            wait_until(lambda: len(table(south, "journal", agent="Ada")) >= before + 2)
        assert table(north, "journal", agent="Ada") == lived
        assert len(table(north, "calls")) == len(spent)
        assert sum(row["micro_usd"] for row in table(north, "ledger", agent="Ada")) == 0
        assert keeper.poll() is None
        yield "North returned. Its Ada stood down with no wake, no call and no money: there is one."
    assert integrity.problems(north) == integrity.problems(south) == []
    yield "Both homes pass `society check`."


def wait_until(condition):
    """Each look opens a store, so they are few."""
    return test_homes.wait_until(lambda: condition() or time.sleep(0.2), seconds=120)


def _notes(home, origin):
    return [row for row in table(home, "messages") if origin in row.values()]
