"""Data sets."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, pairwise
from types import GenericAlias
from typing import Any

from xdsl_pir.ops.errors import OpError

from .._lacking import RefusesUnknownNames, refuse_options
from ..core import nest
from ..tensor.random import randperm


class Dataset(RefusesUnknownNames):
    """Subclass it, with `__getitem__` and `__len__`."""

    __class_getitem__ = classmethod(GenericAlias)

    def __getitem__(self, idx: int) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define __getitem__")

    def __len__(self) -> int:
        raise NotImplementedError(f"{type(self).__name__} must define __len__")


class IterableDataset(Dataset):
    """Subclass it, with `__iter__`."""

    def __len__(self) -> int:
        raise TypeError(f"{type(self).__name__} has no length")

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[Any]:
        raise NotImplementedError(f"{type(self).__name__} must define __iter__")


class TensorDataset(Dataset):
    """A sample is one row of each tensor."""

    def __init__(self, tensors: Sequence[Any]) -> None:
        if len(lengths := {len(tensor) for tensor in tensors}) != 1:
            raise OpError(f"the tensors must have one length, not {sorted(lengths)}")
        self.tensors = tensors

    def __getitem__(self, idx: int) -> tuple[Any, ...]:
        return tuple(tensor[idx] for tensor in self.tensors)

    def __len__(self) -> int:
        return len(self.tensors[0])


class Subset(Dataset):
    """The samples of a data set at these indices."""

    def __init__(self, dataset: Any, indices: Sequence[int]) -> None:
        self.dataset, self.indices = dataset, indices

    def __getitem__(self, idx: int) -> Any:
        return self.dataset[self.indices[idx]]

    def __len__(self) -> int:
        return len(self.indices)


def random_split(dataset: Any, lengths: Sequence[float], generator: None = None) -> list[Subset]:
    """`lengths` add up to the data set's, or are shares that add up to 1."""
    refuse_options("random_split", generator=generator is not None)
    total = len(dataset)
    if math.isclose(sum(lengths), 1):
        lengths = [math.floor(share * total) for share in lengths]
        lengths = [size + (index < total - sum(lengths)) for index, size in enumerate(lengths)]
    if sum(lengths) != total:
        raise OpError(f"the lengths add up to {sum(lengths)}, and the data set has {total} samples")
    order = randperm(total).tolist()
    return [Subset(dataset, order[start:end]) for start, end in pairwise([0, *accumulate(lengths)])]


class ChainDataset(IterableDataset):
    """The samples of several streams, one stream after the other."""

    def __init__(self, datasets: Iterable[Any]) -> None:
        self.datasets = list(datasets)

    def __iter__(self) -> Iterator[Any]:
        return chain.from_iterable(self.datasets)


class ComposeDataset(Dataset):
    """A sample has the fields of each data set's sample at its index."""

    def __init__(self, datasets: Iterable[Any]) -> None:
        self.datasets = list(datasets)
        if len(lengths := set(map(len, self.datasets))) != 1:
            raise OpError(f"the data sets must have one length, not {sorted(lengths)}")

    def __getitem__(self, idx: int) -> tuple[Any, ...]:
        return tuple(field for each in self.datasets for field in nest.as_list(each[idx]))

    def __len__(self) -> int:
        return len(self.datasets[0])


class ConcatDataset(Dataset):
    """The samples of several data sets, one set after the other."""

    def __init__(self, datasets: Iterable[Any]) -> None:
        self.datasets = list(datasets)
        self.cumulative_sizes = list(accumulate(map(len, self.datasets)))

    def __getitem__(self, idx: int) -> Any:
        idx = range(len(self))[idx]
        which = bisect_right(self.cumulative_sizes, idx)
        return self.datasets[which][idx - [0, *self.cumulative_sizes][which]]

    def __len__(self) -> int:
        return self.cumulative_sizes[-1]
