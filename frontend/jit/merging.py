"""Finds one form for the values that a variable has on two paths."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from xdsl.ir import Attribute, SSAValue

from xdsl_pir.dialects.types import type_of
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.meta import DYNAMIC, ArrayMeta, TensorMeta, join

from ..core import nest
from ..core.tensor import Tensor
from . import spans
from .checks import Doubt, Lack
from .numbers import DTYPES, Number, as_tensor, is_number, kind_of, kinds_of, span_of, widest
from .recorder import Recorder
from .watching.places import UNBOUND, same_plain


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
    span: spans.Span = spans.ANY
    kinds: frozenset[type] = frozenset()
    """The types that a number may have."""
    lack: Lack | None = None
    """What it stands in for on some path. A flag that tells which path was taken goes with it."""
    may_be_original: bool = False
    """Whether it is the caller's own tensor on some path. An integer that tells goes with it."""


def _slot(recorder: Recorder, value: object) -> Slot | None:
    if isinstance(value, Slot):
        return value
    if is_number(value):
        meta, span = TensorMeta((), DTYPES[widest(value)]), span_of(value)
        lack = _lack(recorder, value) if isinstance(value, Number) else None
        return Slot(meta, True, True, span=span, kinds=kinds_of(value), lack=lack)
    if isinstance(value, Tensor):
        symbol, stops = recorder.state_of(value)
        slot = Slot(symbol.meta, stops, False, (value,), lack=_lack(recorder, value))
        kinds = doubt.kinds if (doubt := _doubt(recorder, value)) else frozenset[type]()
        return replace(slot, kinds=kinds, may_be_original=recorder.originals.may_be_one(value))
    return None


def _doubt(recorder: Recorder, tensor: Tensor) -> Doubt | None:
    return None if tensor._data is not None else recorder.checks.doubts.get(tensor._symbol.ssa)


def _lack(recorder: Recorder, tensor: Tensor) -> Lack | None:
    return doubt.lack if (doubt := _doubt(recorder, tensor)) else None


def _describe(value: object) -> str:
    if isinstance(value, Slot | Tensor):
        return f"a tensor of {value.meta if isinstance(value, Slot) else value._meta}"
    return (
        repr(value)[:40]
        if nest.children(value) is None
        else f"a {type(value).__name__} of other items"
    )


def merged(
    recorder: Recorder,
    a: object,
    b: object,
    *,
    is_loop: bool = False,
    may_be_read_unbound: bool = True,
) -> Any:
    """The common form: a `Slot` where the two differ. `a` may be such a form already.

    In a loop, `a` is the value before a trip and `b` the one after it.
    """
    if same_plain(a, b):
        return a
    if a is UNBOUND or b is UNBOUND:

        def optional(tensor: Tensor) -> Slot | None:
            slot = _slot(recorder, tensor)
            is_checked = may_be_read_unbound and recorder.checks.are_possible
            return replace(slot, lack=Lack.UNBOUND) if slot and is_checked else slot

        bound = b if a is UNBOUND else a
        return nest.map_leaves(bound, Tensor, optional) if nest.leaves(bound, Tensor) else bound
    first, second = _slot(recorder, a), _slot(recorder, b)
    if first is not None and second is not None and (slot := _joined(first, second, is_loop)):
        if first.stops != second.stops and recorder.originals.are_followed:
            slot = replace(slot, may_be_original=True)
        return slot if recorder.checks.are_possible else replace(slot, lack=None)
    ours, theirs = nest.children(a), nest.children(b)
    if ours is None or theirs is None or not nest.are_alike(a, b) or ours.keys() != theirs.keys():
        raise MismatchError(f"{_describe(a)} on one path and {_describe(b)} on another")
    parts = {key: merged(recorder, ours[key], theirs[key], is_loop=is_loop) for key in ours}
    return nest.rebuilt(a, parts)


def _joined(a: Slot, b: Slot, is_loop: bool) -> Slot | None:
    if isinstance(a.meta, ArrayMeta) != isinstance(b.meta, ArrayMeta):
        return None
    lacks = [slot.lack for slot in (a, b) if slot.lack]
    if a.is_number and b.is_number:
        wider = max(a, b, key=lambda slot: list(DTYPES.values()).index(slot.meta.dtype))
        span = (spans.widened if is_loop else spans.hull)(a.span, b.span)
        return replace(wider, span=span, kinds=a.kinds | b.kinds, lack=max(lacks, default=None))
    if a.is_number or b.is_number:
        number, tensor = (a, b) if a.is_number else (b, a)
        is_lossy = number.meta.dtype == dtypes.float64 and tensor.meta.dtype not in dtypes.FLOATS
        is_lossy |= number.meta.dtype == dtypes.int64 and tensor.meta.dtype == dtypes.bool_
        lacks.append(Lack.NUMBER if _rank(tensor.meta) else Lack.SCALAR)
        return None if is_lossy else replace(tensor, lack=max(lacks), kinds=a.kinds | b.kinds)
    if a.meta.dtype != b.meta.dtype or _rank(a.meta) != _rank(b.meta):
        return None
    stops, sources = a.stops and b.stops, a.sources + b.sources
    slot = Slot(join(a.meta, b.meta), stops, False, sources, lack=max(lacks, default=None))
    may_be_original = a.may_be_original or b.may_be_original
    return replace(slot, kinds=a.kinds | b.kinds, may_be_original=may_be_original)


def _rank(meta: TensorMeta | ArrayMeta) -> int:
    return len(meta.dims or ()) if isinstance(meta, TensorMeta) else 0


def types_of(form: object) -> list[Attribute]:
    """Those of the values that `flattened` gives."""
    flag, choice = TensorMeta((), dtypes.bool_), TensorMeta((), dtypes.int64)
    return [
        type_of(meta)
        for slot in nest.leaves(form, Slot)
        for meta in (slot.meta, *[flag] * bool(slot.lack), *[choice] * slot.may_be_original)
    ]


def flattened(recorder: Recorder, form: object, value: object) -> list[SSAValue]:
    """A value for each slot of the form, emitted in the current block."""
    if isinstance(form, Slot):
        flags = [_flag_for(recorder, form, value)] if form.lack else []
        choices = [recorder.originals.choice_for(value)] if form.may_be_original else []
        return [_value_for(recorder, form, value), *flags, *choices]
    parts = nest.children(form) if nest.leaves(form, Slot) else None
    given = nest.children(value) or {}
    return [
        item
        for key, part in (parts or {}).items()
        for item in flattened(recorder, part, given.get(key, UNBOUND))
    ]


def tensors_for(form: object, value: object) -> Iterator[Tensor | None]:
    """For each slot of the form, the tensor that the value has there, if it has one."""
    if isinstance(form, Slot):
        yield value if isinstance(value, Tensor) and not value._is_number else None
    elif nest.leaves(form, Slot):
        given = nest.children(value) or {}
        for key, part in (nest.children(form) or {}).items():
            yield from tensors_for(part, given.get(key))


def with_contents(form: object, value: object, contents: Mapping[int, Tensor]) -> Any:
    """Widen the form where the value has a tensor that changed in place. `contents` has what each
    of those holds now, by its identity."""
    tensors = tensors_for(form, value)

    def widened(slot: Slot) -> Slot:
        if (now := contents.get(id(next(tensors)))) is None:
            return slot
        return replace(
            slot, meta=join(slot.meta, now._meta), stops=slot.stops and now._stop_gradient
        )

    return nest.map_leaves(form, Slot, widened) if contents and nest.leaves(form, Slot) else form


def _flag_for(recorder: Recorder, slot: Slot, value: object) -> SSAValue:
    """Whether, on this path, the slot holds a stand-in."""
    is_genuine = isinstance(value, Tensor) and not value._is_number
    is_genuine |= slot.is_number and is_number(value)
    if is_genuine and isinstance(value, Tensor) and (doubt := _doubt(recorder, value)):
        return recorder.visible(doubt.flag)
    return recorder.emitter.number(not is_genuine, dtypes.bool_)


def _value_for(recorder: Recorder, slot: Slot, value: object) -> SSAValue:
    if isinstance(value, Tensor) and (not value._is_number or value._meta == slot.meta):
        return recorder.value_of(value, is_use=False)
    if isinstance(slot.meta, ArrayMeta):
        return recorder.emitter.call("create_array", [slot.meta.dtype]).results[0]
    shape = [1 if size == DYNAMIC else size for size in slot.meta.dims or ()]
    scalar = recorder.value_of(as_tensor(value if kind_of(value) else 0, slot.meta.dtype))
    return recorder.emitter.call("expand", (scalar, shape)).results[0] if shape else scalar


def unflattened(recorder: Recorder, form: object, values: Iterator[SSAValue]) -> Any:
    def fill(slot: Slot) -> Tensor:
        tensor = recorder.tensor(next(values), slot.stops, Number if slot.is_number else Tensor)
        if isinstance(tensor, Number):
            tensor._span, tensor._narrower = slot.span, slot.kinds - {widest(tensor)}
        if slot.lack:
            recorder.checks.doubts[tensor._symbol.ssa] = Doubt(next(values), slot.lack, slot.kinds)
        if slot.may_be_original:
            recorder.originals.choices[tensor._symbol.ssa] = next(values)
        for source in slot.sources:
            recorder.may_be_same(tensor, source)
        return tensor

    return nest.map_leaves(form, Slot, fill) if nest.leaves(form, Slot) else form


def same_form(a: object, b: object) -> bool:
    return nest.leaves(a, Slot) == nest.leaves(b, Slot)
