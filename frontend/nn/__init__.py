"""Layers, and what goes with them."""
# ruff: noqa: F403

from .._conventions import apply_conventions
from .._lacking import refuse_unknown_names
from . import functional as functional
from . import init as init
from . import initializer as initializer
from . import utils as utils
from ._generated import *
from .clip import ClipGradByGlobalNorm as ClipGradByGlobalNorm
from .clip import ClipGradByNorm as ClipGradByNorm
from .clip import ClipGradByValue as ClipGradByValue
from .layer import Layer as Layer
from .parameter import Parameter as Parameter
from .utils import spectral_norm as spectral_norm

Module = Layer

refuse_unknown_names(__name__)
apply_conventions(__name__)
