"""What models write, and the texts that are cut up, listed or edited by rule."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from types import SimpleNamespace
from xml.etree import ElementTree

import anyio
from hypothesis import strategies as st

from dreams.learning import rulebook
from habitat.life.tools import files, inward
from habitat.model.protocol import Block, Reply, Request, Stop
from habitat.model.replies import InvalidReply, parse_object
from habitat.records import skills, workspace
from habitat.text import decode, storable
from habitat.wake import planning
from society.features.channels import rooms
from society.features.publishing import records, render
from society.homes.forget import listing, passages
from society.models.small import Small
from society.observatory import prose
from tests.fuzz.damage import damaged, fuzz, json_like, noise, read_or_refused
from world.channels import splitting

MARKDOWN = (
    "# Wells\n\n- Dig *deep*. Then wait!\n1. Dr. Bo said so.\n\n```py\nprint(1)\n```\n> 井戸。"
)
SKILL = "---\nname: wells\ndescription: Use when: it is dry\nmetadata: {a: [1]}\n---\nDig.\n"
TOOLS = {t.spec.name: replace(t, usable=None) for t in (*files.tools(), *inward._tools())}
ACTS = [
    {"act": "write_file", "with": {"path": "a.md", "text": "Dry."}, "journal": "I wrote."},
    {"act": "read_page", "with": {"result": 1, "page": 2}, "journal": "I read.", "wake_in": "2h"},
]


class Saying:
    def __init__(self, text):
        self._text = text

    async def reply(self, request):
        return Reply(self._text)


@fuzz(json_like(*ACTS))
def test_emulated_tool_calls(value):
    text = storable(
        json.dumps(value, ensure_ascii=False).replace("NaN", "0").replace("Infinity", "0")
    )
    request = Request("wake", (), (Block("now", ("Go.",)),), 300)
    request = replace(request, tools=tuple(tool.spec for tool in TOOLS.values()))
    with read_or_refused(InvalidReply):
        reply = anyio.run(Small(Saying(text)).reply, request)
        if reply.stop is not Stop.INVALID:
            plan = planning.plan(SimpleNamespace(kept={}), TOOLS, reply)
            assert "sleep" in [step.call.name for step in plan.steps]


@fuzz(damaged(*map(json.dumps, ACTS)))
def test_a_tools_arguments(text):
    with read_or_refused(InvalidReply):
        read = parse_object(text)
        assert isinstance(read, dict)
        with suppress(ValueError):
            assert not isinstance(plain := json.loads(text), dict) or read == plain


@fuzz(damaged("notes/birds.md", "workspace/a.py"))
def test_a_files_name(name):
    with read_or_refused():
        path = workspace.path_of(name)
        assert PurePosixPath(path).parts[0] == "workspace"
        assert ".." not in PurePosixPath(path).parts
        assert all(len(part.encode()) < 250 for part in PurePosixPath(path).parts)


@fuzz(damaged(SKILL))
def test_a_skill(text):
    with read_or_refused():
        assert skills.parse(text, "wells").name


@fuzz(damaged(MARKDOWN * 3), st.sampled_from((60, 200, 2_000)))
def test_a_long_message_is_split_with_no_word_lost(text, limit):
    with read_or_refused(()):
        parts = splitting.split(text, limit)
    assert all(0 < splitting.size(part) <= limit for part in parts)
    kept = iter("".join(parts))
    assert all(letter in kept for letter in re.sub(r"\s", "", text))


@fuzz(damaged(MARKDOWN))
def test_a_forget_list_comes_back(text):
    with read_or_refused(()):
        found = list(dict.fromkeys(passages.split(text)))
    written = listing.dumps([listing.Mention(each, "words", ("journal",)) for each in found])
    assert [mention.text for mention in listing.loads(written)] == found


@fuzz(damaged(MARKDOWN))
def test_forgetting_nothing_changes_nothing_and_everything_leaves_nothing(text):
    with read_or_refused(()):
        assert passages.without(text, lambda _: False) == text
        assert passages.split(passages.without(text, lambda _: True)) == []


@fuzz(damaged(MARKDOWN))
def test_a_rule_is_added_to_any_policy(policy):
    with read_or_refused(()):
        rules = rulebook.rules_in(rulebook.edited(policy, (), "Look first."))
    assert sorted(rules) == sorted([*rulebook.rules_in(policy), "Look first."])


@fuzz(damaged(MARKDOWN))
def test_markdown_for_the_page(text):
    with read_or_refused(()):
        assert json.dumps(prose.pieces(f"Words.\n\n{text}")).count("Words.") == 1


@fuzz(damaged(f"{MARKDOWN} [a](https://example.org) <script>x</script>"))
def test_an_essay_gives_a_sound_feed_and_no_script(text):
    essay = records.Work(1, 0, "wells", records.ESSAY, text[:40], 0, text)
    with read_or_refused(()):
        site = render.files("Ada", [essay], None, 0)
    assert ElementTree.fromstring(site["feed.xml"]).tag.endswith("feed")
    assert b"<script" not in site["wells.html"]


@fuzz(damaged("Ada, tell @Cy Two and @李明."))
def test_whom_a_message_names(text):
    members = {name.lower(): name for name in ("Ada", "Cy Two", "李明", "Bo")}
    with read_or_refused(()):
        named = rooms.named_in(f"{text} @Bo", members)
    assert named.count("Bo") == 1


@fuzz(noise, st.sampled_from(("utf-8", "utf-8-sig", "utf-16", "utf-32")))
def test_a_saved_text_comes_back(text, encoding):
    text = f"Ab{storable(text)}".replace("\r", "\n")
    assert decode(text.replace("\n", "\r\n").encode(encoding), "a.md") == text
