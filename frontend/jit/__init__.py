"""Compiles Python to programs, and saves and loads them."""

from .._lacking import refuse_unknown_names
from .function import StaticFunction, enable_to_static, not_to_static, to_static
from .origins import CaptureError
from .saving import load, save
from .translated import TranslatedLayer

__all__ = [
    "CaptureError",
    "StaticFunction",
    "TranslatedLayer",
    "enable_to_static",
    "load",
    "not_to_static",
    "save",
    "to_static",
]

refuse_unknown_names(__name__)
