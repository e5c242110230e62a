"""For classifiers with too many classes for one softmax."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from ... import _C_ops
from ..._lacking import refuse_options
from ...core.tensor import Tensor
from ...tensor._arguments import Name
from ...tensor.creation import arange
from .activation import log_softmax
from .common import linear


def hsigmoid_loss(
    input: Tensor,
    label: Tensor,
    num_classes: int,
    weight: Tensor,
    bias: Tensor | None = None,
    path_table: Tensor | None = None,
    path_code: Tensor | None = None,
    is_sparse: bool = False,
    name: Name = None,
) -> Tensor:
    """The cross entropy of the turns on the way to each label in a binary tree, as [batch, 1].

    Each node has a row of `weight`. The tree is complete, unless `path_table` lists each sample's
    nodes, padded with -1, and `path_code` its turns. The gradient is dense, also if `is_sparse`.
    """
    if num_classes < 2:
        raise OpError(f"hsigmoid_loss needs at least two classes, not {num_classes}")
    if path_table is None or path_code is None:
        # Numbered as a heap from 1, a node's parent is its half, and the last bit is the turn.
        leaves = _C_ops.checked_index(label.reshape([-1, 1]), num_classes, "label") + num_classes
        below = leaves // 2 ** arange((num_classes - 1).bit_length())
        path_table, path_code = below // 2 - 1, below % 2
    nodes = path_table.clip(0)
    logits = (weight[nodes] * input.unsqueeze(1)).sum(-1)
    logits = logits if bias is None else logits + bias.flatten()[nodes]
    turns = _C_ops.sigmoid_cross_entropy_with_logits(logits, path_code.astype(logits.dtype))
    return turns.masked_fill(path_table < 0, 0).sum(1, keepdim=True)


def _adaptive_log_probs(
    input: Tensor, head_weight: Tensor, tails: Sequence[Sequence[Tensor]], head_bias: Tensor | None
) -> Tensor:
    head = log_softmax(linear(input, head_weight, head_bias))
    shortlist = head.shape[-1] - len(tails)
    clusters = [
        log_softmax(input @ narrowing @ widening) + head[..., shortlist + number, None]
        for number, (narrowing, widening) in enumerate(tails)
    ]
    return _C_ops.concat([head[..., :shortlist], *clusters], -1)


def adaptive_log_softmax_with_loss(
    input: Tensor,
    label: Tensor,
    head_weight: Tensor,
    tail_weights: Sequence[Sequence[Tensor]],
    cutoffs: Sequence[int],
    head_bias: Tensor | None = None,
    name: Name = None,
) -> tuple[Tensor, Tensor]:
    """Each label's log-probability under a softmax in two levels, and the mean loss.

    The head scores the classes below `cutoffs[0]`, and each cluster up to a later cutoff. A pair
    of `tail_weights` scores the classes in one cluster.
    """
    if head_weight.shape[1] != cutoffs[0] + len(tail_weights):
        raise OpError(f"a head of {head_weight._meta} does not suit the cutoffs {list(cutoffs)}")
    log_probs = _adaptive_log_probs(input, head_weight, tail_weights, head_bias)
    label = _C_ops.checked_index(label, cutoffs[-1], "label")
    own = log_probs.take_along_axis(label.unsqueeze(-1), -1).squeeze(-1)
    return own, -own.mean()


def class_center_sample(
    label: Tensor, num_classes: int, num_samples: int, group: object = None
) -> tuple[Tensor, Tensor]:
    """The labels as positions in a sample of the classes, and that sample.

    It has the classes in `label` in order, and then random others until there are `num_samples`.
    """
    refuse_options("class_center_sample", group=group)
    if num_samples > num_classes:
        raise OpError(f"cannot sample {num_samples} of {num_classes} classes")
    present = _C_ops.full([num_classes], 0, label.dtype).scatter(label, _C_ops.full_like(label, 1))
    draws = _C_ops.uniform([num_classes], dtypes.float64, 0.0, 1.0)
    order = draws.masked_fill(present > 0, -1).argsort()  # Equal elements keep their order.
    is_taken = arange(num_classes) < present.sum().clip(num_samples)
    places = present.cumsum()[label] - 1
    return places.astype(label.dtype), order.masked_select(is_taken).astype(label.dtype)
