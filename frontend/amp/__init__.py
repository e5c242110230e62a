"""Mixed precision."""

from .._lacking import refuse_unknown_names
from .casting import auto_cast, decorate
from .scaling import GradScaler

__all__ = ["GradScaler", "auto_cast", "decorate"]

refuse_unknown_names(__name__)
