"""Rewrites ops into the forms that Paddle's kernels take.

Paddle's Python functions tidy their arguments first, so its kernels take less than ours. Given
more, some fail and some compute garbage.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from xdsl.dialects.builtin import ModuleOp

from xdsl_pir.dialects import pd_op
from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.pd_op.generated import EinsumOp
from xdsl_pir.dialects.walking import discard
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import NotStaticError
from xdsl_pir.ops.generated import api
from xdsl_pir.ops.registry import lookup
from xdsl_pir.passes.decompose import decompose_ops

Arguments = dict[str, Any]
Form = tuple[str, Arguments] | None
"""Another op with its args, or None if the op may stay."""


def _axis_from_the_front(name: str, args: Arguments) -> Form:
    axis, tensor = args["axis"], next(iter(args.values()))
    if isinstance(axis, Symbol) or axis >= 0:
        return None
    return name, args | {"axis": axis + tensor.ndim}


def _full(name: str, args: Arguments) -> Form:
    """It takes only constants."""
    value, shape, dtype = args["value"], args["shape"], args["dtype"]
    value = value if isinstance(value, Symbol) else api.full((), value, dtype)
    return "full_with_tensor", {"value": value, "shape": shape, "dtype": dtype}


def _rnn(name: str, args: Arguments) -> Form:
    """It insists on a scratch input."""
    if args["dropout_state_in"] is not None:
        return None
    return name, args | {"dropout_state_in": api.full((), 0, dtypes.uint8)}


def _unstack(name: str, args: Arguments) -> Form:
    return None if args["num"] else (name, args | {"num": args["x"].extent(args["axis"])})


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
    "pool2d": _pool,
    "pool3d": _pool,
    "rnn": _rnn,
    "unstack": _unstack,
}


def _is_hard_einsum(op: pd_op.TableOp) -> bool:
    """It takes at most two operands, and crashes without an arrow."""
    return isinstance(op, EinsumOp) and ("->" not in op.equation or op.equation.count(",") > 1)


def use_paddles_forms(module: ModuleOp) -> None:
    decompose_ops(module, _is_hard_einsum)
    for op in [op for op in module.walk() if isinstance(op, pd_op.TableOp) and op.operands]:
        if (rewrite := _FORMS.get(name := op.definition.name)) is None:
            continue
        emitter, names = Emitter.ahead_of(op), [arg.name for arg in op.definition.spec.args]
        with suppress(NotStaticError), emitter.tracing():
            if form := rewrite(name, dict(zip(names, emitter.arguments_of(op)))):
                args = [form[1][arg.name] for arg in lookup(form[0]).spec.args]
                has_same_results = len(lookup(form[0]).spec.outputs) == len(op.results)
                new = emitter.call(form[0], args, op.result_types if has_same_results else None)
                new.attributes.update(op.attributes if has_same_results else {})
                for old, result in zip(op.results, new.results):
                    old.replace_all_uses_with(result)
                discard(op)
