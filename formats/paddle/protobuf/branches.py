"""Joins the values that a variable may have. Each needs a type, and all need the same dtype."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from xdsl_pir.ops.lib.sizes import converted
from xdsl_pir.ops.meta import ArrayMeta, Meta, TensorMeta, join

from ..tree import PaddleBlock
from .builder import Builder, Node, placeholder


def fitted(node: Node | None, other: Node, declared: Meta = None) -> Any:
    """The value, or a stand-in for it, in a type that can be joined with that of `other`."""
    if node is None or (node.is_unset and not other.is_unset):
        return placeholder(other.meta)
    if isinstance(node.meta, ArrayMeta) or node.dtype == other.dtype or other.is_unset:
        return node
    # A variable may change its dtype. Then the declared one holds for both.
    return converted(node, declared.dtype) if isinstance(declared, TensorMeta) else node


def emit_if(
    builder: Builder,
    condition: Any,
    then: PaddleBlock,
    pairs: Sequence[tuple[Node, Node | None, Meta]],
) -> list[Node]:
    """`pairs` has each result's value if the condition holds, if not, and its declared type."""
    otherwise, firsts, seconds = PaddleBlock(), [], []
    for first, second, declared in pairs:
        with builder.inside(otherwise):
            both_unset = first.is_unset and (second is None or second.is_unset)
            seconds.append(fitted(None if both_unset else second, first, declared))
        with builder.inside(then):
            firsts.append(fitted(first, seconds[-1], declared))
    for block, values in ((then, firsts), (otherwise, seconds)):
        with builder.inside(block):
            builder.emit("cf.yield", values)
    metas = [join(first.meta, second.meta) for first, second in zip(firsts, seconds)]
    results = builder.emit("pd_op.if", [condition], metas, blocks=[then, otherwise])
    for result, first, second in zip(results, firsts, seconds):
        result.is_unset = first.is_unset and second.is_unset
    return results


def choose(builder: Builder, condition: Any, yes: Any, no: Any, declared: Meta = None) -> Node:
    return emit_if(builder, condition, PaddleBlock(), [(yes, no, declared)])[0]
