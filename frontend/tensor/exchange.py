"""Tensors to and from other libraries by DLPack, without a copy.

numpy does the work, but it knows no bfloat16. Such data passes through it as uint16, and the type
code in the capsule is changed on the way.
"""

from __future__ import annotations

import ctypes
from types import SimpleNamespace
from typing import Any

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from ..core.tensor import Tensor, array_of
from ..framework.device import PlaceLike, set_device
from ._marks import not_a_method
from .creation import from_numpy

_UNSIGNED, _BFLOAT = 1, 4
_CODE_OFFSETS = {b"dltensor": 20, b"dltensor_versioned": 52}
"""Where the type code stands in the struct of each kind of capsule."""

_name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
    ("PyCapsule_GetName", ctypes.pythonapi)
)
_pointer_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def _type_code(capsule: Any) -> ctypes.c_uint8:
    name = _name_of(capsule) if type(capsule).__name__ == "PyCapsule" else None
    if name not in _CODE_OFFSETS:
        raise OpError("from_dlpack takes an array, or a DLPack capsule that was not used before")
    return ctypes.c_uint8.from_address(_pointer_in(capsule, name) + _CODE_OFFSETS[name])


def _capsule_of(x: Tensor, **options: Any) -> Any:
    data = array_of(x, "x.__dlpack__()")
    if data.dtype != dtypes.bfloat16:
        return data.__dlpack__(**options)
    capsule = data.view(np.uint16).__dlpack__(**options)
    _type_code(capsule).value = _BFLOAT
    return capsule


@not_a_method
def to_dlpack(x: Tensor) -> Any:
    """A capsule over the tensor's memory."""
    return _capsule_of(x)


def from_dlpack(dlpack: Any, *, device: PlaceLike = None, copy: bool | None = None) -> Tensor:
    """A tensor over the memory of a capsule, or of anything that has `__dlpack__`."""
    set_device(device)
    is_bfloat = False

    def export(**options: Any) -> Any:
        nonlocal is_bfloat
        capsule = dlpack.__dlpack__(**options) if hasattr(dlpack, "__dlpack__") else dlpack
        code = _type_code(capsule)
        if is_bfloat := code.value == _BFLOAT:
            code.value = _UNSIGNED
        return capsule

    is_unversioned = type(dlpack).__name__ == "PyCapsule" and _name_of(dlpack) == b"dltensor"
    exporter: Any = SimpleNamespace(__dlpack__=export)
    array = np.from_dlpack(exporter)
    if is_unversioned:  # It cannot say that it is read-only, and numpy assumes so.
        interface = array.__array_interface__ | {"data": (array.ctypes.data, False)}
        array = np.asarray(SimpleNamespace(__array_interface__=interface, owner=array))
    array = array.view(dtypes.bfloat16) if is_bfloat else array
    return from_numpy(array.copy() if copy else array)
