"""Takes a few rows of a large batch at a time through many ops, so that they stay in the cache.

```mlir
%h = pd_op.matmul(%x, %w)                     %parts = pd_kernel.parallel(%rows, %w) {
%t = pd_op.tanh(%h)                      =>   ^bb0(%a, %b): ... pir.yield %part
%g = pd_op.matmul(%x, %t, transpose_x)        }
                                              %g = pd_op.sum(%parts, axis = [0])
```
It runs after `native-primitives`. A narrow network on many points, as in a physics-informed one,
otherwise spends its time on moving tensors to memory and back.

In its body, a value is either some *rows* of a tensor, or a *term* of a sum over all rows. An op
joins if it can work on those. What reads a finished sum, or all rows at once, comes after it.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from math import gcd
from typing import NamedTuple

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, SSAValue
from xdsl.passes import ModulePass

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.kernel_regions import ParallelOp
from xdsl_pir.dialects.pd_op import TableOp
from xdsl_pir.dialects.pd_op.boundary import DenseOp, InputOp
from xdsl_pir.dialects.pd_op.generated import FullOp, MatmulOp
from xdsl_pir.dialects.types import tensor_meta, type_of
from xdsl_pir.dialects.walking import discard, used_by
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.meta import Shape, TensorMeta
from xdsl_pir.ops.symbolic import has_symbols
from xdsl_pir.ops.value import Value, apply

from ..lowering.legalize import legalize
from .kinds import Kind, kind_of
from .open_sizes import space_of
from .primitives import TARGET
from .rewrites import reshaped
from .tensors import bytes_of, name_of, shape_of, tensors_of

_TILE_BYTES = 1 << 14, 1 << 16
"""Of the widest tensor, in one part. The larger is for weights that many parts would not repay."""
_ROWS = range(48, 1025)
_LEAST_PARTS = 8
_SMALL_SIDE, _LONG_DEPTH = 128, 2048


@dataclass(frozen=True)
class TileRows(ModulePass):
    name = "tile-rows"

    cache_bytes: int = 1 << 22
    """Products whose results together are no larger are left alone."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        block = op.body.block
        widest = Counter[int]()
        for product in block.ops if space_of(op) is None else ():
            if isinstance(product, MatmulOp) and kind_of(product):
                rows = shape_of(result := product.results[0])[0]
                widest[rows] = max(widest[rows], bytes_of(result) // rows)
        for rows, row_bytes in widest.items():
            heights = [each for each in _ROWS if rows % each == 0 and rows >= each * _LEAST_PARTS]
            for size in _TILE_BYTES if heights else ():
                height = min(heights, key=lambda each: abs(each * row_bytes - size))
                if (region := _Region(block, rows, rows // height)).pays(self.cache_bytes):
                    region.outline()
                    break
        for product in [each for each in block.ops if isinstance(each, MatmulOp) and kind_of(each)]:
            _split_depth(product)


def _split_depth(product: MatmulOp) -> None:
    """A small result of a long sum, as a narrow layer's gradient is, gives threads too little to
    share. So each takes a part of the sum."""
    (depth, *rest), shape = shape_of(product.operands[0]), shape_of(result := product.results[0])
    if has_symbols((depth, *rest, *shape)) or _use_of(product, Kind.ANCHOR) != _TERM_OF_PRODUCT:
        return
    parts = gcd(depth, _LEAST_PARTS)
    if parts > 1 and max(shape) <= _SMALL_SIDE and depth >= _LONG_DEPTH:
        with (emitter := Emitter.ahead_of(product)).tracing():
            x, y = (op.reshape(Symbol(x), (parts, depth // parts, -1)) for x in product.operands)
            total = op.reshape(op.sum(op.matmul(x, y, True), (0,), x.dtype, True), shape)
        result.replace_all_uses_with(emitter.unwrap(total))
        discard(product)


class _Use(NamedTuple):
    """How an op works on a part."""

    cut: list[bool]
    """For each tensor operand: whether it takes a part, and not the whole."""
    gives_term: bool = False


_TERM_OF_PRODUCT = _Use([True, True], gives_term=True)


def _has_rows_of(value: SSAValue, shape: Shape) -> bool:
    return len(own := shape_of(value)) == len(shape) and own[0] == shape[0]


def _use_of(call: TableOp, kind: Kind) -> _Use | None:
    name, operands, shape = name_of(call), tensors_of(call), shape_of(call.results[0])
    rank = len(shape_of(operands[0]))

    def spares_rows(*axes: int) -> bool:
        return all(axis % rank for axis in axes)

    if name == "matmul" and len(shape) == 2:
        if not call.argument("transpose_x"):
            return _Use([True, False])
        return None if call.argument("transpose_y") else _TERM_OF_PRODUCT
    if not (rank and shape) and name != "expand" and kind is not Kind.ELEMENTWISE:
        return None
    if kind is Kind.ELEMENTWISE or name in ("matmul", "expand"):
        return _Use([_has_rows_of(each, shape) for each in operands]) if shape else None
    if kind is Kind.REDUCTION:
        if shape[0] == shape_of(operands[0])[0]:
            return _Use([True])
        return _Use([True], gives_term=True) if name == "sum" else None
    keeps_rows = (
        name == "reshape"
        or (name == "transpose" and not spares_rows(call.argument("perm")[0]))
        or (name in ("slice", "strided_slice") and spares_rows(*call.argument("axes")))
        or (name == "concat" and spares_rows(int(call.argument("axis"))))
    )
    return _Use([True] * len(operands)) if keeps_rows else None


class _Region:
    """The ops of a block that can work on a batch of so many rows in so many parts."""

    def __init__(self, block: Block, rows: int, parts: int) -> None:
        self._block, self._rows, self._parts = block, rows, parts
        self._members: dict[TableOp, _Use] = {}
        self._is_term: dict[SSAValue, bool] = {}
        """For the members' results."""
        self._later: dict[Operation, None] = {}
        waiting, has_later_effects = set[SSAValue](), False
        for each in block.ops:
            used = used_by(each)
            is_list = isinstance(each, pir.CombineOp)
            if waiting.isdisjoint(tensors_of(each)) and self._join(each):
                continue
            is_pure = is_list or isinstance(each, TableOp | DenseOp | InputOp | pir.NoneOp)
            is_waiting = any(value in waiting or value in self._is_term for value in used)
            if is_waiting or (has_later_effects and not is_pure):
                self._later[each] = None
                waiting.update(each.results)
                has_later_effects |= not is_pure

    def _join(self, call: Operation) -> bool:
        if not (isinstance(call, TableOp) and call.operands and (kind := kind_of(call))):
            return False
        operands, result = tensors_of(call), call.results[0]
        states = [self._is_term.get(each) for each in operands]
        if any(states):  # Only what is linear can work on terms.
            if not all(states) or name_of(call) not in ("add", "subtract", "reshape"):
                return False
            use = _Use([True] * len(operands), gives_term=True)
        elif (use := _use_of(call, kind)) is None:
            return False
        else:
            tensors = [each for each, is_cut in zip(operands, use.cut) if is_cut]
            lengths = [shape_of(each)[0] for each in tensors + [result] * (not use.gives_term)]
            needs_whole = any(state is False and not cut for state, cut in zip(states, use.cut))
            is_related = False in states or self._rows in lengths
            if needs_whole or not is_related or any(each % self._parts for each in lengths):
                return False
        self._members[call], self._is_term[result] = use, use.gives_term
        return True

    def _escaping(self) -> list[SSAValue]:
        def is_inner(user: Operation) -> bool:
            if isinstance(user, pir.CombineOp):
                return all(use.operation in self._members for use in user.combined.uses)
            return user in self._members

        return [x for x in self._is_term if not all(is_inner(use.operation) for use in x.uses)]

    def pays(self, cache_bytes: int) -> bool:
        """Whether the products' results outweigh all that the parts read and write outside."""
        products = [each for each in self._members if isinstance(each, MatmulOp)]
        inner = sum(bytes_of(x) for each in products if not self._is_term[x := each.results[0]])
        crossing = {(x, not self._is_term[x]) for x in self._escaping()} | {
            (x, is_cut)
            for call, use in self._members.items()
            for x, is_cut in zip(tensors_of(call), use.cut)
            if x not in self._is_term and kind_of(x.owner) is not Kind.CONSTANT
        }
        outer = sum(bytes_of(x) * (1 if is_cut else self._parts) for x, is_cut in crossing)
        return inner > max(cache_bytes, outer)

    def outline(self) -> None:
        escaping = self._escaping()
        for each in self._later:
            each.detach()
        outside, body, inputs = Emitter(self._block), Block(), list[SSAValue]()
        inside, parts = Emitter(body), dict[tuple[SSAValue, bool], Value]()

        def part_of(value: SSAValue, is_cut: bool) -> Value:
            if (value, is_cut) not in parts:
                shape = self._part_shape(value) if is_cut else shape_of(value)
                owner, dtype = value.owner, tensor_meta(value.type).dtype
                if isinstance(owner, FullOp) and kind_of(owner):
                    made = op.full(shape, owner.argument("value"), dtype)
                elif isinstance(owner, DenseOp) and kind_of(owner):
                    made = Symbol(inside.insert(owner.clone()).results[0])
                else:
                    with outside.tracing():
                        whole = Symbol(value)
                        whole = op.reshape(whole, (self._parts, *shape)) if is_cut else whole
                    inputs.append(outside.unwrap(whole))
                    made = Symbol(
                        body.insert_arg(type_of(TensorMeta(shape, dtype)), len(body.args))
                    )
                parts[value, is_cut] = made
            return parts[value, is_cut]

        for call, use in self._members.items():
            outside.location = inside.location = call.location
            with inside.tracing():
                operands = [*map(part_of, tensors_of(call), use.cut)]
                parts[call.results[0], True] = self._repeat(call, operands)
        body.add_op(pir.YieldOp([inside.unwrap(parts[each, True]) for each in escaping]))
        mapped = outside.insert(ParallelOp.of(self._parts, body, inputs))
        for value, stacked in zip(escaping, map(Symbol, mapped.results)):
            with outside.tracing():
                if self._is_term[value]:
                    stacked = op.sum(stacked, (0,), stacked.dtype, True)
                value.replace_all_uses_with(outside.unwrap(reshaped(stacked, shape_of(value))))
        self._block.add_ops(self._later)
        for each in reversed([*self._block.ops]):
            is_idle = isinstance(each, pir.CombineOp) and each.combined.first_use is None
            if each in self._members or is_idle:
                discard(each)
        legalize(body, TARGET)

    def _part_shape(self, value: SSAValue) -> Shape:
        shape = shape_of(value)
        return shape if self._is_term.get(value) else (shape[0] // self._parts, *shape[1:])

    def _repeat(self, call: TableOp, operands: list[Value]) -> Value:
        if (name := name_of(call)) in ("reshape", "expand"):
            return apply(name, *operands, self._part_shape(call.results[0]))
        inputs = [operands] if name == "concat" else operands
        return apply(name, *inputs, *call.arguments()[len(inputs) :])
