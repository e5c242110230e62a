import pytest

from xdsl_pir.ops.lib.splitmix import uses_pcg64


@pytest.fixture
def pcg64(monkeypatch):
    """Draws come from the generator of format version 1."""
    monkeypatch.setenv("XDSL_PIR_RANDOM", "pcg64")
    uses_pcg64.cache_clear()
    yield
    monkeypatch.undo()
    uses_pcg64.cache_clear()
