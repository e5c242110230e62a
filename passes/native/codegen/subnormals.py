"""Where subnormal numbers count as zero.

Trained networks have thousands among their weights, and fading gradients pass through them. On
many x86 processors a product with one takes a detour through microcode.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from .code import I32, VOID, Function

_FLUSH_TO_ZERO, _SUBNORMALS_ARE_ZERO = 1 << 15, 1 << 6


@contextmanager
def without_subnormals(code: Function) -> Iterator[None]:
    """The thread gets its own mode back afterwards."""
    if not code.module.machine.flushes_subnormals:
        yield
        return
    usual, flushing = (code.allocate(I32, 1) for _ in range(2))
    code.call(VOID, "llvm.x86.sse.stmxcsr", usual.address)
    flushing.store(usual.load() | _FLUSH_TO_ZERO | _SUBNORMALS_ARE_ZERO)
    code.call(VOID, "llvm.x86.sse.ldmxcsr", flushing.address)
    yield
    code.call(VOID, "llvm.x86.sse.ldmxcsr", usual.address)
