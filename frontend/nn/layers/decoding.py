"""Generates sequences, by feeding a cell its own choices."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from ... import _C_ops
from ...core import nest
from ...core.tensor import Tensor
from ...tensor.creation import arange, full
from ...tensor.joining import stack
from .. import functional as F
from .._loops import chosen_by_sample, map_tensors, repeat_while

_RULED_OUT = -1e9


class Decoder:
    """What `dynamic_decode` drives."""

    def initialize(self, inits: Any) -> tuple[Any, Any, Tensor]:
        """The first inputs, the first states, and which sequences are finished."""
        raise NotImplementedError(f"{type(self).__name__} must define initialize")

    def step(self, time: Tensor, inputs: Any, states: Any, **kwargs: Any) -> tuple[Any, ...]:
        """The outputs, the next states, the next inputs, and which sequences are finished."""
        raise NotImplementedError(f"{type(self).__name__} must define step")

    def finalize(
        self, outputs: Any, final_states: Any, sequence_lengths: Tensor
    ) -> tuple[Any, Any]:
        """The outputs and states to give, from the outputs of all steps, time first."""
        return outputs, final_states

    @property
    def tracks_own_finished(self) -> bool:
        """True if sequences change places, so that only the decoder knows which are finished."""
        return False


class BeamSearchDecoder(Decoder):
    """Keeps the `beam_size` likeliest continuations of each sample.

    `embedding_fn` makes the cell's input of a token, and `output_fn` logits of its output.
    """

    class OutputWrapper(NamedTuple):
        scores: Tensor
        predicted_ids: Tensor
        parent_ids: Tensor

    class StateWrapper(NamedTuple):
        cell_states: Any
        log_probs: Tensor
        finished: Tensor
        lengths: Tensor

    def __init__(
        self,
        cell: Callable[..., Any],
        start_token: int,
        end_token: int,
        beam_size: int,
        embedding_fn: Callable[[Tensor], Any] | None = None,
        output_fn: Callable[[Any], Tensor] | None = None,
    ) -> None:
        self.cell, self.embedding_fn, self.output_fn = cell, embedding_fn, output_fn
        self.start_token, self.end_token, self.beam_size = start_token, end_token, beam_size

    @staticmethod
    def tile_beam_merge_with_batch(x: Tensor, beam_size: int) -> Tensor:
        """Each sample `beam_size` times in a row, as the cell sees the batch."""
        return x.repeat_interleave(beam_size, 0)

    def _split_batch_beams(self, x: Tensor) -> Tensor:
        return x.reshape([-1, self.beam_size, *x.shape[1:]])

    def _merge_batch_beams(self, x: Tensor) -> Tensor:
        return x.flatten(0, 1)

    def _expand_to_beam_size(self, x: Tensor) -> Tensor:
        return stack([x] * self.beam_size, 1)

    def _embedded(self, tokens: Tensor) -> Any:
        return tokens if self.embedding_fn is None else self.embedding_fn(tokens)

    def initialize(self, initial_cell_states: Any) -> tuple[Any, Any, Tensor]:  # pyright: ignore[reportIncompatibleMethodOverride]
        beams = [nest.leaves(initial_cell_states, Tensor)[0].shape[0], self.beam_size]
        # All beams start alike, so only the first may count.
        log_probs = full(beams, 0.0).masked_fill(arange(self.beam_size) > 0, _RULED_OUT)
        cell_states = map_tensors(initial_cell_states, self._expand_to_beam_size)
        finished, lengths = full(beams, False, "bool"), full(beams, 0, "int64")
        states = self.StateWrapper(cell_states, log_probs, finished, lengths)
        return self._embedded(full(beams, self.start_token, "int64")), states, finished

    def _beam_search_step(
        self, time: Tensor, logits: Tensor, next_cell_states: Any, beam_state: StateWrapper
    ) -> tuple[OutputWrapper, StateWrapper]:
        vocabulary = logits.shape[-1]
        # A finished beam goes on with the end token alone, at no cost.
        ending = (arange(vocabulary) != self.end_token).astype(logits.dtype) * _RULED_OUT
        steps = _C_ops.where(beam_state.finished.unsqueeze(2), ending, F.log_softmax(logits))
        totals = steps + beam_state.log_probs.unsqueeze(2)
        scores, best = totals.flatten(1).topk(self.beam_size)
        parents, tokens = best // vocabulary, best % vocabulary
        samples = arange(best.shape[0]).unsqueeze(1)
        cell_states, finished, lengths = map_tensors(
            (next_cell_states, beam_state.finished, beam_state.lengths),
            lambda x: x[samples, parents],
        )
        lengths = lengths + (~finished).astype(lengths.dtype)
        states = self.StateWrapper(
            cell_states, scores, finished | (tokens == self.end_token), lengths
        )
        return self.OutputWrapper(scores, tokens, parents), states

    def step(self, time: Tensor, inputs: Any, states: Any, **kwargs: Any) -> tuple[Any, ...]:
        merged = map_tensors((inputs, states.cell_states), self._merge_batch_beams)
        logits, cell_states = map_tensors(self.cell(*merged, **kwargs), self._split_batch_beams)
        logits = logits if self.output_fn is None else self.output_fn(logits)
        outputs, states = self._beam_search_step(time, logits, cell_states, states)
        return outputs, states, self._embedded(outputs.predicted_ids), states.finished

    def finalize(
        self, outputs: Any, final_states: Any, sequence_lengths: Tensor
    ) -> tuple[Any, Any]:
        return F.gather_tree(outputs.predicted_ids, outputs.parent_ids), final_states

    @property
    def tracks_own_finished(self) -> bool:
        return True


class _Progress(NamedTuple):
    time: Tensor
    inputs: Any
    states: Any
    finished: Tensor
    lengths: Tensor


def dynamic_decode(
    decoder: Decoder,
    inits: Any = None,
    max_step_num: int | None = None,
    output_time_major: bool = False,
    impute_finished: bool = False,
    is_test: bool = False,
    return_length: bool = False,
    **kwargs: Any,
) -> tuple[Any, ...]:
    """Step a decoder until all its sequences are finished, or through step `max_step_num`.

    Gives the outputs and the last states, and the lengths if asked. With `impute_finished`, a
    finished sequence keeps its state. `is_test` is a hint about memory, which changes no result.
    """

    def step(_: object, now: _Progress) -> tuple[Any, _Progress]:
        outputs, states, inputs, finished = decoder.step(now.time, now.inputs, now.states, **kwargs)
        if decoder.tracks_own_finished:
            lengths = getattr(states, "lengths", now.lengths)
        else:
            goes_on, finished = ~now.finished, finished | now.finished
            lengths = now.lengths + goes_on.astype("int64")
            states = chosen_by_sample(goes_on, states, now.states) if impute_finished else states
        return outputs, _Progress(now.time + 1, inputs, states, finished, lengths)

    def goes_on(now: _Progress) -> Tensor:
        is_open = ~now.finished.all()
        return is_open if max_step_num is None else is_open & (now.time[0] <= max_step_num)

    inputs, states, finished = decoder.initialize(inits)
    start = _Progress(full([1], 0, "int64"), inputs, states, finished, finished.astype("int64") * 0)
    outputs, end = repeat_while(step, start, goes_on)
    states = end.states
    with suppress(NotImplementedError):  # How a decoder says that it has no such step.
        outputs, states = decoder.finalize(outputs, states, end.lengths)
    if not output_time_major:
        outputs = map_tensors(outputs, lambda x: x.swapaxes(0, 1))
    return (outputs, states, end.lengths) if return_length else (outputs, states)
