"""Gets variants: from the cache, from a child process, or by compiling here."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.formats import cache
from xdsl_pir.formats.outline import is_dynamic

from ..options import Options
from ..scope import Run
from .memory import release_free_memory
from .store import Store
from .subject import Subject
from .variant import Compiled, Request, Variant

if TYPE_CHECKING:
    from .jobs import Job

_SECONDS_TO_START, _SECONDS_PER_OP, _SECONDS_PER_CONVOLUTION = 0.15, 0.004, 0.04
_LONGEST_PAUSE_SECONDS = 0.7
"""A program that compiles within this time is small."""
_NICENESS = 5
"""The runs come first, but a busy server must get its code in the end."""
_NICENESS_FOR_BETTER_CODE = 19


class Supply:
    def __init__(self, subject: Subject, options: Options) -> None:
        self._subject, self._options = subject, options
        ops, convolutions = subject.outline.work
        self.seconds_to_compile = (
            _SECONDS_TO_START + ops * _SECONDS_PER_OP + convolutions * _SECONDS_PER_CONVOLUTION
        )
        self.is_small = self.seconds_to_compile <= _LONGEST_PAUSE_SECONDS
        self._has_child_declined = False

    @cached_property
    def _store(self) -> Store | None:
        """A program that came from no file is printed for its key, which a small one does not
        repay. Which general variant serves a shape would depend on earlier processes, and only
        runs that are deferred may round by chance."""
        subject = self._subject
        is_exact = not any(is_dynamic(source.type) for source in subject.outline.sources)
        is_worth_it = subject.original or (not self.is_small and (self._options.defers or is_exact))
        if is_worth_it and subject.is_self_contained and cache.folder() is not None:
            is_shared = subject.original or self._options.defers  # A child has only the text.
            return Store(subject.text if is_shared else subject.fingerprint, self._options)
        return None

    def stored(self, request: Request) -> Variant | None:
        return self._store and self._store.find(request)

    @collector_paused()
    def compile_here(self, request: Request) -> Variant:
        if request.once:
            from .single_runs import left_to_numpy

            if variant := left_to_numpy(
                self._subject.copy(), request.shapes, self.seconds_to_compile
            ):
                return variant
        from .pipeline import compile_variant

        variant = compile_variant(self._subject.copy(is_last=True), request, self._options)
        if self._store is not None:
            self._store.keep(request, variant)
        # LLVM leaves tens of megabytes free, and so do an optimizer's first steps on numpy. To
        # hand them back takes longer than a small program's compilation deserves.
        if not self.is_small or self._options.donates:
            release_free_memory()
        return variant

    def has_child(self) -> bool:
        from .jobs import can_start

        return not self._has_child_declined and can_start() and self._subject.is_self_contained

    def start_child(self, request: Request, link: Callable[[Compiled], Run] | None = None) -> Job:
        from .jobs import Job, Order

        options, text = self._options, self._subject.text
        niceness = _NICENESS if link is None else _NICENESS_FOR_BETTER_CODE
        order = Order(
            text, request, options.eager_deletion, options.fixed, cache.installation(), niceness
        )
        return Job(order, link)

    def outcome_of(self, job: Job) -> Variant | None:
        """Once a child has declined a job, none is asked again."""
        self._has_child_declined = job.variant is None and not job.is_left_behind
        return job.variant
