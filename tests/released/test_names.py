"""What a release named can still be imported from where it was, and called as it was."""

import json
from importlib import import_module
from inspect import Parameter, signature
from pathlib import Path

import pytest

from pbp import moved
from pbp.actions.posts import posting

RELEASED = [
    pytest.param(module, name, parameters, id=f"{file.stem}:{module}.{name}")
    for file in sorted(Path(__file__).parent.glob("names-*.json"))
    for module, names in json.loads(file.read_text()).items()
    for name, parameters in names.items()
]


def may_be_left_out(parameter):
    variable = parameter.kind in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
    return variable or parameter.default is not Parameter.empty


@pytest.mark.parametrize(("module", "name", "parameters"), RELEASED)
def test_a_released_name_keeps_its_path_and_its_parameters(module, name, parameters):
    found = getattr(import_module(module), name)
    if parameters:
        now = list(signature(found).parameters.values())
        assert [each.name for each in now[: len(parameters)]] == parameters
        assert all(map(may_be_left_out, now[len(parameters) :]))


def test_there_is_a_release_to_check():
    assert len(RELEASED) > 300


@pytest.mark.parametrize("old", moved.MOVED)
def test_every_old_path_leads_to_modules_that_exist(old):
    names = {}
    exec(f"from {old} import *", names)
    assert len(names) > 1
    assert not hasattr(import_module(old), "no_such_name")


def test_a_name_patched_at_its_old_path_is_patched_where_it_now_is(monkeypatch):
    real = posting.add
    with monkeypatch.context() as patch:
        patch.setattr("pbp.threads.posting.add", print)
        assert posting.add is print
    assert posting.add is real
    assert posting.__spec__.name == "pbp.actions.posts.posting"
