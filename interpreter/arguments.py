"""Makes a run's arguments from its feeds and the program's weights."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from operator import is_
from typing import NamedTuple

from xdsl_pir.formats.outline import Source, describe_port
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import PirError, did_you_mean
from xdsl_pir.ops.meta import TensorMeta

from .feeds import accept, filled
from .scope import Data

_MOST_LISTED_FAULTS = 4


class _Unfed(NamedTuple):
    """The arguments of a run without feeds. A model has hundreds, which seldom change."""

    weights: list[Array | None]
    """For each parameter, the array that was checked."""
    arguments: list[Data]
    lacking: list[int]
    """The positions that have no value, or a weight of the wrong type."""


class Arguments:
    def __init__(self, sources: Sequence[Source], weights: Mapping[str, Array]) -> None:
        self._sources, self._weights = sources, weights
        self._parameters = [at for at, source in enumerate(sources) if source.is_parameter]
        self._parameter_names = [sources[at].name for at in self._parameters]
        self._positions: dict[str, list[int]] = {}
        for at, source in enumerate(sources):
            self._positions.setdefault(source.name, []).append(at)
        self._defaults = [
            filled(type_, default) if default is not None and type(type_) is TensorMeta else None
            for _, type_, _, default in sources
        ]
        self._unfed = self._with_weights([None] * len(self._parameters), self._defaults.copy())

    def __call__(self, feeds: Mapping[str, object]) -> list[Data]:
        weights, unfed = [*map(self._weights.get, self._parameter_names)], self._unfed
        if not all(map(is_, weights, unfed.weights)):
            unfed = self._unfed = self._renewed(unfed, weights)
        arguments, faults = unfed.arguments.copy(), []
        for name in feeds:
            if name not in self._positions:
                hint = did_you_mean(str(name), self._positions)
                faults.append(f"the program has no input {name!r}{hint}")
            for at in self._positions.get(name, ()):
                arguments[at] = accept(self._sources[at].what, feeds[name], self._sources[at].type)
        for at in unfed.lacking:
            if (source := self._sources[at]).name not in feeds:
                if source.is_parameter and (array := self._weights.get(source.name)) is not None:
                    accept(source.what, array, source.type)  # It raises what is wrong.
                faults.append(f"{source.what} is missing: expected {describe_port(source.type)}")
        if faults:
            more = len(faults) - _MOST_LISTED_FAULTS
            listed = faults[:_MOST_LISTED_FAULTS] + [f"and {more} more"] * (more > 0)
            raise PirError("; ".join(listed))
        return arguments

    def _renewed(self, unfed: _Unfed, weights: list[Array | None]) -> _Unfed:
        arguments = unfed.arguments.copy()
        for at, array, checked in zip(self._parameters, weights, unfed.weights):
            if array is not checked:
                arguments[at] = self._defaults[at] if array is None else self._accepted(at, array)
        return self._with_weights(weights, arguments)

    def _accepted(self, at: int, array: Array) -> Data:
        """A wrong weight does no harm while it is fed."""
        with suppress(PirError):
            return accept(self._sources[at].what, array, self._sources[at].type)
        return None

    @staticmethod
    def _with_weights(weights: list[Array | None], arguments: list[Data]) -> _Unfed:
        return _Unfed(weights, arguments, [at for at, x in enumerate(arguments) if x is None])
