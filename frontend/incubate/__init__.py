"""What Paddle keeps under this name."""

from .._lacking import refuse_unknown_names
from . import autograd

__all__ = ["autograd"]

refuse_unknown_names(__name__)
