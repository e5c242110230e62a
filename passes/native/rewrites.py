"""For `native-primitives`: ops in terms of others, where static shapes allow a better form.

A rewrite takes the type of the op's result and then the op's arguments. None leaves the op alone.
"""

import functools
from collections.abc import Callable, Sequence
from functools import partial
from math import prod

from xdsl_pir.dialects.emitter import Symbol
from xdsl_pir.dialects.pd_op.generated import FullOp
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.sizes import is_static
from xdsl_pir.ops.meta import Ints, Shape, TensorMeta
from xdsl_pir.ops.registry import Rule, lookup, with_named_args
from xdsl_pir.ops.symbolic import hint, is_symbolic, same
from xdsl_pir.ops.value import Value

_Rewritten = Value | Sequence[object] | None
_Rewrite = Callable[..., _Rewritten]

REWRITES: dict[str, _Rewrite] = {}

_LONG_REDUCTION = 1 << 15
"""From this size on, a reduction of everything goes by rows, which threads can share."""
_SHORTEST_ROW = 24
_MOST_PLANES, _SMALLEST_PLANE = 32, 1024


def rewrites(*names: str, computed: bool = False) -> Callable[[Rule], Rule]:
    """Unless `computed`, the rewrite is only for attributes that are numbers."""

    def on_numbers(rule: _Rewrite, inputs: int, result: object, *args: object) -> _Rewritten:
        return rule(result, *args) if computed or is_static(*args[inputs:]) else None

    def decorate(function: Rule) -> Rule:
        for name in names:
            rule = with_named_args(name, function, leading=1)
            REWRITES[name] = partial(on_numbers, rule, len(lookup(name).spec.inputs))
        return function

    return decorate


def reshaped(x: Value, shape: Shape) -> Value:
    return x if same(x.dims, shape) else op.reshape(x, shape)


@rewrites("assign", "assign_out", "share_data")
def _identity(result: TensorMeta, x: Value, *_: object) -> Value:
    return x


@rewrites("cast")
def _cast(result: TensorMeta, x: Value, dtype: dtypes.DType) -> Value | None:
    return x if x.dtype == dtype else None


@rewrites("hollow")
def _hollow(result: TensorMeta, x: Value) -> Value:
    return op.full(result.shape, 0, result.dtype)


@rewrites("reshape", "expand")
def _reshape_or_expand(result: TensorMeta, x: Symbol, *_: object) -> Value | None:
    return x if same(x.dims, result.shape) else _view(result, x)


@rewrites("strided_slice", "transpose")
def _view(result: TensorMeta, x: Symbol, *_: object) -> Value | None:
    if isinstance(full := x.ssa.owner, FullOp) and not full.operands:
        return op.full(result.shape, full.argument("value"), result.dtype)
    return None


@rewrites("split")
def _split(result: list[TensorMeta], x: Value, sections: Ints, axis: int) -> list[Value]:
    rest = x.dims[axis] - sum(size for size in sections if size >= 0)
    parts, start = [], 0
    for size in sections:
        end = start + (rest if size < 0 else size)
        parts.append(op.strided_slice(x, (axis % x.ndim,), (start,), (end,), (1,)))
        start = end
    return parts


@rewrites("reduce_as")
def _reduce_as(result: TensorMeta, x: Value, target: Value) -> Value:
    padded = (1,) * (x.ndim - target.ndim) + result.shape
    axes = [axis for axis in range(x.ndim) if same(padded[axis], 1) or padded[axis] != x.dims[axis]]
    axes = [axis for axis in axes if not same(x.dims[axis], 1)]
    return reshaped(op.sum(x, axes, x.dtype, True) if axes else x, result.shape)


def _has_few_planes(x: Value, axis: int) -> bool:
    """As the classes of a segmentation are. Elementwise ops combine those faster than a loop."""
    is_few = not is_symbolic(count := x.dims[axis]) and count <= _MOST_PLANES
    return is_few and hint(prod(x.dims[axis + 1 :])) >= _SMALLEST_PLANE


def _reduction(
    reduce: Callable[..., Value],
    combine: Callable[[Value, Value], Value],
    result: TensorMeta,
    x: Value,
    axis: Ints,
    *,
    keepdim: bool,
) -> Value | None:
    """To reductions that keep their axes, and reduce either the first few or the last few."""
    long = [each for each in range(x.ndim) if not same(x.dims[each], 1)]
    axes = [each for each in long if not axis or each in axis or each - x.ndim in axis]
    kept = [each for each in long if each not in axes]
    last = [each for each in axes if not kept or each > kept[-1]]
    if not kept and hint(prod(x.dims)) >= _LONG_REDUCTION:
        while prod(hint(x.dims[each]) for each in last[1:]) >= _SHORTEST_ROW:
            last.pop(0)
    if x.dtype != result.dtype:
        x = op.cast(x, result.dtype)
    elif axes and keepdim and (axes == last or (kept and axes == long[: len(axes)])):
        return None
    if last and last != axes:
        x, axes = reduce(x, last), axes[: -len(last)]
    elif not last and axes != long[: len(axes)]:
        if len(axes) == 1 and _has_few_planes(x, axes[0]):
            planes = (op.slice(x, axes, (at,), (at + 1,)) for at in range(x.dims[axes[0]]))
            return reshaped(functools.reduce(combine, planes), result.shape)
        x = op.transpose(x, [*axes, *(each for each in range(x.ndim) if each not in axes)])
        axes = list(range(len(axes)))
    return reshaped(reduce(x, axes) if axes else x, result.shape)


rewrites("sum")(partial(_reduction, lambda y, axes: op.sum(y, axes, y.dtype, True), op.add))
rewrites("max", "any")(partial(_reduction, partial(op.max, keepdim=True), op.maximum))
rewrites("min", "all")(partial(_reduction, partial(op.min, keepdim=True), op.minimum))
