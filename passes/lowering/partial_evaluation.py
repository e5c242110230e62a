"""Runs the ops of a program on stand-ins for its tensors, which builds another program.

Whatever is known is computed on the way, and lists, None, stacks and arrays are taken apart. An
op that is refused goes on a list, and the walk goes on, so that one message names them all.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.utils.exceptions import VerifyException

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.interfaces import is_control_flow
from xdsl_pir.dialects.marks import DEFAULTS_TO_ONES
from xdsl_pir.dialects.pd_op.boundary import DenseOp, InputOp, OutputOp
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.types import StackType, is_data, is_none, meta_of, tensor_meta
from xdsl_pir.dialects.verification import is_ours
from xdsl_pir.dialects.walking import captured_by, used_by
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError, PirError
from xdsl_pir.ops.generated import api
from xdsl_pir.ops.gradients import as_results, can_decompose
from xdsl_pir.ops.inference import infer, metas_of
from xdsl_pir.ops.lowering import LoopBody, UnsupportedError, Values
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.registry import OpDef
from xdsl_pir.ops.value import Value

from .arrays import ARRAY_RULES
from .builder import Tensor
from .complex_parts import RULES_ON_PARTS, Parts, has_parts, primitive_on_parts, refuse_parts
from .containers import StaticStack, has_elements, popped, pushed
from .control import RefusedError, branch, loop
from .evaluator import FITS, VALID, Lowerer, Refusal, UnreachableError, sharpened
from .target import Rule, Target

LOST: Any = object()
"""Stands for a value of which nothing is known, for it comes from an op that was refused."""


class _Handle:
    """The key of a stack's content in the target's state."""

    is_handed_over = False


def can_lower(definition: OpDef, target: Target) -> bool:
    """Whether the target can express the op, at least with its usual attributes."""
    name, traits = definition.name, definition.spec.traits
    if "sized_by_data" in traits and target.is_static:
        return False
    if "lapack" in traits and "svd" not in target.overrides:
        return False
    has_rule = name in target.overrides or name in ARRAY_RULES or definition.lowering is not None
    return has_rule or can_decompose(definition)


class PartialEvaluator(Lowerer):
    def __init__(
        self, target: Target, max_trips: int | None = None, flags: Collection[str] = ()
    ) -> None:
        super().__init__(target, max_trips, flags)
        self.values: dict[SSAValue, Any] = {}
        """The stand-in of each value of the old program."""

    def rules_for(self, definition: OpDef, args: Sequence[Any]) -> list[Rule]:
        if has_parts(args) and "complex" not in definition.spec.traits:
            # The target's overrides are for its own tensors.
            found = RULES_ON_PARTS.get(definition.name, definition.lowering)
            return [found] if found else []
        on_arrays = ARRAY_RULES.get(definition.name)
        return [*super().rules_for(definition, args), *([on_arrays] if on_arrays else [])]

    def constant(self, data: Any) -> Any:
        if np.iscomplexobj(data) and not self.target.has_complex:
            return Parts(super().constant(np.real(data)), super().constant(np.imag(data)))
        return super().constant(data)

    def primitive(self, name: str, out: Any, args: Sequence[Any]) -> Any:
        is_complex = isinstance(out, TensorMeta) and out.dtype in dtypes.COMPLEXES
        if not self.target.has_complex and (is_complex or has_parts(args)):
            return primitive_on_parts(name, out, args)
        return super().primitive(name, out, args)

    def require(self, holds: Callable[[], Value], flag: str = VALID) -> None:
        if flag in self.state and ((answer := api.all(holds())).data is None or not answer.data):
            self.state[flag] = self.state[flag] & answer

    def branch(
        self, condition: Value, then: Callable[[], Values], otherwise: Callable[[], Values]
    ) -> Values:
        return branch(condition, lambda: refuse_parts(then()), lambda: refuse_parts(otherwise()))

    def loop(self, condition: Value, values: Values, body: LoopBody) -> Values:
        return loop(condition, refuse_parts(values), body)

    def run_program(self, block: Block, source: Callable[[SSAValue], Any]) -> None:
        """`source` gives the stand-in of an input or a parameter."""
        for argument in block.args:
            self._enter(argument, block.parent_op(), source)
        # A seed takes its output's shape, so it waits for its first use.
        seeds: dict[SSAValue, Operation] = {}
        for op in block.ops:
            for seed in [value for value in used_by(op) if value in seeds] if seeds else ():
                self._enter(seed, seeds.pop(seed, op), source)
            if isinstance(op, InputOp) and DEFAULTS_TO_ONES in op.attributes:
                seeds[op.value] = op
            elif isinstance(op, InputOp | pir.ParameterOp):
                self._enter(op.value, op, source)
            elif isinstance(op, OutputOp | pir.UpdateOp) or op.name == "func.return":
                self._leave(op)
            else:
                self._run(op)
        for seed, op in seeds.items():
            self._enter(seed, op, source)

    def _enter(self, value: SSAValue, owner: Any, source: Callable[[SSAValue], Any]) -> None:
        try:
            self.values[value] = source(value)
        except UnsupportedError as error:
            self.refusals.append(Refusal(owner, error))
            self.values[value] = LOST

    def _leave(self, sink: Operation) -> None:
        for value in sink.operands:
            try:
                refuse_parts([self.values[value]])
            except UnsupportedError as error:
                owner = value.owner if isinstance(value.owner, Operation) else sink
                self.refusals.append(Refusal(owner, error))

    def _run(self, op: Operation) -> None:
        if self.refusals and any(self.values[value] is LOST for value in used_by(op)):
            self.refusals += [Refusal(x, None) for x in op.walk() if self._is_lacking(x)]
            self._lose(op)
            return
        outer_location, self.emitter.location = self.emitter.location, op.location
        try:
            self.values.update(zip(op.results, self.results_of(op), strict=True))
        except RefusedError:
            self._lose(op)
        except UnreachableError as error:
            if self.refusals:
                self._lose(op)
            elif is_control_flow(op.parent_op()):
                raise
            else:
                self._refuse(op, error)
        except PirError as error:
            self._refuse(op, None if self._is_lacking(op) else error)
        finally:
            self.emitter.location = outer_location

    def _is_lacking(self, op: Operation) -> bool:
        if isinstance(op, OpCall):
            return not can_lower(op.definition, self.target)
        return op.name == "pd_op.opaque" or not (is_ours(op) or self.target.has_foreign)

    def _refuse(self, op: Operation, cause: PirError | None) -> None:
        self.refusals.append(Refusal(op, cause))
        self._lose(op)
        try:
            metas = [meta_of(type_) if is_data(type_) else None for type_ in op.result_types]
            if isinstance(op, OpCall):
                metas = infer(op.definition, metas_of(self._arguments(op)))
            for result, meta in zip(op.results, metas):
                if isinstance(meta, TensorMeta) and meta.dims is not None:
                    self.values[result] = self.external("refused", (), [meta])[0]
        except (PirError, VerifyException):
            pass

    def _lose(self, op: Operation) -> None:
        self.values.update(dict.fromkeys(op.results, LOST))

    def passed(self, values: Sequence[SSAValue]) -> tuple[Any, ...]:
        """Values that leave their place. A stack goes as its content, so it must not change."""
        found = []
        for value in values:
            if (given := self.values[value]) is LOST:
                raise RefusedError
            if isinstance(given, _Handle):
                given.is_handed_over = True
                given = self.state[given]
            found.append(given)
        return refuse_parts(tuple(found))

    def _content(self, handle: SSAValue) -> Any:
        given = self.values[handle]
        return self.state[given] if isinstance(given, _Handle) else given

    def _change(self, handle: SSAValue, content: Any) -> None:
        if self.values[handle].is_handed_over:
            raise UnsupportedError("it changes a stack that has been yielded or pushed")
        self.state[self.values[handle]] = content

    def _arguments(self, op: OpCall) -> list[Any]:
        return [self.values[x] if isinstance(x, SSAValue) else x for x in op.arguments()]

    def _region(self, block: Block, arguments: Sequence[Any] = ()) -> tuple[Any, ...]:
        self.values.update(zip(block.args, arguments))
        for op in list(block.ops)[:-1]:
            self._run(op)
        return self.passed(yielded(block))

    def results_of(self, op: Operation) -> Sequence[Any]:
        values = self.values
        match op:
            case OpCall():
                wanted = [not is_none(type_) for type_ in op.result_types]
                given = self(op.definition.name, self._arguments(op), wanted)
                parts = zip(as_results(op.definition, given), op.result_types)
                return [None if is_none(t) else sharpened(x, meta_of(t)) for x, t in parts]
            case DenseOp():
                return [self.constant(op.array)]
            case pir.NoneOp():
                return [None]
            case pir.IsNoneOp():
                return [self.constant(values[op.value] is None)]
            case pir.CombineOp():
                return [[values[item] for item in op.operands]]
            case pir.SplitOp():
                return values[op.combined]
            case pir.SliceOp():
                return [values[op.combined][op.index]]
            case pir.StackCreateOp():
                self.state[handle := _Handle()] = (
                    self._content(op.operands[0]) if op.operands else StaticStack()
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
                raise UnsupportedError("it must stand at the top level")
            case _:
                return self._foreign(op)

    def _foreign(self, op: Operation) -> list[Tensor]:
        """Another dialect's op stays as it is, if the target can hold it."""
        used = used_by(op)
        operands = self.passed(used) if self.target.has_foreign else ()
        is_plain = all(isinstance(x, Tensor) for x in operands) and not any(map(is_ours, op.walk()))
        if not (self.target.has_foreign and is_plain):
            raise UnsupportedError("it holds our ops, or takes a value that is no tensor")
        metas = [*map(meta_or_type, op.result_types)]
        for meta in metas:
            self.type_for(meta)
        return self.add(op.clone({value: x.ssa for value, x in zip(used, operands)}), metas)

    def _condition(self, value: SSAValue) -> Any:
        condition = self.values[value]
        if condition.type.is_static and set(condition.dims) - {1}:
            raise OpError(f"the condition must have one element, but is {condition.type}")
        return condition

    def goes_on(self, value: SSAValue) -> Any:
        """The condition of a loop."""
        return self._condition(value)

    def _loop(self, op: pir.WhileOp) -> Sequence[Any]:
        block, initial = op.body.block, self.passed(op.initial)
        changing = [a.index for a in block.args if yielded(block)[1 + a.index] is not a]

        def merged(changed: Sequence[Any]) -> list[Any]:
            return list((dict(enumerate(initial)) | dict(zip(changing, changed))).values())

        def body(*changed: Any) -> tuple[Any, tuple[Any, ...]]:
            following = self._region(block, merged(changed))[1:]
            return self.goes_on(yielded(block)[0]), tuple(following[i] for i in changing)

        unread = [at for at, index in enumerate(changing) if _is_unread(block.args[index])]
        starts = tuple(initial[index] for index in changing)
        captured = (self.values[value] for value in captured_by(op))
        stacks = dict.fromkeys(given for given in captured if isinstance(given, _Handle))
        changed = [*(flag for flag in (FITS, VALID) if flag in self.state), *stacks]
        return merged(loop(self.goes_on(op.condition), starts, body, unread, changed))


def _is_unread(value: SSAValue) -> bool:
    """Being overwritten is no read."""
    return not isinstance(value.type, StackType) and all(
        isinstance(user := use.operation, OpCall)
        and (user.definition.name, use.index) == ("assign_out", 1)
        for use in value.uses
    )


def meta_or_type(type_: Attribute) -> Any:
    """Another dialect's type stands for itself."""
    try:
        return meta_of(type_)
    except VerifyException:
        return type_
