"""Which ops have generated code, and what part each can play in a kernel."""

from enum import Enum, auto
from math import prod

from xdsl.ir import Attribute, Operation, SSAValue

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.types import ListType, is_tensor, tensor_meta
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.lib.windows import Slide, slides
from xdsl_pir.ops.meta import Shape


class Kind(Enum):
    CONSTANT = auto()
    """One number, everywhere."""
    VIEW = auto()
    """Other strides over the same memory."""
    ELEMENTWISE = auto()
    REDUCTION = auto()
    """Keeps its axes, which are the first few or the last few."""
    ANCHOR = auto()
    """Has a loop nest of its own, in which elementwise ops can follow it."""
    SOLITARY = auto()
    """Is a kernel by itself."""


FLOATS = (dtypes.float32, dtypes.float64)
_DTYPES = frozenset((dtypes.bool_, *dtypes.INTEGERS, *FLOATS))

# fmt: off
BY_C_LIBRARY = (
    "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "elementwise_pow", "erf",
)
_ON_FLOATS = (
    "exp", "expm1", "log", "log1p", "tanh", "sqrt", "floor", "ceil", "trunc", "round", "copysign",
    *BY_C_LIBRARY,
)
_ON_ANY_DTYPE = (
    "assign", "cast", "where", "add", "subtract", "multiply", "divide", "floor_divide", "remainder",
    "maximum", "minimum", "abs", "sign", "equal", "not_equal", "less_than", "less_equal",
    "greater_than", "greater_equal", "bitwise_and", "bitwise_or", "bitwise_xor", "bitwise_not",
    "bitwise_left_shift", "bitwise_right_shift", "checked_index",
)
_VIEWS = ("reshape", "transpose", "expand", "slice", "strided_slice", "flip")
_WINDOWED = (
    "convolution", "convolution_filter_adjoint", "max_pool", "max_pool_index", "average_pool",
    "fold",
)
_GATHERS = ("index_select", "take_along_axis")
# fmt: on

READS_STRIDES = ("matmul", "concat", "put_along_axis", *_GATHERS)
"""Other anchors need contiguous operands."""
_LONGEST_WINDOW = 16

_MOST_LIBRARY_CALLS = 1024
"""The C library takes one number at a time, so on more than this numpy is faster."""

KINDS = {
    "full": Kind.CONSTANT,
    **dict.fromkeys(_VIEWS, Kind.VIEW),
    **dict.fromkeys((*_ON_ANY_DTYPE, *_ON_FLOATS), Kind.ELEMENTWISE),
    **dict.fromkeys(("sum", "max", "min"), Kind.REDUCTION),
    **dict.fromkeys(("matmul", *_WINDOWED, *_GATHERS), Kind.ANCHOR),
    **dict.fromkeys(("concat", "put_along_axis"), Kind.SOLITARY),
}


def is_approximated(name: str, dtype: dtypes.DType) -> bool:
    """Whether the function has vector code of our own."""
    on_both = name in ("exp", "expm1", "log", "log1p", "tanh")
    return on_both or (name in ("erf", "sin", "cos", "elementwise_pow") and dtype == dtypes.float32)


def name_of(op: Operation) -> str:
    return op.name.removeprefix("pd_op.")


def shape_of(value: SSAValue) -> Shape:
    return tensor_meta(value.type).shape


def dtype_of(value: SSAValue) -> dtypes.DType:
    return tensor_meta(value.type).dtype


def size_of(value: SSAValue) -> int:
    return prod(shape_of(value))


def bytes_of(value: SSAValue) -> int:
    return size_of(value) * dtype_of(value).itemsize


def is_native_tensor(type_: Attribute) -> bool:
    """Of a known shape, not empty, and of a dtype that the processor has."""
    if not is_tensor(type_):
        return False
    meta = tensor_meta(type_)
    return meta.is_static and meta.dtype in _DTYPES and 0 not in meta.shape


def tensors_of(op: Operation) -> list[SSAValue]:
    """The operands, with the items of a list in its place."""
    found: list[SSAValue] = []
    for value in op.operands:
        is_list = isinstance(value.type, ListType) and isinstance(value.owner, pir.CombineOp)
        found += value.owner.operands if is_list else (value,)  # type: ignore[union-attr]
    return found


def kind_of(op: Operation | object) -> Kind | None:
    if isinstance(op, pd_op.ConstantOp):
        is_number = is_native_tensor(op.value.type) and size_of(op.value) == 1
        return Kind.CONSTANT if is_number else None
    if not isinstance(op, pd_op.TableOp) or (kind := KINDS.get(name_of(op))) is None:
        return None
    values = (*tensors_of(op), *op.results)
    if len(op.operands) != len(op.definition.spec.inputs):
        return None
    if not all(is_native_tensor(value.type) for value in values):
        return None
    return kind if _has_code(op, kind) else None


def _has_code(op: pd_op.TableOp, kind: Kind) -> bool:
    name, dtype = name_of(op), dtype_of(op.results[0])
    if name in _ON_FLOATS and any(dtype_of(value) not in FLOATS for value in op.operands):
        return False
    if kind is Kind.REDUCTION:
        return dtype == dtype_of(op.operands[0]) and reduction_split(op) is not None
    if kind in (Kind.ANCHOR, Kind.SOLITARY) and name != "concat":
        return _has_loop_nest(op, name)
    if name in BY_C_LIBRARY and not is_approximated(name, dtype):
        return size_of(op.results[0]) <= _MOST_LIBRARY_CALLS
    if name in ("floor_divide", "remainder"):
        return dtype in dtypes.INTEGERS
    return name != "round" or op.argument("decimals") == 0


def _has_loop_nest(op: pd_op.TableOp, name: str) -> bool:
    shapes, types = [*map(shape_of, op.operands)], [*map(dtype_of, op.operands)]
    if name == "matmul":
        return types[0] == types[1] in FLOATS and min(map(len, shapes)) >= 2
    if name in _WINDOWED:
        image = shape_of(op.results[0]) if name == "fold" else shapes[0]
        if len(image) != 4 or types[0] not in FLOATS or "adaptive" in op.arguments()[1:]:
            return False
        axes = slides_of(op)
        fits_32_bits = prod(axis.padded_size + 64 * axis.stride for axis in axes) < 2**31
        return fits_32_bits and all(axis.window <= _LONGEST_WINDOW for axis in axes)
    if not shapes[0] or types[1] not in dtypes.INTEGERS:
        return False
    if name == "index_select":
        return len(shapes[1]) == 1
    axis = op.argument("axis") % len(shapes[0])
    if len({(*shape[:axis], *shape[axis + 1 :], len(shape)) for shape in shapes}) > 1:
        return False
    if name == "take_along_axis":
        return True
    adds = op.argument("reduce") == "add" and op.argument("include_self")
    is_last = axis == len(shapes[0]) - 1 and shapes[1] == shapes[2]
    return adds and is_last and types[0] == types[2] in FLOATS


def slides_of(op: pd_op.TableOp) -> list[Slide]:
    """How the op's window moves down and across."""
    name, arguments = name_of(op), op.arguments()
    if name == "fold":
        _, size, window, strides, (top, left, bottom, right), dilations = arguments
        return slides(size, window, strides, (top, bottom, left, right), dilations)
    size = shape_of(op.operands[0])[2:]
    if "pool" in name:
        _, window, strides, paddings, placement, *_ = arguments
        return slides(size, window, strides, paddings, (1, 1), placement)
    window = _filter_shape(op)[2:]
    strides, paddings, dilations, _, same = arguments[-5:]
    return slides(size, window, strides, paddings, dilations, "same" if same else "floor")


def is_depthwise(convolution: pd_op.TableOp) -> bool:
    """Many filters on a single channel are better off as a product."""
    filters, channels = _filter_shape(convolution)[:2]
    return channels == 1 and filters <= 4 * convolution.argument("groups")


def _filter_shape(op: pd_op.TableOp) -> Shape:
    return shape_of(op.operands[1] if name_of(op) == "convolution" else op.results[0])


def reduction_split(op: Operation) -> tuple[int, bool] | None:
    """See the operand as a matrix: the number of its rows, and whether each row is reduced."""
    source, result = shape_of(op.operands[0]), shape_of(op.results[0])
    if len(source) != len(result) or source == result:
        return None
    for split in range(len(source)):
        if result == source[:split] + (1,) * (len(source) - split):
            return prod(source[:split]), True
        if result == (1,) * split + source[split:]:
            return prod(source[:split]), False
    return None
