"""Products and norms."""

from ._lacking import refuse_unknown_names
from .tensor.linalg import cross, dot, matmul, matrix_norm, norm, vector_norm
from .tensor.linalg import inverse as inv

__all__ = ["cross", "dot", "inv", "matmul", "matrix_norm", "norm", "vector_norm"]

refuse_unknown_names(__name__)
