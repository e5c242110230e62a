"""From a `pd_op` module to LLVM IR, and on to an instruction list that calls the result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import IO

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, UnitAttr
from xdsl.ir import SSAValue
from xdsl.utils.target import Target

from xdsl_pir.dialects.interfaces import is_loop
from xdsl_pir.dialects.kernel_regions import NativeOp, function_around, functions_in
from xdsl_pir.dialects.marks import FIXED
from xdsl_pir.dialects.type_inference import infer_types
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.meta import Shape
from xdsl_pir.ops.size_programs import SizeTable
from xdsl_pir.passes.native.codegen.code import Module
from xdsl_pir.passes.native.codegen.functions import Signature, emit_function
from xdsl_pir.passes.native.codegen.machine import host
from xdsl_pir.passes.native.open_sizes import forget_sizes, open_inputs, space_of
from xdsl_pir.passes.native.pipeline import LowerNative
from xdsl_pir.passes.native.preparation import split_preparation
from xdsl_pir.passes.native.primitives import settle_shapes
from xdsl_pir.passes.native.reasons import why_not_compiled
from xdsl_pir.passes.padding import changing_loops
from xdsl_pir.passes.raise_to_pir import raise_to_pir

from ..executable import LoweredExecutable, Options, prepare, simplify, sources_of
from ..placement import Placement, place_ops
from ..scope import Data, Run
from .calls import bind
from .compiler import load
from .prepared import Prepared
from .python_caller import PythonCaller
from .sizes import OpenShapes
from .threads import thread_count


def _generate(
    functions: Sequence[NativeOp], table: SizeTable | None
) -> tuple[Module, dict[NativeOp, Signature]]:
    code = Module(host())
    return code, {
        op: emit_function(code, op, f"run{n}", PythonCaller, table)
        for n, op in enumerate(functions)
    }


def compile_functions(functions: Sequence[NativeOp], options: Options) -> dict[NativeOp, Run]:
    """All go into one library, where equal kernels share their code."""
    code, signatures = _generate(functions, options.sizes)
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
    """There is nothing to run if no op has generated code.

    With `options.sizes`, the table of sizes is the run's last argument."""
    lowering = LowerNative(singly=options.profile is not None, reuse=options.eager_deletion)
    sources = sources_of(module)
    for index in options.fixed:
        sources[index].attributes[FIXED] = UnitAttr()
    lowering.choose_primitives(Context(), module)
    preparation = split_preparation(module) if options.fixed else None
    lowering.form_kernels(Context(), module, options.sizes)
    placement, functions = placement_of(module), functions_in(module)
    if options.sizes is not None:
        forget_sizes(module)
    run = prepare(module, options) if functions else None
    if run is not None and preparation is not None:
        prepared = Prepared(LoweredExecutable("numpy", preparation, Options()), options.fixed)
        run = partial(_run_prepared, run, prepared, len(sources))
    for function in functions:
        function.body.detach_block(0)  # The instructions outlive it, and it is most of the IR.
    return run, placement


def compile_general(
    module: ModuleOp, inputs: Sequence[SSAValue], examples: Sequence[Shape], options: Options
) -> tuple[Run | None, Placement, OpenShapes] | None:
    """For all shapes of these inputs that the program treats as it does the examples.

    None if that cannot be done. Compiling for the exact shapes then finds any fault again."""
    check_settings()
    patterns = open_inputs(inputs, examples)
    if (space := space_of(module)) is None:
        return None
    table = SizeTable(space)
    try:
        infer_types(module.body.block)
        if any(map(is_loop, module.walk())):
            settle_shapes(module)
            if changing_loops(module):
                return None  # `pad-loops` takes exact shapes.
        run, placement = compile_module(module, replace(options, sizes=table))
    except (MemoryError, PirError):
        return None
    return run, placement, OpenShapes(patterns, table.program())


def _run_prepared(
    run: Run, prepared: Prepared, count: int, arguments: Sequence[Data]
) -> list[Data]:
    return run([*arguments[:count], *prepared(arguments), *arguments[count:]])


@dataclass(frozen=True)
class LlvmTarget(Target):
    """`pir-opt -t native-llvm`: the LLVM IR that the native back end would compile."""

    name = "native-llvm"

    def emit(self, ctx: Context, module: ModuleOp, output: IO[str]) -> None:
        raise_to_pir(module)
        simplify(module)
        table = (space := space_of(module)) and SizeTable(space)
        (lowering := LowerNative()).choose_primitives(ctx, module)
        lowering.form_kernels(ctx, module, table)
        if not (functions := functions_in(module)):
            raise PirError(
                "native-llvm: nothing here has generated code. That takes static shapes, "
                "which -p 'lower-native{shape=\"x=2,3\"}' can give"
            )
        print(_generate(functions, table)[0], file=output)
