"""What holds for a whole process: dtypes, devices, flags and the seed; and checkpoints."""


def use_pir_api() -> bool:
    """Whether programs are saved as PIR, and not as protobuf."""
    return True
