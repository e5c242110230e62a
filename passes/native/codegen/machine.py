"""The processor that code is made for."""

import os
from dataclasses import dataclass, field
from functools import cache

from xdsl_pir.ops.errors import PirError

LINE_BITS = 512
"""Of a cache line."""


def _is_chosen(variable: str, choice: str, default: str) -> bool:
    if (chosen := os.environ.get(variable) or default) not in (default, choice):
        raise PirError(f"{variable} must be {default} or {choice}, not {chosen!r}")
    return chosen == choice


def _keeps_subnormals() -> bool:
    return _is_chosen("XDSL_PIR_SUBNORMALS", "keep", "flush")


def allows_winograd() -> bool:
    return not _is_chosen("XDSL_PIR_CONVOLUTION", "direct", "fastest")


@dataclass(frozen=True)
class Machine:
    triple: str
    cpu: str
    features: str
    keeps_subnormals: bool = field(default_factory=_keeps_subnormals)

    def has(self, feature: str) -> bool:
        return f"+{feature}" in self.features.split(",")

    @property
    def is_x86(self) -> bool:
        return self.triple.startswith("x86_64")

    @property
    def vector_bytes(self) -> int:
        return 64 if self.has("avx512bw") else 32 if self.has("avx2") else 16

    @property
    def vector_registers(self) -> int:
        return 16 if self.is_x86 and self.vector_bytes < 64 else 32

    @property
    def multiplies_bytes(self) -> bool:
        """Whether one instruction adds four products of bytes in each lane of a full vector."""
        return self.has("avx512vnni" if self.vector_bytes == 64 else "avxvnni")

    @property
    def flushes_subnormals(self) -> bool:
        """Whether products count them as zero."""
        return self.is_x86 and not self.keeps_subnormals

    @property
    def has_cheap_masks(self) -> bool:
        return self.vector_bytes == 64


def host() -> Machine:
    """This processor, less the vectors wider than `XDSL_PIR_VECTOR_BITS`."""
    allows_winograd()  # Callers count on this function to refuse any bad setting.
    return _host(os.environ.get("XDSL_PIR_VECTOR_BITS") or "512", _keeps_subnormals())


@cache
def _host(most_bits: str, keeps_subnormals: bool) -> Machine:
    import llvmlite.binding as llvm

    too_wide = {"512": (), "256": ("avx512", "avx10"), "128": ("avx", "fma", "f16c", "vaes", "vp")}
    if most_bits not in too_wide:
        raise PirError(f"XDSL_PIR_VECTOR_BITS must be 128, 256 or 512, not {most_bits!r}")
    features = ",".join(
        f"{'+' if present and not name.startswith(too_wide[most_bits]) else '-'}{name}"
        for name, present in sorted(llvm.get_host_cpu_features().items())
    )
    return Machine(llvm.get_process_triple(), llvm.get_host_cpu_name(), features, keeps_subnormals)
