"""`static.Program`: a recording that stays open, so that ops can be added to it at any time."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block as IrBlock
from xdsl.ir import Operation as IrOperation
from xdsl.ir import SSAValue

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.locations import label_of
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.dialects.signature import mark_retyping_updates
from xdsl_pir.dialects.walking import blocks_of, home_of
from xdsl_pir.ops.errors import OpError
from xdsl_pir.passes.entry import Entry
from xdsl_pir.passes.prune_backward import prune_backward

from ..core.tensor import Tensor
from ..jit.origins import is_users
from ..jit.python_recorder import PythonRecorder
from ..nn.parameter import Parameter

_PADDLE_DIALECTS = {
    **dict.fromkeys(("pylayer", "if", "while"), "pd_op"),
    **dict.fromkeys(("parameter", "combine", "split", "slice"), "builtin"),
    **dict.fromkeys(("yield", "stack_create", "tuple_push", "tuple_pop", "has_elements"), "cf"),
}


class StaticRecorder(PythonRecorder):
    is_static_mode = True

    def __init__(self, program: Program) -> None:
        super().__init__(keeps_backwards=True)
        self.program = program
        self.copies: dict[SSAValue, SSAValue] = {}
        """In a clone, what each value of the programs that it was cloned from became."""

    def visible(self, value: SSAValue) -> SSAValue:
        return super().visible(self.copies.get(value, value))

    def shape(self, tensor: Tensor) -> list[Any]:
        """To the user's own code a dynamic size is -1, as in Paddle. Ours computes with it."""
        return list(tensor._meta.shape) if is_users(sys._getframe(2)) else super().shape(tensor)

    def data(self, tensor: Tensor, use: str) -> Any:
        return super().data(tensor, use) if tensor._data is None else tensor._data


@dataclass(frozen=True)
class Operation:
    _op: IrOperation
    _recorder: StaticRecorder

    def name(self) -> str:
        """Paddle's name for the op."""
        dialect, _, short = (label := label_of(self._op)).partition(".")
        return f"{_PADDLE_DIALECTS.get(short, dialect)}.{short}" if dialect == "pir" else label

    def results(self) -> list[Tensor]:
        return [self._recorder.tensor(value, False) for value in self._op.results]

    def result(self, index: int) -> Tensor:
        return self.results()[index]

    def num_results(self) -> int:
        return len(self._op.results)

    def attrs(self) -> dict[str, Any]:
        if not isinstance(op := self._op, OpCall):
            return {}
        named = zip(op.definition.spec.args, op.arguments())
        return {arg.name: value for arg, value in named if not isinstance(value, SSAValue)}

    def blocks(self) -> list[Block]:
        return [Block(block, self._recorder) for block in blocks_of(self._op)]


@dataclass(frozen=True)
class Block:
    _block: IrBlock
    _recorder: StaticRecorder

    @property
    def ops(self) -> list[Operation]:
        return [Operation(op, self._recorder) for op in self._block.ops]

    def all_parameters(self) -> list[Tensor]:
        return self._recorder.program.all_parameters()


class Program:
    def __init__(self) -> None:
        self._recorder = StaticRecorder(self)

    @property
    def module(self) -> ModuleOp:
        return self._recorder.module

    def global_block(self) -> Block:
        return Block(self.module.body.block, self._recorder)

    def all_parameters(self) -> list[Tensor]:
        return [t for t in self._recorder.externals.values() if isinstance(t, Parameter)]

    def _value_of(self, given: Tensor | str) -> SSAValue:
        recorder = self._recorder
        if isinstance(given, str):
            named = {tensor.name: tensor for tensor in recorder.inputs} | recorder.externals
            outputs = Entry(self.module.body.block).outputs()
            if given not in outputs and given not in named:
                raise OpError(f"the program has no value named {given!r}")
            return outputs.get(given) or self._value_of(named[given])
        if not isinstance(given, Tensor):
            raise TypeError(f"expected a value of the program, not {type(given).__name__}")
        own: SSAValue = recorder.state_of(given)[0].ssa
        if home_of(value := recorder.copies.get(own, own)) is not self.module.body.block:
            raise OpError("the value is not in this program: it is another's, or was pruned")
        return value

    def clone(self, for_test: bool = False) -> Program:
        """A copy that shares the weights. `for_test` drops the backward and the updates."""
        clone = Program()
        own, theirs = self._recorder, clone._recorder
        mapping: dict[SSAValue, SSAValue] = {}
        block = clone.module.body.block
        block.add_ops([op.clone(mapping) for op in self.module.ops])
        earlier = {old: mapping[new] for old, new in own.copies.items() if new in mapping}
        theirs.copies = mapping | earlier
        theirs.adopt(own, mapping, keeps_changes=not for_test)
        if for_test:
            # Any forward value may be fetched, so none may be pruned as dead.
            fetchable = [value for op in block.ops for value in op.results if _is_users(value)]
            prune_backward(Entry(block), test=True, keep=fetchable)
        return clone

    def _closed(
        self, fetches: Sequence[Tensor | str], *, updates: bool
    ) -> tuple[ModuleOp, dict[SSAValue, SSAValue]]:
        """A module that gives the fetches, and what each value of this program is in it."""
        values = [self._value_of(fetch) for fetch in fetches]
        mapping: dict[SSAValue, SSAValue] = {}
        module = self.module.clone(mapping)
        entry = Entry(module.body.block)
        entry.drop_outputs(entry.outputs())
        for index, value in enumerate(values):
            entry.add_output(f"fetch_name_{index}", mapping[value])
        for name, tensor in self._recorder.changed_externals().items() if updates else ():
            entry.block.add_op(pir.UpdateOp(name, mapping[self._value_of(tensor)]))
        mark_retyping_updates(entry.block)
        return module, mapping

    def __str__(self) -> str:
        return str(self.module)


def _is_users(value: SSAValue) -> bool:
    """False for what autodiff added to the forward."""
    is_added = isinstance(value.owner, pir.PyLayerOp | pir.WhileOp) and value.name_hint
    is_shape = isinstance(value.owner, pd_op.op_class("hollow"))
    return not (is_added or is_shape or isinstance(value.owner, pir.StackCreateOp))
