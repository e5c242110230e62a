"""Layers over sparse tensors."""

from ..._lacking import refuse_unknown_names
from ...nn.layers._function import FunctionLayer
from . import functional as functional

refuse_unknown_names(__name__)


class ReLU(FunctionLayer, function=functional.relu): ...
