"""Records one application of a PyLayer as a `pir.pylayer` with both its regions."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from xdsl.dialects.builtin import NameLoc, StringAttr, UnitAttr
from xdsl.ir import Block, SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.marks import ABSENT, set_stop_gradient
from xdsl_pir.dialects.types import ArrayType, InletType, OutletType, is_differentiable, set_type
from xdsl_pir.dialects.walking import append_result

from .. import _C_ops
from ..autograd.py_layer import PyLayer, PyLayerContext, warn_if_never_run
from ..autograd.pylayer_call import PyLayerCall, PyLayerError
from ..core import nest
from ..core.state import modes, state
from ..core.tensor import Tensor, share_storage
from .control import branch, undoing
from .host_layers import backward_on_host, forward_on_host, is_on_host, key_of, recording
from .numbers import Number
from .origins import CaptureError
from .recorder import Recorder, Scope
from .watching.snapshot import Snapshot

_MOST_OPTIONAL_GRADIENTS = 5
_MOST_ORDERS = 4
"""A backward that applies its own layer has no end. It is unrolled for so many derivatives."""


class _Context(PyLayerContext):
    def __setattr__(self, name: str, value: object) -> None:
        if isinstance(value, Tensor) and not isinstance(value, Number):
            raise AttributeError(
                f"under to_static a tensor cannot be kept as ctx.{name}. In forward, write "
                f"ctx.save_for_backward({name}); in backward, ({name},) = ctx.saved_tensor()"
            )
        object.__setattr__(self, name, value)


@dataclass
class _BackwardScope(Scope):
    """Whatever the backward uses of the forward, or of what lies around it, is saved."""

    is_backward: bool = True
    pop: pir.TuplePopOp | None = field(default=None)

    def capture(self, value: SSAValue) -> SSAValue:
        assert self.pop is not None
        return append_result(self.pop, value.type)


def record_pylayer(
    recorder: Recorder, layer: Any, args: Sequence[object], kwargs: dict[str, Any]
) -> Any:
    # To the layer, a number that is only known at run time is no tensor.
    seen = nest.map_leaves((args, kwargs), Number, lambda _: 0)
    call, context = PyLayerCall(layer, *seen), _Context()
    inputs = call.tensor_inputs(*seen)
    operands = [recorder.value_of(tensor) for tensor in inputs]
    wanted = [not recorder.stops(tensor) for tensor in inputs]
    needs = state.grad_enabled and any(wanted)
    forward = Block(arg_types=[value.type for value in operands])
    scope = recorder.block(forward)
    scope.captures, scope.marks_stops = dict(reversed([*zip(operands, forward.args)])), False
    explicit = set(scope.captures)
    unseen, untracked = recorder.observer.unseen, dict(recorder.differentiation.untracked)
    with recorder.scope(scope):
        with modes(grad_enabled=False):
            if unseen(is_on_host, recorder, layer.forward):
                returned = unseen(forward_on_host, recorder, layer, context, args, kwargs)
            else:
                with recording(recorder, layer.forward):
                    returned = recorder.convert(layer.forward)(context, *args, **kwargs)
        if nest.leaves(returned, Number):
            raise recorder.refuse("a PyLayer that returns a dynamic size", "compute it outside")
        made = call.tensor_outputs(returned)
        written = [tensor for tensor, *_ in scope.written.values()]
        values = [recorder.value_of(tensor) for tensor in (*made, *written)]
        marked = [
            index
            for index, tensor in enumerate((*made, *written))
            if index >= len(made) or any(tensor is t for t in context._non_differentiable)
        ]
        backward: Any = "stripped"
        # With only integers to take, a backward never runs, and so need not even be valid.
        if layer.backward is PyLayer.backward or not any(is_differentiable(v.type) for v in values):
            backward = None
        elif unseen(_is_unrolled_enough, recorder, layer):
            backward = "recursive"
        elif needs or recorder.keeps_backwards:
            asked = wanted if needs else [is_differentiable(value.type) for value in operands]
            reverse = _Backward(recorder, call, context, inputs, asked, values[: len(made)], marked)
            backward = reverse.record(values) if needs else reverse.try_to_record(values)
        scope.emitter.insert(pir.YieldOp(values))
    recorder.differentiation.untracked = untracked
    operands += [_as_captured(recorder, value) for value in scope.captures if value not in explicit]
    if isinstance(backward, Block):
        _complete(backward, len(operands))
    op = pir.PyLayerOp(
        operands,
        [value.type for value in values],
        forward,
        backward,
        non_differentiable=marked,
        keeps_none=isinstance(backward, Block) and not context._materialize_grads,
    )
    recorder.emitter.insert(op)
    op.location = NameLoc(StringAttr(layer.__name__), op.location)
    if needs:
        warn_if_never_run(layer, made, context._non_differentiable)
    if any(wanted) and not needs:
        recorder.stop_gradient_at(op)
    samples = recorder.host.samples.known
    samples.update({r: samples[value] for r, value in zip(op.results, values) if value in samples})
    for tensor, result in zip(written, op.results[len(made) :]):
        recorder.rebind(tensor, result, True)
    outputs = []
    for tensor, result in zip(made, op.results):
        stops = not needs or result.index in marked
        if any(tensor is each for each in written):
            recorder.rebind(output := tensor, result, stops)
        else:
            share_storage(output := recorder.tensor(result, stops), tensor, is_view=False)
        outputs.append(output)
    return call.with_outputs(returned, outputs)


def _is_unrolled_enough(recorder: Recorder, layer: Any) -> bool:
    order = sum(scope.is_backward for scope in recorder.scopes)
    return order >= _MOST_ORDERS and key_of(layer.backward) in recorder.host.methods


def _as_captured(recorder: Recorder, value: SSAValue) -> SSAValue:
    """A backward cannot yield None for a list of tensors, so its gradient is stopped outside."""
    if not isinstance(value.type, ArrayType):
        return value
    emitter = recorder.emitter
    empty = emitter("create_array", [Symbol(value).dtype])
    set_stop_gradient(copy := emitter.call("array_add", (value, empty), [value.type]), [0])
    return copy.results[0]


def _complete(backward: Block, operands: int) -> None:
    """What the layer captured has no gradient, as in eager mode."""
    end = backward.last_op
    assert end is not None
    if missing := operands - len(end.operands):
        end.operands = [*end.operands, *[Emitter.ahead_of(end).unwrap(None)] * missing]


@dataclass
class _Backward:
    recorder: Recorder
    call: PyLayerCall
    context: PyLayerContext
    inputs: Sequence[Tensor]
    wanted: Sequence[bool]
    outputs: Sequence[SSAValue]
    marked: Sequence[int]

    def try_to_record(self, results: Sequence[SSAValue]) -> Any:
        """No gradient is needed now, so a backward that cannot be recorded is only lost."""
        refused = self.recorder.refused
        try:
            return self.record(results)
        except (CaptureError, PyLayerError) as error:
            self.recorder.refused = refused
            warnings.warn(f"the backward is not kept: {error}", stacklevel=2)
            return "opaque"

    def record(self, results: Sequence[SSAValue]) -> Block:
        """Called in the forward's scope, which gets the push."""
        recorder, forward = self.recorder, self.recorder.scopes[-1].emitter
        block = Block(arg_types=[OutletType.of(()), *(value.type for value in results)])
        emitter = forward.inside(block)
        scope = _BackwardScope(emitter, {}, pop=emitter.insert(pir.TuplePopOp(block.args[0])))
        saved = self.context._saved
        self.context._restore = lambda: nest.map_leaves(saved, Tensor, self._restored)
        with recorder.scope(scope), modes(grad_enabled=True):
            incoming = block.args[1 : 1 + len(self.outputs)]
            recorder.host.samples.starts.update(zip(incoming, self.outputs))
            arriving = [recorder.tensor(value, False) for value in incoming]
            gradients = self._gradients(arriving)
            if scope.written:
                what = "a random op, a raise or a change of an outer tensor in a PyLayer's backward"
                raise recorder.refuse(what, "do it in the forward, and save the result")
            values = [None if g is None else recorder.value_of(g) for g in gradients]
            emitter.insert(pir.YieldOp([emitter.unwrap(value) for value in values]))
        pushed = list(scope.captures or ())
        types = [value.type for value in pushed]
        set_type(block.args[0], OutletType.of(types))
        inlet = forward.block.insert_arg(InletType.of(types), 0)
        inlet.name_hint, block.args[0].name_hint = "inlet", "outlet"
        if pushed:
            forward.insert(pir.TuplePushOp(inlet, pushed))
        elif scope.pop is not None:
            block.erase_op(scope.pop)
        return block

    def _restored(self, tensor: Tensor) -> Tensor:
        kind = Number if isinstance(tensor, Number) else Tensor
        restored = self.recorder.tensor(self.recorder.value_of(tensor), kind is Number, kind)
        if not any(tensor is each for each in self.inputs):
            self.recorder.differentiation.detached.add(restored._symbol.ssa)
        vars(restored).update(vars(tensor))
        return restored

    def _gradients(self, arriving: Sequence[Tensor]) -> list[Tensor | None]:
        if self.context._materialize_grads:
            return self._run(arriving)
        optional = [
            index
            for index, value in enumerate(self.outputs)
            if is_differentiable(value.type) and index not in self.marked
        ]
        if len(optional) > _MOST_OPTIONAL_GRADIENTS:
            what = f"set_materialize_grads(False) with over {_MOST_OPTIONAL_GRADIENTS} outputs"
            raise self.recorder.refuse(what, "let the gradients arrive as zeros")
        return self._for_each_pattern(arriving, optional, [])

    def _for_each_pattern(
        self, arriving: Sequence[Tensor], open_: list[int], present: list[int]
    ) -> list[Tensor | None]:
        """The backward may ask which gradients are None, so it is recorded for each answer."""
        recorder = self.recorder
        if len(open_) + len(present) == 0 or (len(open_) == 1 and not present):
            present, open_ = present + open_, []
        if open_:
            question = pir.IsNoneOp(recorder.value_of(arriving[open_[0]]))
            return branch(
                recorder,
                recorder.tensor(recorder.emitter.insert(question).answer, kind=Number),
                lambda: self._for_each_pattern(arriving, open_[1:], present),
                lambda: self._for_each_pattern(arriving, open_[1:], [*present, open_[0]]),
            )
        given = [gradient if index in present else None for index, gradient in enumerate(arriving)]
        refused = recorder.refused
        try:
            gradients = self._run(given)
        except CaptureError as error:
            if not isinstance(error.__cause__, TypeError | AttributeError) or all(
                map(_is_tensor, given)
            ):
                raise
            # This pattern fails in eager mode too, but only if it occurs. So does this use of None.
            recorder.refused = refused
            absent = _C_ops.sum(arriving[min(set(range(len(arriving))) - set(present))])
            return [
                self._zeros(tensor) + _C_ops.cast(absent, tensor.dtype) if want else None
                for tensor, want in zip(self.inputs, self.wanted)
            ]
        return [
            self._absent(tensor) if gradient is None and want else gradient
            for gradient, tensor, want in zip(gradients, self.inputs, self.wanted)
        ]

    def _absent(self, like: Tensor) -> Tensor:
        """Stands for None, where another pattern may give a tensor."""
        zeros = self._zeros(like)
        self.recorder.value_of(zeros).owner.attributes[ABSENT] = UnitAttr()  # type: ignore[union-attr]
        return zeros

    @staticmethod
    def _zeros(like: Tensor) -> Tensor:
        meta = like._meta
        return (
            _C_ops.full(meta.shape, 0, meta.dtype) if meta.is_static else _C_ops.full_like(like, 0)
        )

    def _run(self, arriving: Sequence[Tensor | None]) -> list[Tensor | None]:
        recorder, method, where = self.recorder, self.call.layer.backward, "in a PyLayer's backward"
        unseen = recorder.observer.unseen
        if unseen(is_on_host, recorder, method):
            with undoing(recorder, unseen(Snapshot, ()), where):
                arguments = self.call, self.context, arriving, self.inputs, self.wanted
                return unseen(backward_on_host, recorder, *arguments)
        backward = recorder.convert(method)
        snapshot = unseen(Snapshot, [backward, self.context])
        with undoing(recorder, snapshot, where) as changes, recording(recorder, method):
            returned = backward(self.context, *self.call.backward_arguments(arriving))
        for place, *_ in changes:
            if place.owner is not vars(self.context):
                what = f"changing '{place.name}' in {self.call.describe('backward')}"
                raise self.recorder.refuse(what, "a compiled backward runs no Python")
        name = self.recorder.observer.unseen(self.call.describe, "backward")
        self.recorder.observer.unseen(self.recorder.backward_reads.add, name, snapshot)
        return self.call.input_gradients(returned, self.wanted)


def _is_tensor(value: object) -> bool:
    return isinstance(value, Tensor)
