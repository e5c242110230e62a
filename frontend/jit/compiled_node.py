"""The backward of a compiled call."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import numpy as np
from xdsl.ir import Attribute

from xdsl_pir.dialects.types import is_tensor, tensor_meta
from xdsl_pir.ops.dtypes import Array

from ..core.graph import AutogradError, Node, connect, running
from ..core.state import state
from ..core.tensor import Tensor, wrap

if TYPE_CHECKING:
    from .compiled import CompiledProgram

Mask = tuple[bool, ...]
Flags = list[tuple[int, int]]
"""For each gradient that some runs do not give: its position, and that of the bool that tells."""

data_of, _storage_of, _version_of = map(attrgetter, ("_data", "_storage", "version"))


class BackwardPredictor:
    """Predicts the next backward from the last ones, for one set of trained inputs.

    Once the same number has twice been the only seed, as for a loss, the next call computes the
    gradients together with the forward. A wrong prediction costs time, and changes no result.
    """

    def __init__(self, trained: Mask, reached: Mask, types: Sequence[Attribute]) -> None:
        self.trained, self.reached = trained, reached
        self.passes = True in reached
        metas = [tensor_meta(t) for t, has in zip(types, reached) if has and is_tensor(t)]
        is_loss = (
            len(metas) == sum(reached) == 1 and metas[0].is_static and set(metas[0].shape) <= {1}
        )
        seed = np.ones(metas[0].shape, metas[0].dtype) if is_loss else None
        self.expected: tuple[Mask, Array | None, bool] = reached, seed, is_loss
        """The outputs that had a seed; that seed, if it was a single number; and whether the next
        call is to count on it. Threads share a predictor, so the three change as one."""

    def note(self, seeded: Mask, seeds: list[Any]) -> None:
        seed = seeds[seeded.index(True)] if seeded.count(True) == 1 else None
        was_seeded, last, _ = self.expected
        if seed is None or seed.size != 1 or state.grad_enabled:
            self.expected = seeded, None, False
        elif last is None or seeded != was_seeded or not _is_same(seed, last):
            self.expected = seeded, seed.copy(), False
        else:
            self.expected = seeded, last, True


def _by_input(results: list[Any], flags: Flags, wanted: Mask) -> list[Any]:
    """A gradient program's results, with None for an input that is not wanted or has none."""
    absent = [position for position, flag in flags if not results[flag]]
    for position in absent:
        results[position] = None
    found = iter(results)
    return [next(found) if want else None for want in wanted]


def _is_same(a: Array, b: Array) -> bool:
    return a.tobytes() == b.tobytes()


def _arrays_in(saved: object) -> Iterator[Array]:
    if isinstance(saved, np.ndarray):
        yield saved
    for item in saved if isinstance(saved, list | tuple) else ():
        yield from _arrays_in(item)


class CompiledNode(Node):
    has_inner_gradients = True
    is_compiled = True
    program: CompiledProgram | None
    predictor: BackwardPredictor
    seeded: Mask
    """The outputs whose gradients the call prepared for."""
    results: list[Any]
    """The outputs, and then what was saved. Or, if there is a `seed`, the gradients for that."""
    seed: Array | None = None
    flags: Flags
    """Of the gradients in `results`."""
    call: object = None
    """Shared with the nodes that repeat this call's forward to give its gradients, if any do."""
    cuts: frozenset[int] = frozenset()
    before_backward: Callable[[], None] | None = None

    def watch(self, tensors: Sequence[Tensor]) -> None:
        self.arrays = list(map(data_of, tensors))
        self.storages = list(map(_storage_of, tensors))
        self.versions = list(map(_version_of, self.storages))

    @property
    def is_freed(self) -> bool:
        return self.program is None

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
        self.call = self.call or object()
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
        if self.call is not None:
            self._pass_pylayers_once(gradients, tuple(wanted))
        if (found := self._as_prepared([g if g is None else g._data for g in gradients])) is None:
            return self._by_repeating(gradients, tuple(wanted))
        return [None if data is None else wrap(data) for data in found]

    def backward_arrays(self, gradients: list[Any], wanted: Mask | None) -> Sequence[Any]:
        if self.call is not None:
            self._pass_pylayers_once(gradients, wanted or self.predictor.trained)
        if (found := self._as_prepared(gradients)) is not None:
            return found
        given = [None if data is None else wrap(data) for data in gradients]
        repeated = self._by_repeating(given, wanted or self.predictor.trained)
        return [None if gradient is None else gradient._data for gradient in repeated]

    def _pass_pylayers_once(self, gradients: list[Any], wanted: Mask) -> None:
        """In eager mode a PyLayer is one node, whose backward takes the sum of all that arrives.

        Here the call and each of its gradients hold a copy of the layer. If one sweep passes two
        of these, it adds their results, which is the same only for a linear backward.
        """
        if self.program is None or running.notes is None:
            return
        seeded = tuple([gradient is not None for gradient in gradients])
        earlier = running.notes.setdefault(self.call, [])
        for other in earlier:
            for name in self.program.nonlinear_pylayers(wanted, seeded):
                if name in other():
                    raise AutogradError(
                        f"{self.name}: this second derivative reaches {name} on two paths. Its "
                        "backward is not known to be linear, and compiled it would take their "
                        "gradients apart, not their sum; call grad() inside the compiled function, "
                        "or run it eagerly"
                    )
        earlier.append(partial(self.program.nonlinear_pylayers, wanted, seeded))

    def _as_prepared(self, seeds: list[Any]) -> list[Any] | None:
        """The gradients, unless the call prepared for another backward than this."""
        if (program := self.program) is None:
            raise self.freed()
        if self.before_backward is not None:
            self.before_backward()
        seeded, trained = tuple([seed is not None for seed in seeds]), self.predictor.trained
        self.predictor.note(seeded, seeds)
        if seeded != self.seeded or state.grad_enabled or self.cuts:
            return None
        changed = self._changed()
        if self.seed is not None:
            if not _is_same(seeds[seeded.index(True)], self.seed):
                return None
            results, flags = self.results[self.output_count :], self.flags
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
            results, flags = training.backward(arguments), training.flags
        return _by_input(results, flags, trained)

    def _by_repeating(self, gradients: list[Tensor | None], wanted: Mask) -> list[Tensor | None]:
        assert self.program is not None
        if any(index < len(self.edges) for index in self._changed()):
            raise self._stale()
        inputs = [connect(wrap(array), edge) for array, edge in zip(self.arrays, self.edges)]
        for tensor, storage in zip(inputs, self.storages):
            tensor._storage = storage
        seeded = tuple([gradient is not None for gradient in gradients])
        seeds = [gradient for gradient in gradients if gradient is not None]
        program, flags = self.program.gradient_program(wanted, seeded, self.cuts)
        results = program([*inputs, *seeds])
        for result in results:
            if result is not None and isinstance(node := result._node, CompiledNode):
                node.call = self.call = self.call or object()
        return _by_input(results, flags, wanted)
