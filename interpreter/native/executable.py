"""Decides which code serves a run, when to compile, and whether the run waits for that.

A program's first variant is a general one, for all sizes that pass its guards. Shapes that fail
them get another. A shape that has kept a general variant busy gets one of its own, from a child
process. Until there is code for its shapes, a run goes to numpy.

Compiled code only tells that a run failed. Programs are pure, so numpy then repeats the run, and
names the op and the cause. If numpy finds no fault in a run on which the compiler or its code
failed, the fault is ours, and a `CompilerWarning` says so.
"""

from __future__ import annotations

import os
import threading
import time
import warnings
from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from xdsl_pir.formats.outline import is_dynamic
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.meta import TensorMeta

from ..options import Executable, Options
from ..placement import FAILED, CompilerWarning, Placement
from ..scope import Data, Run
from ..thread_limits import on_threads
from .cores import usable_cores
from .stacks import PackedStack
from .store import MOST_GENERAL_VARIANTS
from .subject import Subject
from .supply import Supply
from .variant import Request, Shapes, Variant

if TYPE_CHECKING:
    from .jobs import Job
    from .linking import Linker

_COMPILED_AT_ONCE = 4
"""So many variants are compiled when first needed. Later ones must be earned by time on numpy."""
_LONGEST_UNEARNED_SECONDS = 30
"""A program that would compile for longer must earn it too."""
_LEAST_HOT_SECONDS = 3
_MOST_EXACT_VARIANTS, _MOST_KNOWN_SHAPES = 32, 1024

_T = TypeVar("_T")


class _Code(NamedTuple):
    variant: Variant
    run: Run | None
    """None leaves it all to the numpy back end."""


class _Use:
    """How the runs with one set of shapes are served."""

    def __init__(self, code: _Code | None = None, table: Data = None) -> None:
        self.code, self.table = code, table
        self.seconds = 0.0
        """Spent on them, by numpy while there is no code, or by a general variant."""


class NativeExecutable:
    def __init__(self, subject: Subject, options: Options) -> None:
        self._subject, self._options = subject, options
        self._supply = Supply(subject, options)
        types = [source.type for source in subject.outline.sources]
        dynamic = [at for at, type_ in enumerate(types) if is_dynamic(type_)]
        self._tensors = [at for at in dynamic if isinstance(types[at], TensorMeta)]
        self._holders = [at for at in dynamic if at not in self._tensors]
        self._lock = threading.RLock()
        self._uses: dict[Shapes, _Use] = {}
        self._exact: dict[Shapes, _Code] = {}
        self._general: list[_Code] = []
        self._job: Job | None = None
        self._compilations = 0
        self._may_generalize = bool(dynamic)
        self._seconds_on_numpy = 0.0
        """Of all the shapes that have had no code, since the last compilation."""
        self._hot_seconds = max(_LEAST_HOT_SECONDS, self._supply.seconds_to_compile)
        self._unwarned: str | None = None
        self._last_shapes: Shapes | None = None
        if not (dynamic or options.once) and self._is_first_sight and self._goes_to_child():
            self._use_for(_NO_SHAPES)  # The child need not wait for a run to tell the shapes.

    def __call__(self, arguments: Sequence[Data]) -> list[Data]:
        shapes = self._last_shapes = self._shapes_of(arguments)
        if (job := self._job) is not None and job.is_over:
            self._take_outcome()
        if (use := self._uses.get(shapes)) is None or use.code is None:
            use = self._use_for(shapes)
        if (code := use.code) is None:
            results = self._timed_on_numpy(use, arguments)
        elif code.run is None:
            results = self._reference(arguments)
        else:
            results = self._run_compiled(code.run, shapes, use, arguments)
        if self._unwarned is not None:
            self._warn()
        return results

    def placement(self) -> Placement:
        """It waits for a compiler that is at work on these shapes."""
        if (shapes := self._last_shapes if self._tensors or self._holders else _NO_SHAPES) is None:
            raise PirError("where the ops run depends on the inputs' shapes: run the program first")
        use = self._use_for(shapes)
        while use.code is None and (job := self._job) is not None and job.link is None:
            job.wait()
            self._take_outcome()
            use = self._use_for(shapes)
        if use.code is None:
            reason = "compiling for these shapes waits until numpy has taken as long as it would"
        elif (failure := use.code.variant.failure) is not None:
            reason = f"{FAILED}: {failure}"
        else:
            return Placement(getattr(use.code.run, "placement", use.code.variant.placement))
        from ..placing import place_all

        return place_all(self._subject.copy(), "numpy", reason)

    @cached_property
    def _reference(self) -> Executable:
        return self._subject.on_numpy(self._options)

    @cached_property
    def _linker(self) -> Linker:
        from .linking import Linker  # It loads LLVM, which a run on numpy does without.

        return Linker(self._options, len(self._subject.outline.sources))

    @property
    def _defers(self) -> bool:
        """Whether the code that serves a run may depend on the time."""
        return self._options.defers and os.environ.get("XDSL_PIR_COMPILE") not in ("always", "wait")

    @property
    def _is_first_sight(self) -> bool:
        """Whether the program comes from a file that the cache did not know."""
        return self._subject.original is not None and not self._subject.original.is_known

    def _goes_to_child(self) -> bool:
        is_brief = self._supply.is_small and self._compilations < _COMPILED_AT_ONCE
        return self._defers and not is_brief and self._supply.has_child()

    def _shapes_of(self, arguments: Sequence[Data]) -> Shapes:
        if not (self._tensors or self._holders):
            return _NO_SHAPES
        tensors = tuple([arguments[at].shape for at in self._tensors])
        return Shapes(tensors, tuple([_types_in(arguments[at]) for at in self._holders]))

    def _run_compiled(
        self, run: Run, shapes: Shapes, use: _Use, arguments: Sequence[Data]
    ) -> list[Data]:
        try:
            if use.table is None:
                return run(arguments)
            start = time.perf_counter()
            results = run([*arguments, use.table])
        except PirError as error:
            cause = str(error)
        else:
            use.seconds += time.perf_counter() - start
            if use.seconds > self._hot_seconds:
                self._specialize(shapes, use, arguments)
            return results
        results = self._reference(arguments)
        self._adopt(Request(shapes), Variant(None, [], cause))
        return results

    def _timed_on_numpy(self, use: _Use, arguments: Sequence[Data]) -> list[Data]:
        reference, start = self._reference, time.perf_counter()
        if self._job is None:
            results = reference(arguments)
        else:  # BLAS is several times slower when one of its threads has no core.
            results = on_threads(max(1, usable_cores() // 2), reference, arguments)
        seconds = time.perf_counter() - start
        use.seconds += seconds
        self._seconds_on_numpy += seconds
        return results

    def _warn(self) -> None:
        with self._lock:
            message, self._unwarned = self._unwarned, None
        if message is not None:
            warnings.warn(message, CompilerWarning, stacklevel=4)

    def _use_for(self, shapes: Shapes) -> _Use:
        """Of the threads that meet new shapes together, one compiles and the others wait."""
        if (served := self._served(shapes)) is not None:
            return served
        with self._lock:
            if (served := self._served(shapes)) is not None:
                return served
            is_new = shapes not in self._uses
            use = _put(self._uses, shapes, self._uses.get(shapes) or _Use(), _MOST_KNOWN_SHAPES)
            if self._job is None or self._job.link is not None:
                self._provide(shapes, use, is_new)
            return self._served(shapes) or use

    def _served(self, shapes: Shapes) -> _Use | None:
        if (use := self._uses.get(shapes)) is not None and use.code is not None:
            return use
        if (code := self._exact.get(shapes)) is not None:
            return _put(self._uses, shapes, _Use(code), _MOST_KNOWN_SHAPES)
        for code in self._general:
            if (table := code.variant.table_for(shapes)) is not None:
                return _put(self._uses, shapes, _Use(code, table), _MOST_KNOWN_SHAPES)
        return None

    def _provide(self, shapes: Shapes, use: _Use, is_new: bool) -> None:
        """Get code for these shapes now, or have it made, or leave them to numpy for now."""
        setting = os.environ.get("XDSL_PIR_COMPILE")
        has_room = len(self._general) < MOST_GENERAL_VARIANTS
        lasting = Request(shapes, general=self._may_generalize and has_room)
        once = self._options.once and setting != "always"
        request = Request(shapes, once=True) if once else lasting
        is_due = setting == "always" or self._has_earned(request, use)
        # A look into the cache loads LLVM. For a new file it finds nothing, and LLVM may not be
        # needed here at all. A single run that must be reproducible does not depend on the cache.
        is_in_vain = self._is_first_sight and (once or self._goes_to_child())
        looks = (is_new or is_due) and not is_in_vain and not (once and setting == "wait")
        if looks and (variant := self._supply.stored(request)) is not None:
            self._adopt(request, variant)
        elif is_due:
            self._compile(request, lasting)
            self._compilations += 1
            self._seconds_on_numpy = use.seconds = 0

    def _has_earned(self, request: Request, use: _Use) -> bool:
        cost = self._supply.seconds_to_compile
        if self._compilations < _COMPILED_AT_ONCE and cost <= _LONGEST_UNEARNED_SECONDS:
            return True
        # A general variant would serve other shapes too, so their time counts.
        return (self._seconds_on_numpy if request.general else use.seconds) > cost

    def _compile(self, request: Request, lasting: Request) -> None:
        if not request.once and self._goes_to_child():
            if self._job is not None:
                self._job.cancel()  # Better code for a hot shape matters less.
            self._job = self._supply.start_child(request)
            return
        self._adopt(request, variant := self._supply.compile_here(request))
        # A single run may not repay compiling, but a file that was run before will be run again.
        was_run = self._subject.original is not None and not self._is_first_sight
        if was_run and not (variant.compiled or variant.failure) and self._goes_to_child():
            self._supply.start_child(lasting)

    def _specialize(self, shapes: Shapes, use: _Use, arguments: Sequence[Data]) -> None:
        if not self._lock.acquire(blocking=False):
            return
        try:
            if self._job is None:
                use.seconds = float("-inf")  # One attempt is enough.
                is_padded = use.code is not None and use.code.variant.padding is not None
                if self._defers and self._supply.has_child() and not is_padded:
                    link = partial(self._linker.link, arguments=arguments)
                    self._job = self._supply.start_child(Request(shapes), link)
        finally:
            self._lock.release()

    def _take_outcome(self) -> None:
        with self._lock:
            if (job := self._job) is None or not job.is_over:
                return
            self._job, is_served = None, self._served(job.request.shapes) is not None
            if (variant := self._supply.outcome_of(job)) is None:
                self._compilations -= not is_served  # The next run tries again.
            elif not is_served or variant.compiled is not None:
                self._adopt(job.request, variant, job.run)
            elif variant.failure is not None:
                outcome = "the code for all sizes stays in use"
                self._unwarned = f"{FAILED}: {variant.failure}; {outcome}"

    def _adopt(self, request: Request, variant: Variant, run: Run | None = None) -> None:
        with self._lock:
            code = _Code(variant, run) if run else self._linked(variant)
            if (failure := code.variant.failure) is not None:
                self._unwarned = f"{FAILED}: {failure}; the program runs on numpy"
            elif variant.fault is not None:
                outcome = "each set of shapes is compiled by itself"
                self._unwarned = f"{FAILED}: {variant.fault}; {outcome}"
            if code.variant.open_shapes is not None:
                self._general.append(code)
                return
            self._may_generalize &= not variant.is_makeshift
            if request.shapes not in self._exact and len(self._exact) >= _MOST_EXACT_VARIANTS:
                self._uses.pop(next(iter(self._exact)), None)
            _put(self._exact, request.shapes, code, _MOST_EXACT_VARIANTS)
            self._uses.pop(request.shapes, None)

    def _linked(self, variant: Variant) -> _Code:
        if variant.compiled is None and variant.padding is None:
            return _Code(variant, None)
        linker = self._linker
        try:
            if variant.padding is None:
                return _Code(variant, variant.compiled and linker.link(variant.compiled))
            from .capacities import PaddedProgram

            parts = self._supply, linker, self._subject, self._shapes_of, self._options
            return _Code(variant, PaddedProgram(variant, *parts))
        except (MemoryError, PirError) as error:
            return _Code(Variant(None, [], str(error) or "out of memory"), None)


_NO_SHAPES = Shapes()


def _put(table: dict[Shapes, _T], shapes: Shapes, value: _T, most: int) -> _T:
    """The oldest makes room."""
    if shapes not in table and len(table) >= most:
        table.pop(next(iter(table.copy())), None)
    table[shapes] = value
    return value


def _types_in(holder: Data) -> tuple[TensorMeta | None, ...] | None:
    if isinstance(holder, PackedStack):
        return tuple(holder.layout.metas)
    if holder and all(isinstance(item, np.ndarray) for item in holder):  # A stack has tuples.
        return tuple(TensorMeta(item.shape, item.dtype) for item in holder)
    return None
