"""How a small model is asked for a wake: an entry, an act, and the act's words."""

import json
import random
from dataclasses import replace
from types import SimpleNamespace

import pytest

from habitat.life.situation import Self
from habitat.model import shapes
from habitat.model.price import Usage
from habitat.model.protocol import (
    Block,
    Concession,
    Fault,
    ModelError,
    Reply,
    Stop,
    ToolSpec,
    turn_texts,
)
from society.models.small import Small
from tests.homes import prompts, run, say, small_home, table
from tests.servers import Answer, ChatServer, example
from tests.society.models.asking import NOTE, SLEEP, TEXT, WAKE, after, engine_of, record

pytestmark = pytest.mark.anyio

ENTRY, WORDS = "The beans need water before the sun is high.", "I will bring planks."
TO_BO, NOTHING = '{"act":"note","with":{"to":"Bo"}}', '{"act":"nothing"}'
COPY, AS_OTHER = "The old bridge is broken!", "I hear that Ada has gone fishing."
MARGIN = 300
ASKED = replace(
    WAKE,
    fresh=(
        Block("peers", ('Bo wrote: "The old bridge is broken."',)),
        Block("question", ("Well?",)),
    ),
    facts={"frame": Self("Ada", "the garden"), "peers": [SimpleNamespace(agent="Bo", text=COPY)]},
)


class Saying:
    def __init__(self, *answers):
        self.answers, self.asked = list(answers), []

    async def reply(self, request):
        self.asked.append(request)
        if isinstance(answer := self.answers.pop(0), Exception):
            raise answer
        reply = answer if isinstance(answer, Reply) else Reply(answer)
        return replace(reply, usage=Usage(40, 10, cache_read=5))


def made(reply):
    return [(call.name, json.loads(call.arguments)) for call in reply.calls]


async def test_only_the_choice_is_json_and_a_later_step_is_told_what_came_of_it():
    script = [ENTRY, TO_BO, WORDS, "Now for the weeds.", '{"carry_forward": "Planks."}']
    with ChatServer(lambda _: Answer(script.pop(0)), thinks=False) as server:
        async with engine_of(server, tools="json") as engine:
            first = await engine.model.reply(ASKED)
            last = await engine.model.reply(replace(after(ASKED, first), tools=(SLEEP,)))
    assert made(first) == [("note", {"to": "Bo", "text": WORDS}), ("sleep", {"journal": ENTRY})]
    assert made(last) == [("sleep", {"journal": "Now for the weeds.", "carry_forward": "Planks."})]
    assert last.calls[0].id not in {call.id for call in first.calls}
    assert [bool(prompt.schema) for prompt in server.prompts] == [False, True, False, False, True]
    assert server.prompts[0].text == f"{ASKED.system}\n{ASKED.opening}"
    assert server.prompts[3].body["messages"][2]["content"] == ENTRY
    assert "Did note." in server.prompts[3].said[-1]
    for prompt in server.prompts:  # Some templates take no other order.
        roles = [message["role"] for message in prompt.body["messages"][1:]]
        assert roles == ["user", "assistant"] * (len(roles) // 2) + ["user"]


async def test_a_tiny_model_gets_the_question_alone_and_no_prose_to_fill():
    await Small(model := Saying(ENTRY, NOTHING), MARGIN, tiny=True).reply(ASKED)
    entry, act = model.asked
    assert (entry.fresh, [turn.remark for turn in entry.turns]) == (ASKED.fresh[:1], ["Well?"])
    assert "carry_forward" not in json.dumps(act.schema)


async def test_an_act_that_is_more_than_speech_is_written_whole_in_json():
    write = ToolSpec("write", "Write a file.", record("path text", path=TEXT, text=TEXT))
    arguments = {"path": "a.py", "text": "print(1)"}
    model = Saying(ENTRY, json.dumps({"act": "write", "with": arguments}))
    reply = await Small(model, MARGIN).reply(replace(ASKED, tools=(write, SLEEP)))
    assert made(reply)[0] == ("write", arguments)


async def test_no_act_is_always_offered_first():
    firsts = set()
    for seed in range(8):
        await Small(model := Saying(ENTRY, NOTHING), MARGIN).reply(replace(ASKED, seed=seed))
        firsts.add(model.asked[1].turns[-1].remark.splitlines()[1].partition(":")[0])
    assert firsts == {"note", "nothing"}


async def test_a_line_of_text_in_a_schema_must_be_more_than_a_word():
    line = record("text code", text=shapes.text(160), code=shapes.text(160))
    schema = record("lines", lines=shapes.list_of(line, 1))
    await Small(model := Saying('{"lines": []}')).reply(replace(ASKED, tools=(), schema=schema))
    asked = model.asked[0].schema["properties"]["lines"]["items"]["properties"]
    assert (asked["text"]["minLength"], asked["code"]["minLength"]) == (30, 1)


async def test_words_that_came_with_the_act_are_used():
    note = {"to": "Bo", "text": WORDS}
    model = Saying(ENTRY, json.dumps({"act": "note", "with": note}))
    assert made(await Small(model, MARGIN).reply(ASKED))[0] == ("note", note)


async def test_a_long_prompt_that_went_uncounted_is_not_sent_again_and_it_still_acts():
    class Uncounted(Saying):
        async def reply(self, request):
            return replace(await super().reply(request), usage=None)

    long = replace(ASKED, stable=(Block("self", ("So. " * 900,)),))
    reply = await Small(model := Uncounted(ENTRY, TO_BO, WORDS), MARGIN).reply(long)
    assert (made(reply)[0], reply.usage) == (("note", {"to": "Bo", "text": WORDS}), None)
    assert [bool(request.stable) for request in model.asked] == [True, False, False]


async def test_without_a_closing_tool_there_is_only_the_act():
    reply = await Small(Saying(NOTHING)).reply(replace(ASKED, tools=(NOTE,)))
    assert (reply.stop, reply.calls) == (Stop.DONE, ())


@pytest.mark.parametrize(
    ("tries", "kept"),
    [
        ([COPY, AS_OTHER, ENTRY], ENTRY),
        (["Ada says the old bridge is broken.", COPY, AS_OTHER], COPY),
        (["I walk along my old bridge, whistling a tune.", ENTRY], ENTRY),
        (
            ["Poor Bo frets about that old bridge all day."],
            "Poor Bo frets about that old bridge all day.",
        ),
        (["I am Ada, and Adam owes me a spade."], "I am Ada, and Adam owes me a spade."),
        ([Reply(f"{ENTRY} And then I", stop=Stop.CUT)], ENTRY),
        ([Reply("and so on and so", stop=Stop.CUT), ENTRY], ENTRY),
        ([f'"{ENTRY}"\n'], ENTRY),
    ],
)
async def test_an_entry_that_goes_astray_is_asked_for_again_and_every_try_is_billed(tries, kept):
    reply = await Small(model := Saying(*tries, NOTHING), MARGIN).reply(ASKED)
    assert made(reply) == [("sleep", {"journal": kept})]
    passes = len(tries) + 1
    assert reply.usage == Usage(40 * passes, 10 * passes, cache_read=5 * passes)
    assert len({request.seed for request in model.asked}) == passes


@pytest.mark.parametrize(
    ("answers", "stop"),
    [
        (["…"], Stop.INVALID),
        ([Reply(stop=Stop.CUT)], Stop.CUT),
        ([Reply("No.", stop=Stop.REFUSED)], Stop.REFUSED),
        ([ENTRY, Reply('{"act', stop=Stop.CUT)], Stop.CUT),
        ([ENTRY, "Sure!"], Stop.INVALID),
        ([ENTRY, "[]"], Stop.INVALID),
        ([ENTRY, '{"act": ["note"]}'], Stop.INVALID),
        ([ENTRY, TO_BO, ModelError(Fault.RETRY_LATER, "Busy.")], Stop.INVALID),
    ],
)
async def test_a_broken_reply_has_all_its_usage_and_no_calls(answers, stop):
    reply = await Small(Saying(*answers), MARGIN).reply(ASKED)
    billed = sum(not isinstance(answer, Exception) for answer in answers)
    assert (reply.stop, reply.calls, reply.usage.output) == (stop, (), 10 * billed)


@pytest.mark.parametrize(("before", "fault"), [([], Fault.RETRY_LATER), ([ENTRY], Fault.UNKNOWN)])
async def test_an_error_is_raised_only_if_the_meter_will_book_it_rightly(before, fault):
    with pytest.raises(ModelError) as caught:
        await Small(Saying(*before, ModelError(fault, "No.")), MARGIN).reply(ASKED)
    assert caught.value.fault is fault


async def test_a_schema_that_is_refused_after_the_entry_does_not_lose_it():
    refusal = ModelError(Fault.REJECTED, "No schema.", concession=Concession.JSON_OBJECT)
    reply = await Small(model := Saying(ENTRY, refusal, NOTHING), 1_000).reply(ASKED)
    assert made(reply) == [("sleep", {"journal": ENTRY})]
    assert model.asked[-1].concessions == {Concession.JSON_OBJECT}


@pytest.mark.parametrize("seed", range(40))
async def test_all_the_passes_together_stay_within_the_reservation(seed):
    chance = random.Random(seed)
    bytes_per_token = chance.choice([1, 1.5, 4])

    class Spendthrift:
        async def reply(self, request):
            turns = [text for turn in request.turns for text in turn_texts(turn)]
            size = len("".join([request.system, request.opening, *turns]).encode())
            usage = Usage(int(size / bytes_per_token) + 20, request.billable_tokens)
            return Reply(TO_BO if request.schema else COPY, usage=usage)

    request = replace(
        ASKED,
        stable=(Block("self", ("So. " * chance.randrange(600),)),),
        max_output_tokens=chance.randrange(50, 500),
        thinking_tokens=chance.choice([0, 0, 200]),
    )
    reply = await Small(Spendthrift(), MARGIN, tiny=seed % 2).reply(request)
    assert reply.calls[-1].name == "sleep"
    assert reply.usage.input <= request.size_bytes + MARGIN
    assert reply.usage.output <= request.billable_tokens


def test_no_peer_changes_the_question_and_it_recalls_the_operators_words(tmp_path, monkeypatch):
    def script(prompt):
        return Answer(json.dumps(example(prompt.schema)) if prompt.schema else f"{ENTRY} {WORDS}")

    with ChatServer(script, thinks=False) as server:
        for name, key in server.env.items():
            monkeypatch.setenv(name, key)
        more = server.toml("m", tools="json")
        each = 'heartbeat = "2h"\nsoul = "# Me\\nI grow beans."'
        home = small_home(tmp_path, model="m", budget="total_cap = 9", each=each, more=more)
        run(home, "3h")
        say(home, "Ada", "Any rain?")
        run(home, "1m")
    *usual, asked = (prompt.rpartition("\nYou are Ada.") for prompt in prompts(home, "Ada"))
    assert "Bo's journal" in usual[-1][0]
    (question,) = {question for _, _, question in usual}
    assert question.startswith(" I grow beans.")
    assert "Bo" not in question
    assert 'the operator: "Any rain?"' in asked[-1]
    assert {entry["text"] for entry in table(home, "journal")} == {f"{ENTRY} {WORDS}"}
