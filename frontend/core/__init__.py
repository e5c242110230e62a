"""The machinery under the Paddle API: tensors, op dispatch and the autograd graph. Not public."""

from .._lacking import refuse_unknown_names

refuse_unknown_names(__name__)  # Paddle has a `core` too.
