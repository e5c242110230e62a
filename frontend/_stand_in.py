"""Makes `import paddle` give this package."""

import importlib
import importlib.abc
import importlib.util
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

from xdsl_pir.ops.errors import PirError

from . import version

_OURS, _THEIRS = "xdsl_pir", "paddle"


class _Alias(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Each `paddle.X` is the very module `xdsl_pir.X`, so that no class is defined twice."""

    def find_spec(
        self, fullname: str, path: object = None, target: object = None
    ) -> ModuleSpec | None:
        is_paddle = fullname.partition(".")[0] == _THEIRS
        return importlib.util.spec_from_loader(fullname, self) if is_paddle else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(
            _OURS + module.__name__.removeprefix(_THEIRS)
        )


def stand_in_for_paddle() -> None:
    """From now on `import paddle`, submodules included, gives `xdsl_pir` in this process.

    Its `__version__` becomes that of the Paddle that it follows, which applications test.
    """
    if sys.modules.get(_THEIRS, sys.modules[_OURS]) is not sys.modules[_OURS]:
        raise PirError("Paddle is already imported; call stand_in_for_paddle() before that")
    if not any(isinstance(finder, _Alias) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Alias())
    vars(sys.modules[_OURS]).update(__version__=version.full_version, __git_commit__=version.commit)
