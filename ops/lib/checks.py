"""Checks of an op's args. One that fails raises `OpError`."""

from collections.abc import Collection, Sequence

from .. import dtypes
from ..dtypes import Array
from ..errors import OpError
from ..meta import Shape, TensorMeta
from ..symbolic import same
from ..value import Value
from .sizes import agree, size_of, text


def sizes_agree(a: Sequence[int], b: Sequence[int]) -> bool:
    return len(a) == len(b) and all(map(agree, a, b))


def require_shape(name: str, x: Value, dims: Sequence[int]) -> None:
    if not sizes_agree(x.dims, dims):
        raise OpError(f"'{name}' must have shape {list(dims)}, not {list(x.dims)}")


def require_rank(name: str, x: TensorMeta | Value | Array, *ranks: int) -> None:
    if x.ndim not in ranks:
        allowed = " or ".join(map(str, ranks))
        raise OpError(f"'{name}' must have {allowed} dimensions, not {x.ndim}")


def require_choice(name: str, given: str, choices: Collection[str]) -> None:
    if given not in choices:
        raise OpError(f"'{name}' must be one of {', '.join(map(repr, choices))}, not {given!r}")


def same_shape(shapes: Sequence[Shape], what: str) -> Shape:
    """The one shape that all of these have."""
    merged = shapes[0]
    for shape in shapes[1:]:
        if len(shape) != len(merged) or not all(map(agree, shape, merged)):
            raise OpError(f"{what} must match, but are {text(merged)} and {text(shape)}")
        merged = tuple(map(max, shape, merged))
    return merged


def check_broadcasts_to(shape: Shape, target: Shape) -> None:
    pairs = zip(reversed(shape), reversed(target))
    if len(shape) > len(target) or not all(same(a, 1) or agree(a, b) or a == 1 for a, b in pairs):
        raise OpError(f"the shape {text(shape)} does not broadcast to {text(target)}")


def check_one_element(meta: TensorMeta, name: str) -> None:
    if meta.dims is not None and not agree(size_of(meta.dims), 1):
        raise OpError(f"'{name}' must have one element, but is {meta}")


def check_integers(tensor: TensorMeta | Value, name: str) -> None:
    if tensor.dtype not in dtypes.INTEGERS:
        raise OpError(f"'{name}' must hold integers, not {tensor.dtype.name}")


def same_dtype(tensors: Sequence[TensorMeta | Value]) -> dtypes.DType:
    names = dict.fromkeys(tensor.dtype.name for tensor in tensors)
    if len(names) != 1:
        raise OpError(f"expected tensors of one dtype, found {' and '.join(names) or 'none'}")
    return tensors[0].dtype
