"""Activations of sparse tensors."""

from ..._conventions import apply_conventions
from ..._lacking import refuse_unknown_names
from ..functions import relu

__all__ = ["relu"]

refuse_unknown_names(__name__)
apply_conventions(__name__)
