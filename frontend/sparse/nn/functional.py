"""Activations of sparse tensors."""

from ..._lacking import refuse_unknown_names
from ..functions import relu

__all__ = ["relu"]

refuse_unknown_names(__name__)
