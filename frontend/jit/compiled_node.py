"""The backward of a compiled call."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import numpy as np
from xdsl.ir import Attribute

from xdsl_pir.dialects.types import is_tensor, tensor_meta

from ..core.graph import AutogradError, Node, connect
from ..core.state import state
from ..core.tensor import Tensor, wrap

if TYPE_CHECKING:
    from .compiled import CompiledProgram

Mask = tuple[bool, ...]

data_of, _storage_of, _version_of = map(attrgetter, ("_data", "_storage", "version"))


class Habit:
    """How the last backward came, for one set of trained inputs."""

    def __init__(self, trained: Mask, reached: Mask, types: Sequence[Attribute]) -> None:
        self.trained, self.reached, self.seeded = trained, reached, reached
        self.passes = True in reached
        metas = [tensor_meta(t) for t, has in zip(types, reached) if has and is_tensor(t)]
        is_loss = (
            len(metas) == sum(reached) == 1 and metas[0].is_static and set(metas[0].shape) <= {1}
        )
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


def _arrays_in(saved: Any) -> Iterator[Any]:
    if isinstance(saved, np.ndarray):
        yield saved
    for item in saved if isinstance(saved, list | tuple) else ():
        yield from _arrays_in(item)


class CompiledNode(Node):
    has_inner_gradients = True
    is_compiled = True
    program: CompiledProgram | None
    habit: Habit
    seeded: Mask
    """The outputs whose gradients the call prepared for."""
    results: list[Any]
    """The outputs, and then what was saved. Or, if there is a `seed`, the gradients for that."""
    seed: Any = None
    cuts: frozenset[int] = frozenset()

    def watch(self, tensors: Sequence[Tensor]) -> None:
        self.arrays = list(map(data_of, tensors))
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

    def cut_at(self, index: int) -> CompiledNode:
        node = copy.copy(self)
        node.cuts = self.cuts | {index}
        return node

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
        if seeded != self.seeded or state.grad_enabled or self.cuts:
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
        found = iter(self.program.gradient_program(wanted, seeded, self.cuts)([*inputs, *seeds]))
        return [next(found) if want else None for want in wanted]
