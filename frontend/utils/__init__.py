"""Names, exchange by DLPack, and optional imports."""

import importlib
from types import ModuleType

from xdsl_pir.ops.errors import PirError

from .._lacking import refuse_unknown_names
from ..version import full_version
from . import dlpack, unique_name
from ._deprecation import deprecated
from .structures import flatten, is_sequence, map_structure, pack_sequence_as

__all__ = [
    "deprecated", "dlpack", "flatten", "is_sequence", "map_structure", "pack_sequence_as",
    "require_version", "try_import", "unique_name",
]  # fmt: skip

refuse_unknown_names(__name__)


def try_import(module_name: str, err_msg: str | None = None) -> ModuleType:
    try:
        return importlib.import_module(module_name)
    except ImportError as error:
        raise ImportError(err_msg or f"this needs {module_name}; install it with pip") from error


def require_version(min_version: str, max_version: str | None = None) -> None:
    """Refuses unless the release of Paddle that this package follows lies in that range."""
    low, own, high = (
        [*map(int, f"{text}.0.0.0".split(".")[:4])]
        for text in (min_version, full_version, max_version or full_version)
    )
    if not low <= own <= high:
        wanted = (
            f"from {min_version} to {max_version}" if max_version else f"{min_version} or later"
        )
        raise PirError(f"this needs Paddle {wanted}, and xdsl_pir follows {full_version}")
