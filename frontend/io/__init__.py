"""Data sets, and loading them in batches."""

from .._lacking import refuse_unknown_names
from .datasets import ConcatDataset, Dataset, IterableDataset, Subset, TensorDataset, random_split
from .loading import (
    BatchSampler,
    DataLoader,
    DistributedBatchSampler,
    RandomSampler,
    Sampler,
    SequenceSampler,
    default_collate_fn,
)

__all__ = [
    "BatchSampler", "ConcatDataset", "DataLoader", "Dataset", "DistributedBatchSampler",
    "IterableDataset", "RandomSampler", "Sampler", "SequenceSampler", "Subset", "TensorDataset",
    "default_collate_fn", "random_split",
]  # fmt: skip

refuse_unknown_names(__name__)
