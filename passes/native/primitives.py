"""Rewrites ops on static shapes to the primitives, and the forms, that have generated code.

```mlir
%y = pd_op.mean(%x, axis = [1])   =>   %0 = pd_op.sum(%x, axis = [1], keepdim = true)
                                       %1 = pd_op.reshape(%0, shape = [2])
                                       %y = pd_op.divide(%1, %count)
```
Pylayers are inlined and marks are dropped, so the result is for running, not for `autodiff`.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, UnitAttr
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.passes import ModulePass
from xdsl.transforms.common_subexpression_elimination import cse
from xdsl.transforms.dead_code_elimination import region_dce

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.interfaces import is_loop
from xdsl_pir.dialects.marks import LEGALIZED, set_stop_gradient
from xdsl_pir.dialects.pd_op.boundary import DenseOp, InputOp
from xdsl_pir.dialects.pd_op.generated import CastOp, FullOp, MatmulOp
from xdsl_pir.dialects.pd_op.table_op import fold_attribute_operands, held_sizes, small_constant
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.type_inference import infer_types
from xdsl_pir.dialects.types import ListType, fits, is_none, is_tensor, tensor_meta
from xdsl_pir.dialects.walking import ancestor_in, discard, replace_op
from xdsl_pir.ops.lib.sizes import converted, positions
from xdsl_pir.ops.lib.splitmix import uses_pcg64
from xdsl_pir.ops.registry import all_ops
from xdsl_pir.ops.symbolic import has_symbols, is_symbolic, same

from ..entry import Entry, concerns_us, our_regions
from ..fold_constants import evaluate, fold_constants, forward_items
from ..inline_pylayer import inline_pylayers
from ..lowering.legalize import decompose_op, legalize
from ..lowering.target import Target
from ..prune import remove_unneeded
from . import index_rewrites, network_rewrites, recurrences  # noqa: F401 (they fill the table of rewrites)
from .accumulation import add_in_place
from .hoisting import hoist_products
from .kinds import kind_of, support_of
from .open_sizes import simplify_sizes
from .rewrites import REWRITES
from .tensors import FLOATS, dtype_of, is_native_tensor, name_of, shape_of, tensors_of

_WORTH_TRANSPOSING = 3
_MOST_ROUNDS = 32
_LONGEST_FOLDED_RANGE = 1 << 16
_EXACT_IN_FLOAT32 = 1 << 24
_LIST_OPS = pir.CombineOp | pir.SplitOp | pir.SliceOp


@dataclass(frozen=True)
class NativePrimitives(ModulePass):
    name = "native-primitives"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if not concerns_us(op):
            return
        settle_shapes(op)
        for child in op.walk():
            if isinstance(child, pd_op.TableOp):
                child.attributes = {}
        _to_primitives(op)
        _transpose_once(op)
        simplify_sizes(op)


def settle_shapes(module: ModuleOp) -> None:
    """Work out each shape that does not depend on the data. Pylayers and marks go first."""
    module.attributes[LEGALIZED] = UnitAttr()
    inline_pylayers(module)
    for op in module.walk():
        set_stop_gradient(op, ())
    fold_constants(module)
    if any(op.regions for op in module.ops):
        # A loop's unused values often start with another shape.
        inputs = [op.value for op in module.ops if isinstance(op, InputOp)]
        remove_unneeded(Entry(module.body.block), inputs)
    for _ in range(_MOST_ROUNDS):
        unknown = [op for op in module.walk() if not all(map(_is_known, op.result_types))]
        opened = [op for op in unknown if isinstance(op, pd_op.TableOp) and _open_up(op)]
        opened += [op for op in unknown if isinstance(op, pir.WhileOp) and _retype_starts(op)]
        opened = opened or [op for op in unknown if _pin_sizes(op)]
        has_regions = any(op.regions for op in unknown)
        if opened:
            fold_constants(module)
        if has_regions:
            infer_types(module.body.block)  # Folding does not carry types through regions.
            fold_constants(module)
        if not opened:
            return


def _open_up(op: pd_op.TableOp) -> bool:
    """Replace an op whose type rule cannot see the sizes in its constant operands."""
    if name_of(op) == "arange":
        return _fold_range(op)
    if not any(small_constant(x) is not None or held_sizes(x) for x in tensors_of(op)):
        return False
    is_composite = op.definition.kernel is None and not _is_recurrence(op)
    return is_composite and bool(decompose_op(op))


def _retype_starts(loop: pir.WhileOp) -> bool:
    """Paddle starts a value that the loop only writes as a dummy of any shape. If there is a first
    trip, nothing sees that dummy, so it may as well have the shape of what replaces it."""
    if (first := small_constant(loop.condition)) is None or first.size != 1 or not first.item():
        return False
    changed, body = False, loop.body.block
    for index, (argument, last) in enumerate(zip(body.args, yielded(body)[1:]), 1):
        if not (argument.first_use or _is_known(argument.type)) and is_native_tensor(last.type):
            zeros = shape_of(last), 0, dtype_of(last), "cpu"
            changed |= not fits(loop.operands[index].type, last.type)
            loop.operands[index] = Emitter.ahead_of(loop).call("full", zeros).results[0]
    return changed


def _pin_sizes(op: Operation) -> bool:
    """Where a shape hangs on symbolic sizes in a way that folding cannot follow, as through floats,
    fix those sizes. So all that has generated code for exact shapes has it for open ones too."""
    if not isinstance(op, pd_op.TableOp):
        return False
    sources = [full for value in op.operands for full in _symbolic_sources(value) or ()]
    for full in sources:
        full.set_argument("shape", tuple(map(int, full.argument("shape"))))
        full.set_argument("value", int(n) if is_symbolic(n := full.argument("value")) else n)
    return bool(sources)


def _symbolic_sources(value: SSAValue) -> list[FullOp] | None:
    """None if the value depends on more than sizes and constants."""
    found, pending, seen = [], [value], {value}
    for each in pending:
        if not isinstance(op := each.owner, pd_op.TableOp | DenseOp | _LIST_OPS | pir.NoneOp):
            return None
        if isinstance(op, FullOp) and not op.operands and has_symbols(op.arguments()):
            found.append(op)
        pending += [operand for operand in op.operands if operand not in seen]
        seen.update(op.operands)
    return found


def _whole_number(value: SSAValue) -> int | None:
    """Also through a cast to a float that holds it exactly."""
    if (array := small_constant(value)) is not None:
        is_whole = array.size == 1 and array.dtype.kind in "if" and float(array.item()).is_integer()
        return int(array.item()) if is_whole else None
    if isinstance(cast := value.owner, CastOp) and dtype_of(value) in FLOATS:
        number = _whole_number(cast.x)
        return number if is_symbolic(number) and abs(number) <= _EXACT_IN_FLOAT32 else None
    sizes = held_sizes(value)
    return sizes[0] if sizes and len(sizes) == 1 else None


def _open_range(op: pd_op.TableOp) -> bool:
    """A range of whole numbers, of which some are symbolic."""
    bounds: list[int] = []
    for value in op.operands:
        if (number := _whole_number(value)) is None:
            return False
        bounds.append(number)
    start, end, step = bounds
    if not (has_symbols(bounds) and step and (count := -((start - end) // step)) > 0):
        return False
    with (emitter := Emitter.ahead_of(op)).tracing():
        counted = converted(positions(count) * step + start, dtype_of(op.results[0]))
    replace_op(op, [emitter.unwrap(counted)])
    return True


def _fold_range(op: pd_op.TableOp) -> bool:
    if _open_range(op):
        return True
    known: dict[SSAValue, Any] = {value: small_constant(value) for value in op.operands}
    if any(array is None or array.size != 1 for array in known.values()):
        return False
    start, end, step = (float(known[value].item()) for value in op.operands)
    if not step or not 0 < (end - start) / step <= _LONGEST_FOLDED_RANGE:
        return False
    constant = Emitter.ahead_of(op).insert(pd_op.ConstantOp(evaluate(op, known)[0]))
    op.results[0].replace_all_uses_with(constant.value)
    discard(op)
    return True


def _to_primitives(module: ModuleOp) -> None:
    legalize(module, TARGET)
    _forward_items(list(module.walk()))
    for region in our_regions(module):
        region_dce(region)
        if add_in_place(region):
            legalize(module, TARGET)
            region_dce(region)
        hoist_products(region)
        cse(region)


def _transpose_once(module: ModuleOp) -> None:
    """Each step of a recurrence would otherwise transpose the same weights again."""
    products: defaultdict[SSAValue, list[MatmulOp]] = defaultdict(list)
    for op in module.walk():
        if isinstance(op, MatmulOp) and kind_of(op) and op.argument("transpose_y"):
            products[op.operands[1]].append(op)
    for ops in products.values():
        right = ops[0].operands[1]
        home = right.owner if isinstance(right.owner, Block) else right.owner.parent
        assert home is not None
        first = ancestor_in(home, ops[0])
        is_repeated = len(ops) >= _WORTH_TRANSPOSING or is_loop(first)
        if is_repeated and len(shape_of(right)) == 2:
            ahead = Emitter.ahead_of(first)
            stored = ahead.call("assign", ahead.call("transpose", (right, (1, 0))).results)
            for op in ops:
                operands = op.operands[0], stored.results[0], op.argument("transpose_x"), False
                product = Emitter.ahead_of(op).call("matmul", operands)
                op.results[0].replace_all_uses_with(product.results[0])
                discard(op)


def _is_recurrence(op: pd_op.TableOp) -> bool:
    """Its definition unrolls the steps, where a rewrite may make a loop."""
    return name_of(op) in ("rnn", "rnn_grad")


def _is_token(type_: Attribute) -> bool:
    return is_tensor(type_) and same(tensor_meta(type_).dims or (), (0,))


def _is_known(type_: Attribute) -> bool:
    return not is_tensor(type_) or tensor_meta(type_).is_static


def _is_static(op: pd_op.TableOp) -> bool:
    """Unused results do not count: a batch norm has an empty one. Nor do the empty tensors that
    a recurrence hands to its gradient."""
    used = [result for result in op.results if result.first_use is not None]
    return all(
        is_none(type_) or is_native_tensor(type_) or (_is_recurrence(op) and _is_token(type_))
        for value in (*op.operands, *used)
        for type_ in (value.type.types if isinstance(value.type, ListType) else (value.type,))
    )


def _forward_items(ops: list[Any]) -> None:
    for op in ops:
        if isinstance(op, pir.SplitOp | pir.SliceOp):
            forward_items(op)


def _may_replace(op: pd_op.TableOp) -> bool:
    """First lets the op see through lists, and takes its constant operands for attributes."""
    _forward_items([value.owner for value in tensors_of(op)])
    fold_attribute_operands(op)
    if name_of(op) == "arange":
        _fold_range(op)
        return False
    # Only the numpy kernels can draw from PCG64.
    if "random" in op.definition.spec.traits and op.definition.kernel and uses_pcg64():
        return False
    return any(result.first_use for result in op.results) and _is_static(op)


TARGET = Target(
    "the native back end",
    overrides=REWRITES,
    # The code of `scatter_rows` is for a few rows: it has one thread, and adds in their own dtype.
    primitives=dict.fromkeys(
        {"pad", "take_slices", *(n for n, op in all_ops().items() if support_of(op))}
        - {"scatter_rows"}
    ),
    is_legal=lambda op: kind_of(op) is not None,
    may_replace=_may_replace,
)
