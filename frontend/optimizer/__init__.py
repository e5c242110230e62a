"""Optimizers, and the schedules of their learning rates."""

from .._conventions import check_names_in
from .._lacking import refuse_unknown_names
from . import lr
from .optimizer import Optimizer
from .rules import SGD, Adagrad, Adam, AdamW, Momentum, RMSProp

__all__ = ["SGD", "Adagrad", "Adam", "AdamW", "Momentum", "Optimizer", "RMSProp", "lr"]

refuse_unknown_names(__name__)
check_names_in(__name__)
