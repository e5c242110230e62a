"""A host call has no gradient of its own: that is the job of a pylayer around it."""

from xdsl_pir.dialects import pir
from xdsl_pir.ops.errors import OpError

from ..sweep import Sweep, reverses


@reverses(pir.HostCallOp)
def _host_call(sweep: Sweep, op: pir.HostCallOp) -> None:
    if op in sweep.reversal.active:
        raise OpError(
            "autodiff cannot see into Python code; for a higher order, "
            "let the backward apply a PyLayer that has a backward of its own"
        )
