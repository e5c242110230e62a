"""Tensor arrays whose length, or a position in which, is only known at run time."""

from collections.abc import Callable
from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import at_least
from xdsl_pir.ops.lib.sizes import axis_of, positions
from xdsl_pir.ops.meta import DYNAMIC, ArrayMeta, TensorMeta
from xdsl_pir.ops.registry import Rule, lookup
from xdsl_pir.ops.value import Value, zeros_like
from xdsl_pir.passes.export.containers import Items, Packed
from xdsl_pir.passes.export.control import branch
from xdsl_pir.passes.export.rules.table import integer, padded, take
from xdsl_pir.passes.export.target import target

from .target import appended, item_at, length_of, node, repeat
from .whole_ops import rule


def _on_sequences(name: str) -> Callable[[Rule], Rule]:
    """The rule gets `Packed` arrays. It is not used where the shared one can do without."""
    places = lookup(name).spec.position
    indices = [places[arg] for arg in ("i", "sources", "targets") if arg in places]

    def decorate(function: Rule) -> Rule:
        def packing(out: Any, *args: Any) -> Any:
            is_known = all(args[at].data is not None for at in indices)
            if is_known and not any(isinstance(arg, Packed) for arg in args):
                return NotImplemented
            return function(out, *(_packed(x, out) if isinstance(x, Items) else x for x in args))

        rule(name)(packing)
        return function

    return decorate


def _packed(array: Items, out: Any) -> Packed:
    element = out if isinstance(out, ArrayMeta) else ArrayMeta(out)
    return target().packed(array.items, array.meta if array.meta.written else element)


def _each(count: Value, meta: Any, item: Callable[[Any], Any]) -> Any:
    return repeat(count, target().new_pile(meta), lambda i, sequence: appended(sequence, item(i)))


def _is_written(array: Packed, i: Value) -> Value:
    return op.any(array.written & op.equal(positions(array.written.extent(0)), integer(i)))


def _lengthened(written: Value, length: Value) -> Value:
    return padded(written, [0], [at_least(length - written.extent(0), 0)])


@_on_sequences("array_length")
def _length(out: TensorMeta, array: Packed) -> Value:
    return op.reshape(length_of(array.sequence), (1,))


@_on_sequences("array_read")
def _read(out: TensorMeta, array: Packed, i: Value) -> Value:
    return item_at(array.sequence, integer(i))


@_on_sequences("array_read_like")
def _read_like(out: TensorMeta, array: Packed, like: Value, i: Value) -> Value:
    sides = (lambda: (op.array_read(array, i),)), (lambda: (zeros_like(like),))
    return branch(_is_written(array, i), *sides)[0]


@_on_sequences("array_holds")
def _holds(out: TensorMeta, array: Packed, i: Value) -> Value:
    return _is_written(array, i)


@_on_sequences("array_write")
def _write(out: ArrayMeta, array: Packed, x: Value, i: Value) -> Packed:
    i = integer(i)
    missing = i + 1 - length_of(array.sequence)
    sequence = repeat(missing, array.sequence, lambda _, sequence: appended(sequence, x))
    sequence = appended(node("SequenceErase", sequence.type, sequence, i), x, i)
    written = _lengthened(array.written, i + 1)
    return Packed(sequence, written | op.equal(positions(written.extent(0)), i))


@_on_sequences("array_erase")
def _erase(out: ArrayMeta, array: Packed, i: Value) -> Packed:
    is_other = op.not_equal(positions(array.written.extent(0)), integer(i))
    return Packed(array.sequence, array.written & is_other)


@_on_sequences("create_array_like")
def _create_like(out: ArrayMeta, array: Packed, number: float) -> Packed:
    items = array.sequence
    filled = _each(length_of(items), out, lambda i: op.full_like(item_at(items, i), number))
    return Packed(filled, array.written)


@_on_sequences("array_add")
def _add(out: ArrayMeta, x: Packed, y: Packed) -> Packed:
    def added(i: Value, total: Packed) -> Packed:
        def changed() -> tuple[Value]:
            item = item_at(y.sequence, i)
            return (op.array_write(total, op.array_read_like(total, item, i) + item, i),)

        return branch(take(y.written, i, 0), changed, lambda: (total,))[0]

    return repeat(length_of(y.sequence), x, added)


@_on_sequences("array_move")
def _move(out: ArrayMeta, array: Packed, sources: Value, targets: Value) -> Packed:
    def moved(i: Value, result: Packed) -> Packed:
        source = take(sources, i, 0)

        def changed() -> tuple[Value]:
            return (op.array_write(result, op.array_read(array, source), take(targets, i, 0)),)

        return branch(_is_written(array, source), changed, lambda: (result,))[0]

    return repeat(integer(sources.extent(0)), target().packed((), out), moved)


def _sizes(array: Packed, axis: int, use_stack: bool) -> Value:
    count = length_of(array.sequence)
    if use_stack:
        return op.full((count,), 1, dtypes.int64)
    meta = ArrayMeta(TensorMeta((), dtypes.int64))
    sizes = _each(count, meta, lambda i: integer(item_at(array.sequence, i).extent(axis)))
    return node(
        "ConcatFromSequence", TensorMeta((DYNAMIC,), dtypes.int64), sizes, axis=0, new_axis=1
    )


@_on_sequences("array_to_tensor")
def _to_tensor(out: Any, array: Packed, axis: int, use_stack: bool) -> tuple[Value, Value]:
    whole = node("ConcatFromSequence", out[0], array.sequence, axis=axis, new_axis=int(use_stack))
    return whole, op.cast(_sizes(array, axis, use_stack), dtypes.int32)


@_on_sequences("tensor_to_array")
def _from_tensor(out: ArrayMeta, array: Packed, whole: Value, axis: int, use_stack: bool) -> Packed:
    axis = axis_of(axis, whole.ndim)
    if use_stack:
        return Packed(node("SplitToSequence", out, whole, axis=axis, keepdims=0), array.written)
    sizes = _sizes(array, axis, use_stack)
    return Packed(node("SplitToSequence", out, whole, sizes, axis=axis), array.written)
