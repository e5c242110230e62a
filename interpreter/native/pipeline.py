"""From a `pd_op` module to LLVM IR, and on to an instruction list that calls the result."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.utils.target import Target

from xdsl_pir.dialects.kernel_regions import NativeOp, function_around, functions_in
from xdsl_pir.ops.errors import PirError
from xdsl_pir.passes.native.codegen.code import Module
from xdsl_pir.passes.native.codegen.functions import Signature, emit_function
from xdsl_pir.passes.native.codegen.machine import host
from xdsl_pir.passes.native.pipeline import LowerNative
from xdsl_pir.passes.native.reasons import why_not_compiled
from xdsl_pir.passes.raise_to_pir import raise_to_pir

from ..executable import Options, prepare, simplify
from ..placement import Placement, place_ops
from ..scope import Run
from .calls import bind
from .compiler import load
from .python_caller import PythonCaller
from .threads import thread_count


def _generate(functions: Sequence[NativeOp]) -> tuple[Module, dict[NativeOp, Signature]]:
    code = Module(host())
    return code, {
        op: emit_function(code, op, f"run{n}", PythonCaller) for n, op in enumerate(functions)
    }


def compile_functions(functions: Sequence[NativeOp], options: Options) -> dict[NativeOp, Run]:
    """All go into one library, where equal kernels share their code."""
    code, signatures = _generate(functions)
    return bind(signatures, load(code, [signature.symbol for signature in signatures.values()]))


def check_settings() -> None:
    """A bad one is the user's to mend, and so no failure of the compiler."""
    host()
    thread_count()


def placement_of(module: ModuleOp) -> Placement:
    compiled = "native", "it has generated code"
    return place_ops(
        module, lambda op: compiled if function_around(op) else ("numpy", why_not_compiled(op))
    )


def compile_module(module: ModuleOp, options: Options) -> tuple[Run | None, Placement]:
    """There is nothing to run if no op has generated code."""
    lowering = LowerNative(singly=options.profile is not None, reuse=options.eager_deletion)
    lowering.apply(Context(), module)
    placement, functions = placement_of(module), functions_in(module)
    run = prepare(module, options) if functions else None
    for function in functions:
        function.body.detach_block(0)  # The instructions outlive it, and it is most of the IR.
    return run, placement


@dataclass(frozen=True)
class LlvmTarget(Target):
    """`pir-opt -t native-llvm`: the LLVM IR that the native back end would compile."""

    name = "native-llvm"

    def emit(self, ctx: Context, module: ModuleOp, output: IO[str]) -> None:
        raise_to_pir(module)
        simplify(module)
        LowerNative().apply(ctx, module)
        if not (functions := functions_in(module)):
            raise PirError(
                "native-llvm: nothing here has generated code. That takes static shapes, "
                "which -p 'lower-native{shape=\"x=2,3\"}' can give"
            )
        print(_generate(functions)[0], file=output)
