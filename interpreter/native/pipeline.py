"""From a `pd_op` module to LLVM IR, and on to an instruction list that calls the result."""

from dataclasses import dataclass
from typing import IO

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.utils.target import Target

from xdsl_pir.dialects.kernel_regions import NativeOp
from xdsl_pir.ops.errors import PirError
from xdsl_pir.passes.native.buffers import PlanBuffers, functions_in
from xdsl_pir.passes.native.fusion import FuseKernels
from xdsl_pir.passes.native.outlining import OutlineNative
from xdsl_pir.passes.native.primitives import NativePrimitives

from ..executable import Executable, InstructionList, Options, simplify
from .calls import SingleCall, replace_by_calls
from .code import Module
from .compiler import load
from .functions import Signature, emit_function
from .machine import Machine, host
from .threads import thread_count


def _generate(
    module: ModuleOp, options: Options, machine: Machine
) -> tuple[Module, dict[NativeOp, Signature]]:
    for pass_ in (
        NativePrimitives(),
        FuseKernels(),
        OutlineNative(singly=options.profile is not None),
        PlanBuffers(reuse=options.eager_deletion),
    ):
        pass_.apply(Context(), module)
    code, functions = Module(machine), enumerate(functions_in(module))
    return code, {op: emit_function(code, op, f"run{number}") for number, op in functions}


def compile_module(module: ModuleOp, options: Options) -> Executable | None:
    """None if there is nothing to compile, or if the program is better run as it was."""
    machine = host()
    thread_count()  # A bad setting is refused here, not in the middle of a run.
    try:
        code, signatures = _generate(module, options, machine)
    except (MemoryError, PirError):
        return None  # The fault may lie in a branch that no run takes.
    if not signatures:
        return None
    library = load(code, [signature.symbol for signature in signatures.values()])
    replace_by_calls(signatures, library, labelled=options.profile is not None)
    try:
        return (not options.profile and SingleCall.of(module)) or InstructionList(module, options)
    except PirError:
        return None  # A part of a composite has no kernel of its own for its dtype.


@dataclass(frozen=True)
class LlvmTarget(Target):
    """`pir-opt -t native-llvm`: the LLVM IR that the native back end would compile."""

    name = "native-llvm"

    def emit(self, ctx: Context, module: ModuleOp, output: IO[str]) -> None:
        if functions_in(module) or any(op.name == "pd_kernel.fused" for op in module.walk()):
            raise PirError("native-llvm runs the native passes itself: give it a pd_op program")
        simplify(module)
        print(_generate(module, Options(), host())[0], file=output)
