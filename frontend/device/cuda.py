"""There is no GPU."""

from .._lacking import refuse_unknown_names

refuse_unknown_names(__name__)


def device_count() -> int:
    return 0


def empty_cache() -> None:
    """No memory is held on a device."""
