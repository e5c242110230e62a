"""Finds one form for the values that a variable has on two paths."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from xdsl.ir import SSAValue

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.meta import DYNAMIC, ArrayMeta, TensorMeta, join

from ..core import nest
from ..core.tensor import Tensor
from .numbers import DTYPES, Number, as_tensor, is_number, kind_of, widest
from .recorder import Recorder
from .snapshot import UNBOUND, same_plain


class MismatchError(Exception):
    """No one type holds both values."""


@dataclass(frozen=True)
class Slot:
    """A part of a value that is only known at run time."""

    meta: Any
    """A tensor's, or that of a `TensorList`."""
    stops: bool
    is_number: bool
    sources: tuple[Tensor, ...] = field(default=(), compare=False)
    """The tensors that it may be."""


def _slot(recorder: Recorder, value: Any) -> Slot | None:
    if isinstance(value, Slot):
        return value
    if is_number(value):
        return Slot(TensorMeta((), DTYPES[widest(value)]), True, True)
    if isinstance(value, Tensor):
        symbol, stops = recorder.state_of(value)
        return Slot(symbol.meta, stops, False, (value,))
    return None


def _describe(value: Any) -> str:
    if isinstance(value, Slot | Tensor):
        return f"a tensor of {value.meta if isinstance(value, Slot) else value._meta}"
    return (
        repr(value)[:40]
        if nest.children(value) is None
        else f"a {type(value).__name__} of other items"
    )


def merged(recorder: Recorder, a: Any, b: Any) -> Any:
    """The common form: a `Slot` where the two differ. `a` may be such a form already.

    Where one is unbound, eager code could not have used it, so any value will do there.
    """
    if same_plain(a, b):
        return a
    if a is UNBOUND or b is UNBOUND:
        bound = b if a is UNBOUND else a
        return nest.map_leaves(bound, Tensor, lambda tensor: _slot(recorder, tensor))
    first, second = _slot(recorder, a), _slot(recorder, b)
    if first is not None and second is not None and (slot := _joined(first, second)):
        return slot
    ours, theirs = nest.children(a), nest.children(b)
    if ours is None or theirs is None or type(a) is not type(b) or ours.keys() != theirs.keys():
        raise MismatchError(f"{_describe(a)} on one path and {_describe(b)} on another")
    return nest.rebuilt(a, {key: merged(recorder, ours[key], theirs[key]) for key in ours})


def _joined(a: Slot, b: Slot) -> Slot | None:
    if isinstance(a.meta, ArrayMeta) != isinstance(b.meta, ArrayMeta):
        return None
    if a.is_number and b.is_number:
        return max(a, b, key=lambda slot: list(DTYPES.values()).index(slot.meta.dtype))
    if a.is_number or b.is_number:
        number, tensor = (a, b) if a.is_number else (b, a)
        is_lossy = number.meta.dtype == dtypes.float64 and tensor.meta.dtype not in dtypes.FLOATS
        is_lossy |= number.meta.dtype == dtypes.int64 and tensor.meta.dtype == dtypes.bool_
        return None if is_lossy else tensor
    if a.meta.dtype != b.meta.dtype or _rank(a.meta) != _rank(b.meta):
        return None
    return Slot(join(a.meta, b.meta), a.stops and b.stops, False, a.sources + b.sources)


def _rank(meta: TensorMeta | ArrayMeta) -> int:
    return len(meta.dims or ()) if isinstance(meta, TensorMeta) else 0


def flattened(recorder: Recorder, form: Any, value: Any) -> list[SSAValue]:
    """A value for each slot of the form, emitted in the current block."""
    if isinstance(form, Slot):
        return [_value_for(recorder, form, value)]
    parts = nest.children(form) if nest.leaves(form, Slot) else None
    given = nest.children(value) or {}
    return [
        item
        for key, part in (parts or {}).items()
        for item in flattened(recorder, part, given.get(key, UNBOUND))
    ]


def _value_for(recorder: Recorder, slot: Slot, value: Any) -> SSAValue:
    if isinstance(value, Tensor) and not isinstance(value, Number):
        return recorder.value_of(value)
    if isinstance(slot.meta, ArrayMeta):
        return recorder.emitter.call("create_array", [slot.meta.dtype]).results[0]
    shape = [1 if size == DYNAMIC else size for size in slot.meta.dims or ()]
    scalar = recorder.value_of(as_tensor(value if kind_of(value) else 0, slot.meta.dtype))
    return recorder.emitter.call("expand", (scalar, shape)).results[0] if shape else scalar


def filled(recorder: Recorder, form: Any, values: Iterator[SSAValue]) -> Any:
    def fill(slot: Slot) -> Tensor:
        tensor = recorder.tensor(next(values), slot.stops, Number if slot.is_number else Tensor)
        for source in slot.sources:
            recorder.may_be_same(tensor, source)
        return tensor

    return nest.map_leaves(form, Slot, fill) if nest.leaves(form, Slot) else form


def same_form(a: Any, b: Any) -> bool:
    return nest.leaves(a, Slot) == nest.leaves(b, Slot)
