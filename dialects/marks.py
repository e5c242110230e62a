"""The attributes that any op may carry."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum

from xdsl.dialects.builtin import ArrayAttr, IntegerAttr, StringAttr, UnitAttr, i1
from xdsl.ir import Attribute, Operation, OpResult, SSAValue

from .signature import RETYPES, Declares

STOP_GRADIENT = "stop_gradient"
"""On its own it covers every result; `stop_gradient = [1, 2]` lists some."""

ROLE = "role"

DEFAULTS_TO_ONES = "defaults_to_ones"
"""On an input that need not be fed. Its dynamic dimensions then have size 1."""

ABSENT = "absent"
"""On zeros that a branch of a pylayer's backward yields in place of None, which it cannot yield."""

FIXED = "fixed"
"""On an input that is the same read-only array in run after run. A back end sets it anew."""

SAVED = "saved"
"""On an output that a forward hands to its backward."""

TRANSIENT = "transient"
"""On a parameter that is zeros until it is set, and that Paddle's weights file does not hold."""

RECOMPUTED = "recomputed"
"""Ops in a row with the same number are computed again by the backward, and save nothing."""

LEGALIZED = "pir.legalized"
"""On a module whose ops were replaced by formulas with their values, but not their gradients."""

CHECKPOINTS = "checkpoints"
"""On a `pir.while`: its reverse keeps so many states, and computes the others again."""


class Role(StrEnum):
    FORWARD = "forward"
    BACKWARD = "backward"
    OPTIMIZE = "optimize"


_ROLES = {role: StringAttr(role.value) for role in Role}
_UNMARKED = ("linalg.", "tensor.reshape", "tensor.concat", "tensor.pad")
"""xDSL prints their attributes where MLIR does not read them. Their operands tell their role."""

_FLAGS: dict[str, tuple[str, ...]] = {
    DEFAULTS_TO_ONES: ("input", "parameter"),
    TRANSIENT: ("parameter", "input"),
    SAVED: ("output",),
    RETYPES: ("update",),
    ABSENT: (),
}
"""The marks without a value, and the kinds of declaration on which each is read."""


def fault_in_marks(op: Operation) -> str | None:
    """Why a mark of the op would be ignored or misread, if one would."""
    for name, mark in op.attributes.items():
        if name == ROLE:
            if not (isinstance(mark, StringAttr) and mark.data in _ROLES):
                return f"the role is {mark}, but must be one of: {', '.join(Role)}"
        elif name == STOP_GRADIENT:
            if cause := _fault_in_stops(op, mark):
                return cause
        elif name == CHECKPOINTS and op.name == "pir.while":
            if not (isinstance(mark, IntegerAttr) and mark.value.data >= 1):
                return f"'{name}' must be a positive integer, not {mark}"
        elif name in _FLAGS:
            if not (isinstance(mark, UnitAttr) or mark == IntegerAttr.from_bool(True)):
                return f"'{name}' takes no value: it holds wherever it is written"
            declares, kinds = op.get_trait(Declares), _FLAGS[name]
            if kinds and (declares is None or declares.kind not in kinds):
                return f"'{name}' means nothing here: it marks {kinds[0]}s"
    return None


def _fault_in_stops(op: Operation, mark: Attribute) -> str | None:
    if isinstance(mark, UnitAttr) or (isinstance(mark, IntegerAttr) and mark.type == i1):
        return None
    if not isinstance(mark, ArrayAttr) or not all(
        isinstance(index, IntegerAttr) and index.type != i1 for index in mark.data
    ):
        return f"'{STOP_GRADIENT}' stands alone or lists results by index, but is {mark}"
    # In files of earlier releases, `prune` took results from these ops and left the list as it was.
    may_be_stale = bool(op.regions) or op.name == "pir.tuple_pop"
    for index in (each.value.data for each in mark.data):
        if index < 0 or (index >= len(op.results) and not may_be_stale):
            return f"'{STOP_GRADIENT}' lists result {index}, which the op does not have"
    return None


def role_of(op: Operation) -> Role:
    """An op without the mark belongs to the forward."""
    mark = op.attributes.get(ROLE)
    return Role(mark.data) if isinstance(mark, StringAttr) and mark.data in _ROLES else Role.FORWARD


def set_role(op: Operation, role: Role) -> None:
    if role == Role.FORWARD:
        op.attributes.pop(ROLE, None)
    elif op.name == "linalg.generic" or not op.name.startswith(_UNMARKED):
        op.attributes[ROLE] = _ROLES[role]


def stops_gradient(value: SSAValue) -> bool:
    if not isinstance(value, OpResult) or (mark := value.op.attributes.get(STOP_GRADIENT)) is None:
        return False
    if isinstance(mark, ArrayAttr):
        return any(isinstance(i, IntegerAttr) and i.value.data == value.index for i in mark.data)
    return not isinstance(mark, IntegerAttr) or bool(mark.value.data)


def set_stop_gradient(op: Operation, indices: Iterable[int]) -> None:
    stopped = sorted(indices)
    if not stopped:
        op.attributes.pop(STOP_GRADIENT, None)
    elif len(stopped) == len(op.results):
        op.attributes[STOP_GRADIENT] = UnitAttr()
    else:
        op.attributes[STOP_GRADIENT] = ArrayAttr(IntegerAttr(index, 64) for index in stopped)


@contextmanager
def gradients_stopped(values: Collection[OpResult]) -> Iterator[None]:
    """For one differentiation: a later one, of its result, passes through these values again."""
    before = {value.op: dict(value.op.attributes) for value in values}
    for op in before:
        set_stop_gradient(op, [r.index for r in op.results if r in values or stops_gradient(r)])
    try:
        yield
    finally:
        for op, attributes in before.items():
            op.attributes = attributes
