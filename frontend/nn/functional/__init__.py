"""The layers' computations, as functions."""
# ruff: noqa: F403

from ..._conventions import apply_conventions
from ..._lacking import refuse_unknown_names
from ...tensor.creation import diag_embed as diag_embed
from ...tensor.linalg import pdist as pdist
from ._generated import *

refuse_unknown_names(__name__)
apply_conventions(__name__)
