import pytest

from habitat.errors import BadInput
from habitat.memory.graph import BeliefStatus
from society.features.importing.choices import Format
from society.features.importing.notes import DREAM
from tests.society.features.importing.reading import read, write

SITE_TOP = '---\nsummary: "A page"\nread_when:\n  - Starting\n---\n\n'
SITE_END = "\n## Related\n\n- [Another page](/another)\n"


@pytest.fixture
def workspace(tmp_path):
    return lambda files, **options: read(write(tmp_path, files), Format.OPENCLAW, **options)


def skill(name, extra=""):
    return (
        f"---\nname: {name}\ndescription: Use when: it rains\n{extra}---\nRun {{baseDir}}/go.sh\n"
    )


@pytest.mark.parametrize(
    "name", ["SOUL.md", "MEMORY.MD", "memory/2026-05-01.md", "skills/a/SKILL.md"]
)
def test_any_one_of_its_files_marks_a_workspace(tmp_path, name):
    assert read(write(tmp_path, {name: "Words."})).format is Format.OPENCLAW


def test_the_folder_with_the_credentials_is_refused(tmp_path):
    with pytest.raises(BadInput, match="Name a workspace"):
        read(write(tmp_path, {"openclaw.json": "{}", "workspace/SOUL.md": "Calm."}))


def test_the_persona_loses_only_what_belongs_to_the_docs_site(workspace):
    found = workspace(
        {
            "SOUL.md": f"{SITE_TOP}# Soul\n\nCalm.\n{SITE_END}",
            "AGENTS.md": "Ask first.\n\n## Tools\n\nThe kiln is loud.\n\n"
            "## Related\n\nBo, a cousin.\n",
            "TOOLS.md": "The hose leaks.",
        }
    )
    assert found.files == {
        "SOUL.md": "# Soul\n\nCalm.\n",
        "POLICY.md": "Ask first.\n\n## Related\n\nBo, a cousin.\n",
        "workspace/TOOLS.md": "## Tools\n\nThe kiln is loud.\n\nThe hose leaks.\n",
    }


def test_a_hint_is_not_an_identity(workspace):
    blank = "- **Name:**\n  _(choose one)_\n- **Vibe:**\n  _(dry? warm?)_\n"
    assert workspace({"IDENTITY.md": blank}).files == {}
    found = workspace({"IDENTITY.md": blank.replace("**Name:**", "NAME: Wren")})
    assert found.files == {"IDENTITY.md": "- **NAME:** Wren\n"}
    assert "'Wren'; the agent is still Ada" in found.warnings


def test_the_older_user_file(workspace):
    text = "_Keep it fresh._\n\n- **Name:** Sam\n- **Pronouns:** _(optional)_\n- **Notes:**\n"
    found = workspace({"USER.md": text})
    assert found.texts == ["About my user: Name: Sam"]
    assert "--exclude USER.md" in found.warnings
    assert workspace({}, exclude=("user.md",)).records == []


def test_a_superseded_directive_stays_superseded(workspace):
    mark = "<!-- observed: {} | status: {} -->\n".format
    text = (
        f"Write them so:\n\n```md\n{mark('YYYY-MM-DD', 'active')}- An example.\n```\n"
        f"## Directives\n{mark('2026-01-05', 'superseded')}\n- Prefer tea.\n"
        f"{mark('2026-02-01', 'active')}"
        f"- Prefer coffee.\n- Unmarked.\n\n{mark('YYYY-MM-DD', 'active')}- Prefer ...\n"
    )
    found = workspace({"USER.md": text})
    assert [(r.text.partition(": ")[2], r.status) for r in found.records] == [
        ("Prefer tea.", BeliefStatus.SUPERSEDED),
        ("Prefer coffee.", BeliefStatus.VERIFIED),
        ("Unmarked.", None),
    ]
    assert found.times == ["2026-01-05T00:00:00Z", "2026-02-01T00:00:00Z", None]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# Nothing yet\n<!-- or\nhere -->\n- [ ]",
        "```markdown\n# Nothing\n```",
        "# HEARTBEAT.md is retired\nGone.",
    ],
)
def test_a_heartbeat_with_no_work_is_skipped(workspace, text):
    assert list(workspace({"HEARTBEAT.md": text}).skips) == ["HEARTBEAT.md"]


def test_a_heartbeat_is_a_note_and_not_a_schedule(workspace):
    text = "tasks:\n- name: tide\n  interval: 30m\n  prompt: Read the gauge.\n"
    found = workspace({"HEARTBEAT.md": text})
    assert found.files == {"workspace/HEARTBEAT.md": text}
    assert "schedules nothing" in found.warnings


@pytest.mark.parametrize("name", ["MEMORY.md", "memory.md"])
def test_long_term_memory_is_read_whole_and_without_its_bookkeeping(workspace, name):
    text = "".join(f"- Filler number {n}.\n" for n in range(1_500)) + (
        "\n## Promoted From Short-Term Memory (2026-05-27)\n\n"
        "- The well is dry. Source: memory/2026-05-20.md#L3-L4"
        " <!-- trigger: well --> <!-- importance: 8 -->\n"
        "- I can fly. Source: memory/dreaming/rem/2026-05-20.md#L1-L2\n"
    )
    found = workspace({name: text})
    assert (found.texts[-1], found.times[-1]) == ("The well is dry.", "2026-05-27T00:00:00Z")
    assert (len(found.records), list(found.skips.values())) == (1_501, [DREAM])


def test_daily_notes_are_dated_by_their_names(workspace):
    names = ["2026-05-01-0930.md", "2026-05-01-harbour.md", "2026-05-01.md"]
    found = workspace({f"memory/{name}": "Rain." for name in names})
    assert found.texts == ["Rain.", "harbour: Rain.", "Rain."]
    assert found.times == ["2026-05-01T09:30:00Z", *["2026-05-01T00:00:00Z"] * 2]
    assert {record.origin for record in found.records} == {"Ada"}


def test_dreams_are_never_facts(workspace):
    marker = "<!-- openclaw:dreaming:{} -->\n".format
    diary = (
        f"{marker('diary:start')}*May 27, 2026 at 3:00 AM GMT+8*\n\nA whale.\n{marker('diary:end')}"
    )
    daily = (
        f"Real one.\n## Light Sleep\n{marker('light:start')}- A whale.\n{marker('light:end')}\n"
        "Real two.\n## REM Sleep\n### Themes\n- A whale.\n## Evening\nReal three.\n"
    )
    others = ["memory/.dreams/a.md", "memory/dreaming/deep/2026-05-01.md", "memory/imports/a.md"]
    files = dict.fromkeys([*others, "BOOT.md", "BOOTSTRAP.md"], "A whale.")
    found = workspace(
        files | {"dreams.md": diary, "memory/2026-05-01.md": daily, "memory/x.md": diary}
    )
    assert found.texts == ["Real one.", "Real two.", "Evening: Real three."]
    assert found.files == {}
    assert found.skips["dreams.md"] == found.skips["memory/2026-05-01.md:4"] == DREAM


def test_skills_go_to_the_workspace(workspace):
    found = workspace(
        {
            "skills/a/b/c/d/e/tide/SKILL.md": skill(
                "tide", 'metadata: {openclaw: {emoji: "x",},}\n'
            ),
            "skills/a/b/c/d/e/tide/scripts/go.sh": "echo hello",
            "skills/a/b/c/d/e/tide/assets/logo.png": b"\x89PNG\x00",
            ".agents/skills/tide/SKILL.md": skill("tide"),
            ".agents/skills/nameless/skill.md": "---\ndescription: Has no name\n---\n",
            "skills/broken/SKILL.md": "---\nname: broken\n---\n",
            "skills/manual/SKILL.md": skill("manual", "disable-model-invocation: true\n"),
        }
    )
    assert set(found.files) == {
        "workspace/skills/tide/SKILL.md",
        "workspace/skills/tide/scripts/go.sh",
        "workspace/skills/nameless/SKILL.md",
    }
    assert found.files["workspace/skills/tide/SKILL.md"].endswith("Run skills/tide/go.sh\n")
    assert set(found.skips) == {
        "skills/a/b/c/d/e/tide/assets/logo.png",
        ".agents/skills/tide/",
        "skills/broken/",
        "skills/manual/",
    }


def test_a_link_is_followed_only_inside_the_workspace(tmp_path):
    write(tmp_path, {"secret.md": "Secret.", "w/AGENTS.md": "Ask first.", "w/own/soul.md": "Calm."})
    for name, target in {
        "SOUL.md": "own/soul.md",
        "CLAUDE.md": "AGENTS.md",
        "MEMORY.md": "../secret.md",
    }.items():
        (tmp_path / "w" / name).symlink_to(target)
    found = read(tmp_path / "w")
    assert (found.files, found.records) == ({"SOUL.md": "Calm.\n", "POLICY.md": "Ask first.\n"}, [])
