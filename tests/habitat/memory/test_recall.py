from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from actors.time import DAY, HOUR, MINUTE
from habitat.memory import dates, graph, keywords, records
from habitat.memory.records import ImportedRecord, RecordLink
from tests.habitat.memory.minds import Mind, add, at, link, opened

SCRIPTS = [
    ("The otters were swimming upstream.", "OTTER swims"),
    ("She bought a crème brûlée.", "buy creme brulee"),
    ("Die Straße ist gesperrt.", "STRASSE"),
    ("昨日は東京で友達に会いました。", "東京"),
    ("我的猫喜欢吃鱼。", "猫"),
    ("고양이가 창가에서 잔다", "고양이"),
    ("วันนี้ฉันไปตลาดน้ำ", "ตลาด"),
    ("मुझे किताब पढ़ना पसंद है", "किताब"),
    ("Мы кормили кошек у реки.", "река"),
    ("ذهبتُ إلى المَدْرَسَةِ", "مدرسة"),
    ("Ο ΚΗΠΟΣ είναι μεγάλος", "κήπος"),
    ("İstanbul çok kalabalık", "istanbul"),
    ("ｻｰﾊﾞｰのＧＰＵが壊れた", "gpu"),
    ("Ticket ABC-1234 is closed 🎉", "🎉"),
]


@pytest.mark.parametrize(("text", "asked"), SCRIPTS)
def test_recall_works_in_any_script(mind, text, asked):
    mind.take(*(text for text, _ in SCRIPTS))
    assert mind.recall(asked, 1) == [text]


@pytest.mark.parametrize(
    "asked", ['"', "a-b NEAR(c)", "* ^ :", "'; DROP TABLE x; --", "2026-45-99"]
)
def test_a_query_is_only_text(mind, asked):
    mind.take("The harbour froze.")
    assert mind.recall(asked) == []
    assert mind.recall(f"{asked} harbour") == ["The harbour froze."]


def test_one_agents_words_are_never_in_anothers_results(mind):
    other = Mind(mind.store, "Bo")
    mind.take("The password is quillon.")
    other.take("The weather is mild.")
    assert other.recall("quillon password") == []
    assert mind.recall("quillon weather") == ["The password is quillon."]


def test_an_answer_is_found_by_the_question_before_it(mind):
    turns = ["Hello.", "Hi.", "What did you call the puppy?", "Biscuit.", "Lovely.", "Bye."]
    mind.take(*({"text": t, "time": n * MINUTE} for n, t in enumerate(turns)), thread="chat")
    assert set(mind.recall("the puppy's name", 2)) == {turns[2], turns[3]}


def test_a_long_pause_ends_a_conversation(mind):
    mind.take({"text": "A puppy?", "time": 0}, {"text": "Taxes.", "time": 3 * HOUR}, thread="chat")
    assert mind.recall("puppy") == ["A puppy?"]


@pytest.mark.parametrize(("name", "colour"), [("Ann Lee", "red"), ("bo's", "blue"), ("Lee", "red")])
def test_the_speaker_named_comes_first(mind, name, colour):
    said = {"Ann Lee": "red", "Bo": "blue", "Ann Wu": "green"}
    mind.take(*({"speaker": who, "text": f"My bike is {what}."} for who, what in said.items()))
    assert mind.recall(f"{name} bike", 1) == [f"My bike is {colour}."]


@pytest.mark.parametrize(
    "when",
    [
        "on 7 July, 2023",
        "July 7th 2023",
        "2023-07-07",
        "7.7.2023",
        "2023年7月7日",
        "in July",
        "2023",
    ],
)
def test_a_date_in_the_query_picks_the_day(mind, when):
    days = {"soup": at(2022, 1, 5), "rice": at(2023, 7, 7, 12), "fish": at(2024, 2, 1)}
    mind.take(*({"text": f"I cooked {dish}.", "time": time} for dish, time in days.items()))
    assert mind.recall(f"cooked {when}", 1) == ["I cooked rice."]
    assert mind.recall(when, 1) == ["I cooked rice."]


def test_dates_are_local_and_never_guessed():
    tokyo, now = ZoneInfo("Asia/Tokyo"), at(2026, 3, 27, 20)
    assert dates.periods("yesterday", now, tokyo) == [(at(2026, 3, 26, 15), at(2026, 3, 27, 15))]
    assert dates.periods("it may rain on 3/4", now) == []
    assert dates.periods("30 February 2026", now) == []


def test_the_walk_reaches_what_shares_no_word_and_follows_the_weights(mind):
    ties = {"Bring boots.": 0.9, "Buy stamps.": 0.2}
    linked = ({"text": t, "links": (RecordLink("t0", weight=w),)} for t, w in ties.items())
    mind.take("The marsh floods.", *linked, "Unrelated.")
    assert mind.recall("marsh") == ["The marsh floods.", "Bring boots.", "Buy stamps."]


def test_an_old_memory_is_found_by_common_words_among_many(mind):
    filler = [f"{'amber' if n % 2 else 'basalt'} sample {n}" for n in range(1_200)]
    mind.take("amber basalt sample", *filler)
    assert mind.recall("amber basalt", 1) == ["amber basalt sample"]


def test_predict_follows_causes_forward_to_an_effect_that_shares_no_word(mind):
    mind.wake("I ate the red berries. My stomach cramped all night. The harvest was missed.")
    mind.keep(
        add("Eating red berries.", id="N1"),
        add("Stomach cramps.", id="N2"),
        add("A missed harvest.", id="N3"),
        link("N1", "N2", "causal", 0.9),
        link("N2", "N3", "causal", 0.5),
        link("N3", "N1", "temporal"),
    )
    found = [(p.chain[-1].text, p.strength) for p in mind.search("eat berries").predict(5)]
    assert found == [("Stomach cramps.", 0.9), ("A missed harvest.", 0.45)]
    assert mind.search("missed harvest").predict(5) == []


def test_import_is_repeatable_and_ids_may_collide_between_files(mind):
    first = [ImportedRecord("1", "Tea.", "a.csv", "x"), ImportedRecord("1", "Tea.", "a.csv", "x")]
    second = [
        ImportedRecord("1", "Tea.", "renamed.csv", "x"),
        ImportedRecord("1", "Coffee.", "b.csv", "x"),
    ]
    assert mind.store.transact(records.take, "Ada", first) == [True, False]
    assert mind.store.transact(records.take, "Ada", second) == [False, True]
    assert [m.sources for m in mind.memories()] == [("1",), ("1",)]


def test_a_transaction_that_is_undone_leaves_nothing_to_recall(mind):
    def fail(txn):
        records.take(txn, "Ada", [ImportedRecord("1", "A phantom.", "f", "x")])
        assert mind.recall("phantom")
        raise OSError

    with pytest.raises(OSError):  # noqa: PT011
        mind.store.transact(fail)
    mind.take("A lantern.")
    assert mind.recall("phantom") == []


def test_the_graph_can_be_rebuilt_as_it_was_at_any_transaction(mind):
    def state():
        return mind.memories(), graph.links(mind.store, "1"), mind.recall("gate")

    mind.wake(read="The gate is locked.")
    mind.keep(add("The gate is locked.", "read"))
    then, txn = state(), mind.store.value("SELECT max(txn) FROM moments")
    mind.wake(saw="The gate swung open.")
    mind.keep(add("The gate opens.", "observed", op="supersede", belief="The gate is locked."))
    assert state() != then
    for table in ("memories", "standings", "links"):
        mind.store.execute(f"DELETE FROM {table} WHERE txn > ?", txn)
    for table in ("standings", "links"):
        mind.store.execute(f"UPDATE {table} SET ended = NULL WHERE ended > ?", txn)
    keywords.rebuild(mind.store)
    mind.store.clear_caches()
    assert state() == then


def test_every_memory_is_found_whether_or_not_its_block_has_been_indexed(mind):
    def found(word):
        mind.store.clear_caches()  # With so many memories, a new catalog asks the index.
        return sorted(mind.recall(word, 1_000))

    texts = [f"Crate c{number} holds rope." for number in range(3 * keywords.BLOCK + 9)]
    mind.take(*texts[:300])
    assert found("rope") == sorted(texts[:300])
    keywords.rebuild(mind.store)  # The rest of its block will be indexed a second time.
    mind.take(*texts[300:], file="more.jsonl")
    assert sorted(mind.recall("rope", 1_000)) == found("rope") == sorted(texts)
    for number in (0, 2 * keywords.BLOCK - 1, 299, 3 * keywords.BLOCK - 1, len(texts) - 1):
        assert found(f"c{number}") == [texts[number]]
    mind.store.execute("INSERT INTO memory_words (memory_words) VALUES ('optimize')")
    mind.store.execute("INSERT INTO memory_words (memory_words) VALUES ('integrity-check')")
    assert found("rope") == sorted(texts)


_TEXT = st.lists(
    st.sampled_from(["owl", "ice", "猫", "the", "Bo", "May", "?"]) | st.text(max_size=4)
)


@settings(max_examples=25)
@given(st.lists(_TEXT.map(" ".join), min_size=1, max_size=8))
def test_recall_is_the_same_after_a_restart(tmp_path_factory, texts):
    with opened(tmp_path_factory.mktemp("home")) as mind:
        for text in texts:
            mind.wake(text.replace("\x00", ""), told=("Bo", "owl ice"))
            mind.clock.time += DAY
            mind.recall(text)
        warm = [mind.search(text).recall(5) for text in texts]
        mind.store.clear_caches()
        assert [mind.search(text).recall(5) for text in texts] == warm


def test_each_part_of_a_query_finds_the_memory_that_has_it_word_for_word(mind):
    for number in range(20):
        mind.wake(f"Bo wrote verse {number + 1000}, and I keep a verse of Bo's by the bed.")
    mind.wake(told=("Cy", "Sit down. We're keeping you, and that is that."))
    assert "keeping you" in "".join(mind.recall("Bo verse by the bed; we're keeping you", 3))
