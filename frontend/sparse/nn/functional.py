"""Activations of sparse tensors."""

from ..._lacking import refuse_unknown_names
from ..._name_check import check_names_in
from ..functions import relu

__all__ = ["relu"]

refuse_unknown_names(__name__)
check_names_in(__name__)
