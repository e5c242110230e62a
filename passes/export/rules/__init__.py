"""Each op that has no decomposition, in terms of other ops and of a target's primitives."""

from . import arithmetic, arrays, indexing, layout, random, reductions, windows  # noqa: F401
from .table import COMPUTING, RULES, WIDER

ONLY_COMPLEX = frozenset(("real", "imag", "complex", "as_real", "as_complex"))
ONLY_DYNAMIC = frozenset(("nonzero", "masked_select"))
"""The shapes of their results depend on the data."""

__all__ = ["COMPUTING", "ONLY_COMPLEX", "ONLY_DYNAMIC", "RULES", "WIDER"]
