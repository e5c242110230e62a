"""The IR's types, and their translation to and from the `Meta` types that type rules use."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, TypeVar, cast

from xdsl.dialects import builtin
from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    ArrayAttr,
    NoneAttr,
    NoneType,
    StringAttr,
    TensorType,
    UnrankedTensorType,
)
from xdsl.ir import Attribute, ParametrizedAttribute, SSAValue, TypeAttribute
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import AttrParser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.meta import DYNAMIC, ArrayMeta, Meta, TensorMeta, describe
from xdsl_pir.ops.symbolic import is_symbolic

from .symbolic_sizes import SizeAttr

NONE = NoneType()

ELEMENT_TYPES: dict[DType, Attribute] = {
    dtypes.bool_: builtin.i1,
    dtypes.uint8: builtin.IntegerType(8, builtin.Signedness.UNSIGNED),
    dtypes.int8: builtin.i8,
    dtypes.int16: builtin.i16,
    dtypes.int32: builtin.i32,
    dtypes.int64: builtin.i64,
    dtypes.float16: builtin.f16,
    dtypes.bfloat16: builtin.bf16,
    dtypes.float32: builtin.f32,
    dtypes.float64: builtin.f64,
    dtypes.complex64: builtin.ComplexType(builtin.f32),
    dtypes.complex128: builtin.ComplexType(builtin.f64),
}
DTYPES = {element: dtype for dtype, element in ELEMENT_TYPES.items()}


class _Holder(ParametrizedAttribute, TypeAttribute):
    """A type whose parameter is a list of types, written `<T, U>`."""

    @property
    def types(self) -> tuple[Attribute, ...]:
        return cast("ArrayAttr[Attribute]", self.parameters[0]).data

    @classmethod
    def of(cls: type[_H], types: Iterable[Attribute]) -> _H:
        return cls.new([ArrayAttr(types)])

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> list[Attribute]:
        types = parser.parse_comma_separated_list(parser.Delimiter.ANGLE, parser.parse_type)
        return [ArrayAttr(types)]

    def print_parameters(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_list(self.types, printer.print_attribute)


_H = TypeVar("_H", bound=_Holder)


@irdl_attr_definition
class ListType(_Holder):
    """A fixed number of tensors."""

    name = "pir.list"
    elements: ArrayAttr[Attribute]


class HandleType(_Holder):
    """One of the three handles of a stack. Every tuple on the stack has these `types`."""


@irdl_attr_definition
class StackType(HandleType):
    name = "pir.stack"
    elements: ArrayAttr[Attribute]


@irdl_attr_definition
class InletType(HandleType):
    name = "pir.inlet"
    elements: ArrayAttr[Attribute]


@irdl_attr_definition
class OutletType(HandleType):
    name = "pir.outlet"
    elements: ArrayAttr[Attribute]


@irdl_attr_definition
class ArrayType(ParametrizedAttribute, TypeAttribute):
    """A tensor array: `!pir.array<tensor<?xf32>>`, or `!pir.array<f32>` while it is empty."""

    name = "pir.array"
    element: Attribute


@irdl_attr_definition
class AllocatedType(ParametrizedAttribute, TypeAttribute):
    """A tensor that lives in a place: `!pd_kernel.tensor<2x?xf32, cpu>`."""

    name = "pd_kernel.tensor"
    tensor: Attribute
    place: StringAttr

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> list[Attribute]:
        with parser.in_angle_brackets():
            shape, element = parser.parse_shape()
            parser.parse_punctuation(",")
            place = parser.parse_identifier()
        tensor = UnrankedTensorType(element) if shape is None else TensorType(element, shape)
        return [tensor, StringAttr(place)]

    def print_parameters(self, printer: Printer) -> None:
        printer.print_string(f"{str(self.tensor).removeprefix('tensor')[:-1]}, {self.place.data}>")


# They have no subclasses, and `isinstance` is slow with xDSL's abstract base classes.
_TENSOR_TYPES = frozenset((TensorType, UnrankedTensorType, AllocatedType))


def is_tensor(type_: Attribute) -> bool:
    return type(type_) in _TENSOR_TYPES


def has_foreign_elements(type_: Attribute) -> bool:
    """A tensor that only other dialects' ops take, such as one of `index`."""
    if id(type_) in _metas or not isinstance(type_, TensorType | UnrankedTensorType):
        return False
    return type_.element_type not in DTYPES


def is_none(type_: Attribute) -> bool:
    return type(type_) is NoneType


def is_data(type_: Attribute) -> bool:
    """Whether `meta_of` knows the type: not a handle, nor another dialect's type."""
    return is_tensor(type_) or isinstance(type_, NoneType | ListType | ArrayType)


def is_foreign(type_: Attribute) -> bool:
    """A scalar, or any other type that is neither data nor a handle."""
    return not (is_data(type_) or isinstance(type_, HandleType))


def is_differentiable(type_: Attribute) -> bool:
    """Another dialect's type counts as differentiable, so that no gradient is lost in it unseen."""
    if isinstance(type_, _Holder):
        return any(map(is_differentiable, type_.types))
    if is_none(type_):
        return False
    if isinstance(type_, TensorType | UnrankedTensorType | builtin.VectorType):
        return is_differentiable(type_.element_type)
    if is_data(type_):
        return cast("TensorMeta | ArrayMeta", meta_of(type_)).dtype in dtypes.DIFFERENTIABLE
    return not isinstance(type_, builtin.IntegerType | builtin.IndexType)


# Hashing an xDSL type is slow, so this cache goes by identity, and keeps its keys alive.
_metas: dict[int, tuple[Attribute, Meta]] = {}
_MAX_CACHED = 1 << 16
_MOST_ELEMENTS = 1 << 56
"""So that no size in bytes overflows 64 bits."""


def meta_of(type_: Attribute) -> Meta:
    if (known := _metas.get(id(type_))) is None:
        if len(_metas) > _MAX_CACHED:
            _metas.clear()
        known = _metas[id(type_)] = (type_, _meta_of(type_))
    return known[1]


def tensor_meta(type_: Attribute) -> TensorMeta:
    meta = meta_of(type_)
    if not isinstance(meta, TensorMeta):
        raise VerifyException(f"expected a tensor, not {type_}")
    return meta


def _meta_of(type_: Any) -> Meta:
    if isinstance(type_, TensorType):
        dims = tuple(DYNAMIC if size == DYNAMIC_INDEX else size for size in type_.get_shape())
        if math.prod(size for size in dims if size > 0) > _MOST_ELEMENTS:
            raise VerifyException(f"{type_} is too large for any memory")
        listed = type_.encoding.data if isinstance(type_.encoding, ArrayAttr) else ()
        if symbolic := [each.size for each in reversed(listed) if isinstance(each, SizeAttr)]:
            dims = tuple(symbolic.pop() if size == DYNAMIC else size for size in dims)
        return TensorMeta(dims, _dtype_of(type_.element_type))
    if isinstance(type_, UnrankedTensorType):
        return TensorMeta(None, _dtype_of(type_.element_type))
    if isinstance(type_, AllocatedType):
        return tensor_meta(type_.tensor)
    if isinstance(type_, ListType):
        return [tensor_meta(element) for element in type_.types]
    if isinstance(type_, ArrayType):
        if is_tensor(type_.element):
            return ArrayMeta(tensor_meta(type_.element))
        return ArrayMeta(TensorMeta(None, _dtype_of(type_.element)), written=False)
    if isinstance(type_, NoneType):
        return None
    raise VerifyException(f"expected a tensor, a list, an array or none, not {type_}")


def _dtype_of(element: Attribute) -> DType:
    if element not in DTYPES:
        raise VerifyException(f"tensors cannot hold {element}")
    return DTYPES[element]


def describe_type(type_: Attribute) -> str:
    """For messages and tables: `float32[2, ?]`."""
    return describe(meta_of(type_)) if is_data(type_) else str(type_)


def type_of(meta: Meta) -> Attribute:
    if meta is None:
        return NONE
    return _type_of(tuple(meta) if isinstance(meta, list) else meta)


@lru_cache(maxsize=_MAX_CACHED)
def _type_of(meta: TensorMeta | ArrayMeta | tuple[TensorMeta, ...]) -> Attribute:
    if isinstance(meta, tuple):
        return ListType.of(map(_type_of, meta))
    if isinstance(meta, ArrayMeta):
        return ArrayType(_type_of(meta.element) if meta.written else ELEMENT_TYPES[meta.dtype])
    element = ELEMENT_TYPES[meta.dtype]
    if meta.dims is None:
        return UnrankedTensorType(element)
    dims = [DYNAMIC_INDEX if is_symbolic(n) or n == DYNAMIC else n for n in meta.dims]
    if not (symbolic := [SizeAttr.of(size) for size in meta.dims if is_symbolic(size)]):
        return TensorType(element, dims)
    # The encoding has a formula for each `?`, so a type with other unknown sizes has none.
    is_whole = len(symbolic) == dims.count(DYNAMIC_INDEX)
    return TensorType(element, dims, ArrayAttr(symbolic) if is_whole else NoneAttr())


def fits(given: Attribute, expected: Attribute) -> bool:
    """Whether every value of type `given` is also one of type `expected`."""
    if given is expected:
        return True
    if is_data(given) and is_data(expected) and not has_foreign_elements(given):
        return _fits(meta_of(given), meta_of(expected))
    return given == expected


def _fits(given: Meta, expected: Meta) -> bool:
    if isinstance(given, TensorMeta) and isinstance(expected, TensorMeta):
        if given.dims is None or expected.dims is None:
            return given.dtype == expected.dtype and expected.dims is None
        return (
            given.dtype == expected.dtype
            and len(given.dims) == len(expected.dims)
            and all(want in (DYNAMIC, size) for size, want in zip(given.dims, expected.dims))
        )
    if isinstance(given, ArrayMeta) and isinstance(expected, ArrayMeta):
        return not given.written or (expected.written and _fits(given.element, expected.element))
    if isinstance(given, list) and isinstance(expected, list):
        return len(given) == len(expected) and all(map(_fits, given, expected))
    return given is None and expected is None


def set_type(value: SSAValue, type_: Attribute) -> None:
    """Retype in place. xDSL's way makes a new value, which would void every map of values."""
    value._type = type_
