"""Measures of a model's predictions."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._conventions import apply_conventions
from ._lacking import RefusesUnknownNames, refuse_options, refuse_unknown_names
from .core.tensor import Tensor
from .tensor._arguments import Name
from .tensor.creation import assign

__all__ = ["Accuracy", "Auc", "Metric", "Precision", "Recall", "accuracy"]


def accuracy(
    input: Tensor,
    label: Tensor,
    k: int = 1,
    correct: Tensor | None = None,
    total: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    """The share of rows whose label is among their `k` highest scores.

    `correct` and `total` are given the number of such rows, and of all.
    """
    hits = (input.topk(k)[1] == label.reshape([-1, 1])).any(-1)
    if correct is not None:
        assign(hits.sum(dtype="int32"), correct)
    if total is not None:
        assign(hits.numel().astype("int32"), total)
    return hits.astype("float32").mean()


def _share(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0


class Metric(RefusesUnknownNames, ABC):
    """A measure over many batches: `update` takes each, and `accumulate` gives the result."""

    def compute(self, *args: Any) -> Any:
        """From a batch's predictions and labels to the arguments of `update`."""
        return args

    @abstractmethod
    def update(self, *args: Any) -> Any: ...

    @abstractmethod
    def accumulate(self) -> Any: ...

    @abstractmethod
    def reset(self) -> None: ...

    @abstractmethod
    def name(self) -> Any: ...


class _Named(Metric):
    def __init__(self, name: Any) -> None:
        self._name = name
        self.reset()

    def name(self) -> Any:
        return self._name


class Accuracy(_Named):
    """For each k in `topk`, the share of samples whose label is among the k highest scores."""

    def __init__(self, topk: Sequence[int] = (1,), name: Name = None) -> None:
        self.topk, self.maxk, name = topk, max(topk), name or "acc"
        super().__init__([name] if self.maxk == 1 else [f"{name}_top{k}" for k in topk])

    def compute(self, pred: Tensor, label: Tensor, *args: Any) -> Tensor:  # pyright: ignore[reportIncompatibleMethodOverride]
        """1 where one of the best classes, in order, is the label: a number, or one-hot."""
        if label.ndim < pred.ndim:
            label = label.unsqueeze(-1)
        elif label.shape[-1] != 1:
            label = label.argmax(-1, keepdim=True)
        return (pred.argsort(descending=True)[..., : self.maxk] == label).astype("float32")

    def update(self, *args: Any) -> Any:
        """Takes what `compute` gave, and gives this batch's accuracy."""
        correct = np.asarray(args[0])
        hits, count = [float(correct[..., :k].sum()) for k in self.topk], correct[..., 0].size
        self.total = [old + new for old, new in zip(self.total, hits)]
        self.count = [old + count for old in self.count]
        return self._shares(hits, [count] * len(hits))

    def _shares(self, hits: list[float], counts: list[int]) -> Any:
        shares = list(map(_share, hits, counts))
        return shares if len(shares) > 1 else shares[0]

    def accumulate(self) -> Any:
        return self._shares(self.total, self.count)

    def reset(self) -> None:
        self.total, self.count = [0.0] * len(self.topk), [0] * len(self.topk)


class _OfTwoClasses(_Named):
    def update(self, preds: Any, labels: Any) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        """Takes the probabilities of class 1, and the labels. From 0.5 on, it is predicted."""
        is_predicted, is_true = np.ravel(preds) >= 0.5, np.ravel(labels) == 1
        self.tp += int((is_predicted & is_true).sum())
        self.fp += int((is_predicted & ~is_true).sum())
        self.fn += int((~is_predicted & is_true).sum())

    def reset(self) -> None:
        self.tp = self.fp = self.fn = 0


class Precision(_OfTwoClasses):
    """The share of the predicted positives that are positive."""

    def __init__(self, name: str = "precision") -> None:
        super().__init__(name)

    def accumulate(self) -> float:
        return _share(self.tp, self.tp + self.fp)


class Recall(_OfTwoClasses):
    """The share of the positives that were predicted."""

    def __init__(self, name: str = "recall") -> None:
        super().__init__(name)

    def accumulate(self) -> float:
        return _share(self.tp, self.tp + self.fn)


class Auc(_Named):
    """The area under the ROC curve, with the scores counted in `num_thresholds` bins."""

    def __init__(self, curve: str = "ROC", num_thresholds: int = 4095, name: str = "auc") -> None:
        refuse_options("Auc", curve=curve != "ROC")
        self._num_thresholds = num_thresholds
        super().__init__(name)

    def update(self, preds: Any, labels: Any) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        """Takes the probabilities of both classes, and the labels."""
        bins = (np.asarray(preds)[:, 1] * self._num_thresholds).astype(int)
        is_positive = np.ravel(labels) != 0
        np.add.at(self._stat_pos, bins[is_positive], 1)
        np.add.at(self._stat_neg, bins[~is_positive], 1)

    def accumulate(self) -> float:
        """The chance that a positive outscores a negative, where a tie counts half."""
        negatives_beaten = self._stat_neg.cumsum() - self._stat_neg / 2
        pairs = self._stat_pos.sum() * self._stat_neg.sum()
        return _share(float(self._stat_pos @ negatives_beaten), pairs)

    def reset(self) -> None:
        self._stat_pos, self._stat_neg = np.zeros((2, self._num_thresholds + 1))


refuse_unknown_names(__name__)
apply_conventions(__name__)
