"""A program that is ready to run, with a positional signature and no checks."""

from __future__ import annotations

import importlib
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation
from xdsl.transforms.dead_code_elimination import region_dce

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.kernel_regions import FusedOp, NativeOp, functions_in
from xdsl_pir.dialects.locations import label_of, place_of
from xdsl_pir.dialects.pd_op.boundary import DenseOp, InputOp, OutputOp
from xdsl_pir.dialects.pd_op.table_op import OpCall, fold_attribute_operands
from xdsl_pir.dialects.pir.pylayer import ops_that_run
from xdsl_pir.ops.errors import PirError, did_you_mean
from xdsl_pir.ops.size_programs import SizeTable
from xdsl_pir.passes.eager_deletion import mark_deaths
from xdsl_pir.passes.pd_op_to_kernel import PdOpToKernel, lift

from .instructions import Builder, Watch, can_run
from .placement import Placement, place_all
from .profile import Profile
from .scope import Data, Run

_COMPILERS = {"llvm": ".native.pipeline", "xla": ".xla"}
"""For each back end in a function's key, the module whose `compile_functions` serves it."""


@dataclass(frozen=True)
class Options:
    eager_deletion: bool = True
    profile: Profile | None = None
    once: bool = False
    """There will be one run, so compiling pays only if that run is long."""
    shard: tuple[int, ...] = ()
    """The positions of the sources that are split among devices, along their first axis."""
    functions: Mapping[str, Run] = field(default_factory=dict)
    """The recursive functions, under the keys of the `pd_op.external` ops that call them."""
    watch: Watch | None = None
    """Sees the results of each kernel that runs on numpy."""
    fixed: tuple[int, ...] = ()
    """The positions of the sources that are likely to be the same read-only array in each run."""
    sizes: SizeTable | None = None
    """Where functions with symbolic sizes find them."""


class Executable(Protocol):
    """What a back end makes of a module. It takes the module over, and may change it."""

    def __call__(self, arguments: Sequence[Data]) -> list[Data]:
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


def missing_ops(module: ModuleOp, functions: Container[str] = ()) -> list[Operation]:
    return [
        op
        for op in ops_that_run(module.body.block)
        if not (isinstance(op, pd_op.TableOp | FusedOp) or can_run(op) or label_of(op) in functions)
    ]


def check_runnable(module: ModuleOp, functions: Container[str] = ()) -> None:
    if missing := missing_ops(module, functions):
        counts = Counter(map(label_of, missing))
        listed = ", ".join(name if n == 1 else f"{name} ({n} times)" for name, n in counts.items())
        place = place_of(missing[0])
        raise PirError(
            f"{place + ': ' if place else ''}cannot run; there is no kernel for {listed}"
        )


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


def prepare(module: ModuleOp, options: Options) -> Run:
    """Compile each function of a lowered module as its key says, and build the instructions."""
    found, functions = functions_in(module), dict[NativeOp, Run]()
    for backend, compiler in _COMPILERS.items():
        if own := [op for op in found if op.backend and op.backend.data == backend]:
            functions |= importlib.import_module(compiler, __package__).compile_functions(
                own, options
            )
    without_work = DenseOp | pir.NoneOp | InputOp | OutputOp | pir.UpdateOp
    match [op for op in module.ops if not isinstance(op, without_work)]:
        case [NativeOp() as call] if options.profile is None:
            return _single_call(module, call, functions[call])
        case _:
            return _instruction_list(module, options, functions)


def _instruction_list(module: ModuleOp, options: Options, functions: dict[NativeOp, Run]) -> Run:
    if options.eager_deletion:
        mark_deaths(module)
    builder = Builder({**functions, **options.functions}, options.profile, options.watch)
    run_block, layout = builder.block(module.body.block), builder.layout
    sources = layout.slots(op.value for op in sources_of(module))
    sinks = [builder.exits[op] for op in sinks_of(module)]

    def run(arguments: Sequence[Data]) -> list[Data]:
        scope = layout.new_scope()
        for slot, argument in zip(sources, arguments):
            scope[slot] = argument
        with np.errstate(all="ignore"):
            run_block(scope)
        return [scope[slot] for slot in sinks]

    return run


def _single_call(module: ModuleOp, call: NativeOp, function: Run) -> Run:
    """A shortcut for a list of one instruction, whose scope would cost as much as a small step."""
    fixed = [op for op in module.ops if isinstance(op, DenseOp | pir.NoneOp)]
    constants = [op.array if isinstance(op, DenseOp) else None for op in fixed]
    ordered = [*(op.value for op in (*sources_of(module), *fixed)), *call.results]
    position = {value: index for index, value in enumerate(ordered)}
    operands = [position[value] for value in call.operands]
    sinks = [position[op.value] for op in sinks_of(module)]

    def run(arguments: Sequence[Data]) -> list[Data]:
        values = [*arguments, *constants]
        values += function([values[index] for index in operands])
        return [values[index] for index in sinks]

    return run


class LoweredExecutable:
    """For a back end whose lowering does not depend on the shapes: numpy or xla."""

    def __init__(self, backend: str, module: ModuleOp, options: Options) -> None:
        PdOpToKernel(backend).apply(Context(), module)
        self._backend, self._module, self._run = backend, module, prepare(module, options)

    def __call__(self, arguments: Sequence[Data]) -> list[Data]:
        return self._run(arguments)

    def placement(self) -> Placement:
        return place_all(self._module, self._backend)
