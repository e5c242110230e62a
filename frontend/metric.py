"""Measures of a model's predictions."""

from ._lacking import refuse_unknown_names
from .core.tensor import Tensor

refuse_unknown_names(__name__)

__all__ = [
    "accuracy",
]  # fmt: skip


def accuracy(input: Tensor, label: Tensor, k: int = 1) -> Tensor:
    """The share of rows whose label is among their `k` highest scores."""
    return (input.topk(k)[1] == label.reshape([-1, 1])).any(-1).astype("float32").mean()
