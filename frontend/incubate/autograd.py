"""Paddle's home of these two."""

from .._lacking import refuse_unknown_names
from ..autograd.functional import jvp, vjp

__all__ = ["jvp", "vjp"]

refuse_unknown_names(__name__)
