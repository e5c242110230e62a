"""Losses."""

from __future__ import annotations

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from ... import _C_ops
from ..._lacking import refuse_options
from ...core.tensor import Tensor
from ...tensor._arguments import Name, axis_in, converted, scalar
from ...tensor.creation import arange
from .common import cosine_similarity, pairwise_distance


def _reduced(loss: Tensor, reduction: str) -> Tensor:
    if reduction not in ("mean", "sum", "none"):
        raise OpError(f"reduction must be 'mean', 'sum' or 'none', not {reduction!r}")
    return loss.mean() if reduction == "mean" else loss.sum() if reduction == "sum" else loss


def square_error_cost(input: Tensor, label: Tensor) -> Tensor:
    return _C_ops.square(input - label)


def mse_loss(input: Tensor, label: Tensor, reduction: str = "mean", name: Name = None) -> Tensor:
    return _reduced(square_error_cost(input, label), reduction)


def l1_loss(input: Tensor, label: Tensor, reduction: str = "mean", name: Name = None) -> Tensor:
    return _reduced(abs(input - label), reduction)


def smooth_l1_loss(
    input: Tensor,
    label: Tensor,
    reduction: str = "mean",
    delta: float = 1.0,
    is_huber: bool = True,
    name: Name = None,
) -> Tensor:
    loss, _ = _C_ops.huber_loss(input, label, delta)
    return _reduced(loss if is_huber else loss / delta, reduction)


def binary_cross_entropy(
    input: Tensor,
    label: Tensor,
    weight: Tensor | None = None,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    loss = _C_ops.bce_loss(input, label)
    return _reduced(loss if weight is None else loss * weight, reduction)


def binary_cross_entropy_with_logits(
    logit: Tensor,
    label: Tensor,
    weight: Tensor | None = None,
    reduction: str = "mean",
    pos_weight: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    if pos_weight is None:
        loss = _C_ops.sigmoid_cross_entropy_with_logits(logit, label)
    else:
        loss = (label - 1) * _C_ops.logsigmoid(-logit) - pos_weight * label * _C_ops.logsigmoid(
            logit
        )
    return _reduced(loss if weight is None else loss * weight, reduction)


def nll_loss(
    input: Tensor,
    label: Tensor,
    weight: Tensor | None = None,
    ignore_index: int = -100,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    return _C_ops.nll_loss(input, label, weight, ignore_index, reduction)[0]


def kl_div(
    input: Tensor,
    label: Tensor,
    reduction: str = "mean",
    log_target: bool = False,
    name: Name = None,
) -> Tensor:
    return _C_ops.kldiv_loss(input, converted(label, input.dtype), reduction, log_target)


def log_loss(input: Tensor, label: Tensor, epsilon: float = 0.0001, name: Name = None) -> Tensor:
    return _C_ops.log_loss(input, label, epsilon)


def margin_ranking_loss(
    input: Tensor,
    other: Tensor,
    label: Tensor,
    margin: float = 0.0,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    return _reduced(_C_ops.relu((other - input) * label + margin), reduction)


def cosine_embedding_loss(
    input1: Tensor,
    input2: Tensor,
    label: Tensor,
    margin: float = 0,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    cosine = cosine_similarity(input1, input2, -1)
    return _reduced(_C_ops.where(label == 1, 1 - cosine, _C_ops.relu(cosine - margin)), reduction)


def cross_entropy(
    input: Tensor,
    label: Tensor,
    weight: Tensor | None = None,
    ignore_index: int = -100,
    reduction: str = "mean",
    soft_label: bool = False,
    axis: int = -1,
    use_softmax: bool = True,
    label_smoothing: float = 0.0,
    name: Name = None,
) -> Tensor:
    """`label` holds classes, with or without an axis of size 1, or else distributions."""
    axis = axis_in(axis, input.ndim)
    lacks_axis = label.ndim == input.ndim - 1
    label = label.unsqueeze(axis) if lacks_axis else label
    is_soft = soft_label or (label.dtype in dtypes.FLOATS and label._meta.shape[axis] != 1)
    counted = None if is_soft else label != ignore_index
    if label_smoothing:
        if counted is not None:
            classes = (label * counted).squeeze(axis)
            label = _C_ops.one_hot(classes, input.shape[axis]).moveaxis(-1, axis)
        label = converted(label, input.dtype).moveaxis(axis, -1)
        label, is_soft = _C_ops.label_smooth(label, None, label_smoothing).moveaxis(-1, axis), True
    _, loss = _C_ops.cross_entropy_with_softmax(
        input, label, is_soft, use_softmax, True, ignore_index, axis
    )
    shares = None if counted is None else converted(counted, loss.dtype)
    if weight is not None:
        if is_soft:
            own = (label * weight.reshape([-1, *[1] * (input.ndim - 1 - axis)])).sum(
                axis, None, True
            )
        else:
            own = weight[label * counted]  # pyright: ignore[reportOperatorIssue]
        shares = own if shares is None else own * shares
    if shares is not None and (weight is not None or is_soft):
        loss = loss * shares
    if reduction != "mean" or shares is None:
        return _reduced(loss.squeeze(axis) if lacks_axis else loss, reduction)
    total = shares.sum()
    return loss.sum() / _C_ops.where(total == 0, scalar(1, total.dtype), total)


def softmax_with_cross_entropy(
    logits: Tensor,
    label: Tensor,
    soft_label: bool = False,
    ignore_index: int = -100,
    numeric_stable_mode: bool = True,
    return_softmax: bool = False,
    axis: int = -1,
) -> Tensor | tuple[Tensor, Tensor]:
    label = label.unsqueeze(axis) if label.ndim < logits.ndim else label
    softmax, loss = _C_ops.cross_entropy_with_softmax(
        logits, label, soft_label, True, True, ignore_index, axis
    )
    return (loss, softmax) if return_softmax else loss


def sigmoid_focal_loss(
    logit: Tensor,
    label: Tensor,
    normalizer: Tensor | None = None,
    alpha: float = 0.25,
    gamma: float = 2.0,
    reduction: str = "sum",
    name: Name = None,
) -> Tensor:
    missed = logit.sigmoid() * (1 - 2 * label) + label
    loss = binary_cross_entropy_with_logits(logit, label, reduction="none") * missed**gamma
    loss = loss * (alpha * label + (1 - alpha) * (1 - label))
    return _reduced(loss if normalizer is None else loss / normalizer, reduction)


def triplet_margin_loss(
    input: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: float = 1.0,
    p: float = 2,
    epsilon: float = 1e-6,
    swap: bool = False,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    near, far = (pairwise_distance(input, other, p, epsilon) for other in (positive, negative))
    far = far.minimum(pairwise_distance(positive, negative, p, epsilon)) if swap else far
    return _reduced(_C_ops.relu(near - far + margin), reduction)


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
    """`log_probs` are logits, [time, batch, classes]. The forward algorithm, step by step."""
    refuse_options("ctc_loss", norm_by_times=norm_by_times)
    (steps, batch, _), lengths = log_probs.shape, label_lengths.astype("int64").reshape([-1, 1])
    labels = labels.astype("int64").masked_fill(arange(labels.shape[1]) >= lengths, blank)
    # The states are the labels, with a blank before, between and after them.
    blanks = _C_ops.full_like(labels, blank)
    states = _C_ops.concat([_C_ops.stack([blanks, labels], 2).flatten(1), blanks[:, :1]], 1)
    emitted = _C_ops.log_softmax(log_probs).take_along_axis(states.expand([steps, batch, -1]), 2)

    def behind(values: Tensor, by: int, fill: float) -> Tensor:
        return _C_ops.concat([_C_ops.full((batch, by), fill, values.dtype), values[:, :-by]], 1)

    cannot_skip = states == behind(states, 2, blank)
    paths = emitted[0].masked_fill(arange(states.shape[1]) > 1, _IMPOSSIBLE)
    for step in range(1, steps):
        skipping = behind(paths, 2, _IMPOSSIBLE).masked_fill(cannot_skip, _IMPOSSIBLE)
        ways = _C_ops.stack([paths, behind(paths, 1, _IMPOSSIBLE), skipping])
        goes_on = input_lengths.reshape([-1, 1]) > step
        paths = _C_ops.where(goes_on, ways.logsumexp(0) + emitted[step], paths)
    ends = [each.take_along_axis(2 * lengths, 1) for each in (paths, behind(paths, 1, _IMPOSSIBLE))]
    loss = -_C_ops.concat(ends, 1).logsumexp(1)
    loss = loss.masked_fill(loss > -_IMPOSSIBLE / 2, 0 if zero_infinity else float("inf"))
    return _reduced(loss / lengths[:, 0].clip(1) if reduction == "mean" else loss, reduction)
