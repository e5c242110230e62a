"""Translates MLIR's own dialects to ours, so that every back end and export can take them.

A scalar becomes a 0-D tensor, and an `index` an int64. `walk` translates blocks and control flow.
The other modules hold the rules, which are written in the table's ops as a lowering is.
"""

from . import linalg as linalg
from . import scalars as scalars
from . import tensors as tensors
from .walk import raise_block as raise_block
