"""Runs a model on what its handles hold."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from typing import Any, NoReturn

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import did_you_mean

from .._lacking import lacking
from .config import Config
from .handles import Tensor
from .kinds import InferenceError
from .model import Model


class Predictor:
    """For one thread at a time. Give each other thread a `clone()`."""

    def __init__(self, config: Config) -> None:
        self._model = Model(config)
        self._make_handles()

    def _make_handles(self) -> None:
        self._inputs, self._outputs = (
            {name: Tensor(name, meta.dtype if meta else dtypes.float32) for name, meta in ports}
            for ports in (self._model.inputs.items(), self._model.outputs.items())
        )

    def __getattr__(self, name: str) -> NoReturn:
        raise lacking("paddle.inference.Predictor", name, Predictor)

    def get_input_names(self) -> list[str]:
        return list(self._inputs)

    def get_output_names(self) -> list[str]:
        return list(self._outputs)

    def get_input_handle(self, name: str) -> Tensor:
        return _handle(self._inputs, name, "input")

    def get_output_handle(self, name: str) -> Tensor:
        return _handle(self._outputs, name, "output")

    def run(self, inputs: Sequence[object] | None = None) -> Any:
        """Given tensors or arrays in the order of the inputs, it also returns the outputs."""
        if inputs is not None:
            if not isinstance(inputs, list | tuple) or len(inputs) != len(self._inputs):
                raise InferenceError(
                    f"run takes a list with a tensor for each of {[*self._inputs]}"
                )
            for handle, data in zip(self._inputs.values(), inputs):
                handle.share_external_data(data)
        given = {name: x._data for name, x in self._inputs.items() if x._data is not None}
        results = self._model.run(given)
        for name, handle in self._outputs.items():
            handle._hold(results[name])
        return None if inputs is None else [_as_tensors(data) for data in results.values()]

    def clone(self) -> Predictor:
        """It has handles of its own, and shares the weights and the compiled code."""
        clone = copy(self)
        clone._make_handles()
        return clone

    def clear_intermediate_tensor(self) -> None:
        """Each was freed after its last use."""

    def try_shrink_memory(self) -> int:
        """The bytes that were given back: a run keeps only the arena that the next will use."""
        return 0


def create_predictor(config: Config) -> Predictor:
    return Predictor(config)


class PredictorPool:
    def __init__(self, config: Config, size: int = 1, /) -> None:
        if size < 1:
            raise InferenceError(f"a pool needs at least one predictor, not {size}")
        first = Predictor(config)
        self._predictors = [first, *(first.clone() for _ in range(size - 1))]

    def retrieve(self, index: int, /) -> Predictor:
        if not 0 <= index < len(self._predictors):
            raise InferenceError(
                f"there is no predictor {index} in a pool of {len(self._predictors)}"
            )
        return self._predictors[index]

    retrive = retrieve
    """As Paddle 2 spelled it."""


def _handle(handles: dict[str, Tensor], name: str, kind: str) -> Tensor:
    if name not in handles:
        raise InferenceError(f"the model has no {kind} {name!r}{did_you_mean(str(name), handles)}")
    return handles[name]


def _as_tensors(data: Any) -> Any:
    from ..core.tensor import wrap

    if isinstance(data, list):
        return [_as_tensors(item) for item in data]
    return None if data is None else wrap(data.copy())
