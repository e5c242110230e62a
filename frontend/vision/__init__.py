"""Only the names of `transforms`, which applications import even if they never train."""

from .._lacking import refuse_unknown_names

refuse_unknown_names(__name__)
