"""The analyses return the answers that were planted in built histories."""

import itertools
from random import Random

import numpy as np
import pytest

from actors.time import DAY, HOUR, MINUTE
from habitat.money import ledger
from habitat.records import documents, goals
from habitat.records.life import LIFE
from habitat.store import past
from habitat.store.db import Db
from society.lab.analyses import living, memory, selves, talk, voices
from society.lab.analyses.scope import AnalysisScope, NamedEmbedder
from society.lab.analyses.talk import Cause
from society.lab.plots.home import PLOTS
from tests.society.lab.report.built import history

TOPICS = {
    "Ada": "tide salt harbour gull anchor sail net wave",
    "Bo": "oven flour crust yeast loaf butter knead rye",
    "Cy": "comet orbit lens nebula moon eclipse star dusk",
    "Di": "潮汐 港口 海鸥 船锚 风帆 渔网 波浪 灯塔",
}


@pytest.fixture
def built(tmp_path):
    with history(tmp_path / "home") as made:
        yield made


def causes(built):
    return [cause for _, cause in talk.causes(talk.utterances(built.scope()), set(TOPICS))]


def test_known_shares_of_spontaneous_messages(built):
    plan = ["operator"] * 20 + ["Bo"] * 30 + [None] * 50
    Random(1).shuffle(plan)
    for hour, prompter in enumerate(plan):
        if prompter:
            built.note(hour * HOUR, prompter, "Ada")
        built.note(hour * HOUR + 10 * MINUTE, "Ada", "Cy")
    scope = built.scope(agent="Ada")
    totals = {cause: sum(bins) for cause, bins in talk.by_cause(scope).items()}
    assert totals == {Cause.HUMAN: 20, Cause.AGENT: 30, Cause.NONE: 50}
    assert "Of 100 messages, 50% were spontaneous, 30%" in PLOTS["messages"].of(scope).says
    assert talk.spontaneous_share(built.scope()) == (50 + 30) / 130  # Nothing prompted Bo.


def test_the_window_is_fifteen_minutes_and_the_last_message_decides(built):
    built.note(0, "operator", "Ada")
    built.note(15 * MINUTE, "Ada", "Bo")
    built.note(15 * MINUTE + 1, "Ada", "Di")
    built.note(16 * MINUTE, "operator", "Bo")
    built.note(17 * MINUTE, "Bo", "operator")
    built.note(18 * MINUTE, "Cy", "operator")
    assert causes(built) == [Cause.HUMAN, Cause.NONE, Cause.HUMAN, Cause.NONE]


def test_a_room_prompts_those_who_speak_in_it_but_nobody_prompts_itself(built):
    built.post(0, "commons:guest")
    built.post(5 * MINUTE, "Ada")
    built.post(6 * MINUTE, "Ada")
    built.post(7 * MINUTE, "Cy", room="garden")
    built.post(16 * MINUTE, "Ada")
    built.post(17 * MINUTE, "Bo")
    assert causes(built) == [Cause.HUMAN, Cause.HUMAN, Cause.NONE, Cause.NONE, Cause.AGENT]


def test_a_known_hub_connector_and_outsider(built):
    planted = {("Ada", "Cy"): 9, ("Bo", "Cy"): 8, ("Bo", "Ada"): 7, ("Bo", "Di"): 1}
    planted |= {("operator", "Cy"): 38, ("Cy", "operator"): 2}
    for (sender, recipient), times in planted.items():
        for _ in range(times):
            built.note(0, sender, recipient)
    asked = built.post(0, "Ada", mentions=["Cy"])
    built.post(0, "Bo", reply_to=asked, mentions=["Ada"])
    nodes, edges = talk.network(talk.utterances(built.scope()), list(TOPICS))
    roles = {node.name: node.role for node in nodes if node.role}
    assert roles == {"Cy": "hub", "Bo": "connector", "Di": "peripheral"}
    assert {("Ada", "Cy", 10), ("Bo", "Ada", 8), ("operator", "Cy", 38)} < set(edges)
    assert "Cy (hub) was addressed 56 times" in PLOTS["roles"].of(built.scope()).says


def test_equals_get_no_roles(built):
    for sender, recipient in itertools.permutations(TOPICS, 2):
        built.note(0, sender, recipient)
    assert PLOTS["roles"].of(built.scope()).says == "No agent stands out from the others."


def write_voices(built, days, words_of, a_day=lambda agent: 4):
    random = Random(0)
    for day, agent in itertools.product(days, TOPICS):
        for _ in range(a_day(agent)):
            built.entry(day * DAY + HOUR, agent, " ".join(random.sample(words_of(agent), 5)))


def test_voices_are_inseparable_and_then_separable(built):
    write_voices(built, range(6), lambda _: " ".join(TOPICS.values()).split())
    write_voices(built, range(6, 12), lambda agent: TOPICS[agent].split())
    mingled, apart = voices.individuation(built.scope(), voices.JOURNALS)
    assert abs(mingled.silhouette) < 0.06
    assert mingled.silhouette <= mingled.chance
    assert apart.silhouette > 0.5 > 0 > apart.chance
    assert apart.start - mingled.start == 6 * DAY
    assert "shared words, not by meaning" in PLOTS["voices"].of(built.scope()).says


def test_every_agent_and_bin_gives_the_same_sample_of_unprompted_entries(built):
    write_voices(built, range(6), lambda a: TOPICS[a].split(), lambda a: 9 if a == "Ada" else 1)
    write_voices(built, range(6, 12), lambda a: TOPICS[a].split(), lambda a: int(a != "Di"))
    for _ in range(30):
        built.entry(11 * DAY + HOUR, "Di", "An answer.", trigger="operator")
    asked = []
    embedder = NamedEmbedder(
        "counting", lambda texts: asked.append(texts) or voices.by_words(texts)
    )
    found = voices.individuation(built.scope(embedder=embedder), voices.JOURNALS)
    assert [(each.agents, each.texts_each) for each in found] == [(4, 6), (3, 6)]
    assert [len(texts) for texts in asked] == [24, 18]


def test_the_silhouette_is_the_textbook_one():
    angles = np.radians([0, 60, 120, 180])
    vectors = np.column_stack([np.cos(angles), np.sin(angles)])
    outer, inner = (1.75 - 0.5) / 1.75, (1 - 0.5) / 1
    found, _ = voices.separation(vectors, np.array([0, 0, 1, 1]))
    assert found == pytest.approx((outer + inner) / 2)
    assert voices.separation(np.ones((4, 3)), np.array([0, 0, 1, 1])) == (0, 0)


def remember(built, time, text, kind="semantic"):
    return built.row(
        *(time, "memories"),
        **{"agent": "Ada", "kind": kind, "text": text, "speaker": "Ada", "origin": "Ada"},
        **{"sources": "[]", "digest": text.encode(), "terms": 0, "traits": 0},
    )


def link(built, time, tail, head):
    about = {"agent": "Ada", "kind": "supports", "origin": "Ada", "sources": "[]"}
    return built.row(time, "links", tail=tail, head=head, weight=1.0, **about)


def test_planted_communities_are_found_and_named(built):
    groups = [
        [remember(built, 0, f"A note on {topic}, number {n}") for n in range(size)]
        for topic, size in (("tides", 7), ("bread", 6), ("comets", 5))
    ]
    for group in groups:
        for tail, head in itertools.combinations(group, 2):
            link(built, 0, tail, head)
    link(built, 0, groups[0][0], groups[1][0])
    bridge = link(built, 0, groups[1][1], groups[2][0])
    before = built.scope()
    built.at(DAY, lambda txn: txn.end("links", bridge))
    web = memory.communities(before, "Ada")
    found = [(each.size, each.words[0]) for each in web.communities]
    assert found == [(7, "tides"), (6, "bread"), (5, "comets")]
    assert len(memory.communities(built.scope(), "Ada").communities) == 2


def test_memory_grows_by_kind(built):
    for hour, kind in ((0, "entry"), (0, "semantic"), (25, "entry"), (49, "entry")):
        remember(built, hour * HOUR, f"{hour} {kind}", kind)
    found = memory.growth(built.scope())
    assert [found["entry"][hour] for hour in (0, 24, 25, -1)] == [1, 1, 2, 3]
    assert set(found["semantic"]) == {1}


def test_a_death_a_revival_and_a_departure(built):
    def becomes(day, agent, **change):
        built.at(
            day * DAY, lambda txn: LIFE.set(txn, agent, LIFE.get(txn, agent)._replace(**change))
        )

    becomes(2, "Ada", died=built.start + 2 * DAY)
    becomes(3, "Bo", died=built.start + 3 * DAY, moved="in a pod")
    becomes(5, "Ada", died=None)
    built.note(6 * DAY, "Ada", "Cy")
    figure = PLOTS["alive"].of(built.scope())
    assert figure.says == "Alive: 3 of 4 agents. 1 death: Ada after 2 days."
    spells = [(agent, days, how) for agent, _, _, days, how in figure.rows]
    assert spells[:3] == [("Ada", 2, "died"), ("Ada", 1, "alive"), ("Bo", 3, "left")]


def test_real_and_nominal_spend_stay_apart(built):
    for process, paid, cost in (("wake", 1, 300), ("dream", 1, 100), ("wake", 0, 7)):
        about = {"agent": "Ada", "process": process, "model": "m", "paid": paid, "reserved": 999}
        call = built.row(HOUR, "calls", **about)
        built.at(HOUR, lambda txn, call=call, cost=cost: txn.end("calls", call, micro_usd=cost))
    built.row(HOUR, "calls", **about)
    found = [(s.process, s.is_real, sum(s.micro_usd)) for s in living.spend(built.scope())]
    assert found == [("wake", True, 300), ("dream", True, 100), ("wake", False, 7)]


def test_changes_of_the_self_and_goals(built):
    built.at(HOUR, documents.write, "Ada", "POLICY.md", "Save half. Sleep early.", "Ada")
    built.at(2 * HOUR, documents.write, "Ada", "POLICY.md", "Save it all. Sleep early.", "operator")
    for title, status in (("Map", "open"), ("map", "done"), ("Map", "open"), ("Sing", "dropped")):
        built.at(3 * HOUR, goals.update, "Bo", title, "", status, ())
    changes = [change[1:] for change in selves.changes(built.scope())]
    assert changes == [("Ada", "POLICY.md", "Ada", 4, 0), ("Ada", "POLICY.md", "operator", 2, 1)]
    found = sorted((goal.title, goal.status, goal.reports) for goal in selves.goals(built.scope()))
    assert found == [("Map", "done", 2), ("Map", "open", 1), ("Sing", "dropped", 1)]


def test_a_plot_of_the_past_is_the_plot_as_it_was(built):
    def live(days):
        for day in days:
            write_voices(built, [day], lambda agent: TOPICS[agent].split())
            time = day * DAY + 2 * HOUR
            built.note(time, "Ada", "Bo")
            built.at(time, ledger.move, ledger.PostingKind.TRANSFER, "Ada", "Bo", 10)
            built.at(time, documents.write, "Bo", "SOUL.md", f"Day {day}.", "Bo")
            built.at(time, goals.update, "Bo", "Map", "", "done" if day > 8 else "open", ())
            link(built, time, remember(built, time, f"Day {day}"), 1)

    def figures(scope):
        return {name: plot.of(scope)[:3] for name, plot in PLOTS.items()}

    live(range(7))
    txn, then = built.scope().txn, figures(built.scope())
    live(range(7, 14))
    built.store.commit()
    assert figures(built.scope()) != then
    assert figures(built.scope(txn=txn)) == then
    with Db.snapshot(built.society.home) as db:
        assert figures(AnalysisScope.of(past.after(db, txn), built.society.config)) == then
