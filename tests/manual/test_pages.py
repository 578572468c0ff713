"""The manual names only what exists, and every page can be found from the README."""

import re
from functools import cache

import pytest

from society.runtime import presets
from tests.manual.pages import PAGES, ROOT, name_of, tokens_of
from tests.manual.terminal import command_line
from tools.reference.markdown import anchor

each_page = pytest.mark.parametrize("page", PAGES, ids=name_of)

_FOLDERS = "actors|benchmarks|configs|dreams|habitat|society|systemd|tests|tools|world"


@cache
def parts_of(page):
    """Its links, its headings' anchors, and the code in its prose."""
    links, anchors, codes = [], set(), []
    tokens = tokens_of(page)
    for before, token in zip([None, *tokens], tokens, strict=False):
        if before is not None and before.type == "heading_open":
            anchors.add(anchor(token.content))
        for child in token.children or ():
            links += [child.attrs[key] for key in ("href", "src") if key in child.attrs]
            codes += [child.content] if child.type == "code_inline" else []
    return [link for link in links if not re.match("https?:", link)], anchors, codes


def named(page, pattern):
    return [found for code in parts_of(page)[2] for found in re.findall(pattern, code)]


def target_of(page, link):
    path, _, fragment = link.partition("#")
    return (page.parent / path).resolve() if path else page.resolve(), fragment


@pytest.fixture(scope="module")
def tests():
    source = "".join(path.read_text() for path in (ROOT / "tests").rglob("test_*.py"))
    return set(re.findall(r"^(?:(?:async )?def |class )?([tT]est\w+)", source, re.MULTILINE))


@each_page
def test_a_page_names_only_tests_that_exist(page, tests):
    assert set(named(page, r"^(?:test_\w+_|Test)\w+$")) - tests == set()


@each_page
def test_only_the_promises_name_tests(page, tests):
    if name_of(page) != "promises":
        assert set(named(page, r"\b(?:test_|Test)\w+")) & tests == set()


@each_page
def test_a_page_names_only_paths_and_targets_that_exist(page):
    paths = named(page, rf"^(?:{_FOLDERS})/[\w./-]*$")
    for name in named(page, r"-m benchmarks\.(\w+)"):
        is_package = (ROOT / "benchmarks" / name).is_dir()
        paths.append(f"benchmarks/{name}{'/__main__' * is_package}.py")
    assert [path for path in paths if not (ROOT / path).exists()] == []
    targets = re.findall(r"(?m)^([\w-]+):", (ROOT / "Makefile").read_text())
    assert set(named(page, r"^make ([a-z-]+)")) - set(targets) == set()


@each_page
def test_a_pages_links_lead_somewhere(page):
    def is_sound(link):
        path, fragment = target_of(page, link)
        return path.exists() and (not fragment or fragment in parts_of(path)[1])

    assert [link for link in parts_of(page)[0] if not is_sound(link)] == []


@each_page
def test_a_page_names_only_commands_and_flags_that_exist(page):
    def is_known(line):
        command, words = command_line(), line.split()
        while words and words[0].islower() and words[0][0] != "-" and hasattr(command, "commands"):
            if (command := command.commands.get(words.pop(0))) is None:
                return False
        flags = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
        return set(re.findall(r"(?<![\w-])--[a-z-]+", line)) <= {"--help", *flags}

    assert [line for line in named(page, r"^society ([a-z].*)") if not is_known(line)] == []


@each_page
def test_no_command_puts_a_secret_where_sudo_or_a_shell_would_log_it(page):
    fences = [token.content for token in tokens_of(page) if token.type == "fence"]
    secret = r"\b[A-Z_]*(?:_KEY|TOKEN|SECRET|PASSPHRASE|HOOK)="
    logged = rf"--preserve-env=|\bsudo\b.*{secret}|{secret}[^$\s]"
    assert re.findall(logged, "\n".join([*fences, *parts_of(page)[2]])) == []


def test_every_page_is_linked_from_the_readme_or_from_the_page_of_its_folder():
    def linked_from(page):
        return {target_of(page, link)[0] for link in parts_of(page)[0]}

    for page in PAGES[1:]:
        index = PAGES[0] if page.parent.name == "docs" else page.parent.with_suffix(".md")
        assert page.resolve() in linked_from(index), f"{index.name} does not link {page.name}"


def test_every_preset_is_described():
    assert set(presets.names()) <= set(parts_of(ROOT / "docs/commands.md")[2])
