import base64
import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from habitat import secrets, text
from habitat.errors import BadInput
from habitat.memory.graph import Provenance
from habitat.model.protocol import Reply, ToolCall
from habitat.model.replies import InvalidReply, parse_object, scrub_reply
from habitat.records import workspace

MARKED = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("encoding", MARKED)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(encoding, line_end):
    assert text.decode(f"\ufeffZoë{line_end}桜".encode(encoding), "file") == "Zoë\n桜"


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
@example("+/v8 looks like UTF-7")
@example("# coding: cp1252 é")
@example("\x1b[0m$$$%%%^^^😀")
def test_no_text_is_too_odd_to_be_read(words):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32"):
        assert text.decode(words.encode(encoding), "file") == words


def test_a_legacy_encoding_is_named_and_not_guessed():
    with pytest.raises(BadInput, match="file, line 2: byte 0xeb"):
        text.decode("a\nZoë ".encode("cp1252"), "file")


@pytest.mark.parametrize(
    "data",
    [
        "text\ncafé\n".encode("cp1252"),
        "Привет".encode("shift_jis"),
        "一つ\n".encode("utf-16-le"),
        "plain".encode("utf-16-be"),
        "cut".encode("utf-16")[:-1],
        b"x" * 11_000_000 + b"\xe9",
    ],
    ids=range(6),
)
def test_bytes_that_would_need_a_guess_are_refused_with_the_cure(data):
    with pytest.raises(BadInput, match="Save the file as UTF-8"):
        text.decode(data, "file")


@given(st.text())
def test_a_quotation_is_one_line_that_its_words_cannot_close(words):
    assert len(text.quote(words).splitlines()) == 1
    assert json.loads(text.quote(words)) == words


_FLOATS = st.floats(allow_nan=False, allow_infinity=False)
_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | _FLOATS | st.text(st.characters()),
    lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(st.text(), inner),
)


@given(_JSON)
@example(1e-5)
@example(2.5e-7)
@example(1e16)
@example([Provenance("Ada", ("call:1",)), 2**64, "\ud800", "null", "\x7f\x1f"])
def test_json_is_spelt_as_the_standard_library_spells_it_since_digests_rest_on_that(value):
    usual = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    for line_break in "\x85\u2028\u2029":
        usual = usual.replace(line_break, json.dumps(line_break)[1:-1])
    assert text.to_json(value) == usual


@pytest.mark.parametrize("number", ["nan", "inf", "-inf"])
def test_a_number_that_json_lacks_is_refused_and_not_written_as_null(number):
    with pytest.raises(ValueError, match="Out of range"):
        text.to_json({"mean": [float(number)]})


def test_bad_json_is_refused_in_words_that_are_the_same_under_every_python():
    told = set()
    for bad in ('{"journal": "hel', '{"usd": NaN}', "{", "[" * 100_000):
        with pytest.raises(InvalidReply, match="not valid JSON") as refusal:
            parse_object(bad)
        told.add(str(refusal.value))
    assert len(told) == 1


@given(st.text(max_size=300), st.integers(4, 60))
def test_clipped_text_fits(words, tokens):
    clipped = text.clip(words, tokens)
    assert text.estimate_tokens(clipped) <= tokens
    assert words.startswith(clipped.removesuffix("…"))


@pytest.mark.parametrize(
    "name", ["../x", "/etc/x", "a//b", ".git/x", "a\\b", "a\nb", "x" * 300, ""]
)
def test_a_workspace_name_cannot_leave_the_workspace(name):
    with pytest.raises(BadInput):
        workspace.path_of(name)


@pytest.mark.parametrize("other", ["Notes", "notes/inner.md"])
def test_files_that_could_not_share_a_disk_are_refused(other):
    with pytest.raises(BadInput, match="clashes"):
        workspace.check_room({f"workspace/{other}": 1}, "workspace/notes", 1)


def test_a_secret_is_removed_in_each_spelling():
    secret = 'open "sesame"/now'
    scrubber = secrets.Scrubber([secret, "short"])
    spellings = [secret, "open%20%22sesame%22%2Fnow", base64.b64encode(secret.encode()).decode()]
    assert [scrubber.text(each).rstrip("=") for each in spellings] == ["[secret]"] * 3
    assert scrubber.text("short") == "short"


def test_escapes_hide_neither_a_secret_nor_a_lone_surrogate():
    arguments = r'{"text": "\u006fpen-sesame \ud800 \u0000"}'
    reply = Reply(calls=(ToolCall("1", "note", arguments),), echo={"thought": "open-sesame"})
    scrubbed = scrub_reply(reply, secrets.Scrubber(["open-sesame"]))
    assert json.loads(scrubbed.calls[0].arguments) == {"text": "[secret] \ufffd \ufffd"}
    assert scrubbed.echo is None


def test_a_systemd_credential_wins_over_the_environment(tmp_path):
    (tmp_path / "ONE").write_text("from-a-credential\n")
    environment = {"CREDENTIALS_DIRECTORY": str(tmp_path), "ONE": "variable", "TWO": "variable"}
    found = secrets.find(["ONE", "TWO", "THREE"], environment)
    assert found == {"ONE": "from-a-credential", "TWO": "variable"}
