"""The instruction that calls a compiled function."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation
from xdsl.irdl import traits_def
from xdsl.rewriter import Rewriter
from xdsl.traits import NoMemoryEffect

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.kernel_regions import NativeOp
from xdsl_pir.dialects.pd_op.boundary import DenseOp, InputOp, OutputOp
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.pir.stacks import held_by, users_of
from xdsl_pir.dialects.types import is_tensor, tensor_meta
from xdsl_pir.ops.errors import OpError
from xdsl_pir.passes.native.kinds import Kind, kind_of
from xdsl_pir.passes.native.tensors import name_of

from ..executable import sinks_of, sources_of
from ..instructions import Builder, Instruction, instruction
from ..scope import Scope
from .functions import Signature, Status
from .memory import Arena, Results
from .stacks import PackedStack, TupleLayout
from .threads import NO_POOL, started_pool

_PROTOTYPE = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_void_p, ctypes.c_void_p)
_MOST_LABELLED_OPS = 4
_MOST_KEPT_STACK_BYTES = 16 << 20
_WITHOUT_WORK = DenseOp | pir.NoneOp | InputOp | OutputOp | pir.UpdateOp


class CompiledOp(Operation):
    """Stands for a `pd_kernel.native` once that has its machine code."""

    name = "pd_kernel.compiled"
    traits = traits_def(NoMemoryEffect())
    label: str
    function: Callable[[list[Any]], list[Any]]


def replace_by_calls(signatures: dict[NativeOp, Signature], library: Any, labelled: bool) -> None:
    arrays = Results()
    for op, signature in signatures.items():
        call = CompiledOp.create(
            operands=op.operands, result_types=op.result_types, location=op.location
        )
        call.function = _Function(op, signature, library, arrays)
        call.label = _label(op) if labelled else op.name
        Rewriter.replace_op(op, call, safe_erase=False)


def _label(op: NativeOp) -> str:
    working = (x for x in op.walk() if kind_of(x) not in (None, Kind.CONSTANT, Kind.VIEW))
    names = list(dict.fromkeys(map(name_of, working)))
    shown = names[:_MOST_LABELLED_OPS] + ["..."] * (len(names) > _MOST_LABELLED_OPS)
    return f"fused({', '.join(shown)})"


@instruction.register
def _call(op: CompiledOp, builder: Builder) -> Instruction:
    function = op.function
    operands, results = builder.layout.slots(op.operands), builder.layout.slots(op.results)

    def run(scope: Scope) -> None:
        for slot, data in zip(results, function([scope[slot] for slot in operands])):
            scope[slot] = data

    return run


class SingleCall:
    """Runs a module that is one compiled function, without the cost of an instruction list."""

    def __init__(self, module: ModuleOp, call: CompiledOp) -> None:
        constants = [op for op in module.ops if isinstance(op, DenseOp | pir.NoneOp)]
        self._constants = [op.array if isinstance(op, DenseOp) else None for op in constants]
        values = [*(op.value for op in (*sources_of(module), *constants)), *call.results]
        position = {value: index for index, value in enumerate(values)}
        self._operands = [position[value] for value in call.operands]
        self._sinks = [position[op.value] for op in sinks_of(module)]
        self._function = call.function

    @classmethod
    def of(cls, module: ModuleOp) -> SingleCall | None:
        rest = [op for op in module.ops if not isinstance(op, _WITHOUT_WORK)]
        return cls(module, rest[0]) if len(rest) == 1 and isinstance(rest[0], CompiledOp) else None

    def __call__(self, arguments: Sequence[Any]) -> list[Any]:
        values = [*arguments, *self._constants]
        values += self._function([values[index] for index in self._operands])
        return [values[index] for index in self._sinks]


def _no_array() -> None:
    return None


class _Function:
    def __init__(self, op: NativeOp, signature: Signature, library: Any, arrays: Results) -> None:
        self._library, self._entry = library, _PROTOTYPE(library[signature.symbol])
        self._arena_bytes, self._uses_threads = signature.arena_bytes, signature.uses_threads
        self._local_bytes = signature.local_bytes
        self._arena: Arena | None = None
        self._is_tensor = [is_tensor(type_) for type_ in op.operand_types]
        self._makers = [
            arrays.maker(tensor_meta(type_)) if is_tensor(type_) else _no_array
            for type_ in op.result_types
        ]
        arguments, results = list(op.body.block.args), list(yielded(op.body.block))
        self._stacks = [
            (
                TupleLayout(held_by(each.stack)),
                None if each.source is None else arguments.index(each.source),  # type: ignore[arg-type]
                results.index(each.stack) if each.stack in results else None,
                any(isinstance(user, pir.TuplePushOp) for user in users_of(each.stack)),
            )
            for each in signature.stacks
        ]
        self._private_stacks = [
            index for index, (_, *ports, _) in enumerate(self._stacks) if ports == [None, None]
        ]
        self._spare_stacks: dict[int, bytearray] = {}
        """Each private stack's memory, for the next call. Only one thread can pop it."""

    def __call__(self, operands: list[Any]) -> list[Any]:
        results: list[Any] = [make() for make in self._makers]
        stacks = []
        for layout, source, result, is_pushed_on in self._stacks:
            if source is not None:
                data = layout.pack(operands[source])
                stacks.append(data.copy() if is_pushed_on or result is not None else data)
            else:
                stacks.append(self._spare_stacks.pop(len(stacks), bytearray()))
            if result is not None:
                results[result] = PackedStack(layout, stacks[-1])
        pool, threads = started_pool() if self._uses_threads else NO_POOL
        arena = Arena.locked(size := self._arena_bytes + threads * self._local_bytes)
        try:
            self._arena = arena if arena.size <= 2 * size else None
            status = self._entry(operands + results + stacks, arena.address, pool)
            if status == Status.UNFIT:
                operands = [
                    np.require(data, requirements=("C", "A", "E")) if is_tensor else data
                    for data, is_tensor in zip(operands, self._is_tensor)
                ]
                status = self._entry(operands + results + stacks, arena.address, pool)
        finally:
            arena.lock.release()
        if self._private_stacks:
            kept = {index: stacks[index] for index in self._private_stacks}
            if sum(map(len, kept.values())) <= _MOST_KEPT_STACK_BYTES:
                self._spare_stacks.update(kept)
        if status:
            raise OpError("compiled code refused its data")
        return results
