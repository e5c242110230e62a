"""Outputs for a program that has no fetch, as `print(main_program)` and `static.save` give it."""

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, OpResult
from xdsl.rewriter import Rewriter

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.marks import Role
from xdsl_pir.dialects.names import named_values
from xdsl_pir.dialects.pd_op.generated import FullLikeOp
from xdsl_pir.dialects.types import is_data, is_none
from xdsl_pir.dialects.walking import ancestor_in
from xdsl_pir.passes.entry import Entry
from xdsl_pir.passes.roles import roles_of

_OUTPUT_PREFIX = "output_"
"""Before there was `shadow_output`, `to_static` stored its results as parameters of such names."""


def fetch_unused(module: ModuleOp) -> None:
    """Unless it has outputs, the values that it computes and never uses become those."""
    block = module.body.block
    if any(isinstance(op, pd_op.FetchOp) for op in block.ops):
        return
    read = {op.key.data for op in block.ops if isinstance(op, pir.ParameterOp)}
    stored = [
        op
        for op in block.ops
        if isinstance(op, pir.UpdateOp)
        and op.key.data.startswith(_OUTPUT_PREFIX)
        and op.key.data not in read
    ]
    for op in stored:
        Rewriter.replace_op(op, pd_op.FetchOp(op.key.data, op.value))
    if not stored:
        roles = roles_of(Entry(block))
        forward = {op for op, role in roles.items() if role is Role.FORWARD}
        unused = {result for op in block.ops for result in _unused_results(op, forward)}
        names = {value: name for name, value in named_values(block).items() if value in unused}
        block.add_ops(pd_op.FetchOp(name, value) for value, name in names.items())


def _is_used(value: OpResult, forward: set[Operation]) -> bool:
    """A loss is read only by the backward, and for its shape by the seed of that."""
    if value.op not in forward or _is_seed(value.op, forward):
        return value.first_use is not None
    block = value.op.parent
    assert block is not None
    users = (ancestor_in(block, use.operation) for use in value.uses)
    return any(user in forward and not _is_seed(user, forward) for user in users)


def _is_seed(op: Operation, forward: set[Operation]) -> bool:
    users = {use.operation for result in op.results for use in result.uses}
    is_fill = isinstance(op, FullLikeOp) or not op.operands
    return (
        is_fill and bool(users) and all(x.parent is op.parent and x not in forward for x in users)
    )


def _unused_results(op: Operation, forward: set[Operation]) -> list[OpResult]:
    """An input or a constant that is left over is no result, and nor is an op's by-product."""
    unused = [result for result in op.results if not _is_used(result, forward)]
    results = [x for x in unused if is_data(x.type) and not is_none(x.type)]
    if not isinstance(op, pd_op.TableOp):
        return results if op.operands else []
    spec = op.definition.spec
    if (
        not op.operands
        or "optimizer" in spec.traits
        or (len(unused) < len(op.results) and not spec.forward)
    ):
        return []
    changed = {output for _, output in spec.inplace} - {spec.outputs[0].name}
    wanted = [not (each.intermediate or each.name in changed) for each in spec.outputs]
    return [result for result in results if wanted[result.index]]
