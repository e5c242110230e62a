"""Calls a compiled function: makes its results, and lends it an arena and its stacks."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence

import numpy as np
from xdsl.ir import SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.kernel_regions import NativeOp
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.pir.stacks import held_by, users_of
from xdsl_pir.dialects.types import is_tensor, tensor_meta
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.meta import Shape, TensorMeta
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


def _size(reference: int, operands: Sequence[Data]) -> int:
    return reference if reference >= 0 else int(operands[-1][~reference])


def bind(signatures: dict[NativeOp, Signature], library: Library) -> dict[NativeOp, Run]:
    arrays = Results()
    return {op: _Function(op, signature, library, arrays) for op, signature in signatures.items()}


def _layout_of(op: pir.StackCreateOp, ports: list[SSAValue]) -> ByteArrayLayout:
    layout = ByteArrayLayout(held_by(op.stack))
    if op.source in ports or op.stack in ports:
        layout.pin_sizes()
    return layout


class _Function:
    def __init__(
        self, op: NativeOp, signature: Signature, library: Library, arrays: Results
    ) -> None:
        self._library, self._entry = library, _PROTOTYPE(library[signature.symbol])
        self._arena_bytes, self._uses_threads = signature.arena_bytes, signature.uses_threads
        self._local_bytes = signature.local_bytes
        self._arena: Arena | None = None
        self._is_tensor = [is_tensor(type_) for type_ in op.operand_types]
        self._makers: list[Callable[[], Data]] = [_no_array] * len(op.results)
        self._open: list[tuple[int, list[int], Callable[[Shape], Array]]] = []
        """The results whose shapes come from the table of sizes, which is the last operand."""
        for index, (type_, shape) in enumerate(zip(op.result_types, signature.result_shapes)):
            if shape is not None and min(shape, default=0) < 0:
                self._open.append((index, shape, arrays.open_maker(tensor_meta(type_).dtype)))
            elif shape is not None:
                meta = TensorMeta(tuple(shape), tensor_meta(type_).dtype)
                self._makers[index] = arrays.maker(meta)
        arguments, results = list(op.body.block.args), list(yielded(op.body.block))
        self._stacks = [
            (
                _layout_of(each, [*arguments, *results]),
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
        for index, shape, make in self._open:
            results[index] = make(tuple([_size(each, operands) for each in shape]))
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
        size = _size(self._arena_bytes, operands) + threads * _size(self._local_bytes, operands)
        arena = Arena.locked(size)
        try:
            self._arena = arena if arena.size <= 2 * size or self._arena_bytes < 0 else None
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
