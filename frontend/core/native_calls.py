"""Runs a large op of eager mode, or its gradient, as native code once that is likely to repay.

numpy has one thread, and makes a temporary for each primitive of a rule. The native back end
compiles the same rule for these exact shapes, fused and on all threads.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from math import prod
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from xdsl_pir.interpreter.options import Executable
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array, DType
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.meta import Shape, TensorMeta
from xdsl_pir.ops.value import Value

from . import nest
from .payback import Candidate, Estimate, estimate_of

LEAST_ELEMENTS = 1 << 14
"""Of the largest tensor. Below this, the way to native code costs more than that code saves."""
FLOATS = (dtypes.float32, dtypes.float64)
"""Those that have generated code."""
_MOST_FORMS = 32

Rule = Callable[[list[Value]], Any]
"""Gives a value, None, or nested lists of these."""


def may_be_native(metas: Sequence[TensorMeta]) -> bool:
    if not all(isinstance(meta, TensorMeta) and meta.is_static for meta in metas):
        return False
    is_large = any(prod(meta.shape) >= LEAST_ELEMENTS for meta in metas)
    return is_large and all(meta.dtype.kind in "biu" or meta.dtype in FLOATS for meta in metas)


class _Layout(NamedTuple):
    """How a transposed or broadcast array lies in memory. Code for it reads it without a copy."""

    order: tuple[int, ...]
    """The axes, by falling stride."""
    repeated: tuple[bool, ...]
    """For each axis, whether it is broadcast."""

    @staticmethod
    def of(array: Array) -> _Layout | None:
        """None for row-major order, be it with gaps, which a copy closes."""
        steps = [abs(step) if size > 1 else None for size, step in zip(array.shape, array.strides)]
        moving = [axis for axis, step in enumerate(steps) if step]
        by_stride = iter(sorted(moving, key=lambda axis: -abs(array.strides[axis])))
        order = tuple(next(by_stride) if step else axis for axis, step in enumerate(steps))
        repeated = tuple(step == 0 for step in steps)
        return _Layout(order, repeated) if any(repeated) or [*order] != sorted(order) else None

    def stored_type(self, meta: TensorMeta) -> TensorMeta:
        shape = tuple(1 if self.repeated[axis] else meta.shape[axis] for axis in self.order)
        return TensorMeta(shape, meta.dtype)

    def stored(self, array: Array) -> Array:
        if True in self.repeated:
            array = array[tuple([slice(1 if each else None) for each in self.repeated])]
        return array.transpose(self.order)

    def restored(self, value: Value, shape: Shape) -> Value:
        value = op.transpose(value, [self.order.index(axis) for axis in range(len(shape))])
        return op.expand(value, shape) if True in self.repeated else value


class _Code:
    """A rule for one set of layouts."""

    def __init__(self, layouts: Sequence[_Layout | None], estimate: Estimate) -> None:
        self.layouts = [(at, layout) for at, layout in enumerate(layouts) if layout is not None]
        self.candidate: Candidate | None = Candidate(estimate.cost, least_uses=1)
        self.run: Executable | None = None
        self.structure: Any = None
        """What the rule gives, with the position of each result in place of its value."""


class NativeRule:
    """A rule on arrays of fixed types. Its results may overwrite the inputs in `replaced`."""

    def __init__(
        self,
        name: str,
        rule: Rule,
        metas: Sequence[TensorMeta],
        estimate: Estimate,
        replaced: Sequence[int] = (),
    ) -> None:
        self._name, self._rule, self._metas = name, rule, metas
        self._estimate, self._replaced = estimate, replaced
        self._by_forms: dict[Hashable, _Code] = {}
        self._by_layouts: dict[Hashable, _Code] = {}

    def __call__(self, arrays: list[Array]) -> Any:
        """None leaves this call to numpy, which also tells what is wrong with bad data."""
        forms = tuple([(data.shape, data.dtype, data.strides) for data in arrays])
        if (code := self._by_forms.get(forms)) is None:
            # A hook may unpack a saved tensor as another type, which compiled code would misread.
            if [TensorMeta(data.shape, data.dtype) for data in arrays] != [*self._metas]:
                return None
            code = self._code_for(arrays)
            if len(self._by_forms) < _MOST_FORMS:
                self._by_forms[forms] = code
        if (candidate := code.candidate) is not None and candidate.is_due(self._estimate.loss):
            self._compile(code)
            code.candidate = None
        if code.run is None:
            return None
        for at, layout in code.layouts:
            arrays[at] = layout.stored(arrays[at])
        try:
            results = code.run(arrays)
        except PirError:
            return None
        return _filled(code.structure, results)

    def _code_for(self, arrays: Sequence[Array]) -> _Code:
        if (layouts := tuple(map(_Layout.of, arrays))) not in self._by_layouts:
            self._by_layouts[layouts] = _Code(layouts, self._estimate)
        return self._by_layouts[layouts]

    def _compile(self, code: _Code) -> None:
        from .native_rules import compile_rule

        stored = [*self._metas]
        for at, layout in code.layouts:
            stored[at] = layout.stored_type(stored[at])

        def rule(inputs: list[Value]) -> list[Value]:
            for at, layout in code.layouts:
                inputs[at] = layout.restored(inputs[at], self._metas[at].shape)
            # A batch norm has an empty result, which would keep all of it on numpy.
            given = nest.map_leaves(self._rule(inputs), Value, _unless_empty)
            results = nest.leaves(given, Value)
            code.structure = nest.with_leaves(given, Value, range(len(results)))
            return results

        code.run = compile_rule(self._name, rule, stored, self._replaced)


def _unless_empty(value: Value) -> Value | Array:
    return np.empty(value.dims, value.dtype) if 0 in value.dims else value


def _filled(structure: Any, results: list[Array]) -> Any:
    if type(structure) is int:
        return results[structure]
    if isinstance(structure, np.ndarray):
        return structure.copy()
    return structure and [_filled(item, results) for item in structure]


_shared = WeakValueDictionary[Hashable, NativeRule]()


def accelerated(
    on_numpy: Callable[..., Any],
    key: tuple[Any, ...],
    rule: Rule,
    metas: Sequence[TensorMeta],
    estimate: Estimate,
) -> Callable[..., Any]:
    """`on_numpy` takes arrays of these types, among lists and other args, and computes the rule.

    Rules with equal keys share their code. A key starts with the name for messages."""
    if estimate.loss <= 0:
        return on_numpy
    native = _shared.setdefault(key, NativeRule(key[0], rule, metas, estimate))

    def run(*args: Any) -> Any:
        arrays = [arg for arg in args if type(arg) is np.ndarray]
        if len(arrays) != len(metas):
            arrays = nest.leaves(args, np.ndarray)
        results = native(arrays)
        return on_numpy(*args) if results is None else results

    return run


@lru_cache(maxsize=1024)
def _sum_of(shape: Shape, dtype: DType, in_place: bool) -> NativeRule | None:
    metas = [TensorMeta(shape, dtype)] * 3
    estimate = estimate_of([("add", metas)])
    if not may_be_native(metas) or estimate.loss <= 0:
        return None
    return NativeRule("add", lambda x: x[0] + x[1], metas[:2], estimate, (0,) * in_place)


def add(total: Array, term: Array, *, in_place: bool) -> Array:
    """The sum of two gradients of one type. With `in_place`, no one else needs `total`."""
    native = _sum_of(total.shape, total.dtype, in_place and total.flags.c_contiguous)
    if native is not None and (found := native([total, term])) is not None:
        return found
    return np.asarray(np.add(total, term, out=total if in_place else None))
