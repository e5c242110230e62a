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
from ..scope import Data, Run
from .linking import Linker
from .subject import Subject
from .supply import Supply
from .variant import Request, Shapes, Variant

_LEAST_CAPACITY = 64
_MOST_UNUSED = 4
"""A capacity is too large if it is so many times what a run needed."""


class _Linked(NamedTuple):
    variant: Variant
    run: Run | None


class _Sizes(threading.local):
    first: dict[object, list[Shape]]
    """By op."""
    largest: int


class PaddedProgram:
    """Serves the shapes that its first variant does. The capacity that fits is learnt from all."""

    def __init__(
        self,
        first: Variant,
        supply: Supply,
        linker: Linker,
        subject: Subject,
        shapes_of: Callable[[Sequence[Data]], Shapes],
        options: Options,
    ) -> None:
        """`first` has the least capacity."""
        assert first.padding is not None
        self._supply, self._linker, self._is_general = supply, linker, bool(first.open_shapes)
        self._subject, self._shapes_of, self._options = subject, shapes_of, options
        self._lock, self._sizes = threading.RLock(), _Sizes()
        self._first = self._least = first.padding.least_capacity
        self._compiled = {self._least: [(Shapes(), self._linked(first))]}
        """By capacity, with the shapes that each was made for. Under 0 there is no padding."""
        self.placement = first.placement

    def __call__(self, arguments: Sequence[Data]) -> list[Data]:
        if self._is_general:
            arguments = arguments[:-1]  # Each capacity has a table of sizes of its own.
        shapes = self._shapes_of(arguments) if self._is_general else Shapes()
        capacity = first = self._first
        for capacity in (first, *sorted(n for n in list(self._compiled) if n > first > 0)):
            (variant, run), table = self._at(capacity, shapes, arguments)
            self.placement, loops = variant.placement, variant.padding and variant.padding.loops
            if not loops:
                return run([*arguments, *table]) if run else self._measured(arguments)[0]
            assert run is not None
            with suppress(PirError):
                results = run([*arguments, *table])
                needed = _power_of_two(max(self._least, *map(int, results[-loops:])))  # type: ignore[arg-type]
                self._first = needed if needed * _MOST_UNUSED <= capacity else capacity
                return results[:-loops]
        results, largest = self._measured(arguments)
        # If the sizes did fit, the loop does something that padding cannot follow.
        self._first = _power_of_two(largest) if largest > capacity else 0
        self.placement = self._at(self._first, shapes, arguments)[0].variant.placement
        return results

    def _at(
        self, capacity: int, shapes: Shapes, arguments: Sequence[Data]
    ) -> tuple[_Linked, list[Data]]:
        """The code, and what it takes after the arguments."""
        with self._lock:
            for own, linked in self._compiled.setdefault(capacity, []):
                if (table := linked.variant.table_for(shapes)) is not None:
                    return linked, [table]
                if linked.variant.open_shapes is None and own == shapes:
                    return linked, []
            request = Request(self._shapes_of(arguments), self._is_general, capacity=capacity)
            variant = self._supply.stored(request) or self._supply.compile_here(request)
            self._compiled[capacity].append((shapes, self._linked(variant)))
            return self._at(capacity, shapes, arguments)

    def _linked(self, variant: Variant) -> _Linked:
        if variant.failure is not None:
            raise PirError(variant.failure)
        return _Linked(variant, variant.compiled and self._linker.link(variant.compiled))

    @cached_property
    def _reference(self) -> Run:
        from xdsl_pir.passes.native.shapes import settle_shapes

        from ..executable import LoweredExecutable

        settle_shapes(module := self._subject.copy())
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
    """The comparisons keep a symbolic start within what the capacity suits."""
    capacity = _LEAST_CAPACITY
    while capacity < 2 * largest_start:
        capacity *= 2
    return capacity


def _power_of_two(least: int) -> int:
    return 1 << (least - 1).bit_length()
