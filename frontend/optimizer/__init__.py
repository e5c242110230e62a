"""Optimizers, and the schedules of their learning rates."""

from .._conventions import apply_conventions
from .._lacking import refuse_unknown_names
from . import lr
from .lbfgs import LBFGS
from .optimizer import Optimizer
from .rare_rules import ASGD, Adadelta, Adamax, Lamb, NAdam, RAdam, Rprop
from .rules import SGD, Adagrad, Adam, AdamW, Momentum, RMSProp

__all__ = [
    "ASGD",
    "LBFGS",
    "SGD",
    "Adadelta",
    "Adagrad",
    "Adam",
    "AdamW",
    "Adamax",
    "Lamb",
    "Momentum",
    "NAdam",
    "Optimizer",
    "RAdam",
    "RMSProp",
    "Rprop",
    "lr",
]

refuse_unknown_names(__name__)
apply_conventions(__name__)
