import gc
import os

import pytest

from xdsl_pir.ops.lib.splitmix import uses_pcg64

# Or the first runs of a large program would test numpy, while a child process compiles it.
os.environ.setdefault("XDSL_PIR_COMPILE", "wait")


@pytest.fixture
def pcg64(monkeypatch):
    """Draws come from the generator of format version 1."""
    monkeypatch.setenv("XDSL_PIR_RANDOM", "pcg64")
    uses_pcg64.cache_clear()
    yield
    monkeypatch.undo()
    uses_pcg64.cache_clear()


def pytest_collection_finish():
    """Thousands of tests and all modules live on. Collections need not walk them, nor so often."""
    gc.freeze()
    gc.set_threshold(20_000)
