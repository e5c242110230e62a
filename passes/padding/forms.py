"""What is known of small integer tensors, such as shapes, whose elements are not all known.

Each element is a linear form in unknown numbers. That tells that `shape(x)[0]` is a constant
though `shape(x)[1]` is not, and that `x[n:n + 1]` has one row.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from xdsl.ir import SSAValue

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.compute import kernel_of
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.registry import lookup
from xdsl_pir.ops.symbolic import SymbolicSize, has_symbols
from xdsl_pir.ops.value import Size

from ..lowering.builder import Tensor, values_in

_MOST_ELEMENTS = 8
_ARITHMETIC = {"add": np.add, "subtract": np.subtract, "multiply": np.multiply}
_MOVES = ("reshape", "expand", "concat", "strided_slice")


@dataclass(frozen=True)
class Linear:
    """A constant, plus unknown numbers times their factors. Without any, it is a plain `int`."""

    constant: int
    factors: frozenset[tuple[Hashable, int]]

    @staticmethod
    def unknown(key: Hashable) -> Linear:
        return Linear(0, frozenset({(key, 1)}))

    def __add__(self, other: Linear | int) -> Linear | int:
        if not isinstance(other, Linear):
            return Linear(self.constant + other, self.factors)
        sums = dict(self.factors)
        sums.update({key: sums.get(key, 0) + factor for key, factor in other.factors})
        factors = frozenset(pair for pair in sums.items() if pair[1])
        constant = self.constant + other.constant
        return Linear(constant, factors) if factors else constant

    def __mul__(self, other: Linear | int) -> Linear | int:
        if isinstance(other, Linear | SymbolicSize):
            return Linear.unknown((self, other))
        factors = frozenset((key, factor * other) for key, factor in self.factors)
        return Linear(self.constant * other, factors) if other else 0

    def __sub__(self, other: Linear | int) -> Linear | int:
        return self + other * -1

    def __rsub__(self, other: int) -> Linear | int:
        return self * -1 + other

    __radd__, __rmul__ = __add__, __mul__


def is_tracked(meta: object) -> bool:
    return (
        isinstance(meta, TensorMeta)
        and meta.is_static
        and meta.dtype in (dtypes.int32, dtypes.int64)
        and not has_symbols(meta.shape)
        and 0 < prod(meta.shape) <= _MOST_ELEMENTS
    )


class Forms:
    def __init__(self) -> None:
        self._known: dict[SSAValue, Array] = {}

    def of(self, x: Tensor) -> Array:
        """An array of objects."""
        if x.data is not None:
            return x.data.astype(object)
        if x.formulas is not None:
            return x.formulas
        if (known := self._known.get(x.ssa)) is not None:
            return known
        unknowns = [Linear.unknown((x.ssa, index)) for index in range(prod(x.dims))]
        return np.array(unknowns, object).reshape(x.dims)

    def difference(self, a: Size, b: Size) -> int | None:
        """`a - b`, if that is the same in every run."""
        first, second = (self.of(x).item() if isinstance(x, Tensor) else x for x in (a, b))
        found = first - second  # type: ignore[operator]
        return None if isinstance(found, Linear | SymbolicSize) else int(found)

    def follow(self, name: str, args: Sequence[Any], result: Tensor) -> Array | None:
        """Note the forms of a primitive's result. Gives its elements, if all are constants."""
        if not all(is_tracked(x.meta) for x in (result, *values_in(args))):
            return None
        if (forms := self._computed(name, args)) is None:
            return None
        forms = self._known[result.ssa] = np.asarray(forms, object).reshape(result.dims)
        limit = np.iinfo(result.dtype).max
        is_known = all(
            not isinstance(x, Linear | SymbolicSize) and abs(x) <= limit for x in forms.flat
        )
        return forms.astype(result.dtype) if is_known else None

    def _computed(self, name: str, args: Sequence[Any]) -> Any:
        x, *rest = args
        if name in _ARITHMETIC:
            return _ARITHMETIC[name](self.of(x), self.of(rest[0]))
        if name == "cast":
            return self.of(x)
        if name == "take_slices" and (index := rest[0].data) is not None:
            return self.of(x).take(index, rest[1], mode="wrap")
        if name in _MOVES and not list(values_in(rest)):
            forms = [*map(self.of, x)] if isinstance(x, list) else self.of(x)
            return kernel_of(lookup(name))(forms, *rest)
        return None
