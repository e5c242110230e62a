"""Tells forward, backward and optimizer ops apart in a program that Paddle built."""

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Block, Operation

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.interfaces import blocks_that_run
from xdsl_pir.dialects.marks import ROLE, Role, role_of
from xdsl_pir.dialects.pd_op.boundary import InputOp
from xdsl_pir.dialects.walking import used_by

from .entry import Entry

_ORDER = list(Role)


def roles_of(entry: Entry) -> dict[Operation, Role]:
    """Each outermost op's role: its own mark, or the latest role among what it depends on.

    In a program without marks, `*_grad` ops, pops and the inputs that are named as an output's
    gradient start the backward. An op that is marked as forward in so many words stays there.
    """
    is_marked = any(ROLE in op.attributes for op in entry.block.ops)
    seeds = {name + suffix for name in entry.outputs() for suffix in ("_grad", "@GRAD")}
    roles: dict[Operation, Role] = {}
    arguments = set(entry.backward_inputs())
    for op in entry.block.ops:
        used = used_by(op)
        found = [role_of(op), *(roles.get(value.owner, Role.FORWARD) for value in used)]  # type: ignore[arg-type]
        found += [Role.BACKWARD] * (not arguments.isdisjoint(used))
        found.append(_by_content(op, is_marked))
        if not is_marked and isinstance(op, InputOp) and op.key.data in seeds:
            found.append(Role.BACKWARD)
        roles[op] = max(found, key=_ORDER.index)
    return roles


def keep_in_forward(block: Block) -> None:
    """Make all of a block its forward, also optimizer and `*_grad` ops, which suggest otherwise."""
    for op in block.walk(region_first=True):
        op.attributes.pop(ROLE, None)
        if _by_content(op, is_marked=True) != Role.FORWARD:
            op.attributes[ROLE] = StringAttr(Role.FORWARD.value)


def _by_content(op: Operation, is_marked: bool) -> Role:
    if ROLE in op.attributes and role_of(op) == Role.FORWARD:
        return Role.FORWARD
    if isinstance(op, pd_op.TableOp | pd_op.OpaqueOp):
        is_known = isinstance(op, pd_op.TableOp)
        if is_known and "optimizer" in op.definition.spec.traits:
            return Role.OPTIMIZE
        name = op.name if is_known else op.key.data
        return Role.BACKWARD if name.rstrip("_").endswith("_grad") else Role.FORWARD
    if isinstance(op, pir.TuplePopOp | pir.HasElementsOp) and not is_marked:
        return Role.BACKWARD
    blocks = blocks_that_run(op)
    nested = (_by_content(child, is_marked) for block in blocks for child in block.ops)
    return max(nested, key=_ORDER.index, default=Role.FORWARD)
