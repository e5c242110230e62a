"""Scopes: where the weights of static programs are, by name.

In the root scope a weight is the tensor that was made for it. Another scope reads the value that
the weight started with, until it changes the weight and so gets a copy of its own. Parameters of
one name that were made in static mode are one weight, once a startup program has run for any.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.meta import compatible

from .._lacking import RefusesUnknownNames
from ..core import generator
from ..core.dispatch import write
from ..core.state import modes
from ..core.tensor import Tensor, wrap
from ..framework.device import PlaceLike, set_device

GOES_BY_NAME = "_goes_by_name"
"""The attribute that marks a parameter as made in static mode."""
_START = "_start_value"
"""A weight's attribute for its value before the root scope first changed it."""

_weights: WeakValueDictionary[tuple[str, int], Tensor] = WeakValueDictionary()
"""Those of all static programs, by name and by the order in which they came."""
_arrivals = itertools.count()


def register(name: str, weight: Tensor) -> None:
    _weights[name, next(_arrivals)] = weight


def _weights_named(name: str) -> list[Tensor]:
    return [weight for (key, _), weight in list(_weights.items()) if key == name]


class Variable(RefusesUnknownNames):
    """A name in a scope. It also stands for what Paddle's `get_tensor` gives."""

    def __init__(self, scope: Scope, name: str) -> None:
        self._scope, self._name = scope, name

    def get_tensor(self) -> Variable:
        return self

    def set(self, array: Any, place: PlaceLike = None) -> None:
        """Give it a copy of this array."""
        set_device(place)
        self._scope._set(self._name, np.array(array))

    def shape(self) -> list[int]:
        return list(np.shape(self))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        if (tensor := self._scope._find(self._name)) is None:
            raise OpError(f"the variable {self._name!r} has no value yet")
        return np.array(tensor._data, dtype)


class Scope(RefusesUnknownNames):
    """A set of values for the weights of static programs."""

    def __init__(self) -> None:
        self._own: dict[int, tuple[Tensor, Tensor]] = {}
        """By a weight's identity: the weight, and this scope's copy."""
        self._started: dict[str, Tensor] = {}
        """For each name, the parameter that a startup program last gave its value."""
        self._loose: dict[str, Tensor | None] = {}
        """The variables that no program has as a weight yet."""

    def var(self, name: str) -> Variable:
        """The variable of this name, which is made if there is none."""
        if self.find_var(name) is None:
            self._loose[name] = None
        return Variable(self, name)

    def find_var(self, name: str) -> Variable | None:
        """The variable of this name, if there is one. Of several weights, it is the newest."""
        return Variable(self, name) if name in self._loose or _weights_named(name) else None

    def _find(self, name: str) -> Tensor | None:
        weights = _weights_named(name)
        return self._read(weights[-1]) if weights else self._loose.get(name)

    def _set(self, name: str, array: Array) -> None:
        if weights := _weights_named(name):
            self._loose.pop(name, None)
            self._write(weights[-1], fitting(weights[-1], array))
        else:
            self._loose[name] = wrap(array)

    def _holder(self, weight: Tensor) -> Tensor:
        started = self._started.get(weight.name) if GOES_BY_NAME in vars(weight) else None
        return started if started is not None and started._meta == weight._meta else weight

    def _read(self, weight: Tensor) -> Tensor:
        weight = self._holder(weight)
        if self._loose and (early := self._loose.pop(weight.name, None)) is not None:
            self._write(weight, fitting(weight, early._data))
        if self is _ROOT:
            return weight
        own = self._own.get(id(weight))
        return own[1] if own else vars(weight).get(_START, weight)

    def _write(self, weight: Tensor, value: Tensor) -> None:
        weight = self._holder(weight)
        is_generator = weight is generator.STATE  # All scopes draw from the one.
        if self is not _ROOT and not is_generator:
            self._own[id(weight)] = weight, wrap(value._data.copy())
            return
        if _START not in vars(weight) and not is_generator:
            vars(weight)[_START] = wrap(weight._data.copy())
        with modes(recorder=None, grad_enabled=False):
            write(weight, value, "a static program")

    def _restart(self, weights: Sequence[Tensor]) -> None:
        """What a startup program does."""
        self._started |= {w.name: w for w in reversed(weights) if GOES_BY_NAME in vars(w)}
        for weight in weights:
            self._own.pop(id(weight), None)
            if self is _ROOT and _START in vars(weight):
                self._write(weight, vars(weight)[_START])


def fitting(weight: Tensor, array: Any) -> Tensor:
    """A new value for a weight. Floats are converted to its precision."""
    array = np.array(array)
    is_float = array.dtype in dtypes.FLOATS and weight.dtype in dtypes.FLOATS
    value = wrap(array.astype(weight.dtype, copy=False) if is_float else array)
    if not compatible(value._meta, weight._meta):
        raise OpError(f"{weight.name} is {weight._meta}, and cannot be set to {value._meta}")
    return value


_ROOT = Scope()
_scopes = [_ROOT]


def global_scope() -> Scope:
    """The scope in which programs run by default."""
    return _scopes[-1]


@contextmanager
def scope_guard(scope: Scope) -> Iterator[None]:
    """Make this the global scope for a while."""
    _scopes.append(scope)
    try:
        yield
    finally:
        _scopes.pop()
