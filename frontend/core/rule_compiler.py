"""Turns a rule, at fixed shapes, into a Python function that only calls kernels.

A gradient rule or a composite op spends more time on deciding what to apply than small kernels
take. Once the same shapes have come a few times, eager mode runs this function in its place.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from xdsl_pir.ops.compute import as_data, attribute_value
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import NotStaticError, OpError
from xdsl_pir.ops.folding import fold
from xdsl_pir.ops.gradients import decompose
from xdsl_pir.ops.inference import infer, metas_of
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.registry import lookup
from xdsl_pir.ops.value import Value, evaluating

from . import nest
from .tuning import tuned

_LARGEST_FOLDED = 64
"""Less than a pass would fold, for each entry of the dispatch cache keeps its own constants."""


class Slot(Value):
    """A variable of the function. `data` is set if it is a constant."""

    __slots__ = ("_meta", "data", "name")

    def __init__(self, name: str, meta: TensorMeta, data: Array | None = None) -> None:
        self.name, self._meta, self.data = name, meta, data

    @property
    def meta(self) -> TensorMeta:
        return self._meta


def _constant_data(slot: Slot) -> Array:
    if slot.data is None:
        raise NotStaticError("an attribute is computed at run time")
    return slot.data


class RuleCompiler:
    def __init__(self) -> None:
        self._globals: dict[str, Any] = {"as_data": as_data}
        self._steps: list[tuple[str, str, list[Slot], list[Slot]]] = []
        """Each op and its statement, with the slots that it reads and those that it sets."""
        self.kernels: list[tuple[str, list[TensorMeta]]] = []
        """The ops that `function` kept, each with the types of its operands and results."""
        self._count = 0

    def _name(self) -> str:
        self._count += 1
        return f"v{self._count}"

    def _global(self, value: object) -> str:
        self._globals[name := self._name()] = value
        return name

    def variable(self, meta: Any) -> Slot:
        if not isinstance(meta, TensorMeta) or not meta.is_static:
            raise NotStaticError("a shape depends on data")
        return Slot(self._name(), meta)

    def constant(self, data: Array) -> Slot:
        data = data.view()
        data.flags.writeable = False  # So whoever gets it as a result takes a copy.
        return Slot(self._global(data), TensorMeta(data.shape, data.dtype), data)

    def _source(self, value: Any, *, is_target: bool = False) -> str:
        if isinstance(value, list | tuple):
            return f"[{', '.join(self._source(item, is_target=is_target) for item in value)}]"
        return value.name if value is not None else "_" if is_target else "None"

    def _evaluate(self, name: str, args: Sequence[Any]) -> Any:
        op = lookup(name)
        if op.kernel is None:
            return decompose(op, args)
        inputs = list(args[: len(op.spec.inputs)])
        attributes = [
            attribute_value(declared, nest.map_leaves(arg, Slot, _constant_data))
            if declared.may_be_operand
            else arg
            for declared, arg in zip(op.spec.attributes, args[len(inputs) :])
        ]
        metas = infer(op, [*metas_of(inputs), *attributes])
        read = nest.leaves(inputs, Slot)
        is_constant = all(slot.data is not None for slot in read)
        if is_constant and any(isinstance(x, TensorMeta) and not x.is_static for x in metas):
            # As for a range, whose bounds are tensors: only the kernel tells its length.
            folded = fold(op, [*_map(inputs, _constant_data), *attributes])
            metas = _map(folded, lambda data: TensorMeta(data.shape, data.dtype))
        results = _map(metas, self.variable)
        made = nest.leaves(results, Slot)
        if "to_shape" in op.spec.traits and inputs[0].meta == metas[0]:
            # It has that shape already.
            return Slot(inputs[0].name, inputs[0].meta, inputs[0].data)
        if is_constant and all(math.prod(slot.dims) <= _LARGEST_FOLDED for slot in made):
            results = _map(fold(op, [*_map(inputs, _constant_data), *attributes]), self.constant)
        else:
            operands = ", ".join([*map(self._source, inputs), *map(self._global, attributes)])
            computed = f"{self._global(tuned(op, op.kernel, metas_of(inputs)))}({operands})"
            if not all(slot.dims for slot in made):
                computed = f"as_data({computed})"
            target = self._source(results if len(results) > 1 else results[0], is_target=True)
            self._steps.append((name, f"{target} = {computed}", read, made))
        return tuple(results) if len(results) > 1 else results[0]

    def function(self, parameters: object, rule: Callable[[], Any]) -> Callable[..., Any] | None:
        """From the arrays of `parameters` to those of the rule's result. None if data decides."""
        try:
            with evaluating(self._evaluate), np.errstate(all="ignore"):
                returned = rule()
        except (NotStaticError, OpError):
            return None
        live = {slot.name for slot in nest.leaves(returned, Slot)}
        lines = [f"return {self._source(returned)}"]
        for name, statement, read, made in reversed(self._steps):
            if any(slot.name in live for slot in made):
                if dead := {slot.name for slot in read if slot.data is None} - live:
                    lines.append(f"del {', '.join(sorted(dead))}")
                lines.append(statement)
                live |= dead
                touched = [slot.meta for slot in (*read, *made) if slot.data is None]
                self.kernels.append((name, touched))
        lines.append(f"{self._source(parameters, is_target=True)} = args")
        exec("\n    ".join(["def compiled(*args):", *reversed(lines)]), self._globals)
        return self._globals["compiled"]


def _map(value: object, change: Callable[[Any], Any]) -> Any:
    if isinstance(value, list | tuple):
        return [_map(item, change) for item in value]
    return None if value is None else change(value)
