import json
import re
import tomllib

import anyio
import pytest
from hypothesis import given
from hypothesis import strategies as st

from actors.time import MINUTE
from habitat.errors import BadInput, Failure
from habitat.home import homes, integrity
from habitat.memory import keywords
from habitat.text import clip, quote
from society.features.embodiment.referee import judge
from society.homes.forget import listing, passages, places, proposal
from society.homes.forget.listing import Mention
from society.homes.fork import fork, moment
from society.lab.replay.replaying import replay
from society.models.rules import Rules
from tests.habitat.memory.in_a_society.test_embedding import (
    last_recalled,
    served_home,
    server,  # noqa: F401
)
from tests.homes import calling, edit_config, prompts, run, say, sleep, small_home, table
from tests.servers import Answer, ChatServer
from tests.society.features.embodiment.homes import in_turn, play_home, rows
from tests.society.lab.histories import command, everything, files, tamper
from world.island.goals import GOALS

SECRET = "Zigguratting lets me climb higher."
PARAPHRASE = "Cubes laid in rising steps make a way up."
KEPT = "The sea was calm all morning."


def holding(home, text):
    return [name for name, data in files(home).items() if text.lower().encode() in data.lower()]


@pytest.fixture(scope="module")
def parent(tmp_path_factory):
    """The secret is in a journal, memory, a dream, notes, a goal, files and the config."""
    each = f'heartbeat = "6h"\nsoul = "I am patient. {SECRET}"\nspine = "Build a ziggurat."'
    each += "  # A ziggurat, since it lets her\n# climb higher."
    home = small_home(tmp_path_factory.mktemp("forget") / "home", each=each)
    deeds = calling(
        ("write_file", {"path": "ziggurats.md", "text": "One cube, then two."}),
        ("write_file", {"path": "notes.md", "text": f"# Notes\n- {SECRET}\n- {KEPT}\n"}),
        ("note", {"to": "Bo", "text": f"Listen. {SECRET}"}),
        sleep(f"{KEPT} {SECRET} {PARAPHRASE}", carry_forward="Try ZIGGURATS again."),
    )
    run(home, "1h", in_turn(deeds, calling(sleep(SECRET))))
    say(home, "Bo", "Was ist mit der „Ziggurat“?\nEs regnet.")
    (home / "agents/Ada/workspace/notes.md").write_text(f"{KEPT}\r\n{SECRET} Truly.\r\n")
    run(home, "30h")
    (home / "summary.txt").write_text(SECRET)
    return home


def test_a_forgotten_topic_is_nowhere_in_the_fork_and_the_parent_is_unchanged(parent, tmp_path):
    before, history, new = files(parent), everything(parent), tmp_path / "new"
    mentions = proposal.propose(parent, "ziggurat").mentions
    [secret] = [mention for mention in mentions if mention.text == SECRET]
    assert {"journal", "memories", "documents", "messages", "actions"} <= set(secret.places)
    assert "summary.txt" in fork(parent, new, forget=mentions).notes[0]
    assert holding(new, "ziggur") == holding(new, "climb higher") == []
    assert holding(new, "One cube, then two") == []
    assert proposal.traces(new, "ziggurat") == [] != proposal.traces(parent, "ziggurat")
    assert table(new, "journal")[0]["text"] == f"{KEPT} {PARAPHRASE}"
    assert (new / "agents/Ada/workspace/notes.md").read_text().split() == [*KEPT.split(), "Truly."]
    assert (new / "agents/Ada/SOUL.md").read_text() == "I am patient.\n"
    assert table(new, "calls") == table(parent, "calls")
    with homes.snapshot(new) as db:
        assert keywords.holding(db, "Ada", "ziggurat") == "" != keywords.holding(db, "Ada", "calm")
    assert integrity.problems(new) == []
    run(new, "1d")
    assert holding(new, "ziggur") == table(new, "events", kind="alert") == []
    verdict = replay(new)
    assert verdict.difference is None
    assert 0 < verdict.calls == len(table(new, "calls")) - len(table(parent, "calls"))
    fork(new, earlier := tmp_path / "earlier", at=moment(new, "2h"))
    run(earlier, "6h")
    assert replay(earlier).difference is None
    assert everything(parent) == history
    assert files(parent)["society.db"] == before["society.db"]


def test_the_list_is_edited_and_then_applied(parent, tmp_path):
    listed, new = tmp_path / "list.txt", tmp_path / "new"
    with pytest.raises(BadInput, match="no folder"):
        command("fork", parent, new, "--forget", "ziggurat", "--propose", new / "list.txt")
    asked = command("fork", parent, new, "--at", "20h", "--forget", "ziggurat", "--propose", listed)
    assert (new.exists(), listed.stat().st_mode & 0o077) == (False, 0)
    edited = re.sub(r".*Was ist.*", "", listed.read_text()) + PARAPHRASE.lower()
    listed.write_text("\ufeff" + edited, newline="\r\n")
    command(*asked.splitlines()[-1].split()[1:])
    assert holding(new, "rising steps") == holding(new, SECRET) == []
    assert any("„Ziggurat“" in row["text"] for row in table(new, "messages"))


def test_a_fork_that_would_still_hold_a_passage_is_not_made(parent, tmp_path):
    fork(parent, home := tmp_path / "home", at=moment(parent, "1h"))
    (home / "labels.jsonl").write_text(json.dumps({"label": SECRET.upper()}))
    (listed := tmp_path / "list.txt").write_text(SECRET)
    with pytest.raises(BadInput, match=r"labels\.jsonl: .Zigguratting lets"):
        command("fork", home, tmp_path / "new", "--forget-list", listed)
    assert sorted(tmp_path.iterdir()) == [home, listed]


def test_a_passage_of_the_worlds_own_scene_is_told_of(parent, tmp_path):
    fork(parent, home := tmp_path / "home", at=moment(parent, "1h"))
    tamper(home, f"INSERT INTO world_parts VALUES ('valley', 'scene', 1, '{json.dumps(SECRET)}')")
    assert "scene has too" in fork(home, tmp_path / "new", forget=[Mention(SECRET)]).notes[-1]


@pytest.mark.parametrize(
    "value",
    ['"a \\" # b"', "'a \\'", '"""\n# a ""\\\n"""""', "'''\n# it's''''", "[ # gone\n'#', ]"],
)
def test_a_config_loses_its_comments_and_nothing_else(value):
    text = f"# it's gone\r\n[a] # \"gone\r\n  # gone\nb = {value}# gone's\nc = ''\n# gone"
    bare = places.changed_config(text, str)
    assert "gone" not in bare
    assert tomllib.loads(bare) == tomllib.loads(text)


def test_a_sham_removes_as_much_and_leaves_the_topic(parent, tmp_path):
    mentions = proposal.propose(parent, "climb higher").mentions
    control = proposal.sham(parent, mentions)
    assert control == proposal.sham(parent, mentions)
    assert [m.places[0] for m in control] == [m.places[0] for m in mentions]
    real, sham = (sum(len(m.text) for m in each) for each in (mentions, control))
    assert abs(real - sham) < real / 4
    fork(parent, new := tmp_path / "new", forget=control)
    assert proposal.propose(new, "climb higher").mentions[0].text == SECRET
    assert holding(new, control[0].text) == []
    assert integrity.problems(new) == []


def test_a_model_finds_other_words_for_it_under_the_homes_caps(parent, tmp_path, monkeypatch):
    def reader(prompt):
        found = re.findall(r"^(\d+)\. .*rising steps", prompt.text, re.MULTILINE)
        return Answer(json.dumps({"mentions": list(map(int, found))}))

    fork(parent, home := tmp_path / "home", at=moment(parent, "1h"))
    with ChatServer(script=reader) as vendor:
        for name, key in vendor.env.items():
            monkeypatch.setenv(name, key)
        edit_config(home, "[budget]", f"{vendor.toml('m')}\n[budget]\ntotal_cap = 5")
        tamper(home, "UPDATE ledger SET balance = 0")  # No agent pays, so none need be able to.
        found = proposal.propose(home, "ziggurat", model="m")
        assert [m.text for m in found.mentions if m.found_by == "model"] == [PARAPHRASE]
        assert rows(home, "SELECT sum(micro_usd) FROM side_calls") == [(found.micro_usd,)]
        assert found.micro_usd == vendor.billed_micro_usd > 0
        vendor.script = lambda _: Answer("I would rather not.")
        with pytest.raises(Failure, match="no list is made"):
            proposal.propose(home, "ziggurat", model="m")
        edit_config(home, "total_cap = 5", "total_cap = 0.001")
        with pytest.raises(Failure, match="total_cap"):
            proposal.propose(home, "ziggurat", model="m")


def test_an_embedder_finds_a_synonym_and_no_vector_is_kept(tmp_path, server):  # noqa: F811
    home = served_home(tmp_path / "home", server, "0")
    last_recalled(home)
    mentions = proposal.propose(home, "automobile").mentions
    assert [m.text for m in mentions if m.found_by == "embedding"] == ["My car broke down."]
    fork(home, new := tmp_path / "new", forget=mentions)
    assert holding(new, "automobile") == holding(new, "car broke") == []
    assert not (new / "cache").exists()


@pytest.mark.island
def test_play_fork_forget_then_goal(tmp_path, monkeypatch):
    home, new = play_home(tmp_path / "home"), tmp_path / "new"
    waiting = calling(("wait", {"seconds": 60}))
    learned = calling(
        ("remember", {"summary": SECRET, "detail": KEPT}),
        ("write_file", {"path": "SEMANTIC_MEMORY.md", "text": f"{SECRET}\n{KEPT}"}),
    )
    run(home, "7m", in_turn(learned, then=waiting))
    assert SECRET in prompts(home, "Ada", "play")[-1]
    history = everything(home)
    fork(home, new, forget=proposal.propose(home, "ziggurat").mentions)
    assert holding(new, "ziggur") == []
    episode = (new / "agents/Ada/workspace/EPISODIC_MEMORY.jsonl").read_text()
    assert json.loads(episode)["detail"] == KEPT
    run(new, "1m", in_turn(then=waiting))

    async def reply(self, request):
        return waiting

    monkeypatch.setattr(Rules, "reply", reply)
    assert anyio.run(judge, new, new, "Ada", GOALS["tallest-tower"], 2 * MINUTE).calls
    assert KEPT in json.dumps(table(new, "transcripts")[-1])
    assert holding(new, "ziggur") == []
    assert everything(home) == history
    assert replay(new).difference is None


@pytest.mark.parametrize("topic", ["", " …? ", "x" * 301, []])
def test_a_topic_must_be_a_few_words(parent, topic):
    with pytest.raises(BadInput, match="a few words"):
        proposal.propose(parent, topic)


@pytest.mark.parametrize(
    ("topic", "passage", "is_mention"),
    [
        ("stairs", "I built a STAIR.", True),
        ("stairs", "See my_staircase.py", True),
        ("throwing cubes", "The cube that I threw.", True),
        ("throwing cubes", "I threw a party.", False),
        ("art", "An article, to start.", False),
        ("café", "At the Cafe.", True),
        ("лестница", "Я строю лестницу.", True),
        ("階段", "私は階段を作った。", True),
    ],
)
def test_a_keyword_matches_in_any_form(topic, passage, is_mention):
    assert (passage in passages.TopicMatcher([topic])) == is_mention


def test_a_passage_is_known_when_quoted_or_cut_off():
    unwanted = passages.Passages([PARAPHRASE]).__contains__
    quoted = f"- Bo: {quote(f'{KEPT}{chr(10)}{PARAPHRASE}')}"
    assert "rising" not in passages.without(quoted, unwanted)
    assert KEPT in passages.without(quoted, unwanted)
    assert passages.without(f"{KEPT}\n{clip(PARAPHRASE, 11)}", unwanted) == f"{KEPT}\n"


@given(st.text(st.sampled_from('ab #.。"\\n\n\r-'), max_size=40))
def test_removing_nothing_changes_nothing_and_a_list_reads_back(text):
    assert passages.without(text, lambda _: False) == text
    found = list(dict.fromkeys(passages.split(text)))
    assert [m.text for m in listing.loads(listing.dumps(list(map(Mention, found))))] == found
    assert passages.split(passages.without(text, passages.Passages(found).__contains__)) == []
