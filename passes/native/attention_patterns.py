"""Finds attention that is written as a product, a softmax and a product.

```mlir
%s = pd_op.matmul(%q, %k, transpose_y = true)
%m = pd_op.add(%s, %mask)                  =>   %y, %peak, %total = pd_op.attention(%q, %k, %v, ...)
%p = pd_op.softmax(%m)
%y = pd_op.matmul(%p, %v)
```
The scores may be scaled, masked by `where` or added to, in any order, and the weights may pass
through dropout. Nothing else may read them. Run it ahead of `autodiff`, whose backward would.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import isfinite
from typing import Any, NamedTuple

import numpy as np
from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, OpResult, SSAValue
from xdsl.passes import ModulePass

from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.marks import role_of, stops_gradient
from xdsl_pir.dialects.pd_op import TableOp
from xdsl_pir.dialects.pd_op.generated import FullLikeOp, FullOp, MatmulOp
from xdsl_pir.dialects.pd_op.table_op import small_constant
from xdsl_pir.dialects.types import is_tensor, tensor_meta
from xdsl_pir.dialects.walking import discard
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import select
from xdsl_pir.ops.lib.sizes import moved
from xdsl_pir.ops.meta import DYNAMIC
from xdsl_pir.ops.symbolic import hint, is_symbolic, same
from xdsl_pir.ops.value import Value

from .kinds import LEAST_QUERIES, MOST_FEATURES
from .tensors import FLOATS, name_of


@dataclass(frozen=True)
class FuseAttention(ModulePass):
    name = "fuse-attention"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        fuse_attention(op)


def fuse_attention(module: ModuleOp) -> None:
    # Each is matched only after the last was replaced, for its result may be part of the next.
    for found in filter(None, map(_match, [*module.walk()])):
        result = found.mixing.results[0]
        (fused := _emit(found)).name_hint = result.name_hint
        result.replace_all_uses_with(fused)
        for each in reversed(found.ops):
            fills = {x.owner for x in each.operands if isinstance(x.owner, FullLikeOp)}
            discard(each)
            for fill in (fill for fill in fills if fill.results[0].first_use is None):
                discard(fill)


@contextmanager
def seen_as_fused(block: Block, kept: Collection[SSAValue]) -> Iterator[None]:
    """For a backward in a block that is still being recorded, where any value may get more uses.

    Meanwhile the block reads the fused ops' results. Afterwards only that backward does, and so
    `fuse_attention` can later replace the plain ops too. `kept` are values that it asks about.
    """
    moved: list[tuple[Operation, int, SSAValue]] = []
    for found in filter(None, map(_match, [*block.ops])):
        numbers = (x for each in found.ops for x in each.operands if _number(x) is not None)
        if not any(x in kept for x in (*numbers, *(each.results[0] for each in found.ops))):
            result, fused = found.mixing.results[0], _emit(found)
            moved += [(use.operation, use.index, result) for use in result.uses]
            result.replace_all_uses_with(fused)
    try:
        yield
    finally:
        for user, index, result in moved:
            user.operands[index] = result


class _Change(NamedTuple):
    """What one op does to the scores: they become `factor * where(seen, scores, fill) + term`."""

    op: TableOp
    scores: SSAValue
    factor: Value | float = 1.0
    seen: Value | None = None
    is_inverted: bool = False
    """The mask tells what is hidden."""
    fill: float = 0.0
    term: Value | None = None
    sign: int = 1
    """-1 subtracts the term, or divides by a computed factor."""


class _Attention(NamedTuple):
    scoring: TableOp
    changes: list[_Change]
    softmax: TableOp
    dropout: TableOp | None
    mixing: TableOp

    @property
    def ops(self) -> list[TableOp]:
        middle = (each.op for each in self.changes)
        return [*filter(None, (self.scoring, *middle, self.softmax, self.dropout, self.mixing))]


def _arguments(call: TableOp) -> dict[str, Any]:
    return dict(zip(call.definition.spec.position, Emitter.ahead_of(call).arguments_of(call)))


def _private_maker(value: SSAValue, user: Operation) -> TableOp | None:
    """The op that computes the value, if only this user sees anything of it."""
    if not (isinstance(value, OpResult) and isinstance(maker := value.op, TableOp)):
        return None
    reads = [use for use in value.uses if not _only_fills(use.operation, user)]
    is_private = len(reads) == 1 and not any(each.first_use for each in maker.results[1:])
    is_alike = maker.parent is user.parent and role_of(maker) == role_of(user)
    return maker if is_private and is_alike and not stops_gradient(value) else None


def _only_fills(call: Operation, user: Operation) -> bool:
    """As in `where(mask, scores, full_like(scores, -inf))`."""
    is_fill = isinstance(call, FullLikeOp) and name_of(user) == "where"
    return is_fill and all(use.operation is user for use in call.results[0].uses)


def _match(mixing: Operation) -> _Attention | None:
    if not isinstance(mixing, MatmulOp) or mixing.argument("transpose_x"):
        return None
    softmax, dropout = _private_maker(mixing.operands[0], mixing), None
    if softmax is not None and name_of(softmax) == "dropout":
        softmax, dropout = _private_maker(softmax.operands[0], softmax), softmax
    if softmax is None or name_of(softmax) != "softmax" or stops_gradient(mixing.results[0]):
        return None
    if (traced := _trace(softmax.operands[0], softmax)) is None:
        return None
    found = _Attention(*traced, softmax, dropout, mixing)
    return found if _suits_tiles(found) and (dropout is None or _is_plain(dropout)) else None


def _trace(scores: SSAValue, user: Operation) -> tuple[TableOp, list[_Change]] | None:
    """The product that the scores start as, and what is then done to them."""
    if (maker := _private_maker(scores, user)) is None:
        return None
    if isinstance(maker, MatmulOp):
        return maker, []
    for change in _readings(maker):
        if change.scores.type == scores.type and (found := _trace(change.scores, maker)):
            # A computed factor goes into the queries, and so must come ahead of any mask.
            is_masked = any(each.seen is not None or each.term is not None for each in found[1])
            if not (is_masked and isinstance(change.factor, Value)):
                return found[0], [*found[1], change]
    return None


def _number(value: SSAValue) -> float | None:
    """If every element is that one."""
    if isinstance(fill := value.owner, FullOp | FullLikeOp) and is_tensor(value.type):
        number = _arguments(fill)["value"]
        is_plain = isinstance(number, int | float) and not is_symbolic(number)
        with np.errstate(all="ignore"):
            return float(np.asarray(number).astype(Symbol(value).dtype)) if is_plain else None
    array = small_constant(value)
    return float(array.item()) if array is not None and array.size == 1 else None


def _readings(call: TableOp) -> Iterator[_Change]:
    """Each way to read the op as a change to one of its operands."""
    name, operands = name_of(call), call.operands
    if name == "scale" and isinstance(bias := (given := _arguments(call))["bias"], int | float):
        if bias == 0 and isinstance(factor := given["scale"], int | float) and _is_scale(factor):
            yield _Change(call, operands[0], factor)
    elif name == "masked_fill" and (fill := _number(operands[2])) is not None:
        yield _Change(call, operands[0], 1, Symbol(operands[1]), True, fill)
    elif name == "where":
        for at in (1, 2):
            if (fill := _number(operands[3 - at])) is not None:
                yield _Change(call, operands[at], 1, Symbol(operands[0]), at == 2, fill)
    elif name in ("add", "subtract", "multiply", "divide"):
        for at in (0, 1) if name in ("add", "multiply") else (0,):
            scores, other = operands[at], Symbol(operands[1 - at])
            if (
                other.dtype != Symbol(scores).dtype
                or (dims := tensor_meta(other.ssa.type).dims) is None
            ):
                continue
            if name in ("add", "subtract"):
                yield _Change(call, scores, term=other, sign=1 if name == "add" else -1)
            elif (number := _number(other.ssa)) is not None and _is_scale(number):
                yield _Change(call, scores, number if name == "multiply" else 1 / number)
            elif number is None and all(same(size, 1) for size in dims[-1:]):
                yield _Change(call, scores, other, sign=1 if name == "multiply" else -1)


def _is_scale(number: float) -> bool:
    return isfinite(number) and number != 0


def _is_plain(dropout: TableOp) -> bool:
    given = _arguments(dropout)
    has_own_seed = given["seed_tensor"] is not None or given["fix_seed"]
    return given["mode"] == "upscale_in_train" and not has_own_seed


def _suits_tiles(found: _Attention) -> bool:
    values = (*found.scoring.operands, found.mixing.operands[1], found.softmax.operands[0])
    metas = [tensor_meta(each.type) for each in values if is_tensor(each.type)]
    if any(x.dims is None or x.ndim < 2 or not x.dtype == metas[0].dtype in FLOATS for x in metas):
        return False
    (q, _, _, scores), out = metas, tensor_meta(found.mixing.results[0].type)
    features = q.shape[-2 if found.scoring.argument("transpose_x") else -1], out.shape[-1]
    return (
        found.softmax.argument("axis") in (-1, scores.ndim - 1)
        and max(map(hint, features)) <= MOST_FEATURES
        and (hint(queries := scores.shape[-2]) >= LEAST_QUERIES or same(queries, DYNAMIC))
    )


def _turned(x: SSAValue, turns: bool) -> Value:
    value = Symbol(x)
    return moved(value, value.ndim - 1, value.ndim - 2) if turns else value


def _emit(found: _Attention) -> SSAValue:
    """Folds the changes into the op's one factor, mask and bias. Those have the masks' sizes."""
    scoring, mixing = found.scoring, found.mixing
    dropout = {"key": None, "p": 0.0, "is_test": True}
    dropout = dropout if found.dropout is None else _arguments(found.dropout)
    with (emitter := Emitter.ahead_of(mixing, role_of(mixing))).tracing():
        q = _turned(scoring.operands[0], scoring.argument("transpose_x"))
        k = _turned(scoring.operands[1], not scoring.argument("transpose_y"))
        v = _turned(mixing.operands[1], mixing.argument("transpose_y"))
        scale, fill, visible, bias = 1.0, 0.0, None, None
        for change in found.changes:
            if isinstance(factor := change.factor, Value):
                q = q * factor if change.sign > 0 else q / factor
            elif factor != 1:
                scale, fill = scale * factor, fill * factor
                bias = None if bias is None else bias * factor
            if (term := change.term) is not None:
                term = term if change.sign > 0 else -term
                bias = term if bias is None else bias + term
            if (seen := change.seen) is not None:
                seen = op.logical_not(seen) if change.is_inverted else seen
                if visible is None or fill == change.fill:
                    fill, bias = change.fill, None if bias is None else select(seen, bias, 0)
                else:  # There is one fill, so the bias holds both.
                    hidden = select(visible, op.full((), 0, q.dtype), fill)
                    fill, bias = (
                        0.0,
                        select(seen, hidden if bias is None else hidden + bias, change.fill),
                    )
                visible = seen if visible is None else op.logical_and(visible, seen)
        how = scale, fill, False, dropout["p"], dropout["is_test"]
        out, _, _ = op.attention(q, k, v, visible, bias, dropout["key"], *how)
    return emitter.unwrap(out)
