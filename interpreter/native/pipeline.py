"""From a `pd_op` module to a variant: object code, and a plan that calls it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block
from xdsl.utils.target import Target

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.interfaces import is_loop
from xdsl_pir.dialects.kernel_regions import NativeOp, function_around, functions_in
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.pir.stacks import held_by, users_of
from xdsl_pir.dialects.types import is_tensor, tensor_meta
from xdsl_pir.formats.ports import sources_of
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.meta import DYNAMIC
from xdsl_pir.ops.size_programs import SizeTable
from xdsl_pir.passes.native.codegen.code import Module
from xdsl_pir.passes.native.codegen.functions import Signature, emit_function
from xdsl_pir.passes.native.codegen.machine import host
from xdsl_pir.passes.native.codegen.tuples import TupleLayout
from xdsl_pir.passes.native.donation import donations_of
from xdsl_pir.passes.native.open_sizes import forget_sizes, open_shapes, space_of
from xdsl_pir.passes.native.pipeline import LowerNative
from xdsl_pir.passes.native.preparation import mark_fixed, split_preparation
from xdsl_pir.passes.native.reasons import why_not_compiled
from xdsl_pir.passes.native.shapes import settle_shapes
from xdsl_pir.passes.padding import changing_loops, pad_loops
from xdsl_pir.passes.pd_op_to_kernel import PdOpToKernel
from xdsl_pir.passes.raise_to_pir import raise_to_pir

from ..executable import simplify
from ..options import Options
from ..placement import Placement
from ..placing import place_ops
from ..planning import plan_of
from .capacities import least_capacity
from .compiler import assemble
from .input_shapes import declared_types, set_shapes, set_sizes
from .python_caller import PythonCaller
from .sizes import OpenShapes
from .stacks import StackLayout
from .threads import thread_count
from .variant import Compiled, Function, Padding, Request, Result, Stack, Variant


def compile_variant(module: ModuleOp, request: Request, options: Options) -> Variant:
    """Takes the module over. Only a bad setting raises an error, for that is the user's to mend."""
    fault = None
    if request.general:
        _check_settings()
        try:
            if general := _compile_general(module.clone(), request, options):
                return general
        except (MemoryError, PirError):
            pass  # Compiling for the exact shapes finds any fault of the program's again.
        except Exception as error:  # A rule, perhaps a user's, cannot take a symbolic size.
            fault = f"{type(error).__name__} on open sizes ({error})"
    is_open = all(map(all, shapes := request.shapes.of_all_tensors())) and any(shapes)
    is_makeshift = request.general and is_open  # A 0 is never open.
    try:
        set_shapes(module, request.shapes)
    except PirError as error:
        return Variant(None, [], str(error))  # The fault may lie in a branch that no run takes.
    _check_settings()
    try:
        padding = _pad(module, request)
        variant = _compile(module, options)
    except (MemoryError, PirError) as error:
        return Variant(None, [], str(error) or "out of memory")
    return variant._replace(padding=padding, is_makeshift=is_makeshift, fault=fault)


def _compile_general(module: ModuleOp, request: Request, options: Options) -> Variant | None:
    """None if no size is open."""
    shapes = request.shapes
    space, sizes, patterns = open_shapes(declared_types(module, shapes), shapes.of_all_tensors())
    if not space.atoms:
        return None
    set_sizes(module, shapes, sizes)
    padding = _pad(module, request)
    variant = _compile(module, options, table := SizeTable(space))
    served = OpenShapes(patterns, shapes.known_holders(), table.program())
    return variant._replace(padding=padding, open_shapes=served)


def _pad(module: ModuleOp, request: Request) -> Padding | None:
    if request.once or not _has_growing_loops(module):
        return None
    least = max(map(least_capacity, _starts(module)), default=least_capacity(0))
    capacity = least if request.capacity is None else request.capacity
    return Padding(least, pad_loops(module, capacity) if capacity else 0)


def _compile(module: ModuleOp, options: Options, table: SizeTable | None = None) -> Variant:
    lowering = LowerNative(
        singly=options.profile is not None, reuse=options.eager_deletion, donate=options.donates
    )
    sources = sources_of(module)
    mark_fixed(module, [sources[index] for index in options.fixed])
    lowering.choose_primitives(Context(), module)
    preparation = split_preparation(module) if options.fixed else None
    lowering.form_kernels(Context(), module, table)
    placement, functions = [*placement_of(module)], functions_in(module)
    if not functions:
        return Variant(None, placement)
    if table is not None:
        forget_sizes(module)
    # All go into one library, where equal kernels share their code.
    code, signatures = _generate(functions, table)
    described = [_described(*pair, table) for pair in zip(functions, signatures)]
    object_code = assemble(code, [each.symbol for each in described])
    plan = plan_of(module, options, {op: number for number, op in enumerate(functions)})
    if preparation is not None:
        PdOpToKernel("numpy").apply(Context(), preparation)
        preparation = plan_of(preparation, Options(), {})
    return Variant(Compiled(plan, described, object_code, preparation), placement)


def _generate(
    functions: Sequence[NativeOp], table: SizeTable | None
) -> tuple[Module, list[Signature]]:
    code = Module(host())
    return code, [
        emit_function(code, op, f"run{n}", PythonCaller, table) for n, op in enumerate(functions)
    ]


def _described(op: NativeOp, signature: Signature, table: SizeTable | None) -> Function:
    results = [
        None if shape is None else Result(shape, tensor_meta(type_).dtype)
        for type_, shape in zip(op.result_types, signature.result_shapes)
    ]
    return Function(
        signature.symbol,
        [is_tensor(type_) for type_ in op.operand_types],
        results,
        [_described_stack(op.body.block, each, table) for each in signature.stacks],
        signature.arena_bytes,
        signature.local_bytes,
        signature.uses_threads,
        donations_of(op),
    )


def _described_stack(body: Block, op: pir.StackCreateOp, table: SizeTable | None) -> Stack:
    source = next((at for at, value in enumerate(body.args) if value is op.source), None)
    result = next((at for at, value in enumerate(yielded(body)) if value is op.stack), None)
    is_pushed_on = any(isinstance(user, pir.TuplePushOp) for user in users_of(op.stack))
    if source is None and result is None:
        return Stack(None, None, None, is_pushed_on)
    tuples = TupleLayout(held_by(op.stack))
    layout = StackLayout(tuples.metas, tuples.offsets, tuples.size)
    if table is not None:
        layout = layout.with_sizes(table.reference)
    return Stack(layout, source, result, is_pushed_on)


def _check_settings() -> None:
    host()
    thread_count()


def placement_of(module: ModuleOp) -> Placement:
    compiled = "native", "it has generated code"
    return place_ops(
        module, lambda op: compiled if function_around(op) else ("numpy", why_not_compiled(op))
    )


def _has_growing_loops(module: ModuleOp) -> bool:
    if not any(map(is_loop, module.walk())):
        return False
    settle_shapes(module)
    return bool(changing_loops(module))


def _starts(module: ModuleOp) -> list[int]:
    """The sizes that a loop's values start with, and that then change."""
    pairs = (
        (tensor_meta(start.type).dims or (), tensor_meta(result.type).dims or ())
        for op in module.walk()
        if isinstance(op, pir.WhileOp)
        for start, result in zip(op.initial, op.results)
        if is_tensor(start.type) and is_tensor(result.type)
    )
    return [m for pair in pairs for m, n in zip(*pair) if n == DYNAMIC]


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
