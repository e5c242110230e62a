"""The error for a name or an option of Paddle's that this package does not have."""

import sys
from collections.abc import Callable, Iterable
from typing import NoReturn

from xdsl_pir.ops.errors import OpError, did_you_mean


def lacking(owner: str, name: str, known: Iterable[str] | None = None) -> AttributeError:
    if name.startswith("_"):
        return AttributeError(f"{owner} has no attribute {name!r}")
    public = [each for each in known or dir(sys.modules[owner]) if not each.startswith("_")]
    return AttributeError(
        f"{owner} has no attribute {name!r}: xdsl_pir has only a part of Paddle's API, "
        f"and lacks this name{did_you_mean(name, public)}"
    )


def refuse_options(owner: str, **is_asked_for: object) -> None:
    """For parameters that are there only to keep the later ones in Paddle's positions."""
    for option, asked in is_asked_for.items():
        if asked:
            raise OpError(f"{owner}: xdsl_pir lacks the option {option}; leave it at its default")


def refuse_unknown_names(module: str) -> None:
    """Give a module the `__getattr__` that explains a missing name."""

    def refuse(name: str) -> NoReturn:
        raise lacking(module, name)

    hook: Callable[[str], NoReturn] = refuse
    vars(sys.modules[module])["__getattr__"] = hook
