"""Places. Everything runs on the CPU."""

from typing import TypeAlias

from xdsl_pir.ops.errors import OpError

from .._lacking import RefusesUnknownNames


class CPUPlace(RefusesUnknownNames):
    """The one place that there is."""

    def __repr__(self) -> str:
        return "Place(cpu)"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CPUPlace)

    def __hash__(self) -> int:
        return hash(CPUPlace)

    def is_cpu_place(self) -> bool:
        return True

    def is_gpu_place(self) -> bool:
        return False


class Device(str):
    """A device by its name, which can only be the CPU's."""

    type = "cpu"
    index = None  # pyright: ignore[reportAssignmentType]

    def __new__(cls, type: "PlaceLike" = "cpu", index: int | None = None) -> "Device":
        set_device(type)
        return super().__new__(cls, "cpu")


PlaceLike: TypeAlias = CPUPlace | str | None


def set_device(device: PlaceLike) -> CPUPlace:
    if device not in (None, "cpu", "cpu:0", CPUPlace()):
        raise OpError(f"xdsl_pir runs on the CPU only, not on {device!r}")
    return CPUPlace()


def get_device() -> str:
    return "cpu"


def get_default_device() -> Device:
    """The CPU."""
    return Device()


set_default_device = set_device


def is_compiled_with_cuda() -> bool:
    return False


is_compiled_with_rocm = is_compiled_with_xpu = is_compiled_with_ipu = is_compiled_with_cuda
is_compiled_with_cinn = is_compiled_with_distribute = is_compiled_with_cuda


def is_compiled_with_custom_device(device_type: str) -> bool:
    return False


def get_cudnn_version() -> None:
    return None


def disable_signal_handler() -> None:
    """None was installed."""
