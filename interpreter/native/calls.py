"""Calls a compiled function: makes its results, and lends it an arena and its stacks."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence

import numpy as np

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.kernel_regions import NativeOp
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.pir.stacks import held_by, users_of
from xdsl_pir.dialects.types import is_tensor, tensor_meta
from xdsl_pir.ops.errors import OpError
from xdsl_pir.passes.native.codegen.functions import Signature, Status

from ..scope import Data, Run
from .compiler import Library
from .memory import Arena, Results
from .stacks import ByteArrayLayout, PackedStack
from .threads import NO_POOL, started_pool

_PROTOTYPE = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_void_p, ctypes.c_void_p)
_MOST_KEPT_STACK_BYTES = 16 << 20


def _no_array() -> None:
    return None


def bind(signatures: dict[NativeOp, Signature], library: Library) -> dict[NativeOp, Run]:
    arrays = Results()
    return {op: _Function(op, signature, library, arrays) for op, signature in signatures.items()}


class _Function:
    def __init__(
        self, op: NativeOp, signature: Signature, library: Library, arrays: Results
    ) -> None:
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
                ByteArrayLayout(held_by(each.stack)),
                arguments.index(each.source) if each.source in arguments else None,  # type: ignore[arg-type]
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

    def __call__(self, operands: Sequence[Data]) -> list[Data]:
        results: list[Data] = [make() for make in self._makers]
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
            status = self._entry([*operands, *results, *stacks], arena.address, pool)
            if status == Status.UNFIT:
                operands = [
                    np.require(data, requirements=("C", "A", "E")) if is_tensor else data
                    for data, is_tensor in zip(operands, self._is_tensor)
                ]
                status = self._entry([*operands, *results, *stacks], arena.address, pool)
        finally:
            arena.lock.release()
        if self._private_stacks:
            kept = {index: stacks[index] for index in self._private_stacks}
            if sum(map(len, kept.values())) <= _MOST_KEPT_STACK_BYTES:
                self._spare_stacks.update(kept)
        if status:
            raise OpError("compiled code refused its data")
        return results
