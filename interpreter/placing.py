"""Makes the `Placement` of a module."""

from collections.abc import Callable, Iterator

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.interfaces import is_control_flow
from xdsl_pir.dialects.locations import label_of, place_of
from xdsl_pir.dialects.pd_op.boundary import ExternalOp
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.dialects.pir.pylayer import ops_that_run
from xdsl_pir.passes.native.tensors import has_entry_trait, name_of

from .placement import PlacedOp, Placement


def working_ops(module: ModuleOp) -> Iterator[Operation]:
    """Those that compute or branch, and not those that only name or pass on values."""
    for op in ops_that_run(module.body.block):
        is_constant = not op.operands and (has_entry_trait(op, "literal") or name_of(op) == "full")
        computes = isinstance(op, OpCall | ExternalOp | pir.HostCallOp)
        if (computes or is_control_flow(op)) and not is_constant:
            yield op


def place_ops(module: ModuleOp, decide: Callable[[Operation], tuple[str, str]]) -> Placement:
    """`decide` gives an op's back end, and the reason."""
    return Placement(
        PlacedOp(label_of(op), place_of(op), *decide(op)) for op in working_ops(module)
    )


def place_all(
    module: ModuleOp, backend: str, reason: str = "this back end was chosen"
) -> Placement:
    return place_ops(module, lambda _: (backend, reason))
