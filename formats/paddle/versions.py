"""What differs between the versions of Paddle's JSON. A release of Paddle reads its own and older
ones, but an attribute of another width than its version has can crash it."""

from dataclasses import replace

from xdsl.dialects.builtin import IntegerAttr, ModuleOp

from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.spec import Arg, OpSpec

NEWEST_VERSION = 4

_MARK = "pir.paddle_json_version"
_NARROWER = {"int64_t": "int", "int64_t[]": "int[]", "double": "float", "double[]": "float[]"}
_WIDENED_IN = {
    **dict.fromkeys(("pool2d.strides", "pool2d.paddings", "expand_as.target_shape"), 2),
    **dict.fromkeys(("lp_pool2d.strides", "lp_pool2d.paddings"), 2),
    **dict.fromkeys(("pool3d.kernel_size", "pool3d.strides", "pool3d.paddings"), 2),
    "kthvalue.k": 3,
    **dict.fromkeys(("leaky_relu.negative_slope", "softplus.beta", "softplus.threshold"), 4),
    **dict.fromkeys(("logit.eps", "pad3d.pad_value", "group_norm.epsilon"), 4),
    "top_p_sampling.seed": 4,
    **{f"{kind}_interp.scale": 4 for kind in "nearest linear bilinear bicubic trilinear".split()},  # noqa: SIM905
}
"""The attributes that have 32 bits in earlier versions."""
_ADDED_IN: dict[str, int] = dict.fromkeys(
    ("repeat_interleave.output_size", "repeat_interleave_with_tensor_index.output_size"), 3
)
"""Attributes that only repeat what the others say, and so can be left out."""
_COMPOSITES_ADDED_IN = {"masked_fill": 3}


def mark_version(module: ModuleOp, version: int) -> None:
    """Saves of this program, and of those made from it, will keep this version."""
    if not (type(version) is int and 1 <= version <= NEWEST_VERSION):
        raise PirError(f"Paddle's JSON has the versions 1 to {NEWEST_VERSION}, not {version!r}")
    module.attributes.pop(_MARK, None)
    if version < NEWEST_VERSION:
        module.attributes[_MARK] = IntegerAttr(version, 64)


def version_of(module: ModuleOp) -> int:
    mark = module.attributes.get(_MARK, IntegerAttr(NEWEST_VERSION, 64))
    if not (isinstance(mark, IntegerAttr) and 1 <= mark.value.data <= NEWEST_VERSION):
        raise PirError(f"{_MARK} must be from 1 to {NEWEST_VERSION}, not {mark}")
    return mark.value.data


def as_of(version: int, spec: OpSpec, arg: Arg) -> Arg | None:
    """The attribute as that version declares it, or None if it lacks it."""
    key = f"{spec.name.removesuffix('_grad')}.{arg.name}"
    if _ADDED_IN.get(key, 0) > version:
        return None
    return replace(arg, type=_NARROWER[arg.type]) if _WIDENED_IN.get(key, 0) > version else arg


def has_op(version: int, spec: OpSpec) -> bool:
    return _COMPOSITES_ADDED_IN.get(spec.name.removesuffix("_grad"), 0) <= version
