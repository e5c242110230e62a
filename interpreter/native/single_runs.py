"""Guesses whether one run repays compiling. If not, the compiler is never even imported."""

from math import prod

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block

from xdsl_pir.dialects import pd_op
from xdsl_pir.dialects.interfaces import is_loop
from xdsl_pir.dialects.types import is_tensor, tensor_meta
from xdsl_pir.dialects.walking import blocks_of
from xdsl_pir.ops.errors import PirError

from ..placing import place_all
from .input_shapes import set_shapes
from .variant import Shapes, Variant

_SECONDS_SAVED_PER_OP, _SECONDS_SAVED_PER_ELEMENT = 2e-6, 1e-9
_ASSUMED_TRIPS = 100


def left_to_numpy(module: ModuleOp, shapes: Shapes, seconds_to_compile: float) -> Variant | None:
    """None if it is worth compiling. Takes the module over."""
    try:
        set_shapes(module, shapes)
    except PirError:
        return None  # The compiler reports it.
    if _seconds_saved(module.body.block) >= seconds_to_compile:
        return None
    return Variant(None, [*place_all(module, "numpy", "one run would not repay compiling")])


def _seconds_saved(block: Block) -> float:
    """A guess at how much sooner one run ends if it is compiled."""
    seconds = 0.0
    for op in block.ops:
        trips = _ASSUMED_TRIPS if is_loop(op) else 1
        seconds += trips * sum(map(_seconds_saved, blocks_of(op)))
        if isinstance(op, pd_op.TableOp):
            metas = [tensor_meta(type_) for type_ in op.result_types if is_tensor(type_)]
            elements = sum(prod(meta.shape) for meta in metas if meta.is_static)
            seconds += _SECONDS_SAVED_PER_OP + elements * _SECONDS_SAVED_PER_ELEMENT
    return seconds
