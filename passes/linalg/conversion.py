"""Lowers a program to a `func.func` of linalg, scf, arith, math and tensor ops, on fixed shapes.

```mlir
%x = pd_op.data "x"            func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
%y = pd_op.tanh(%x)      =>      %y = linalg.generic ins(%x) outs(%empty) { math.tanh }
pd_op.fetch "y" = %y             func.return %y
```
In a function of someone else's module, the ops of other dialects stay as they are.
"""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects import func
from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, ModuleOp, StringAttr
from xdsl.ir import Block, Region
from xdsl.passes import ModulePass
from xdsl.rewriter import Rewriter

from xdsl_pir.dialects.weights import weights_of

from ..entry import NAME, Entry, entry_of
from ..lowering.options import ExportOptions, parse_shapes, parse_values
from ..lowering.specialize import simplify, specialized_entry
from ..pd_op_to_kernel import lift
from ..targets.linalg import TARGET
from .building import Conversion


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
    lift(module)
    simplify(entry := entry_of(module, function))
    lowered = specialized_entry(entry, weights_of(module), TARGET, options)
    block, ports = Conversion(lowered).function_body(), Entry(lowered.body.block)
    assert block.last_op is not None
    old = entry.block.parent_op()
    new = func.FuncOp("main", (block.arg_types, block.last_op.operand_types), Region(block))
    if isinstance(old, func.FuncOp):
        signature = {"function_type": new.function_type}
        kept = {k: v for k, v in old.properties.items() if k not in ("arg_attrs", "res_attrs")}
        is_alike = old.function_type == new.function_type
        new.properties = (old.properties if is_alike else kept) | signature
        new.attributes = old.attributes
        Rewriter.replace_op(old, new)
        return
    for key, names in (("arg_attrs", ports.inputs()), ("res_attrs", ports.outputs())):
        new.properties[key] = ArrayAttr(DictionaryAttr({NAME: StringAttr(name)}) for name in names)
    module.body.erase_block(0, safe_erase=False)
    module.body.add_block(Block([new]))
    module.attributes.clear()
    weights_of(module).clear()
