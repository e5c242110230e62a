"""What is known of code and objects that are written in C, which cannot be watched from inside.

A function of a module that is not listed here may do anything, so a call of it is refused.
"""

from __future__ import annotations

import _thread
import datetime
import decimal
import functools
import gc
import operator
import os
import re
import struct
import sys
import types
from collections import OrderedDict, defaultdict, deque
from contextvars import ContextVar
from typing import Any

import numpy as np

from ..origins import is_native_class

_STATELESS_MODULES = frozenset(
    """builtins math cmath operator itertools functools collections heapq bisect re sre struct json
    abc weakref array binascii zlib hashlib blake2 md5 sha1 sha2 sha3 sha256 sha512 unicodedata
    codecs string statistics decimal datetime zoneinfo contextvars random pickle marshal warnings
    types typing ast opcode symtable tokenize stat csv gc sys thread
    numpy scipy ml_dtypes""".split()  # noqa: SIM905
)
"""Their functions use only their arguments, but for `_STATEFUL`. Named without a leading `_`."""
_STATEFUL = frozenset(
    """input breakpoint now utcnow today fromfile tofile locked start_new_thread
    start_joinable_thread getrefcount getallocatedblocks get_objects get_referrers""".split()  # noqa: SIM905
)
_STATELESS = frozenset(("fspath", "_path_normpath", "_path_splitroot_ex", "sleep", "text_encoding"))
_IN_MEMORY = ("StringIO", "BytesIO")
_AMBIENT = (
    *(_thread.get_ident, _thread.get_native_id, os.getpid, os.getcwd, os.cpu_count),
    *(sys.gettrace, sys.getrecursionlimit, gc.isenabled),
)
"""These take no arguments, and a guard asks them again."""

READERS = frozenset(
    """get keys values items copy index count union intersection difference issubset issuperset
    isdisjoint __getitem__ __contains__ __len__ __iter__""".split()  # noqa: SIM905
)
"""The methods that leave a container as it is."""

_TRANSPARENT: tuple[Any, ...] = (
    *(object, dict, OrderedDict, defaultdict, list, set, deque, tuple, frozenset, type, property),
    *(types.SimpleNamespace, types.ModuleType, _thread._local, np.ndarray, functools.partial),
    ContextVar,
)
"""A snapshot can see all that these hold."""
_CONSTANT: tuple[Any, ...] = (
    *(datetime.date, datetime.time, datetime.timedelta, datetime.tzinfo, decimal.Decimal),
    *(re.Pattern, re.Match, struct.Struct, slice, np.ufunc, BaseException, type(NotImplemented)),
    *(types.CodeType, types.GenericAlias, types.UnionType, operator.itemgetter),
)
LOCKS = (_thread.LockType, type(_thread.RLock()))
_SILENT_READS = frozenset(
    """__getitem__ __len__ __iter__ __next__ __contains__ __bool__ __int__ __float__ __index__
    __array__ __array_interface__""".split()  # noqa: SIM905
)
"""Python calls these without an event that an observer could see."""


def is_ambient(function: object) -> bool:
    is_subclasses = getattr(function, "__name__", "") == "__subclasses__" and receiver_of(function)
    return bool(is_subclasses) or any(function is each for each in _AMBIENT)


def is_native(function: object) -> bool:
    if isinstance(function, types.MethodType):
        return is_native(function.__func__)
    if isinstance(function, type):
        return is_native_class(function)
    is_python = isinstance(function, types.FunctionType | functools.partial)
    return not is_python and not isinstance(type(function).__call__, types.FunctionType)


def receiver_of(function: Any) -> Any:
    """The object of a bound method, or else None."""
    bound = types.MethodType | types.BuiltinMethodType | types.MethodWrapperType
    receiver = function.__self__ if isinstance(function, bound) else None
    return None if isinstance(receiver, types.ModuleType) else receiver


def _class_of(function: object) -> type | None:
    """The C class that it makes, or whose method it is."""
    receiver = function if isinstance(function, type) else receiver_of(function)
    if receiver is None:
        return getattr(function, "__objclass__", None)
    kind = receiver if isinstance(receiver, type) else type(receiver)
    return next(base for base in kind.__mro__ if is_native_class(base))


def module_of(function: object) -> str:
    home = _class_of(function) or function
    module = getattr(home, "__module__", None) or type(home).__module__
    return str(module).partition(".")[0].lstrip("_")


def is_stateless(function: object) -> bool:
    """Whether a C function's result, and all that it changes, lie in its arguments."""
    name, kind = getattr(function, "__name__", ""), _class_of(function)
    if name in _STATELESS or isinstance(function, np.ufunc):
        return True
    if kind is not None and kind.__name__ in _IN_MEMORY:
        return True
    return module_of(function) in _STATELESS_MODULES and name not in _STATEFUL


def hidden_base(value: object) -> type | None:
    """The C class that gives the object state beyond what a snapshot can see, if any does."""
    if isinstance(value, _CONSTANT + LOCKS) or callable(value):
        return None
    natives = (kind for kind in type(value).__mro__ if is_native_class(kind))
    return next(
        (k for k in natives if k not in _TRANSPARENT and k.__basicsize__ > object.__basicsize__),
        None,
    )


def is_read_silently(kind: type) -> bool:
    return any(hasattr(kind, name) for name in _SILENT_READS)
