"""Symbolic sizes where they enter a program, and where they leave it for the run.

A run finds every size that it needs in one vector, which is the lowered module's last input.
A function takes that vector whole. An op that stays with numpy takes a slice for an attribute:

```mlir
%y = pd_op.tile(%x, repeat_times = [#pd_kernel.size<s0>, 2])
// becomes
%0 = pd_op.strided_slice(%sizes, axes = [0], starts = [4], ends = [6], strides = [1])
%y = pd_op.tile(%x, repeat_times = %0)
```
"""

from collections.abc import Callable, Sequence

from xdsl.dialects.builtin import ArrayAttr, ModuleOp, TensorType
from xdsl.ir import Attribute, Block, Operation, SSAValue

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.kernel_regions import NativeOp
from xdsl_pir.dialects.pd_op.boundary import InputOp
from xdsl_pir.dialects.pd_op.table_op import split_arguments
from xdsl_pir.dialects.symbolic_sizes import SizeAttr
from xdsl_pir.dialects.types import (
    AllocatedType,
    ArrayType,
    HandleType,
    ListType,
    is_tensor,
    set_type,
    tensor_meta,
    type_of,
)
from xdsl_pir.dialects.walking import blocks_of
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.meta import DYNAMIC, Shape, TensorMeta
from xdsl_pir.ops.size_programs import Pattern, SizeTable
from xdsl_pir.ops.symbolic import SizeSpace, has_symbols, is_symbolic, simplified

SIZES = "pir.sizes"
"""The name of that input."""


def open_shapes(
    declared: Sequence[TensorMeta], examples: Sequence[Shape]
) -> tuple[SizeSpace, list[Shape], list[Pattern]]:
    """Give each dynamic size a symbol, but for an empty one, which has no generated code.

    Tensors that agree on an axis, as on the batch, share a symbol there."""
    space, shapes, patterns = SizeSpace(), list[Shape](), list[Pattern]()
    shared: dict[tuple[int, int], tuple[int, int]] = {}
    for meta, example in zip(declared, examples):
        dims, pattern = list(example), list(example)
        for axis, size in enumerate(example):
            if size and (meta.dims is None or meta.dims[axis] == DYNAMIC):
                if (axis, size) not in shared:
                    shared[axis, size] = ~len(shared), space.symbol(size)
                pattern[axis], dims[axis] = shared[axis, size]
        shapes.append(tuple(dims))
        patterns.append(pattern)
    return space, shapes, patterns


def open_inputs(values: Sequence[SSAValue], examples: Sequence[Shape]) -> list[Pattern]:
    declared = [tensor_meta(value.type) for value in values]
    _, shapes, patterns = open_shapes(declared, examples)
    for value, meta, shape in zip(values, declared, shapes):
        set_type(value, type_of(TensorMeta(shape, meta.dtype)))
    return patterns


def space_of(module: ModuleOp) -> SizeSpace | None:
    """Ask ahead of the passes, for guards may turn every symbol into a number."""
    types = (op.value.type for op in module.ops if isinstance(op, InputOp))
    encodings = (type_.encoding for type_ in types if isinstance(type_, TensorType))
    sizes = (size for each in encodings if isinstance(each, ArrayAttr) for size in each.data)
    return next((size.data[0] for size in sizes if isinstance(size, SizeAttr)), None)


def simplify_sizes(module: ModuleOp) -> None:
    """Sizes that a guard has made equal get one formula, so that later passes see that."""
    _retype(module, simplified, into_functions=True)


def forget_sizes(module: ModuleOp) -> None:
    """Outside of functions, the interpreter learns shapes from the arrays."""
    _retype(module, lambda size: DYNAMIC if is_symbolic(size) else size, into_functions=False)


def _retype(op: Operation, change: Callable[[int], int], *, into_functions: bool) -> None:
    for block in blocks_of(op):
        for value in (*block.args, *(result for child in block.ops for result in child.results)):
            set_type(value, _changed(value.type, change))
        for child in block.ops:
            if child.regions and (into_functions or not isinstance(child, NativeOp)):
                _retype(child, change, into_functions=into_functions)


def _changed(type_: Attribute, change: Callable[[int], int]) -> Attribute:
    if isinstance(type_, ListType | HandleType):
        return type(type_).of(_changed(each, change) for each in type_.types)
    if isinstance(type_, ArrayType):
        return ArrayType(_changed(type_.element, change))
    if isinstance(type_, AllocatedType):
        changed = _changed(type_.tensor, change)
        return type_ if changed is type_.tensor else AllocatedType(changed, type_.place)
    if not (is_tensor(type_) and has_symbols((meta := tensor_meta(type_)).dims)):
        return type_
    return type_of(TensorMeta(tuple(map(change, meta.shape)), meta.dtype))


def pass_sizes(module: ModuleOp, table: SizeTable) -> None:
    """Run `outline-native` first."""
    block = module.body.block
    source = pd_op.DataOp(SIZES, type_of(TensorMeta((DYNAMIC,), dtypes.int64)))
    last = [op for op in block.ops if isinstance(op, InputOp | pir.ParameterOp)][-1]
    block.insert_op_after(source, last)
    _pass_on(block, source.value, table)


def _pass_on(block: Block, sizes: SSAValue, table: SizeTable) -> None:
    for op in list(block.ops):
        if isinstance(op, NativeOp):
            op.operands = [*op.operands, sizes]
            op.body.block.insert_arg(sizes.type, len(op.body.block.args)).name_hint = "sizes"
        elif isinstance(op, pd_op.TableOp) and has_symbols(arguments := op.arguments()):
            for index, (declared, given) in enumerate(zip(op.definition.spec.args, arguments)):
                if not has_symbols(given):
                    continue
                if declared.may_be_operand:
                    arguments[index] = _slice_of(sizes, table, given, op)
                else:
                    arguments[index] = (
                        [*map(int, given)] if isinstance(given, tuple) else int(given)
                    )
            op.operands, op.properties = split_arguments(op.definition, arguments)
        else:
            for nested in blocks_of(op):
                _pass_on(nested, sizes, table)


def _slice_of(sizes: SSAValue, table: SizeTable, given: Shape | int, user: Operation) -> SSAValue:
    listed = given if isinstance(given, tuple) else (given,)
    first = table.slots_in_a_row(listed)
    bounds = (0,), (first,), (first + len(listed),), (1,)
    type_ = type_of(TensorMeta((len(listed),), dtypes.int64))
    return Emitter.ahead_of(user).call("strided_slice", (sizes, *bounds), [type_]).results[0]
