"""Runs a function without keeping what its backward reads, and again when that is needed.

The first run builds the ordinary graph, so `grad`, hooks and higher orders work as without this.
Only its saved tensors are dropped. The first one that a backward asks for runs the function again,
which saves the same tensors in the same order. That second graph is thrown away.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable, Sequence
from typing import Any

import ml_dtypes
import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array

from . import draws, generator, nest
from .engine import leaves_read_since
from .graph import AutogradError, clock
from .journal import Journal
from .state import modes, state
from .tensor import Tensor, wrap

_SAMPLE_SIZE = 64


class _Slot:
    """Stands for a saved tensor. It dies with the node that saved it."""

    __slots__ = ("__weakref__", "data")

    def __init__(self, data: Array) -> None:
        self.data: Array | None = data


class Recomputation:
    def __init__(
        self, function: Callable[..., Any], args: Sequence[object], kwargs: dict[str, Any]
    ) -> None:
        self._function = function
        self._name = getattr(function, "__qualname__", type(function).__name__)
        # The containers are copied, for the caller may refill them before the backward.
        self._arguments = nest.map_leaves((args, kwargs), Tensor, lambda tensor: tensor)
        self._slots: list[tuple[weakref.ref[_Slot], Any]] = []
        """In the order of saving, each with its tensor's type."""
        self._autocast = state.autocast
        self._keys: list[Array] = []
        self._writes = Journal(shared=generator.STATE)

    def run(self) -> Any:
        start, hooks = next(clock), (self._pack, self._unpack)
        with self._writes.kept(), draws.noted_in(self._keys), modes(saved_hooks=hooks):
            returned = self._call()
        # Until here the tensors stay, since the function may itself call `grad`.
        for reference, _ in self._slots:
            if (slot := reference()) is not None:
                slot.data = None
        weights = leaves_read_since(start, nest.leaves(returned, Tensor))
        self._read = nest.leaves(self._arguments, Tensor)
        self._read += [weight for weight in weights if not self._writes.holds(weight._data)]
        self._versions, self._samples = self._read_versions(), _samples_of(returned)
        return returned

    def _call(self) -> Any:
        args, kwargs = nest.map_leaves(self._arguments, Tensor, lambda tensor: tensor)
        return self._function(*args, **kwargs)

    def _read_versions(self) -> list[int]:
        return [tensor._storage.version for tensor in self._read]

    def _pack(self, tensor: Tensor) -> _Slot:
        slot = _Slot(tensor._data)
        self._slots.append((weakref.ref(slot), tensor._meta))
        return slot

    def _unpack(self, slot: _Slot) -> Tensor:
        if slot.data is None:
            self._run_again()
        return wrap(slot.data)

    def _run_again(self) -> None:
        if self._read_versions() != self._versions:
            raise self._error(
                "an input or a weight was changed in place after the call; "
                "clone() it first, or change it after the backward"
            )
        saved = _Collector()
        # It starts from the tensors that the first run found, and leaves no change in them.
        with (
            self._writes.rewound() as writes,
            draws.repeated_from(self._keys),
            modes(
                grad_enabled=True, autocast=self._autocast, saved_hooks=(saved.pack, saved.unpack)
            ),
        ):
            samples = _samples_of(self._call())
            arrays = [data.copy() if writes.holds(data) else data for data in saved.arrays]
        is_alike = [wrap(data)._meta for data in arrays] == [meta for _, meta in self._slots]
        if not (is_alike and _are_close(samples, self._samples)):
            raise self._error(
                "it computed something else when it ran again for the backward; until then, "
                "leave its weights, its mode and all else that it reads as they are"
            )
        for (reference, _), data in zip(self._slots, arrays):
            if (slot := reference()) is not None:
                slot.data = data

    def _error(self, cause: str) -> AutogradError:
        return AutogradError(f"recompute of {self._name}: {cause}")


class _Collector:
    """The hooks of the second run."""

    def __init__(self) -> None:
        self.arrays: list[Array] = []

    def pack(self, tensor: Tensor) -> Tensor:
        self.arrays.append(tensor._data)
        return tensor

    def unpack(self, tensor: Tensor) -> Tensor:
        return tensor


def is_recomputed() -> bool:
    """Whether the code that runs now was asked to save memory at the cost of time."""
    if (hooks := state.saved_hooks) is None:
        return False
    return isinstance(getattr(hooks[0], "__self__", None), Recomputation | _Collector)


def _samples_of(returned: object) -> list[Array]:
    """A few elements of each result: enough to notice that a run has computed something else."""
    arrays = (tensor._data for tensor in nest.leaves(returned, Tensor))
    return [
        data.flat[:: data.size // _SAMPLE_SIZE | 1]
        for data in arrays
        if data.dtype in dtypes.DIFFERENTIABLE
    ]


def _are_close(first: list[Array], second: list[Array]) -> bool:
    """To half their digits, for a compiled function may round differently once it is compiled."""
    if [sample.shape for sample in first] != [sample.shape for sample in second]:
        return False
    for a, b in zip(first, second):
        tolerance = max(float(ml_dtypes.finfo(a.dtype).eps) ** 0.5, 1e-3)
        a, b = a.astype(complex), b.astype(complex)
        size = np.abs(a[np.isfinite(a)]).max(initial=0)
        if not np.allclose(a, b, 0, tolerance * size, equal_nan=True):
            return False
    return True
