"""The gradients of MLIR's own dialects. Importing this package attaches their interfaces."""

from . import arithmetic as arithmetic
from . import calls as calls
from . import linalg as linalg
from . import scf as scf
from . import tensors as tensors
