"""A program as one node of eager autograd.

The usual case runs a forward and a backward that were split apart. Any other gradient, be it of
other outputs or one to differentiate again, comes from a program that repeats the forward. That
is a `CompiledProgram` too, so every order follows.

A loss is a special case. Its backward comes at once, with the same seed at each step, so the call
computes the gradients too, in one program that saves nothing. If that backward does not come as
expected, the next call runs the forward alone.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, SSAValue

from xdsl_pir.dialects import pd_op
from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.dialects.marks import ROLE, Role
from xdsl_pir.dialects.types import is_tensor, tensor_meta
from xdsl_pir.interpreter.backends import make_executable
from xdsl_pir.interpreter.executable import Executable, Options, sinks_of, sources_of
from xdsl_pir.ops.buffers import is_owner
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

_data_of, _storage_of, _version_of = map(attrgetter, ("_data", "_storage", "version"))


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
    saved_inputs: set[int]


class _Habit:
    """How the last backward came, for one set of trained inputs."""

    def __init__(self, trained: Mask, reached: Mask, types: Sequence[Attribute]) -> None:
        self.trained, self.reached, self.seeded = trained, reached, reached
        self.passes = True in reached
        metas = [tensor_meta(t) for t, has in zip(types, reached) if has and is_tensor(t)]
        is_loss = len(metas) == sum(reached) == 1 and set(metas[0].shape) <= {1}
        self.seed: Any = np.ones(metas[0].shape, metas[0].dtype) if is_loss else None
        """The seed, if that was a single number."""
        self.expects_backward = is_loss

    def note(self, seeded: Mask, seeds: list[Any]) -> None:
        seed = seeds[seeded.index(True)] if seeded.count(True) == 1 else None
        if seed is None or seed.size != 1 or state.grad_enabled:
            self.seed, self.expects_backward = None, False
        elif self.seed is None or seeded != self.seeded or not _is_same(seed, self.seed):
            self.seed, self.expects_backward = seed.copy(), False
        else:
            self.expects_backward = True
        self.seeded = seeded


def _is_same(a: Any, b: Any) -> bool:
    return a.tobytes() == b.tobytes()


class CompiledProgram:
    """Takes a tensor for each source of the module, and gives one, or None, for each sink."""

    def __init__(self, module: ModuleOp, backend: str, name: str) -> None:
        self.module, self.backend, self.name = _positional(module), backend, name
        self._lock = threading.RLock()
        self._inference: Executable | None = None
        self._habits: dict[Mask, _Habit] = {}
        self._joints: dict[tuple[Mask, Mask], Executable | None] = {}
        self._trainings: dict[tuple[Mask, Mask], _Training | None] = {}
        self._gradients: dict[tuple[Mask, Mask], CompiledProgram] = {}
        self._output_count = len(sinks_of(self.module))

    def __call__(self, tensors: Sequence[Tensor]) -> list[Any]:
        arrays = list(map(_data_of, tensors))
        edges = list(map(edge_of, tensors)) if state.grad_enabled else []
        wanted = tuple(map(bool, edges))
        habit = self._habits.get(wanted) or self._new_habit(wanted)
        if not habit.passes:
            return self._outputs(self._inference_executable()(arrays), arrays)
        node = _CompiledNode(self.name, edges, self._output_count)
        node.program, node.habit, node.seeded = self, habit, (seeded := habit.seeded)
        if not (habit.expects_backward and self._run_both(node, arrays)):
            if (training := self.training(wanted, seeded)) is None:
                node.results = self._inference_executable()(arrays)
            else:
                node.results = training.forward([arrays[index] for index in training.sources])
        outputs = self._outputs(node.results, arrays)
        node.watch([*tensors, *(output for output in outputs if output is not None)])
        for index, output in enumerate(outputs):
            if habit.reached[index]:
                output._node, output._index, output._stop_gradient = node, index, False
        return outputs

    def _outputs(self, results: list[Any], arrays: list[Any]) -> list[Any]:
        outputs = _as_tensors(results[: self._output_count], arrays)
        if settings.check_nan_inf:
            check_finite(self.name, outputs)
        return outputs

    def _new_habit(self, wanted: Mask) -> _Habit:
        sources = [op.value for op, want in zip(sources_of(self.module), wanted) if want]
        found = GradientPaths(self.module.body.block).downstream_of(sources) if sources else ()
        outputs = [op.value for op in sinks_of(self.module)]
        reached = tuple(value in found for value in outputs)
        habit = self._habits[wanted] = _Habit(wanted, reached, [value.type for value in outputs])
        return habit

    def _run_both(self, node: _CompiledNode, arrays: list[Any]) -> bool:
        """A fault is left for the forward, or for the backward if one comes, to report."""
        habit, seed = node.habit, node.habit.seed
        habit.expects_backward = False
        if (key := (habit.trained, node.seeded)) not in self._joints:
            with self._lock, collector_paused():
                self._joints[key] = self._joints.get(key) or self._join(*key)
        if seed is None or node.seeded.count(True) != 1 or (joint := self._joints[key]) is None:
            return False
        try:
            node.results, node.seed = joint([*arrays, seed]), seed
        except PirError:
            return False
        return True

    def _join(self, wanted: Mask, seeded: Mask) -> Executable | None:
        try:
            inline_pylayers(module := self._differentiated(wanted, seeded, Role.BACKWARD))
            return self._executable(module)
        except PirError:
            return None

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

    def training(self, wanted: Mask, seeded: Mask) -> _Training | None:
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
        given, inputs = list(entry.outputs().values()), dict(zip(entry.inputs().values(), sources))
        saved = {inputs[given[i]] for side, i in arguments if side == 0 and given[i] in inputs}
        return _Training(
            self._executable(forward), self._executable(backward), arguments, sources, saved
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
                not is_owner(data)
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
    program: CompiledProgram | None
    habit: _Habit
    seeded: Mask
    """The outputs whose gradients the call prepared for."""
    results: list[Any]
    """The outputs, and then what was saved. Or, if there is a `seed`, the gradients for that."""
    seed: Any = None

    def watch(self, tensors: Sequence[Tensor]) -> None:
        self.arrays = list(map(_data_of, tensors))
        self.storages = list(map(_storage_of, tensors))
        self.versions = list(map(_version_of, self.storages))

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
        if all(gradient is None for gradient in given):
            return None
        wanted = (False,) * (len(self.edges) + index) + (True,)
        return self._by_repeating(given, wanted)[-1]

    def _changed(self) -> list[int]:
        if (versions := list(map(_version_of, self.storages))) == self.versions:
            return []
        return [index for index, now in enumerate(versions) if now != self.versions[index]]

    def _stale(self) -> AutogradError:
        return AutogradError(
            f"{self.name}: an input, parameter or result that its gradient needs was changed in "
            "place after the call; clone() it first"
        )

    def _refuse_changes(self, changed: list[int], needed: list[Any]) -> None:
        if any(np.may_share_memory(a, self.arrays[i]) for a in _arrays_in(needed) for i in changed):
            raise self._stale()

    def backward(
        self, gradients: list[Tensor | None], wanted: Sequence[bool]
    ) -> Sequence[Tensor | None]:
        if (found := self._as_prepared([g if g is None else g._data for g in gradients])) is None:
            return self._by_repeating(gradients, tuple(wanted))
        return [None if data is None else wrap(data) for data in found]

    def backward_arrays(self, gradients: list[Any], wanted: Mask | None) -> Sequence[Any]:
        if (found := self._as_prepared(gradients)) is not None:
            return found
        given = [None if data is None else wrap(data) for data in gradients]
        repeated = self._by_repeating(given, wanted or self.habit.trained)
        return [None if gradient is None else gradient._data for gradient in repeated]

    def _as_prepared(self, seeds: list[Any]) -> list[Any] | None:
        """The gradients, unless the call prepared for another backward than this."""
        if (program := self.program) is None:
            raise self.freed()
        seeded, trained = tuple([seed is not None for seed in seeds]), self.habit.trained
        self.habit.note(seeded, seeds)
        if seeded != self.seeded or state.grad_enabled:
            return None
        changed = self._changed()
        if self.seed is not None:
            if not _is_same(seeds[seeded.index(True)], self.seed):
                return None
            results = self.results[self.output_count :]
            if changed:  # The same mistake is an error whichever way the call ran.
                training = program.training(trained, seeded)
                saved = [self.arrays[i] for i in training.saved_inputs] if training else []
                self._refuse_changes(changed, [*results, *saved])
        elif (training := program.training(trained, seeded)) is None:
            return None
        else:
            given = self.results, seeds
            arguments = [given[side][index] for side, index in training.arguments]
            if changed:
                self._refuse_changes(changed, arguments)
            results = training.backward(arguments)
        found = iter(results)
        return [next(found) if has else None for has in trained]

    def _by_repeating(self, gradients: list[Tensor | None], wanted: Mask) -> list[Tensor | None]:
        assert self.program is not None
        if any(index < len(self.edges) for index in self._changed()):
            raise self._stale()
        inputs = [connect(wrap(array), edge) for array, edge in zip(self.arrays, self.edges)]
        for tensor, storage in zip(inputs, self.storages):
            tensor._storage = storage
        seeded = tuple([gradient is not None for gradient in gradients])
        seeds = [gradient for gradient in gradients if gradient is not None]
        found = iter(self.program.gradient_program(wanted, seeded)([*inputs, *seeds]))
        return [next(found) if want else None for want in wanted]
