"""The recorder that also takes in Python's control flow, and PyLayers.

Both are recorded through a `Recorder`, and call it back for the functions and PyLayers in them.
So `Recorder` only declares these two methods, and this module, above all three, joins them.
"""

from collections.abc import Sequence
from typing import Any

from ..autograd.py_layer import PyLayer
from . import support
from .conversion import recordable
from .pylayers import record_pylayer
from .recorder import Recorder


class PythonRecorder(Recorder):
    def recordable(self, function: object) -> Any:
        return recordable(function, support)

    def pylayer(self, layer: type[PyLayer], args: Sequence[object], kwargs: dict[str, Any]) -> Any:
        return record_pylayer(self, layer, args, kwargs)
