"""Reverse-mode differentiation.

`autodiff{wrt=x of=y}` appends the backward to the program:
```mlir
%y = pd_op.tanh(%x)         %y = pd_op.tanh(%x)
pd_op.fetch "y" = %y   =>   pd_op.fetch "y" = %y
                            %dy = pd_op.data "y@GRAD" {defaults_to_ones, role = "backward"}
                            ...
                            pd_op.fetch "x@GRAD" = %dx {role = "backward"}
```
`activity` finds the values that need a gradient. `sweep` goes back over their ops and applies the
`rules`, `presence` tells in which runs a gradient exists, and `saving` carries forward values to
where the backward needs them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from xdsl.context import Context
from xdsl.dialects.builtin import AnyFloat, ModuleOp
from xdsl.ir import SSAValue
from xdsl.passes import ModulePass

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.calls import ops_reached_from, reached_from, unused_symbol
from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.interfaces import Additive, interface_of
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.marks import Role
from xdsl_pir.dialects.names import find_value
from xdsl_pir.dialects.types import is_data, is_differentiable, is_tensor, tensor_meta
from xdsl_pir.ops.errors import PirError

from ..eager_deletion import remove_frees
from ..entry import Entry, FunctionEntry, copy_of, entry_of, program_of
from .backward import differentiate
from .checkpoints import use_checkpoints
from .choice import backward_emitter


@dataclass(frozen=True)
class Autodiff(ModulePass):
    name = "autodiff"

    wrt: tuple[str, ...]
    """Inputs, parameters or other named values. Each gets an output `NAME@GRAD`."""
    of: tuple[str, ...] = ()
    """Default: every differentiable output. Each gets an input `NAME@GRAD`."""
    func: str | None = None
    into: str | None = None
    """Leave the function as it is, and add its derivative beside it under this name."""
    checkpoints: int | None = None
    """Reverse each `pir.while` from so many saved states, not from all its trips."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if self.into is None:
            entry = entry_of(op, self.func, "; into=NAME adds the derivative beside it")
        elif not isinstance(original := program_of(op, self.func), FunctionEntry):
            raise PirError(
                "autodiff: into= is for a function, but the program is the module's body"
            )
        elif unused_symbol(op.body.block, self.into) != self.into:
            raise PirError(f"autodiff: the module already has a symbol {self.into!r}")
        else:
            entry = FunctionEntry(copy_of(original.function, self.into))
            entry.function.sym_visibility = None
        if self.checkpoints is not None:
            use_checkpoints(ops_reached_from(entry.block), self.checkpoints)
        add_gradients(entry, self.wrt, self.of)


@collector_paused()
def add_gradients(entry: Entry, wrt: Sequence[str], of: Sequence[str] = ()) -> None:
    prepare(entry)
    emitter = backward_emitter(entry.emitter(Role.BACKWARD))
    outputs = entry.outputs()
    names = entry.names() | outputs
    of = of or [name for name, value in outputs.items() if _has_gradient(value)]
    if not of:
        raise PirError("autodiff: the program has no floating-point output to differentiate")
    if not wrt:
        raise PirError("autodiff: name the inputs or parameters to differentiate by, with wrt=")
    sources = {name: _differentiable(names | entry.inputs(), name) for name in wrt}
    targets = {name: _differentiable(names, name) for name in of}
    taken = set(names)

    def gradient_name(name: str) -> str:
        spellings = (f"{name}@GRAD{number if number > 1 else ''}" for number in count(1))
        taken.add(free := next(spelling for spelling in spellings if spelling not in taken))
        return free

    seeds = [(y, seed_for(entry, gradient_name(name), y, emitter)) for name, y in targets.items()]
    for name, gradient in zip(sources, differentiate(emitter, seeds, list(sources.values()))):
        entry.add_output(gradient_name(name), gradient.value, Role.BACKWARD)


def _has_gradient(value: SSAValue) -> bool:
    is_summable = is_data(value.type) or interface_of(value.type, Additive) is not None
    return is_summable and is_differentiable(value.type)


def _differentiable(names: dict[str, SSAValue], name: str) -> SSAValue:
    value = find_value(names, name)
    if not _has_gradient(value):
        raise PirError(f"autodiff: {name!r} is {value.type}, which has no gradient")
    return value


def seed_for(entry: Entry, name: str, output: SSAValue, emitter: Emitter) -> SSAValue:
    if not is_tensor(output.type):
        is_scalar = isinstance(output.type, AnyFloat)
        return (entry.add_seed if is_scalar else entry.add_input)(name, output.type, emitter)
    seed = entry.add_seed(name, output.type, emitter)
    if tensor_meta(output.type).is_static or isinstance(entry, FunctionEntry):
        return seed
    # The default has size 1 where the type has no size.
    return emitter.call("expand_as", (seed, output, ()), [output.type]).results[0]


def prepare(entry: Entry) -> None:
    """Drop deletion marks, and give each parameter one value, which collects its gradient."""
    for op in entry.block.walk():
        if op.name == "pd_kernel.call":
            raise error_at(op, "is already lowered; run autodiff before pd-op-to-kernel")
    for op in (op for function in reached_from(entry.block) for op in function.walk()):
        if isinstance(op, pir.ParameterOp):
            raise error_at(
                op, "to be differentiated, a callee must take a parameter as an argument"
            )
    remove_frees(entry.block)
    first: dict[str, pir.ParameterOp] = {}
    for op in entry.parameters():
        if op.parent is not entry.block:
            raise error_at(op, "to be differentiated, a parameter must stand at the top level")
        if first.setdefault(op.key.data, op) is not op:
            op.value.replace_all_uses_with(first[op.key.data].value)
            entry.block.erase_op(op)
