"""The program that the native back end is to run. Whatever needs xDSL is made on first use."""

from __future__ import annotations

import threading
from functools import cached_property
from typing import TYPE_CHECKING

from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.formats.original import Original, Text
from xdsl_pir.ops.registry import is_amended

from ..options import Executable, Options

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp


def module_in(text: Text) -> ModuleOp:
    """Of a self-contained program that a back end has accepted before."""
    from ..executable import simplify

    simplify(module := text.parse()[0])
    return module


class Subject:
    def __init__(self, module: ModuleOp | None, original: Original | None) -> None:
        """It needs a module that was simplified, or an original that the cache knows."""
        if module is not None:
            from xdsl_pir.formats.ports import outline_of
            from xdsl_pir.passes.pd_op_to_kernel import check_kernels

            check_kernels(module)
            self.outline = original.outline if original else outline_of(module)
        elif original is not None:
            self.outline = original.outline
        self.original, self._module = original, module
        self._lock = threading.RLock()

    def copy(self, *, is_last: bool = False) -> ModuleOp:
        """What is likely to be the last is no copy, if the module can be read again."""
        with self._lock, collector_paused():
            if (module := self._module) is None:
                assert self.original is not None
                module = self._module = module_in(self.original.text)
            if is_last and self.original is not None:
                self._module = None
                return module
            return module.clone()

    def on_numpy(self, options: Options) -> Executable:
        from ..executable import LoweredExecutable

        with collector_paused():
            return LoweredExecutable("numpy", self.copy(is_last=True), options)

    @cached_property
    def is_self_contained(self) -> bool:
        if self.original is not None:
            return not is_amended()
        from xdsl_pir.formats.ports import is_self_contained

        assert self._module is not None
        return is_self_contained(self._module)

    @property
    def fingerprint(self) -> Text:
        """Stands for the text of a program of exact shapes in a key, and is much sooner made."""
        from xdsl_pir.dialects.structure import structure_of

        assert self._module is not None
        marks = {name: str(value) for name, value in self._module.attributes.items()}
        structure = structure_of(self._module.body.block, with_places=True)
        return Text(f"{marks}{structure}".encode(errors="replace"), "<memory>")

    @cached_property
    def text(self) -> Text:
        """What another process can read, if the program is self-contained."""
        if self.original is not None:
            return self.original.text
        from xdsl_pir.formats.mlir import stored_text

        assert self._module is not None
        return Text(stored_text(self._module, has_weights=False).encode(), "<memory>")
