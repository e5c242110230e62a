"""The zeros, sums, flags, branches and loops of a backward, in arith, tensor and scf."""

from collections.abc import Iterable, Sequence
from functools import reduce

from xdsl.dialects import arith, builtin, scf, tensor
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.interfaces import Additive, attach
from xdsl_pir.dialects.types import is_tensor
from xdsl_pir.dialects.walking import terminator_of

from ...upstream.building import INDEX, Build, known_number, window_of
from ..emitter import BackwardEmitter, additive


class _Floats(Additive):
    """Scalars, vectors and tensors."""

    def zero(self, like: SSAValue, emitter: Emitter) -> SSAValue:
        return Build(emitter).filled(like, 0)

    def add(self, a: SSAValue, b: SSAValue, emitter: Emitter) -> SSAValue:
        """The gradient of a read is zeros with a part filled in, so only that part is added."""
        build = Build(emitter)
        for whole, part in ((a, b.owner), (b, a.owner)):
            if isinstance(part, tensor.InsertOp) and known_number(part.dest) == 0:
                added = build(arith.AddfOp(build.extract(whole, part.indices), part.scalar))
                return build.insert(added, whole, part.indices)
            if isinstance(part, tensor.InsertSliceOp) and known_number(part.dest) == 0:
                old = build.extract_slice(whole, window := window_of(part), part.source.type)
                return build.insert_slice(build(arith.AddfOp(old, part.source)), whole, window)
        return build(arith.AddfOp(a, b))


FLOATS = _Floats()
for _type in (builtin.f16, builtin.bf16, builtin.f32, builtin.f64, builtin.VectorType):
    attach(_type.name, FLOATS)


class ScfEmitter(BackwardEmitter):
    flag_type = builtin.i1
    count_type = INDEX

    def zero(self, like: SSAValue) -> SSAValue:
        return _additive(like.type).zero(like, self)

    def no_gradient(self, source: SSAValue) -> SSAValue:
        return self.zero(source)

    def add(self, a: SSAValue, b: SSAValue) -> SSAValue:
        return _additive(a.type).add(a, self.cast(b, a.type), self)

    def cast(self, value: SSAValue, type_: Attribute) -> SSAValue:
        return Build(self).cast(value, type_)

    def flag(self, truth: bool) -> SSAValue:
        return Build(self).number(truth, builtin.i1)

    def any_of(self, terms: Iterable[tuple[SSAValue, bool]]) -> SSAValue:
        build = Build(self)
        flags = [x if truth else build(arith.XOrIOp(x, self.flag(True))) for x, truth in terms]
        return reduce(lambda a, b: build(arith.OrIOp(a, b)), flags)

    def condition_of(self, branch: Operation) -> SSAValue | None:
        return branch.cond if isinstance(branch, scf.IfOp) else None

    def end(self, values: Sequence[SSAValue]) -> None:
        self.insert(scf.YieldOp(*values))

    def branch(
        self, condition: SSAValue, types: Sequence[Attribute], then: Block, otherwise: Block
    ) -> Sequence[SSAValue]:
        for block in (then, otherwise):
            self._yield_exactly(block, types)
        return self.insert(scf.IfOp(condition, types, Region(then), Region(otherwise))).results

    def _yield_exactly(self, block: Block, types: Sequence[Attribute]) -> None:
        end = terminator_of(block)
        end.operands = [*map(self.ahead_of(end, self.role).cast, end.operands, types)]

    def count(self, number: int) -> SSAValue:
        return Build(self).index(number)

    def known_trips(self, loop: Operation) -> int | None:
        if not isinstance(loop, scf.ForOp):
            return None
        start, end, step = map(known_number, (loop.lb, loop.ub, loop.step))
        if start is None or end is None or step is None or step <= 0:
            return None
        return max(0, -(int(start - end) // int(step)))

    def increment(self, counter: SSAValue) -> SSAValue:
        return Build(self)(arith.AddiOp(counter, self.count(1)))

    def is_greater(self, count: SSAValue, other: SSAValue) -> SSAValue:
        return Build(self)(arith.CmpiOp(count, other, "sgt"))

    def counting(self, counter: SSAValue) -> list[SSAValue]:
        return []

    def repeat(
        self, trips: SSAValue, any_trips: SSAValue, initial: Sequence[SSAValue], body: Block
    ) -> Sequence[SSAValue]:
        self._yield_exactly(body, body.arg_types[1:])
        initial = [*map(self.cast, initial, body.arg_types[1:])]
        loop = scf.ForOp(self.count(0), trips, self.count(1), initial, body)
        return [trips, *self.insert(loop).results]


def _additive(type_: Attribute) -> Additive:
    return FLOATS if is_tensor(type_) else additive(type_)
