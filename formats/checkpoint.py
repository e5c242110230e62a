"""Checkpoints (`.pdparams`, `.pdopt`): pickles of arrays, in lists, tuples and dicts.

Reading one runs no code from it, nor even numpy's: each name that it may use is bound to a
stand-in here, which only checks and keeps its arguments.
"""

from __future__ import annotations

import argparse
import io
import pickle
import pickletools
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any, BinaryIO

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import PirError

from .paddle.pdiparams import read_pdiparams
from .safetensors import is_safetensors, read_safetensors

_NAMES = "StructuredToParameterName@@"
_CUT_ARRAYS = "UnpackBigParamInfor@@"
_PLAIN = (type(None), bool, int, float, complex, str, bytes)
_RECORDS = (datetime, date, timedelta, timezone, Decimal, PurePosixPath, PureWindowsPath)
"""Plain values that people keep beside their weights. Making one has no effect."""
_CONTAINERS = (list, tuple, set, frozenset, dict)


@dataclass(eq=False)
class Stored:
    """A tensor in a checkpoint."""

    array: Array
    name: str | None = None


class _Object:
    """An object that is stored as its state. `_OBJECTS` says what each kind is read as."""

    finish: Callable[[Any], object]

    def __setstate__(self, state: Any) -> None:
        self.state = state


_PADDLE_DTYPES = {
    **{1: "bool", 2: "uint8", 3: "int8", 5: "int16", 7: "int32", 9: "int64", 10: "float32"},
    **{11: "float64", 12: "complex64", 13: "complex128", 15: "float16", 16: "bfloat16"},
}
_OBJECTS: dict[str, Callable[[Any], object]] = {
    "argparse.Namespace": lambda state: argparse.Namespace(**state),
    "paddle.dtype": _PADDLE_DTYPES.__getitem__,
    # Its device, seed, offset and engine.
    **{f"paddle.{home}.libpaddle.GeneratorState": tuple for home in ("base", "fluid")},
}


class _Dtype:
    def __init__(self, code: str, *_: object) -> None:
        if code[:1] not in tuple("biufcUS") or not code[1:].isdigit():
            raise pickle.UnpicklingError(f"it holds an array of {code!r}, not of numbers or text")
        self.dtype = np.dtype(code)

    def __setstate__(self, state: Any) -> None:
        self.dtype = self.dtype.newbyteorder(state[1])


def _array(data: bytes, dtype: _Dtype, shape: Sequence[int], order: Any = "C") -> Array:
    array = np.frombuffer(data, dtype.dtype).reshape(shape, order=order)
    return array.astype(dtype.dtype.newbyteorder("="), order="C")


class _Array:
    array: Array

    def __init__(self, *_: object) -> None:
        pass

    def __setstate__(self, state: Any) -> None:
        *_, shape, dtype, is_fortran, data = state
        self.array = _array(data, dtype, shape, "F" if is_fortran else "C")


def _whole_array(*args: Any) -> _Array:
    made = _Array()
    made.array = _array(*args)
    return made


def _named_data(expression: object, names: dict[str, object]) -> object:
    """Stands for `eval`, through which Paddle stores a tensor of a static program."""
    if expression != "data" or not isinstance(names["data"], _Array):
        raise pickle.UnpicklingError("it asks to run code, and a checkpoint may hold only data")
    return names["data"]


_ALLOWED: dict[str, Callable[..., Any]] = {
    "numpy.dtype": _Dtype,
    "numpy.ndarray": _Array,
    "numpy._core.multiarray._reconstruct": _Array,
    "numpy._core.multiarray.scalar": lambda dtype, data: _array(data, dtype, ())[()],
    "numpy._core.numeric._frombuffer": _whole_array,
    "collections.OrderedDict": OrderedDict,
    "collections.Counter": dict,
    "collections.defaultdict": lambda *factory: {},
    **{f"{kind.__module__.partition('.')[0]}.{kind.__name__}": kind for kind in _RECORDS},
    **{"pathlib.PosixPath": PurePosixPath, "pathlib.WindowsPath": PureWindowsPath},
    # These serve only as the factory of a defaultdict.
    **dict.fromkeys(("builtins.list", "builtins.dict", "builtins.int", "builtins.float"), object),
    "builtins.eval": _named_data,
    "builtins.bytes": lambda: b"",
    "_codecs.encode": lambda text, _: str.encode(text, "latin-1"),
    **{f"builtins.{kind.__name__}": kind for kind in (tuple, set, frozenset, complex)},
}


class _Reader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        home = module.replace("numpy.core", "numpy._core").replace("__builtin__", "builtins")
        home = home.removesuffix("._local")  # Where Python 3.13 keeps its paths.
        if finish := _OBJECTS.get(f"{home}.{name}"):
            return type(name, (_Object,), {"finish": staticmethod(finish), "state": {}})
        if (make := _ALLOWED.get(f"{home}.{name}")) is None:
            raise pickle.UnpicklingError(
                f"it asks to run {module}.{name}, and a checkpoint may hold only data"
            )
        return lambda *args: make(*args)  # A new function, so what a file sets on it is lost.


def _mapped(value: Any, change: Callable[[Any], Any], done: dict[int, Any]) -> Any:
    """`change` gives NotImplemented for a container whose items are to be changed."""
    if id(value) not in done:
        if (new := change(value)) is not NotImplemented:
            pass
        elif isinstance(value, dict):
            kind = OrderedDict if isinstance(value, OrderedDict) else dict
            new = kind(
                (_mapped(k, change, done), _mapped(v, change, done)) for k, v in value.items()
            )
        else:
            kind = next(kind for kind in _CONTAINERS if isinstance(value, kind))
            new = kind(_mapped(item, change, done) for item in value)  # pyright: ignore[reportCallIssue, reportArgumentType]
        done[id(value)] = value, new
    return done[id(value)][1]


def _tensor(array: Array, name: str | None, convert: Callable[[Stored], object]) -> Any:
    array = array.view(dtypes.bfloat16) if array.dtype == np.uint16 else array
    if array.dtype not in dtypes.ALL:
        return array
    return convert(Stored(array.view(dtypes.BY_NAME[array.dtype.name]), name))


def _is_named(value: object) -> bool:
    return type(value) is tuple and [*map(type, value)] == [str, _Array]


def _decoded(content: object, convert: Callable[[Stored], object]) -> Any:
    """Bare arrays are tensors at the top of a state dict, or if the file names no tensor."""
    has_names, done = False, dict[int, Any]()

    def look(value: object) -> Any:
        nonlocal has_names
        has_names |= _is_named(value)
        return NotImplemented if isinstance(value, _CONTAINERS) else value

    def decode(value: Any) -> Any:
        if _is_named(value):
            return _tensor(value[1].array, value[0], convert)
        if isinstance(value, _Object):
            return type(value).finish(_mapped(value.state, decode, done))
        if isinstance(value, _Array):
            return value.array if has_names else _tensor(value.array, None, convert)
        if not isinstance(value, (*_PLAIN, *_RECORDS, *_CONTAINERS, np.generic)):
            raise pickle.UnpicklingError("it holds something that is not data")
        return NotImplemented if isinstance(value, _CONTAINERS) else value

    _mapped(content, look, {})
    if isinstance(content, dict):
        for key, cut in content.pop(_CUT_ARRAYS, {}).items():
            content[key] = whole = _Array()
            parts = [content.pop(part).array for part in cut["slices"]]
            whole.array = np.concatenate(parts).reshape(cut["OriginShape"])
        for key, name in content.pop(_NAMES, {}).items():
            content[key] = (name, content[key])
    return _mapped(content, decode, done)


def _check_sizes(data: bytes) -> None:
    """`pickle` allocates what a length or a memo index asks for. This reader only reads."""
    for opcode, argument, _ in pickletools.genops(data):
        if opcode.name.endswith("PUT") and isinstance(argument, int) and argument > len(data):
            raise ValueError(f"it refers to object {argument}")


def read_checkpoint(data: bytes, name: str, convert: Callable[[Stored], object]) -> Any:
    """The saved object, with what `convert` makes of each tensor."""
    if is_safetensors(view := memoryview(data)):
        arrays = read_safetensors(view, name).items()
        return {key: _tensor(array.copy(), None, convert) for key, array in arrays}
    if data[:4] == bytes(4):  # One tensor, as with `use_binary_format`.
        (array,) = read_pdiparams(memoryview(bytearray(data)), ["tensor"], name).values()
        return _tensor(array.copy(), None, convert)
    if b'"base_code"' in data[:100]:
        raise PirError(f"{name}: this is a program, not a checkpoint; read it with load_program")
    if data[:1] != pickle.PROTO:
        raise PirError(f"{name}: this is not a checkpoint, as paddle.save writes them")
    try:
        _check_sizes(data)
        return _decoded(_Reader(io.BytesIO(data)).load(), convert)
    except Exception as error:  # A damaged pickle raises almost anything.
        cause = error if isinstance(error, pickle.UnpicklingError) else f"it is damaged ({error})"
        raise PirError(f"{name}: cannot read the checkpoint: {cause}") from None


def write_checkpoint(content: object, stream: BinaryIO, protocol: int = 4) -> None:
    """First it is read back with one element for each array, so that no load will refuse it."""
    outline = pickle.dumps(_encoded(content, lambda array: np.zeros(1, array.dtype)), protocol)
    read_checkpoint(outline, "not saved, for it could not be loaded", lambda stored: stored)
    try:
        pickle.dump(_encoded(content, lambda array: array), stream, protocol)
    except OverflowError as error:
        raise PirError(f"cannot save with protocol {protocol}: {error}") from None


def _encoded(content: object, elements_of: Callable[[Array], Array]) -> Any:
    def bits(array: Array) -> Array:
        array = elements_of(array)
        return array.view(np.uint16) if array.dtype == dtypes.bfloat16 else array

    def encode(value: object) -> Any:
        if isinstance(value, Stored):
            return (value.name or "", bits(value.array))
        if isinstance(value, _CONTAINERS):
            return NotImplemented
        if type(value) is np.ndarray and bits(value).dtype.kind in "biufc":
            return bits(value)
        if type(value) in _PLAIN or (isinstance(value, np.generic) and value.dtype.kind in "biufc"):
            return value
        raise PirError(
            f"a checkpoint holds tensors, arrays, numbers and text, not a {type(value).__name__}; "
            "save a layer or an optimizer by its state_dict()"
        )

    encoded = _mapped(content, encode, {})
    if isinstance(content, dict) and all(
        isinstance(each, Stored | dict) for each in content.values()
    ):
        names = {key: each.name or "" for key, each in content.items() if isinstance(each, Stored)}
        if not _holds_tensors([content[key] for key in content if key not in names]):
            encoded.update({key: bits(content[key].array) for key in names}, **{_NAMES: names})
    return encoded


def _holds_tensors(value: object) -> bool:
    if isinstance(value, _CONTAINERS):
        return any(map(_holds_tensors, value.values() if isinstance(value, dict) else value))
    return isinstance(value, Stored)
