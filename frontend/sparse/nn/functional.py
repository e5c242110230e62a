"""Activations of sparse tensors."""

from ..._conventions import check_names_in
from ..._lacking import refuse_unknown_names
from ..functions import relu

__all__ = ["relu"]

refuse_unknown_names(__name__)
check_names_in(__name__)
