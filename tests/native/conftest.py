import pytest

from xdsl_pir.interpreter.native.executable import NativeExecutable
from xdsl_pir.passes.native.codegen.machine import Machine


@pytest.fixture
def no_fallback(monkeypatch):
    """A native run that fails is repeated on numpy, which would hide a wrong failure."""

    def refuse(self):
        pytest.fail("the numpy back end was used")

    monkeypatch.setattr(NativeExecutable, "_reference", property(refuse))


@pytest.fixture
def vector_bits(seed, monkeypatch):
    """Seeds take turns on AVX-512, AVX2 and SSE, as far as the processor has them."""
    monkeypatch.setenv("XDSL_PIR_VECTOR_BITS", ("512", "256", "512", "128")[seed % 4])


@pytest.fixture
def wide_vectors(seed, monkeypatch):
    """The tiles of AVX-512 on any processor: LLVM splits the vectors."""
    if seed % 4 == 0:
        monkeypatch.setattr(Machine, "vector_bytes", 64)
