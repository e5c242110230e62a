"""Calls a compiled function: makes its results, and lends it an arena and its stacks."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.meta import Shape, TensorMeta
from xdsl_pir.passes.native.codegen.status import Status

from ..scope import Data, Run
from .compiler import Library
from .memory import Arena, Results
from .stacks import PackedStack
from .threads import NO_POOL, started_pool
from .variant import Function

_PROTOTYPE = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_void_p, ctypes.c_void_p)
_MOST_KEPT_STACK_BYTES = 16 << 20


def _no_array() -> None:
    return None


def _size(reference: int, operands: Sequence[Data]) -> int:
    return reference if reference >= 0 else int(operands[-1][~reference])


def bind(functions: Sequence[Function], library: Library) -> list[Run]:
    arrays = Results.shared()
    return [_Function(each, library, arrays) for each in functions]


class _Function:
    def __init__(self, function: Function, library: Library, arrays: Results) -> None:
        self._library, self._entry = library, _PROTOTYPE(library[function.symbol])
        self._arena_bytes, self._local_bytes = function.arena_bytes, function.local_bytes
        self._is_tensor, self._stacks = function.is_tensor, function.stacks
        self._uses_threads = function.uses_threads
        self._arena: Arena | None = None
        self._was_called = False
        self._makers: list[Callable[[], Data]] = [_no_array] * len(function.results)
        self._open: list[tuple[int, Sequence[int], Callable[[Shape], Array]]] = []
        """The results whose shapes come from the table of sizes, which is the last operand."""
        self._donations = function.donations
        for index, result in enumerate(function.results):
            if index in dict(function.donations):
                continue
            if result is not None and min(result.shape, default=0) < 0:
                self._open.append((index, result.shape, partial(arrays.of_any_size, result.dtype)))
            elif result is not None:
                self._makers[index] = arrays.maker(TensorMeta(tuple(result.shape), result.dtype))
        self._private_stacks = [at for at, each in enumerate(self._stacks) if each.layout is None]
        self._spare_stacks: dict[int, bytearray] = {}
        """Each private stack's memory, for the next call. Only one thread can pop it."""

    def __call__(self, operands: Sequence[Data]) -> list[Data]:
        results: list[Data] = [make() for make in self._makers]
        for index, shape, make in self._open:
            results[index] = make(tuple([_size(each, operands) for each in shape]))
        for index, donor in self._donations:
            data = operands[donor]
            is_fit = type(data) is np.ndarray and data.flags.carray
            results[index] = data if is_fit else np.empty(data.shape, data.dtype)
        stacks = []
        for layout, source, result, is_pushed_on in self._stacks:
            if layout is not None and layout.size < 0:
                layout = layout.with_sizes(partial(_size, operands=operands))
            if layout is not None and source is not None:
                data = layout.pack(operands[source])
                stacks.append(data.copy() if is_pushed_on or result is not None else data)
            else:
                stacks.append(self._spare_stacks.pop(len(stacks), bytearray()))
            if layout is not None and result is not None:
                results[result] = PackedStack(layout, stacks[-1])
        pool, threads = started_pool() if self._uses_threads else NO_POOL
        size = _size(self._arena_bytes, operands) + threads * _size(self._local_bytes, operands)
        arena = Arena.locked(size)
        try:
            # A function that is called only once holds on to nothing.
            is_kept = self._was_called and (arena.size <= 2 * size or self._arena_bytes < 0)
            self._arena, self._was_called = arena if is_kept else None, True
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
