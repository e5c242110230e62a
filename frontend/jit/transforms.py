"""Applies the batching and forward-mode passes to a program while it is being recorded."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from xdsl.ir import Attribute, Block, Operation, SSAValue

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.types import tensor_meta, type_of
from xdsl_pir.dialects.walking import discard, home_of, ops_between, terminator_of
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.passes.batching.rewriting import batch_block
from xdsl_pir.passes.forward_mode.sweep import add_tangents

from .. import _C_ops
from ..core import generator
from ..core.dispatch import call
from ..core.tensor import Tensor
from .origins import located

if TYPE_CHECKING:
    from .recorder import Recorder

DRAWS_UNASKED = (
    "vmap: the function draws random numbers; pass randomness='different' or randomness='same'"
)
_ANY_STATE = 2**62


def _one_sample(batch: SSAValue) -> TensorMeta:
    meta = tensor_meta(batch.type)
    return TensorMeta(meta.shape[1:], meta.dtype)


class Transforms:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._bodies: set[Block] = set()
        """The bodies of `vmap`. Those among the recorder's scopes are being recorded."""

    def vmap(
        self, function: Callable[..., Sequence[Tensor]], batches: Sequence[Tensor], randomness: str
    ) -> list[tuple[Tensor, bool]]:
        """Record `function` on one sample of each batch, and batch its ops.

        Gives each result, and whether it has an axis of samples. If not, they share it.
        """
        recorder = self._recorder
        sources = [recorder.value_of(batch) for batch in batches]
        body = Block(arg_types=[type_of(_one_sample(source)) for source in sources])
        samples = [recorder.tensor(x, recorder.stops(b)) for x, b in zip(body.args, batches)]
        self._bodies.add(body)
        with recorder.scope(recorder.block(body)) as scope:
            results = function(*samples)
            written = [tensor for tensor, *_ in scope.written.values()]
            stops = [recorder.stops(tensor) for tensor in results]
            scope.emitter.insert(pir.YieldOp([*map(recorder.value_of, (*results, *written))]))
        summaries = generator.STATE, recorder.raises, recorder.checks.failure
        if any(sample._storage.version for sample in samples) or not all(
            any(tensor is each for each in summaries) for tensor in written
        ):
            what = "changing an argument or an outer tensor in place under vmap"
            raise recorder.refuse(what, "return the new value, or clone() first")
        draws = any(tensor is generator.STATE for tensor in written)
        if draws and randomness == "error":
            raise OpError(located(DRAWS_UNASKED))
        if draws and randomness == "different":
            sources.append(self._own_states(body, batches[0]))
        found = recorder.observer.unseen(self._batched, body, sources)
        # A run has raised, or has failed a check, if any of its samples has.
        for tensor, (value, varies) in zip(written, found[len(results) :]):
            if tensor is not generator.STATE or randomness == "same":
                summary = recorder.tensor(value)
                if varies:
                    summary = summary.any() if summary.dtype == dtypes.bool_ else summary.max()
                recorder.rebind(tensor, recorder.value_of(summary), True)
        return [(recorder.tensor(x, stop), varies) for (x, varies), stop in zip(found, stops)]

    def _own_states(self, body: Block, batch: Tensor) -> SSAValue:
        """Make the random state an argument of the body. Gives one for each sample."""
        recorder = self._recorder
        shared = recorder.value_of(generator.STATE)
        own = body.insert_arg(shared.type, len(body.args))
        shared.replace_uses_with_if(own, lambda use: body.is_ancestor(use.operation))
        states = call(
            "randint", recorder.random_key(), 0, _ANY_STATE, batch.shape[:1], dtypes.int64, "cpu"
        )
        return recorder.value_of(states)

    def _batched(self, body: Block, sources: Sequence[SSAValue]) -> list[tuple[SSAValue, bool]]:
        batching = batch_block(body, body.args, tensor_meta(sources[0].type).shape[0])
        varies = [value in batching.stacked for value in yielded(body)]
        return list(zip(self._spliced(body, sources), varies))

    def _spliced(self, body: Block, arguments: Sequence[SSAValue]) -> list[SSAValue]:
        """Move the body's ops to the end of the current block. Gives what it yielded."""
        for argument, value in zip(body.args, arguments):
            argument.replace_all_uses_with(value)
        values = list(yielded(body))
        discard(terminator_of(body))
        _move(list(body.ops), self._recorder.emitter.block)
        return values

    def map_backward(
        self, backward: Callable[..., Sequence[Tensor]], seeds: Tensor
    ) -> list[Tensor]:
        """`backward` for each of the seeds. It differentiates ops of the current block."""
        recorder = self._recorder
        source = recorder.value_of(seeds)
        body, stops = self._taken_out(backward, [type_of(_one_sample(source))])
        found = recorder.observer.unseen(self._batched, body, [source])
        rows = [recorder.tensor(x, stop) for (x, _), stop in zip(found, stops)]
        return [
            row if varies else _C_ops.expand(row, [seeds.shape[0], *row.shape])
            for row, (_, varies) in zip(rows, found)
        ]

    def backward_from(
        self, source: Tensor, backward: Callable[..., Sequence[Tensor]], seeds: Sequence[Tensor]
    ) -> Sequence[Tensor]:
        """`backward(*seeds)`, which differentiates ops of the block that defines `source`.

        Since then, calls of `vmap` may have begun. Their ops will join that block.
        """
        recorder, home = self._recorder, home_of(source._symbol.ssa)
        scopes = list(recorder.scopes)
        depth = len(scopes) - 1
        while (
            scopes[depth].emitter.block is not home and scopes[depth].emitter.block in self._bodies
        ):
            depth -= 1
        if depth == len(scopes) - 1 or scopes[depth].emitter.block is not home:
            return backward(*seeds)
        values = [recorder.value_of(seed) for seed in seeds]
        del recorder.scopes[depth + 1 :]
        try:
            body, stops = self._taken_out(backward, [value.type for value in values])
        finally:
            recorder.scopes[:] = scopes
        return [*map(recorder.tensor, self._spliced(body, values), stops)]

    def _taken_out(
        self, backward: Callable[..., Sequence[Tensor]], types: Sequence[Attribute]
    ) -> tuple[Block, list[bool]]:
        """Record a backward behind its forward, on placeholders, and move it to a block.

        Gives that block, and for each gradient whether it has no history.
        """
        recorder, body = self._recorder, Block(arg_types=types)
        emitter = recorder.emitter
        placeholders = [emitter.insert(pd_op.DataOp("seed", type_)) for type_ in types]
        try:
            gradients = backward(*(recorder.tensor(each.value) for each in placeholders))
            end = emitter.insert(pir.YieldOp([*map(recorder.value_of, gradients)]))
            ops = ops_between(placeholders[-1], end)
            _move([*(op for op in ops if not isinstance(op, pir.ParameterOp)), end], body)
        finally:
            for placeholder, argument in zip(placeholders, body.args):
                placeholder.value.replace_all_uses_with(argument)
                discard(placeholder)
        return body, [*map(recorder.stops, gradients)]

    def tangents(
        self, outputs: Sequence[Tensor], inputs: Sequence[Tensor], tangents: Sequence[Tensor]
    ) -> list[Tensor]:
        """The inputs are values of the current block, which holds their tangents ahead of them."""
        recorder = self._recorder
        seeds = [(recorder.value_of(x), recorder.value_of(t)) for x, t in zip(inputs, tangents)]
        targets = [recorder.value_of(output) for output in outputs]
        found = recorder.observer.unseen(add_tangents, recorder.emitter, seeds, targets)
        return [recorder.tensor(value, False) for value in found]


def _move(ops: Sequence[Operation], block: Block) -> None:
    for op in ops:
        op.detach()
    block.add_ops(ops)
