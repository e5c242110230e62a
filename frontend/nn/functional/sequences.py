"""Masks, alignment losses and backtracking for sequences."""

from __future__ import annotations

from typing import Any

from ... import _C_ops
from ...core.tensor import Tensor
from ...framework.dtype import DTypeLike
from ...tensor._arguments import Name, Size
from ...tensor.creation import arange
from .._loops import repeat
from .loss import _reduced


def sequence_mask(
    x: Tensor, maxlen: Size | None = None, dtype: DTypeLike = "int64", name: Name = None
) -> Tensor:
    """A new last axis, which is 1 at the positions below each length."""
    steps = arange(x.max() if maxlen is None else maxlen, dtype=x.dtype)
    return (steps < x.unsqueeze(-1)).astype(dtype)


_IMPOSSIBLE = -1e30
"""A logarithm of 0 whose gradient is no NaN."""


def ctc_loss(
    log_probs: Tensor,
    labels: Tensor,
    input_lengths: Tensor,
    label_lengths: Tensor,
    blank: int = 0,
    reduction: str = "mean",
    norm_by_times: bool = False,
    zero_infinity: bool = False,
) -> Tensor:
    """The connectionist temporal classification loss, by the forward algorithm.

    `log_probs` are logits, [time, batch, classes]. `norm_by_times` divides only the gradient by
    the number of steps.
    """
    (steps, batch, _), lengths = log_probs.shape, label_lengths.astype("int64").reshape([-1, 1])
    labels = labels.astype("int64").masked_fill(arange(labels.shape[1]) >= lengths, blank)
    # The states are the labels, with a blank before, between and after them.
    blanks = _C_ops.full_like(labels, blank)
    states = _C_ops.concat([_C_ops.stack([blanks, labels], 2).flatten(1), blanks[:, :1]], 1)
    emitted = _C_ops.log_softmax(log_probs).take_along_axis(states.expand([steps, batch, -1]), 2)

    def behind(values: Tensor, by: int, fill: float) -> Tensor:
        return _C_ops.concat([_C_ops.full((batch, by), fill, values.dtype), values[:, :-by]], 1)

    cannot_skip = states == behind(states, 2, blank)
    # As if a step before the first had ended in the first blank, which may then be left or kept.
    start = _C_ops.full_like(emitted[0], 0).masked_fill(arange(states.shape[1]) > 0, _IMPOSSIBLE)

    def advance(step: Any, paths: Tensor) -> tuple[None, Tensor]:
        skipping = behind(paths, 2, _IMPOSSIBLE).masked_fill(cannot_skip, _IMPOSSIBLE)
        ways = _C_ops.stack([paths, behind(paths, 1, _IMPOSSIBLE), skipping])
        goes_on = input_lengths.reshape([-1, 1]) > step
        return None, _C_ops.where(goes_on, ways.logsumexp(0) + emitted[step], paths)

    _, paths = repeat(advance, start, steps)
    ends = [each.take_along_axis(2 * lengths, 1) for each in (paths, behind(paths, 1, _IMPOSSIBLE))]
    loss = -_C_ops.concat(ends, 1).logsumexp(1)
    if norm_by_times:
        loss = _C_ops.straight_through(loss / input_lengths.flatten().clip(1), loss.detach())
    loss = loss.masked_fill(loss > -_IMPOSSIBLE / 2, 0 if zero_infinity else float("inf"))
    return _reduced(loss / lengths[:, 0].clip(1) if reduction == "mean" else loss, reduction)


def rnnt_loss(
    input: Tensor,
    label: Tensor,
    input_lengths: Tensor,
    label_lengths: Tensor,
    blank: int = 0,
    fastemit_lambda: float = 0.001,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    """The transducer loss, from log-probabilities of shape [batch, time, labels + 1, classes].

    `fastemit_lambda` adds that share to the gradient of emitting a label, but not to the loss.
    """
    (batch, steps, slots, _), lengths = input.shape, label_lengths.astype("int64").unsqueeze(1)
    label = label.astype("int64").masked_fill(arange(label.shape[1]) >= lengths, blank)
    chosen = label[:, None, :, None].expand([batch, steps, slots - 1, 1])
    emitting, waiting = input[:, :, :-1].take_along_axis(chosen, 3).squeeze(3), input[..., blank]
    if fastemit_lambda:
        emitting = _C_ops.straight_through(emitting * (1 + fastemit_lambda), emitting.detach())
    emitted = _C_ops.pad(emitting.cumsum(2), [0, 0, 0, 0, 1, 0], 0.0)

    def advance(step: Any, paths: Tensor) -> tuple[None, Tensor]:
        """A path emits any number of labels, which a running sum counts, and then a blank."""
        reached = (paths - emitted[:, step]).logcumsumexp(1) + emitted[:, step]
        goes_on = input_lengths.unsqueeze(1) > step
        return None, _C_ops.where(goes_on, reached + waiting[:, step], paths)

    start = _C_ops.full_like(waiting[:, 0], 0).masked_fill(arange(slots) > 0, _IMPOSSIBLE)
    _, paths = repeat(advance, start, steps)
    return _reduced(-paths.take_along_axis(lengths, 1).squeeze(1), reduction)


def gather_tree(ids: Tensor, parents: Tensor) -> Tensor:
    """A beam search's sequences, from each step's ids and parent beams: [time, batch, beam]."""

    def back(number: Any, beams: Tensor) -> tuple[Tensor, Tensor]:
        time = ids.shape[0] - 1 - number
        return ids[time].take_along_axis(beams, 1), parents[time].take_along_axis(beams, 1)

    last = _C_ops.expand_as(arange(ids.shape[2], dtype=parents.dtype), parents[0])
    return repeat(back, last, ids.shape[0])[0].flip(0)
