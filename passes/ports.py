"""Turns a function into a block with `pd_op.data` and `pd_op.fetch`, and back.

Most of what follows autodiff, from `split-training` to the back ends, is written for that form.
"""

from xdsl.dialects import func
from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, UnitAttr
from xdsl.ir import Block, BlockArgument

from xdsl_pir.dialects import pd_op
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.marks import DEFAULTS_TO_ONES, SAVED, Role
from xdsl_pir.dialects.pd_op.boundary import InputOp, OutputOp
from xdsl_pir.dialects.types import HandleType
from xdsl_pir.dialects.walking import discard

from .entry import FunctionEntry

PortAttributes = tuple[dict[str, DictionaryAttr], dict[str, DictionaryAttr]]
"""Those of a function's arguments, and of its results, by name."""


def with_ports(entry: FunctionEntry) -> Block:
    """Take the function's body out of it."""
    inputs, outputs, seeds, block = entry.inputs(), entry.outputs(), entry.seeds(), entry.block
    later = entry.backward_inputs()
    start = Emitter(block, block.first_op)
    start.location = entry.function.location
    for name, argument in inputs.items():
        start.role = Role.BACKWARD if argument in later else Role.FORWARD
        port = start.insert(pd_op.DataOp(name, argument.type))
        port.attributes.update({DEFAULTS_TO_ONES: UnitAttr()} if name in seeds else {})
        port.value.name_hint = argument.name_hint
        argument.replace_all_uses_with(port.value)
        assert isinstance(argument, BlockArgument)
        block.erase_arg(argument)
    end = Emitter.ahead_of(entry.returns)
    for name, value in zip(outputs, entry.returns.operands):
        end.role = Role.BACKWARD if entry.is_gradient(name) else Role.FORWARD
        port = end.insert(pd_op.FetchOp(name, value))
        port.attributes.update({SAVED: UnitAttr()} if isinstance(value.type, HandleType) else {})
    discard(entry.returns)
    return entry.function.body.detach_block(block)


def without_ports(block: Block, function: func.FuncOp, attributes: PortAttributes) -> None:
    """Make the block the body of a function that has none."""
    inputs = [op for op in block.ops if isinstance(op, InputOp)]
    outputs = [op for op in block.ops if isinstance(op, OutputOp)]
    block.add_op(func.ReturnOp(*(op.value for op in outputs)))
    for op in inputs:
        argument = block.insert_arg(op.value.type, len(block.args))
        argument.name_hint = op.value.name_hint
        op.value.replace_all_uses_with(argument)
    for op in (*inputs, *outputs):
        discard(op)
    function.body.add_block(block)
    function.update_function_type()
    names = [[op.key.data for op in ports] for ports in (inputs, outputs)]
    seeds = [op.key.data for op in inputs if DEFAULTS_TO_ONES in op.attributes]
    FunctionEntry(function).name_ports(names[0], names[1], seeds)
    for key, ports, old in zip(("arg_attrs", "res_attrs"), names, attributes):
        if function.properties.pop(key, None) is not None:
            function.properties[key] = ArrayAttr(old.get(x, DictionaryAttr({})) for x in ports)


def port_attributes(entry: FunctionEntry) -> PortAttributes:
    arguments, results = entry.function.arg_attrs or (), entry.function.res_attrs or ()
    return dict(zip(entry.inputs(), arguments)), dict(zip(entry.outputs(), results))
