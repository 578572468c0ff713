import pytest

from actors.virtual_clock import VirtualClock
from habitat.errors import BadInput
from habitat.records import documents, skills
from habitat.store.writer import Store

CLEAN = "---\nname: high-throw\ndescription: Throws a cube high.\n---\n\nJump first.\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff\n" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("name: high-throw", "Name: 'High-Throw'"),
        CLEAN.replace("name: high-throw\n", ""),
        CLEAN.replace("Throws a cube", ">\n  Throws a\n  cube"),
        CLEAN.replace("name:", "metadata: {openclaw: {emoji: 'x',}}\nlicense: MIT\nname:"),
        CLEAN.replace("name:", "broken: [\nname:"),
        pytest.param(CLEAN.replace("name:", f"deep: {'[' * 2000}\nname:"), id="deep"),
    ],
)
def test_a_skill_reads_the_same_however_it_was_saved(text):
    assert skills.parse(text, "high-throw") == ("high-throw", "Throws a cube high.", "Jump first.")


def test_a_description_may_hold_a_colon():
    assert (
        skills.parse("---\ndescription: Use when: stuck\n---", "a").description == "Use when: stuck"
    )


@pytest.mark.parametrize(
    ("text", "folder", "told"),
    [
        ("Jump first.", "a", "must begin with"),
        (CLEAN, "other", "its folder must be too"),
        ("---\nname: a--b\ndescription: x\n---", "a--b", "single hyphens"),
        ("---\nname: a\n---", "a", "needs a `description:`"),
        ("---\ndescription: [a, b]\n---", "a", "needs a `description:`"),
        pytest.param(f"---\ndescription: {'x' * 1025}\n---", "a", "1,024", id="long"),
    ],
)
def test_a_faulty_skill_names_its_fault(text, folder, told):
    with pytest.raises(BadInput, match=told):
        skills.parse(text, folder)


def test_the_shelf_holds_an_agents_own_skills_and_its_faulty_ones(tmp_path):
    with Store(tmp_path, VirtualClock(0)) as store:
        for agent, name, text in [
            ("Ada", "skills/high-throw/SKILL.md", CLEAN),
            ("Ada", "skills/high-throw/scripts/throw.py", "pass"),
            ("Ada", "skills/bad/SKILL.md", "no front matter"),
            ("Bo", "skills/group/high-throw/SKILL.md", CLEAN),
        ]:
            store.transact(documents.write, agent, f"workspace/{name}", text, agent)
        shelf = skills.index(store, "Ada")
        assert list(shelf.skills) == ["skills/high-throw/SKILL.md"]
        assert list(shelf.faults) == ["skills/bad/SKILL.md"]
        assert list(skills.index(store, "Bo").skills) == ["skills/group/high-throw/SKILL.md"]
