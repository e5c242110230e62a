"""Runs a program whose loops have growing tensors, with `pad-loops` and a capacity that fits.

Work on a padded tensor costs its capacity, so that follows the runs. One that overflows is repeated
on numpy, which measures it. One that needs far less has a smaller capacity tried first next time.
"""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.meta import Shape

from ..options import Options
from ..placement import PlacedOp
from ..scope import Data, Run
from .linking import Linker
from .subject import Subject
from .variant import Shapes, Variant

_LEAST_CAPACITY = 64
_MOST_UNUSED = 4
"""A capacity is too large if it is so many times what a run needed."""


class _Linked(NamedTuple):
    run: Run | None
    placement: list[PlacedOp]
    loops: int


class _Sizes(threading.local):
    first: dict[object, list[Shape]]
    """By op."""
    largest: int


class PaddedProgram:
    def __init__(
        self,
        first: Variant,
        variant_at: Callable[[int], Variant],
        linker: Linker,
        subject: Subject,
        shapes: Shapes,
        options: Options,
    ) -> None:
        """`first` has the least capacity."""
        assert first.padding is not None
        self._variant_at, self._linker = variant_at, linker
        self._subject, self._shapes, self._options = subject, shapes, options
        self._lock, self._sizes = threading.RLock(), _Sizes()
        self._first = self._least = first.padding.least_capacity
        self._compiled = {self._least: self._linked(first)}
        """By capacity. Under 0 is the program without padding."""
        self.placement = first.placement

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

    def _at(self, capacity: int) -> _Linked:
        with self._lock:
            if capacity not in self._compiled:
                self._compiled[capacity] = self._linked(self._variant_at(capacity))
            return self._compiled[capacity]

    def _linked(self, variant: Variant) -> _Linked:
        if variant.padding is None:
            raise PirError(variant.failure)
        run = variant.compiled and self._linker.link(variant.compiled)
        return _Linked(run, variant.placement, variant.padding.loops)

    @cached_property
    def _reference(self) -> Run:
        from xdsl_pir.passes.native.primitives import settle_shapes

        from ..executable import LoweredExecutable
        from .input_shapes import set_shapes

        set_shapes(module := self._subject.copy(), self._shapes)
        settle_shapes(module)
        return LoweredExecutable("numpy", module, replace(self._options, watch=self._note_sizes))

    def _measured(self, arguments: Sequence[Data]) -> tuple[list[Data], int]:
        """The results, and the largest of the sizes that changed from trip to trip."""
        self._sizes.first, self._sizes.largest = {}, 0
        return self._reference(arguments), self._sizes.largest

    def _note_sizes(self, op: object, results: list[Data]) -> None:
        shapes, seen = [getattr(result, "shape", ()) for result in results], self._sizes
        if (first := seen.first.setdefault(op, shapes)) != shapes:
            pairs = (pair for old, new in zip(first, shapes) for pair in zip(old, new))
            seen.largest = max([seen.largest, *(max(pair) for pair in pairs if len({*pair}) > 1)])


def least_capacity(largest_start: int) -> int:
    return max(_LEAST_CAPACITY, _power_of_two(2 * largest_start))


def _power_of_two(least: int) -> int:
    return 1 << (least - 1).bit_length()
