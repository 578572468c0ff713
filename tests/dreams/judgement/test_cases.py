import json

import pytest

from habitat.errors import BadInput
from society.features.importing.items import Options
from society.lab.foresee import cases

CLEAN = [
    {
        "id": 1,
        "time": "2026-03-02",
        "input": "Café, in neon",
        "verdict": "reject",
        "reason": "Loud",
    },
    {"id": 2, "time": "2026-03-14", "input": "霧の港", "verdict": "pass", "reason": ""},
]
LINES = "".join(json.dumps(case) + "\n" for case in CLEAN)
CSV = """id,time,input,verdict,reason
1,2026-03-02,"Café, in neon",reject,Loud
2,2026-03-14,霧の港,pass,
"""


def read(tmp_path, data, name="cases.txt", columns=None, **words):
    (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    options = Options("Ada", columns=columns or {})
    return cases.read(tmp_path / name, options, cases.Vocabulary(**words))


@pytest.mark.parametrize(
    "data",
    [
        CSV,
        ("\ufeff" + CSV.replace("\n", "\r\n\r\n")).encode(),
        CSV.encode("utf-16"),
        "My cases\n\n ID ;Date;Input;VERDICT;Feedback\n2.0;14.03.2026;霧の港;Ship;\n"
        "1.0;02.03.2026;Café, in neon; KILL ;Loud\n;;;;\n",
        "id\ttime\tinput\tverdict\treason\n1\t3/2/2026\tCafé, in neon\t0.0\tLoud\n"
        "2\t3/14/2026\t霧の港\t1",
        ("\ufeff" + LINES.replace("\n", "\r\n\r\n")).encode(),
        LINES.replace('"reject"', "false").replace('"pass"', "true").replace('""', "null"),
        json.dumps(CLEAN[::-1], indent=2),
    ],
)
def test_cases_read_the_same_however_they_were_saved(tmp_path, data):
    expected = read(tmp_path, LINES)
    assert [(case.id, case.passes) for case in expected] == [("1", False), ("2", True)]
    assert read(tmp_path, data) == expected


def test_a_files_own_columns_and_verdicts_can_be_named(tmp_path):
    data, columns = (
        "Pitch,Urteil\nA poster,ja\nA zine,nein",
        {"input": "pitch", "verdict": "Urteil"},
    )
    found = read(tmp_path, data, columns=columns, passes=["Ja"], rejects=["NEIN"])
    assert [(case.input, case.passes) for case in found] == [("A poster", True), ("A zine", False)]


def test_an_input_may_have_fields(tmp_path):
    [case] = read(tmp_path, '{"input": {"concept": "Moths", "plan": "Print"}, "verdict": "ship"}')
    assert case.input == "concept: Moths\nplan: Print"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "is empty"),
        ("id,time,input,verdict,reason\n", "has no cases"),
        ("a,b\n1,2", "no header row with a column named 'input'"),
        ("input\nA poster", "--column verdict=NAME"),
        (CSV.replace("reject", "maybe"), "cases.txt:2: the verdict 'maybe' is unknown. Add --pass"),
        (CSV.replace("reject", "-1"), "the verdict '-1' is unknown"),
        (CSV.replace("\n2,", "\n1,"), "cases.txt:3: the id '1' is used twice"),
        (CSV.replace("2026-03-14", ""), "cases.txt:3: no time"),
        (CSV.replace("2026-03-14", "soon"), "the time 'soon' is not a time"),
        (CSV.replace("2026-03-14", "03/04/2026"), "--dates day-first"),
        (LINES + "{broken\n", "cases.txt:3: not JSON"),
        ('{"input": {"plan": "x", "Verdict": "kill"}, "verdict": "kill"}', "give the answer away"),
        ('{"input": {"review": {"verdict": "kill"}}, "verdict": "kill"}', "give the answer away"),
        ('{"input": {"plan": "x", "label": "kill"}, "label": "Kill"}', "give the answer away"),
        ('input,verdict\n"{""plan"": ""x"", ""verdict"": 0}",0', "give the answer away"),
        (CSV.replace("霧の港", "x").encode("cp1252"), "UTF-8"),
        ("input,verdict\n" + "x,pass\n" * 10_001, "limit of 10,000 cases"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_row_that_cannot_be_read_stops_the_experiment(tmp_path, data, message):
    with pytest.raises(BadInput, match=message):
        read(tmp_path, data)


def test_an_input_may_have_a_label_of_its_own_and_a_missing_number(tmp_path):
    [case] = read(tmp_path, '{"input": {"label": "Moths", "size": NaN}, "verdict": "ship"}')
    assert case.input == "label: Moths\nsize: NaN"
