"""What the verifiers share, and the check that xDSL leaves out: definitions precede uses."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NoReturn

from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.irdl import IRDLOperation
from xdsl.traits import OpTrait
from xdsl.utils.exceptions import VerifyException

from .locations import error_at, label_of
from .marks import fault_in_marks
from .signature import clashes_in
from .types import fits


class OpVerifyError(VerifyException):
    def __init__(self, op: Operation, cause: str) -> None:
        super().__init__(f"{label_of(op)}: {cause}")
        self.op = op


def refuse(op: Operation, cause: str) -> NoReturn:
    raise OpVerifyError(op, cause)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def check_types(
    op: Operation,
    given: Sequence[Attribute],
    given_noun: str,
    expected: Sequence[Attribute],
    expected_noun: str,
    accepts: Callable[[Attribute, Attribute], bool] = fits,
) -> None:
    if len(given) != len(expected):
        refuse(op, f"{count(len(given), given_noun)} for {count(len(expected), expected_noun)}")
    for index, (found, wanted) in enumerate(zip(given, expected)):
        if not accepts(found, wanted):
            refuse(op, f"{given_noun} {index} is {found}, but {expected_noun} {index} is {wanted}")


class Frees(OpTrait):
    """The op ends the life of its operands."""


def is_freed(value: SSAValue) -> bool:
    return any(use.operation.has_trait(Frees, value_if_unregistered=False) for use in value.uses)


class DefinedBeforeUse(OpTrait):
    """Carried by all our ops. The last of them in an outermost block checks that whole block."""

    def verify(self, op: Operation) -> None:
        if op.attributes and isinstance(op, IRDLOperation):
            _check_braces(op)
        check_in_place(op)


def check_in_place(op: Operation) -> None:
    """What holds for every op of ours: its marks, and its relations to the others."""
    is_marked = op.attributes and not getattr(op, "has_foreign_attributes", False)
    if is_marked and (cause := fault_in_marks(op)):
        refuse(op, cause)
    following = op.next_op
    while following is not None:
        if is_ours(following):
            return
        following = following.next_op
    parent = op.parent_op()
    if op.parent is not None and not (parent and is_ours(parent)):
        _check_order(op.parent, op.parent, set(), set())
        for culprit, cause in clashes_in(op.parent):
            refuse(culprit, cause)


def _check_braces(op: IRDLOperation) -> None:
    """Nothing reads a property from the braces, so it must not seem to be set there."""
    if getattr(op, "has_foreign_attributes", False):
        return
    for name in op.attributes.keys() & op.get_irdl_definition().properties.keys():
        if op.attributes[name] != op.properties.get(name):
            refuse(op, f"'{name}' is the op's own, and has no effect in braces")


def _check_order(root: Block, block: Block, defined: set[SSAValue], freed: set[SSAValue]) -> None:
    local: list[SSAValue] = list(block.args)
    defined.update(local)
    for op in block.ops:
        for index, operand in enumerate(op.operands):
            if operand in freed:
                refuse(op, f"operand {index}{_named(operand)} is used after it was freed")
            if operand not in defined and root.is_ancestor(operand.owner):
                refuse(op, f"operand {index}{_named(operand)} is used before its definition")
        freed_inside: set[SSAValue] = set()
        for region in op.regions:
            if len(region.blocks) == 1:
                # Regions are alternatives: what one frees, the next may still use.
                log = _FreeLog(freed)
                _check_order(root, region.block, defined, log)
                freed_inside |= log
        freed |= freed_inside
        if op.has_trait(Frees, value_if_unregistered=False):
            for operand in op.operands:
                if operand in freed:
                    refuse(op, f"frees a value{_named(operand)} twice")
                freed.add(operand)
        local += op.results
        defined.update(op.results)
    defined.difference_update(local)


class _FreeLog(set[SSAValue]):
    """The values freed in a region, seen on top of those freed before it."""

    def __init__(self, earlier: set[SSAValue]) -> None:
        super().__init__()
        self.earlier = earlier

    def __contains__(self, value: object) -> bool:
        return super().__contains__(value) or value in self.earlier


def _named(value: SSAValue) -> str:
    return f" (%{value.name_hint})" if value.name_hint else ""


def verify(root: Operation) -> None:
    """Like `root.verify()`, but a fault is a `PirError` that names the op and its place."""
    for op in root.walk(region_first=True):
        try:
            op.verify(verify_nested_ops=False)
        except VerifyException as error:
            raise error_at(getattr(error, "op", op), error) from None


def is_ours(op: Operation) -> bool:
    return op.name.startswith(("pir.", "pd_op.", "pd_kernel."))
