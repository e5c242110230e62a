"""Chooses the dialects that a backward is written in: MLIR's, unless the program needs ours."""

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.calls import ops_reached_from
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.types import is_differentiable, is_foreign
from xdsl_pir.dialects.verification import is_ours

from .emitter import BackwardEmitter

_COMPUTING = ("arith.", "math.", "scf.", "tensor.", "linalg.")
_OUR_TENSOR_OPS = (
    pd_op.TableOp | pir.IfOp | pir.WhileOp | pir.IsNoneOp | pir.CombineOp | pir.SplitOp
)


def backward_emitter(emitter: Emitter) -> BackwardEmitter:
    """MLIR's dialects take long to import, so their rules are loaded only where they may apply."""
    ops = list(ops_reached_from(emitter.block))
    values = (*emitter.block.args, *(result for op in ops for result in op.results))
    has_scalars = any(is_differentiable(x.type) and is_foreign(x.type) for x in values)
    if not has_scalars and all(map(is_ours, ops)):
        return BackwardEmitter.like(emitter)
    from .upstream.emitter import ScfEmitter

    is_upstream = has_scalars or any(op.operands and op.name.startswith(_COMPUTING) for op in ops)
    needs_ours = any(isinstance(op, _OUR_TENSOR_OPS) for op in ops)
    return (ScfEmitter if is_upstream and not needs_ours else BackwardEmitter).like(emitter)
