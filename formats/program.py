"""`Program`: a module together with its weights."""

from __future__ import annotations

import threading
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.ops.dtypes import Array

from .files import PathLike
from .original import Original
from .outline import Parameter

# A program that is only loaded and run may never be parsed, so methods import the compiler.
if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp

    from xdsl_pir.passes.entry import Entry

_handing_out = threading.Lock()


class Program:
    original: Original | None = None
    """What it was read from, until its module is handed out and so may change."""
    _module: ModuleOp | None
    _weights: dict[str, Array]
    """The store, while there is an original."""

    def __init__(self, module: ModuleOp) -> None:
        self.module = module

    @classmethod
    def unchanged(cls, original: Original, module: ModuleOp | None = None) -> Program:
        """Without a `module`, it is parsed when one is first needed."""
        program = cls.__new__(cls)
        program.original, program._module, program._weights = original, module, {}
        return program

    @property
    def module(self) -> ModuleOp:
        if (original := self.original) is not None:
            from xdsl_pir.dialects.weights import give_weights

            module = self._module or original.text.parse()[0]
            with _handing_out:
                if self.original is not None:
                    give_weights(module, self._weights)
                    self.module = module
        assert self._module is not None
        return self._module

    @module.setter
    def module(self, module: ModuleOp) -> None:
        self._module, self.original = module, None

    def copy_of_module(self) -> ModuleOp:
        """With the weights. Unlike `module`, it leaves the program known to be unchanged."""
        from xdsl_pir.dialects.weights import give_weights

        if (original := self.original) is None:
            return self.module.clone()
        copy = self._module.clone() if self._module else original.text.parse()[0]
        give_weights(copy, dict(self._weights))
        return copy

    @property
    def _entry(self) -> Entry:
        from xdsl_pir.passes.entry import program_of

        return program_of(self.module)

    @property
    def inputs(self) -> list[str]:
        """The inputs' names, in order. Parameters are not inputs."""
        if original := self.original:
            return [each.name for each in original.outline.sources if not each.is_parameter]
        return list(self._entry.inputs())

    @property
    def outputs(self) -> list[str]:
        if original := self.original:
            return [each.name for each in original.outline.sinks if not each.is_update]
        return list(self._entry.outputs())

    @property
    def parameters(self) -> list[str]:
        if original := self.original:
            return list(original.outline.parameters)
        return list(dict.fromkeys(op.key.data for op in self._entry.parameters()))

    @property
    def declared(self) -> dict[str, Parameter]:
        """What the module says of each parameter."""
        if original := self.original:
            return original.outline.parameters
        from .ports import declared_in

        return declared_in(self.module)

    @property
    def values(self) -> list[str]:
        """Every name that `prune`, `autodiff` and `keep` accept."""
        return list(self._entry.names())

    @property
    def weights(self) -> dict[str, Array]:
        """The parameters' values by name. Replace an array to change it: programs share them."""
        if self.original:
            return self._weights
        from xdsl_pir.dialects.weights import weights_of

        return weights_of(self.module)

    @collector_paused()
    def apply(self, pipeline: str) -> Program:
        """A new program: this one through the passes, spelled as `pir-opt -p` takes them."""
        from xdsl_pir.passes.pipeline import run_pipeline

        run_pipeline(module := self.copy_of_module(), pipeline)
        return Program(module)

    def save(
        self,
        path: PathLike,
        to: str | None = None,
        *,
        shapes: Mapping[str, Sequence[int]] | None = None,
        values: Mapping[str, Any] | None = None,
        max_trips: int | None = None,
        cpu: str | None = None,
        prefix: str | None = None,
        json_version: int | None = None,
    ) -> None:
        """Write the program, its weights beside it, in the format `to` or that of the suffix.

        An export may be told the `shapes` of inputs, `values` that take their place, and the
        `max_trips` of loops that save values. A C library may be told its `cpu`, and the `prefix`
        of its names. Paddle's JSON keeps the version that was read, unless told a `json_version`.
        """
        from xdsl_pir.passes.lowering.options import ExportOptions

        from .saving import save_module

        options = ExportOptions(shapes or {}, values or {}, max_trips, cpu, prefix)
        save_module(self.module, path, to, options, json_version)

    def __str__(self) -> str:
        return str(self.module)

    def __repr__(self) -> str:
        return f"Program(inputs={self.inputs}, outputs={self.outputs})"
