"""Builds each block anew in our dialects: scf's regions as ours, and other ops by their rules."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from typing import Any, Self, TypeVar

from xdsl.dialects import arith, builtin, func, scf
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.marks import role_of
from xdsl_pir.dialects.types import DTYPES, HandleType, fits, is_tensor
from xdsl_pir.dialects.verification import is_ours
from xdsl_pir.dialects.walking import blocks_of, terminator_of, used_by
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import NotStaticError, OpError
from xdsl_pir.ops.lib.network import equals
from xdsl_pir.ops.value import Size, Value

from ..building import known_number

_Rule = TypeVar("_Rule", bound=Callable[..., Any])
RULES: dict[str, Callable[[Any, Raiser], Sequence[Value] | Value]] = {}
"""By the op's name. A rule takes the op, and gives what stands for its results."""


def raises(*kinds: type[Operation]) -> Callable[[_Rule], _Rule]:
    def register(rule: _Rule) -> _Rule:
        RULES.update((kind.name, rule) for kind in kinds)
        return rule

    return register


def raised_type(type_: Attribute) -> Attribute:
    """A type that we have no counterpart for stays."""
    if isinstance(type_, HandleType):
        return type(type_).of(map(raised_type, type_.types))
    is_shaped = isinstance(type_, builtin.ContainerType) and (
        is_tensor(type_) or isinstance(type_, builtin.VectorType)
    )
    element = type_.get_element_type() if is_shaped else type_  # type: ignore[attr-defined]
    element = builtin.i64 if isinstance(element, builtin.IndexType) else element
    if element not in DTYPES:
        return type_
    if isinstance(type_, builtin.UnrankedTensorType):
        return builtin.UnrankedTensorType(element)
    return builtin.TensorType(element, type_.get_shape() if is_shaped else ())  # type: ignore[attr-defined]


def dtype_of(value: SSAValue) -> dtypes.DType:
    type_: Any = raised_type(value.type)
    return DTYPES[type_.get_element_type()]


def raise_block(block: Block) -> Block:
    """The block's arguments and ops in our types and dialects. A call and a return stay, and a
    function is left out."""
    new = Block(arg_types=map(raised_type, block.arg_types))
    Raiser(Emitter(new), {}).run(block, new.args, with_terminator=True)
    return new


class Raiser:
    def __init__(self, emitter: Emitter, values: dict[SSAValue, SSAValue]) -> None:
        self.emitter, self.values = emitter, values

    def __getitem__(self, value: SSAValue) -> Symbol:
        return Symbol(self.values[value])

    def all(self, values: Iterable[SSAValue]) -> list[Symbol]:
        return [self[value] for value in values]

    def size(self, size: int | SSAValue) -> Size:
        """A number, if the size is static or a constant."""
        if isinstance(size, int):
            return size
        return self[size] if (number := known_number(size)) is None else int(number)

    def inside(self, block: Block) -> Self:
        inner = copy(self)
        inner.emitter = self.emitter.inside(block)
        return inner

    def run(
        self, block: Block, arguments: Iterable[SSAValue | Value], *, with_terminator: bool = False
    ) -> list[SSAValue]:
        """Emit a block's ops on these arguments. Gives the operands of its terminator instead."""
        self._bind(block.args, arguments)
        role, location = self.emitter.role, self.emitter.location
        for op in list(block.ops) if with_terminator else list(block.ops)[:-1]:
            if isinstance(op, func.FuncOp):
                continue
            self.emitter.role, self.emitter.location = role_of(op), op.location
            try:
                with self.emitter.tracing():
                    results = self.translate(op)
                    self._bind(op.results, [results] if isinstance(results, Value) else results)
            except (OpError, NotStaticError) as error:
                raise error_at(op, f"cannot run: {error}") from None
        self.emitter.role, self.emitter.location = role, location
        return [] if with_terminator else [self.values[x] for x in terminator_of(block).operands]

    def _bind(self, old: Sequence[SSAValue], new: Iterable[SSAValue | Value]) -> None:
        for value, given in zip(old, new, strict=True):
            made = self.emitter.unwrap(given)
            if not _is_mistyped(value):
                made = self.typed(made, value.type)
            self.values[value] = made
            made.name_hint = made.name_hint or value.name_hint

    def typed(self, value: SSAValue, declared: Attribute) -> SSAValue:
        """The declared type may say more than the table's type rules can tell."""
        if fits(value.type, type_ := raised_type(declared)):
            return value
        if not is_tensor(type_):
            raise OpError(f"there are no kernels for {declared}")
        return self.emitter.call("assign", (value,), [type_]).results[0]

    def translate(self, op: Operation) -> Sequence[SSAValue | Value] | Value:
        if (rule := RULES.get(op.name)) is not None:
            for value in (*op.operands, *op.results):
                if not _has_kernels(raised_type(value.type)):
                    raise OpError(f"there are no kernels for {value.type}")
            return rule(op, self)
        if is_ours(op) or isinstance(op, func.CallOp | func.ReturnOp):
            return self._retyped(op).results
        # Someone's op on tensors may have an instruction of its own.
        if any(raised_type(x.type) != x.type for x in (*used_by(op), *op.results)):
            raise OpError("there is no kernel for it")
        return self.emitter.insert(
            op.clone(dict(self.values) if op.regions else self.values)
        ).results

    def _retyped(self, op: Operation) -> Operation:
        blocks = {old: Block(arg_types=map(raised_type, old.arg_types)) for old in blocks_of(op)}
        made = type(op).create(
            operands=[self.values[value] for value in op.operands],
            result_types=[*map(raised_type, op.result_types)],
            properties=op.properties,
            attributes=op.attributes,
            regions=[Region([blocks[each] for each in region.blocks]) for region in op.regions],
        )
        for old, new in blocks.items():
            self.inside(new).run(old, new.args, with_terminator=True)
        return self.emitter.insert(made)

    def block_of(
        self, types: Sequence[Attribute], fill: Callable[..., Iterable[SSAValue | Value]]
    ) -> Block:
        """`fill` takes a raiser for the new block and its arguments, and gives what it yields."""
        inner = self.inside(block := Block(arg_types=map(raised_type, types)))
        with inner.emitter.tracing():
            block.add_op(pir.YieldOp([*map(inner.emitter.unwrap, fill(inner, *block.args))]))
        return block

    def branch(
        self, condition: Symbol, types: Sequence[Attribute], *sides: Callable[[Self], Any]
    ) -> Sequence[Symbol]:
        blocks = [self.block_of((), side) for side in sides]
        made = pir.IfOp(condition.ssa, [*map(raised_type, types)], *blocks)
        return [*map(Symbol, self.emitter.insert(made).results)]

    def loop(self, condition: Value, initial: Sequence[Any], body: Block) -> Sequence[Symbol]:
        first, *values = map(self.emitter.unwrap, (condition, *initial))
        return [*map(Symbol, self.emitter.insert(pir.WhileOp(first, values, body)).results)]


def _is_mistyped(value: SSAValue) -> bool:
    """xDSL gives a comparison of tensors the type `i1`. Only a `select` may take it for a mask."""
    test = value.owner
    if not isinstance(test, arith.CmpfOp | arith.CmpiOp) or is_tensor(value.type):
        return False
    if not isinstance(test.lhs.type, builtin.ContainerType):
        return False
    if not all(isinstance(use.operation, arith.SelectOp) and not use.index for use in value.uses):
        raise OpError("xDSL has no type for a comparison of tensors; compare in a linalg.generic")
    return True


def _has_kernels(type_: Attribute) -> bool:
    """scf also carries None and stacks."""
    if isinstance(type_, builtin.TensorType | builtin.UnrankedTensorType):
        return type_.get_element_type() in DTYPES
    return isinstance(type_, builtin.NoneType) or type_.name.startswith("pir.")


def _body(region: Region) -> Callable[[Raiser], Sequence[SSAValue]]:
    if len(region.blocks) > 1:
        raise OpError("its region has several blocks")
    return lambda inner: inner.run(region.block, ()) if region.blocks else ()


@raises(scf.IfOp)
def _if(op: scf.IfOp, raiser: Raiser) -> Sequence[Value]:
    return raiser.branch(raiser[op.cond], op.result_types, *map(_body, op.regions))


@raises(scf.IndexSwitchOp)
def _switch(op: scf.IndexSwitchOp, raiser: Raiser) -> Sequence[Value]:
    def chain(cases: list[tuple[float, Region]], inner: Raiser) -> Any:
        if not cases:
            return _body(op.default_region)(inner)
        (number, region), *rest = cases
        matches: Any = equals(inner[op.arg], number)
        return inner.branch(matches, op.result_types, _body(region), lambda x: chain(rest, x))

    return chain([*zip(op.cases.get_values(), op.case_regions)], raiser)


@raises(scf.ExecuteRegionOp)
def _execute(op: scf.ExecuteRegionOp, raiser: Raiser) -> Sequence[Value]:
    return [*map(Symbol, _body(op.region)(raiser))]


@raises(scf.ForOp)
def _for(op: scf.ForOp, raiser: Raiser) -> Sequence[Value]:
    start, end, step = raiser.all((op.lb, op.ub, op.step))
    if (known := known_number(op.step)) is not None and known <= 0:
        raise OpError(f"its step must be positive, not {known}")

    def trip(inner: Raiser, index: SSAValue, *carried: SSAValue) -> Sequence[SSAValue | Value]:
        following = inner.run(op.body.block, (index, *carried))
        return [(after := Symbol(index) + step) < end, after, *following]

    body = raiser.block_of(op.body.block.arg_types, trip)
    return raiser.loop(start < end, [start, *raiser.all(op.iter_args)], body)[1:]


@raises(scf.WhileOp)
def _while(op: scf.WhileOp, raiser: Raiser) -> Sequence[Value]:
    """Ours tests ahead of the loop, and then last in each trip."""
    before, after = blocks_of(op)
    condition, *initial = raiser.run(before, raiser.all(op.operands))
    body = raiser.block_of(after.arg_types, lambda x, *given: x.run(before, x.run(after, given)))
    return raiser.loop(Symbol(condition), initial, body)
