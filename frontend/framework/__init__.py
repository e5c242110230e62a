"""What holds for a whole process: dtypes, devices, flags and the seed; and checkpoints."""

from .._lacking import refuse_unknown_names

refuse_unknown_names(__name__)


def use_pir_api() -> bool:
    """Whether programs are saved as PIR, and not as protobuf."""
    return True
