import pytest

from xdsl_pir.interpreter.native.executable import NativeExecutable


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
