"""Runs a program whose loops have growing tensors, with `pad-loops` and a capacity that fits.

Work on a padded tensor costs its capacity, so that follows the runs. One that overflows is repeated
on numpy, which measures it. One that needs far less has a smaller capacity tried first next time.
"""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.dialects.types import is_tensor, tensor_meta
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.meta import DYNAMIC, Shape
from xdsl_pir.passes.native.primitives import settle_shapes
from xdsl_pir.passes.padding import changing_loops, pad_loops

from ..executable import LoweredExecutable, Options
from ..placement import Placement
from ..scope import Data, Run
from .pipeline import compile_module

_LEAST_CAPACITY = 64
_MOST_UNUSED = 4
"""A capacity is too large if it is so many times what a run needed."""


class _Compiled(NamedTuple):
    run: Run | None
    placement: Placement
    loops: int = 0
    """So many were padded. The largest size in each follows the program's own results."""


class _Sizes(threading.local):
    first: dict[Operation, list[Shape]]
    largest: int


class PaddedProgram:
    def __init__(self, module: ModuleOp, options: Options) -> None:
        """The module's shapes are settled."""
        self._module, self._options = module, options
        self._lock, self._sizes = threading.RLock(), _Sizes()
        self._compiled: dict[int, _Compiled] = {}
        """By capacity. Under 0 is the program without padding."""
        self._least = max(_LEAST_CAPACITY, _power_of_two(2 * _largest_start(module)))
        self._first = self._least
        self.placement = self._at(self._first).placement

    def __call__(self, arguments: Sequence[Data]) -> list[Data]:
        capacity = first = self._first
        for capacity in (first, *sorted(n for n in list(self._compiled) if n > first > 0)):
            run, self.placement, loops = self._at(capacity)
            if not loops:
                return run(arguments) if run else self._measured(arguments)[0]
            assert run is not None
            with suppress(PirError):
                results = run(arguments)
                needed = _power_of_two(max(self._least, *map(int, results[-loops:])))  # type: ignore[arg-type]
                self._first = needed if needed * _MOST_UNUSED <= capacity else capacity
                return results[:-loops]
        results, largest = self._measured(arguments)
        # If the sizes did fit, the loop does something that padding cannot follow.
        self._first = _power_of_two(largest) if largest > capacity else 0
        self.placement = self._at(self._first).placement
        return results

    def _at(self, capacity: int) -> _Compiled:
        with self._lock:
            if capacity not in self._compiled:
                with collector_paused():
                    module = self._module.clone()
                    loops = pad_loops(module, capacity) if capacity else 0
                    self._compiled[capacity] = _Compiled(
                        *compile_module(module, self._options), loops
                    )
            return self._compiled[capacity]

    @cached_property
    def _reference(self) -> Run:
        options = replace(self._options, watch=self._note_sizes)
        with self._lock:
            return LoweredExecutable("numpy", self._module.clone(), options)

    def _measured(self, arguments: Sequence[Data]) -> tuple[list[Data], int]:
        """The results, and the largest of the sizes that changed from trip to trip."""
        self._sizes.first, self._sizes.largest = {}, 0
        return self._reference(arguments), self._sizes.largest

    def _note_sizes(self, op: Operation, results: list[Data]) -> None:
        shapes, seen = [getattr(result, "shape", ()) for result in results], self._sizes
        if (first := seen.first.setdefault(op, shapes)) != shapes:
            pairs = (pair for old, new in zip(first, shapes) for pair in zip(old, new))
            seen.largest = max([seen.largest, *(max(pair) for pair in pairs if len({*pair}) > 1)])


def padded_program(module: ModuleOp, options: Options) -> PaddedProgram | None:
    """None if no loop has an open shape."""
    settle_shapes(module)
    return PaddedProgram(module, options) if changing_loops(module) else None


def _power_of_two(least: int) -> int:
    return 1 << (least - 1).bit_length()


def _largest_start(module: ModuleOp) -> int:
    """Of the sizes that a loop's values start with, and that then change."""
    pairs = (
        (tensor_meta(start.type).dims or (), tensor_meta(result.type).dims or ())
        for op in module.walk()
        if isinstance(op, pir.WhileOp)
        for start, result in zip(op.initial, op.results)
        if is_tensor(start.type) and is_tensor(result.type)
    )
    return max((m for pair in pairs for m, n in zip(*pair) if n == DYNAMIC), default=0)
