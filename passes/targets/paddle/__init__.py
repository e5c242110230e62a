"""What Paddle's programs may hold: its ops, in the `forms` and dtypes that its kernels take."""

from functools import partial
from typing import Any

from xdsl_pir.dialects import pd_op
from xdsl_pir.dialects.types import is_tensor, meta_of, tensor_meta
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.families.solving import cofactors_by_inverse, cofactors_tangent_by_inverse
from xdsl_pir.ops.families.spectra import matrix_exp_lowering
from xdsl_pir.ops.generated import api
from xdsl_pir.ops.inference import kernel_dtype
from xdsl_pir.ops.lib.windows import paired_paddings
from xdsl_pir.ops.registry import OpDef, all_ops
from xdsl_pir.ops.spec import OpSpec

from ...lowering.target import Target
from . import windows
from .forms import FORMS, POOLINGS, Call
from .kernel_dtypes import in_other_dtype, lacks_kernel


def is_in_paddle(spec: OpSpec) -> bool:
    """The writer leaves `random_advance` out, with the keys."""
    return not ("own" in spec.traits or "." in spec.name) or spec.name == "random_advance"


def _override(op: OpDef, out: Any, *args: Any) -> Any:
    call = Call(op.name, dict(zip(op.spec.position, args)), out)
    for rule in FORMS.get(op.name, ()):
        if (results := rule(call)) is not None:
            return results
    return in_other_dtype(op, out if isinstance(out, tuple) else (out,), args)


def is_legal(op: pd_op.TableOp) -> bool:
    """Those that are not give way to their composite definitions."""
    first = (
        tensor_meta(op.operands[0].type) if op.operands and is_tensor(op.operands[0].type) else None
    )
    match op.definition.name:
        case "einsum":  # It crashes without an arrow, and fails on a diagonal.
            inputs, arrow, _ = op.argument("equation").replace("...", "").partition("->")
            terms = inputs.replace(" ", "").split(",")
            return bool(arrow) and len(terms) <= 2 and all(len({*x}) == len(x) for x in terms)
        case "log_loss" if first:
            return first.dtype == dtypes.float32 and (first.dims or ())[1:] == (1,)
        case "maxout" if first:
            return len(first.dims or ()) == 4 and op.argument("axis") in (1, 3, -1)
        case "dequantize_linear":  # In PIR, Paddle runs the kernel of `quantize_linear` for it.
            return False
        case "fake_dequantize_max_abs" if first:
            scale = tensor_meta(op.operands[1].type)
            return first.dtype in dtypes.FLOATS and scale.dtype == first.dtype
        case "dequantize_abs_max" if first:
            scale = tensor_meta(op.operands[1].type)
            return first.dtype in (dtypes.int8, dtypes.int16) and scale.dtype == dtypes.float32
        case "fake_channel_wise_dequantize_max_abs":  # It takes few axes, and no shared scale.
            return False
        case "clip_by_norm" if first:
            return first.dtype != dtypes.float64
        case "flash_attn" | "top_p_sampling" | "sync_batch_norm":  # It has no kernel for the CPU.
            return False
        case "stft":  # It takes the two-sided form for a transform of complex numbers.
            return op.argument("onesided")
        case "fake_quantize_range_abs_max":  # It reads a window that nothing wrote.
            return False
        case "fake_channel_wise_quantize_abs_max":  # So it does its scales, in a test.
            return not op.argument("is_test")
        case "overlap_add" if (
            first and len(first.dims or ()) > 1
        ):  # It leaves no gaps between frames.
            length = first.shape[-2 if op.argument("axis") else 1]
            return not 0 <= length < op.argument("hop_length")
        case "unpool3d":  # It does not work out a size.
            return min(op.argument("output_size"), default=0) > 0
        case name if name != "batch_norm" and "observing" in op.definition.spec.traits:
            # In a test it does not write its statistics.
            is_read = any(result.first_use is not None for result in op.results[1:])
            return not (op.argument("is_test") and is_read)
    return is_in_paddle(op.definition.spec)


def _has_window_in_padding(op: pd_op.TableOp) -> bool:
    given = dict(zip(op.definition.spec.position, op.arguments()))
    window, algorithm = given["kernel_size"], given.get("padding_algorithm", "EXPLICIT")
    if given["global_pooling"] or given["adaptive"] or not isinstance(window, tuple):
        return False
    margins = paired_paddings(given["paddings"], algorithm, len(window))
    return any(max(pair) >= size for size, *pair in zip(window, margins[::2], margins[1::2]))


def why_paddle_fails(op: pd_op.TableOp) -> str | None:
    """For what `legalize` had to leave as it was."""
    name, operands = op.definition.name, [meta_of(type_) for type_ in op.operand_types]
    dtype = kernel_dtype(op.definition, operands, [meta_of(type_) for type_ in op.result_types])
    if lacks_kernel(name, dtype):
        return f"has no kernel for {dtype}"
    if dtype == dtypes.float64 and ("abs_max" in name or name == "quantize_linear"):
        return "quantizes only float32"
    if name == "pow" and dtype in dtypes.INTEGERS and op.argument("y") < 0:
        return "divides by zero for a negative power of the integer 0"
    if name == "logcumsumexp" and op.argument("exclusive"):
        return "gives the least float where this gives -inf"
    if name.endswith("d_with_index") and len(op.argument("paddings")) > len(op.argument("strides")):
        return "takes only one padding an axis here"
    if name in POOLINGS and _has_window_in_padding(op):
        return "may give NaN or the least float for a window that covers only padding"
    if name == "nearest_interp" and len(getattr(operands[0], "dims", None) or ()) == 3:
        return "takes only images and volumes here"
    return None


TARGET = Target(
    "Paddle",
    overrides={
        **{
            name: partial(_override, each)
            for name, each in all_ops().items()
            if name in FORMS or (is_in_paddle(each.spec) and not each.spec.forward)
        },
        **windows.OVERRIDES,
        "cofactors": lambda out, x: cofactors_by_inverse(x),
        "cofactors_tangent": lambda out, x, y: cofactors_tangent_by_inverse(x, y),
        "matrix_exp": partial(matrix_exp_lowering, most_squarings=32),
        "gammainc": lambda out, x, y: 1 - api.gammaincc(x, y),
    },
    # The other primitives give their attributes meanings that Paddle's kernels do not share.
    primitives=dict.fromkeys(
        name
        for name, each in all_ops().items()
        if "elementwise" in each.spec.traits and is_in_paddle(each.spec)
    ),
    is_legal=is_legal,
    is_static=False,
    has_complex=True,
)
