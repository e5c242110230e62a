"""A program as one node of eager autograd.

The usual case runs a forward and a backward that were split apart. Any other gradient, be it of
other outputs or one to differentiate again, comes from a program that repeats the forward. That
is a `CompiledProgram` too, so every order follows.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import SSAValue

from xdsl_pir.dialects import pd_op
from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.dialects.marks import ROLE, Role
from xdsl_pir.interpreter.backends import make_executable
from xdsl_pir.interpreter.executable import Executable, Options, sinks_of, sources_of
from xdsl_pir.ops.errors import PirError
from xdsl_pir.passes.autodiff.activity import GradientPaths
from xdsl_pir.passes.autodiff.sweep import differentiate
from xdsl_pir.passes.entry import Entry
from xdsl_pir.passes.inline_pylayer import inline_pylayers
from xdsl_pir.passes.prune import mark, remove_dead, standalone_effects
from xdsl_pir.passes.split_training import split_for_speed

from ..core.dispatch import check_finite
from ..core.graph import AutogradError, Node, connect, edge_of
from ..core.state import settings, state
from ..core.tensor import Tensor, wrap

Mask = tuple[bool, ...]


def without_dead_code(module: ModuleOp) -> ModuleOp:
    entry = Entry(module.body.block)
    kept = [op.value for op in sources_of(module)]
    remove_dead(entry, mark(entry, kept, standalone_effects(entry), keeps_updates=True))
    return module


def _positional(module: ModuleOp) -> ModuleOp:
    """A clone that is all forward, whose parameters are inputs and whose updates are outputs."""
    module = module.clone()
    block = module.body.block
    for op in block.walk():
        op.attributes.pop(ROLE, None)
    for index, op in enumerate(sources_of(module)):
        block.insert_op_before(source := pd_op.DataOp(f"input.{index}", op.value.type), op)
        source.value.name_hint = op.value.name_hint
        op.value.replace_all_uses_with(source.value)
        block.erase_op(op)
    for index, op in enumerate(sinks_of(module)):
        block.add_op(pd_op.FetchOp(f"output.{index}", op.value))
        block.erase_op(op)
    return module


class _Training(NamedTuple):
    forward: Executable
    backward: Executable
    arguments: list[tuple[int, int]]
    """Where each of the backward's comes from: (0: the forward's results, 1: the seeds; index)."""
    sources: list[int]
    """Which of the program's inputs the forward takes."""
    seeded: Mask


class CompiledProgram:
    """Takes a tensor for each source of the module, and gives one, or None, for each sink."""

    def __init__(self, module: ModuleOp, backend: str, name: str) -> None:
        self.module, self.backend, self.name = _positional(module), backend, name
        self._lock = threading.RLock()
        self._inference: Executable | None = None
        self._reached: dict[Mask, Mask] = {}
        self._trainings: dict[tuple[Mask, Mask], _Training | None] = {}
        self._gradients: dict[tuple[Mask, Mask], CompiledProgram] = {}
        self.last_seeded: dict[Mask, Mask] = {}
        """For each set of trained inputs, the outputs that got a gradient last time."""
        self._output_count = len(sinks_of(self.module))

    def __call__(self, tensors: Sequence[Tensor]) -> list[Any]:
        arrays = [tensor._data for tensor in tensors]
        edges = [edge_of(tensor) for tensor in tensors] if state.grad_enabled else []
        wanted = tuple([edge is not None for edge in edges])
        reached = self._reached.get(wanted) or self._find_reached(wanted)
        training = (
            self._training(wanted, self.last_seeded.get(wanted, reached))
            if True in reached
            else None
        )
        if training is None:
            results = self._inference_executable()(arrays)
        else:
            results = training.forward([arrays[index] for index in training.sources])
        outputs = _as_tensors(results[: self._output_count], arrays)
        if settings.check_nan_inf:
            check_finite(self.name, outputs)
        if True in reached:
            node = _CompiledNode(self.name, edges, len(outputs))
            node.keep(self, training, results, tensors, outputs)
            for index, output in enumerate(outputs):
                if reached[index]:
                    output._node, output._index, output._stop_gradient = node, index, False
        return outputs

    def _find_reached(self, wanted: Mask) -> Mask:
        """Which outputs a gradient can pass through."""
        sources = [op.value for op, want in zip(sources_of(self.module), wanted) if want]
        found = GradientPaths(self.module.body.block).downstream_of(sources) if sources else ()
        reached = self._reached[wanted] = tuple(op.value in found for op in sinks_of(self.module))
        return reached

    @cached_property
    def dependents(self) -> list[set[int]]:
        """For each output, the others that are computed from it."""
        values = [op.value for op in sinks_of(self.module)]
        paths = GradientPaths(self.module.body.block)
        return [
            {index for index, other in enumerate(values) if other in found and other is not value}
            for value in values
            for found in [paths.downstream_of([value])]
        ]

    def _executable(self, module: ModuleOp) -> Executable:
        return make_executable(module, self.backend, Options())

    def _inference_executable(self) -> Executable:
        if self._inference is None:
            with self._lock, collector_paused():
                inline_pylayers(module := self.module.clone())
                self._inference = self._executable(module)
        return self._inference

    def _differentiated(self, wanted: Mask, seeded: Mask, role: Role) -> ModuleOp:
        """With an input for each `seeded` output, and then an output for each `wanted` input.

        A longer `wanted` goes on over the outputs."""
        module = self.module.clone()
        entry = Entry(module.body.block)
        ports = [*sources_of(module), *sinks_of(module)]
        sources = [op.value for op, want in zip(ports, wanted) if want]
        emitter = entry.emitter(role)
        seeds: list[tuple[SSAValue, SSAValue]] = [
            (op.value, entry.add_input(f"seed.{index}", op.value.type, emitter))
            for index, op in enumerate(sinks_of(module))
            if seeded[index]
        ]
        for index, gradient in enumerate(differentiate(emitter, seeds, sources)):
            entry.add_output(f"gradient.{index}", gradient, role)
        return module

    def _training(self, wanted: Mask, seeded: Mask) -> _Training | None:
        if (key := (wanted, seeded)) not in self._trainings:
            with self._lock, collector_paused():
                self._trainings[key] = self._trainings.get(key) or self._split(wanted, seeded)
        return self._trainings[key]

    def _split(self, wanted: Mask, seeded: Mask) -> _Training | None:
        try:
            forward = self._differentiated(wanted, seeded, Role.BACKWARD)
        except PirError:
            return None  # It is an error only if a backward comes, and that one will say so.
        backward = split_for_speed(forward)
        entry = Entry(forward.body.block)
        places = {name: (0, index) for index, name in enumerate(entry.outputs())}
        places |= {f"seed.{index}": (1, index) for index in range(len(seeded))}
        for op in sources_of(backward):
            if (name := op.key.data) not in places:
                # An input that only the backward reads passes through the forward.
                places[name] = 0, len(entry.outputs())
                entry.add_output(name, entry.add_input(name, op.value.type, entry.emitter()))
        arguments = [places[op.key.data] for op in sources_of(backward)]
        sources = [int(op.key.data.removeprefix("input.")) for op in sources_of(forward)]
        return _Training(
            self._executable(forward), self._executable(backward), arguments, sources, seeded
        )

    def gradient_program(self, wanted: Mask, seeded: Mask) -> CompiledProgram:
        with self._lock, collector_paused():
            if (wanted, seeded) not in self._gradients:
                module = self._differentiated(wanted, seeded, Role.FORWARD)
                Entry(module.body.block).drop_outputs([f"output.{i}" for i in range(len(seeded))])
                program = CompiledProgram(without_dead_code(module), self.backend, self.name)
                self._gradients[wanted, seeded] = program
            return self._gradients[wanted, seeded]


def _as_tensors(results: Sequence[Any], arguments: Sequence[Any]) -> list[Any]:
    """Tensors change in place, so none may share memory with an input or another output."""
    tensors, taken = [], set(map(id, arguments))
    for data in results:
        if data is not None:
            if not isinstance(data, np.ndarray):
                raise PirError("a compiled function can only give tensors, not lists of them")
            is_shared = id(data) in taken or (
                data.base is not None
                and any(
                    np.may_share_memory(data, other)
                    for other in (*arguments, *(t._data for t in tensors if t is not None))
                )
            )
            data = data.copy() if is_shared or not data.flags.writeable else data
            taken.add(id(data))
        tensors.append(None if data is None else wrap(data))
    return tensors


def _arrays_in(saved: Any) -> Iterator[Any]:
    if isinstance(saved, np.ndarray):
        yield saved
    for item in saved if isinstance(saved, list | tuple) else ():
        yield from _arrays_in(item)


class _CompiledNode(Node):
    has_inner_gradients = True

    def keep(
        self,
        program: CompiledProgram,
        training: _Training | None,
        results: list[Any],
        inputs: Sequence[Tensor],
        outputs: Sequence[Tensor | None],
    ) -> None:
        self.program: CompiledProgram | None = program
        self.training, self.results = training, results
        watched = [*inputs, *(output for output in outputs if output is not None)]
        self.arrays = [tensor._data for tensor in watched]
        self.storages = [tensor._storage for tensor in watched]
        self.versions = [storage.version for storage in self.storages]

    def release(self) -> None:
        self.program, self.results, self.arrays = None, [], []

    def latest_first(self) -> Sequence[int]:
        if (program := self.program) is None:
            return range(self.output_count)
        return sorted(range(self.output_count), key=lambda index: len(program.dependents[index]))

    def inner_gradient(self, index: int, gradients: list[Tensor | None]) -> Tensor | None:
        if (program := self.program) is None:
            return None
        given = [g if i in program.dependents[index] else None for i, g in enumerate(gradients)]
        if not any(seeded := tuple(gradient is not None for gradient in given)):
            return None
        wanted = (False,) * (len(self.edges) + index) + (True,)
        return self._by_repeating(program, given, wanted, seeded, self._changed())[-1]

    def _changed(self) -> list[Any]:
        pairs = zip(self.arrays, self.storages, self.versions)
        return [array for array, storage, version in pairs if storage.version != version]

    def _stale(self) -> AutogradError:
        return AutogradError(
            f"{self.name}: an input, parameter or result that its gradient needs was changed in "
            "place after the call; clone() it first"
        )

    def backward(
        self, gradients: list[Tensor | None], wanted: Sequence[bool]
    ) -> Sequence[Tensor | None]:
        if (program := self.program) is None:
            raise self.freed()
        seeded = tuple([gradient is not None for gradient in gradients])
        trained = tuple([edge is not None for edge in self.edges])
        program.last_seeded[trained] = seeded
        training, changed = self.training, self._changed()
        if training is None or training.seeded != seeded or state.grad_enabled:
            return self._by_repeating(program, gradients, tuple(wanted), seeded, changed)
        given = self.results, [None if g is None else g._data for g in gradients]
        arguments = [given[side][index] for side, index in training.arguments]
        if changed and any(
            np.may_share_memory(a, b) for a in _arrays_in(arguments) for b in changed
        ):
            raise self._stale()
        found = iter(training.backward(arguments))
        return [
            wrap(data) if has and (data := next(found)) is not None else None for has in trained
        ]

    def _by_repeating(
        self,
        program: CompiledProgram,
        gradients: list[Tensor | None],
        wanted: Mask,
        seeded: Mask,
        changed: list[Any],
    ) -> list[Tensor | None]:
        inputs = [connect(wrap(array), edge) for array, edge in zip(self.arrays, self.edges)]
        for tensor, storage in zip(inputs, self.storages):
            if any(tensor._data is array for array in changed):
                raise self._stale()
            tensor._storage = storage
        seeds = [gradient for gradient in gradients if gradient is not None]
        found = iter(program.gradient_program(wanted, seeded)([*inputs, *seeds]))
        return [next(found) if want else None for want in wanted]
