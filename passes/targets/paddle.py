"""The forms that Paddle's kernels take.

Paddle's Python functions tidy their arguments first, so its kernels take less than ours. Given
more, some fail and some compute garbage.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from xdsl_pir.dialects import pd_op
from xdsl_pir.dialects.pd_op.generated import EinsumOp
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.families.solving import cofactors_by_inverse
from xdsl_pir.ops.generated import api
from xdsl_pir.ops.lib.sizes import is_static
from xdsl_pir.ops.registry import all_ops, lookup
from xdsl_pir.ops.spec import OpSpec
from xdsl_pir.ops.value import Value, apply

from ..lowering.target import Target
from . import paddle_windows

Arguments = dict[str, Any]
Form = tuple[str, Arguments] | None
"""Another op with its args, or None if the op may stay."""


def _axis_from_the_front(name: str, args: Arguments) -> Form:
    axis, tensor = args["axis"], next(iter(args.values()))
    if isinstance(axis, Value) or axis >= 0:
        return None
    return name, args | {"axis": axis + tensor.ndim}


def _full(name: str, args: Arguments) -> Form:
    """It takes only constants."""
    value, shape, dtype = args["value"], args["shape"], args["dtype"]
    if is_static(value, shape):
        return None
    value = value if isinstance(value, Value) else api.full((), value, dtype)
    return "full_with_tensor", {"value": value, "shape": shape, "dtype": dtype}


def _hollow(name: str, args: Arguments) -> Form:
    """It has no tensor without data."""
    return "full_like", {"x": args["x"], "value": 0, "dtype": None, "place": "cpu"}


def _rnn(name: str, args: Arguments) -> Form:
    """It insists on a scratch input."""
    if args["dropout_state_in"] is not None:
        return None
    return name, args | {"dropout_state_in": api.full((), 0, dtypes.uint8)}


def _unstack(name: str, args: Arguments) -> Form:
    size = None if args["num"] else args["x"].extent(args["axis"])
    return (name, args | {"num": size}) if isinstance(size, int) and size else None


def _expand_as(name: str, args: Arguments) -> Form:
    """It reads only `target_shape`."""
    return None if args["y"] is None else ("expand", {"x": args["x"], "shape": args["y"].extents()})


def _broadcast_first(name: str, args: Arguments) -> Form:
    if len({value.meta.dims for value in args.values()}) == 1:
        return None
    first, *others = (api.full_like(value, 0, dtypes.int32) for value in args.values())
    shape = sum(others, first).extents()
    return name, {key: api.expand(value, shape) for key, value in args.items()}


def _pool(name: str, args: Arguments) -> Form:
    """Its adaptive maximum is right only in the op that also gives the positions."""
    if not args["adaptive"] or args["pooling_type"] != "max" or args["data_format"][1] != "C":
        return None
    keys = ("x", "kernel_size", "strides", "paddings", "global_pooling", "adaptive", "ceil_mode")
    return f"max_{name}_with_index", {key: args[key] for key in keys}


_FORMS: dict[str, Callable[[str, Arguments], Form]] = {
    **dict.fromkeys(
        ("split", "split_with_num", "take_along_axis", "put_along_axis"), _axis_from_the_front
    ),
    **dict.fromkeys(("atan2", "where"), _broadcast_first),
    "expand_as": _expand_as,
    "full": _full,
    "hollow": _hollow,
    "pool2d": _pool,
    "pool3d": _pool,
    "rnn": _rnn,
    "unstack": _unstack,
}


def _override(name: str, out: Any, *args: Any) -> Any:
    spec = lookup(name).spec
    if (form := _FORMS[name](name, dict(zip(spec.position, args)))) is None:
        return None
    other = lookup(form[0]).spec
    results = apply(other.name, *(form[1][key] for key in other.position))
    return results if len(other.outputs) == len(spec.outputs) else results[0]


def is_in_paddle(spec: OpSpec) -> bool:
    """The writer leaves `random_advance` out, with the keys."""
    return not ("own" in spec.traits or "." in spec.name) or spec.name == "random_advance"


def _is_legal(op: pd_op.TableOp) -> bool:
    """Its einsum takes at most two operands, and crashes without an arrow."""
    is_hard = isinstance(op, EinsumOp) and ("->" not in op.equation or op.equation.count(",") > 1)
    return is_in_paddle(op.definition.spec) and not is_hard


TARGET = Target(
    "Paddle",
    overrides={
        **{name: partial(_override, name) for name in _FORMS},
        **paddle_windows.OVERRIDES,
        "cofactors": lambda out, x: cofactors_by_inverse(x),
    },
    # The other primitives give their attributes meanings that Paddle's kernels do not share.
    primitives=dict.fromkeys(
        name
        for name, each in all_ops().items()
        if "elementwise" in each.spec.traits and is_in_paddle(each.spec)
    ),
    is_legal=_is_legal,
    is_static=False,
    has_complex=True,
)
