"""What happens when a name of Paddle's is not found: a look in its homes, and else our message."""

import importlib
import sys
from collections.abc import Iterable
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import TYPE_CHECKING, Any, NoReturn

from xdsl_pir.ops.errors import OpError, did_you_mean

from ._out_of_scope import reason_for
from ._paths import HOMES
from ._placeholders import PLACEHOLDERS, placeholder

_COMPILER = ("ops", "dialects", "passes", "formats", "interpreter", "tools")


def _explanation(owner: str, name: str, known: Iterable[str]) -> str:
    path = owner.replace("xdsl_pir", "paddle", 1) if "xdsl_pir" in owner else f"paddle.{owner}"
    if reason := reason_for(path, name):
        return f"xdsl_pir lacks this name on purpose: {reason}"
    public = [each for each in known if not each.startswith("_")]
    return (
        f"xdsl_pir has only a part of Paddle's API, and lacks this name{did_you_mean(name, public)}"
    )


class _Message:
    """Written only when it is read. Most failed look-ups are `hasattr`'s, and a hint is slow."""

    def __init__(self, owner: str, name: str, holder: object) -> None:
        self._owner, self._name, self._holder = owner, name, holder

    def __str__(self) -> str:
        cause = _explanation(self._owner, self._name, dir(self._holder))
        return f"{self._owner} has no attribute {self._name!r}: {cause}"

    def __repr__(self) -> str:
        return repr(str(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


def lacking(owner: str, name: str, holder: object = None) -> AttributeError:
    """`owner` is a module's path, or the name of the class of `holder`."""
    if name.startswith("_"):  # Python and its libraries probe for these all the time.
        return AttributeError(f"{owner} has no attribute {name!r} in xdsl_pir")
    return AttributeError(_Message(owner, name, sys.modules[owner] if holder is None else holder))


def refuse_options(owner: str, **is_asked_for: object) -> None:
    """For parameters that are there only to keep the later ones in Paddle's positions."""
    for option, asked in is_asked_for.items():
        if asked:
            raise OpError(f"{owner}: xdsl_pir lacks the option {option}; leave it at its default")


class RefusesUnknownNames:
    """Gives a class's objects the `__getattr__` that explains a missing name."""

    __slots__ = ()

    if not TYPE_CHECKING:  # Hidden, so that a type checker reports a name that does not exist.

        def __getattr__(self, name: str) -> NoReturn:
            if hasattr(type(self), name):  # A property failed, and its own error tells why.
                object.__getattribute__(self, name)
            raise lacking(type(self).__name__, name, self)


def _look_elsewhere(module: str, name: str) -> Any:
    path, own = f"{module}.{name}", sys.modules[module]
    if name in PLACEHOLDERS.get(module, ()):
        return vars(own).setdefault(name, placeholder(module, name))
    if path in HOMES or (name.isidentifier() and PathFinder.find_spec(path, own.__path__)):
        return importlib.import_module(path)
    for home in () if name.startswith("__") else HOMES.get(module, ()):
        # A home may hold this very module, as `nn.functional` holds `flash_attention`.
        if name in dir(found := importlib.import_module(home)) and getattr(found, name) is not own:
            return getattr(found, name)
    raise lacking(module, name)


def refuse_unknown_names(module: str) -> None:
    """Give a module, and those of Paddle's paths below it that are loaded, their `__getattr__`."""
    below = (path for path in HOMES if path.startswith(f"{module}.") and path in sys.modules)
    for path in (module, *below):
        names = vars(sys.modules[path])
        names["__getattr__"] = lambda name, path=path: _look_elsewhere(path, name)
        names.setdefault("__path__", [])  # As a package, it has `import` ask `spec_for`.


class _Loader:
    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        path = module.__name__
        refuse_unknown_names(path)
        main = vars(importlib.import_module(HOMES[path][0])) if HOMES[path] else {}
        names = (*main, *PLACEHOLDERS.get(path, ()))
        vars(module)["__all__"] = [name for name in names if not name.startswith("_")]
        if callable(function := main.get(path.rpartition(".")[2])):
            # The import puts this module in the place of the function of its name, as `auto_cast`.
            module.__class__ = type("module", (ModuleType,), {"__call__": staticmethod(function)})
            module.__doc__ = function.__doc__


def spec_for(path: str) -> ModuleSpec | None:
    """For an import from this package that has found neither a file nor a name."""
    if path in HOMES:
        return ModuleSpec(path, _Loader(), is_package=True)  # pyright: ignore[reportArgumentType]
    owner, _, name = path.rpartition(".")
    if path.split(".")[1] in _COMPILER or name.startswith("__"):
        return None
    cause = _explanation(owner, name, dir(sys.modules[owner]))
    # With our path as its `name`, `from ... import` would put its own message in the place of this.
    paddles = path.replace("xdsl_pir", "paddle", 1)
    raise ModuleNotFoundError(f"cannot import {name!r} from {owner}: {cause}", name=paddles)
