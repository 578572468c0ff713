from datetime import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from actors.time import DAY, HOUR, MINUTE, SECOND, iso
from habitat.config_file import parse
from habitat.errors import BadInput
from habitat.home import homes
from habitat.settings import values
from society.runtime import presets
from society.runtime.config_warnings import warnings_about

WHOLE = """
[society]
clock = "virtual"
start = 2026-03-27T08:00:00Z
timezone = "Europe/Berlin"
model = "rules"

[budget]
seed = "100.00"
daily_income = "15.00"
total_cap = "2000.00"

[dreams]
at = "06:30"

[[agents]]
name = "Zoë"
heartbeat = "90m"
reads = ["Deter"]
budget = { seed = "5.00", daily_cap = "1" }

[[agents]]
name = "Deter"
count = 2
"""


def refusal(text):
    with pytest.raises(BadInput) as raised:
        parse(text)
    return str(raised.value)


def test_an_agents_table_overrides_the_societys_key_by_key():
    config = parse(WHOLE)
    assert list(config.agents) == ["Zoë", "Deter-1", "Deter-2"]
    own, shared = config.agents["Zoë"].budget, config.agents["Deter-2"].budget
    assert (own.seed, own.daily_income, own.agent_daily_cap) == (5_000_000, 15_000_000, 1_000_000)
    assert (shared.seed, shared.agent_daily_cap) == (100_000_000, None)
    assert config.members(config.agents["Zoë"].reads) == ["Deter-1", "Deter-2"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_config_as_people_save_and_type_it_means_the_same(tmp_path, encoding):
    typed = WHOLE
    for clean, sloppy in {
        '"virtual"': '"Virtual"',
        '"06:30"': '"6:30"',
        '"100.00"': '"$100"',
        '"15.00"': "15.0",
        '"2000.00"': '"$2,000"',
        '"90m"': '"1 hour 30 minutes"',
        '"Europe/Berlin"': '"europe/berlin"',
        "2026-03-27T08:00:00Z": '"27 March 2026, 9:00 +01:00"',
        "[budget]": "[Budget]",
        "daily_income": "Daily-Income",
        '["Deter"]': '"Deter"',
        "Zoë": "Zoe\u0308",
        "\n": "\r\n",
    }.items():
        typed = typed.replace(clean, sloppy)
    (tmp_path / "society.toml").write_bytes(typed.encode(encoding))
    assert homes.load_config(tmp_path).file == parse(WHOLE).file


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("heartbeat =", "hartbeat =", ['agents[1].hartbeat = "90m"', "Did you mean 'heartbeat'?"]),
        ("[dreams]", "[drems]", ["drems", "Did you mean 'dreams'?"]),
        ('name = "Deter"', 'nme = "Deter"', ['nme = "Deter"', "Did you mean 'name'?"]),
        ("timezone", "total_cap", ["society.total_cap", "belongs under [budget]"]),
        ("Europe/Berlin", "Europe/Berln", ['society.timezone = "Europe/Berln"', "'Europe/Berlin'"]),
        ("Europe/Berlin", "Tokyo", ["'Asia/Tokyo'"]),
        ('["Deter"]', '["Detter"]', ['agents[1].reads = "Detter"', "Did you mean 'Deter"]),
        ('"Zoë"', '"../Zoe"', ['agents[1].name = "../Zoe"', "such as 'Zoe'"]),
        ('"Zoë"', '"Operator"', ["reserved"]),
        ('"Zoë"', '"deter-1"', ["already taken"]),
        ('"virtual"', '"virtal"', ['society.clock = "virtal"', "Did you mean 'virtual'?"]),
        ('"rules"', '"rule"', ['society.model = "rule"', "Did you mean 'rules'?"]),
        ('"15.00"', '"15,00"', ['budget.daily_income = "15,00"', "more than one amount"]),
        ('"15.00"', "-1", ["budget.daily_income = -1", "zero or more"]),
        ('"15.00"', "nan", ["budget.daily_income = nan"]),
        ('"90m"', "90", ["agents[1].heartbeat = 90", "unit"]),
        ('"90m"', '"0s"', ["longer than zero"]),
        ('"90m"', "90m", ["line 18", "quotes"]),
        ('"90m"', '"90m"\nheartbeat_min = "2h"', ["heartbeat", "bounds"]),
        ("count = 2", "seed = 5", ["agents[2].seed = 5", "Write it as budget.seed"]),
        (
            '"90m"',
            '"90m"\nheartbeat_max = "2h"\n[[events]]\nat = "1d"\nset.heartbeat = "2d"\n'
            '[[agents]]\nname = "C"',
            ["events[1].set.heartbeat"],
        ),
        ("count = 2", '[[events]]\nat = "1d"\nset.budget.daily_cap = 1', ["agent_daily_cap"]),
        ("seed = ", "seed =\u00a0", ["unusual space"]),
        ("[society]", "```toml\n[society]", ["backticks"]),
        ('"06:30"', '"25:00"', ['dreams.at = "25:00"']),
        ('"virtual"', "“virtual”", ["curly"]),
        ("2026-03-27T08:00:00Z", '"03/04/2026"', ["more than one date"]),
        ("count = 2", "count = 100000", ["limit of 100,000"]),
        ("count = 2", "x = " + "[" * 5_000 + "]" * 5_000, ["nested too deeply"]),
        (
            "count = 2",
            '[[events]]\nat = "1d"\nset = { budget.incme = 1 }',
            ["events[1].set.budget.incme"],
        ),
        (
            "count = 2",
            '[[events]]\nat = "1d"\nagents = ["Zo"]\nfund = 1',
            ["events[1].agents", "'Zoë'"],
        ),
        ("count = 2", '[[events]]\nat = "1d"', ["does nothing"]),
    ],
)
def test_a_mistake_is_named_with_its_key_its_value_and_a_suggestion(old, new, said):
    message = refusal(WHOLE.replace(old, new, 1))
    assert [words for words in said if words not in message] == [], message


def test_a_pasted_key_is_not_repeated_in_the_error():
    message = refusal(WHOLE + '[models.m]\napi_key = "hunter2-hunter2"')
    assert "api_key_env" in message
    assert "hunter2" not in message


def test_a_paid_model_on_the_virtual_clock_needs_a_total_cap():
    paid = WHOLE.replace("[dreams]", '[dreams]\nmodel = "openai:gpt-5"')
    assert parse(paid).models_in_use().keys() == {"rules", "openai:gpt-5"}
    assert "total_cap" in refusal(paid.replace('total_cap = "2000.00"', ""))


def test_a_name_alone_is_a_society():
    [agent] = parse('[[agents]]\nname = "桜"').agents.values()
    assert (agent.model, agent.heartbeat_bounds) == ("local", (15 * MINUTE, 12 * HOUR))
    assert "no agents" in refusal("")


def test_bounds_that_were_not_given_make_way_for_a_heartbeat_that_was():
    [agent] = parse('[[agents]]\nname = "A"\nheartbeat = "2s"').agents.values()
    assert agent.heartbeat_bounds == (2 * SECOND, 12 * HOUR)


@pytest.mark.parametrize("preset", presets.names())
def test_every_preset_loads_with_any_model_and_clock(preset):
    config = parse(presets.text_of(preset, model="anthropic:claude-sonnet-4-5", clock="Virtual"))
    assert (config.file.society.clock, config.file.society.model[:9]) == ("virtual", "anthropic")
    assert config.file.budget.daily_cap is not None


@pytest.mark.parametrize(
    ("read", "typed", "meant"),
    [
        (values.duration, "1h30m", 90 * MINUTE),
        (values.duration, " 2 Hours ", 2 * HOUR),
        (values.duration, "1.5d", 36 * HOUR),
        (values.duration, "12w", 84 * DAY),
        (values.micro_usd, 0.1, 100_000),
        (values.micro_usd, 1e-06, 1),
        (values.micro_usd, "1,500.50 USD", 1_500_500_000),
        (values.micro_usd, "＄５", 5_000_000),
        (values.time_of_day, "6:30 pm", time(18, 30)),
        (values.time_of_day, time(6, 30), time(6, 30)),
        (lambda v: iso(values.instant(v)), "2026/03/04 10:00 GMT+2", "2026-03-04T08:00:00Z"),
        (lambda v: iso(values.instant(v)), "March 4, 2026", "2026-03-04T00:00:00Z"),
    ],
)
def test_values_are_read_as_people_type_them(read, typed, meant):
    assert read(typed) == meant


@given(st.text(max_size=30) | st.text("0123456789-/:.,$ hmdTZ+", max_size=25) | st.floats())
def test_any_value_is_read_or_refused_with_a_sentence(typed):
    for read in (values.duration, values.micro_usd, values.time_of_day, values.instant):
        try:
            outcome = read(typed)
        except ValueError as error:
            outcome = str(error)
        assert isinstance(outcome, int | time) or outcome.startswith(("is ", "could "))


def test_a_lone_agent_may_name_peers_that_are_yet_to_be_added():
    lone = '[[agents]]\nname = "Zara"\nreads = ["Deter", "Rowan"]\n'
    [warning] = warnings_about(parse(lone))
    assert "Deter or Rowan" in warning
    assert "Rowan" in refusal(lone + '[[agents]]\nname = "Deter"')


def test_what_an_event_cannot_change_is_not_sent_to_another_table():
    event = '[[events]]\nat = "1d"\nset = { memory.batch = 3 }'
    with pytest.raises(BadInput, match=r"set.memory is not a known key. An event cannot change it"):
        parse(f'[[agents]]\nname = "Ada"\n{event}')
