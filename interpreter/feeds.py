"""Checks what a caller feeds against the program's types, and makes results safe to hand out."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from xdsl_pir.formats.outline import PortType, StackMeta, describe_port
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.buffers import is_owner
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.meta import DYNAMIC, ArrayMeta, TensorMeta, compatible
from xdsl_pir.ops.tensor_array import TensorArray

from .native.stacks import PackedStack
from .scope import Data

_KINDS_THAT_FIT = {"b": "b", "i": "bi", "u": "bi", "f": "bif", "V": "bif", "c": "bifc"}
_LARGEST_MADE_UP = 1 << 28


def accept(what: str, given: object, type_: PortType) -> Data:
    """`given` as the interpreter holds a value of this type. Arrays become read-only views."""
    if given is None:
        if type_ is None:
            return None
    elif isinstance(type_, TensorMeta):
        return _accept_tensor(what, given, type_)
    elif isinstance(type_, StackMeta | list | ArrayMeta) and isinstance(given, list | tuple):
        return _accept_sequence(what, given, type_)
    raise PirError(f"{what} must be {describe_port(type_)}, not {type(given).__name__}")


def _accept_sequence(
    what: str, given: Sequence[object], type_: StackMeta | list[TensorMeta] | ArrayMeta
) -> Data:
    if isinstance(type_, StackMeta):
        return [tuple(accept(what, entry, type_.items)) for entry in given]  # type: ignore[arg-type]
    if isinstance(type_, list):
        if len(given) != len(type_):
            raise PirError(f"{what} must have {len(type_)} items, not {len(given)}")
        return [accept(what, item, element) for item, element in zip(given, type_)]
    items = (None if item is None else _accept_tensor(what, item, type_.element) for item in given)
    return TensorArray(type_.dtype, items)


def _accept_tensor(what: str, given: object, expected: TensorMeta) -> Array:
    if isinstance(given, int | float | complex | list | tuple) and not isinstance(
        given, np.generic
    ):
        array = _from_python(what, given, expected)
    else:
        array = np.asarray(given)
    if not (array.dtype.isnative and array.flags.aligned):
        array = array.astype(array.dtype.newbyteorder("="))
    found = TensorMeta(array.shape, array.dtype)
    if not compatible(found, expected):
        fault = "shape" if array.dtype == expected.dtype else "dtype"
        raise PirError(f"{what} has the wrong {fault}: expected {expected}, but got {found}")
    view = array.view()
    view.flags.writeable = False
    return view


def _from_python(what: str, given: object, expected: TensorMeta) -> Array:
    """Python numbers have no dtype, so they take the expected one if nothing is cut off."""
    try:
        plain = np.array(given)
        if plain.size and plain.dtype.kind not in _KINDS_THAT_FIT[expected.dtype.kind]:
            return plain
        return np.array(given, expected.dtype)
    except (ValueError, OverflowError, TypeError) as error:
        raise PirError(f"{what} must be {expected}: {error}") from None


def filled(meta: TensorMeta, number: int) -> Array:
    """A default value. It takes no memory, and its dynamic dimensions have size 1."""
    shape = [1 if size == DYNAMIC else size for size in meta.dims or ()]
    return np.broadcast_to(np.array(number, meta.dtype), shape)


def hand_out(data: Data, seen: set[int], *, for_backward: bool = False) -> Data:
    """A result that the caller may keep and change: it shares no memory with anything else.

    What goes to a backward is only read, so there a tensor without data stays without."""
    if isinstance(data, TensorArray):
        data = data.items()
    elif isinstance(data, PackedStack):
        data = list(data)
    if isinstance(data, list | tuple):
        return type(data)(hand_out(item, seen, for_backward=for_backward) for item in data)
    if data is None:
        return None
    if for_backward and data.size > 1 and not any(data.strides):
        return np.broadcast_to(data.flat[0], data.shape)
    owner = id(data if is_owner(data) else data.base)
    if not data.flags.writeable or (owner in seen and not for_backward):
        return data.copy()
    seen.add(owner)
    return data


def make_up(
    name: str, meta: TensorMeta, generator: np.random.Generator, shape: Sequence[int] | None = None
) -> Array:
    """Random data. Integers are 0 or 1, which most indices and trip counts can be.

    Without a `shape`, a dynamic batch has size 2, and other dynamic dimensions suit an image model.
    """
    if shape is None:
        dims = enumerate(meta.dims or ())
        shape = [size if size != DYNAMIC else 64 if axis else 2 for axis, size in dims]
    if math.prod(shape) > _LARGEST_MADE_UP:
        raise PirError(f"{name!r} has shape {list(shape)}, which is too large to make up")
    if meta.dtype in dtypes.COMPLEXES:
        return generator.standard_normal([*shape, 2]).view(complex)[..., 0].astype(meta.dtype)
    if meta.dtype in dtypes.FLOATS:
        return np.asarray(generator.standard_normal(shape)).astype(meta.dtype)
    return np.asarray(generator.integers(0, 2, shape)).astype(meta.dtype)
