"""Joins the values that a variable may have. Each needs a type, and all need the same dtype."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.lib.sizes import converted
from xdsl_pir.ops.meta import TensorMeta, join

from ..tree import PaddleBlock
from .builder import Builder, Node, placeholder


def fitted(node: Node | None, other: Node) -> Any:
    """The value, or a stand-in for it, in a type that can be joined with that of `other`."""
    if node is None or (node.stands_in_for(other.meta) and not other.is_unset):
        return placeholder(other.meta)
    # A variable may change its dtype. Then the wider one holds for both values.
    is_narrower = _width(node.dtype) < _width(other.dtype)
    return in_dtype_of(node, other) if is_narrower and not other.stands_in_for(node.meta) else node


def in_dtype_of(node: Node, other: Node) -> Any:
    return converted(node, other.dtype) if isinstance(node.meta, TensorMeta) else node


def _width(dtype: DType) -> tuple[int, int]:
    return "buiVfc".index(dtype.kind), dtype.itemsize  # bfloat16 is of the kind V.


def emit_if(
    builder: Builder,
    condition: Any,
    then: PaddleBlock,
    pairs: Sequence[tuple[Node, Node | None]],
) -> list[Node]:
    """`pairs` has each result's value if the condition holds, and if not."""
    otherwise, firsts, seconds = PaddleBlock(), [], []
    for first, second in pairs:
        with builder.inside(otherwise):
            both_unset = first.is_unset and (second is None or second.is_unset)
            seconds.append(fitted(None if both_unset else second, first))
        with builder.inside(then):
            firsts.append(fitted(first, seconds[-1]))
    for block, values in ((then, firsts), (otherwise, seconds)):
        with builder.inside(block):
            builder.emit("cf.yield", values)
    metas = [join(first.meta, second.meta) for first, second in zip(firsts, seconds)]
    results = builder.emit("pd_op.if", [condition], metas, blocks=[then, otherwise])
    for result, first, second in zip(results, firsts, seconds):
        result.is_unset = first.is_unset and second.is_unset
        result.may_be_unset = all(x.is_unset or x.may_be_unset for x in (first, second))
    return results


def choose(builder: Builder, condition: Any, yes: Any, no: Any) -> Node:
    return emit_if(builder, condition, PaddleBlock(), [(yes, no)])[0]
