"""An entry of the dispatch cache: what all calls of an op with equal types and attributes share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

import numpy as np

from xdsl_pir.ops import compute, dtypes
from xdsl_pir.ops.compute import Concrete, kernel_of
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.gradients import pull_back, saved_for
from xdsl_pir.ops.inference import check_kernel_exists, infer, kernel_dtype
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.registry import OpDef
from xdsl_pir.ops.value import Evaluator, Value, apply, evaluator

from .graph import AutogradError, zeros
from .native_calls import accelerated, may_be_native
from .payback import estimate_of, policy
from .rule_compiler import RuleCompiler
from .tuning import tuned

_USES_BEFORE_COMPILING = 3


def items(slot: Any) -> Sequence[Any]:
    """What a slot of an op holds: a tensor, a list of them, or nothing."""
    return slot if isinstance(slot, list | tuple) else () if slot is None else (slot,)


def flattened(slots: Sequence[Any]) -> list[Any]:
    return [item for slot in slots for item in items(slot)]


def regrouped(layout: Sequence[Any], flat: Sequence[object]) -> list[Any]:
    """Undoes `flattened`."""
    pending = iter(flat)
    return [
        [next(pending) for _ in slot] if isinstance(slot, list) else slot and next(pending)
        for slot in layout
    ]


def metas(slots: Sequence[Any]) -> list[Any]:
    return [
        metas(slot) if isinstance(slot, list | tuple) else None if slot is None else slot._meta
        for slot in slots
    ]


class CacheEntry:
    def __init__(self, op: OpDef, inputs: Sequence[object], attributes: Sequence[object]) -> None:
        self.op, self.attributes, self.inputs = op, tuple(attributes), metas(inputs)
        # Kernels rely on their type rule to have refused bad shapes.
        self.results = list(infer(op, [*self.inputs, *attributes]))
        check_kernel_exists(op, kernel_dtype(op, self.inputs, self.results))
        self.is_view = "view" in op.spec.traits
        # An optimizer compiles its updates itself, in place and for all shapes at once.
        is_excluded = self.is_view or "optimizer" in op.spec.traits
        self._is_large = not is_excluded and may_be_native(flattened(self.inputs + self.results))
        self._on_numpy = tuned(op, kernel_of(op), self.inputs)
        self.kernel = self._counting if op.kernel is None or self._is_large else self._on_numpy
        self.is_static = all(meta.is_static for meta in flattened(self.results))
        self.has_one_result = len(self.results) == 1 and isinstance(self.results[0], TensorMeta)
        self.has_flat_inputs = all(isinstance(meta, TensorMeta) for meta in self.inputs)
        self.is_ufunc = isinstance(self.kernel, np.ufunc) and flattened(self.results)[0].ndim > 0
        """Whether the kernel just gives one fresh array."""
        self._uses = 0
        self.wanted = tuple(
            not tensor._stop_gradient and tensor.dtype in dtypes.DIFFERENTIABLE
            for tensor in flattened(inputs)
        )
        self.backward: Backward | None = None
        """None if no gradient can pass."""
        is_differentiable = any(m.dtype in dtypes.DIFFERENTIABLE for m in flattened(self.results))
        if op.has_gradient and any(self.wanted) and is_differentiable:
            self.backward = Backward(self, self.results)

    def _counting(self, *args: Any) -> Any:
        self._uses += 1
        if not _is_due(self._uses, self._is_large):
            return self._on_numpy(*args)
        self.kernel = self._compile()
        return self.kernel(*args)

    def _compile(self) -> Callable[..., Any]:
        op, layout, attributes = self.op, self.inputs, self.attributes

        def rule(values: Sequence[Value]) -> Any:
            return apply(op.name, *regrouped(layout, values), *attributes)

        compiler, types = RuleCompiler(), flattened(layout)
        slots = [*map(compiler.variable, types)]
        parameters = [*regrouped(layout, slots), *[None] * len(attributes)]
        if (compiled := compiler.function(parameters, lambda: rule(slots))) is None:
            return self._on_numpy
        on_numpy = compiled if op.kernel is None else self._on_numpy
        if not self._is_large:
            return on_numpy
        key = op.name, op, repr((layout, attributes))
        kernel = accelerated(on_numpy, key, rule, types, estimate_of(compiler.kernels))
        return kernel if self.has_one_result else lambda *args: _apart(kernel(*args), set())


def _is_due(uses: int, is_large: bool) -> bool:
    return uses >= _USES_BEFORE_COMPILING or (is_large and policy() == "native")


def _apart(results: Any, seen: set[int]) -> Any:
    """The compiler gives equal results as one array, but each tensor needs its own."""
    if isinstance(results, list | tuple):
        return [_apart(item, seen) for item in results]
    if results is not None and id(results) in seen:
        return results.copy()
    seen.add(id(results))
    return results


class Backward:
    """The gradient of an entry. Inputs and results are numbered in one flat row, inputs first."""

    def __init__(self, entry: CacheEntry, results: list[Any]) -> None:
        self.op, self.attributes, self.wanted = entry.op, entry.attributes, entry.wanted
        self.inputs, self.results = entry.inputs, results
        self.metas: list[TensorMeta] = flattened([*self.inputs, *results])
        read_inputs, read_results = saved_for(self.op, self._by_slot(self.wanted))
        slots = regrouped([*self.inputs, *results], range(len(self.metas)))
        read = [*read_inputs, *(len(self.inputs) + index for index in read_results)]
        self.read: list[int] = flattened([slots[index] for index in sorted(read)])
        """Those whose data the gradient reads. Of the rest it needs only the type."""
        self.compiled: dict[Hashable, Callable[..., Any] | None] = {}
        self._uses = Counter[Hashable]()
        self._is_large = may_be_native(self.metas)

    def _by_slot(self, wanted: Sequence[bool]) -> tuple[bool, ...]:
        return tuple(any(items(slot)) for slot in regrouped(self.inputs, wanted))

    def values(self, saved: Sequence[Value], hollow: Callable[[Array], Value]) -> list[Value]:
        known = dict(zip(self.read, saved))
        return [
            known[index] if index in known else hollow(zeros(meta.shape, meta.dtype))
            for index, meta in enumerate(self.metas)
        ]

    def apply(
        self, values: Sequence[Value], gradients: Sequence[Value | None], wanted: Sequence[bool]
    ) -> list[Any]:
        """From the results' gradients to the inputs', under the current evaluator."""
        slots, count = regrouped([*self.inputs, *self.results], values), len(self.inputs)
        args, cotangents = [*slots[:count], *self.attributes], regrouped(self.results, gradients)
        found = pull_back(self.op, args, slots[count:], cotangents, self._by_slot(wanted))
        return [
            part
            for slot, gradient in zip(self.inputs, found)
            for part in (items(gradient) or [None] * len(items(slot)))
        ]

    def evaluate(
        self,
        by: Evaluator,
        values: Sequence[Value],
        gradients: Sequence[Value | None],
        wanted: Sequence[bool],
    ) -> list[Any]:
        token = evaluator.set(by)
        try:
            return self.apply(values, gradients, wanted)
        except OpError as error:
            raise AutogradError(f"{self.op.name}: cannot be differentiated: {error}") from None
        finally:
            evaluator.reset(token)

    def on_arrays(
        self,
        key: Hashable,
        saved: Sequence[Array],
        gradients: Sequence[Array | None],
        wanted: Sequence[bool],
    ) -> list[Any]:
        """`key` tells which gradients are given and which wanted."""
        self._uses[key] += 1
        if key not in self.compiled and _is_due(self._uses[key], self._is_large):
            compiled = self.compiled[key] = self._compile(gradients, wanted)
            if compiled is not None:
                return compiled(*gradients, *saved)
        values = self.values([*map(Concrete, saved)], Concrete)
        given = [None if gradient is None else Concrete(gradient) for gradient in gradients]
        found = self.evaluate(compute.evaluate, values, given, wanted)
        return [None if gradient is None else gradient.data for gradient in found]

    def _compile(
        self, gradients: Sequence[Array | None], wanted: Sequence[bool]
    ) -> Callable[..., Any] | None:
        # The function takes a gradient or None for each result, and then what was saved.
        results = flattened(self.results)
        layout = [None if each is None else meta for each, meta in zip(gradients, results)]
        layout += [self.metas[index] for index in self.read]

        def rule(variables: Sequence[Value], hollow: Callable[[Array], Value]) -> list[Any]:
            given = regrouped(layout, variables)
            values = self.values(given[len(results) :], hollow)
            return self.apply(values, given[: len(results)], wanted)

        compiler, types = RuleCompiler(), flattened(layout)
        slots = [*map(compiler.variable, types)]
        parameters = regrouped(layout, slots)
        compiled = compiler.function(parameters, lambda: rule(slots, compiler.constant))
        if compiled is None or not self._is_large:
            return compiled
        forward = self.inputs, self.attributes, self.read
        key = f"the gradient of {self.op.name}", self.op, repr((forward, layout, wanted))
        estimate = estimate_of(compiler.kernels)
        return accelerated(compiled, key, partial(rule, hollow=_zeros_like), types, estimate)


def _zeros_like(array: Array) -> Value:
    return apply("full", array.shape, 0, array.dtype, "cpu")
