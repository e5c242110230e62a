"""Compiles Python to programs, and saves and loads them."""

from .._lacking import refuse_unknown_names
from .conversion import ignore_module, set_code_level, set_verbosity
from .function import StaticFunction, enable_to_static, not_to_static, to_static
from .origins import CaptureError
from .saving import load, save
from .translated import TranslatedLayer

__all__ = [
    "CaptureError",
    "StaticFunction",
    "TranslatedLayer",
    "enable_to_static",
    "ignore_module",
    "load",
    "not_to_static",
    "save",
    "set_code_level",
    "set_verbosity",
    "to_static",
]

refuse_unknown_names(__name__)
