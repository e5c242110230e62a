"""Runs any op of the table on tensors, and records its grad node."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from xdsl_pir.ops import compute, dtypes
from xdsl_pir.ops.attributes import coerce
from xdsl_pir.ops.compute import Concrete, as_data, attribute_value, kernel_of
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import OpError, PirError
from xdsl_pir.ops.gradients import as_results, pull_back, saved_for
from xdsl_pir.ops.inference import check_kernel_exists, infer, kernel_dtype
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.registry import OpDef, lookup
from xdsl_pir.ops.spec import Arg
from xdsl_pir.ops.value import Value, evaluator

from .graph import AutogradError, Node, Saved, StaleView, connect, edge_of, is_leaf, zeros
from .state import modes, settings, state
from .tensor import Tensor, array_of, share_storage, wrap


class NanInfError(PirError, RuntimeError):
    """Raised under `FLAGS_check_nan_inf`."""


class InPlaceError(PirError, ValueError):
    pass


def call(name: str, *args: Any) -> Any:
    """Apply an op to all its args, in table order. Several results come as a tuple."""
    op = lookup(name)
    if settings.profiler is None:
        results = _call(op, args)
    else:
        with settings.profiler(name):
            results = _call(op, args)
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
    wanted = tuple(any(map(edge_of, _items(arg))) for arg in args[: len(op.spec.inputs)])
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


def _items(arg: Any) -> Sequence[Any]:
    return arg if isinstance(arg, list | tuple) else () if arg is None else (arg,)


def _call(op: OpDef, args: Sequence[Any]) -> tuple[Any, ...]:
    if state.autocast is not None:
        args = state.autocast(op, args)
    if state.recorder is not None:
        return state.recorder.call(op, args)
    spec = op.spec
    count = len(spec.inputs)
    try:
        plain = [_data(*pair) for pair in zip(spec.inputs, args)]
        plain += [_attribute(*pair) for pair in zip(spec.attributes, args[count:])]
        _validate(op, tuple(map(_key, plain[:count])), tuple(plain[count:]))
        with np.errstate(all="ignore"):
            arrays = as_results(op, _kernel(op)(*plain))
    except OpError as error:
        raise type(error)(f"{op.name}: {str(error).removeprefix(f'{op.name} ')}") from None
    inputs = [tensor for arg in args[:count] for tensor in _items(arg)]
    results = tuple(_as_tensors(as_data(array), op, inputs) for array in arrays)
    if settings.check_nan_inf:
        check_finite(op.name, [tensor for result in results for tensor in _items(result)])
    if state.grad_enabled and op.has_gradient:
        for tensor in inputs:
            if not tensor._stop_gradient:
                _record(op, args[:count], plain[count:], results)
                break
    return results


_kernel = cache(kernel_of)


def _data(declared: Arg, arg: Any) -> Any:
    if isinstance(arg, Tensor) and declared.type == "Tensor":
        return arg._data if arg._data is not None else array_of(arg, f"'{declared.name}'")
    check_input(declared, arg)
    return None if arg is None else [array_of(item, f"'{declared.name}'") for item in arg]


def check_input(declared: Arg, arg: Any) -> None:
    if arg is None and declared.optional:
        return
    is_list, items = declared.type == "Tensor[]", _items(arg) or [None]
    if is_list != isinstance(arg, list | tuple) or not all(isinstance(x, Tensor) for x in items):
        expected = "a list of Tensors, and not empty" if is_list else "a Tensor"
        raise OpError(f"'{declared.name}' must be {expected}, not {type(arg).__name__}")


def _attribute(declared: Arg, value: Any) -> Any:
    if isinstance(value, Tensor):
        value = array_of(value, f"'{declared.name}'")
        value = attribute_value(declared, value) if declared.may_be_operand else value.tolist()
    elif isinstance(value, list | tuple):
        value = [array_of(x, declared.name).item() if isinstance(x, Tensor) else x for x in value]
    return coerce(declared, value)


def _key(data: Any) -> Any:
    if isinstance(data, list):
        return (tuple(map(_key, data)),)
    return None if data is None else (data.shape, data.dtype)


def _meta(key: Any) -> Any:
    return key and (TensorMeta(*key) if len(key) == 2 else [_meta(item) for item in key[0]])


@lru_cache(maxsize=1 << 13)
def _validate(op: OpDef, keys: tuple[Any, ...], attributes: tuple[Any, ...]) -> None:
    """Kernels rely on their type rule to have refused bad shapes."""
    metas = [_meta(key) for key in keys]
    check_kernel_exists(op, kernel_dtype(op, metas, infer(op, [*metas, *attributes])))


def _as_tensors(data: Any, op: OpDef, inputs: Sequence[Tensor]) -> Any:
    """Tensors change in place, so only a view may share memory with an input."""
    if isinstance(data, list):
        return [_as_tensors(item, op, inputs) for item in data]
    if data is None:
        return None
    for source in inputs:
        if data is source._data or (
            data.base is not None and np.may_share_memory(data, source._data)
        ):
            if "view" not in op.spec.traits:
                return wrap(data.copy())
            view = wrap(data)
            share_storage(view, source, is_view=op.has_gradient)
            return view
    return wrap(data if data.flags.writeable else data.copy())


def check_finite(name: str, tensors: Sequence[Tensor | None]) -> None:
    for index, tensor in enumerate(tensors):
        if tensor is not None and tensor.dtype in dtypes.DIFFERENTIABLE:
            nans, infinities = (int(test(tensor._data).sum()) for test in (np.isnan, np.isinf))
            if nans or infinities:
                raise NanInfError(f"{name}: result {index} holds {nans} NaN and {infinities} Inf")


def _record(
    op: OpDef, inputs: Sequence[Any], attributes: list[Any], results: Sequence[Any]
) -> None:
    outputs = [tensor for result in results for tensor in _items(result)]
    edges = [edge_of(tensor) for arg in inputs for tensor in _items(arg)]
    if not any(edges) or not any(tensor.dtype in dtypes.DIFFERENTIABLE for tensor in outputs):
        return
    node = OpNode(op.name, edges, len(outputs))
    wanted = tuple(any(not tensor._stop_gradient for tensor in _items(arg)) for arg in inputs)
    read_inputs, read_results = saved_for(op, wanted)
    node.op, node.attributes = op, attributes
    node.saved = (
        [_keep(arg, index in read_inputs) for index, arg in enumerate(inputs)],
        [_keep(result, index in read_results) for index, result in enumerate(results)],
    )
    for index, tensor in enumerate(outputs):
        if tensor.dtype in dtypes.DIFFERENTIABLE:
            tensor._node, tensor._index, tensor._stop_gradient = node, index, False


def _keep(value: Any, is_read: bool) -> Any:
    """What a node keeps of a tensor or a list: the data, or only the shape and dtype."""
    if isinstance(value, Tensor):
        return Saved(value) if is_read else (value._data.shape, value._data.dtype)
    return None if value is None else [_keep(item, is_read) for item in value]


class Recorded(Value):
    """A tensor as gradient rules see it when their result is to be differentiated again."""

    __slots__ = ("tensor",)

    def __init__(self, tensor: Tensor) -> None:
        self.tensor = tensor

    @property
    def meta(self) -> TensorMeta:
        return self.tensor._meta


def _convert(value: Any, kind: type, change: Any) -> Any:
    if isinstance(value, kind):
        return change(value)
    if isinstance(value, list | tuple):
        return type(value)(_convert(item, kind, change) for item in value)
    return value


def _evaluate_recorded(name: str, args: Sequence[Any]) -> Any:
    tensors = _convert(list(args), Recorded, lambda value: value.tensor)
    return _convert(call(name, *tensors), Tensor, Recorded)


class OpNode(Node):
    __slots__ = ("attributes", "op", "saved")

    op: OpDef
    attributes: list[Any]
    saved: tuple[list[Any], list[Any]] | None

    def release(self) -> None:
        self.saved = None

    def backward(
        self, gradients: list[Tensor | None], wanted: Sequence[bool]
    ) -> list[Tensor | None]:
        if self.saved is None:
            raise self.freed()
        records = state.grad_enabled
        kept_inputs, kept_results = self.saved

        def restore(kept: Any, edge: Any) -> Value:
            if not isinstance(kept, Saved):
                return Recorded(wrap(zeros(*kept))) if records else Concrete(zeros(*kept))
            return (
                Recorded(kept.tensor(self.name, edge))
                if records
                else Concrete(kept.data(self.name))
            )

        def arriving(_: Any, gradient: Tensor | None) -> Value | None:
            return (
                None
                if gradient is None
                else Recorded(gradient)
                if records
                else Concrete(gradient._data)
            )

        inputs = _regroup(kept_inputs, self.edges, restore)
        results = _regroup(kept_results, [(self, i) for i in range(self.output_count)], restore)
        cotangents = _regroup(kept_results, gradients, arriving)
        asked = [any(_items(want)) for want in _regroup(kept_inputs, wanted, lambda _, want: want)]
        token = evaluator.set(_evaluate_recorded if records else compute.evaluate)
        try:
            found = pull_back(self.op, [*inputs, *self.attributes], results, cotangents, asked)
        except OpError as error:
            raise AutogradError(f"{self.name}: cannot be differentiated: {error}") from None
        finally:
            evaluator.reset(token)
        return [
            None if part is None else part.tensor if records else wrap(part.data)
            for kept, gradient in zip(kept_inputs, found)
            if kept is not None
            for part in (
                (gradient or [None] * len(kept)) if isinstance(kept, list) else (gradient,)
            )
        ]


def _regroup(layout: list[Any], flat: Sequence[Any], make: Any) -> list[Any]:
    """From one item a tensor back to one a slot of the op: a tensor, a list or None."""
    pending = iter(flat)
    return [
        [make(item, next(pending)) for item in kept]
        if isinstance(kept, list)
        else None
        if kept is None
        else make(kept, next(pending))
        for kept in layout
    ]


def _references(tensor: Tensor) -> int:
    return sys.getrefcount(tensor._data)


_HELD_ONCE = _references(wrap(np.empty(0)))


def owns_memory(tensor: Tensor) -> bool:
    """Whether no other tensor, view or node can see this tensor's array."""
    flags = tensor._data.flags
    is_own = flags.owndata and flags.writeable
    del flags
    return is_own and _references(tensor) == _HELD_ONCE


def unrecorded(name: str, *args: Any) -> Array:
    """One op's result on arrays, outside every mode."""
    with modes(recorder=None, autocast=None, grad_enabled=False):
        return call(name, *_convert(list(args), np.ndarray, wrap))._data
