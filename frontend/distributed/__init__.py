"""There is one process. This is what scripts for several use on their own."""

from .._lacking import refuse_unknown_names
from . import fleet as fleet

refuse_unknown_names(__name__)


def get_rank() -> int:
    return 0


def get_world_size() -> int:
    return 1
