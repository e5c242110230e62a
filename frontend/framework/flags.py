"""Paddle's `FLAGS_*` switches, of which one exists here."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from xdsl_pir.ops.errors import OpError

from ..core.state import settings

_CHECK = "FLAGS_check_nan_inf"


def _require_known(names: Iterable[str]) -> None:
    for name in names:
        if name != _CHECK:
            raise OpError(f"xdsl_pir lacks the flag {name!r}; it has only {_CHECK}")


def set_flags(flags: Mapping[str, Any]) -> None:
    _require_known(flags)
    if _CHECK in flags:
        settings.check_nan_inf = str(flags[_CHECK]).lower() in ("1", "true", "on", "yes")


def get_flags(flags: str | Iterable[str]) -> dict[str, Any]:
    names = [flags] if isinstance(flags, str) else list(flags)
    _require_known(names)
    return dict.fromkeys(names, settings.check_nan_inf)


set_flags({_CHECK: os.environ.get(_CHECK, settings.check_nan_inf)})
