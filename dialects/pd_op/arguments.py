"""Matches what a user gives an op's constructor or setter with the args of its entry."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from xdsl_pir.ops.errors import OpError, did_you_mean
from xdsl_pir.ops.registry import OpDef
from xdsl_pir.ops.spec import REQUIRED, Arg, OpSpec, identifier

from ..pir import NoneOp
from ..types import ArrayType, ListType, is_none, is_tensor
from ..verification import count
from ..walking import home_of
from .literals import decode


def check_operand(arg: Arg, type_: Attribute) -> None:
    if is_none(type_):
        if not arg.optional:
            raise OpError(f"'{arg.name}' needs a tensor, but is None")
    elif arg.type == "TensorArray":
        if not isinstance(type_, ArrayType):
            raise OpError(f"'{arg.name}' must be a tensor array, not {type_}")
    elif isinstance(type_, ListType):
        if arg.type not in ("Tensor[]", "IntArray"):
            raise OpError(f"'{arg.name}' must be a tensor, not {type_}")
    elif arg.type == "Tensor[]" or not is_tensor(type_):
        kind = "a list of tensors" if arg.type == "Tensor[]" else "a tensor"
        raise OpError(f"'{arg.name}' must be {kind}, not {type_}")


@contextmanager
def naming(definition: OpDef) -> Iterator[None]:
    try:
        yield
    except OpError as error:
        raise OpError(f"pd_op.{definition.name}: {error}") from None


def checked_argument(arg: Arg, value: object) -> object:
    """An argument from a user: an operand, an op that gives one, or an attribute's value."""
    if isinstance(value, Operation) and len(value.results) == 1:
        value = value.results[0]
    if isinstance(value, SSAValue):
        if not (arg.is_tensor or arg.may_be_operand):
            raise OpError(f"'{arg.name}' must be of type {arg.type}, and cannot be an operand")
        check_operand(arg, value.type)
        return value
    if arg.is_tensor:
        wanted = "the result of a pir.combine" if arg.type == "Tensor[]" else "an SSA value"
        raise OpError(f"'{arg.name}' must be {wanted}, not {type(value).__name__}")
    return decode(value) if isinstance(value, Attribute) else value


def bind(spec: OpSpec, args: Sequence[object], named: Mapping[str, object]) -> list[object]:
    """A value for each arg of the entry, from a constructor's arguments and the defaults."""
    if len(args) > len(spec.args):
        listed = ", ".join(spec.position)
        raise OpError(f"takes {count(len(spec.args), 'argument')} ({listed}), not {len(args)}")
    given = dict(zip(spec.position, args))
    spellings = {spelled: name for name in spec.position for spelled in (name, identifier(name))}
    for spelled, value in named.items():
        if spelled not in spellings:
            raise OpError(f"there is no argument '{spelled}'{did_you_mean(spelled, spec.position)}")
        if spellings[spelled] in given:
            raise OpError(f"'{spelled}' is given twice")
        given[spellings[spelled]] = value
    values: list[object] = []
    for arg in spec.args:
        value = given.get(arg.name, None if arg.optional else default_of(arg))
        if value is REQUIRED:
            raise OpError(f"'{arg.name}' is missing")
        values.append(None if arg.optional and value is None else checked_argument(arg, value))
    return values


def default_of(arg: Arg) -> object:
    return "cpu" if arg.type == "Place" else arg.default


def none_beside(values: Sequence[object]) -> SSAValue:
    """A `pir.none` that is in scope wherever these operands are."""
    none = NoneOp()
    if none.parent is None:  # Or else an implicit builder has inserted it.
        homes = (home_of(value) for value in values if isinstance(value, SSAValue))
        if (block := next(filter(None, homes), None)) is None:
            raise OpError("no operand is in a block, so give a pir.none for each absent input")
        Rewriter.insert_op(none, InsertPoint.at_start(block))
    return none.value
