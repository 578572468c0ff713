import csv
import io
import json
import unicodedata
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from habitat.errors import BadInput
from society.features.importing import limits
from society.features.importing.choices import DateOrder, Format
from society.features.importing.columns import parse_choices
from society.features.importing.items import tidy
from tests.society.features.importing.reading import read, write

CSV = (
    "id,time,speaker,text\n"
    '1,2026-05-08T13:56:00Z,Zoë,"Hello, Ada"\n'
    '2,2026-05-21T09:00:00Z,Ada,"I said ""yes"""\n'
)
TURNS = [
    {"id": "1", "time": "2026-05-08T13:56:00Z", "speaker": "Zoë", "text": "Hello, Ada"},
    {"id": "2", "time": "2026-05-21T09:00:00Z", "speaker": "Ada", "text": 'I said "yes"'},
]


def lines(*values):
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values)


def table(delimiter, fields=("id", "time", "speaker", "text"), **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, fields, delimiter=delimiter, **dialect)
    writer.writeheader()
    writer.writerows(TURNS)
    return text.getvalue()


@pytest.fixture
def saved(tmp_path):
    return lambda content, name="talk.csv", **options: read(
        write(tmp_path, {name: content}) / name, **options
    )


def turns(found):
    return [
        {"id": record.id, "time": time, "speaker": record.speaker, "text": record.text}
        for record, time in zip(found.records, found.times, strict=True)
    ]


SPELLINGS = {
    "clean.csv": CSV,
    "excel.CSV": "\ufeff" + table(";"),
    "unicode.txt": table("\t").encode("utf-16"),
    "big-endian.csv": f"\ufeff{CSV}".encode("utf-16-be"),
    "wide.csv": CSV.encode("utf-32"),
    "pipes.csv": table("|", quoting=csv.QUOTE_ALL),
    "reversed.csv": table(",", ("text", "speaker", "time", "id", "mood")),
    "old-mac.csv": CSV.replace("\n", "\r"),
    "decomposed.csv": unicodedata.normalize("NFD", CSV),
    "title.csv": "sep=,\nOur talk; exported today\n\nMeta,,Message,\n" + CSV + ",,,\n  \n",
    "aliases.csv": CSV.replace("id,time,speaker,text", "Message ID, Created At ,AUTHOR,Content"),
    "decimal-ids.csv": CSV.replace("\n1,", "\n1.0,"),
    "fenced.csv": f"```csv\n{CSV}```\n",
    "clean.jsonl": lines(*TURNS),
    "windows.jsonl": lines(*TURNS).replace("\n", "\r\n\r\n").encode("utf-16"),
    "joined.jsonl": "\ufeff" + lines(TURNS[0]) + "\ufeff" + lines(TURNS[1]),
    "fenced.jsonl": f"```json\n{lines(*TURNS)}```\n",
    "numbers.jsonl": lines(TURNS[0] | {"id": 1}, TURNS[1] | {"id": 2.0, "time": 1779354000}),
    "capitals.ndjson": lines(*({key.upper(): v for key, v in turn.items()} for turn in TURNS)),
    "commas.jsonl": lines(*TURNS).replace("}", ", },"),
    "array.json": json.dumps(TURNS),
    "pretty.jsonl": json.dumps(TURNS, indent=2),
    "conversation.json": json.dumps({"title": "Ours", "messages": TURNS}, indent=2),
    "misnamed.csv": lines(*TURNS),
    "parts.jsonl": lines(
        *(
            {
                "id": turn["id"],
                "timestamp": turn["time"],
                "message": {
                    "author": {"name": turn["speaker"]},
                    "content": [{"type": "text", "text": turn["text"]}, {"type": "image"}],
                },
            }
            for turn in TURNS
        )
    ),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_transcript_reads_the_same_however_it_was_saved(saved, name):
    found = saved(SPELLINGS[name], name)
    assert (turns(found), found.skips) == (TURNS, {})


@settings(max_examples=60)
@given(st.lists(st.text().filter(tidy), min_size=1, max_size=4), st.sampled_from(",;\t|"))
def test_any_text_survives_both_formats(tmp_path_factory, texts, delimiter):
    texts = [tidy(text) for text in texts]
    sheet = io.StringIO()
    csv.writer(sheet, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    files = {"a.csv": sheet.getvalue(), "a.jsonl": lines(*({"text": text} for text in texts))}
    root = write(tmp_path_factory.mktemp("any"), files)
    assert read(root / "a.csv").texts == read(root / "a.jsonl").texts == texts


def test_only_the_agents_own_turns_have_its_origin(saved):
    assert [record.origin for record in saved(CSV).records] == ["import:talk.csv", "Ada"]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2026-05-21 15:00:00+02:00", "2026-05-21T13:00:00Z"),
        ("21/05/2026 13:00", "2026-05-21T13:00:00Z"),
        ("5/21/26 1:00 PM", "2026-05-21T13:00:00Z"),
        ("21.5.2026 9:05", "2026-05-21T09:05:00Z"),
        ("2026/5/6", "2026-05-06T00:00:00Z"),
        ("2026年5月6日 13:00", "2026-05-06T13:00:00Z"),
        ("1:00 pm on 21 May, 2026", "2026-05-21T13:00:00Z"),
        ("Thu, 21 May 2026 21:00:00 GMT+8", "2026-05-21T13:00:00Z"),
        ("5/5/2026", "2026-05-05T00:00:00Z"),
        ("20260521", "2026-05-21T00:00:00Z"),
        ("1779368400", "2026-05-21T13:00:00Z"),
        ("1779368400000", "2026-05-21T13:00:00Z"),
        ("46163.5", "2026-05-21T12:00:00Z"),
    ],
)
def test_times_as_people_write_them(saved, written, expected):
    assert saved(f"time;text\n{written};hello\n").times == [expected]


@pytest.mark.parametrize(
    "written", ["soon", "13:00", "12.5", "31/31/2026", "2026/13/01", "May 2026"]
)
def test_a_time_that_is_none_is_named_and_never_made_up(saved, written):
    found = saved(f"time;text\n{written};hello\n")
    assert found.records == []
    assert list(found.skips) == [f"talk.csv:2: {written!r}"]


def test_an_ambiguous_date_is_settled_by_the_file_or_the_option_or_refused(saved):
    doubtful = "time,text\n03/04/2026,one\n"
    with pytest.raises(BadInput, match=r"talk.csv:2: '03/04/2026'.*--dates day-first"):
        saved(doubtful)
    with pytest.raises(BadInput, match="do not settle it"):
        saved(doubtful + "25/04/2026,two\n04/26/2026,three\n")
    assert saved(doubtful + "25/04/2026,two\n").times[0] == "2026-04-03T00:00:00Z"
    assert saved(doubtful + "04/25/2026,two\n").times[0] == "2026-03-04T00:00:00Z"
    assert saved(doubtful, dates=DateOrder.DAY_FIRST).times == ["2026-04-03T00:00:00Z"]


def test_a_time_with_no_zone_is_local_and_the_report_says_so(saved):
    found = saved("Date,Time,Text\n2026-07-01,9:30,hello\n", zone=ZoneInfo("Europe/Berlin"))
    assert found.times == ["2026-07-01T07:30:00Z"]
    assert "read as Europe/Berlin" in found.warnings


def test_each_broken_line_is_named_and_the_rest_are_kept(saved):
    deep = '{"text": "x", "more": ' + "[" * 70 + "]" * 70 + "}\n"
    content = '{"text": "cut of\n[1]\n{"id": 7}\n' + deep + "[" * 100_000 + "\n"
    found = saved(content + '{"text": "whole"}', "a.jsonl")
    assert found.texts == ["whole"]
    assert {place: reason[:9] for place, reason in found.skips.items()} == {
        "a.jsonl:1": "not JSON ",
        "a.jsonl:2": "not an ob",
        "a.jsonl:3 (id '7')": "no text. ",
        "a.jsonl:4": "nested de",
        "a.jsonl:5": "nested de",
    }


def test_a_stray_quote_or_comma_costs_one_row(saved):
    found = saved('id,text\n1,"never closed\n2,fine\n3,one, two\nid,text\n4,"two\nlines"\n')
    assert found.texts == ["fine", "two\nlines"]
    assert list(found.skips) == ["talk.csv:2", "talk.csv:4", "talk.csv:5"]
    assert saved('id\ttext\n1\t"No," she said\n').texts == ['"No," she said']


def test_columns_with_other_names_can_be_chosen_or_left_out(saved):
    content = "Wer,time,Beitrag\nZoë,00:00:07,Hallo\n"
    with pytest.raises(BadInput, match="--column text=NAME"):
        saved(content)
    found = saved(content, columns=parse_choices(["Text=beitrag", "speaker=Wer", "time="]))
    assert turns(found) == [{"id": "talk.csv:2", "time": None, "speaker": "Zoë", "text": "Hallo"}]
    with pytest.raises(BadInput, match="Did you mean 'speaker'"):
        parse_choices(["speakr=Wer"])


def test_turns_with_no_id_keep_their_identity_when_lines_move(saved):
    before = saved("speaker,text\nZoë,Yes\nZoë,Yes\nZoë,Yes\n").records
    after = saved("A title\n\nspeaker,text\nZoë,Yes\nZoë,Yes\nZoë,Yes\nZoë,No\n", "b.csv").records
    assert len({record.digest for record in before}) == 3
    assert [record.digest for record in after[:3]] == [record.digest for record in before]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "text\ncafé\n".encode("cp1252"), "a.csv, line 2: byte 0xe9"),
        ("a.jsonl", b'{"text": "a"}\n{"text": "caf\xe9"}', "a.jsonl, line 2: byte 0xe9"),
        ("a.csv", CSV.encode("utf-16-be"), "with a byte order mark. Save the file as UTF-8"),
        ("a.csv", "text,Text\na,b\n", "two columns are named"),
        ("a.csv", "text\n" + "x" * 200_000, "a cell is longer than the limit"),
        ("a.csv.gz", b"\x1f\x8b\x00\x00", "not text"),
        ("a.json", '[\n{\n"text": "a"\n},\n]', "line \\d, column"),
        ("a.jsonl", "x" * (limits.LINE_CHARACTERS + 1), "line 1: longer than the limit"),
        ("nodes.json", "{}", "Name the workspace's folder"),
        ("a.csv", "", "a.csv is empty"),
    ],
    ids=range(10),
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(saved, name, content, message):
    with pytest.raises(BadInput, match=message):
        saved(content, name)


def test_the_format_can_be_overridden(saved):
    assert saved(CSV, "talk.md", format=Format.CSV).texts == ["Hello, Ada", 'I said "yes"']


def test_a_folder_of_transcripts(tmp_path):
    found = read(write(tmp_path, {"a.csv": CSV, "b.jsonl": lines({"text": "More"}), "c.png": "?"}))
    assert [record.file for record in found.records] == ["a.csv", "a.csv", "b.jsonl"]
    assert list(found.skips) == ["c.png"]
