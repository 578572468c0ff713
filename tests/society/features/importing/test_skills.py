import pytest

from habitat.records import skills
from society.features.importing.choices import Format
from tests.society.features.importing.reading import read, write, zipped


def skill(name, body="Work slowly.\n", description="One job.", more=""):
    return f"---\nname: {name}\ndescription: {description}\n{more}---\n{body}"


def listed(found):
    """Return the skills as a wake would read them. It raises for one that a wake would refuse."""
    manifests = {path.split("/")[2]: t for path, t in found.files.items() if "SKILL.md" in path}
    return {name: skills.parse(text, name) for name, text in manifests.items()}


@pytest.mark.parametrize(
    ("folder", "declared", "name"),
    [
        ("kiln-keeping-agent", "kiln-keeping", "kiln-keeping-agent"),
        ("glaze-mixer", "Glaze Mixer", "glaze-mixer"),
        ("glaze_mixer", "glaze_mixer", "glaze-mixer"),
        ("glaze-1.0.2", "glaze", "glaze"),
        ("My Glaze", "'🎨'", "my-glaze"),
        ("@bo/glaze", "'@bo/glaze'", "bo-glaze"),
        ("pottery/Glaze", "釉薬", "釉薬"),
        ("a/b", "x" * 63 + " y", "x" * 63),
    ],
)
def test_a_skill_gets_a_name_that_works_and_its_paths_follow(tmp_path, folder, declared, name):
    body = f"Run ~/.openclaw/workspace/skills/{folder}/go.sh or skills/{folder}/go.sh"
    files = {"SKILL.md": skill(declared, body, more="license: MIT\n"), "go.sh": "echo"}
    write(tmp_path / "skills" / folder, files)
    found = read(tmp_path)
    moved = f"Run skills/{name}/go.sh or skills/{name}/go.sh"
    assert listed(found) == {name: (name, "One job.", moved)}
    assert "license: MIT" in found.files[f"workspace/skills/{name}/SKILL.md"]
    assert found.files[f"workspace/skills/{name}/go.sh"] == "echo"


def test_front_matter_that_a_wake_would_refuse_is_mended_and_reported(tmp_path):
    long = "Use it often. " * 100 + "Never on Sundays."
    files = {
        "bare": "\ufeff# Wedging\r\n\r\nPush the air out: all of it.\r\n",
        "long": skill("long", description=long),
        "folded": skill("Other", description=">\n  Two\n\n  lines."),
        "huge": skill("huge", more=f"notes: {'x' * 9_000}\n"),
    }
    found = read(write(tmp_path, {f"skills/{name}/SKILL.md": t for name, t in files.items()}))
    got = listed(found)
    assert got["bare"].description == "Push the air out: all of it."
    assert got["bare"].body.startswith("# Wedging")
    assert got["long"].body == f"{long}\n\nWork slowly."
    assert got["folded"].description == "Two lines."
    assert got["huge"].body.endswith("Work slowly.")
    assert "bare had no description" in found.warnings
    assert "folded was called 'Other'" in found.warnings


def test_namesakes_are_both_kept_and_instructions_come_before_further_reading(tmp_path):
    files = {
        "skills/a/notes/SKILL.md": skill("notes"),
        "skills/a/notes/about.md": "More.",
        "skills/a/notes/templates/new/SKILL.md": skill("new"),
        "skills/b/notes/SKILL.md": skill("notes"),
        "skills/b/notes/_meta.json": "{}",
        "skills/b/notes/go.sh": "echo",
    }
    assert [
        path.removeprefix("workspace/skills/") for path in read(write(tmp_path, files)).files
    ] == [
        "notes/SKILL.md",
        "b-notes/SKILL.md",
        "b-notes/go.sh",
        "notes/about.md",
    ]


def test_a_linked_skill_is_taken_once_and_only_from_inside(tmp_path):
    places = ("w/.agents/skills/one", "w/repos/two", "w/.private/three", "outside")
    write(tmp_path, {f"{place}/SKILL.md": skill("any") for place in places})
    (tmp_path / "w/skills").mkdir()
    for place in places:
        (tmp_path / "w/skills" / place.rpartition("/")[2]).symlink_to(tmp_path / place)
    (tmp_path / "w/repos/two/loop").symlink_to(tmp_path / "w/repos/two")
    (tmp_path / "w/skills/top").symlink_to(tmp_path / "w")
    found = read(tmp_path / "w")
    assert sorted(found.files) == [f"workspace/skills/{name}/SKILL.md" for name in ("one", "two")]
    assert "Name the link itself" in found.skips["skills/outside/"]
    assert list(listed(read(tmp_path / "w/skills/outside"))) == ["outside"]


@pytest.mark.parametrize("path", ["mine", "mine/glaze", "mine/glaze/SKILL.md", "glaze.skill"])
def test_skills_need_no_workspace(tmp_path, path):
    files = {"glaze/SKILL.md": skill("glaze"), "glaze/MEMORY.md": "A template."}
    write(tmp_path / "mine", files | {"README.md": "My skills."})
    found = read(write(tmp_path, {"glaze.skill": zipped(files)}) / path)
    assert (found.format, list(listed(found)), found.records) == (Format.SKILLS, ["glaze"], [])


def test_notes_with_a_skill_among_them_are_still_notes(tmp_path):
    files = {"glaze/SKILL.md": skill("glaze"), "Monday.md": "Rain.", "diary/1.md": "Sun."}
    assert read(write(tmp_path, files)).format is Format.NOTES
