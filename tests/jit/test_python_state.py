"""A compiled call sees, and leaves behind, what an eager one would."""

import array
import collections
import contextvars
import functools
import itertools
import os
import sys
import types
import uuid
import weakref

import numpy as np
import pytest

import xdsl_pir as paddle
from xdsl_pir import nn
from xdsl_pir.static import InputSpec

compiled = functools.partial(paddle.jit.to_static, full_graph=True, backend="numpy")


def leaf():
    return paddle.to_tensor([0.5, -1.0], stop_gradient=False)


class Settings(dict):
    def __mul__(self, number):
        return self.k * number


def by_item(container, key="k"):
    return lambda: container[key], lambda: container.__setitem__(key, 2)


def by_attribute(owner, read=None):
    owner.k = 1
    return read or (lambda: owner.k), lambda: setattr(owner, "k", 2)


def through(view):
    table = {"k": 1}
    return view(table), lambda: table.update(k=2)


def in_a_constructor(table):
    class Reader:
        def __init__(self):
            self.value = table["k"]

    return lambda: Reader().value


def by_import():
    import settings_of_a_test

    return settings_of_a_test.k


def states(patch):
    """Pairs of a reader, which gives 1, and what makes it give 2."""
    yield by_item(collections.UserDict(k=1))
    yield by_item(collections.ChainMap({"k": 1}))
    yield by_item(bytearray([1]), 0)
    yield by_item(array.array("i", [1]), 0)
    yield by_attribute(Settings())
    yield by_attribute(lambda: None)
    yield by_attribute(paddle.ones([1]))
    yield by_attribute(operand := Settings(), lambda: operand * 1)
    reference = weakref.ref(kept := Settings())
    yield by_attribute(kept, lambda: reference().k)
    patch.setitem(sys.modules, "settings_of_a_test", module := types.ModuleType("settings"))
    yield by_attribute(module, by_import)
    yield through(lambda table: lambda proxy=types.MappingProxyType(table): proxy["k"])
    yield through(lambda table: lambda values=table.values(): sum(values))  # noqa: B008
    yield through(lambda table: lambda get=table.get: get("k"))
    yield through(in_a_constructor)
    variable = contextvars.ContextVar("k", default=1)
    yield lambda: variable.get(), lambda: variable.set(2)
    yield lambda: int(os.getenv("A_FACTOR", "1")), lambda: patch.setenv("A_FACTOR", "2")
    schedule = paddle.optimizer.lr.LambdaDecay(1.0, lambda epoch: epoch + 1)
    yield lambda: schedule(), schedule.step
    optimizer = paddle.optimizer.SGD(1.0, [leaf()])
    yield lambda: optimizer.get_lr(), lambda: optimizer.set_lr(2.0)


def test_a_change_of_any_kind_of_state_is_noticed(monkeypatch):
    found = []
    for read, change in states(monkeypatch):
        static = compiled(lambda x, read=read: x * read())
        before = static(paddle.ones([])).item()
        change()
        found.append((before, static(paddle.ones([])).item()))
    assert found == [(1, 2)] * 18


def test_a_cache_keeps_real_tensors():
    mask = functools.cache(lambda size: paddle.arange(size).astype("float32"))
    assert compiled(lambda x: x * mask(x.shape[0]))(leaf()).tolist() == [0, -1]
    assert mask(2).tolist() == [0, 1]


def test_what_differs_at_each_call_is_refused_and_left_unspent():
    counter = itertools.count()
    for function in (lambda x: x + next(counter), lambda x: (x, uuid.uuid4())):
        with pytest.raises(paddle.jit.CaptureError):
            compiled(function)(leaf())
    assert next(counter) == 0


def test_a_change_in_place_shows_through_another_argument():
    x = paddle.ones([2])
    assert compiled(lambda a, b: a.scale_(3.0) + b)(x, x.detach()).tolist() == [6, 6]


def test_an_input_is_made_to_need_a_gradient():
    def slope(x):
        x.stop_gradient = False
        return paddle.grad(x**3, x, create_graph=True)[0]

    compiled(slope)(x := paddle.to_tensor([2.0])).backward()
    assert x.grad.tolist() == [12]


def test_a_result_gets_its_gradient_through_later_results():
    def features(x):
        first = x * 2
        second = first.sin()
        return first, second * first, second

    found = []
    for function in (features, compiled(features)):
        first, last, second = function(x := leaf())
        (asked,) = paddle.grad(last, second, retain_graph=True)
        first.retain_grads()
        second.register_hook(lambda gradient: gradient * gradient)
        (last + second).sum().backward()
        found.append([asked.numpy(), first.grad.numpy(), x.grad.numpy()])
    np.testing.assert_allclose(found[1], found[0], 1e-5)


def test_a_saved_layer_keeps_assigning_its_buffer(tmp_path):
    class Total(nn.Layer):
        def __init__(self):
            super().__init__()
            self.register_buffer("total", paddle.zeros([2]))

        def forward(self, x):
            self.last, self.total = x + 1, self.total + x
            return self.total * 1

        @paddle.jit.to_static(input_spec=[InputSpec([2])])
        def peek(self, x):
            return self.total + x

    paddle.jit.save(Total(), tmp_path / "m", [InputSpec([2])])
    loaded = paddle.jit.load(tmp_path / "m")
    assert [loaded(paddle.ones([2])).tolist() for _ in range(2)] == [[1, 1], [2, 2]]
    assert loaded.peek(paddle.ones([2])).tolist() == [3, 3]
    assert len(paddle.load_program(tmp_path / "m.json").outputs) == 1
