"""Samplers: the order in which a loader takes a data set's samples. They draw from numpy's seed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from types import GenericAlias
from typing import Any

import numpy as np

from xdsl_pir.ops.errors import OpError

from .._lacking import RefusesUnknownNames
from ..tensor.random import randperm


class Sampler(RefusesUnknownNames):
    """Subclass it, with an `__iter__` that gives indices."""

    __class_getitem__ = classmethod(GenericAlias)

    def __init__(self, data_source: Any = None) -> None:
        self.data_source = data_source

    def __iter__(self) -> Iterator[Any]:
        raise NotImplementedError(f"{type(self).__name__} must define __iter__")

    def __len__(self) -> int:
        if getattr(self, "data_source", None) is None:
            raise TypeError(f"{type(self).__name__} has no data_source, so it must define __len__")
        return len(self.data_source)


class SequenceSampler(Sampler):
    """All indices, in order."""

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self)))


class RandomSampler(Sampler):
    """Indices in a random order, or those that `generator` yields."""

    def __init__(
        self,
        data_source: Any,
        replacement: bool = False,
        num_samples: int | None = None,
        generator: Iterator[int] | None = None,
    ) -> None:
        super().__init__(data_source)
        self.replacement, self._num_samples, self.generator = replacement, num_samples, generator

    @property
    def num_samples(self) -> int:
        return len(self.data_source) if self._num_samples is None else self._num_samples

    def __len__(self) -> int:
        return self.num_samples

    def __iter__(self) -> Iterator[int]:
        total = len(self.data_source)
        if self.generator is not None:
            yield from islice(self.generator, len(self))
        elif self.replacement:
            yield from np.random.choice(total, len(self)).tolist()
        else:
            yield from np.random.permutation(total)[: len(self)].tolist()


class WeightedRandomSampler(Sampler):
    """So many indices for each row of weights, drawn in proportion to them."""

    def __init__(self, weights: Any, num_samples: int, replacement: bool = True) -> None:
        self.weights, self.num_samples, self.replacement = weights, num_samples, replacement

    def _rows(self) -> np.ndarray:
        return np.atleast_2d(np.asarray(self.weights, float))

    def __len__(self) -> int:
        return self.num_samples * len(self._rows())

    def __iter__(self) -> Iterator[int]:
        for row in self._rows():
            if (row < 0).any() or (row > 0).sum() < (1 if self.replacement else self.num_samples):
                raise OpError(f"cannot draw {self.num_samples} samples with the weights {row}")
            odds = row / row.sum()
            yield from np.random.choice(len(row), self.num_samples, self.replacement, odds).tolist()


class SubsetRandomSampler(Sampler):
    """These indices, in an order that follows `paddle.seed`."""

    def __init__(self, indices: Sequence[int]) -> None:
        self.indices = indices

    def __len__(self) -> int:
        return len(self.indices)

    def __iter__(self) -> Iterator[int]:
        return (self.indices[place] for place in randperm(len(self)).tolist())


def batches(items: Iterable[Any], size: int, drop_last: bool) -> Iterator[list[Any]]:
    pending = iter(items)
    while (some := list(islice(pending, size))) and not (drop_last and len(some) < size):
        yield some


def batch(
    reader: Callable[[], Iterable[Any]], batch_size: int, drop_last: bool = False
) -> Callable[[], Iterator[list[Any]]]:
    """From a function that gives samples to one that gives lists of them."""
    if batch_size < 1:
        raise OpError(f"batch_size must be from 1 up, not {batch_size}")
    return lambda: batches(reader(), batch_size, drop_last)


class BatchSampler(Sampler):
    """Lists of `batch_size` indices, of a data set or from a sampler."""

    def __init__(
        self,
        dataset: Any = None,
        sampler: Any = None,
        shuffle: bool = False,
        batch_size: int = 1,
        drop_last: bool = False,
    ) -> None:
        if (dataset is None) == (sampler is None) or batch_size < 1:
            raise OpError("a BatchSampler takes a dataset or a sampler, and a batch_size from 1 up")
        usual = RandomSampler if shuffle else SequenceSampler
        self.sampler = usual(dataset) if sampler is None else sampler
        self.batch_size, self.shuffle, self.drop_last = batch_size, shuffle, drop_last

    def __iter__(self) -> Iterator[list[int]]:
        return batches(self.sampler, self.batch_size, self.drop_last)

    def _batch_count(self, samples: int) -> int:
        return (samples + (0 if self.drop_last else self.batch_size - 1)) // self.batch_size

    def __len__(self) -> int:
        return self._batch_count(len(self.sampler))


class DistributedBatchSampler(BatchSampler):
    """The batches of one of `num_replicas` processes. A shuffle depends only on the epoch."""

    def __init__(
        self,
        dataset: Any,
        batch_size: int,
        num_replicas: int | None = None,
        rank: int | None = None,
        shuffle: bool = False,
        drop_last: bool = False,
    ) -> None:
        super().__init__(dataset, None, shuffle, batch_size, drop_last)
        self.dataset, self.nranks, self.local_rank = dataset, num_replicas or 1, rank or 0
        if not 0 <= self.local_rank < self.nranks:
            raise OpError(f"there is no rank {rank} among {self.nranks} replicas")
        self.epoch, self.num_samples = 0, -(-len(dataset) // self.nranks)
        self.total_size = self.num_samples * self.nranks

    def set_epoch(self, epoch: int) -> None:
        """Sets the seed of the next shuffle. Each pass adds 1 to it."""
        self.epoch = epoch

    def __len__(self) -> int:
        return self._batch_count(self.num_samples)

    def __iter__(self) -> Iterator[list[int]]:
        # The first samples come again, so that each replica gets equally many.
        order = np.resize(np.arange(len(self.dataset)), self.total_size)
        if self.shuffle:
            np.random.RandomState(self.epoch).shuffle(order)
            self.epoch += 1
        for shared in batches(order, self.batch_size * self.nranks, self.drop_last):
            yield np.reshape(shared, (self.nranks, -1))[self.local_rank].tolist()
