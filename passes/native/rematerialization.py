"""Computes a tensor again where that is cheaper than keeping it in memory.

```mlir
%c = pd_op.subtract(%x, %mean)        %0 = pd_op.subtract(%x, %mean)
%v = pd_op.sum(%c * %c)          =>   %v = pd_op.sum(%0 * %0)
%y = pd_op.divide(%c, %v)             %1 = pd_op.subtract(%x, %mean)
                                      %y = pd_op.divide(%1, %v)
```
A batch norm and its gradient read the centered image in four kernels. Each now reads the image
itself, and none writes the centered one. The gradient keeps that image anyway, so the activation
that follows the norm need not be kept too.

`channels-last` does this to its images. The pass does it to any large tensor, where no kernel then
has to write the copy: a backward computes a sigmoid again from the input that it reads anyway.
"""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import accumulate

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, SSAValue
from xdsl.passes import ModulePass

from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.walking import discard
from xdsl_pir.ops.symbolic import hint

from .codegen.elementwise import GENERATORS
from .kinds import Kind, kind_of
from .tensors import bytes_of, is_native_tensor, name_of, size_of

_LARGE_BYTES = 1 << 14
_LONGEST_CHAIN = 8
_LONG_WAIT = 6
"""After so many stages, an image is worth writing a second time."""


@dataclass(frozen=True)
class Rematerialize(ModulePass):
    name = "rematerialize"

    least_bytes: int = 1 << 22
    """A smaller tensor may still be in the cache."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        results = (each.results[0] for each in op.ops if name_of(each) in GENERATORS)
        tensors = (each for each in results if is_native_tensor(each.type))
        if large := {each for each in tensors if hint(bytes_of(each)) >= self.least_bytes}:
            rematerialize(op.body.block, large, in_registers=True)


def rematerialize(
    block: Block, images: Collection[SSAValue], *, in_registers: bool = False
) -> None:
    """From the last op to the first, so that a whole chain is copied. A copy that stays in
    registers may also be a costly op."""
    copying = _Copying(block, in_registers)
    for op in list(reversed(block.ops)):
        if op.results and op.results[0] in images:
            copying.spread(op)


class _Copying:
    def __init__(self, block: Block, in_registers: bool) -> None:
        self._in_registers = in_registers
        self._kinds = kinds = {op: kind_of(op) for op in block.ops}

        def is_apart(op: Operation | None) -> bool:
            return op is not None and kinds[op] in (Kind.ANCHOR, Kind.UNFUSED)

        def starts_stage(op: Operation) -> int:
            waits = any(kinds.get(x.owner) is Kind.REDUCTION for x in op.operands)  # type: ignore[arg-type]
            return int(waits or is_apart(op) or is_apart(op.prev_op))

        self._stage = dict(zip(block.ops, accumulate(map(starts_stage, block.ops))))
        """Ops of one stage may share a kernel."""

    def spread(self, op: Operation) -> None:
        """Give a copy of the op to its users in each stage, if that keeps no more bytes alive."""
        users = self._users(result := op.results[0])
        if not (sources := self._sources(op)) or not all(map(self._kinds.get, users)):
            return
        users.sort(key=self._stage.__getitem__)
        if not users or (end := self._stage[users[-1]]) == self._stage[users[0]]:
            return
        is_costly = GENERATORS[name_of(op)].cycles > 1
        if is_costly and end < self._stage[users[0]] + _LONG_WAIT:
            return
        if self._in_registers and not all(map(self._fuses, users)):
            return
        held = sum(hint(bytes_of(x)) for x in sources if not self._is_kept(x, op, end))
        if held > (hint(bytes_of(result)) if all(map(self._fuses, users)) else 0):
            return
        copies: dict[int, Operation] = {}
        stored_at = -_LONG_WAIT
        for user in users:
            stage = self._stage[user]
            if is_costly or not self._fuses(user):
                stage = stored_at = stage if stage >= stored_at + _LONG_WAIT else stored_at
            if stage not in copies:
                copies[stage] = copy = op.clone()
                self._kinds[copy], self._stage[copy] = Kind.ELEMENTWISE, stage
            copy = copies[stage]
            if copy.parent is None or user.is_before_in_block(copy):
                Emitter.ahead_of(user).insert(copy if copy.parent is None else _detached(copy))
            user.operands = [copy.results[0] if x is result else x for x in user.operands]
        discard(op)

    def _users(self, value: SSAValue) -> list[Operation]:
        return list(dict.fromkeys(use.operation for use in value.uses))

    def _fuses(self, user: Operation) -> bool:
        return self._kinds.get(user) in (Kind.ELEMENTWISE, Kind.REDUCTION)

    def _sources(self, op: object) -> list[SSAValue]:
        """The images that an elementwise op reads. One that may not be copied has none."""
        if not isinstance(op, Operation) or self._kinds.get(op) is not Kind.ELEMENTWISE:
            return []
        size = hint(size_of(op.results[0]))
        if (
            GENERATORS[name_of(op)].cycles > 1 and not self._in_registers
        ) or 4 * size < _LARGE_BYTES:
            return []
        return [x for x in dict.fromkeys(op.operands) if hint(size_of(x)) == size]

    def _is_kept(self, value: SSAValue, reader: Operation, stage: int) -> bool:
        """Whether other ops need it until that stage, or need the one image that it comes from."""
        for _ in range(_LONGEST_CHAIN):
            others = (user for user in self._users(value) if user is not reader)
            if any(self._reach(user, _LONGEST_CHAIN) >= stage for user in others):
                return True
            if len(sources := self._sources(owner := value.owner)) != 1:
                break
            assert isinstance(owner, Operation)
            value, reader = sources[0], owner
        return False

    def _reach(self, user: Operation, depth: int) -> int:
        """The last stage in which this op, or a copy of it, reads its operand."""
        is_copied = depth and len(self._sources(user)) == 1
        users = self._users(user.results[0]) if is_copied else []
        later = [self._reach(each, depth - 1) for each in users if self._fuses(each)]
        return max([self._stage.get(user, 0), *later])


def _detached(op: Operation) -> Operation:
    op.detach()
    return op
