"""Lowers a program to a `func.func` of linalg, scf, arith, math and tensor ops, on fixed shapes.

```mlir
%x = pd_op.data "x"            func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
%y = pd_op.tanh(%x)      =>      %y = linalg.generic ins(%x) outs(%empty) { math.tanh }
pd_op.fetch "y" = %y             func.return %y
```
Each function that holds our ops is converted by itself. Other dialects' ops stay as they are.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects import func
from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, ModuleOp, StringAttr
from xdsl.ir import Block, Region
from xdsl.passes import ModulePass
from xdsl.traits import SymbolOpInterface

from xdsl_pir.dialects.calls import calls_in, reached_from, references_to, unused_symbol
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.names import as_hint
from xdsl_pir.dialects.types import HandleType, has_foreign_elements, is_foreign
from xdsl_pir.dialects.verification import is_ours
from xdsl_pir.dialects.walking import terminator_of
from xdsl_pir.dialects.weights import drop_unused_weights, weights_of
from xdsl_pir.ops.dtypes import Array

from ..entry import NAME, Entry, FunctionEntry, concerns_us, entry_of, program_of
from ..lowering.options import ExportOptions, parse_shapes, parse_values
from ..lowering.specialize import simplify, specialized_entry
from ..pd_op_to_kernel import lift
from ..raise_to_pir import raise_without_calls
from ..targets.linalg import TARGET
from .building import Conversion
from .in_place import convert_in_place


@dataclass(frozen=True)
class ConvertPirToLinalg(ModulePass):
    name = "convert-pir-to-linalg"

    shape: tuple[str, ...] = ()
    """Each as `"image=1,3,224,224"`."""
    fix: tuple[str, ...] = ()
    """Inputs that become constants, each as `"steps=5"`."""
    max_trips: int | None = None
    func: str | None = None

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        options = ExportOptions(parse_shapes(self.shape), parse_values(self.fix), self.max_trips)
        convert_to_linalg(op, options, self.func)


def convert_to_linalg(
    module: ModuleOp, options: ExportOptions, function: str | None = None
) -> None:
    is_asked = options.shapes or options.values or function
    if not (is_asked or any(map(is_ours, module.walk()))):
        return
    lift(module)
    entry = entry_of(module, function) if options.values else program_of(module, function)
    if not isinstance(entry, FunctionEntry):
        _convert_body(module, options)
        return
    weights = weights_of(module)
    for each in [op for op in module.ops if isinstance(op, func.FuncOp)]:
        is_program = each is entry.function
        if is_program or function is None or each in reached_from(entry.block):
            _convert_function(each, weights, options if is_program else ExportOptions())
    drop_unused_weights(module)


def _convert_function(
    function: func.FuncOp, weights: Mapping[str, Array], options: ExportOptions
) -> None:
    is_asked = options.shapes or options.values
    if not (is_asked or any(map(is_ours, function.walk()))):
        return
    simplify(entry := FunctionEntry(function))
    if _is_mixed(function):
        if is_asked:
            raise error_at(function, "shapes and values are for our dialects; raise-to-pir first")
        convert_in_place(function, weights)
        return
    lowered = specialized_entry(entry, weights, TARGET, options)
    old, seeds = function.function_type, entry.seeds()
    function.body.erase_block(0, safe_erase=False)
    function.body.add_block(Conversion(lowered).function_body())
    function.update_function_type()
    if function.function_type != old:
        function.arg_attrs = function.res_attrs = None
        if references_to(function):
            raise error_at(function, f"it is called, and cannot become {function.function_type}")
    ports, entry = Entry(lowered.body.block), FunctionEntry(function)
    values = (*entry.block.args, *entry.returns.operands)
    for name, value in reversed(list(zip((*ports.inputs(), *ports.outputs()), values))):
        value.name_hint = as_hint(name)
    if concerns_us(function):  # It lists its ports.
        entry.name_ports(ports.inputs(), ports.outputs(), seeds)


def _is_mixed(function: func.FuncOp) -> bool:
    """Whether our ops stand in other dialects' regions, or share stacks with their ops."""
    ours = [op for op in function.body.walk() if is_ours(op)]
    if any(op.parent_op() is not function and not is_ours(op.parent_op()) for op in ours):  # type: ignore[arg-type]
        return True
    if not all(map(is_ours, list(function.body.walk())[:-1])):
        values = (*function.args, *(x for op in function.body.walk() for x in op.results))
        return any(isinstance(x.type, HandleType) or has_foreign_elements(x.type) for x in values)
    return False


def _convert_body(module: ModuleOp, options: ExportOptions) -> None:
    """It becomes `@main`, beside the module's functions."""
    if calls_in(module) or any(
        is_foreign(x.type) for x in Entry(module.body.block).inputs().values()
    ):
        raise_without_calls(module, TARGET.title)
    others = [
        op for op in module.ops if op.has_trait(SymbolOpInterface, value_if_unregistered=False)
    ]
    name = unused_symbol(module.body.block, "main")
    for op in others:
        op.detach()
    simplify(entry := Entry(module.body.block))
    lowered = specialized_entry(entry, weights_of(module), TARGET, options)
    block, ports = Conversion(lowered).function_body(), Entry(lowered.body.block)
    new = func.FuncOp(name, (block.arg_types, terminator_of(block).operand_types), Region(block))
    for key, names in (("arg_attrs", ports.inputs()), ("res_attrs", ports.outputs())):
        new.properties[key] = ArrayAttr(DictionaryAttr({NAME: StringAttr(name)}) for name in names)
    module.body.erase_block(0, safe_erase=False)
    module.body.add_block(Block([*others, new]))
    weights_of(module).clear()
    module.attributes = {k: v for k, v in module.attributes.items() if not k.startswith("pir.")}
