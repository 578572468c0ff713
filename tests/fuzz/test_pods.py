"""Pods and proofs, which another operator made. Sealed bytes are damaged in the tests of pods."""

import json
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import strategies as st
from pydantic import ValidationError

from habitat.errors import BadInput
from habitat.home import homes, integrity
from society.features.federation.proof import judging, making
from society.features.federation.proof.statements import Proof
from society.homes.pod import file as pods
from society.homes.pod import moving, packing
from society.homes.pod.cargo import Cargo
from tests.fuzz.damage import fuzz, json_like, noise, read_or_refused
from tests.homes import run, small_home


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    more = "[proof]\nenabled = true"
    home = small_home(tmp_path_factory.mktemp("old"), each='heartbeat = "12h"', more=more)
    run(home, "25h")
    return home


@pytest.fixture(scope="module")
def new(tmp_path_factory):
    home = small_home(tmp_path_factory.mktemp("new"), agents=("Cy",))
    run(home, "1s")
    return home


@pytest.fixture(scope="module")
def pod(old):
    with homes.snapshot(old) as db:
        return packing.pack(old, db, "Ada", None)


@pytest.fixture(scope="module")
def proof(old):
    with homes.snapshot(old) as db:
        return making.make(old, db, "Ada")


@fuzz(noise, examples=5)
def test_a_pod_comes_back_under_any_passphrase(pod, passphrase):
    sealed = pods.seal(pod, passphrase, pods.FOR_A_RANDOM_SECRET)
    assert pods.unseal(sealed, passphrase).cargo == pod.cargo


@fuzz(st.data(), examples=10)
def test_a_pod_of_odd_content_leaves_the_home_whole(pod, new, data):
    content = json.dumps(data.draw(json_like(pod.cargo.model_dump(mode="json"))))
    try:
        cargo = Cargo.model_validate_json(content)
    except ValidationError:  # `unseal` words this as a refusal.
        return
    with tempfile.TemporaryDirectory() as folder:
        home = shutil.copytree(new, Path(folder) / "home")
        with read_or_refused():
            list(moving.take_in(home, pod._replace(cargo=cargo)))
        run(home, "1m")
        assert integrity.problems(home) == []


def test_a_pod_whose_dream_has_no_grounds_is_refused(pod, new, tmp_path):
    cargo = pod.cargo.model_copy(deep=True)
    lines = cargo.tables["dream_lines"]
    lines.values[0][lines.columns.index("sources")] = '["Ada#99"]'
    with pytest.raises(BadInput, match="a dream cites what is not in its journal"):
        list(moving.take_in(shutil.copytree(new, tmp_path / "home"), pod._replace(cargo=cargo)))


@fuzz(st.data())
def test_a_proof_whose_statements_were_changed_is_a_forgery(proof, data):
    content = json.dumps(data.draw(json_like(proof.model_dump(mode="json"))))
    try:
        changed = Proof.model_validate_json(content)
    except ValidationError:
        return
    forgeries, _ = judging.judge(changed, judging.Standard())
    signed = ("credential", "answer", "record", "digests")
    assert forgeries or all(getattr(changed, part) == getattr(proof, part) for part in signed)
