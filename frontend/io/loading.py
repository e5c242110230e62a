"""Samplers, and the loader that puts samples together into batches."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from xdsl_pir.ops.errors import OpError

from ..core import nest
from ..core.tensor import Tensor
from ..tensor.creation import to_tensor
from ..tensor.manipulation import stack
from ..tensor.random import randint, randperm
from .datasets import IterableDataset


class Sampler:
    """Subclass it, with an `__iter__` that gives indices."""

    def __init__(self, data_source: Any = None) -> None:
        self.data_source = data_source

    def __iter__(self) -> Iterator[Any]:
        raise NotImplementedError(f"{type(self).__name__} must define __iter__")

    def __len__(self) -> int:
        return len(self.data_source)


class SequenceSampler(Sampler):
    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self)))


class RandomSampler(Sampler):
    def __init__(
        self, data_source: Any, replacement: bool = False, num_samples: int | None = None
    ) -> None:
        super().__init__(data_source)
        self.replacement, self._num_samples = replacement, num_samples

    def __len__(self) -> int:
        return len(self.data_source) if self._num_samples is None else self._num_samples

    def __iter__(self) -> Iterator[int]:
        total = len(self.data_source)
        drawn = randint(0, total, [len(self)]) if self.replacement else randperm(total)
        return iter(drawn.tolist()[: len(self)])


def _batches(items: Iterable[Any], size: int, drop_last: bool) -> Iterator[list[Any]]:
    pending = iter(items)
    while (batch := list(islice(pending, size))) and not (drop_last and len(batch) < size):
        yield batch


class BatchSampler(Sampler):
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
        self.batch_size, self.drop_last = batch_size, drop_last

    def __iter__(self) -> Iterator[list[int]]:
        return _batches(self.sampler, self.batch_size, self.drop_last)

    def __len__(self) -> int:
        return (
            len(self.sampler) + (0 if self.drop_last else self.batch_size - 1)
        ) // self.batch_size


class DistributedBatchSampler(BatchSampler):
    """There is one process, and it gets every batch."""

    def __init__(
        self, dataset: Any, batch_size: int, *, shuffle: bool = False, drop_last: bool = False
    ) -> None:
        super().__init__(dataset, None, shuffle, batch_size, drop_last)

    def set_epoch(self, epoch: int) -> None:
        """Each pass shuffles anew without it."""


def default_collate_fn(batch: Sequence[Any]) -> Any:
    """Stack each field of the samples."""
    first = batch[0]
    if isinstance(first, Tensor):
        return stack(batch)
    if isinstance(first, str | bytes):
        return list(batch)
    if isinstance(first, Mapping):
        return {key: default_collate_fn([sample[key] for sample in batch]) for key in first}
    if isinstance(first, Sequence):
        return [default_collate_fn(field) for field in zip(*batch, strict=True)]
    return np.stack(batch)


class DataLoader:
    """It loads in the calling thread: the options about workers and buffers change nothing."""

    def __init__(
        self,
        dataset: Any,
        feed_list: object = None,
        places: object = None,
        return_list: bool = True,
        batch_sampler: Any = None,
        batch_size: int | None = 1,
        shuffle: bool = False,
        drop_last: bool = False,
        collate_fn: Callable[[Any], Any] | None = None,
        num_workers: int = 0,
        use_buffer_reader: bool = True,
        reader_buffer_size: int = 2,
        prefetch_factor: int = 2,
        use_shared_memory: bool = True,
        timeout: int = 0,
        worker_init_fn: object = None,
        persistent_workers: bool = False,
    ) -> None:
        self.dataset, self.batch_size, self.drop_last = dataset, batch_size, drop_last
        is_batched = batch_size is not None or batch_sampler is not None
        self.collate_fn = (
            (collate_fn or default_collate_fn) if is_batched else lambda samples: samples[0]
        )
        if isinstance(dataset, IterableDataset):
            if shuffle or batch_sampler is not None:
                raise OpError("an IterableDataset cannot be shuffled or sampled")
        elif batch_sampler is None:
            batch_sampler = BatchSampler(dataset, None, shuffle, batch_size or 1, drop_last)
        self.batch_sampler = batch_sampler

    def __len__(self) -> int:
        if self.batch_sampler is None:
            raise TypeError("the loader of an IterableDataset has no length")
        return len(self.batch_sampler)

    def __iter__(self) -> Iterator[Any]:
        if self.batch_sampler is None:
            batches = _batches(self.dataset, self.batch_size or 1, self.drop_last)
        else:
            batches = ([self.dataset[i] for i in indices] for indices in self.batch_sampler)
        return (nest.map_leaves(self.collate_fn(batch), np.ndarray, to_tensor) for batch in batches)

    __call__ = __iter__
