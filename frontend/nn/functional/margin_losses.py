"""Losses that ask for a margin between scores or distances."""

from __future__ import annotations

from collections.abc import Callable

from ... import _C_ops
from ...core.state import recordable
from ...core.tensor import Tensor
from ...tensor._arguments import Name, converted
from ...tensor.creation import arange
from .common import cosine_similarity, pairwise_distance
from .loss import _reduced, binary_cross_entropy_with_logits, cross_entropy


def margin_ranking_loss(
    input: Tensor,
    other: Tensor,
    label: Tensor,
    margin: float = 0.0,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    """How far `label * (input - other)` falls short of `margin`."""
    return _reduced(_C_ops.relu((other - input) * label + margin), reduction)


def cosine_embedding_loss(
    input1: Tensor,
    input2: Tensor,
    label: Tensor,
    margin: float = 0,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    """1 less the cosine where the label is 1, and else its excess over `margin`."""
    cosine = cosine_similarity(input1, input2, -1)
    return _reduced(_C_ops.where(label == 1, 1 - cosine, _C_ops.relu(cosine - margin)), reduction)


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
    """How far the negative is from being `margin` farther off than the positive."""

    def distance(x: Tensor, y: Tensor) -> Tensor:
        return pairwise_distance(x, y, p, epsilon)

    triplet = input, positive, negative
    return triplet_margin_with_distance_loss(*triplet, distance, margin, swap, reduction)


def triplet_margin_with_distance_loss(
    input: Tensor,
    positive: Tensor,
    negative: Tensor,
    distance_function: Callable[[Tensor, Tensor], Tensor] | None = None,
    margin: float = 1.0,
    swap: bool = False,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    """`triplet_margin_loss`, by any distance."""
    distance = pairwise_distance if distance_function is None else recordable(distance_function)
    near, far = distance(input, positive), distance(input, negative)
    far = far.minimum(distance(positive, negative)) if swap else far
    return _reduced(_C_ops.relu(near - far + margin), reduction)


def hinge_embedding_loss(
    input: Tensor, label: Tensor, margin: float = 1.0, reduction: str = "mean", name: Name = None
) -> Tensor:
    """The input where the label is 1, and how far it is below `margin` where that is -1."""
    pulled, pushed = input.masked_fill(label != 1, 0), _C_ops.relu(margin - input)
    return _reduced(_C_ops.where(label == -1, pushed, pulled), reduction)


def soft_margin_loss(
    input: Tensor, label: Tensor, reduction: str = "mean", name: Name = None
) -> Tensor:
    """`log(1 + exp(-label * input))`, for labels of 1 and -1."""
    return _reduced(-_C_ops.logsigmoid(converted(label, input.dtype) * input), reduction)


def multi_label_soft_margin_loss(
    input: Tensor,
    label: Tensor,
    weight: Tensor | None = None,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    """The binary cross entropy of logits, averaged over the classes on the last axis."""
    loss = binary_cross_entropy_with_logits(input, converted(label, input.dtype), weight, "none")
    return _reduced(loss.mean(-1), reduction)


def multi_margin_loss(
    input: Tensor,
    label: Tensor,
    p: int = 1,
    margin: float = 1.0,
    weight: Tensor | None = None,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    """How far each other class's score intrudes on a margin below the label's, to the power `p`."""
    label = label.reshape([-1, 1])
    intrusions = _C_ops.relu(margin - input.index_sample(label) + input) ** p
    intrusions = intrusions.masked_fill(arange(input.shape[1]) == label, 0)
    return _reduced(
        (intrusions if weight is None else intrusions * weight[label]).mean(1), reduction
    )


def multi_label_margin_loss(
    input: Tensor, label: Tensor, reduction: str = "mean", name: Name = None
) -> Tensor:
    """`multi_margin_loss`, summed over a sample's labels: those of its row before the first -1."""
    counts = (label == -1).astype("int64").cumsum(1) == 0
    classes = label.masked_fill(~counts, 0)
    is_label = ((classes.unsqueeze(2) == arange(input.shape[1])) & counts.unsqueeze(2)).any(1)
    intrusions = _C_ops.relu(1 - input.index_sample(classes).unsqueeze(2) + input.unsqueeze(1))
    is_ignored = ~counts.unsqueeze(2) | is_label.unsqueeze(1)
    return _reduced(intrusions.masked_fill(is_ignored, 0).sum(1).mean(1), reduction)


def npair_loss(anchor: Tensor, positive: Tensor, labels: Tensor, l2_reg: float = 0.002) -> Tensor:
    """The cross entropy of picking, by products, the positives that share an anchor's label."""
    same = converted(labels.reshape([-1, 1]) == labels.reshape([1, -1]), anchor.dtype)
    shares = same / same.sum(1, keepdim=True)
    picking = cross_entropy(anchor.matmul(positive, False, True), shares, soft_label=True)
    return picking + (anchor.square() + positive.square()).sum(1).mean() * (l2_reg / 4)
