import subprocess
import sys

import pytest

from actors.time import DAY
from habitat.memory import vectors
from habitat.memory.embedders import DEFAULT_MODEL, EmbedderFailure, OnnxEmbedder
from habitat.memory.meaning import Meaning
from tests.habitat.memory.minds import Thesaurus

pytestmark = pytest.mark.anyio

TEXTS = ["My car broke down.", "The soup needs salt.", "Swallows nest in the barn."]


async def recall(mind, embedder, text, limit=1):
    probe = await Meaning(mind.store.home, embedder).probe(mind.store, mind.name, text)
    return mind.recall(text, limit, probe)


async def test_a_text_is_embedded_once_even_across_restarts(mind):
    mind.take(*TEXTS)
    embedder = Thesaurus(automobile="car")
    for _ in range(2):
        assert await recall(mind, embedder, "automobile") == TEXTS[:1]
    assert embedder.embedded == [*TEXTS, "automobile"]


async def test_changing_the_embedder_reindexes_safely(mind):
    mind.take(*TEXTS)
    first, second = Thesaurus("a", 64, thing="car"), Thesaurus("b", 96, thing="soup")
    for embedder, text in ((first, TEXTS[0]), (second, TEXTS[1]), (first, TEXTS[0])):
        assert await recall(mind, embedder, "thing") == [text]
    with pytest.raises(EmbedderFailure, match="changed in length"):
        await recall(mind, Thesaurus("a", 32), "another thing")


async def test_a_damaged_cache_is_made_again(mind):
    mind.take(*TEXTS)
    await recall(mind, Thesaurus(), "car")
    [file] = mind.store.home.glob("cache/*/vectors.db")
    file.write_bytes(b"rubbish" * 1000)
    assert await recall(mind, Thesaurus(automobile="car"), "automobile") == TEXTS[:1]
    assert file.read_bytes().startswith(b"SQLite")


async def test_a_backlog_is_worked_off_a_part_at_a_time(mind):
    mind.take(*(f"note {n}" for n in range(100)))
    meaning = Meaning(mind.store.home, Thesaurus())
    assert await meaning.backlog(mind.store, "Ada") == 100
    assert await meaning.probe(mind.store, "Ada", "note", most=64) is None
    assert await meaning.probe(mind.store, "Ada", "note", most=64) is not None
    assert await meaning.backlog(mind.store, "Ada") == 0


async def test_usearch_answers_alike_however_the_memory_grew(mind, monkeypatch):
    monkeypatch.setattr(vectors, "BLOCK", 32)
    monkeypatch.setattr(vectors, "_SMALLEST_INDEXED", 64)
    embedder = Thesaurus(wanted="w7", sought="w150", lost="w239")
    meaning = Meaning(mind.store.home, embedder)
    for first in range(0, 240, 60):
        mind.take(*(f"w{n} v{n % 9}" for n in range(first, first + 60)))
        index = await meaning.catch_up(mind.store, "Ada")
    assert [len(run) for run in index.runs] == [128, 64, 32]
    files = list(mind.store.home.glob("cache/*/*.usearch"))
    assert len(files) == 3
    asked = ("wanted", "sought", "lost")
    grown = [mind.recall(q, 5, await meaning.probe(mind.store, "Ada", q)) for q in asked]
    assert [hits[0].split()[0] for hits in grown] == ["w7", "w150", "w239"]
    files[0].unlink()
    files[1].write_bytes(files[1].read_bytes()[:500])
    assert [await recall(mind, embedder, text, 5) for text in asked] == grown


def test_onnxruntime_can_still_be_loaded_after_an_index_is_built(tmp_path):
    program = (
        "import pathlib, sys; from habitat.memory.vectors import Row, VectorIndex;"
        "index = VectorIndex(pathlib.Path(sys.argv[1])); index.extend([[Row(b'1234')]]);"
        "index._index(range(1, 2)); import onnxruntime"
    )
    assert subprocess.run([sys.executable, "-c", program, tmp_path]).returncode == 0


async def test_what_was_said_once_is_found_among_the_routine(mind):
    for number in range(30):
        mind.wake(f"Bo waved from bed {100 + number % 6} at gate {200 + number // 6}.")
    mind.wake("Soup needs salt, leeks and time. Bo drives a red car. Swallows nest in the barn.")
    [hit] = await recall(mind, Thesaurus(length=256, automobile="car"), "Bo waved: automobile?")
    assert "Bo drives a red car." in hit


async def test_a_retelling_takes_no_second_place_but_a_second_witness_does(mind):
    mind.wake("Tired now. Bo wrote: The pump is broken.", told=("Bo", "The pump is broken."))
    assert len(await recall(mind, Thesaurus(), "pump broken", 5)) == 1
    mind.wake(told=("Cy", "The pump is broken."))
    assert len(await recall(mind, Thesaurus(), "pump broken", 5)) == 2


async def test_an_import_is_not_crowded_out_by_a_life(mind):
    mind.take("My car broke down.")
    for number in range(12):
        mind.wake(f"I saw trouble{number} with a car in lane{number} by gate{number}.")
    embedder = Thesaurus(length=256, automobile="car", failed="broke")
    assert await recall(mind, embedder, "automobile failed") == ["My car broke down."]


async def test_a_date_in_the_query_outweighs_a_likeness(mind):
    mind.wake("Bo drives a red car.")
    mind.clock.time += 3 * DAY
    mind.wake("The soup needs salt.")
    embedder = Thesaurus(length=256, march="car")
    assert await recall(mind, embedder, "30 March") == ["The soup needs salt."]


async def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(EmbedderFailure, match=r"needs tokenizer\.json"):
        await OnnxEmbedder(tmp_path).identity()


@pytest.mark.embedded
async def test_the_default_embedder_finds_what_shares_no_word(mind):
    mind.take(*TEXTS)
    embedder = OnnxEmbedder(DEFAULT_MODEL)
    assert await recall(mind, embedder, "vehicle trouble") == [TEXTS[0]]
    assert await recall(mind, embedder, "where do birds live") == [TEXTS[2]]
