"""Picks each op's kernel, and gives every tensor a place.

```mlir
%y = pd_op.tanh(%x) : (tensor<2xf32>) -> tensor<2xf32>
// becomes
%y = pd_kernel.call "tanh"<numpy, any, f32>(%x)
       : (!pd_kernel.tensor<2xf32, cpu>) -> !pd_kernel.tensor<2xf32, cpu>
```
An op in a `pd_kernel.native` gets the back end of that function, and any other op gets numpy.
Where a tensor passes to or from another dialect's op, a conversion cast keeps that op as it was.
`lift` is the inverse, so that a lowered program can go to any back end.
"""

from dataclasses import dataclass
from functools import lru_cache

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, StringAttr, UnrealizedConversionCastOp
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint, Rewriter

from xdsl_pir.dialects import pd_kernel, pd_op, pir
from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.kernel_regions import OFFSETS, PLACES, NativeOp, OutlinedOp, ParallelOp
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.pd_op.boundary import InputOp, OutputOp
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.dialects.pir.control import replace_by_block
from xdsl_pir.dialects.types import (
    AllocatedType,
    ArrayType,
    HandleType,
    ListType,
    is_tensor,
    set_type,
    tensor_meta,
)
from xdsl_pir.dialects.verification import is_ours
from xdsl_pir.dialects.walking import blocks_of, discard, replace_op
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError, PirError
from xdsl_pir.ops.generated import api
from xdsl_pir.ops.value import constant

_LOWERED: dict[type[Operation], type[Operation]] = {
    pd_op.DataOp: pd_kernel.KernelDataOp,
    pd_op.FetchOp: pd_kernel.KernelFetchOp,
    pd_op.ConstantOp: pd_kernel.KernelConstantOp,
}
_LIFTED = {lowered: original for original, lowered in _LOWERED.items()}


@dataclass(frozen=True)
class PdOpToKernel(ModulePass):
    name = "pd-op-to-kernel"

    backend: str = "llvm"
    """`llvm` takes the functions that `outline-native` made. The others take the whole program."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if self.backend not in PLACES:
            raise PirError(
                f"{self.name}: backend is one of {', '.join(PLACES)}, not {self.backend!r}"
            )
        if not any(map(is_ours, op.walk())):
            return
        if self.backend != "llvm":
            lift(op)
        if self.backend == "xla":
            _outline_program(op.body.block).backend = StringAttr("xla")
        _Lowering().lower_regions(op, "numpy")


def _outline_program(block: Block) -> NativeOp:
    """One function, from all the inputs and parameters to all the outputs and updates, in order."""
    sources = [op.value for op in block.ops if isinstance(op, InputOp | pir.ParameterOp)]
    sinks = [op for op in block.ops if isinstance(op, OutputOp | pir.UpdateOp)]
    body = Block(arg_types=[value.type for value in sources])
    for value, argument in zip(sources, body.args):
        value.replace_all_uses_with(argument)
    for op in list(block.ops):
        if not isinstance(op, InputOp | pir.ParameterOp):
            op.detach()
            if not isinstance(op, OutputOp | pir.UpdateOp):
                body.add_op(op)
    body.add_op(pir.YieldOp([op.value for op in sinks]))
    function = NativeOp.around(body, sources)
    for op, result in zip(sinks, function.results):
        op.operands = [result]
    block.add_ops([function, *sinks])
    return function


class _Lowering:
    def __init__(self) -> None:
        self._original: dict[SSAValue, Attribute] = {}
        """The type that each value had, for the ops of other dialects that use it."""
        self._placed: dict[tuple[int, str], Attribute] = {}
        """Hashing a type is slow, so this goes by identity. `_original` keeps the keys alive."""

    def lower_regions(self, parent: Operation, backend: str) -> None:
        if isinstance(parent, NativeOp):
            parent.backend = parent.backend or StringAttr("llvm")
            backend = parent.backend.data
        place = PLACES[backend]
        for block in blocks_of(parent):
            for argument in block.args if is_ours(parent) else ():
                self._retype(argument, place)
            for op in list(block.ops):
                if is_ours(op):
                    op = self._lower(op, backend, place)
                else:
                    for index, value in enumerate(op.operands):
                        if self._original.get(value, value.type) != value.type:
                            op.operands[index] = _cast(value, self._original[value], op)
                if op.regions:
                    self.lower_regions(op, backend)

    def _lower(self, op: Operation, backend: str, place: str) -> Operation:
        for index, value in enumerate(op.operands):
            if value not in self._original and (placed := _at(place, value.type)) != value.type:
                op.operands[index] = _cast(value, placed, op)
        if isinstance(op, OpCall):
            op = _replace(op, pd_kernel.CallOp, op.properties | _choose_kernel(op, backend))
        elif type(op) in _LOWERED:
            op = _replace(op, _LOWERED[type(op)], op.properties)
        for result in op.results:
            self._retype(result, place)
        return op

    def _retype(self, value: SSAValue, place: str) -> None:
        type_ = self._original[value] = value.type
        if (placed := self._placed.get(key := (id(type_), place))) is None:
            placed = self._placed[key] = _at(place, type_)
        set_type(value, placed)


def dissolve(op: OutlinedOp) -> None:
    for argument, operand in zip(op.body.block.args, op.operands):
        argument.replace_all_uses_with(operand)
    replace_by_block(op, op.body.block)


def _replace_by_loop(op: ParallelOp) -> None:
    outside, parts = Emitter.ahead_of(op), op.body.block
    with outside.tracing():
        metas = map(tensor_meta, op.result_types)
        starts = [constant(0, dtypes.int64), *(api.full(x.shape, 0, x.dtype) for x in metas)]
        condition = starts[0] < op.parts
    operands = [*map(outside.unwrap, starts)]
    inside = outside.inside(body := Block(arg_types=[each.type for each in operands]))
    counter, *stacks = map(Symbol, body.args)
    with inside.tracing():
        index = api.reshape(counter, (1,))
        arguments = [
            whole
            if whole.type == part.type
            else inside.unwrap(api.squeeze(api.index_select(Symbol(whole), index, 0), (0,)))
            for whole, part in zip(op.operands, parts.args)
        ]
        rows = (api.unsqueeze(Symbol(each), (0,)) for each in inside.copy(parts, arguments))
        stacks = [api.scatter_rows(x, index, row, "assign") for x, row in zip(stacks, rows)]
        following = (counter := counter + 1) < op.parts, counter, *stacks
    body.add_op(pir.YieldOp([*map(inside.unwrap, following)]))
    loop = outside.insert(pir.WhileOp(outside.unwrap(condition), operands, body))
    replace_op(op, loop.results[1:])


def lift(module: ModuleOp, *, keeps_parallel: bool = False) -> None:
    """Undo all lowering: inline fused kernels and functions, and drop keys, places and frees.

    A parallel op becomes a loop."""
    if not any(op.name.startswith("pd_kernel.") for op in module.walk()):
        return
    for op in list(module.walk(region_first=True)):
        for value in (*op.results, *(each for block in blocks_of(op) for each in block.args)):
            set_type(value, _at(None, value.type))
        op.attributes.pop(OFFSETS, None)
        if isinstance(op, pd_kernel.FreeOp):
            discard(op)
        elif isinstance(op, OutlinedOp) and not isinstance(op, ParallelOp):
            dissolve(op)
        elif isinstance(op, pd_kernel.CallOp):
            own = {k: v for k, v in op.properties.items() if k not in pd_kernel.KERNEL_PROPERTIES}
            _replace(op, pd_op.op_class(op.definition.name), own)
        elif type(op) in _LIFTED:
            _replace(op, _LIFTED[type(op)], op.properties)
    for op in list(module.walk(region_first=True)):
        if isinstance(op, ParallelOp) and not keeps_parallel:
            _replace_by_loop(op)
        elif isinstance(op, UnrealizedConversionCastOp) and op.operand_types == op.result_types:
            Rewriter.replace_op(op, [], op.operands)


def check_kernels(root: Operation) -> None:
    """Refuse what lowering would refuse, and change nothing."""
    for op in root.walk():
        if isinstance(op, OpCall):
            _choose_kernel(op, "numpy")


def _choose_kernel(op: OpCall, backend: str) -> dict[str, Attribute]:
    try:
        return pd_kernel.kernel_properties(op, backend)
    except OpError as error:
        raise error_at(op, error) from None


def _cast(value: SSAValue, type_: Attribute, user: Operation) -> SSAValue:
    cast = UnrealizedConversionCastOp.get([value], [type_])
    Rewriter.insert_op(cast, InsertPoint.before(user))
    return cast.results[0]


def _replace(op: Operation, kind: type[Operation], properties: dict[str, Attribute]) -> Operation:
    """The new op takes over the old one's results, which is faster than moving each use."""
    new = kind.create(
        operands=op.operands, properties=properties, attributes=op.attributes, location=op.location
    )
    new.results = op.results
    for result in new.results:
        result.op = new
    assert op.parent is not None
    op.parent.insert_op_before(new, op)
    discard(op)
    return new


def _at(place: str | None, type_: Attribute) -> Attribute:
    """The type with this place, or with none, on each tensor in it."""
    if isinstance(type_, ListType | HandleType):
        return type(type_).of(_at(place, each) for each in type_.types)
    if isinstance(type_, ArrayType):
        return ArrayType(_at(place, type_.element))
    if isinstance(type_, AllocatedType):
        type_ = type_.tensor
    return _allocated(type_, place) if place and is_tensor(type_) else type_


@lru_cache(maxsize=4096)
def _allocated(tensor: Attribute, place: str) -> Attribute:
    return AllocatedType(tensor, StringAttr(place))
