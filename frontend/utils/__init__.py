"""Names, and exchange by DLPack."""

from .._lacking import refuse_unknown_names
from . import dlpack, unique_name

__all__ = ["dlpack", "unique_name"]

refuse_unknown_names(__name__)
