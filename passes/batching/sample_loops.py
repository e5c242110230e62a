"""The way that is right for any op: a loop in the IR that takes one sample at a time."""

from collections.abc import Callable, Sequence

from xdsl.ir import Block

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.types import fits, type_of
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.primitives import integer
from xdsl_pir.ops.meta import DYNAMIC, ArrayMeta, Meta, TensorMeta
from xdsl_pir.ops.value import Size, Value, evaluating


def with_samples(meta: Meta, size: Size) -> Meta:
    """The type of a batch of such values."""
    if isinstance(meta, list):
        return [_with_axis(item, size) for item in meta]
    return _with_axis(meta, size) if isinstance(meta, TensorMeta) else meta


def _with_axis(meta: TensorMeta, size: Size) -> TensorMeta:
    count = DYNAMIC if isinstance(size, Value) else size
    return meta if meta.dims is None else TensorMeta((count, *meta.dims), meta.dtype)


def typed(emitter: Emitter, value: Value, meta: Meta) -> Value:
    """The value, with a type that says at least as much as `meta`."""
    if fits(emitter.unwrap(value).type, type_ := type_of(meta)):
        return value
    return Symbol(emitter.call("assign", (value,), [type_]).results[0])


def sample_of(whole: Value, index: Value) -> Value:
    return op.slice(whole, (0,), (index,), (index + 1,), (1,), (0,))


def for_each_sample(
    emitter: Emitter,
    size: Size,
    metas: Sequence[TensorMeta],
    body: Callable[[Emitter, Value], Sequence[Value]],
) -> list[Value]:
    """`body` emits the tensors of the sample with some number. Gives each for all samples.

    One with an open size is gathered in an array, and a run fails if its shapes differ.
    """
    with evaluating(emitter):
        count, zero = integer(size), integer(0)
        empty = [
            op.full((size, *meta.shape), 0, meta.dtype)
            if meta.is_static
            else op.create_array(meta.dtype)
            for meta in metas
        ]
        has_samples = zero < count
    initial = [emitter.unwrap(value) for value in (zero, *empty)]
    types = [
        value.type if meta.is_static else type_of(ArrayMeta(meta))
        for value, meta in zip(initial[1:], metas)
    ]
    inner = emitter.inside(block := Block(arg_types=[initial[0].type, *types]))
    index, *so_far = map(Symbol, block.args)
    with evaluating(inner):
        given = [typed(inner, *pair) for pair in zip(body(inner, index), metas, strict=True)]
        following = index + 1
        gathered = [
            op.set_value_with_tensor(whole, part, (index,), (following,), (1,), (0,), (0,), ())
            if meta.is_static
            else op.array_write(whole, part, index)
            for whole, part, meta in zip(so_far, given, metas)
        ]
        inner.insert(pir.YieldOp([*map(inner.unwrap, (following < count, following, *gathered))]))
    loop = emitter.insert(pir.WhileOp(emitter.unwrap(has_samples), initial, block))
    with evaluating(emitter):
        return [
            whole
            if meta.is_static
            else typed(emitter, op.array_to_tensor(whole, 0, True)[0], with_samples(meta, size))
            for whole, meta in zip(map(Symbol, loop.results[1:]), metas)
        ]
