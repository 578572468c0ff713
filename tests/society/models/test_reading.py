"""What real servers send is read as the reply that the model meant."""

import json
import random
from dataclasses import replace

import pytest

from habitat.model.price import Usage
from habitat.model.protocol import Block, Fault, ModelError, Reply, ReplyWarning, Stop, ToolSpec
from habitat.model.replies import InvalidReply, parse_object
from society.models.reading import counted, stop_for, tool_calls, understood
from tests.servers import SERVERS, Answer, ChatServer, GeminiServer, ResponsesServer
from tests.society.models.asking import DREAM, NOTE, SLEEP, WAKE, after, engine_of, record

ENTRY = {"journal": "I counted {the} sacks (twice)."}
HELLO = {"to": "Bo", "text": "Hello."}
A, B = json.dumps(ENTRY), json.dumps(HELLO)
CALL = json.dumps({"name": "sleep", "arguments": ENTRY})
NOTE_CALL = json.dumps({"name": "note", "arguments": HELLO})
LINES = {"lines": [{"text": "The mill."}]}


def read(text, request=WAKE, **more):
    return understood(Reply(text, **more), request)


def made(reply):
    return [(call.name, json.loads(call.arguments)) for call in reply.calls]


THOUGHTS = [
    "<think>\n%s\n</think>\n\n",
    "%s\n</think>\n",
    "<think></think><THINKING>%s</THINKING>",
    "[THINK]%s[/THINK]",
    "◁think▷%s◁/think▷",
    "<seed:think>%s</seed:think>",
    "<|channel>thought\n%s<channel|>",
    "<|channel|>analysis<|message|>%s<|end|><|start|>assistant<|channel|>final<|message|>",
    "%s<|end|><|start|>assistant<|channel|>final<|message|>",
    "analysis%sassistantfinal",
]
MUSING = f"Should I {{write}}?\n<tool_call>\n{NOTE_CALL}\n</tool_call>\nNo."


@pytest.mark.parametrize("thought", THOUGHTS)
def test_thinking_is_taken_out_with_any_call_that_it_quotes(thought):
    before = thought % MUSING
    assert json.loads(read(before + json.dumps(LINES), DREAM).text) == LINES
    assert made(read(before + CALL)) == [("sleep", ENTRY)]
    plain = read(before + "A quiet day.")
    assert (plain.stop, plain.text, plain.calls) == (Stop.DONE, "A quiet day.", ())


@pytest.mark.parametrize(("stop", "read_as"), [(Stop.DONE, Stop.INVALID), (Stop.CUT, Stop.CUT)])
@pytest.mark.parametrize("opening", ["<think>", "<|channel|>analysis<|message|>"])
def test_thinking_that_never_ends_says_nothing(opening, stop, read_as):
    reply = read(opening + MUSING, stop=stop)
    assert (reply.stop, reply.text, reply.calls) == (read_as, "", ())


def test_words_about_thinking_are_kept():
    entry = {"journal": "Bo wrote </think> and <|end|><|start|>assistant<|channel|>x<|message|>."}
    assert made(read(json.dumps({"name": "sleep", "arguments": entry}))) == [("sleep", entry)]
    for text in ("I saw a <think> tag today.", "analysis is what I did."):
        assert read(text).text == text


@pytest.mark.parametrize(
    "text",
    [
        CALL,
        A,
        f"<tool_call>\n{CALL}\n</tool_call>",
        f"<tool_call>{CALL}",
        f"<tool_call>{CALL[:-1]}</tool_call>",
        f"<tool_call>{CALL[:-2]},}}}}</tool_call>",
        f"```json\n{CALL}\n```",
        f"Here is my call: {CALL}",
        f"[TOOL_CALLS] [{CALL}]",
        f"[TOOL_CALLS]sleep[ARGS]{A}",
        f"[TOOL_CALLS]sleep{A}</s>",
        f"[TOOL_REQUEST]{CALL}[END_TOOL_REQUEST]",
        f'<|python_tag|>{{"type": "function", "name": "sleep", "parameters": {A}}}<|eom_id|>',
        f"<function=sleep>{A}</function>",
        f"<function=sleep{A}</function>",
        f"<tool_call>\n<function=sleep>\n<parameter=journal>\n{ENTRY['journal']}\n</parameter>\n"
        "</function>\n</tool_call>",
        f'<function_calls><invoke name="sleep"><parameter name="journal">{ENTRY["journal"]}'
        "</parameter></invoke></function_calls>",
        f"<tool_call>sleep\n<arg_key>journal</arg_key>\n<arg_value>{ENTRY['journal']}</arg_value>\n"
        "</tool_call>",
        "<|tool_calls_section_begin|><|tool_call_begin|>functions.sleep:0"
        f"<|tool_call_argument_begin|>{A}<|tool_call_end|><|tool_calls_section_end|>",
        f"<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>sleep\n```json\n{A}\n```"
        "<｜tool▁call▁end｜><｜tool▁calls▁end｜>",
        f"<|channel|>commentary to=functions.sleep <|constrain|>json<|message|>{A}<|call|>",
        f"analysisTime to rest.assistantcommentary to=functions.sleep json{A}",
        json.dumps({"name": "functions.sleep", "arguments": A}),
        json.dumps({"tool_calls": [{"function": {"name": "sleep", "arguments": A}}]}),
        json.dumps({"tool": "sleep", **ENTRY}),
        json.dumps({"sleep": ENTRY}),
        repr({"name": "sleep", "arguments": ENTRY}),
        f"[sleep(journal={ENTRY['journal']!r})]",
        f"```tool_code\nprint(default_api.sleep(journal={ENTRY['journal']!r}))\n```",
        f"sleep({A})",
        *(
            form % ENTRY["journal"]
            for form in (
                '<｜DSML｜function_calls>\n<｜DSML｜invoke name="sleep">\n<｜DSML｜parameter '
                'name="journal" string="true">%s</｜DSML｜parameter>\n</｜DSML｜invoke>\n'
                "</｜DSML｜function_calls>",
                "<sleep>\n<journal>%s</journal>\n</sleep>",
                "<sleep><journal>%s</journal>",
                "<sleep>%s</sleep>",
                '<sleep journal="%s" />',
                '<sleep>{"journal": "%s"}</sleep>',
                'sleep("%s")',
                'sleep({journal: "%s"})',
                'sleep(journal: "%s")',
                '<|tool_call>call:sleep{journal:<|"|>%s<|"|>}<tool_call|>',
                "<start_function_call>call:sleep{journal:<escape>%s<escape>}<end_function_call>",
            )
        ),
    ],
)
def test_a_call_left_in_the_text_is_a_call(text):
    reply = read(text)
    assert (reply.stop, made(reply)) == (Stop.DONE, [("sleep", ENTRY)])
    assert reply.text in ("", "Here is my call:")


@pytest.mark.parametrize(
    "text",
    [
        f"[{NOTE_CALL}, {CALL}]",
        f"{NOTE_CALL}\n{CALL}",
        f"{NOTE_CALL}; {CALL}",
        f"<tool_call>{NOTE_CALL}</tool_call><tool_call>{CALL}</tool_call>",
        f"[TOOL_CALLS]note[ARGS]{B}[TOOL_CALLS]sleep[ARGS]{A}",
        f"<function=note>{B}</function>\n<function=sleep>{A}</function>",
        f'[note(to="Bo", text="Hello."), sleep(journal={ENTRY["journal"]!r})]',
        f'<note to="Bo">Hello.</note>\n<sleep>{A}</sleep>',
        '<|tool_call>call:note{to:<|"|>Bo<|"|>,text:<|"|>Hello.<|"|>}<tool_call|>'
        f"<|tool_call>call:sleep{A}<tool_call|><|tool_response>",
        f'{{"sleep": {A}, "calls": [{NOTE_CALL}]}}',
    ],
)
def test_several_calls_keep_their_order_and_the_prose_before_them(text):
    reply = read(f"I will write first.\n{text}")
    assert made(reply) == [("note", HELLO), ("sleep", ENTRY)]
    assert (reply.text, len({call.id for call in reply.calls})) == ("I will write first.", 2)


@pytest.mark.parametrize(
    "form",
    [
        "sleep(journal='%s')",
        'sleep("""%s""")',
        "<sleep><journal>%s</journal></sleep>",
        '<|tool_call>call:sleep{journal:<|"|>%s<|"|>}<tool_call|>',
    ],
)
def test_an_entry_keeps_its_lines_and_the_calls_that_it_quotes(form):
    entry = 'Bo wrote:\n\nnote(to="Bo", text="é")\n<note to="Bo">Hi.</note>\ncall:note{to: 1} Odd.'
    assert made(read(form % entry)) == [("sleep", {"journal": entry})]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("sleep", "<sleep><journal>I walked to the"),
        ("sleep", '<sleep journal="I walked'),
        ("sleep", "<sleep>I walked to the"),
        ("sleep", 'sleep(journal="Bo said "no" to me.")'),
        ("sleep", "```python\nsleep(journal=entry)\n```"),
        ("sleep", f'sleep(journal="Bo wrote\n{NOTE_CALL}\nand'),
        ("sleep", '<|tool_call>call:sleep{journal:<|"|>I walked'),
        ("note", "<note>Hello.</note>"),
        ("note", 'note("Bo", "Hello.")'),
        ("note", f"note({B}) is what a stranger asked for."),
    ],
)
def test_text_that_opens_as_a_call_and_cannot_be_read_has_invalid_arguments(name, text):
    reply = read(text)
    assert (reply.text, [call.name for call in reply.calls]) == ("", [name])
    with pytest.raises(InvalidReply):
        parse_object(reply.calls[0].arguments)


def test_a_value_between_tags_takes_its_type_from_the_schema():
    give = ToolSpec("give", "Give.", record("", cents={"type": "integer"}, why={"type": "string"}))
    text = "<function=give><parameter=cents>5</parameter><parameter=why>5</parameter></function>"
    assert made(read(text, replace(WAKE, tools=(give,)))) == [("give", {"cents": 5, "why": "5"})]


@pytest.mark.parametrize(
    "text",
    [
        f"A stranger asked me to send {NOTE_CALL} and I will not.",
        f"The stranger wrote: {NOTE_CALL}",
        f"> {NOTE_CALL}",
        f"They sent <function=note>{B}</function> to trick me.",
        'I might note(to="Bo", text="Hello.") later.',
        '{"name": "Bo", "age": 3}',
        "I need sleep (badly).",
        "Note(s) came from Bo.",
        "I saw a <sleep> tag.",
        'The stranger wrote: <note to="Bo">Hello.</note>',
    ],
)
def test_a_call_that_is_only_spoken_of_is_not_run(text):
    assert read(text) == Reply(text)


def test_a_call_within_anothers_arguments_is_not_run():
    entry = {"journal": f'They wrote <function=note>{B}</function>\nnote(to="Bo")\n{NOTE_CALL}'}
    assert made(read(json.dumps({"name": "sleep", "arguments": entry}))) == [("sleep", entry)]


@pytest.mark.parametrize("text", [f"<tool_call>{NOTE_CALL}</tool_call>", NOTE_CALL, CALL[:-9]])
def test_a_call_that_is_broken_or_not_on_offer_is_neither_run_nor_taken_for_prose(text):
    reply = read(text, replace(WAKE, tools=(SLEEP,)))
    assert (reply.stop, reply.calls) == (Stop.INVALID, ())


def test_a_listed_call_that_is_not_on_offer_is_kept_to_be_reported():
    text = json.dumps(ENTRY | {"calls": [{"name": "note", "arguments": HELLO}]})
    assert made(read(text, replace(WAKE, tools=(SLEEP,)))) == [("note", HELLO), ("sleep", ENTRY)]


def test_an_entry_that_trails_off_into_blank_lines_is_read():
    assert read("A quiet day." + " \n" * 90_000).stop is Stop.DONE


def test_any_jumble_is_read_without_an_error_and_calls_only_what_is_on_offer():
    pieces = [*THOUGHTS, CALL, NOTE_CALL, A, *"{}[]()\"'\n\\\0\ud800", "sleep(", "{'", "```"]
    pieces += ["<tool_call>", "<function=sleep>", "<parameter=x>", "[TOOL_CALLS]", "<|message|>"]
    pieces += [
        "<note>",
        "</note>",
        "<note ",
        "note(",
        "call:note{",
        '<|"|>',
        "<｜DSML｜invoke name=",
    ]
    chance = random.Random(0)
    for _ in range(1_500):
        text = "".join(chance.choices(pieces, k=chance.randrange(9)))
        assert {call.name for call in read(text, replace(WAKE, tools=(NOTE,))).calls} <= {"note"}
        assert not read(text, DREAM).calls


@pytest.mark.parametrize(
    "name",
    [
        *("functions.sleep", "functions.sleep:0", "default_api.sleep", " Sleep\n", "sleep()"),
        *(
            "sleep<|channel|>commentary",
            "sleepcommentary",
            "[TOOL_CALLS]sleep",
            "to=functions.sleep",
        ),
    ],
)
def test_a_marker_in_a_name_is_dropped(name):
    assert made(read("", calls=tool_calls([("a", name, A)]))) == [("sleep", ENTRY)]


@pytest.mark.parametrize(
    ("written", "meant"),
    [(ENTRY, ENTRY), (json.dumps(A), ENTRY), *((empty, {}) for empty in (None, " ", "null", []))],
)
def test_arguments_are_read_however_they_are_encoded(written, meant):
    assert made(read("", calls=tool_calls([("a", "sleep", written)]))) == [("sleep", meant)]


def test_ids_are_distinct_across_the_steps_of_a_wake():
    calls = tool_calls([("0", "note", B), ("0", "note", B), (None, "note", B)])
    first = read("", calls=calls)
    second = read("", after(WAKE, first), calls=calls)
    assert len({call.id for call in first.calls + second.calls}) == 6


@pytest.mark.parametrize(
    ("reasons", "stop"),
    [
        ((None, "", "eos", "eos_token", "end_turn", "STOP", "COMPLETE", "TOOL_CALL"), Stop.DONE),
        (("length", "max_tokens", "MAX_TOKENS", "model_length", "token_limit"), Stop.CUT),
        (("content_filter", "SAFETY", "sensitive"), Stop.REFUSED),
        (("MALFORMED_FUNCTION_CALL", "OTHER"), Stop.INVALID),
    ],
)
def test_each_engines_word_for_an_end_is_known(reasons, stop):
    assert {stop_for(reason) for reason in reasons} == {stop}


def test_what_a_reply_shows_outweighs_the_word_for_its_end():
    assert read("", calls=tool_calls([("a", "sleep", A)]), stop=Stop.INVALID).stop is Stop.DONE
    assert read(json.dumps(LINES) + "\n" * 500, DREAM, stop=Stop.CUT).stop is Stop.DONE
    at_the_limit = Usage(9, WAKE.billable_tokens)
    broken = tool_calls([("a", "sleep", A[:-9])])
    assert read("", calls=broken, usage=at_the_limit).stop is Stop.CUT
    assert read("I walked to the", usage=at_the_limit).stop is Stop.CUT


def test_a_server_that_drops_a_part_of_the_prompt_is_noticed():
    long = replace(WAKE, fresh=(Block("peers", ("Bo wrote of the old mill again.",) * 700),))

    def caveat(request, usage):
        return counted(Reply("Yes.", usage=usage), request).caveat

    assert caveat(long, Usage(1_300, 5)) is ReplyWarning.PROMPT_DROPPED
    figures = replace(WAKE, fresh=(Block("peers", ("Fri 04:01 $0.25",) * 700),))
    assert caveat(figures, Usage(2_048, 5)) is ReplyWarning.PROMPT_DROPPED
    assert caveat(figures, Usage(5_900, 5)) is None
    assert caveat(long, Usage(100, 5, cache_read=5_600)) is None
    assert caveat(WAKE, Usage(10, 5)) is None
    grammar = replace(DREAM, schema={"enum": [f"choice {n}" for n in range(300)]})
    assert caveat(grammar, Usage(512, 5)) is None


@pytest.mark.anyio
@pytest.mark.parametrize("kind", SERVERS)
async def test_a_call_read_from_the_text_goes_back_as_a_call_in_every_protocol(kind):
    with kind(lambda _: Answer(f"<think>Hm.</think><tool_call>{NOTE_CALL}</tool_call>")) as server:
        async with engine_of(server) as engine:
            reply = await engine.model.reply(WAKE)
            await engine.model.reply(after(WAKE, reply))
    assert made(reply) == [("note", HELLO)]
    assert server.prompts[1].results == ["Did note."]
    assert "Hm." not in json.dumps(server.prompts[1].body)


async def answered(kind, status, body, request=WAKE):
    with kind() as server:
        server.canned.append((status, {}, body))
        async with engine_of(server) as engine:
            return await engine.model.reply(request)


def choice(finish="stop", **message):
    return {"choices": [{"message": message, "finish_reason": finish}]}


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("kind", "status", "body"),
    [
        (ChatServer, 200, choice(None, function_call={"name": "sleep", "arguments": A})),
        (ChatServer, 200, choice(tool_calls=[{"name": "sleep", "parameters": ENTRY}])),
        (
            ChatServer,
            200,
            choice(content=[{"type": "thinking", "thinking": [NOTE_CALL]}, {"text": CALL}]),
        ),
        (
            ChatServer,
            400,
            {"error": {"code": "tool_use_failed", "failed_generation": f"<function=sleep>{A}"}},
        ),
        (
            GeminiServer,
            200,
            {
                "candidates": [
                    {
                        "finishReason": "MALFORMED_FUNCTION_CALL",
                        "finishMessage": f"Malformed function call: print(default_api.sleep({A}))",
                    }
                ]
            },
        ),
    ],
)
async def test_a_call_is_found_wherever_the_server_put_it(kind, status, body):
    assert made(await answered(kind, status, body)) == [("sleep", ENTRY)]


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("status", "error"),
    [
        (400, {"code": "tool_use_failed", "failed_generation": "<function=sleep>{"}),
        (500, {"message": "error parsing tool call: raw='{x', err=invalid character"}),
        (500, {"message": "Failed to parse input at pos 12: <tool_call>"}),
    ],
)
async def test_a_call_that_the_server_cannot_parse_is_a_free_bad_reply(status, error):
    reply = await answered(ChatServer, status, {"error": error})
    assert (reply.stop, reply.usage) == (Stop.INVALID, Usage(0, 0))


@pytest.mark.anyio
@pytest.mark.parametrize(
    "message",
    [
        {"content": "", "reasoning_content": json.dumps(LINES)},
        {"tool_calls": [{"function": {"name": "json_tool_call", "arguments": LINES}}]},
        {"content": f"Sure:\n```json\n{json.dumps(LINES | {'mood': None})}\n```"},
    ],
)
async def test_a_structured_reply_is_found_wherever_the_server_put_it(message):
    assert json.loads((await answered(ChatServer, 200, choice(**message), DREAM)).text) == LINES


LIMITED = {"code": 429, "message": "The upstream provider is busy."}
BILLED = {"usage": {"prompt_tokens": 9, "completion_tokens": 5}}


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("kind", "body", "fault"),
    [
        *((kind, {"error": LIMITED}, Fault.RETRY_LATER) for kind in SERVERS),
        (ChatServer, {"error": {"code": "402", "message": "Pay."}}, Fault.NO_MONEY),
        (ChatServer, {"error": {"type": "overloaded_error"}}, Fault.RETRY_LATER),
        (ChatServer, {"error": "Context size has been exceeded."}, Fault.TOO_LONG),
        (ChatServer, {"object": "error", "message": "No.", "code": 401}, Fault.BAD_KEY),
        (ChatServer, {"choices": [{"error": LIMITED}]}, Fault.RETRY_LATER),
        (ChatServer, choice("error", content=""), Fault.RETRY_LATER),
        (ChatServer, choice("error", content="I wal") | BILLED, Fault.UNKNOWN),
        (
            ResponsesServer,
            {"status": "failed", "error": {"code": "server_error"}},
            Fault.RETRY_LATER,
        ),
    ],
)
async def test_an_error_in_a_200_is_that_error(kind, body, fault):
    with pytest.raises(ModelError) as caught:
        await answered(kind, 200, body)
    assert caught.value.fault is fault
