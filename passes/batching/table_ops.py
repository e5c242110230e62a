"""Batches an op of the table: by its rule, else through its decomposition, else in a loop."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.types import type_of
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.batches import Batch, Batched, batch_elementwise, is_batched
from xdsl_pir.ops.errors import NotStaticError
from xdsl_pir.ops.generated import api
from xdsl_pir.ops.gradients import as_results, backward_of, can_decompose, decompose, has_rules
from xdsl_pir.ops.inference import infer_cached, metas_of
from xdsl_pir.ops.meta import Meta, TensorMeta
from xdsl_pir.ops.registry import OpDef, lookup
from xdsl_pir.ops.value import Size, Value, constant, evaluating

from .sample_loops import for_each_sample, sample_of


def flattened(nest: Any) -> list[Any]:
    if isinstance(nest, list | tuple):
        return [leaf for item in nest for leaf in flattened(item)]
    return [] if nest is None else [nest]


def mapped(nest: Any, kind: type, change: Callable[[Any], Any]) -> Any:
    if isinstance(nest, list | tuple):
        return type(nest)(mapped(item, kind, change) for item in nest)
    return change(nest) if isinstance(nest, kind) else nest


def shaped_like(x: Value) -> Value:
    """A tensor that all samples share, for an op that reads only the shape and dtype."""
    return api.expand(constant(0, x.dtype), x.extents())


class BatchingEvaluator:
    """Makes `apply` take `Batched` values."""

    def __init__(self, emitter: Emitter, size: Size) -> None:
        self.emitter, self.size = emitter, size

    def __call__(self, name: str, args: Sequence[Any]) -> Any:
        op = lookup(name)
        with evaluating(self.emitter):
            args = [
                mapped(value, Batched, shaped_like) if arg.name in op.spec.no_need_buffer else value
                for arg, value in zip(op.spec.args, args)
            ]
            if not is_batched(args):
                return self.emitter(name, args)
        metas = infer_cached(op, metas_of(args))
        results = self._vectorized(op, args, metas)
        if results is None:
            if not all(isinstance(m, TensorMeta) and m.is_static for m in flattened(metas)):
                # This is a part of some op. Its shape may differ by sample, and that op's not.
                raise NotStaticError("a size may differ between samples")
            results = self._looped(op, args, metas)
        return results[0] if len(results) == 1 else tuple(results)

    def results(self, op: OpDef, args: Sequence[Any], metas: Sequence[Meta]) -> Sequence[Any]:
        """`metas` are one sample's, with None for a result that is not wanted."""
        results = self._vectorized(op, args, metas)
        return self._looped(op, args, metas) if results is None else results

    def _vectorized(
        self, op: OpDef, args: Sequence[Any], metas: Sequence[Meta]
    ) -> Sequence[Any] | None:
        rule = op.batching or (batch_elementwise if "elementwise" in op.spec.traits else None)
        count = len(op.spec.inputs)
        if rule is not None and (op.batches_attributes or not is_batched(args[count:])):
            with suppress(NotStaticError), self.emitter.tracing():
                seen = [*args[:count], *mapped(args[count:], Batched, _detached)]
                if (given := rule(Batch(op, seen, self.size, metas), *seen)) is not None:
                    return mapped(as_results(op, given), Value, Batched)
        if can_decompose(op):
            with suppress(NotStaticError), self.emitter.tracing():
                inputs, outputs = _differentiated(op)
                seen = _detached_but(args, inputs)
                with evaluating(self):
                    given = decompose(op, seen, [meta is not None for meta in metas])
                return _detached_but(as_results(op, given), outputs)
        return None

    def _looped(self, op: OpDef, args: Sequence[Any], metas: Sequence[Meta]) -> Sequence[Any]:
        def body(inner: Emitter, index: Value) -> list[Value]:
            one = mapped(list(args), Batched, lambda x: sample_of(x.whole, index))
            call = inner.call(op.name, one, [type_of(meta) for meta in metas])
            return flattened([inner.wrap(result) for result in call.results])

        wholes = iter(for_each_sample(self.emitter, self.size, flattened(metas), body))
        return mapped(tuple(metas), TensorMeta, lambda _: Batched(next(wholes)))


def _detached(x: Value) -> Value:
    if x.dtype not in dtypes.DIFFERENTIABLE:
        return x
    return Batched(api.share_data(x.whole)) if isinstance(x, Batched) else api.share_data(x)


def _detached_but(values: Sequence[Any], kept: Sequence[int]) -> list[Any]:
    return [x if index in kept else mapped(x, Value, _detached) for index, x in enumerate(values)]


def _differentiated(op: OpDef) -> tuple[Sequence[int], Sequence[int]]:
    """The args and results that the op's gradient connects. Its parts must connect no others."""
    if (backward := backward_of(op)) is not None and has_rules(op):
        read = (backward.sources[position] for rule in backward.rules for position in rule.reads)
        return backward.targets, [source.index for source in read if source.kind == "cotangent"]
    return range(len(op.spec.inputs) if op.has_gradient else 0), range(len(op.spec.outputs))
