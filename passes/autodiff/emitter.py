"""Emits what a backward needs besides its ops' rules: zeros, sums, flags, branches and loops.

This one uses our dialects. A program in MLIR's own gets `upstream.ScfEmitter` instead, so that its
gradient stays in them.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import reduce
from typing import Self

from xdsl.ir import Attribute, Block, Operation, SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.interfaces import Additive, interface_of
from xdsl_pir.dialects.pir.stacks import BOOL
from xdsl_pir.dialects.types import ArrayType, is_data, tensor_meta, type_of
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.generated import api
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.value import accumulate, zeros_like


def additive(type_: Attribute) -> Additive:
    if (found := interface_of(type_, Additive)) is None:
        raise OpError(f"{type_} has no zero and no sum, so it cannot have a gradient")
    return found


class BackwardEmitter(Emitter):
    flag_type: Attribute = BOOL
    count_type: Attribute = type_of(TensorMeta((), dtypes.int64))

    active: Collection[Hashable] = ()
    """The values that need a gradient."""
    derivatives: dict[Hashable, object]
    """The functions made so far in this run of autodiff, by callee and activity."""

    @classmethod
    def like(cls, emitter: Emitter) -> Self:
        made = cls(emitter.block, emitter.before, emitter.role)
        made.location = emitter.location
        made.derivatives = getattr(emitter, "derivatives", {})
        return made

    def zero(self, like: SSAValue) -> SSAValue:
        if not is_data(like.type):
            return additive(like.type).zero(like, self)
        if not isinstance(like.type, ArrayType) and (meta := tensor_meta(like.type)).is_static:
            return self.call("full", (meta.shape, 0, meta.dtype, "cpu")).results[0]
        with self.tracing():
            return self.unwrap(zeros_like(Symbol(like)))

    def no_gradient(self, source: SSAValue) -> SSAValue:
        """What stands for the gradient of a source that no run gives one."""
        return self.unwrap(None) if is_data(source.type) else self.zero(source)

    def add(self, a: SSAValue, b: SSAValue) -> SSAValue:
        if not is_data(a.type):
            return additive(a.type).add(a, b, self)
        with self.tracing():
            return self.unwrap(accumulate(Symbol(a), Symbol(b)))

    def cast(self, value: SSAValue, type_: Attribute) -> SSAValue:
        """To a type that says more or less of the same shape."""
        if value.type == type_:
            return value
        if isinstance(type_, ArrayType):
            empty = self("create_array", (Symbol(value).dtype,))
            return self.call("array_add", (value, empty), [type_]).results[0]
        return self.call("assign", (value,), [type_]).results[0]

    def flag(self, truth: bool) -> SSAValue:
        return self.number(truth, dtypes.bool_)

    def any_of(self, terms: Iterable[tuple[SSAValue, bool]]) -> SSAValue:
        """Whether any of the conditions has the truth value that stands beside it."""
        with self.tracing():
            flags = []
            for value, truth in terms:
                scalar = Symbol(value) if value.type == BOOL else api.reshape(Symbol(value), ())
                flags.append(scalar if truth else api.logical_not(scalar))
            return self.unwrap(reduce(api.logical_or, flags))

    def condition_of(self, branch: Operation) -> SSAValue | None:
        """Its condition, if it is a branch of the kind that this emits."""
        return branch.condition if isinstance(branch, pir.IfOp) else None

    def end(self, values: Sequence[SSAValue]) -> None:
        self.insert(pir.YieldOp(values))

    def branch(
        self, condition: SSAValue, types: Sequence[Attribute], then: Block, otherwise: Block
    ) -> Sequence[SSAValue]:
        return self.insert(pir.IfOp(condition, types, then, otherwise)).results

    def count(self, number: int) -> SSAValue:
        return self.number(number, dtypes.int64)

    def known_trips(self, loop: Operation) -> int | None:
        """How often a loop of the forward runs, if its bounds show that."""
        return None

    def increment(self, counter: SSAValue) -> SSAValue:
        with self.tracing():
            return self.unwrap(Symbol(counter) + 1)

    def is_greater(self, count: SSAValue, other: SSAValue) -> SSAValue:
        return self.call("greater_than", (count, other)).results[0]

    def counting(self, counter: SSAValue) -> list[SSAValue]:
        """What the body of `repeat` yields ahead of its values. Its first argument counts."""
        with self.tracing():
            left = Symbol(counter) - 1
            return [self.unwrap(value) for value in (left > 0, left)]

    def repeat(
        self, trips: SSAValue, any_trips: SSAValue, initial: Sequence[SSAValue], body: Block
    ) -> Sequence[SSAValue]:
        """A loop of so many trips. Gives the last value of each of the body's arguments."""
        return self.insert(pir.WhileOp(any_trips, [trips, *initial], body)).results
