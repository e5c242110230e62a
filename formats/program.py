"""`Program`: a module together with its weights."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from xdsl.dialects.builtin import ModuleOp

from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.dialects.weights import weights_of
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.passes.entry import Entry, program_of
from xdsl_pir.passes.lowering.options import ExportOptions
from xdsl_pir.passes.pipeline import run_pipeline

from .files import PathLike
from .saving import save_module


class Program:
    def __init__(self, module: ModuleOp) -> None:
        self.module = module

    @property
    def _entry(self) -> Entry:
        return program_of(self.module)

    @property
    def inputs(self) -> list[str]:
        """The inputs' names, in order. Parameters are not inputs."""
        return list(self._entry.inputs())

    @property
    def outputs(self) -> list[str]:
        return list(self._entry.outputs())

    @property
    def parameters(self) -> list[str]:
        return list(dict.fromkeys(op.key.data for op in self._entry.parameters()))

    @property
    def values(self) -> list[str]:
        """Every name that `prune`, `autodiff` and `keep` accept."""
        return list(self._entry.names())

    @property
    def weights(self) -> dict[str, Array]:
        """The parameters' values by name. Replace an array to change it: programs share them."""
        return weights_of(self.module)

    @collector_paused()
    def apply(self, pipeline: str) -> Program:
        """A new program: this one through the passes, spelled as `pir-opt -p` takes them."""
        module = self.module.clone()
        run_pipeline(module, pipeline)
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
        options = ExportOptions(shapes or {}, values or {}, max_trips, cpu, prefix)
        save_module(self.module, path, to, options, json_version)

    def __str__(self) -> str:
        return str(self.module)

    def __repr__(self) -> str:
        return f"Program(inputs={self.inputs}, outputs={self.outputs})"
