"""The block that a pass treats as the program, with its named inputs and outputs.

That is a module's body, with `pd_op.data` and `pd_op.fetch`, or a `func.func` in someone
else's module, whose arguments go by their SSA names and whose results by those of the values
returned.
"""

from __future__ import annotations

from collections.abc import Collection

from xdsl.dialects import func
from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, ModuleOp
from xdsl.ir import Attribute, Block, SSAValue

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.marks import Role
from xdsl_pir.dialects.names import as_hint, named_values
from xdsl_pir.dialects.pd_op.boundary import InputOp, OutputOp
from xdsl_pir.dialects.verification import is_ours
from xdsl_pir.ops.errors import PirError


class Entry:
    """A module's body."""

    def __init__(self, block: Block) -> None:
        self.block = block

    def inputs(self) -> dict[str, SSAValue]:
        return {op.key.data: op.value for op in self.block.ops if isinstance(op, InputOp)}

    def outputs(self) -> dict[str, SSAValue]:
        return {op.key.data: op.value for op in self.block.ops if isinstance(op, OutputOp)}

    def parameters(self) -> list[pir.ParameterOp]:
        return [op for op in self.block.walk() if isinstance(op, pir.ParameterOp)]

    def emitter(self, role: Role = Role.FORWARD) -> Emitter:
        """Emits after all that the program computes."""
        return Emitter(self.block, role=role)

    def add_input(self, name: str, type_: Attribute, emitter: Emitter) -> SSAValue:
        value = emitter.insert(pd_op.DataOp(name, type_)).value
        value.name_hint = as_hint(name)
        return value

    def add_output(self, name: str, value: SSAValue, role: Role = Role.FORWARD) -> None:
        self.emitter(role).insert(pd_op.FetchOp(name, value))

    def drop_outputs(self, names: Collection[str]) -> None:
        for op in list(self.block.ops):
            if isinstance(op, OutputOp) and op.key.data in names:
                self.block.erase_op(op)

    def drop_inputs(self, values: Collection[SSAValue]) -> None:
        """Remove unused arguments from a function. A module's inputs are ops like any other."""


class _Function(Entry):
    def __init__(self, function: func.FuncOp, returns: func.ReturnOp) -> None:
        super().__init__(function.body.block)
        self.function = function
        self.returns = returns

    def inputs(self) -> dict[str, SSAValue]:
        return dict(list(named_values(self.block).items())[: len(self.block.args)])

    def outputs(self) -> dict[str, SSAValue]:
        names = {value: name for name, value in named_values(self.block).items()}
        outputs: dict[str, SSAValue] = {}
        for index, value in enumerate(self.returns.operands):
            outputs[names[value] if names[value] not in outputs else f"result{index}"] = value
        return outputs

    def emitter(self, role: Role = Role.FORWARD) -> Emitter:
        return Emitter(self.block, self.returns, role)

    def add_input(self, name: str, type_: Attribute, emitter: Emitter) -> SSAValue:
        argument = self.block.insert_arg(type_, len(self.block.args))
        argument.name_hint = as_hint(name)
        self._renew_signature("arg_attrs", [*range(argument.index), None])
        return argument

    def add_output(self, name: str, value: SSAValue, role: Role = Role.FORWARD) -> None:
        value.name_hint = value.name_hint or as_hint(name)
        earlier = range(len(self.returns.operands))
        self.returns.operands = [*self.returns.operands, value]
        self._renew_signature("res_attrs", [*earlier, None])

    def drop_outputs(self, names: Collection[str]) -> None:
        kept = [index for index, name in enumerate(self.outputs()) if name not in names]
        self.returns.operands = [self.returns.operands[index] for index in kept]
        self._renew_signature("res_attrs", [*kept])

    def drop_inputs(self, values: Collection[SSAValue]) -> None:
        kept = [argument.index for argument in self.block.args if argument not in values]
        for argument in reversed(self.block.args):
            if argument in values:
                self.block.erase_arg(argument)
        self._renew_signature("arg_attrs", [*kept])

    def _renew_signature(self, attributes: str, origins: list[int | None]) -> None:
        self.function.update_function_type()
        if isinstance(old := self.function.properties.get(attributes), ArrayAttr):
            empty = DictionaryAttr({})
            renewed = (empty if index is None else old.data[index] for index in origins)
            self.function.properties[attributes] = ArrayAttr(renewed)


def entry_of(module: ModuleOp, function: str | None = None) -> Entry:
    """The named function; else the module's body if it holds our ops; else the obvious function."""
    functions = {
        op.sym_name.data: op for op in module.ops if isinstance(op, func.FuncOp) and op.body.blocks
    }
    if function is None:
        if not functions or any(map(is_ours, module.ops)):
            return Entry(module.body.block)
        ours = [name for name, op in functions.items() if any(map(is_ours, op.walk()))]
        candidates = ours or list(functions)
        if len(candidates) > 1:
            raise PirError(f"say which function with func=NAME: {', '.join(candidates)}")
        function = candidates[0]
    if function not in functions:
        raise PirError(f"there is no function {function!r}; there are: {', '.join(functions)}")
    chosen = functions[function]
    returns = chosen.body.blocks[0].last_op
    if len(chosen.body.blocks) != 1 or not isinstance(returns, func.ReturnOp):
        raise PirError(f"the function {function!r} must be one block that ends in func.return")
    for call in module.walk():
        if isinstance(call, func.CallOp) and call.callee.string_value() == function:
            raise PirError(f"the signature of {function!r} cannot change: the module calls it")
    return _Function(chosen, returns)
