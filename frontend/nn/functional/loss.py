"""Losses."""

from __future__ import annotations

import math

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from ... import _C_ops
from ...core.tensor import Tensor
from ...tensor._arguments import Name, axis_in, converted, scalar


def _reduced(loss: Tensor, reduction: str) -> Tensor:
    if reduction not in ("mean", "sum", "none"):
        raise OpError(f"reduction must be 'mean', 'sum' or 'none', not {reduction!r}")
    return loss.mean() if reduction == "mean" else loss.sum() if reduction == "sum" else loss


def square_error_cost(input: Tensor, label: Tensor) -> Tensor:
    """`(input - label) ** 2`."""
    return _C_ops.square(input - label)


def mse_loss(input: Tensor, label: Tensor, reduction: str = "mean", name: Name = None) -> Tensor:
    """The squared error."""
    return _reduced(square_error_cost(input, label), reduction)


def l1_loss(input: Tensor, label: Tensor, reduction: str = "mean", name: Name = None) -> Tensor:
    """The absolute error."""
    return _reduced(abs(input - label), reduction)


def smooth_l1_loss(
    input: Tensor,
    label: Tensor,
    reduction: str = "mean",
    delta: float = 1.0,
    is_huber: bool = True,
    name: Name = None,
) -> Tensor:
    """Quadratic within `delta` and linear beyond. Unless `is_huber`, divided by `delta`."""
    loss, _ = _C_ops.huber_loss(input, label, delta)
    return _reduced(loss if is_huber else loss / delta, reduction)


def binary_cross_entropy(
    input: Tensor,
    label: Tensor,
    weight: Tensor | None = None,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    """The cross entropy of probabilities with labels from 0 to 1."""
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
    """`binary_cross_entropy` of the sigmoid, computed without overflow."""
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
    """The negative of each label's log-probability. The classes are on axis 1."""
    return _C_ops.nll_loss(input, label, weight, ignore_index, reduction)[0]


def kl_div(
    input: Tensor,
    label: Tensor,
    reduction: str = "mean",
    log_target: bool = False,
    name: Name = None,
) -> Tensor:
    """The Kullback-Leibler divergence of `label` from the log-probabilities `input`."""
    return _C_ops.kldiv_loss(input, converted(label, input.dtype), reduction, log_target)


def log_loss(input: Tensor, label: Tensor, epsilon: float = 0.0001, name: Name = None) -> Tensor:
    """The binary cross entropy, with `epsilon` added inside the logarithms."""
    return _C_ops.log_loss(input, label, epsilon)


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
    """The cross entropy of the softmax of `input` with the labels.

    `label` holds classes, with or without an axis of size 1, or else distributions.
    """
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
    """`cross_entropy` unreduced, and the softmax too if asked."""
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
    """The binary cross entropy of logits, less for samples that are nearly right."""
    missed = logit.sigmoid() * (1 - 2 * label) + label
    loss = binary_cross_entropy_with_logits(logit, label, reduction="none") * missed**gamma
    loss = loss * (alpha * label + (1 - alpha) * (1 - label))
    return _reduced(loss if normalizer is None else loss / normalizer, reduction)


def dice_loss(input: Tensor, label: Tensor, epsilon: float = 1e-05, name: Name = None) -> Tensor:
    """1 less the overlap of probabilities with the classes in `label`, whose last axis is 1."""
    truth = converted(_C_ops.one_hot(label.squeeze(-1), input.shape[-1]), input.dtype)
    shared, total = ((each.flatten(1).sum(1)) for each in (input * truth, input + truth))
    return (1 - 2 * shared / (total + epsilon)).mean()


def poisson_nll_loss(
    input: Tensor,
    label: Tensor,
    log_input: bool = True,
    full: bool = False,
    epsilon: float = 1e-08,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    """The negative log-likelihood of counts. If `full`, with Stirling's form of `log(label!)`."""
    loss = input.exp() - label * input if log_input else input - label * (input + epsilon).log()
    if full:
        count = label.clip(1)
        factorial = count * count.log() - count + (2 * math.pi * count).log() / 2
        loss = loss + factorial.masked_fill(label <= 1, 0)
    return _reduced(loss, reduction)


def gaussian_nll_loss(
    input: Tensor,
    label: Tensor,
    variance: Tensor,
    full: bool = False,
    epsilon: float = 1e-06,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    """The negative log-likelihood of labels under normal distributions about the input.

    A variance counts as at least `epsilon`, and may lack the last axis. A negative one gives NaN.
    """
    variance = variance.unsqueeze(-1) if variance.ndim < input.ndim else variance
    floored = variance.detach().clip(epsilon).masked_fill(variance < 0, math.nan)
    variance = _C_ops.straight_through(variance, floored)
    loss = (variance.log() + (input - label).square() / variance) / 2
    return _reduced(loss + math.log(2 * math.pi) / 2 if full else loss, reduction)
