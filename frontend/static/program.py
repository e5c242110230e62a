"""`static.Program`: a recording that stays open, so that ops can be added to it at any time."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block as IrBlock
from xdsl.ir import Operation as IrOperation
from xdsl.ir import SSAValue

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.locations import label_of
from xdsl_pir.dialects.marks import stops_gradient
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.dialects.signature import mark_retyping_updates
from xdsl_pir.dialects.types import is_tensor, tensor_meta
from xdsl_pir.dialects.walking import blocks_of, home_of
from xdsl_pir.formats.paddle.versions import mark_version, version_of
from xdsl_pir.formats.ports import parameters_of
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import OpError, did_you_mean
from xdsl_pir.ops.lib.checks import require_choice
from xdsl_pir.ops.spec import RANDOM_STATE
from xdsl_pir.passes.entry import Entry
from xdsl_pir.passes.liveness import Liveness
from xdsl_pir.passes.prune import remove_unneeded
from xdsl_pir.passes.prune_backward import prune_backward

from .._lacking import RefusesUnknownNames
from ..core import nest
from ..core.names import unique_name
from ..core.state import state
from ..core.tensor import Tensor
from ..framework.dtype import DTypeLike
from ..jit.origins import is_users
from ..jit.python_recorder import PythonRecorder
from ..nn.parameter import Parameter
from .input_spec import InputSpec
from .scope import GOES_BY_NAME, Scope, fitting, global_scope, register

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

    def parameter_of(self, tensor: Tensor) -> pir.ParameterOp:
        is_new, op = id(tensor) not in self._parameters, super().parameter_of(tensor)
        if is_new:
            register(op.key.data, tensor)
        return op

    def add_parameter(self, parameter: Tensor) -> Tensor:
        """It belongs to the program even before any use. As in Paddle, a name is one weight."""
        if (
            same := self.externals.get(parameter.name)
        ) is not None and same._meta == parameter._meta:
            return same
        vars(parameter)[GOES_BY_NAME] = True
        self.parameter_of(parameter)
        return parameter

    def shape(self, tensor: Tensor) -> list[Any]:
        """To the user's own code a dynamic size is -1, as in Paddle. Ours computes with it."""
        return list(tensor._meta.shape) if is_users(sys._getframe(2)) else super().shape(tensor)

    def data(self, tensor: Tensor, use: str) -> Any:
        return super().data(tensor, use) if tensor._data is None else tensor._data


@dataclass(frozen=True)
class Operation(RefusesUnknownNames):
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
class Block(RefusesUnknownNames):
    _block: IrBlock
    _recorder: StaticRecorder

    @property
    def ops(self) -> list[Operation]:
        return [Operation(op, self._recorder) for op in self._block.ops]

    def all_parameters(self) -> list[Tensor]:
        return self._recorder.program.all_parameters()

    @property
    def program(self) -> Program:
        return self._recorder.program

    def create_var(
        self, name: str | None = None, dtype: DTypeLike = None, shape: Sequence[int] = ()
    ) -> Tensor:
        """A variable without a value, such as the `out` of `py_func`. It may also be fed."""
        return self._recorder.input(name or unique_name("var"), InputSpec(shape, dtype)._meta, True)

    def var(self, name: str) -> Tensor:
        """An input or a weight, by name."""
        return self.program._named(name)


class Program(RefusesUnknownNames):
    """The ops that static mode has recorded, with their inputs and weights."""

    def __init__(self) -> None:
        self._recorder = StaticRecorder(self)
        self._mains: WeakKeyDictionary[Program, None] = WeakKeyDictionary()
        """The programs whose startup program this is, in the order of their building."""
        self._serialized: bytes | None = None
        """What it was deserialized from, for as long as it has no weights."""

    @property
    def module(self) -> ModuleOp:
        return self._recorder.module

    def global_block(self) -> Block:
        """The outermost block."""
        return Block(self.module.body.block, self._recorder)

    def current_block(self) -> Block:
        """The block to which ops are being added."""
        return Block(self._recorder.open_blocks()[-1], self._recorder)

    @property
    def blocks(self) -> list[Block]:
        """The outermost block, and then those of all branches, loops and layers."""
        return [Block(each, self._recorder) for op in self.module.walk() for each in blocks_of(op)]

    @property
    def num_blocks(self) -> int:
        return len(self.blocks)

    def num_ops(self) -> int:
        """How many ops the outermost block has."""
        return len(self.module.body.block.ops)

    def list_vars(self) -> list[Tensor]:
        """The values of the outermost block. An input or a weight comes as itself."""
        recorder = self._recorder
        return [
            self._named(op.key.data)
            if isinstance(op, pd_op.DataOp | pir.ParameterOp)
            else recorder.tensor(value, stops_gradient(value))
            for op in self.module.ops
            for value in op.results
            if is_tensor(value.type)
        ]

    def state_dict(self, mode: str = "all", scope: Scope | None = None) -> dict[str, Tensor]:
        """By name: with "param" the weights, with "opt" the other state, or "all"."""
        require_choice("mode", mode, ("all", "param", "opt"))
        return {
            name: (scope or global_scope())._read(tensor)
            for name, tensor in self._recorder.externals.items()
            if name != RANDOM_STATE and mode in ("all", "param" if tensor.persistable else "opt")
        }

    def set_state_dict(self, state_dict: Mapping[str, Any], scope: Scope | None = None) -> None:
        """Give the weights these values, by name. A name that the program lacks gets a warning.

        What Python sets and the program only reads, such as a learning rate, stays as it is.
        """
        externals, changed = self._recorder.externals, self._recorder.changed_externals()
        if unknown := [name for name in state_dict if name not in externals]:
            warnings.warn(f"the program has no weight {', '.join(unknown)}", stacklevel=2)
        arrays = {
            name: value._data if isinstance(value, Tensor) else value
            for name, value in state_dict.items()
            if name in changed or (name in externals and externals[name].persistable)
        }
        values = {name: fitting(externals[name], array) for name, array in arrays.items()}
        for name, value in values.items():
            (scope or global_scope())._write(externals[name], value)

    def _weights(self) -> dict[str, Array]:
        return {name: tensor._data for name, tensor in self.state_dict().items()}

    def _named(self, name: str) -> Tensor:
        named = {tensor.name: tensor for tensor in self._recorder.inputs} | self._recorder.externals
        if name not in named:
            raise OpError(f"the program has no value named {name!r}{did_you_mean(name, named)}")
        return named[name]

    def all_parameters(self) -> list[Tensor]:
        """The parameters, trainable or not."""
        return [t for t in self._recorder.externals.values() if isinstance(t, Parameter)]

    def _value_of(self, given: Tensor | str) -> SSAValue:
        recorder = self._recorder
        if isinstance(given, str):
            outputs = Entry(self.module.body.block).outputs()
            return outputs.get(given) or self._value_of(self._named(given))
        if not isinstance(given, Tensor):
            raise TypeError(f"expected a value of the program, not {type(given).__name__}")
        own: SSAValue = recorder.state_of(given)[0].ssa
        if home_of(value := recorder.copies.get(own, own)) is not self.module.body.block:
            raise OpError("the value is not in this program: it is another's, or was pruned")
        return value

    def clone(self, for_test: bool = False) -> Program:
        """A copy that shares the weights. `for_test` drops the backward and the updates."""
        clone = Program()
        own, theirs, clone._serialized = self._recorder, clone._recorder, self._serialized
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

    def _closed_for(
        self,
        fetches: Sequence[Tensor | str],
        feeds: Sequence[Tensor] = (),
        changing: Collection[int] = (),
    ) -> tuple[ModuleOp, dict[SSAValue, SSAValue]]:
        """As `_closed`, with only the updates of the weights whose identities are in `changing`.

        State that is not trained, and is read on the way to those or the fetches, changes too.
        """
        module, mapping = self._closed(fetches, updates=True)
        entry = Entry(block := module.body.block)
        for tensor in feeds:
            if not isinstance(
                (value := mapping[own := self._value_of(tensor)]).owner, pd_op.DataOp
            ):
                mapping[own] = entry.add_input(
                    tensor.name, value.type, Emitter(block, block.first_op)
                )
                value.replace_all_uses_with(mapping[own])
        weights, live = self._recorder.externals, Liveness(block)
        live.require(entry.outputs().values())
        sources = parameters_of(module)
        idle = {op.key.data: op for op in block.ops if isinstance(op, pir.UpdateOp)}
        while needed := [
            name
            for name in idle
            if id(weights[name]) in changing
            or (weights[name].stop_gradient and sources[name].value in live)
        ]:
            live.require(idle.pop(name).value for name in needed)
        for op in idle.values():
            block.erase_op(op)
        return module, mapping

    def _prune(self, targets: Tensor | Sequence[Tensor]) -> Program:
        """Drop, in place, the ops that the targets do not need. Gives the program."""
        return self._prune_with_input((), targets)

    def _prune_with_input(
        self, feeded_vars: Tensor | Sequence[Tensor], targets: Tensor | Sequence[Tensor]
    ) -> Program:
        """As `_prune`. The values in `feeded_vars` become inputs, under their names."""
        module, mapping = self._closed_for(nest.as_list(targets), nest.as_list(feeded_vars))
        entry, old = Entry(module.body.block), self._recorder
        remove_unneeded(entry, [op.value for op in module.ops if isinstance(op, pd_op.DataOp)])
        entry.drop_outputs(entry.outputs())
        self._recorder = opened(module, old.externals, old.copies, mapping)[0]._recorder
        self._recorder.program = self
        if state.recorder is old:
            state.recorder = self._recorder
        return self

    def __str__(self) -> str:
        return str(self.module)


def opened(
    module: ModuleOp,
    weights: Mapping[str, Tensor],
    earlier: Mapping[SSAValue, SSAValue] = {},
    cloned: Mapping[SSAValue, SSAValue] = {},
) -> tuple[Program, dict[Any, Any]]:
    """A static program with the module's ops, and what each of the module's values became.

    If the module is a clone of a program's, `cloned` maps that one's values, and `earlier` are its
    `copies`. The new program then knows all those values.
    """
    program, mapping = Program(), {}
    recorder = program._recorder
    mark_version(program.module, version_of(module))
    for op in module.ops:
        if isinstance(op, pir.ParameterOp):
            mapping[op.value] = recorder.parameter_of(weights[op.key.data]).value
        elif isinstance(op, pd_op.DataOp):
            fed = recorder.input(op.key.data, tensor_meta(op.value.type), stops=True)
            mapping[op.value] = recorder.value_of(fed)
        elif isinstance(op, pir.UpdateOp):
            recorder.rebind(weights[op.key.data], mapping[op.value], True)
        else:
            program.module.body.block.add_op(op.clone(mapping))
    for old, own in ({value: value for value in cloned} | dict(earlier)).items():
        if (new := mapping.get(cloned.get(own))) is not None:
            recorder.copies[old] = new
    return program, mapping


def _is_users(value: SSAValue) -> bool:
    """False for what autodiff added to the forward."""
    is_added = isinstance(value.owner, pir.PyLayerOp | pir.WhileOp) and value.name_hint
    is_shape = isinstance(value.owner, pd_op.op_class("hollow"))
    return not (is_added or is_shape or isinstance(value.owner, pir.StackCreateOp))
