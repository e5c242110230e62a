"""The layers' computations, as functions."""
# ruff: noqa: F403

from ..._lacking import refuse_unknown_names
from .activation import *
from .common import *
from .convolution import *
from .loss import *
from .normalization import *
from .pooling import *

refuse_unknown_names(__name__)
