import os

import pytest

from habitat.errors import BadInput
from habitat.memory.graph import Evidence
from society.features.importing import limits
from society.features.importing.choices import DateOrder, Format
from tests.society.features.importing.reading import read, write

GARDEN = """\
---
date: 3 May 2026
---
# Garden

The soil is clay,
and drains slowly. <!-- check -->

## Beds
- North: beans
  - needs netting
1. South: squash

| Plant | Water |
|---|---|
| Fern | daily |

```sh
# not a heading

water --all
```
## 2026-06-01 Frost
[gate]: left open
## The pump broke again today
## Ideas
"""


@pytest.mark.parametrize(
    "content", [GARDEN, GARDEN.replace("\n", " \r\n").encode("utf-16")], ids=["clean", "windows"]
)
def test_each_passage_carries_its_headings_its_date_and_its_line(tmp_path, content):
    found = read(write(tmp_path, {"garden.md": content}))
    assert found.format is Format.NOTES
    assert {record.id: record.text for record in found.records} == {
        "garden.md:6": "Garden: The soil is clay,\nand drains slowly.",
        "garden.md:10": "Garden / Beds: North: beans\n- needs netting",
        "garden.md:12": "Garden / Beds: South: squash",
        "garden.md:16": "Garden / Beds: Plant: Fern; Water: daily",
        "garden.md:18": "Garden / Beds: ```sh\n# not a heading\n\nwater --all\n```",
        "garden.md:24": "Garden / Frost: [gate]: left open",
        "garden.md:25": "Garden: The pump broke again today",
    }
    assert found.times[4:6] == ["2026-05-03T00:00:00Z", "2026-06-01T00:00:00Z"]
    assert {(r.origin, r.evidence) for r in found.records} == {("import:garden.md", Evidence.READ)}


def test_a_note_with_no_title_takes_its_files_name(tmp_path):
    found = read(write(tmp_path, {"Bo.md": "Likes tea.", "log/2026-01-02.MD": "Snow."}))
    assert (found.texts, found.times) == (
        ["Bo: Likes tea.", "Snow."],
        [None, "2026-01-02T00:00:00Z"],
    )


def test_a_long_passage_is_cut_between_sentences_and_loses_nothing(tmp_path):
    text = " ".join(f"Sentence number {n} is here." for n in range(300))
    found = read(write(tmp_path, {"2026-01-02.md": text}))
    assert " ".join(found.texts) == text
    assert all(len(piece) <= 1_000 and piece.endswith(".") for piece in found.texts)


def test_a_note_about_sleep_is_no_dream(tmp_path):
    assert read(write(tmp_path, {"health.md": "# Deep Sleep\nTwo hours."})).records


def test_links_out_of_the_folder_are_not_followed(tmp_path):
    write(tmp_path, {"outside/secret.md": "Secret.", "notes/a.md": "Mine.", "notes/.env": "Key."})
    root = tmp_path / "notes"
    links = {"b.md": "../outside/secret.md", "c": "../outside", "d.md": "a.md", "e.md": ".env"}
    for name, target in (links | {"f.md": "f.md", "g": "."}).items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "h.md")
    found = read(root)
    assert found.texts == ["a: Mine."]
    assert set(found.skips) == {".env", *links, "f.md", "g", "h.md"}
    assert found.skips["b.md"] == found.skips["c"] == "a link that leads out of the folder"


def test_what_is_past_a_limit_or_unreadable_is_named_and_the_rest_is_kept(tmp_path):
    deep = "d/" * (limits.FOLDER_DEPTH + 1)
    files = {
        "a.md": "Kept.",
        "big.md": "x" * (limits.MARKDOWN_BYTES + 1),
        f"{deep}a.md": "Too deep.",
        "drafts/b.md": "Left out.",
        "empty.md": "\n",
        "latin.md": b"caf\xe9",
        "photo.png": "?",
    }
    found = read(write(tmp_path, files), exclude=("Drafts/",))
    assert found.texts == ["a: Kept."]
    assert list(found.skips) == ["big.md", deep, "drafts/", "empty.md", "latin.md", "photo.png"]


def test_too_many_files_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILES", 2)
    assert len(read(write(tmp_path, {"a.md": "A", "b.md": "B"})).records) == 2
    with pytest.raises(BadInput, match="limit of 2 files"):
        read(write(tmp_path, {"c.md": "C"}))


@pytest.mark.parametrize(
    "date",
    [
        *("2026-5-27", "2026_05_27", "2026.05.27", "20260527", "2026年5月27日", "27.05.2026"),
        *("05-27-2026", "May 27th, 2026", "27 MAY 2026", "27. May 2026", "may-27-2026"),
    ],
)
def test_a_date_in_any_spelling_dates_a_note(tmp_path, date):
    found = read(write(tmp_path, {f"{date}.md": "Snow.", "log.md": f"# {date}: Yard\nRain."}))
    assert sorted(found.texts) == ["Snow.", "Yard: Rain."]
    assert found.times == ["2026-05-27T00:00:00Z"] * 2


@pytest.mark.parametrize(
    ("name", "text", "time"),
    [
        ("2026/05/27.md", "Snow.", "2026-05-27T00:00:00Z"),
        ("2026-05-27/Yard.md", "Yard: Snow.", "2026-05-27T00:00:00Z"),
        ("202605270930 Yard.md", "Yard: Snow.", "2026-05-27T09:30:00Z"),
        ("2026-05-27 09:30 PM.md", "Snow.", "2026-05-27T21:30:00Z"),
        ("Part 2026-45-01.md", "Part 2026-45-01: Snow.", None),
    ],
)
def test_a_path_dates_a_note(tmp_path, name, text, time):
    found = read(write(tmp_path, {name: "Snow."}))
    assert (found.texts, found.times) == ([text], [time])


def test_a_date_that_could_be_either_of_two_days_is_not_guessed(tmp_path):
    write(tmp_path, {"03.04.2026.md": "Snow."})
    found = read(tmp_path)
    assert (found.texts, found.times) == (["03.04.2026: Snow."], [None])
    assert "--dates day-first" in found.warnings
    assert read(tmp_path, dates=DateOrder.DAY_FIRST).times == ["2026-04-03T00:00:00Z"]


def test_transcripts_beside_a_readme_are_pointed_out(tmp_path):
    write(tmp_path, {"README.md": "Our talks.", "a.jsonl": '{"text": "Hello"}'})
    assert "--format jsonl" in read(tmp_path).skips["a.jsonl"]
    assert read(tmp_path, Format.JSONL).texts == ["Hello"]
