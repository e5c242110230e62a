"""Measures of one batch's predictions, as part of a program."""

from __future__ import annotations

from .. import _C_ops
from .._lacking import refuse_options
from ..core.tensor import Tensor
from ..metric import accuracy as accuracy


def auc(
    input: Tensor,
    label: Tensor,
    curve: str = "ROC",
    num_thresholds: int = 4095,
    topk: int = 1,
    slide_steps: int = 1,
    ins_tag_weight: Tensor | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    """The area under the ROC curve, and how many positives and negatives each threshold has.

    The last column of `input` is the probability of the label 1.
    """
    refuse_options(
        "auc",
        curve=curve != "ROC",
        topk=topk != 1,
        slide_steps=slide_steps != 1,
        ins_tag_weight=ins_tag_weight is not None,
    )
    scores = input.detach().flatten(1)[:, -1]
    bins = _C_ops.checked_index(
        (scores * num_thresholds).floor().astype("int64"), num_thresholds + 1, "a score's bin"
    )
    empty, label = _C_ops.full((num_thresholds + 1,), 0, bins.dtype), label.reshape([-1])
    positives, negatives = (
        empty.index_add(bins, 0, chosen.astype("int64")) for chosen in (label > 0, label == 0)
    )
    # Each negative is ranked below the positives of higher bins, and half of those of its own.
    above = (positives.sum() - positives.cumsum()).astype("float64") + positives / 2
    pairs = (positives.sum() * negatives.sum()).clip(min=1).astype("float64")
    return (negatives * above).sum() / pairs, positives.unsqueeze(0), negatives.unsqueeze(0)
