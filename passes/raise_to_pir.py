"""Makes the program a module's body in our dialects, which is what the back ends and exports take.

```mlir
func.func @main(%x: f64) -> f64 {        %x = pd_op.data "x" : tensor<f64>
  %y = math.sin %x : f64           =>    %y = pd_op.sin(%x)
  func.return %y : f64                   pd_op.fetch "y" = %y
```
Calls are inlined, and of the other functions only those stay that recursion reaches. The ops that
stand in for MLIR's have their values, but not always their gradients, so `autodiff` comes first.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from xdsl.context import Context
from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp, StringAttr, UnitAttr
from xdsl.ir import Block, Operation, SSAValue
from xdsl.passes import ModulePass

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.calls import callee_of, calls_in, reached_from, references_to
from xdsl_pir.dialects.effects import UPSTREAM
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.marks import DEFAULTS_TO_ONES, LEGALIZED, STOP_GRADIENT, Role
from xdsl_pir.dialects.names import find_value
from xdsl_pir.dialects.types import has_foreign_elements, is_foreign, is_tensor, tensor_meta
from xdsl_pir.dialects.verification import is_ours
from xdsl_pir.dialects.walking import discard, used_by

from .eager_deletion import remove_frees
from .entry import Entry, FunctionEntry, copy_of, program_of
from .inline_calls import inline_calls
from .inline_pylayer import inline_pylayers, strip_backward
from .pd_op_to_kernel import lift
from .ports import with_ports
from .prune import remove_unneeded


@dataclass(frozen=True)
class RaiseToPir(ModulePass):
    name = "raise-to-pir"

    func: str | None = None

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        raise_to_pir(op, function=self.func)


def raise_to_pir(module: ModuleOp, keep: Sequence[str] = (), function: str | None = None) -> None:
    """The values named in `keep` become outputs too."""
    entry, body = program_of(module, function), module.body.block
    names = entry.names() if keep else {}
    kept = [pd_op.FetchOp(name, find_value(names, name)) for name in keep]
    is_function = isinstance(entry, FunctionEntry)
    if is_function:
        _open(entry, body)
    body.add_ops(kept)
    if not (is_function or any(map(_is_upstream, module.walk()))):
        return
    lift(module)
    remove_frees(module)
    for call in calls_in(module):
        if call.attributes.pop(STOP_GRADIENT, None) is not None:
            module.attributes[LEGALIZED] = UnitAttr()
    called = _with_calls_inlined(body)
    if any(_is_upstream(op) and not op.name.startswith("func.") for op in module.walk()):
        _translate(module, called)
    entry = Entry(module.body.block)
    if is_function:
        _expand_seeds(entry)
    remove_unneeded(entry, entry.inputs().values())


def raise_without_calls(module: ModuleOp, title: str) -> None:
    """For a target that has no functions."""
    raise_to_pir(module)
    for op in module.ops:
        for call in () if isinstance(op, func.FuncOp) else calls_in(op):
            raise error_at(call, f"{title} has no recursion, and {call.callee} calls itself")


def _is_upstream(op: Operation) -> bool:
    if isinstance(op, pd_op.DataOp):
        return is_foreign(op.value.type) or has_foreign_elements(op.value.type)
    return op.name.startswith(UPSTREAM)


def _open(entry: FunctionEntry, body: Block) -> None:
    """Put the function's ops in the place of all but the module's functions."""
    function = entry.function
    if references_to(function):
        copy_of(function, function.sym_name.data)
    ops = list(with_ports(entry).ops)
    for op in reversed(list(body.ops)):
        if op is function or not isinstance(op, func.FuncOp):
            discard(op)
    for op in ops:
        op.detach()
    body.add_ops(ops)


def _with_calls_inlined(body: Block) -> list[func.FuncOp]:
    """Gives the functions that are still called, and erases the others."""

    def program() -> list[Operation]:
        return [op for op in body.ops if not isinstance(op, func.FuncOp)]

    def reached() -> list[func.FuncOp]:
        return reached_from(*program())

    inline_calls(body, [call for op in program() for call in calls_in(op)])
    for function in reached():
        inline_calls(function)
    for op in list(body.walk(region_first=True)):
        _drop_foreign_backward(op)
    called = reached()
    for call in (call for root in (*program(), *called) for call in calls_in(root)):
        if callee_of(call) is None:
            raise error_at(call, f"cannot run: {call.callee} is only declared")
    for op in [op for op in body.ops if isinstance(op, func.FuncOp)]:
        if op in called:
            op.sym_visibility = StringAttr("private")
        else:
            discard(op)
    return called


def _drop_foreign_backward(op: Operation) -> None:
    """A backward need not run, and which scalars have a place in it would be lost."""
    if isinstance(op, pir.PyLayerOp):
        types = (type_ for each in op.walk() for type_ in (*each.operand_types, *each.result_types))
        if not all(map(is_ours, op.walk())) or any(map(is_foreign, types)):
            strip_backward(op)
    elif op.name.startswith("linalg.") and op.regions:
        inline_pylayers(op)


def _translate(module: ModuleOp, called: Sequence[func.FuncOp]) -> None:
    from .upstream.raising import raise_block  # MLIR's dialects take long to import.

    for function in called:
        FunctionEntry(function)  # It refuses several blocks.
    # All stay as they are until all are raised, for a rule may look into a callee.
    blocks = [(op, raise_block(op.body.block)) for op in (*called, module)]
    for function in called:
        function.detach()
    for op, raised in blocks:
        op.body.erase_block(0, safe_erase=False)
        op.body.add_block(raised)
    for function in called:
        function.update_function_type()
        remove_unneeded(FunctionEntry(function), function.args)
        module.body.block.insert_op_before(function, next(iter(module.ops)))
    module.attributes[LEGALIZED] = UnitAttr()


def _expand_seeds(entry: Entry) -> None:
    """A default has size 1 where its type has no size, so it must grow to its output's shape."""
    outputs, inputs, block = entry.outputs(), entry.inputs(), entry.block
    for name in entry.seeds():
        if not is_tensor((seed := inputs[name]).type) or tensor_meta(seed.type).is_static:
            continue
        port = cast(Operation, seed.owner)
        output = outputs.get(name.rpartition("@GRAD")[0], seed)
        early = _users_ahead_of(output, seed, block)
        if early is None:
            del port.attributes[DEFAULTS_TO_ONES]
            continue
        uses, last = (
            list(seed.uses),
            max(port, cast(Operation, output.owner), key=block.get_operation_index),
        )
        emitter = Emitter(block, last.next_op, Role.BACKWARD)
        grown = emitter.call("expand_as", (seed, output, ()), [seed.type]).results[0]
        for use in uses:
            use.operation.operands[use.index] = grown
        for op in early:
            op.detach()
            emitter.insert(op)


def _users_ahead_of(output: SSAValue, seed: SSAValue, block: Block) -> list[Operation] | None:
    """The ops that depend on the seed, as its sizes do. None if the output is among them."""
    dependent, found = {seed}, []
    for op in block.ops:
        if not dependent.isdisjoint(used_by(op)):
            dependent.update(op.results)
            found.append(op)
        if op is output.owner:
            break
    return None if output in dependent else found
