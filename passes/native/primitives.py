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
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Block, SSAValue
from xdsl.passes import ModulePass
from xdsl.transforms.common_subexpression_elimination import cse
from xdsl.transforms.dead_code_elimination import region_dce

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.interfaces import is_loop
from xdsl_pir.dialects.pd_op.generated import MatmulOp
from xdsl_pir.dialects.pd_op.table_op import fold_attribute_operands
from xdsl_pir.dialects.types import ListType, is_none, is_tensor, tensor_meta
from xdsl_pir.dialects.walking import ancestor_in, discard
from xdsl_pir.ops.lib.splitmix import uses_pcg64
from xdsl_pir.ops.registry import all_ops
from xdsl_pir.ops.symbolic import same

from ..entry import concerns_us, our_regions
from ..fold_constants import forward_items
from ..lowering.legalize import legalize
from ..lowering.target import Target
from . import index_rewrites, network_rewrites, recurrences  # noqa: F401 (they fill the table of rewrites)
from .accumulation import add_in_place
from .attention_patterns import fuse_attention
from .hoisting import hoist_products
from .joins import join_padded_parts
from .kinds import kind_of, support_of
from .open_sizes import simplify_sizes
from .rewrites import REWRITES
from .shapes import fold_range, is_recurrence, settle_shapes
from .tensors import is_native_tensor, name_of, shape_of, tensors_of

_WORTH_TRANSPOSING = 3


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
        fuse_attention(op)
        _to_primitives(op)
        _transpose_once(op)
        simplify_sizes(op)


def _to_primitives(module: ModuleOp) -> None:
    legalize(module, TARGET)
    _forward_items(list(module.walk()))
    for region in our_regions(module):
        join_padded_parts(region)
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


def _is_token(type_: Attribute) -> bool:
    return is_tensor(type_) and same(tensor_meta(type_).dims or (), (0,))


def _is_static(op: pd_op.TableOp) -> bool:
    """Unused results do not count: a batch norm has an empty one. Nor do the empty tensors that
    a recurrence hands to its gradient."""
    used = [result for result in op.results if result.first_use is not None]
    return all(
        is_none(type_) or is_native_tensor(type_) or (is_recurrence(op) and _is_token(type_))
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
        fold_range(op)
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
