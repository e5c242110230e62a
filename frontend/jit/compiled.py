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
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import OpResult, SSAValue
from xdsl.rewriter import Rewriter

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.marks import Role, gradients_stopped
from xdsl_pir.dialects.pir.host import drop_messages
from xdsl_pir.dialects.pir.pylayer import ops_that_run
from xdsl_pir.dialects.types import StackType
from xdsl_pir.formats.ports import sinks_of, sources_of
from xdsl_pir.interpreter.backends import make_executable
from xdsl_pir.interpreter.options import Executable, Options
from xdsl_pir.ops.buffers import is_owner
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.spec import RANDOM_STATE
from xdsl_pir.passes.autodiff.activity import GradientPaths
from xdsl_pir.passes.autodiff.backward import differentiate
from xdsl_pir.passes.autodiff.choice import backward_emitter
from xdsl_pir.passes.autodiff.linearity import nonlinear_pylayers
from xdsl_pir.passes.entry import Entry
from xdsl_pir.passes.inline_pylayer import inline_pylayers
from xdsl_pir.passes.native.attention_patterns import fuse_attention
from xdsl_pir.passes.native.saved_images import save_channels_last
from xdsl_pir.passes.prune import remove_unneeded
from xdsl_pir.passes.roles import keep_in_forward
from xdsl_pir.passes.split_training import split_for_speed

from ..core import draws
from ..core.dispatch import check_finite, owns_memory
from ..core.graph import edge_of
from ..core.recomputation import is_recomputed
from ..core.state import settings, state
from ..core.tensor import Tensor, wrap
from .compiled_node import BackwardPredictor, CompiledNode, Flags, Mask, data_of
from .nan_check import NanCheckingExecutable


def without_dead_code(module: ModuleOp) -> ModuleOp:
    remove_unneeded(Entry(module.body.block), [op.value for op in sources_of(module)])
    return module


def _positional(module: ModuleOp) -> ModuleOp:
    """A clone that is all forward, whose parameters are inputs and whose updates are outputs."""
    module = module.clone()
    block = module.body.block
    keep_in_forward(block)
    for index, op in enumerate(sources_of(module)):
        block.insert_op_before(source := pd_op.DataOp(f"input.{index}", op.value.type), op)
        source.value.name_hint = op.value.name_hint
        op.value.replace_all_uses_with(source.value)
        block.erase_op(op)
    for index, op in enumerate(sinks_of(module)):
        block.add_op(pd_op.FetchOp(f"output.{index}", op.value))
        block.erase_op(op)
    return module


def _random_ports(module: ModuleOp) -> list[int]:
    """Which source and which sink are the random state. Empty if the program does not draw."""
    names = [[op.key.data for op in ports] for ports in (sources_of(module), sinks_of(module))]
    is_drawn = all(RANDOM_STATE in each for each in names)
    return [each.index(RANDOM_STATE) for each in names if is_drawn]


def _replaced_sources(module: ModuleOp) -> dict[int, int]:
    """For each sink that updates a weight, that source."""
    sources = {
        op.key.data: index
        for index, op in enumerate(sources_of(module))
        if isinstance(op, pir.ParameterOp) and op.key.data != RANDOM_STATE
    }
    return {
        index: sources[op.key.data]
        for index, op in enumerate(sinks_of(module))
        if isinstance(op, pir.UpdateOp) and op.key.data in sources
    }


def _used_through_copy(value: SSAValue) -> OpResult:
    """Make all but the outputs read a copy of the value, and give that copy."""
    assert isinstance(value, OpResult) and value.op.next_op is not None
    uses = [use for use in value.uses if not isinstance(use.operation, pd_op.FetchOp)]
    copy = Emitter.ahead_of(value.op.next_op).call("assign", [value], [value.type]).results[0]
    for use in uses:
        use.operation.operands[use.index] = copy
    return copy


class _Training(NamedTuple):
    forward: Executable
    backward: Executable
    arguments: list[tuple[int, int]]
    """Where each of the backward's comes from: (0: the forward's results, 1: the seeds; index)."""
    sources: list[int]
    """Which of the program's inputs the forward takes."""
    saved_inputs: set[int]
    flags: Flags


class _Joint(NamedTuple):
    """Gives the outputs and the gradients in one call."""

    run: Executable
    flags: Flags


class CompiledProgram:
    """Takes a tensor for each source of the module, and gives one, or None, for each sink."""

    def __init__(
        self, module: ModuleOp, backend: str, name: str, shard: tuple[int, ...] = ()
    ) -> None:
        self.module, self.backend, self.name = _positional(module), backend, name
        self.shard = shard
        self._lock = threading.RLock()
        self.executables: list[Executable] = []
        self._inference: Executable | None = None
        self._predictors: dict[Mask, BackwardPredictor] = {}
        self._joints: dict[tuple[Mask, Mask], _Joint | None] = {}
        self._trainings: dict[tuple[Mask, Mask], _Training | None] = {}
        self._gradients: dict[tuple[Mask, Mask, frozenset[int]], tuple[CompiledProgram, Flags]] = {}
        self._nonlinear: dict[tuple[Mask, Mask], list[str]] = {}
        self._output_count = len(sinks_of(self.module))
        self._random_ports = _random_ports(module)
        self._replaced = _replaced_sources(module)
        self._updating: Executable | None = None

    def __call__(
        self, tensors: Sequence[Tensor], *, has_key: bool = False, in_place: bool = False
    ) -> list[Any]:
        """With `in_place`, no gradient passes, and an update may change its weight at once. The
        output is then that very tensor."""
        if self._random_ports and not has_key:
            return self._call_with_key(tensors, in_place, *self._random_ports)
        if in_place and self._replaced and self.backend == "native" and not settings.check_nan_inf:
            return self._update(tensors)
        arrays = list(map(data_of, tensors))
        edges = list(map(edge_of, tensors)) if state.grad_enabled else []
        wanted = tuple(map(bool, edges))
        predictor = self._predictors.get(wanted) or self._new_predictor(wanted)
        if not predictor.passes:
            return self._outputs(self._inference_executable()(arrays), arrays)
        node = CompiledNode(self.name, edges, self._output_count)
        seeded, seed, is_expected = predictor.expected
        node.program, node.predictor, node.seeded = self, predictor, seeded
        if is_recomputed():
            # The call saves nothing and prepares for no backward, so each repeats the forward.
            node.seeded, node.results = (), self._inference_executable()(arrays)
        elif not (is_expected and self._run_both(node, arrays, seed)):
            if (training := self.training(wanted, seeded)) is None:
                node.results = self._inference_executable()(arrays)
            else:
                node.results = training.forward([arrays[index] for index in training.sources])
        outputs = self._outputs(node.results, arrays)
        node.watch([*tensors, *[output for output in outputs if output is not None]])
        for index, output in enumerate(outputs):
            if predictor.reached[index]:
                output._node, output._index, output._stop_gradient = node, index, False
        return outputs

    def passes_gradient(self, tensors: Sequence[Tensor]) -> bool:
        """Whether a call with these would become a node of the graph."""
        wanted = tuple([edge_of(t) is not None for t in tensors]) if state.grad_enabled else ()
        return (self._predictors.get(wanted) or self._new_predictor(wanted)).passes

    def _update(self, tensors: Sequence[Tensor]) -> list[Any]:
        # A weight whose array something else sees goes in read-only, and so is left alone.
        shared = [at for at in self._replaced.values() if not owns_memory(tensors[at])]
        arrays = list(map(data_of, tensors))
        for at in shared:
            arrays[at] = arrays[at].view()
            arrays[at].flags.writeable = False
        if self._updating is None:
            with self._lock, collector_paused():
                self._updating = self._executable(self._with_updates(), donates=True)
        results, done = self._updating(arrays), {}
        for sink, source in self._replaced.items():
            if results[sink] is tensors[source]._data:
                results[sink], done[sink] = None, tensors[source]
        return [done.get(at, each) for at, each in enumerate(self._outputs(results, arrays))]

    def _with_updates(self) -> ModuleOp:
        inline_pylayers(module := self.module.clone())
        for index, op in enumerate(sinks_of(module)):
            if index in self._replaced:
                Rewriter.replace_op(op, pir.UpdateOp(f"input.{self._replaced[index]}", op.value))
        return module

    def _call_with_key(
        self, tensors: Sequence[Tensor], in_place: bool, source: int, sink: int
    ) -> list[Any]:
        """Under `recompute`, a second run takes the first one's key, and moves no generator."""
        tensors, current = list(tensors), tensors[source]._data
        tensors[source] = wrap(key := draws.key_or(lambda: current))
        outputs = self(tensors, has_key=True, in_place=in_place)
        if key is not current:
            outputs[sink] = wrap(current)
        return outputs

    def _outputs(self, results: list[Any], arrays: list[Any]) -> list[Any]:
        outputs = _as_tensors(results[: self._output_count], arrays)
        if settings.check_nan_inf:
            check_finite(self.name, outputs)
        return outputs

    def _new_predictor(self, wanted: Mask) -> BackwardPredictor:
        sources = [op.value for op, want in zip(sources_of(self.module), wanted) if want]
        found = GradientPaths(self.module.body.block).downstream_of(sources) if sources else ()
        outputs = [op.value for op in sinks_of(self.module)]
        reached = tuple(value in found for value in outputs)
        predictor = BackwardPredictor(wanted, reached, [value.type for value in outputs])
        return self._predictors.setdefault(wanted, predictor)

    def _run_both(self, node: CompiledNode, arrays: list[Any], seed: Any) -> bool:
        """A fault is left for the forward, or for the backward if one comes, to report."""
        node.predictor.expected = node.seeded, seed, False
        if (key := (node.predictor.trained, node.seeded)) not in self._joints:
            with self._lock, collector_paused():
                self._joints[key] = self._joints.get(key) or self._join(*key)
        if (joint := self._joints[key]) is None:
            return False
        try:
            node.results, node.seed, node.flags = joint.run([*arrays, seed]), seed, joint.flags
        except PirError:
            return False
        return True

    def _join(self, wanted: Mask, seeded: Mask) -> _Joint | None:
        if any(isinstance(op, pir.HostCallOp) for op in self.module.walk()):
            return None  # Python code would notice a backward that comes early, or in vain.
        try:
            module, flags = self._differentiated(wanted, seeded, Role.BACKWARD)
            inline_pylayers(module)
            return _Joint(self._executable(module), flags)
        except PirError:
            return None

    def nonlinear_pylayers(self, wanted: Mask, seeded: Mask) -> list[str]:
        """Those that this backward passes through."""
        if (key := (wanted, seeded)) not in self._nonlinear:
            sources = [op.value for op, want in zip(sources_of(self.module), wanted) if want]
            targets = [op.value for op, has in zip(sinks_of(self.module), seeded) if has]
            self._nonlinear[key] = nonlinear_pylayers(self.module.body.block, sources, targets)
        return self._nonlinear[key]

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

    def _executable(self, module: ModuleOp, *, donates: bool = False) -> Executable:
        if settings.check_nan_inf:
            made: Executable = NanCheckingExecutable(module)
        else:
            made = make_executable(module, self.backend, Options(shard=self.shard, donates=donates))
        self.executables.append(made)
        return made

    def _inference_executable(self) -> Executable:
        if self._inference is None:
            with self._lock, collector_paused():
                inline_pylayers(module := self.module.clone())
                self._inference = self._executable(module)
        return self._inference

    def _differentiated(
        self, wanted: Mask, seeded: Mask, role: Role, cuts: Collection[int] = ()
    ) -> tuple[ModuleOp, Flags]:
        """With an input for each `seeded` output, an output for each `wanted` input, and then
        the flags of those gradients that some runs do not give.

        A longer `wanted` goes on over the outputs. The outputs in `cuts` get no gradient but
        their seed."""
        module = self.module.clone()
        if self.backend == "native":
            fuse_attention(module)
        if role is Role.FORWARD:  # The call itself has run this forward before.
            drop_messages(list(ops_that_run(module.body.block)))
        entry = Entry(module.body.block)
        ports = [*sources_of(module), *sinks_of(module)]
        sources = [op.value for op, want in zip(ports, wanted) if want]
        emitter = entry.emitter(role)
        seeds: list[tuple[SSAValue, SSAValue]] = [
            (op.value, entry.add_input(f"seed.{index}", op.value.type, emitter))
            for index, op in enumerate(sinks_of(module))
            if seeded[index]
        ]
        copies = [_used_through_copy(sinks_of(module)[index].value) for index in sorted(cuts)]
        with gradients_stopped(copies):
            found = differentiate(backward_emitter(emitter), seeds, sources, with_flags=True)
        flags = list(dict.fromkeys(each.present for each in found if each.present is not None))
        for index, value in enumerate([*(each.value for each in found), *flags]):
            entry.add_output(f"gradient.{index}", value, role)
        return module, [
            (index, len(found) + flags.index(each.present))
            for index, each in enumerate(found)
            if each.present is not None
        ]

    def training(self, wanted: Mask, seeded: Mask) -> _Training | None:
        if (key := (wanted, seeded)) not in self._trainings:
            with self._lock, collector_paused():
                self._trainings[key] = self._trainings.get(key) or self._split(wanted, seeded)
        return self._trainings[key]

    def _split(self, wanted: Mask, seeded: Mask) -> _Training | None:
        try:
            forward, flags = self._differentiated(wanted, seeded, Role.BACKWARD)
        except PirError:
            return None  # It is an error only if a backward comes, and that one will say so.
        backward = split_for_speed(forward)
        if self.backend == "native":
            save_channels_last(forward, backward)
        entry = Entry(forward.body.block)
        saves_stacks = any(isinstance(op.value.type, StackType) for op in sources_of(backward))
        if self.backend == "xla" and (saves_stacks or self.shard):
            return None  # Neither a stack nor a shard can wait on the devices for its backward.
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
        parts = self._executable(forward), self._executable(backward)
        return _Training(*parts, arguments, sources, saved, flags)

    def gradient_program(
        self, wanted: Mask, seeded: Mask, cuts: frozenset[int]
    ) -> tuple[CompiledProgram, Flags]:
        with self._lock, collector_paused():
            if (key := (wanted, seeded, cuts)) not in self._gradients:
                module, flags = self._differentiated(wanted, seeded, Role.FORWARD, cuts)
                Entry(module.body.block).drop_outputs([f"output.{i}" for i in range(len(seeded))])
                program = CompiledProgram(
                    without_dead_code(module), self.backend, self.name, self.shard
                )
                self._gradients[key] = program, flags
            return self._gradients[key]


def _as_tensors(results: Sequence[Any], arguments: Sequence[Any]) -> list[Any]:
    """Tensors change in place, so none may share memory with an input or another output."""
    tensors, taken = [], set(map(id, arguments))
    for data in results:
        if data is not None:
            if not isinstance(data, np.ndarray):
                raise PirError("a compiled function can only give tensors, not lists of them")
            is_shared = (
                id(data) in taken
                or not data.flags.writeable
                or (
                    not is_owner(data)
                    and any(
                        np.may_share_memory(data, other)
                        for other in (*arguments, *(t._data for t in tensors if t is not None))
                    )
                )
            )
            data = data.copy() if is_shared else data
            taken.add(id(data))
        tensors.append(None if data is None else wrap(data))
    return tensors
