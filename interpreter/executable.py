"""Checks and simplifies a module for any back end, and runs it on those that take it as it is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Sequence

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation
from xdsl.transforms.dead_code_elimination import region_dce

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.kernel_regions import FusedOp, ParallelOp, functions_in
from xdsl_pir.dialects.locations import error_at, label_of, place_of
from xdsl_pir.dialects.pd_op.boundary import InputOp
from xdsl_pir.dialects.pd_op.table_op import OpCall, fold_attribute_operands
from xdsl_pir.dialects.pir.pylayer import ops_that_run
from xdsl_pir.ops.errors import PirError, did_you_mean
from xdsl_pir.passes.pd_op_to_kernel import PdOpToKernel, lift

from .instructions import build
from .options import Options
from .placement import Placement
from .placing import place_all
from .planning import can_run, plan_of
from .scope import Data


def positions_of(
    names: Sequence[str], sources: Sequence[InputOp | pir.ParameterOp]
) -> tuple[int, ...]:
    known, names = [op.key.data for op in sources], [names] if isinstance(names, str) else names
    for name in names:
        if name not in known:
            raise PirError(f"there is no input {name!r} to shard{did_you_mean(str(name), known)}")
    return tuple(index for index, name in enumerate(known) if name in names)


def missing_ops(module: ModuleOp, functions: Container[str] = ()) -> list[Operation]:
    return [
        op
        for op in ops_that_run(module.body.block)
        if not (
            isinstance(op, pd_op.TableOp | FusedOp | ParallelOp)
            or can_run(op)
            or label_of(op) in functions
        )
    ]


def check_runnable(module: ModuleOp, functions: Container[str] = ()) -> None:
    if missing := missing_ops(module, functions):
        counts = Counter(map(label_of, missing))
        listed = ", ".join(name if n == 1 else f"{name} ({n} times)" for name, n in counts.items())
        place = place_of(missing[0])
        raise PirError(
            f"{place + ': ' if place else ''}cannot run; there is no kernel for {listed}"
        )


def check_state_is_outermost(module: ModuleOp) -> None:
    for op in module.walk():
        if isinstance(op, pir.ParameterOp | pir.UpdateOp) and op.parent_op() is not module:
            raise error_at(op, "to run, parameters and updates must stand at the top level")


def simplify(module: ModuleOp) -> None:
    """What every back end does first. Parameters become inputs, so that none is dropped.

    A program that was lowered is lifted: the back end chooses its own kernels, and no offset from a
    file ever reaches machine code."""
    lift(module)
    for op in list(module.walk()):
        if isinstance(op, OpCall):
            fold_attribute_operands(op)
        elif isinstance(op, pir.ParameterOp):
            source = pd_op.DataOp(op.key.data, op.value.type)
            module.body.block.insert_op_before(source, op)
            op.value.replace_all_uses_with(source.value)
            module.body.block.erase_op(op)
    region_dce(module.body)


class LoweredExecutable:
    """For a back end whose lowering does not depend on the shapes: numpy or xla."""

    def __init__(self, backend: str, module: ModuleOp, options: Options) -> None:
        PdOpToKernel(backend).apply(Context(), module)
        functions = {}
        if found := functions_in(module):
            from .xla import compile_functions  # It needs an optional package.

            functions = compile_functions(found, options)
        self._backend, self._module = backend, module
        self._run = build(plan_of(module, options, functions), profile=options.profile)

    def __call__(self, arguments: Sequence[Data]) -> list[Data]:
        return self._run(arguments)

    def placement(self) -> Placement:
        return place_all(self._module, self._backend)
