"""The loader, which puts samples together into batches."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import repeat, takewhile
from typing import Any

import numpy as np

from xdsl_pir.ops.errors import OpError

from .._lacking import RefusesUnknownNames
from ..core import nest
from ..core.tensor import Tensor
from ..static.mode import in_dynamic_mode
from ..tensor.creation import to_tensor
from ..tensor.joining import stack
from .datasets import IterableDataset
from .samplers import BatchSampler, batches
from .workers import Workers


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


def default_convert_fn(batch: Any) -> Any:
    """A sample that is not batched, with its sequences as lists and its mappings as dicts."""
    if isinstance(batch, Mapping):
        return {key: default_convert_fn(field) for key, field in batch.items()}
    if isinstance(batch, Sequence) and not isinstance(batch, str | bytes):
        return [default_convert_fn(field) for field in batch]
    return batch


class DataLoader(RefusesUnknownNames):
    """Batches of tensors, made in the calling thread or by `num_workers` forked processes.

    Batches come from workers through pipes, so the options about buffers change nothing.
    """

    def __init__(
        self,
        dataset: Any,
        feed_list: Sequence[Tensor] | None = None,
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
        worker_init_fn: Callable[[int], Any] | None = None,
        persistent_workers: bool = False,
    ) -> None:
        self.dataset, self.batch_size, self.drop_last = dataset, batch_size, drop_last
        self.auto_collate_batch = batch_size is not None or batch_sampler is not None
        self.collate_fn, self.feed_list, self.return_list = collate_fn, feed_list, return_list
        self.num_workers, self.prefetch_factor, self.timeout = num_workers, prefetch_factor, timeout
        self.worker_init_fn, self._persistent_workers = worker_init_fn, persistent_workers
        self._workers: Workers | None = None
        if num_workers < 0 or prefetch_factor < 1 or timeout < 0:
            raise OpError("need num_workers and timeout from 0 up, and prefetch_factor from 1 up")
        if num_workers and not hasattr(os, "fork"):
            warnings.warn("this system cannot fork, so the DataLoader has no workers", stacklevel=2)
            self.num_workers = 0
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
        requests = repeat(None) if self.batch_sampler is None else iter(self.batch_sampler)
        made = self._from_workers(requests) if self.num_workers else self._from_here(requests)
        return _Pass(self, map(self._as_tensors, made))

    __call__ = __iter__

    def _as_tensors(self, batch: Any) -> Any:
        batch = nest.map_leaves(batch, np.ndarray, to_tensor)
        if self.return_list or not self.feed_list or in_dynamic_mode():
            return batch
        return [dict(zip([fed.name for fed in self.feed_list], nest.as_list(batch), strict=True))]

    def _from_here(self, requests: Iterator[Any]) -> Iterator[Any]:
        source = _Source(self)
        source.restart()
        for answer in takewhile(bool, map(source.batch, requests)):
            yield from answer

    def _from_workers(self, requests: Iterator[Any]) -> Iterator[Any]:
        # A pass has its workers to itself, in case another one runs beside it.
        workers, self._workers = self._workers, None
        workers = workers or Workers(_Source(self), self.num_workers, self.worker_init_fn)
        try:
            yield from workers.batches(requests, self.prefetch_factor, self.timeout or None)
            if self._persistent_workers:
                self._workers = workers
        finally:
            if self._workers is not workers:
                workers.stop()


class _Pass(Iterator[Any]):
    """One pass over a loader. It has the loader's length."""

    def __init__(self, loader: DataLoader, batches: Iterator[Any]) -> None:
        self._loader, self._batches = loader, batches

    def __next__(self) -> Any:
        return next(self._batches)

    def __len__(self) -> int:
        return len(self._loader)


class _Source:
    """Makes a loader's batches, in this process or in a worker."""

    def __init__(self, loader: DataLoader) -> None:
        self.dataset, self._collate = loader.dataset, loader.collate_fn
        self._is_batched, self._size = loader.auto_collate_batch, loader.batch_size or 1
        self._drop_last = loader.drop_last

    def restart(self) -> None:
        self._stream = batches(self.dataset, self._size, self._drop_last)

    def batch(self, indices: Any) -> list[Any]:
        samples = (
            next(self._stream, None) if indices is None else [self.dataset[i] for i in indices]
        )
        if samples is None:
            return []
        if self._is_batched:
            return [(self._collate or default_collate_fn)(samples)]
        return [(self._collate or default_convert_fn)(samples[0])]
