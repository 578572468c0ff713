import json
from contextlib import suppress
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from habitat.model.protocol import Reply
from habitat.model.replies import InvalidReply, parse, parse_object, scrub_reply
from habitat.secrets import Scrubber


class Find(BaseModel):
    what: str = Field(max_length=20)
    kind: Literal["shell", "stone"] = "shell"
    entries: list[int] = Field([], max_length=2)


class Finds(BaseModel):
    finds: list[Find] = []


ONE = '{"what": "a {blue} cowrie"}'
WHOLE = f'{{"finds": [{ONE}]}}'


@pytest.mark.parametrize(
    "text",
    [
        f"Here is the JSON you asked for:\n```json\n{WHOLE}\n```\nAnything else?",
        f'The form is {{"finds": [...]}}, so:\n```\n{WHOLE}\n```',
        f"In {{my}} view [1]: {WHOLE} That is all.",
        f"{WHOLE}\n{WHOLE}",
        json.dumps(WHOLE),
        WHOLE.replace("}]", ",},]"),
        WHOLE.replace('"', "'"),
        WHOLE.replace('"finds"', "finds"),
        WHOLE[:-1],
        WHOLE + "}",
        f"[{ONE}]",
        f"So: [{ONE}]",
        f'{{"reply": {WHOLE}}}',
        f'{{"finds": {ONE}}}',
        json.dumps({"finds": f"[{ONE}]"}),
        WHOLE.replace('"}', '", "kind": "Shell", "entries": null}'),
    ],
)
def test_json_is_read_however_it_is_wrapped_or_spelt(text):
    assert parse(Finds, Reply(text)) == Finds(finds=[Find(what="a {blue} cowrie")])


def test_a_small_overrun_is_trimmed_and_marked():
    text = '{"what": "a cowrie with a long lip", "entries": [1, 2, 3]}'
    assert parse(Find, Reply(text)) == Find(what="a cowrie with a…", entries=[1, 2])


def test_a_number_is_read_past_its_label():
    assert parse(Find, Reply('{"what": "a", "entries": ["Entry 5", "#6"]}')).entries == [5, 6]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("I found nothing.", "not valid JSON"),
        ('{"finds": [{"what": "a"}, {"what": "b', "not valid JSON"),
        ('{"finds": [{"what": }]}', "not valid JSON"),
        ('{"finds": []} or {"finds": [{"what": "a"}]}', "several"),
        ('{"found": [{"what": "a"}]}', "none of the fields"),
        (json.dumps({"finds": [{"what": "long " * 20}]}), "at most 20"),
        ('{"finds": [{"what": "a", "kind": "wood"}]}', "shell"),
        ("{a:" * 50_000 + "}", "not valid JSON"),
    ],
    ids=lambda value: value[:30],
)
def test_what_would_need_a_guess_is_refused(text, why):
    with pytest.raises(InvalidReply, match=why):
        parse(Finds, Reply(text))


@given(st.text('ab {}[]"\\\n,:', max_size=30), st.data())
def test_a_text_that_broke_off_never_passes_for_a_shorter_one(words, data):
    whole = json.dumps({"path": "a.md", "text": words})
    start = whole[: data.draw(st.integers(1, len(whole)))]
    with suppress(InvalidReply):
        assert parse_object(start).get("text", words) == words


def test_repair_cannot_bare_a_secret_that_escapes_hid():
    hidden = "So: {'what': 'sk-\\u0073ecret-0123456789', }"
    read = parse_object(scrub_reply(Reply(hidden), Scrubber(["sk-secret-0123456789"])).text)
    assert "ecret-0123" not in read["what"]
