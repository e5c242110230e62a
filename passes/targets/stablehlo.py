"""What StableHLO has. `formats/stablehlo.py` prints each of these forms as one op, or a few."""

from functools import partial
from math import prod

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.families.pooling import pooling_axes
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import along, at_least
from xdsl_pir.ops.lib.primitives import COMBINERS, padded, scattered, take
from xdsl_pir.ops.lib.sizes import positions
from xdsl_pir.ops.lib.windows import Pooling, Sliding
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.registry import with_named_args
from xdsl_pir.ops.value import Value

from ..lowering.evaluator import as_is
from ..lowering.target import Target, renamed

ELEMENTWISE = renamed(
    "add subtract multiply divide fmod:remainder elementwise_pow:power maximum minimum atan2 abs "
    "sign exp:exponential expm1:exponential_minus_one log log1p:log_plus_one sqrt sin:sine "
    "cos:cosine tan tanh floor ceil round:round_nearest_even bitwise_and:and bitwise_or:or "
    "bitwise_xor:xor bitwise_not:not bitwise_left_shift:shift_left "
    "bitwise_right_shift:shift_right_logical cast:convert where:select real imag complex"
)
COMPARISONS = renamed(
    "equal:EQ not_equal:NE less_than:LT less_equal:LE greater_than:GT greater_equal:GE"
)


def _without_broadcasting(name: str, out: TensorMeta, *args: object) -> Value:
    return as_is(name, out, *(op.expand(x, out.shape) if isinstance(x, Value) else x for x in args))


def _matmul(out: TensorMeta, x: Value, y: Value, turn_x: bool, turn_y: bool) -> Value:
    """The batch axes are those of both, or of x alone."""
    if y.ndim > 2:
        x, y = (op.expand(each, (*out.shape[:-2], *each.dims[-2:])) for each in (x, y))
    return as_is("matmul", out, x, y, turn_x, turn_y)


def _scatter(out: TensorMeta, x: Value, index: Value, rows: Value, combine: str) -> Value:
    if combine != "assign" or index.dims == (1,):
        return as_is("scatter_rows", out, x, index, rows, combine)
    # XLA leaves open which of several writes to one place wins.
    nobody = op.full(x.dims[:1], -1, dtypes.int64)
    last = scattered(nobody, index, positions(rows.dims[0]), "maximum")
    return op.where(along(last >= 0, 0, x.ndim), take(rows, at_least(last, 0), 0), x)


def _max_pool(out: TensorMeta, x: Value, how: Pooling) -> Value | None:
    if how.placement == "adaptive":
        return None
    return as_is("max_pool", out, x, *how._replace(window=[*map(int, how.window)]))


def _average_pool(out: TensorMeta, x: Value, how: Pooling, exclusive: bool) -> Value | None:
    """Only without padding, so that all windows have one area."""
    if how.placement == "adaptive":
        return None
    how = how._replace(window=[*map(int, how.window)])
    axes = how.axes(x.dims[2:])
    after = [axis.padded_size - axis.size - axis.before for axis in axes]
    whole = padded(x, [axis.before for axis in axes], after)
    unpadded = how._replace(paddings=[0] * 2 * len(axes), placement="floor")
    result = as_is("average_pool", out, whole, *unpadded, True)
    if whole is not x:
        result = result * prod(how.window)
        for axis in pooling_axes(x.dims[2:], how, exclusive):
            result = axis.averaged(result)
    return result


def _input_adjoint(out: TensorMeta, y: Value, filter: Value, how: Sliding) -> Value:
    return as_is("convolution_input_adjoint", out, y, filter, out.shape[2:], *how)


_OVERRIDES = {
    "convolution_input_adjoint": _input_adjoint,
    "max_pool": _max_pool,
    "average_pool": _average_pool,
    "flip": partial(as_is, "flip"),
}
_AS_THEY_ARE = (
    *("reshape", "expand", "transpose", "concat", "strided_slice", "pad", "take_slices"),
    *("convolution", "argsort", *COMBINERS),
)

TARGET = Target(
    "StableHLO",
    overrides={name: with_named_args(name, rule, leading=1) for name, rule in _OVERRIDES.items()},
    primitives={
        **dict.fromkeys(_AS_THEY_ARE),
        **{name: partial(_without_broadcasting, name) for name in ELEMENTWISE | COMPARISONS},
        "matmul": _matmul,
        "scatter_rows": _scatter,
    },
    has_complex=True,
)
