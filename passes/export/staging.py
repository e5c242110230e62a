"""Runs the ops of a block on stand-ins, which emits them for the current target.

An op that is refused goes on a list, and the walk goes on, so that one message names them all.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from xdsl.ir import Block, Operation, SSAValue
from xdsl.utils.exceptions import VerifyException

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.pd_op.boundary import DenseOp, InputOp, OutputOp
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.types import StackType, is_data, is_none, meta_of, tensor_meta
from xdsl_pir.dialects.verification import is_ours
from xdsl_pir.dialects.walking import captured_by, used_by
from xdsl_pir.ops.errors import OpError, PirError
from xdsl_pir.ops.generated import api
from xdsl_pir.ops.gradients import as_results
from xdsl_pir.ops.inference import infer, metas_of
from xdsl_pir.ops.meta import TensorMeta

from .containers import Rows, has_elements, popped, pushed
from .control import Refused, branch, loop
from .lowering import evaluate, exports, sharpened
from .target import FITS, VALID, Refusal, Unreachable, Unsupported, target

LOST: Any = object()
"""Stands for a value of which nothing is known, for it comes from an op that was refused."""


class _Handle:
    """The key of a stack's content in the target's state."""

    is_handed_over = False


class Staging:
    def __init__(self, source: Callable[[SSAValue], Any]) -> None:
        """`source` gives the stand-in of an input or a parameter."""
        self._source = source
        self.values: dict[SSAValue, Any] = {}

    def run_program(self, block: Block) -> None:
        for argument in block.args:
            self._enter(argument, block.parent_op())
        for op in block.ops:
            if isinstance(op, InputOp | pir.ParameterOp):
                self._enter(op.value, op)
            elif not (isinstance(op, OutputOp | pir.UpdateOp) or op.name == "func.return"):
                self._stage(op)

    def _enter(self, value: SSAValue, owner: Any) -> None:
        try:
            self.values[value] = self._source(value)
        except Unsupported as error:
            target().refusals.append(Refusal(owner, error))
            self.values[value] = LOST

    def _stage(self, op: Operation) -> None:
        graph = target()
        if graph.refusals and any(self.values[value] is LOST for value in used_by(op)):
            graph.refusals += [Refusal(x, None) for x in op.walk() if self._is_lacking(x)]
            self._lose(op)
            return
        try:
            self.values.update(zip(op.results, self._results(op), strict=True))
        except Refused:
            self._lose(op)
        except Unreachable as error:
            if graph.refusals:
                self._lose(op)
            elif isinstance(op.parent_op(), pir.IfOp | pir.WhileOp):
                raise
            else:
                self._refuse(op, error)
        except PirError as error:
            self._refuse(op, None if self._is_lacking(op) else error)

    def _is_lacking(self, op: Operation) -> bool:
        if isinstance(op, OpCall):
            return not exports(op.definition, type(target()))
        return op.name == "pd_op.opaque" or not (is_ours(op) or target().has_foreign)

    def _refuse(self, op: Operation, cause: PirError | None) -> None:
        target().refusals.append(Refusal(op, cause))
        self._lose(op)
        try:
            metas = [meta_of(type_) if is_data(type_) else None for type_ in op.result_types]
            if isinstance(op, OpCall):
                metas = infer(op.definition, metas_of(self._arguments(op)))
            for result, meta in zip(op.results, metas):
                if isinstance(meta, TensorMeta) and meta.dims is not None:
                    self.values[result] = target().fresh(meta)
        except (PirError, VerifyException):
            pass

    def _lose(self, op: Operation) -> None:
        self.values.update(dict.fromkeys(op.results, LOST))

    def passed(self, values: Sequence[SSAValue]) -> tuple[Any, ...]:
        """Values that leave their place. A stack goes as its content, so it must not change."""
        found = []
        for value in values:
            if (given := self.values[value]) is LOST:
                raise Refused
            if isinstance(given, _Handle):
                given.is_handed_over = True
                given = target().state[given]
            found.append(given)
        return tuple(found)

    def _content(self, handle: SSAValue) -> Any:
        given = self.values[handle]
        return target().state[given] if isinstance(given, _Handle) else given

    def _change(self, handle: SSAValue, content: Any) -> None:
        if self.values[handle].is_handed_over:
            raise Unsupported("it changes a stack that has been yielded or pushed")
        target().state[self.values[handle]] = content

    def _arguments(self, op: OpCall) -> list[Any]:
        return [self.values[x] if isinstance(x, SSAValue) else x for x in op.arguments()]

    def _region(self, block: Block, arguments: Sequence[Any] = ()) -> tuple[Any, ...]:
        self.values.update(zip(block.args, arguments))
        for op in list(block.ops)[:-1]:
            self._stage(op)
        return self.passed(yielded(block))

    def _results(self, op: Operation) -> Sequence[Any]:
        graph, values = target(), self.values
        match op:
            case OpCall():
                wanted = [not is_none(type_) for type_ in op.result_types]
                given = evaluate(op.definition.name, self._arguments(op), wanted)
                parts = zip(as_results(op.definition, given), op.result_types)
                return [None if is_none(t) else sharpened(x, meta_of(t)) for x, t in parts]
            case DenseOp():
                return [graph.constant(op.array)]
            case pir.NoneOp():
                return [None]
            case pir.IsNoneOp():
                return [graph.constant(values[op.value] is None)]
            case pir.CombineOp():
                return [[values[item] for item in op.operands]]
            case pir.SplitOp():
                return values[op.combined]
            case pir.SliceOp():
                return [values[op.combined][op.index]]
            case pir.StackCreateOp():
                graph.state[handle := _Handle()] = (
                    self._content(op.operands[0]) if op.operands else Rows()
                )
                return [handle] * 3
            case pir.TuplePushOp():
                self._change(op.inlet, pushed(self._content(op.inlet), self.passed(op.values)))
                return []
            case pir.TuplePopOp():
                rest, row = popped(self._content(op.outlet))
                self._change(op.outlet, rest)
                return row
            case pir.HasElementsOp():
                shape = tensor_meta(op.answer.type).dims or ()
                return [api.reshape(has_elements(self._content(op.handle)), (1,) * len(shape))]
            case pir.IfOp():
                then, otherwise = (region.block for region in op.regions)
                sides = (lambda: self._region(then)), (lambda: self._region(otherwise))
                return branch(self._condition(op.condition), *sides)
            case pir.WhileOp():
                return self._loop(op)
            case pir.ParameterOp() | pir.UpdateOp():
                raise Unsupported("it must stand at the top level")
            case _:
                results = None if is_ours(op) else graph.foreign(op, self.passed(used_by(op)))
                if results is None:
                    raise Unsupported("it holds our ops, or takes a value that is no tensor")
                return results

    def _condition(self, value: SSAValue) -> Any:
        condition = self.values[value]
        if condition.type.is_static and set(condition.dims) - {1}:
            raise OpError(f"the condition must have one element, but is {condition.type}")
        return condition

    def _loop(self, op: pir.WhileOp) -> Sequence[Any]:
        block, initial = op.body.block, self.passed(op.initial)
        changing = [a.index for a in block.args if yielded(block)[1 + a.index] is not a]

        def merged(changed: Sequence[Any]) -> list[Any]:
            return list((dict(enumerate(initial)) | dict(zip(changing, changed))).values())

        def body(*changed: Any) -> tuple[Any, tuple[Any, ...]]:
            following = self._region(block, merged(changed))[1:]
            return self._condition(yielded(block)[0]), tuple(following[i] for i in changing)

        unread = [at for at, index in enumerate(changing) if _is_unread(block.args[index])]
        starts = tuple(initial[index] for index in changing)
        captured = (self.values[value] for value in captured_by(op))
        stacks = dict.fromkeys(given for given in captured if isinstance(given, _Handle))
        changed = [*(flag for flag in (FITS, VALID) if flag in target().state), *stacks]
        return merged(loop(self._condition(op.condition), starts, body, unread, changed))


def _is_unread(value: SSAValue) -> bool:
    """Being overwritten is no read."""
    return not isinstance(value.type, StackType) and all(
        isinstance(user := use.operation, OpCall)
        and (user.definition.name, use.index) == ("assign_out", 1)
        for use in value.uses
    )
