"""A program that is ready to run, with a positional signature and no checks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation
from xdsl.transforms.dead_code_elimination import region_dce

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.locations import label_of, place_of
from xdsl_pir.dialects.pd_op.boundary import InputOp, OutputOp
from xdsl_pir.dialects.pd_op.table_op import OpCall, fold_attribute_operands
from xdsl_pir.dialects.pir.pylayer import ops_that_run
from xdsl_pir.ops.errors import PirError, did_you_mean
from xdsl_pir.passes.eager_deletion import mark_deaths, remove_frees
from xdsl_pir.passes.pd_op_to_kernel import lower

from .instructions import Builder, can_run
from .placement import Placement, place_all
from .profile import Profile

Run: TypeAlias = Callable[[Sequence[Any]], list[Any]]


@dataclass(frozen=True)
class Options:
    eager_deletion: bool = True
    profile: Profile | None = None
    once: bool = False
    """There will be one run, so compiling pays only if that run is long."""
    shard: tuple[int, ...] = ()
    """The positions of the sources that are split among devices, along their first axis."""


class Executable(Protocol):
    """What a back end makes of a module. It takes the module over, and may change it."""

    def __call__(self, arguments: Sequence[Any]) -> list[Any]:
        """From a value for each of `sources_of(module)` to one for each of `sinks_of(module)`.

        Arguments have the declared types, and are never written to. A result may be one of them,
        a view of one, or a read-only constant. Calls are independent, also across threads.
        """
        ...

    def placement(self) -> Placement:
        """Where the ops ran in the last call."""
        ...


def sources_of(module: ModuleOp) -> list[InputOp | pir.ParameterOp]:
    return [op for op in module.ops if isinstance(op, InputOp | pir.ParameterOp)]


def sinks_of(module: ModuleOp) -> list[OutputOp | pir.UpdateOp]:
    return [op for op in module.ops if isinstance(op, OutputOp | pir.UpdateOp)]


def positions_of(
    names: Sequence[str], sources: Sequence[InputOp | pir.ParameterOp]
) -> tuple[int, ...]:
    known, names = [op.key.data for op in sources], [names] if isinstance(names, str) else names
    for name in names:
        if name not in known:
            raise PirError(f"there is no input {name!r} to shard{did_you_mean(str(name), known)}")
    return tuple(index for index, name in enumerate(known) if name in names)


def missing_ops(module: ModuleOp) -> list[Operation]:
    return [
        op
        for op in ops_that_run(module.body.block)
        if not (isinstance(op, pd_op.TableOp) or can_run(op))
    ]


def check_runnable(module: ModuleOp) -> None:
    if missing := missing_ops(module):
        counts = Counter(map(label_of, missing))
        listed = ", ".join(name if n == 1 else f"{name} ({n} times)" for name, n in counts.items())
        place = place_of(missing[0])
        raise PirError(
            f"{place + ': ' if place else ''}cannot run; there is no kernel for {listed}"
        )


def simplify(module: ModuleOp) -> None:
    """What every back end does first. Parameters become inputs, so that none is dropped."""
    remove_frees(module)
    for op in list(module.walk()):
        if isinstance(op, OpCall):
            fold_attribute_operands(op)
        elif isinstance(op, pir.ParameterOp):
            source = pd_op.DataOp(op.key.data, op.value.type)
            module.body.block.insert_op_before(source, op)
            op.value.replace_all_uses_with(source.value)
            module.body.block.erase_op(op)
    region_dce(module.body)


class InstructionList:
    """Lowers a simplified module, and runs it one instruction after another."""

    def __init__(self, module: ModuleOp, options: Options) -> None:
        lower(module)
        if options.eager_deletion:
            mark_deaths(module)
        builder = Builder(options.profile)
        self._run = builder.block(module.body.block)
        self._module, self._layout = module, builder.layout
        self._sources = builder.layout.slots(op.value for op in sources_of(module))
        self._sinks = [builder.exits[op] for op in sinks_of(module)]

    def __call__(self, arguments: Sequence[Any]) -> list[Any]:
        scope = self._layout.new_scope()
        for slot, argument in zip(self._sources, arguments):
            scope[slot] = argument
        with np.errstate(all="ignore"):
            self._run(scope)
        return [scope[slot] for slot in self._sinks]

    def placement(self) -> Placement:
        return place_all(self._module, "numpy")
