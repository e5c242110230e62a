"""The code that is compiled is the code that was imported."""

import importlib.util
import sys

import pytest

import xdsl_pir as paddle

BRANCHING = """
def f(x):
    if x.sum() > 0:
        return x * {gain}
    return x
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    def load(name, text):
        (path := tmp_path / f"{name}.py").write_text(text)
        spec = importlib.util.spec_from_file_location(name, path)
        monkeypatch.setitem(sys.modules, name, module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        return module, path

    return load


def compiled(function, **options):
    return paddle.jit.to_static(function, backend="numpy", **options)


def test_a_file_that_is_edited_after_decoration(load):
    module, path = load("edited_late", BRANCHING.format(gain=2))
    static = compiled(module.f, full_graph=True)
    path.write_text(BRANCHING.format(gain=300))
    assert static(paddle.ones([])).item() == 2


def test_a_file_that_is_edited_before_decoration(load):
    module, path = load("edited_early", BRANCHING.format(gain=2))
    path.write_text(BRANCHING.format(gain=300))
    with pytest.warns(UserWarning, match="runs eagerly.*edited_early.py:3"):
        assert compiled(module.f)(paddle.ones([])).item() == 2


def test_annotations_stay_unevaluated(load):
    text = "from __future__ import annotations\n" + BRANCHING.format(gain="g(2)").replace(
        "    if", "    def g(a: Missing) -> Missing: return a\n    if"
    )
    module, _ = load("postponed", text)
    assert compiled(module.f, full_graph=True)(paddle.ones([])).item() == 2


def test_a_module_with_the_name_of_a_standard_one(load):
    module, _ = load("wave", "GAIN = 2\n" + BRANCHING.format(gain="GAIN"))
    static = compiled(module.f, full_graph=True)
    assert static(paddle.ones([])).item() == 2
    module.GAIN = 3
    assert static(paddle.ones([])).item() == 3
