"""Where each op of a program runs, and why."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.interfaces import is_control_flow
from xdsl_pir.dialects.locations import label_of, place_of
from xdsl_pir.dialects.pd_op.boundary import ExternalOp
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.dialects.pir.pylayer import ops_that_run
from xdsl_pir.passes.native.tensors import has_entry_trait, name_of

_MOST_LISTED_PLACES = 3


class CompilerWarning(RuntimeWarning):
    """The native back end failed on a program that numpy could run. The results are right."""


class PlacedOp(NamedTuple):
    op: str
    location: str | None
    """The file and line that it came from."""
    backend: str
    reason: str


class Placement(tuple[PlacedOp, ...]):
    """Each distinct `PlacedOp` once. It prints as a table."""

    def __new__(cls, ops: Iterable[PlacedOp] = ()) -> "Placement":
        return super().__new__(cls, dict.fromkeys(ops))

    def __str__(self) -> str:
        places: dict[tuple[str, str, str], list[str]] = {}
        for op, location, backend, reason in self:
            places.setdefault((backend, op, reason), []).extend([location] if location else [])
        rows = [("back end", "op", "why", "at")]
        for key, found in sorted(places.items()):
            more = len(found) - _MOST_LISTED_PLACES
            listed = ", ".join(found[:_MOST_LISTED_PLACES]) + (f" and {more} more" * (more > 0))
            rows.append((*key, listed))
        widths = [max(map(len, column)) for column in zip(*rows)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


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
