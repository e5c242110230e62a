"""There is one process. This is what scripts for several use on their own."""

from dataclasses import dataclass

from .._lacking import refuse_unknown_names
from . import fleet as fleet

refuse_unknown_names(__name__)


def get_rank() -> int:
    return 0


def get_world_size() -> int:
    return 1


@dataclass(frozen=True)
class Replicate:
    """Says that each process holds a whole tensor. Nothing here reads it."""


@dataclass(frozen=True)
class Shard:
    """Says along which axis processes share a tensor. Nothing here reads it."""

    dim: int


class ParallelEnv:
    """This process's place among all, of which it is the only one."""

    rank = local_rank = device_id = dev_id = 0
    world_size = nranks = 1


def is_initialized() -> bool:
    """False: there is no group of processes."""
    return False
