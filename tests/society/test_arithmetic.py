"""A history made under one Python is replayed under another."""

import builtins
import json
import math
import operator
from functools import reduce

from society.runtime import presets
from tests.homes import edit_config, run
from tests.society.lab.histories import everything


def one_by_one(items, start=0):
    return reduce(operator.add, items, start)


def compensated(items, start=0):
    """As `sum` does from Python 3.12."""
    items = list(items)
    total = one_by_one(items, start)
    return math.fsum([start, *items]) if type(total) is float else total


def test_a_history_does_not_depend_on_how_python_adds_fractions(tmp_path, monkeypatch):
    def lived(adding):
        home = tmp_path / adding.__name__
        presets.write(home, "openlife", model="rules", clock="virtual")
        edit_config(home, "[budget]", '[memory]\nembedder = "none"\n[budget]')
        with monkeypatch.context() as patch:
            patch.setattr(builtins, "sum", adding)
            run(home, "4d")
        return everything(home)

    old = lived(one_by_one)
    assert any(belief["kind"] == "principle" for belief in json.loads(old["beliefs"]))
    assert lived(compensated) == old
