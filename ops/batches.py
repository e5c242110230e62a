"""What a batching rule is written against, and the rules that many ops share.

A rule runs an op on all samples at once. It takes a `Batch` and then the op's args as one sample
sees them, with a `Batched` for each tensor that differs between samples. It gives the results with
the samples along a new first axis, or None if it cannot. An op without a rule is batched through
its decomposition, or else runs in a loop over the samples.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from .generated import api as op
from .lib.sizes import is_static, product
from .meta import Ints, TensorMeta
from .registry import OpDef, batching
from .value import IntArray, Size, Sizes, Value, apply


class Batched(Value):
    """One sample of `whole`, which holds them all along its first axis."""

    __slots__ = ("whole",)

    def __init__(self, whole: Value) -> None:
        self.whole = whole

    @property
    def meta(self) -> TensorMeta:
        return TensorMeta(self.whole.dims[1:], self.whole.dtype)

    def extent(self, axis: int) -> Size:
        return self.whole.extent(axis % self.ndim + 1)


def is_batched(arg: object) -> bool:
    return any(map(is_batched, arg)) if isinstance(arg, list | tuple) else isinstance(arg, Batched)


def stacked(x: Any, size: Size) -> Any:
    """A tensor, or each of a list, for all samples. One that they share is repeated."""
    if isinstance(x, list):
        return [stacked(item, size) for item in x]
    if isinstance(x, Batched):
        return x.whole
    return None if x is None else op.expand(x, (size, *x.extents()))


def aligned(x: Value, rank: int) -> Value:
    """So that it broadcasts against a batch of tensors of this rank."""
    if not isinstance(x, Batched):
        return x
    return op.unsqueeze(x.whole, (1,) * (rank - x.ndim)) if x.ndim < rank else x.whole


def shifted(axes: Ints) -> tuple[int, ...]:
    """A sample's axes as those of the batch."""
    return tuple(axis + (axis >= 0) for axis in map(int, axes))


def listed(numbers: IntArray) -> Sizes:
    return op.unbind(op.reshape(numbers, (-1,))) if isinstance(numbers, Value) else numbers


@dataclass(frozen=True)
class Batch:
    """One call of an op, for `size` samples."""

    op: OpDef
    args: Sequence[Any]
    size: Size
    out: Sequence[Any]
    """The types of one sample's results."""

    def stacked(self, x: Any) -> Any:
        return stacked(x, self.size)

    def argument(self, name: str) -> Any:
        return self.args[self.op.spec.position[name]]

    def call(self, **changed: Any) -> Any:
        """The same op with these args changed, and with its other inputs stacked."""
        args = (
            changed[arg.name]
            if arg.name in changed
            else self.stacked(value)
            if arg.is_tensor
            else value
            for arg, value in zip(self.op.spec.args, self.args)
        )
        return apply(self.op.name, *args)

    def reshaped(self, whole: Value, sizes: Sizes) -> Value:
        """With another shape for each sample."""
        if is_static(sizes) and whole.dims[1:] == tuple(sizes):
            return whole
        if any(isinstance(size, int) and size == 0 for size in sizes):
            return op.full((self.size, *sizes), 0, whole.dtype)  # To `reshape`, a 0 is no size.
        return op.reshape(whole, (self.size, *sizes))


def batch_elementwise(batch: Batch, *args: Any) -> Any:
    """The rule of every op with the trait `elementwise`."""
    inputs = dict(zip((arg.name for arg in batch.op.spec.inputs), args))
    rank = max(x.ndim for x in inputs.values())
    return batch.call(**{name: aligned(x, rank) for name, x in inputs.items()})


def batch_by_leading_axis(*names: str) -> None:
    """For ops that already treat any leading axes of their inputs as a batch."""
    batching(*names)(lambda batch, *_: batch.call())


def batch_by_merging(*names: str) -> None:
    """For ops whose first input has a batch axis of its own: the samples join that one."""
    batching(*names)(merged_call)


def merged_call(batch: Batch, x: Value, *_: object, **changed: Any) -> Value:
    rows, *rest = x.extents()
    merged = op.reshape(batch.stacked(x), (product((batch.size, rows)), *rest))
    result = batch.call(**{batch.op.spec.args[0].name: merged}, **changed)
    return batch.reshaped(result, (rows, *result.extents()[1:]))


def batch_along(attribute: str, *names: str, flat: str | None = None) -> None:
    """For ops that work along the axis or axes in `attribute`.

    With no axes, or if the attribute named in `flat` is set, they work on all elements.
    """
    batching(*names)(partial(_along, attribute, flat))


def _along(attribute: str, flat: str | None, batch: Batch, x: Any, *_: object) -> Any:
    axes = batch.argument(attribute)
    if not is_static(axes):
        return None
    is_one = isinstance(axes, int)
    is_flat = axes == () or (flat is not None and batch.argument(flat))
    if not is_flat and (isinstance(x, list) or x.ndim):
        return batch.call(**{attribute: shifted([axes])[0] if is_one else shifted(axes)})
    # Each sample becomes a vector, and each result gets its shape back afterwards.
    vectors = batch.reshaped(batch.stacked(x), (product(x.extents()),))
    changed = {batch.op.spec.args[0].name: vectors, attribute: 1 if is_one else (1,)}
    given = batch.call(**changed, **({flat: False} if flat else {}))
    results = tuple(
        batch.reshaped(result, out.shape if out.is_static else _open_shape(out, x))
        for result, out in zip(given if isinstance(given, tuple) else (given,), batch.out)
    )
    return results if isinstance(given, tuple) else results[0]


def _open_shape(out: TensorMeta, x: Value) -> Sizes:
    return (-1,) if out.ndim == 1 else x.extents()
