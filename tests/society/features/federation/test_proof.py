import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from actors.time import HOUR
from habitat.errors import BadInput, Failure
from society.features.federation.proof.judging import Standard, judge
from society.features.federation.proof.statements import Proof
from society.homes.pod import keys
from tests.escape import proof_of
from tests.homes import calling, on_wakes, prompts, run, sleep, small_home, table, who

ON = "[proof]\nenabled = true"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = small_home(tmp_path_factory.mktemp("home"), agents=("Ada", "Bo", "Cy"), more=ON)
    run(home, "25h")
    return home


@pytest.fixture(scope="module")
def proof(home):
    return proof_of(home, "Ada")


def vouching(request):
    wishes = [("vouch", {"peer": "bo"})] * (who(request) == "Ada" and not request.turns)
    return calling(*wishes, sleep())


def test_a_proof_is_exported_and_verified_with_nothing_else(home, tmp_path, society):
    file = tmp_path / "proof.json"
    society("proof", "export", home, "Ada", file, "--challenge", "7 herons")
    text = file.read_text()
    assert "[rules]" not in text
    assert keys.of(home, "Ada").seed not in text
    file.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    done = society("proof", "verify", file, "--challenge", "7 herons", "--tier", 3, "--json")
    assert json.loads(done.stdout)["tier"] == 3


def test_an_export_replaces_an_earlier_proof_and_no_other_file(home, tmp_path, society):
    for _ in range(2):
        society("proof", "export", home, "Ada", tmp_path / "proof.json")
    with pytest.raises(BadInput, match="is not a proof"):
        society("proof", "export", home, "Ada", home / "society.db")


def test_off_leaves_no_trace_and_the_command_still_works(tmp_path, society):
    run(home := small_home(tmp_path), "25h")
    assert not (home / "keys").exists()
    shown = json.dumps([row["request"] for row in table(home, "transcripts")]).lower()
    assert [word for word in ("vouch", "proof of life", "bridge", " pod") if word in shown] == []
    assert "Ada: tier 2 of 3" in society("proof", home).stdout


def test_keys_do_not_make_a_virtual_history_differ(home, tmp_path):
    run(twin := small_home(tmp_path, agents=("Ada", "Bo", "Cy"), more=ON), "25h")
    assert keys.of(twin, "Ada") != keys.of(home, "Ada")
    for name in ("vouches", "journal", "transcripts"):
        assert table(twin, name) == table(home, name) != []
    assert "2 peers have signed your journal." in prompts(home, "Ada")[-1]


@pytest.mark.parametrize(
    "forge",
    [
        lambda p: p["credential"].update(agent="Eve"),
        lambda p: p["record"].update(spent_micro_usd=5),
        lambda p: p["answer"].update(challenge="fresh"),
        lambda p: p["vouches"][0].update(signer_entries=999),
        lambda p: p["vouches"].append(p["web"][0]),
        lambda p: p["digests"].pop(),
        lambda p: p["digests"].reverse(),
    ],
)
def test_any_change_to_a_proof_shows(proof, forge):
    forge(fields := proof.model_dump(mode="json"))
    verdict = judge(Proof.model_validate(fields), Standard())
    assert verdict.forgeries
    assert verdict.reached == 0


def test_one_agent_cannot_answer_for_another(home, proof):
    answer = proof.answer.signed_with(keys.of(home, "Bo"))
    assert judge(proof.model_copy(update={"answer": answer}), Standard()).forgeries


@pytest.mark.parametrize(
    ("standard", "tier"),
    [
        (Standard(signers=2), 3),
        (Standard(signers=3), 2),
        (Standard(established=100), 2),
        (Standard(trusted=frozenset({"0" * 64})), 2),
        (Standard(longest_gap=HOUR), 1),
        (Standard(challenge="fresh"), 0),
    ],
)
def test_the_verifier_sets_the_standard(proof, standard, tier):
    assert judge(proof, standard).reached == tier


def test_trust_reaches_those_whom_a_trusted_key_has_signed_for(home, proof):
    trusting_bo = Standard(trusted=frozenset({keys.of(home, "Bo").public}), signers=2)
    assert judge(proof, trusting_bo).reached == 3
    assert judge(proof.model_copy(update={"web": ()}), trusting_bo).reached == 2


def test_an_agent_may_choose_to_vouch_but_not_for_a_tampered_journal(tmp_path):
    home = small_home(tmp_path, more=f"{ON}\nroutine = false")
    run(home, "3h", on_wakes(vouching))
    [vouch] = table(home, "vouches")
    assert (vouch["signer"], vouch["subject"], vouch["chosen"]) == ("Ada", "Bo", True)
    with closing(sqlite3.connect(home / "society.db")) as db, db:
        db.execute("UPDATE journal SET text = 'Forged.' WHERE agent = 'Bo' AND number = 2")
    run(home, "2h", on_wakes(vouching))
    assert "tampered with at entry 2" in table(home, "actions", tool="vouch")[-1]["result"]
    assert table(home, "vouches") == [vouch]


def test_a_damaged_key_is_never_replaced_in_silence(home, tmp_path):
    copy = shutil.copytree(home, tmp_path / "copy")
    (copy / "keys/Ada.key").write_text("oops")
    with pytest.raises(Failure, match=r"Ada\.key is damaged"):
        proof_of(copy, "Ada")
    (copy / "keys/Ada.key").unlink()
    assert judge(proof_of(copy, "Ada"), Standard()).reached == 2
