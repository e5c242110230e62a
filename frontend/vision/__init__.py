"""Of Paddle's `vision`, only `ops`."""

from .._lacking import refuse_unknown_names
from . import ops as ops

refuse_unknown_names(__name__)
