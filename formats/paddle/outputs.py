"""Outputs for a program that has no fetch, as `print(main_program)` and `static.save` give it."""

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, OpResult
from xdsl.rewriter import Rewriter

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.names import named_values
from xdsl_pir.dialects.types import is_data, is_none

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
        unused = {result for op in block.ops for result in _unused_results(op)}
        names = {value: name for name, value in named_values(block).items() if value in unused}
        block.add_ops(pd_op.FetchOp(name, value) for value, name in names.items())


def _unused_results(op: Operation) -> list[OpResult]:
    """An input or a constant that is left over is no result, and nor is an op's by-product."""
    results = [x for x in op.results if not x.first_use and is_data(x.type) and not is_none(x.type)]
    if not isinstance(op, pd_op.TableOp):
        return results if op.operands else []
    spec = op.definition.spec
    if not op.operands or (any(x.first_use for x in op.results) and not spec.forward):
        return []
    changed = {output for _, output in spec.inplace} - {spec.outputs[0].name}
    wanted = [not (each.intermediate or each.name in changed) for each in spec.outputs]
    return [result for result in results if wanted[result.index]]
