"""For a back end that compiles anew for each set of shapes."""

import threading
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Generic, TypeVar

from xdsl.dialects.builtin import ModuleOp

from xdsl_pir.dialects.collector import collector_paused

from .executable import LoweredExecutable
from .options import Executable, Options

Variant = TypeVar("Variant")

_MOST_VARIANTS = 32


class ShapeCache(Generic[Variant]):
    """Holds a `pd_op` program, and the variants that were compiled from it. The oldest goes first.

    Compiled code only tells that a run failed. Programs are pure, so `_reference` then repeats the
    run on numpy, which names the op and the cause.
    """

    def __init__(self, module: ModuleOp, options: Options) -> None:
        self._module, self._options = module, options
        self._variants: dict[Hashable, Variant] = {}
        self._lock = threading.RLock()

    @cached_property
    def _reference(self) -> Executable:
        with self._lock:
            return LoweredExecutable("numpy", self._module.clone(), self._options)

    def _compiled(self, shapes: Hashable, compile_: Callable[[], Variant]) -> Variant:
        """Of the threads that meet new shapes together, one compiles and the others wait."""
        with self._lock:
            if shapes not in self._variants:
                with collector_paused():
                    variant = compile_()
                if len(self._variants) >= _MOST_VARIANTS:
                    del self._variants[next(iter(self._variants))]
                self._variants[shapes] = variant
            return self._variants[shapes]
