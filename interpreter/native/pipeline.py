"""From a `pd_op` module to LLVM IR, and on to an instruction list that calls the result."""

from dataclasses import dataclass
from typing import IO

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.utils.target import Target

from xdsl_pir.dialects.kernel_regions import NativeOp
from xdsl_pir.ops.errors import PirError
from xdsl_pir.passes.native.buffers import PlanBuffers, functions_in
from xdsl_pir.passes.native.codegen.code import Module
from xdsl_pir.passes.native.codegen.machine import Machine, host
from xdsl_pir.passes.native.fusion import FuseKernels
from xdsl_pir.passes.native.outlining import OutlineNative
from xdsl_pir.passes.native.primitives import NativePrimitives

from ..executable import InstructionList, Options, Run, simplify
from ..placement import Placement
from .calls import SingleCall, replace_by_calls
from .compiler import load
from .functions import Signature, emit_function
from .reasons import placement_of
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


def check_settings() -> None:
    """A bad one is the user's to mend, and so no failure of the compiler."""
    host()
    thread_count()


def compile_module(module: ModuleOp, options: Options) -> tuple[Run | None, Placement]:
    """There is nothing to run if no op has generated code."""
    code, signatures = _generate(module, options, host())
    placement = placement_of(module)
    if not signatures:
        return None, placement
    library = load(code, [signature.symbol for signature in signatures.values()])
    replace_by_calls(signatures, library, labelled=options.profile is not None)
    single = None if options.profile else SingleCall.of(module)
    return single or InstructionList(module, options), placement


@dataclass(frozen=True)
class LlvmTarget(Target):
    """`pir-opt -t native-llvm`: the LLVM IR that the native back end would compile."""

    name = "native-llvm"

    def emit(self, ctx: Context, module: ModuleOp, output: IO[str]) -> None:
        if functions_in(module) or any(op.name == "pd_kernel.fused" for op in module.walk()):
            raise PirError("native-llvm runs the native passes itself: give it a pd_op program")
        simplify(module)
        print(_generate(module, Options(), host())[0], file=output)
