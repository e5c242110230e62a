"""A table of calls of Paddle's API, with the results that real Paddle gave.

Each module of this package is one area. Its rows are functions, most of them lambdas, one to a
line. A parameter `x` is given a tensor of the array `X` in the same module:

    X, Y = normal(2, 3), normal(3)
    calls(
        lambda x, y: paddle.add(x, y, alpha=2),
        lambda x: F.softmax(x, 0),
    )
    layers(lambda x: nn.Linear(3, 2))  # Made first, given known weights, and then called on `x`.

    @calls(compiled=False)
    def a_longer_story(x): ...

A row gives tensors, numbers, text, dtypes and None, in lists, tuples and dicts. A row of the form
`paddle.NAME(a, ...)` also stands for `a.NAME(...)` and the in-place forms, if Paddle has them.

`scripts/record_calls.py` writes `recorded/` with real Paddle. `frontend/test_calls.py` compares the
results and the gradients with it, eagerly and compiled. Where the inputs have 64 bits, it also
checks the first two derivatives by finite differences.
"""

import collections
import functools
import importlib
import inspect
import os
import pkgutil
import zlib
from dataclasses import dataclass
from typing import Literal

import numpy as np

paddle = importlib.import_module(os.environ.get("CALLS_PACKAGE", "xdsl_pir"))
nn, F = paddle.nn, paddle.nn.functional


@dataclass(frozen=True)
class Options:
    compiled: bool = True
    """False for what has no meaning in a program, such as reading data or making an optimizer."""
    gradient: Literal[True, False, "ours"] = True
    """With "ours", Paddle's is missing or wrong, so finite differences are the only judge."""
    smooth: bool = True
    """False where finite differences are no judge: at a kink, or for a made-up gradient."""
    random: bool = False
    """Only shapes and dtypes are compared."""
    tolerance: float | None = None
    """In place of the one that goes with the dtype."""
    is_layer: bool = False


REGISTERED = {}
"""By area: each row's function, with its options."""


def calls(*rows, **options):
    """Add rows with these `Options`. With no rows, a decorator that adds one."""
    if not rows:
        return functools.partial(calls, **options)
    for row in rows:
        area = row.__module__.removeprefix("calls.")
        REGISTERED.setdefault(area, []).append((row, Options(**options)))


layers = functools.partial(calls, is_layer=True)


def areas():
    found = pkgutil.iter_modules(__path__)
    return sorted(module.name for module in found if not module.name.startswith("_"))


_draws = collections.Counter()


def _generator(shape):
    """Seeded by the text of the caller's line, so an input outlives edits to the others."""
    caller = inspect.getframeinfo(inspect.currentframe().f_back.f_back)
    line = caller.code_context[0].strip()
    _draws[caller.filename, line] += 1
    return np.random.default_rng([zlib.crc32(line.encode()), _draws[caller.filename, line], *shape])


def normal(*shape, dtype="float64"):
    return np.asarray(_generator(shape).standard_normal(shape), dtype)


def uniform(*shape, low=0.1, high=0.9, dtype="float64"):
    return np.asarray(_generator(shape).uniform(low, high, shape), dtype)


def integers(*shape, high, low=0, dtype="int64"):
    return np.asarray(_generator(shape).integers(low, high, shape), dtype)
