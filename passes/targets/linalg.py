"""What `convert-pir-to-linalg` converts."""

from functools import partial

from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import at_least, at_most, select
from xdsl_pir.ops.lib.primitives import COMBINERS, integer, padded, scattered, take
from xdsl_pir.ops.lib.windows import Sliding
from xdsl_pir.ops.lowering import Values, literal, loop
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.registry import with_named_args
from xdsl_pir.ops.value import Value, apply

from ..linalg import scalars
from ..lowering.evaluator import as_is
from ..lowering.target import Target


def _elementwise(name: str, out: TensorMeta, *args: object) -> Value | None:
    dtype = [x.dtype for x in args if isinstance(x, Value)][-1]
    return as_is(name, out, *args) if scalars.has_op(name, dtype) else None


def _inside(index: Value, size: int) -> Value:
    """Nothing checks an index later, and a bad one must not reach beyond the buffer."""
    return at_most(at_least(index, 0), size - 1)


def _take(out: TensorMeta, x: Value, index: Value, axis: int) -> Value:
    return as_is("take_slices", out, x, _inside(index, x.dims[axis]), axis)


def _scatter(out: TensorMeta, x: Value, index: Value, rows: Value, combine: str) -> Value:
    """A loop that replaces one row at a time."""
    if combine == "assign" and index.dims == (1,):
        return as_is("scatter_rows", out, x, _inside(index, x.dims[0]), rows, combine)

    def merge(i: Value, x: Value) -> tuple[Value, Values]:
        place, row = (take(each, op.reshape(i, (1,)), 0) for each in (index, rows))
        row = row if combine == "assign" else apply(combine, take(x, place, 0), row)
        return i + 1 < rows.dims[0], (i + 1, scattered(x, place, row, "assign"))

    return loop(literal(True), (integer(0), x), merge)[1]


def _convolution(out: TensorMeta, x: Value, filter: Value, how: Sliding) -> Value:
    x = padded(x, how.paddings[::2], how.paddings[1::2])
    return as_is("convolution", out, x, filter, *how.unpadded())


def _remainder(out: TensorMeta, x: Value, y: Value) -> Value:
    """C's fmod, for xDSL has no `arith.remf`. Each step takes off y times a power of 2, exactly."""
    rest, size = op.abs(x) + op.full_like(y, 0), op.abs(y) + op.full_like(x, 0)
    is_defined = op.isfinite(rest) & (size > 0)
    rest = select(is_defined, rest, 0)

    def doubled(part: Value) -> tuple[Value, Values]:
        grows = is_defined & (part * 2 <= rest)
        return op.any(grows), (op.where(grows, part * 2, part),)

    def halved(rest: Value, part: Value) -> tuple[Value, Values]:
        rest = op.where(is_defined & (rest >= part), rest - part, rest)
        return op.any(is_defined & (rest >= size)), (rest, op.maximum(part / 2, size))

    (part,) = loop(op.any(is_defined), (size,), doubled)
    rest, _ = loop(op.any(is_defined), (rest, part), halved)
    return select(is_defined, op.copysign(rest, x), float("nan"))


_AS_THEY_ARE = ("cast", "reshape", "expand", "transpose", "concat", "strided_slice", "pad")

TARGET = Target(
    "linalg",
    primitives={
        **dict.fromkeys((*_AS_THEY_ARE, "matmul", *COMBINERS)),
        **{name: partial(_elementwise, name) for name in scalars.OPS},
        "fmod": _remainder,
        "take_slices": _take,
        "scatter_rows": _scatter,
        "convolution": with_named_args("convolution", _convolution, leading=1),
    },
    has_foreign=True,
)
