"""Names, exchange by DLPack, and optional imports."""

import importlib
from types import ModuleType

from .._lacking import refuse_unknown_names
from . import dlpack, unique_name

__all__ = ["dlpack", "try_import", "unique_name"]

refuse_unknown_names(__name__)


def try_import(module_name: str, err_msg: str | None = None) -> ModuleType:
    try:
        return importlib.import_module(module_name)
    except ImportError as error:
        raise ImportError(err_msg or f"this needs {module_name}; install it with pip") from error
