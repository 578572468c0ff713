"""Drawing up an agent's proof of life from its home."""

from itertools import pairwise
from pathlib import Path

from habitat.home import homes
from habitat.money import ledger
from habitat.records import journal
from habitat.records.life import is_alive
from habitat.store.db import Db
from society.features.federation.proof import signatures
from society.features.federation.proof.statements import Answer, Credential, Proof, Record
from society.homes.pod import chain, keys, passage


def make(home: Path, db: Db, agent: str, challenge: str = "") -> Proof:
    config, lived = homes.config_of(db, home), passage.lifetime(db, agent)
    own, homes_key = keys.of(home, agent), keys.of(home, keys.HOME)
    pages = [chain.ChainedEntry.of(entry) for entry in journal.after(db, agent, 0)]
    times, head = [page.time for page in pages], pages[-1].link if pages else None
    record = Record(
        agent_key=own.public,
        time=homes.now_of(db, config),
        clock=config.file.society.clock,
        alive=is_alive(db, agent),
        entries=len(pages),
        head=head,
        first_entry=times[0] if times else None,
        last_entry=times[-1] if times else None,
        longest_gap=max([0, *(later - earlier for earlier, later in pairwise(times))]),
        calls=lived.calls,
        spent_micro_usd=lived.spent_micro_usd,
        balance_micro_usd=ledger.balance(db, agent),
    )
    vouches = signatures.of_journal(db, agent, own.public)
    credential = Credential(agent=agent, agent_key=own.public, born=lived.born)
    return Proof(
        format="society proof 1",
        credential=credential.signed_with(homes_key),
        answer=Answer(challenge=challenge, head=head).signed_with(own),
        record=record.signed_with(homes_key),
        vouches=tuple(vouches),
        web=tuple(signatures.web_around(db, vouches)),
        digests=tuple(page.digest.hex() for page in pages),
    )
