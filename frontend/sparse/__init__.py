"""Sparse tensors, in eager mode."""

from .._conventions import apply_conventions
from .._lacking import refuse_unknown_names
from . import nn
from .functions import add, matmul, subtract
from .tensor import SparseTensor, sparse_coo_tensor, sparse_csr_tensor

__all__ = [
    "SparseTensor",
    "add",
    "matmul",
    "nn",
    "sparse_coo_tensor",
    "sparse_csr_tensor",
    "subtract",
]

refuse_unknown_names(__name__)
apply_conventions(__name__)
