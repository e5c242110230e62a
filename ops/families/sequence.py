"""Dynamic programming over the steps of sequences: the best path, and the sum over all paths."""

from collections.abc import Sequence

import numpy as np

from .. import dtypes
from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import require_rank, same_shape
from ..lib.network import at_least, select
from ..lib.primitives import counted_loop, integer, take
from ..lib.sizes import as_tensor, converted, positions
from ..lowering import Values
from ..meta import DYNAMIC, Shaped, TensorMeta
from ..registry import gradient, kernel, lowering, type_rule
from ..value import Value

_START, _STOP = -1, -2
"""The rows of the transitions that score a path's first and last tag."""


def _checked_lengths(lengths: Array | None, name: str, batch: int, most: int) -> Array:
    if lengths is None:
        return np.full(batch, most)
    if lengths.size != batch or lengths.dtype.kind not in "iu":
        raise OpError(f"'{name}' must hold an integer for each of the {batch} samples")
    if ((lengths < 0) | (lengths > most)).any():
        raise OpError(f"'{name}' must be from 0 to {most}")
    return lengths.reshape(batch).astype(np.intp)


@type_rule("viterbi_decode")
def viterbi_type(
    potentials: Shaped, transitions: Shaped, lengths: Shaped, has_ends: bool
) -> tuple[TensorMeta, TensorMeta]:
    require_rank("potentials", potentials, 3)
    batch, steps, tags = potentials.shape
    same_shape([transitions.shape, (tags, tags)], "the transitions and the pairs of tags")
    if potentials.dtype != transitions.dtype:
        raise OpError("the potentials and the transitions must have one dtype")
    if steps == 0 or 0 <= tags <= has_ends:
        raise OpError(f"expected at least one step, and {1 + has_ends} or more tags")
    return TensorMeta((batch,), potentials.dtype), TensorMeta((batch, DYNAMIC), dtypes.int64)


@kernel("viterbi_decode")
def viterbi_decode(
    potentials: Array, transitions: Array, lengths: Array, has_ends: bool
) -> tuple[Array, Array]:
    viterbi_type(potentials, transitions, lengths, has_ends)
    batch, steps, tags = potentials.shape
    lengths = _checked_lengths(lengths, "lengths", batch, steps)[:, None]
    longest = lengths.max(initial=0)
    # Forward: the best score that ends in each tag, and the tag before. A path that is over stays.
    best, sources = potentials[:, 0] + (transitions[_START] if has_ends else 0), []
    for step in range(1, longest):
        moves, goes_on = best[:, :, None] + transitions, step < lengths
        best = np.where(goes_on, moves.max(1) + potentials[:, step], best)
        sources.append(np.where(goes_on, moves.argmax(1), np.arange(tags)))
    if has_ends:
        best = np.where(lengths > 0, best + transitions[_STOP], best)
    # Backward, from the best last tag.
    path = [best.argmax(1)]
    for source in reversed(sources):
        path.append(source[np.arange(batch), path[-1]])
    whole = np.stack(path[::-1], 1, dtype=dtypes.int64)[:, :longest]
    return best.max(1), np.where(np.arange(longest) < lengths, whole, 0)


@lowering("viterbi_decode")
def viterbi_lowering(
    out: Sequence[TensorMeta], potentials: Value, transitions: Value, lengths: Value, has_ends: bool
) -> tuple[Value, Value]:
    lengths = op.reshape(converted(lengths, dtypes.int64), (-1, 1))
    longest, (batch, _, tags) = op.max(lengths), potentials.extents()

    def forward(trip: Value, best: Value, sources: Value) -> Values:
        moves, goes_on = op.unsqueeze(best, (2,)) + transitions, trip + 1 < lengths
        moved = op.max(moves, (1,)) + take(potentials, trip + 1, 1)
        source = op.where(goes_on, op.argmax(moves, 1), positions(tags))
        latest_first = op.concat([op.unsqueeze(source, (0,)), sources], 0)
        return op.where(goes_on, moved, best), latest_first

    best = take(potentials, integer(0), 1)
    best = best + take(transitions, integer(tags + _START), 0) if has_ends else best
    best, sources = counted_loop(
        longest - 1, forward, best, op.full((0, batch, tags), 0, dtypes.int64)
    )
    if has_ends:
        best = op.where(lengths > 0, best + take(transitions, integer(tags + _STOP), 0), best)

    def backward(trip: Value, path: Value) -> Values:
        earliest = op.slice(path, (1,), (0,), (1,))
        return (op.concat([op.take_along_axis(take(sources, trip, 0), earliest, 1), path], 1),)

    (path,) = counted_loop(longest - 1, backward, op.argmax(best, 1, True))
    path = op.slice(path, (1,), (0,), (longest,))
    return op.max(best, (1,)), select(positions(longest) < lengths, path, 0)


@type_rule("warpctc")
def ctc_type(logits: Shaped, label: Shaped, *, blank: int) -> tuple[TensorMeta, TensorMeta]:
    require_rank("logits", logits, 3)
    require_rank("label", label, 2)
    (batch,) = same_shape([logits.shape[1:2], label.shape[:1]], "the numbers of samples")
    if label.dtype not in dtypes.INTEGERS:
        raise OpError(f"'label' must hold integers, not {label.dtype.name}")
    if blank < 0 or DYNAMIC != logits.shape[2] <= blank:
        raise OpError(f"'blank' must be one of the classes, not {blank}")
    return TensorMeta((batch, 1), logits.dtype), TensorMeta(logits.shape, logits.dtype)


def _spread(paths: Array, may_skip: Array) -> Array:
    """The logarithm of the weight that reaches each state: from itself, or from one or two back."""
    behind = np.pad(paths, ((0, 0), (2, 0)), constant_values=-np.inf)
    skipping = np.where(may_skip, behind[:, :-2], -np.inf)
    return np.logaddexp(np.logaddexp(paths, behind[:, 1:-1]), skipping)


def _skips(states: Array) -> Array:
    """A path may leap over a blank, unless the labels on its two sides are the same."""
    return states != np.roll(states, 2, 1)


@kernel("warpctc")
def warpctc(
    logits: Array, label: Array, steps: Array | None, lengths: Array | None, *, blank: int
) -> tuple[Array, Array]:
    """The forward-backward algorithm, on logarithms in float64."""
    ctc_type(logits, label, blank=blank)
    (longest, batch, classes), width = logits.shape, label.shape[1]
    steps = _checked_lengths(steps, "logits_length", batch, longest)[:, None]
    lengths = _checked_lengths(lengths, "labels_length", batch, width)[:, None]
    # The states are the labels, with a blank before, between and after them.
    states = np.full((batch, 2 * width + 1), blank)
    states[:, 1::2] = np.where(np.arange(width) < lengths, label, blank)
    if ((states < 0) | (states >= classes)).any():
        raise OpError(f"a label is not one of the {classes} classes")
    shifted = logits - logits.max(2, keepdims=True)
    totals = (odds := np.exp(shifted)).sum(2, keepdims=True)
    at = np.arange(longest)[:, None, None], np.arange(batch)[:, None], states
    emitted = shifted[at].astype(np.float64) - np.log(totals)

    # The weights of all paths up to a step and a state, and of all that lead from there to the end.
    places, before, after = np.arange(2 * width + 1), np.empty_like(emitted), np.empty_like(emitted)
    paths = np.broadcast_to(np.where(places == 0, 0, -np.inf), states.shape)
    ends = np.where((places == 2 * lengths) | (places == 2 * lengths - 1), 0, -np.inf)
    forward_skips, backward_skips = _skips(states), _skips(states[:, ::-1])
    for step in range(longest):
        paths = np.where(step < steps, _spread(paths, forward_skips) + emitted[step], paths)
        before[step] = paths
    likelihood, paths = np.logaddexp.reduce(paths + ends, 1, keepdims=True), ends
    for step in reversed(range(longest)):
        after[step] = paths
        earlier = _spread((paths + emitted[step])[:, ::-1], backward_skips)[:, ::-1]
        paths = np.where(step < steps, earlier, ends)

    # A logit's slope is its probability, less the share of the paths that emit it.
    slopes = odds / totals
    np.subtract.at(slopes, at, np.exp(before + after - likelihood).astype(slopes.dtype))
    counts = (at[0] < steps) & ~np.isneginf(likelihood)
    return (-likelihood).astype(logits.dtype), np.where(counts, slopes, 0)


@gradient("warpctc", "logits")
def warpctc_grad(
    logits_length: Value | None, warpctcgrad: Value, loss_grad: Value,
    warpctcgrad_grad: Value | None, norm_by_times: bool,
) -> Value:  # fmt: skip
    if warpctcgrad_grad is not None:
        raise OpError("warpctc has no second derivative")
    if norm_by_times and logits_length is None:
        loss_grad = loss_grad / as_tensor(warpctcgrad.extent(0), loss_grad.dtype)
    elif norm_by_times and logits_length is not None:
        loss_grad = loss_grad / at_least(
            op.cast(op.reshape(logits_length, (-1, 1)), loss_grad.dtype), 1
        )
    return warpctcgrad * loss_grad
