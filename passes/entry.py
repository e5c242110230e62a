"""The block that a pass treats as the program, with its named inputs and outputs.

That is a module's body, with `pd_op.data` and `pd_op.fetch`, or a `func.func`. A function's
arguments go by their SSA names, and its results by those of the values returned. An SSA name cannot
spell `x@GRAD`, and does not outlive folding, so a pass that adds a port lists all their names:
```mlir
func.func @main(%x: f64, %y_GRAD: f64) -> (f64, f64) attributes {
  pir.inputs = ["x", "y@GRAD"], pir.outputs = ["y", "x@GRAD"], pir.seeds = ["y@GRAD"]}
```
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence

from xdsl.dialects import func
from xdsl.dialects.builtin import (
    ArrayAttr,
    DictionaryAttr,
    ModuleOp,
    StringAttr,
    SymbolRefAttr,
    UnitAttr,
)
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.calls import is_private, reached_from, references_to, unused_symbol
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.marks import DEFAULTS_TO_ONES, Role
from xdsl_pir.dialects.names import as_hint, named_values
from xdsl_pir.dialects.pd_op.boundary import InputOp, OutputOp
from xdsl_pir.dialects.verification import is_ours
from xdsl_pir.ops.errors import PirError

NAME = "pir.name"
"""In an export to MLIR, the attribute that names an argument or a result."""
_INPUTS, _OUTPUTS, _SEEDS = "pir.inputs", "pir.outputs", "pir.seeds"
_GRADIENT = re.compile(r".*@GRAD\d*", re.DOTALL)


class Entry:
    """A module's body."""

    def __init__(self, block: Block) -> None:
        self.block = block

    def inputs(self) -> dict[str, SSAValue]:
        return {op.key.data: op.value for op in self.block.ops if isinstance(op, InputOp)}

    def outputs(self) -> dict[str, SSAValue]:
        return {op.key.data: op.value for op in self.block.ops if isinstance(op, OutputOp)}

    def names(self) -> dict[str, SSAValue]:
        """Every value that a user may name."""
        return named_values(self.block)

    def seeds(self) -> list[str]:
        """The inputs that are ones unless they are fed."""
        ports = (op for op in self.block.ops if isinstance(op, InputOp))
        return [op.key.data for op in ports if DEFAULTS_TO_ONES in op.attributes]

    def is_gradient(self, output: str) -> bool:
        """Whether `autodiff` added this result to a function. A port has a role instead."""
        return False

    def backward_inputs(self) -> list[SSAValue]:
        """The arguments that `autodiff` added to a function."""
        return []

    def parameters(self) -> list[pir.ParameterOp]:
        return [op for op in self.block.walk() if isinstance(op, pir.ParameterOp)]

    def emitter(self, role: Role = Role.FORWARD) -> Emitter:
        """Emits after all that the program computes."""
        return Emitter(self.block, role=role)

    def add_input(self, name: str, type_: Attribute, emitter: Emitter) -> SSAValue:
        value = emitter.insert(pd_op.DataOp(name, type_)).value
        value.name_hint = as_hint(name)
        return value

    def add_seed(self, name: str, type_: Attribute, emitter: Emitter) -> SSAValue:
        value = self.add_input(name, type_, emitter)
        assert isinstance(value.owner, Operation)
        value.owner.attributes[DEFAULTS_TO_ONES] = UnitAttr()
        return value

    def add_output(self, name: str, value: SSAValue, role: Role = Role.FORWARD) -> None:
        self.emitter(role).insert(pd_op.FetchOp(name, value))

    def drop_outputs(self, names: Collection[str]) -> None:
        for op in list(self.block.ops):
            if isinstance(op, OutputOp) and op.key.data in names:
                self.block.erase_op(op)

    def drop_inputs(self, values: Collection[SSAValue]) -> None:
        """Remove unused arguments from a function. A module's inputs are ops like any other."""


class FunctionEntry(Entry):
    def __init__(self, function: func.FuncOp) -> None:
        returns = function.body.blocks[0].last_op
        if len(function.body.blocks) != 1 or not isinstance(returns, func.ReturnOp):
            name = function.sym_name.data
            raise PirError(f"the function {name!r} must be one block that ends in func.return")
        super().__init__(function.body.block)
        self.function = function
        self.returns = returns

    def inputs(self) -> dict[str, SSAValue]:
        arguments = self.block.args
        names = self._listed(_INPUTS, self.function.arg_attrs, len(arguments))
        return dict(zip(names or named_values(self.block), arguments))

    def outputs(self) -> dict[str, SSAValue]:
        values = self.returns.operands
        if listed := self._listed(_OUTPUTS, self.function.res_attrs, len(values)):
            return dict(zip(listed, values))
        names = {value: name for name, value in named_values(self.block).items()}
        outputs: dict[str, SSAValue] = {}
        for index, value in enumerate(values):
            outputs[names[value] if names[value] not in outputs else f"result{index}"] = value
        return outputs

    def names(self) -> dict[str, SSAValue]:
        return named_values(self.block) | self.outputs() | self.inputs()

    def seeds(self) -> list[str]:
        listed = _strings(self.function.attributes.get(_SEEDS))
        return [name for name in self.inputs() if name in listed]

    def is_gradient(self, output: str) -> bool:
        return _OUTPUTS in self.function.attributes and bool(_GRADIENT.fullmatch(output))

    def backward_inputs(self) -> list[SSAValue]:
        is_listed = _INPUTS in self.function.attributes
        return [x for name, x in self.inputs().items() if is_listed and _GRADIENT.fullmatch(name)]

    def name_ports(
        self, inputs: Iterable[str], outputs: Iterable[str], seeds: Iterable[str]
    ) -> None:
        for key, names in ((_INPUTS, inputs), (_OUTPUTS, outputs), (_SEEDS, seeds)):
            self._list(key, names)

    def emitter(self, role: Role = Role.FORWARD) -> Emitter:
        return Emitter(self.block, self.returns, role)

    def add_input(self, name: str, type_: Attribute, emitter: Emitter) -> SSAValue:
        earlier = [*self.inputs()]
        argument = self.block.insert_arg(type_, len(earlier))
        argument.name_hint = as_hint(name)
        self._list(_INPUTS, [*earlier, name])
        self._renew_signature("arg_attrs", [*range(len(earlier)), None])
        return argument

    def add_seed(self, name: str, type_: Attribute, emitter: Emitter) -> SSAValue:
        self._list(_OUTPUTS, self.outputs())
        self._list(_SEEDS, [*self.seeds(), name])
        return self.add_input(name, type_, emitter)

    def add_output(self, name: str, value: SSAValue, role: Role = Role.FORWARD) -> None:
        earlier = [*self.outputs()]
        value.name_hint = value.name_hint or as_hint(name)
        self.returns.operands = [*self.returns.operands, value]
        self._list(_OUTPUTS, [*earlier, name])
        self._renew_signature("res_attrs", [*range(len(earlier)), None])

    def drop_outputs(self, names: Collection[str]) -> None:
        kept = {index: name for index, name in enumerate(self.outputs()) if name not in names}
        self.returns.operands = [self.returns.operands[index] for index in kept]
        if _OUTPUTS in self.function.attributes:
            self._list(_OUTPUTS, kept.values())
        self._renew_signature("res_attrs", [*kept])

    def drop_inputs(self, values: Collection[SSAValue]) -> None:
        kept = {i: name for i, (name, x) in enumerate(self.inputs().items()) if x not in values}
        for argument in reversed(self.block.args):
            if argument in values:
                self.block.erase_arg(argument)
        if _INPUTS in self.function.attributes:
            self._list(_INPUTS, kept.values())
            self._list(_SEEDS, self.seeds())
        self._renew_signature("arg_attrs", [*kept])

    def _listed(self, key: str, ports: Iterable[DictionaryAttr] | None, count: int) -> list[str]:
        """Nothing if the names do not fit, as after someone else changed the signature."""
        names = _strings(self.function.attributes.get(key))
        names = names or _strings(ArrayAttr(port.data.get(NAME, port) for port in ports or ()))
        return names if len(set(names)) == len(names) == count else []

    def _list(self, key: str, names: Iterable[str]) -> None:
        self.function.attributes[key] = listed = ArrayAttr(map(StringAttr, names))
        if not listed.data:
            del self.function.attributes[key]

    def _renew_signature(self, attributes: str, origins: Sequence[int | None]) -> None:
        self.function.update_function_type()
        if isinstance(old := self.function.properties.get(attributes), ArrayAttr):
            empty = DictionaryAttr({})
            renewed = (empty if index is None else old.data[index] for index in origins)
            self.function.properties[attributes] = ArrayAttr(renewed)


def _strings(listed: Attribute | None) -> list[str]:
    items = listed.data if isinstance(listed, ArrayAttr) else ()
    return [item.data for item in items if isinstance(item, StringAttr)]


def program_of(module: ModuleOp, function: str | None = None) -> Entry:
    """The named function. Else the module's body if it has ports, `@main`, or the one function
    that is public. Failing those, whichever one holds our ops."""
    functions = {
        op.sym_name.data: op for op in module.ops if isinstance(op, func.FuncOp) and op.body.blocks
    }
    if function is None:
        has_ports = any(isinstance(op, InputOp | OutputOp | pir.UpdateOp) for op in module.ops)
        if has_ports or not functions:
            return Entry(module.body.block)
        public = [name for name, op in functions.items() if not is_private(op)]
        ours = [name for name, op in functions.items() if any(map(is_ours, op.walk()))]
        choices = ["main"] if "main" in functions else [], public, ours, [*functions]
        function = next((names[0] for names in choices if len(names) == 1), None)
        if function is None:
            raise PirError(f"say which function with func=NAME: {', '.join(public or functions)}")
    if function not in functions:
        raise PirError(f"there is no function {function!r}; there are: {', '.join(functions)}")
    return FunctionEntry(functions[function])


def concerns_us(root: Operation) -> bool:
    """Whether it holds an op or a mark of ours. Unasked, a pass changes nothing else."""
    return any(is_ours(op) or _OUTPUTS in op.attributes for op in root.walk())


def our_regions(module: ModuleOp) -> list[Region]:
    """The module's body if the program is there, and else those of the ops that concern us."""
    if any(map(is_ours, module.ops)):
        return [module.body]
    return [region for op in module.ops if concerns_us(op) for region in op.regions]


def entry_of(module: ModuleOp, function: str | None = None, hint: str = "") -> Entry:
    """As `program_of`, for a pass that may change the signature."""
    entry = program_of(module, function)
    if isinstance(entry, FunctionEntry) and (users := references_to(chosen := entry.function)):
        own, name = reached_from(chosen), chosen.sym_name.data
        if not all(isinstance(op, func.CallOp) and _is_in(op, own) for op in users):
            raise PirError(f"the signature of {name!r} cannot change: the module calls it{hint}")
        # It calls only itself. Those calls go to a private copy, which keeps the signature.
        copy = copy_of(chosen, unused_symbol(module.body.block, f"{name}.recursion"))
        copy.sym_visibility = StringAttr("private")
        for call in references_to(chosen):
            call.properties["callee"] = SymbolRefAttr(copy.sym_name)
    return entry


def _is_in(op: Operation, functions: Iterable[func.FuncOp]) -> bool:
    return any(function.is_ancestor(op) for function in functions)


def copy_of(function: func.FuncOp, name: str) -> func.FuncOp:
    """A copy that stands after it."""
    assert function.parent is not None
    (copy := function.clone()).sym_name = StringAttr(name)
    function.parent.insert_op_after(copy, function)
    return copy
