"""Tensor arrays whose length, or a position in which, is only known at run time."""

from collections.abc import Callable

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import at_least
from xdsl_pir.ops.lib.primitives import integer, padded, take
from xdsl_pir.ops.lib.sizes import axis_of, positions
from xdsl_pir.ops.lowering import branch
from xdsl_pir.ops.meta import DYNAMIC, ArrayMeta, TensorMeta
from xdsl_pir.ops.registry import Rule, lookup
from xdsl_pir.ops.value import Value, zeros_like

from ...lowering.containers import DynamicArray, StaticArray
from .primitives import Sequences, appended, item_at, length_of, node, repeat
from .whole_ops import Metas, rule


def _on_sequences(name: str) -> Callable[[Rule], Rule]:
    """The rule gets `DynamicArray` arrays. It is not used where the shared one can do without."""
    places = lookup(name).spec.position
    indices = [places[arg] for arg in ("i", "sources", "targets") if arg in places]

    def decorate(function: Rule) -> Rule:
        def packing(out: TensorMeta | ArrayMeta, *args: Value) -> object:
            is_known = all(args[at].data is not None for at in indices)
            if is_known and not any(isinstance(arg, DynamicArray) for arg in args):
                return None
            packed = (_packed(x, out) if isinstance(x, StaticArray) else x for x in args)
            return function(out, *packed)

        rule(name)(packing)
        return function

    return decorate


def _packed(array: StaticArray, out: TensorMeta | ArrayMeta) -> DynamicArray:
    element = out if isinstance(out, ArrayMeta) else ArrayMeta(out)
    return Sequences().dynamic_array(array.items, array.meta if array.meta.written else element)


def _each(count: Value, meta: ArrayMeta, item: Callable[[Value], Value]) -> Value:
    return repeat(count, Sequences().new_buffer(meta), lambda i, items: appended(items, item(i)))


def _is_written(array: DynamicArray, i: Value) -> Value:
    return op.any(array.written & op.equal(positions(array.written.extent(0)), integer(i)))


def _lengthened(written: Value, length: Value) -> Value:
    return padded(written, [0], [at_least(length - written.extent(0), 0)])


@_on_sequences("array_length")
def _length(out: TensorMeta, array: DynamicArray) -> Value:
    return op.reshape(length_of(array.sequence), (1,))


@_on_sequences("array_read")
def _read(out: TensorMeta, array: DynamicArray, i: Value) -> Value:
    return item_at(array.sequence, integer(i))


@_on_sequences("array_read_like")
def _read_like(out: TensorMeta, array: DynamicArray, like: Value, i: Value) -> Value:
    sides = (lambda: (op.array_read(array, i),)), (lambda: (zeros_like(like),))
    return branch(_is_written(array, i), *sides)[0]


@_on_sequences("array_holds")
def _holds(out: TensorMeta, array: DynamicArray, i: Value) -> Value:
    return _is_written(array, i)


@_on_sequences("array_write")
def _write(out: ArrayMeta, array: DynamicArray, x: Value, i: Value) -> DynamicArray:
    i = integer(i)
    missing = i + 1 - length_of(array.sequence)
    sequence = repeat(missing, array.sequence, lambda _, sequence: appended(sequence, x))
    sequence = appended(node("SequenceErase", sequence.meta, sequence, i), x, i)
    written = _lengthened(array.written, i + 1)
    return DynamicArray(sequence, written | op.equal(positions(written.extent(0)), i))


@_on_sequences("array_erase")
def _erase(out: ArrayMeta, array: DynamicArray, i: Value) -> DynamicArray:
    is_other = op.not_equal(positions(array.written.extent(0)), integer(i))
    return DynamicArray(array.sequence, array.written & is_other)


@_on_sequences("create_array_like")
def _create_like(out: ArrayMeta, array: DynamicArray, number: float) -> DynamicArray:
    items = array.sequence
    filled = _each(length_of(items), out, lambda i: op.full_like(item_at(items, i), number))
    return DynamicArray(filled, array.written)


@_on_sequences("array_add")
def _add(out: ArrayMeta, x: DynamicArray, y: DynamicArray) -> DynamicArray:
    def added(i: Value, total: DynamicArray) -> DynamicArray:
        def changed() -> tuple[Value]:
            item = item_at(y.sequence, i)
            return (op.array_write(total, op.array_read_like(total, item, i) + item, i),)

        return branch(take(y.written, i, 0), changed, lambda: (total,))[0]

    return repeat(length_of(y.sequence), x, added)


@_on_sequences("array_move")
def _move(out: ArrayMeta, array: DynamicArray, sources: Value, targets: Value) -> DynamicArray:
    def moved(i: Value, result: DynamicArray) -> DynamicArray:
        source = take(sources, i, 0)

        def changed() -> tuple[Value]:
            return (op.array_write(result, op.array_read(array, source), take(targets, i, 0)),)

        return branch(_is_written(array, source), changed, lambda: (result,))[0]

    return repeat(integer(sources.extent(0)), Sequences().dynamic_array((), out), moved)


def _sizes(array: DynamicArray, axis: int, use_stack: bool) -> Value:
    count = length_of(array.sequence)
    if use_stack:
        return op.full((count,), 1, dtypes.int64)
    meta = ArrayMeta(TensorMeta((), dtypes.int64))
    sizes = _each(count, meta, lambda i: integer(item_at(array.sequence, i).extent(axis)))
    out = TensorMeta((DYNAMIC,), dtypes.int64)
    return node("ConcatFromSequence", out, sizes, axis=0, new_axis=1)


@_on_sequences("array_to_tensor")
def _to_tensor(out: Metas, array: DynamicArray, axis: int, use_stack: bool) -> tuple[Value, Value]:
    whole = node("ConcatFromSequence", out[0], array.sequence, axis=axis, new_axis=int(use_stack))
    return whole, op.cast(_sizes(array, axis, use_stack), dtypes.int32)


@_on_sequences("tensor_to_array")
def _from_tensor(
    out: ArrayMeta, array: DynamicArray, whole: Value, axis: int, use_stack: bool
) -> DynamicArray:
    axis = axis_of(axis, whole.ndim)
    if use_stack:
        parts = node("SplitToSequence", out, whole, axis=axis, keepdims=0)
    else:
        parts = node("SplitToSequence", out, whole, _sizes(array, axis, use_stack), axis=axis)
    return DynamicArray(parts, array.written)
