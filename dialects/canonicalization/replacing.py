"""When one value may stand for another, and the edits that keep an op's marks, names and place.

Equal data is not enough. A value may also stop a gradient, be freed, carry a name that a user
prunes by, or tell a pylayer by its identity what was saved.
"""

from collections.abc import Iterable, Iterator
from typing import cast

from xdsl.dialects.builtin import NameLoc
from xdsl.ir import Block, BlockArgument, Operation, OpResult, SSAValue
from xdsl.pattern_rewriter import PatternRewriter
from xdsl.traits import IsTerminator

from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.meta import compatible

from .. import pir
from ..marks import ABSENT, stops_gradient
from ..pd_op import TableOp
from ..types import is_differentiable, meta_of
from ..verification import is_freed


def may_forward(result: OpResult, source: SSAValue) -> bool:
    """Whether the uses of `result` may take `source`, which holds the same data."""
    return (
        result.type == source.type
        and not _cuts_gradient(result, source)
        and not (is_freed(result) or is_freed(source))
        and not _identity_counts(result, source)
    )


def may_skip(inner: OpResult, source: SSAValue) -> bool:
    """Whether one user of `inner` may work on `source`, from which that is computed."""
    # A name that stays must still cut off, and collect the gradient of, all that it did.
    keeps_name = inner.name_hint and not inner.has_one_use()
    return not (keeps_name or _cuts_gradient(inner, source) or is_freed(source))


def _cuts_gradient(result: SSAValue, source: SSAValue) -> bool:
    return stops_gradient(result) and is_differentiable(source.type) and not stops_gradient(source)


def _identity_counts(result: OpResult, source: SSAValue) -> bool:
    """A saved input or output keeps its history, but a copy of one does not. And in a backward,
    `absent` zeros stand for None, but a copy of them does not."""
    if not any(_hands_on(use.operation) for use in result.uses):
        return False
    if saves_around(result.op):
        return True
    is_copy = not isinstance(result.op, pir.IfOp)
    return is_copy and may_be_absent(source) and any(_layers_around(result.op, region=1))


def _hands_on(op: Operation) -> bool:
    return bool(op.regions) or isinstance(op, pir.TuplePushOp) or op.has_trait(IsTerminator)


def may_be_absent(value: SSAValue) -> bool:
    owner = value.owner
    return isinstance(owner, pir.IfOp) or ABSENT in getattr(owner, "attributes", ())


def saves_around(op: Operation) -> bool:
    """Whether the op stands in the forward of a layer that saves values."""
    inlets = (layer.inlet for layer in _layers_around(op, region=0))
    return any(inlet is not None and inlet.first_use for inlet in inlets)


def _layers_around(op: Operation, region: int) -> Iterator[pir.PyLayerOp]:
    while (parent := op.parent_op()) is not None:
        if isinstance(parent, pir.PyLayerOp) and op.parent_region() is parent.regions[region]:
            yield parent
        op = parent


def would_misname(result: OpResult, source: SSAValue) -> bool:
    """xDSL gives an unnamed value the name of the one that it replaces.

    That is wrong if the value has other uses, or is an argument, which is named by its position.
    """
    is_shared = isinstance(source, BlockArgument) or not source.has_one_use()
    return bool(result.name_hint) and not source.name_hint and is_shared


def forward(rewriter: PatternRewriter, op: Operation, source: SSAValue) -> bool:
    """Replace an op of one result by a value that exists, if that may stand for it."""
    if not may_forward(result := op.results[0], source):
        return False
    if would_misname(result, source):
        result.name_hint = None
    elif result.name_hint and not source.name_hint:
        # The location holds the name as it was written, where the hint lacks its suffix.
        is_alone = isinstance(source, OpResult) and len(source.op.results) == 1
        if is_alone and isinstance(op.location, NameLoc):
            owner = cast(Operation, source.owner)
            owner.location = NameLoc(op.location.desc, owner.location)
    rewriter.replace_all_uses_with(result, source)
    rewriter.erase(op)
    return True


def replace(rewriter: PatternRewriter, op: Operation, new: Operation) -> bool:
    new.attributes, new.location = dict(op.attributes), op.location
    for name in op.properties:
        new.attributes.pop(name, None)  # Braces may repeat an attribute of the old op.
    rewriter.replace(op, new)
    return True


def rebuild(rewriter: PatternRewriter, op: TableOp, kind: type[TableOp], *args: object) -> bool:
    """Replace the op by another of the table. Not if that shows that a run would fail here."""
    new = kind(*args, result_types=op.result_types)
    try:
        fits = all(
            map(compatible, *(map(meta_of, x) for x in (new.inferred_types(), op.result_types)))
        )
    except OpError:
        fits = False
    if not fits:
        new.drop_all_references()
    return fits and replace(rewriter, op, new)


def drop_taken_names(arriving: Iterable[Operation], block: Block) -> None:
    """Ops that leave a region for `block` must not take the names of its values."""
    named = [result for op in arriving for result in op.results if result.name_hint]
    if named:
        own = {*block.args, *(result for op in block.ops for result in op.results)}
        taken = {value.name_hint for value in own.difference(named)}
        for result in named:
            if result.name_hint in taken:
                result.name_hint = None
