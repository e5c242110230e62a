"""Runs any op of the table on tensors, and records its grad node."""

from __future__ import annotations

import contextvars
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.attributes import coerce
from xdsl_pir.ops.buffers import LentBuffer, is_owner
from xdsl_pir.ops.compute import as_data, attribute_value
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import OpError, PirError
from xdsl_pir.ops.gradients import as_results, saved_for
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.registry import OpDef, lookup
from xdsl_pir.ops.spec import Arg
from xdsl_pir.ops.value import Value

from . import nest
from .dispatch_cache import Backward, CacheEntry, flattened, items, metas, regrouped
from .graph import Node, Saved, StaleView, clock, connect, edge_of, is_leaf
from .journal import being_kept
from .state import modes, settings, state
from .tensor import Tensor, array_of, share_storage, wrap

_MOST_ENTRIES = 1 << 13
_cache: dict[tuple[Any, ...], CacheEntry] = {}
_PLAIN = frozenset((bool, int, str, type(None), *map(type, dtypes.ALL)))
_new = object.__new__

_QUIET = contextvars.Context()
"""Kernels run in a copy of it, which costs a tenth of entering `np.errstate`."""
_QUIET.run(np.seterr, all="ignore")

# glibc hands large freed blocks back to the system, so each step would fault its temporaries in
# anew. Once it has seen a block of this size freed, it keeps up to twice as much for reuse.
np.empty(31 << 20, np.uint8)


class NanInfError(PirError, RuntimeError):
    """Raised under `FLAGS_check_nan_inf`."""


class InPlaceError(PirError, ValueError):
    pass


def call(name: str, *args: Any) -> Any:
    """Apply an op to all its args, in table order. Several results come as a tuple."""
    if settings.profiler is None and state.autocast is None and state.recorder is None:
        return _run(name, args)
    if settings.profiler is None:
        return _call_in_modes(name, args)
    with settings.profiler(name):
        return _call_in_modes(name, args)


def call_on_two(name: str, x: Tensor, y: Tensor) -> Any:
    """As `call`, for an operator on eager tensors. Small models spend most of their time here."""
    a, b = x._data, y._data
    entry = _cache.get(
        (name, a.shape, a.dtype, x._stop_gradient, b.shape, b.dtype, y._stop_gradient)
    )
    is_watched = settings.profiler or settings.check_nan_inf or state.autocast or state.recorder
    if entry is None or not entry.is_ufunc or is_watched:
        return call(name, x, y)
    result = wrap(_QUIET.copy().run(entry.kernel, a, b))
    if entry.backward is not None and state.grad_enabled:
        result._node = _node(entry.backward, [x, y], [result])
        result._stop_gradient = False
    return result


def _call_in_modes(name: str, args: Sequence[object]) -> Any:
    op = lookup(name)
    if state.autocast is not None:
        args = state.autocast(op, args)
    if state.recorder is None:
        return _run(name, args)
    results = state.recorder.call(op, args)
    return results[0] if len(results) == 1 else results


def call_in_place(name: str, *args: Any) -> Any:
    """The op's `NAME_` form: each result that the table maps to an input is written into it."""
    op = lookup(name)
    outputs = [output.name for output in op.spec.outputs]
    targets = {outputs.index(out): args[op.spec.position[arg]] for arg, out in op.spec.inplace}
    written = [target for target in targets.values() if isinstance(target, Tensor)]
    if state.grad_enabled and state.recorder is None and op.has_gradient:
        args = _with_snapshots(op, args, written)
    results = list(as_results(op, call(name, *args)))
    for index, target in targets.items():
        if isinstance(target, Tensor) and results[index] is not None:
            results[index] = write(target, results[index], f"{name}_")
    return results[0] if len(results) == 1 else tuple(results)


def _with_snapshots(op: OpDef, args: Sequence[Any], written: list[Tensor]) -> tuple[Any, ...]:
    """Copy the inputs that the op's own gradient reads and that it is about to overwrite."""
    wanted = tuple(any(map(edge_of, items(arg))) for arg in args[: len(op.spec.inputs)])
    read = saved_for(op, wanted)[0] if any(wanted) else ()
    return tuple(
        snapshot(arg)
        if index in read and any(getattr(arg, "_storage", None) is t._storage for t in written)
        else arg
        for index, arg in enumerate(args)
    )


def snapshot(tensor: Tensor) -> Tensor:
    """A copy with the same history."""
    return connect(wrap(tensor._data.copy()), edge_of(tensor))


def write(target: Tensor, value: Tensor, writer: str) -> Tensor:
    """Give `target` the data of `value` and, in grad mode, its history."""
    relatives = [t for t in target._storage.others(target) if t._family is target._family]
    relatives = relatives if target._family is not None else []
    if state.grad_enabled and any(
        t._data is not None and _is_trained(t) for t in (target, *relatives)
    ):
        raise InPlaceError(
            f"{writer}: a leaf that needs a gradient cannot change in place; "
            "do it under no_grad(), or on a clone()"
        )
    if state.recorder is not None:
        state.recorder.write(target, value)
        return target
    for journal in being_kept.journals:
        journal.note(target, relatives)
    old, new = target._data, value._data
    if old.flags.writeable and old.shape == new.shape and old.dtype == new.dtype:
        np.copyto(old, new)
    else:
        target._data = new
    target._storage.version += 1
    if state.grad_enabled and not (value._stop_gradient and target._stop_gradient):
        _rebase(target, value)
        for relative in relatives:
            connect(relative, (StaleView(writer, (), 1), 0))
    return target


def _is_trained(tensor: Tensor) -> bool:
    return is_leaf(tensor) and not tensor._stop_gradient


def _rebase(target: Tensor, value: Tensor) -> None:
    retains = target._node is not None and (target._node.retained or {}).pop(target._index, None)
    target._node, target._index, target._stop_gradient = None, 0, True
    if not value._stop_gradient and is_leaf(value):
        value = call("assign", value)
    connect(target, edge_of(value))
    if retains and target._node is not None:
        target._node.retain(target)


def _run(name: str, args: Sequence[object]) -> Any:
    """Every eager op passes through here, so it is written for speed."""
    signature: list[Any] = [name]
    tensors, arrays = [], []
    for arg in args:
        if isinstance(arg, Tensor) and (data := arg._data) is not None:
            signature += (data.shape, data.dtype, arg._stop_gradient)
            tensors.append(arg)
            arrays.append(data)
        elif type(arg) in _PLAIN or (type(arg) is float and arg):
            signature.append(arg)
        else:
            signature.append(_signature(arg, tensors, arrays))
    try:
        if (entry := _cache.get(key := tuple(signature))) is None:
            op = lookup(name)
            inputs, attributes = _checked(op, args)
            if len(tensors) > len(flattened(inputs)) or not all(
                map(_is_plain, args[len(inputs) :])
            ):
                # Only attributes that are plain values have a signature.
                return _run(name, (*inputs, *attributes))
            if len(_cache) >= _MOST_ENTRIES:
                _cache.clear()
            entry = _cache[key] = CacheEntry(op, inputs, attributes)
        operands = arrays if entry.has_flat_inputs else regrouped(entry.inputs, arrays)
        made = _QUIET.copy().run(entry.kernel, *operands, *entry.attributes)
    except OpError as error:
        cause = str(error).removeprefix(f"{name}: ").removeprefix(f"{name} ")
        raise type(error)(f"{name}: {cause}") from None
    if not entry.has_one_result or not entry.is_static or settings.check_nan_inf:
        return _finish(entry, tensors, as_results(entry.op, made))
    if type(made) is not np.ndarray:
        result = wrap(np.asarray(made))
    elif made.base is not None and type(made.base) is not LentBuffer:
        result = _as_tensors(made, entry, tensors)
    else:
        for data in arrays:
            if data is made:
                result = _as_tensors(made, entry, tensors)
                break
        else:
            result = wrap(made)
    if entry.backward is not None and state.grad_enabled:
        result._node = _node(entry.backward, tensors, [result])
        result._stop_gradient = False
    return result


def _signature(arg: object, tensors: list[Tensor], arrays: list[Array]) -> Any:
    if type(arg) in _PLAIN:
        return arg
    if isinstance(arg, list | tuple):
        return (list, *[_signature(item, tensors, arrays) for item in arg])
    if isinstance(arg, Tensor) and (data := arg._data) is not None:
        tensors.append(arg)
        arrays.append(data)
        return (data.shape, data.dtype, arg._stop_gradient)
    # 0.0 and -0.0 are equal, and NaN is not equal to itself.
    return (type(arg), repr(arg) if isinstance(arg, float | complex) else None)


def _is_plain(attribute: object) -> bool:
    if isinstance(attribute, list | tuple):
        return all(map(_is_plain, attribute))
    return type(attribute) in _PLAIN or type(attribute) in (float, complex)


def _checked(op: OpDef, args: Sequence[object]) -> tuple[Sequence[Any], list[Any]]:
    inputs = args[: len(op.spec.inputs)]
    for declared, arg in zip(op.spec.inputs, inputs):
        check_input(declared, arg)
        for tensor in items(arg):
            array_of(tensor, f"'{declared.name}'")
    return inputs, [_attribute(*pair) for pair in zip(op.spec.attributes, args[len(inputs) :])]


def _finish(entry: CacheEntry, inputs: list[Tensor], arrays: Sequence[Any]) -> Any:
    results = [_as_tensors(as_data(array), entry, inputs) for array in arrays]
    outputs = flattened(results)
    if settings.check_nan_inf:
        check_finite(entry.op.name, outputs)
    if entry.backward is not None and state.grad_enabled:
        backward = entry.backward if entry.is_static else Backward(entry, metas(results))
        node = _node(backward, inputs, outputs)
        for index, tensor in enumerate(outputs):
            if tensor.dtype in dtypes.DIFFERENTIABLE:
                connect(tensor, (node, index))
    return results[0] if len(results) == 1 else tuple(results)


def check_input(declared: Arg, arg: object) -> None:
    if arg is None and declared.optional:
        return
    is_list, given = declared.type == "Tensor[]", items(arg) or [None]
    if is_list != isinstance(arg, list | tuple) or not all(isinstance(x, Tensor) for x in given):
        expected = "a list of Tensors, and not empty" if is_list else "a Tensor"
        raise OpError(f"'{declared.name}' must be {expected}, not {type(arg).__name__}")


def _attribute(declared: Arg, value: object) -> Any:
    if isinstance(value, Tensor):
        value = array_of(value, f"'{declared.name}'")
        value = attribute_value(declared, value) if declared.may_be_operand else value.tolist()
    elif isinstance(value, list | tuple):
        value = [array_of(x, declared.name).item() if isinstance(x, Tensor) else x for x in value]
    return coerce(declared, value)


def _as_tensors(data: Any, entry: CacheEntry, inputs: Sequence[Tensor]) -> Any:
    """Tensors change in place, so only a view may share memory with an input."""
    if isinstance(data, list):
        return [_as_tensors(item, entry, inputs) for item in data]
    if data is None:
        return None
    for source in inputs:
        if data is source._data or (
            data.base is not None and np.may_share_memory(data, source._data)
        ):
            if not entry.is_view:
                return wrap(data.copy())
            view = wrap(data)
            share_storage(view, source, is_view=entry.op.has_gradient)
            return view
    return wrap(data if data.flags.writeable else data.copy())


def check_finite(name: str, tensors: Sequence[Tensor | None]) -> None:
    if fault := nan_or_inf_in([None if each is None else each._data for each in tensors]):
        raise NanInfError(f"{name}: {fault}")


def nan_or_inf_in(results: Sequence[object]) -> str | None:
    for index, data in enumerate(results):
        if isinstance(data, np.ndarray) and data.dtype in dtypes.DIFFERENTIABLE:
            nans, infinities = (int(test(data).sum()) for test in (np.isnan, np.isinf))
            if nans or infinities:
                return f"result {index} holds {nans} NaN and {infinities} Inf"
    return None


def _node(backward: Backward, inputs: list[Tensor], outputs: list[Tensor]) -> OpNode:
    node = _new(OpNode)
    node.edges = edges = []
    for tensor in inputs:
        if tensor._stop_gradient:
            edges.append(None)
        else:
            edges.append(edge_of(tensor) if tensor._node is None else (tensor._node, tensor._index))
    node.rule, node.output_count, node.time = backward, len(outputs), next(clock)
    node.saved = saved = []
    if backward.read:
        inputs += outputs
        for index in backward.read:
            saved.append(Saved(inputs[index]))
    return node


class Recorded(Value):
    """A tensor as gradient rules see it when their result is to be differentiated again."""

    __slots__ = ("tensor",)

    def __init__(self, tensor: Tensor) -> None:
        self.tensor = tensor

    @property
    def meta(self) -> TensorMeta:
        return self.tensor._meta


def _evaluate_recorded(name: str, args: Sequence[object]) -> Any:
    tensors = nest.map_leaves(list(args), Recorded, lambda value: value.tensor)
    return nest.map_leaves(call(name, *tensors), Tensor, Recorded)


class OpNode(Node):
    rule: Backward
    saved: list[Saved] | None

    @property
    def name(self) -> str:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self.rule.op.name

    @property
    def is_freed(self) -> bool:
        return self.saved is None

    def release(self) -> None:
        self.saved = None

    def backward(
        self, gradients: list[Tensor | None], wanted: Sequence[bool]
    ) -> list[Tensor | None]:
        if self.saved is None:
            raise self.freed()
        edges = [*self.edges, *((self, index) for index in range(self.output_count))]
        saved = [
            Recorded(kept.tensor(self, edges[index]))
            for kept, index in zip(self.saved, self.rule.read)
        ]
        values = self.rule.values(saved, lambda hollow: Recorded(wrap(hollow)))
        given = [None if gradient is None else Recorded(gradient) for gradient in gradients]
        found = self.rule.evaluate(_evaluate_recorded, values, given, wanted)
        return [None if gradient is None else gradient.tensor for gradient in found]

    def backward_arrays(
        self, gradients: list[Any], wanted: tuple[bool, ...] | None
    ) -> Sequence[Any]:
        if self.saved is None:
            raise self.freed()
        rule, key, saved = self.rule, wanted, []
        for kept in self.saved:
            saved.append(kept.data(self))
        if self.output_count > 1:
            key = (wanted, *[gradient is None for gradient in gradients])
        if (traced := rule.compiled.get(key)) is not None:
            return traced(*gradients, *saved)
        return rule.on_arrays(key, saved, gradients, wanted or rule.wanted)


def _references(tensor: Tensor) -> int:
    return sys.getrefcount(tensor._data)


_HELD_ONCE = _references(wrap(np.empty(0)))


def owns_memory(tensor: Tensor) -> bool:
    """Whether no other tensor, view or node can see this tensor's array."""
    is_own = is_owner(tensor._data) and tensor._data.flags.writeable
    return is_own and _references(tensor) == _HELD_ONCE


def unrecorded(name: str, *args: Any) -> Array:
    """One op's result on arrays, outside every mode."""
    with modes(recorder=None, autocast=None, grad_enabled=False):
        return call(name, *nest.map_leaves(list(args), np.ndarray, wrap))._data
