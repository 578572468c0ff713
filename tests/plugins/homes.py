"""Homes with a plugin that lies outside the repository."""

import textwrap

from tests.homes import edit_config, small_home
from tests.manual.pages import ROOT, examples_in

[BIRDS] = [
    example.text
    for example in examples_in(ROOT / "docs/extending.md")
    if example.file == "marsh/birds.py"
]


def home_with(path, source=BIRDS, name="birds.py", **options):
    home = small_home(path, **options)
    edit_config(home, "[society]\n", f'[society]\nplugins = ["{name}"]\n')
    if source is not None:
        (home / name).write_text(textwrap.dedent(source))
    return home
