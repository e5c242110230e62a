"""Paddle keeps `recompute` here."""

from ..._lacking import refuse_unknown_names
from . import utils as utils
from .utils import recompute as recompute

refuse_unknown_names(__name__)
