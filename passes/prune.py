"""Keeps what the fetches need, from the feeds on.

```mlir
%x = pd_op.data "x"
%h = pd_op.tanh(%x)         prune{feed=h fetch=e}     %h = pd_op.data "h"
%e = pd_op.exp(%h)                   =>               %e = pd_op.exp(%h)
%y = pd_op.sin(%e)                                    pd_op.fetch "e" = %e
pd_op.fetch "y" = %y
```
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue
from xdsl.passes import ModulePass
from xdsl.traits import IsTerminator

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.calls import is_private
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.marks import Role, role_of
from xdsl_pir.dialects.names import find_value
from xdsl_pir.dialects.pd_op.boundary import InputOp, OutputOp
from xdsl_pir.dialects.types import HandleType
from xdsl_pir.dialects.weights import drop_unused_weights
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.spec import RANDOM_STATE

from .eager_deletion import remove_frees
from .entry import Entry, concerns_us, entry_of, program_of
from .inline_calls import drop_uncalled
from .liveness import Liveness, has_own_effect


@dataclass(frozen=True)
class Prune(ModulePass):
    name = "prune"

    feed: tuple[str, ...] = ()
    """The new inputs. Default: those of the old ones that the fetches need."""
    fetch: tuple[str, ...] = ()
    """The new outputs. Default: the old ones, and the updates of parameters."""
    func: str | None = None

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if self.feed or self.fetch:
            prune(entry_of(op, self.func), self.feed, self.fetch)
        elif self.func or concerns_us(op):
            prune(program_of(op, self.func), (), ())
        drop_unused_derivatives(op)
        drop_unused_weights(op)


def prune(entry: Entry, feed: Sequence[str], fetch: Sequence[str]) -> None:
    remove_frees(entry.block)
    names = entry.names()
    fed = {name: _tensor(names | entry.inputs(), name) for name in feed}
    fetched = {name: _tensor(names | entry.outputs(), name) for name in fetch}
    effects = standalone_effects(entry)
    if fetched:
        entry.drop_outputs(entry.outputs())
        for name, value in fetched.items():
            entry.add_output(name, value)
    inputs = [_cut(entry, name, value) for name, value in reversed(fed.items())]
    inputs += () if feed or fetch else entry.block.args  # Nothing asked for another signature.
    live = mark(entry, inputs, effects, keeps_updates=not (feed or fetch))
    missing = [
        name
        for name, value in entry.inputs().items()
        if feed and value in live and value not in inputs and name not in entry.seeds()
    ]
    if missing:
        raise PirError(
            f"prune: the feeds ({', '.join(feed)}) do not reach the fetches: "
            f"the input {', '.join(map(repr, missing))} is missing"
        )
    remove_dead(entry, live)


def drop_unused_derivatives(module: ModuleOp) -> None:
    """The functions that `autodiff` added for calls that are gone."""
    functions = (op for op in module.ops if isinstance(op, func.FuncOp))
    drop_uncalled(op for op in functions if is_private(op) and role_of(op) == Role.BACKWARD)


def _tensor(names: dict[str, SSAValue], name: str) -> SSAValue:
    if isinstance((value := find_value(names, name)).type, HandleType):
        raise PirError(f"prune: {name!r} is {value.type}, which cannot be fed or fetched")
    return value


def _cut(entry: Entry, name: str, value: SSAValue) -> SSAValue:
    """Make the value the program's first input."""
    block = entry.block
    if value.owner is block:
        return value
    if isinstance(source := value.owner, InputOp):
        if source is not block.first_op:
            source.detach()
            Emitter(block, block.first_op).insert(source)
        return value
    fed = entry.add_input(name, value.type, Emitter(block, block.first_op))
    value.replace_all_uses_with(fed)
    return fed


def standalone_effects(entry: Entry) -> list[Operation]:
    """The ops that are there for their effect: another dialect's, and unknown ones never used."""
    return [
        op
        for op in entry.block.walk()
        if has_own_effect(op)
        and not op.has_trait(IsTerminator, value_if_unregistered=False)
        and not (isinstance(op, pd_op.OpaqueOp) and any(r.first_use for r in op.results))
    ]


def mark(
    entry: Entry,
    kept: Collection[SSAValue],
    effects: Sequence[Operation],
    *,
    keeps_updates: bool,
    keeps_zeros: bool = False,
) -> Liveness:
    """What the outputs need. Updates and unknown ops stay if what they act on is computed."""
    live = Liveness(entry.block, keeps_zeros=keeps_zeros)
    ops = list(entry.block.ops)
    live.require([*kept, *(op for op in ops if _is_exit(op, keeps_updates))])
    live.require(op for op in effects if not isinstance(op, pd_op.OpaqueOp))
    for op in effects:
        runs = op.parent is entry.block or op.parent_op() in live
        if runs and all(value in live for value in op.operands):
            live.require([op])
    state = [op for op in entry.parameters() if op.key.data == RANDOM_STATE and op in live]
    for op in ops:
        if isinstance(op, pir.UpdateOp) and (
            state if op.key.data == RANDOM_STATE else op.value.owner in live
        ):
            live.require([op])
    return live


def _is_exit(op: Operation, keeps_updates: bool) -> bool:
    if isinstance(op, pir.UpdateOp):
        return keeps_updates
    return isinstance(op, OutputOp) or op.has_trait(IsTerminator, value_if_unregistered=False)


def remove_dead(entry: Entry, live: Liveness) -> None:
    unused = [argument for argument in entry.block.args if argument not in live]
    live.sweep()
    if unused:
        entry.drop_inputs(unused)


def remove_unneeded(entry: Entry, kept: Collection[SSAValue]) -> None:
    """Remove all that no output, update or effect needs, and that is not `kept`."""
    effects = standalone_effects(entry)
    remove_dead(entry, mark(entry, kept, effects, keeps_updates=True, keeps_zeros=True))
