"""Builds the IR of a lowered program, and keeps beside each value what is known of it."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from xdsl.ir import Attribute, Block, Operation, SSAValue

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.pd_op.boundary import ExternalOp
from xdsl_pir.dialects.pd_op.literals import encode
from xdsl_pir.dialects.types import type_of
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import NotStaticError
from xdsl_pir.ops.lowering import UnsupportedError
from xdsl_pir.ops.meta import ArrayMeta, TensorMeta
from xdsl_pir.ops.value import Value

from .target import Target

_LARGEST_SHARED_CONSTANT = 256
_DEEPEST_EXPRESSION = 32


class Expression(NamedTuple):
    """The op that gave a single number, as it was before lowering. Trips are counted by these."""

    name: str
    args: Sequence[Any]
    depth: int


@dataclass(eq=False, slots=True)
class Tensor(Symbol):
    ssa: SSAValue
    type: Any
    """A `TensorMeta`, an `ArrayMeta` or another dialect's type. It may say more than the IR's."""
    data: Array | None = None
    expression: Expression | None = None
    formulas: Array | None = None

    @property
    def meta(self) -> TensorMeta | ArrayMeta:
        return self.type

    def typed(self, meta: Any) -> Tensor:
        return replace(self, type=meta)

    def __index__(self) -> int:
        if (known := self.formulas if self.data is None else self.data) is None:
            raise NotStaticError("a size or an axis is only known at run time")
        return int(known.item())


class Builder:
    """Fills a block that belongs to no module yet. Constants go first, and equal ops are merged."""

    def __init__(self, target: Target) -> None:
        self.target, self.top = target, Block()
        self.emitter = Emitter(self.top)
        self._none = self.emitter.insert(pir.NoneOp())
        self._constants: dict[Hashable, Tensor] = {}
        self._made: ChainMap[Hashable, list[Tensor]] = ChainMap()
        self._blocks: list[Block] = []

    def type_for(self, meta: Any) -> Attribute:
        """Refuses what the target cannot hold."""
        if isinstance(meta, TensorMeta):
            if self.target.is_static and not meta.is_static:
                raise NotStaticError(f"the shape of {meta} is only known at run time")
            if meta.dtype in dtypes.COMPLEXES and not self.target.has_complex:
                raise UnsupportedError("it has complex numbers")
        return meta if isinstance(meta, Attribute) else type_of(meta)

    def source(self, op: Operation, meta: Any, data: Array | None = None) -> Tensor:
        """The result of an op without operands, which every region can see."""
        self.type_for(meta)
        self.top.insert_op_before(op, self._none)
        return Tensor(op.results[0], meta, data)

    def input(self, meta: Any) -> Tensor:
        """It gets its name when the program is finished."""
        return self.source(pd_op.DataOp("", self.type_for(meta)), meta)

    def constant(self, data: Any) -> Tensor:
        data = np.asarray(data)
        meta = TensorMeta(data.shape, data.dtype)
        key = (meta, data.tobytes()) if data.size <= _LARGEST_SHARED_CONSTANT else None
        if (found := self._constants.get(key)) is None:
            made = pd_op.ConstantOp(data)
            found = self.source(made, meta, made.array)
            self._constants.update({key: found} if key else {})
        return found

    def add(self, op: Operation, metas: Sequence[Any]) -> list[Tensor]:
        return [Tensor(*pair) for pair in zip(self.emitter.insert(op).results, metas)]

    def as_is(self, name: str, out: Any, *args: Any) -> Any:
        """The op itself. Its results are tensors."""
        metas = out if isinstance(out, tuple) else (out,)

        def build() -> list[Tensor]:
            op = self.emitter.call(name, args, [*map(self.type_for, metas)])
            return [Tensor(*pair) for pair in zip(op.results, metas)]

        results = self._once((name, metas, _key_of(args)), build)
        return tuple(results) if isinstance(out, tuple) else results[0]

    def external(
        self, name: str, inputs: Sequence[Any], metas: Sequence[Any], **attributes: Any
    ) -> list[Tensor]:
        """An op of the target's own, which is in no table. An input may be None."""

        def build() -> list[Tensor]:
            operands = [self._none.value if x is None else x.ssa for x in inputs]
            op = ExternalOp(name, operands, [*map(self.type_for, metas)])
            for key, value in attributes.items():
                op.attributes[key] = encode(tuple(value) if isinstance(value, list) else value)
            return self.add(op, metas)

        return self._once((name, *metas, _key_of(inputs), repr(attributes)), build)

    def _once(self, key: Hashable, build: Callable[[], list[Tensor]]) -> list[Tensor]:
        if (found := self._made.get(key)) is None:
            found = self._made[key] = build()
        return found

    def new_block(self, metas: Sequence[Any] = ()) -> tuple[Block, list[Tensor]]:
        """With its arguments. It may be built on trial, and never be put into an op."""
        self._blocks.append(block := Block(arg_types=map(self.type_for, metas)))
        return block, [Tensor(*pair) for pair in zip(block.args, metas)]

    @contextmanager
    def inside(self, block: Block) -> Iterator[None]:
        outer = self.emitter, self._made
        self.emitter, self._made = self.emitter.inside(block), self._made.new_child()
        try:
            yield
        finally:
            self.emitter, self._made = outer

    def drop_trials(self) -> None:
        """The blocks that were thrown away still count among the users of outer values."""
        for block in self._blocks:
            if block.parent is None:
                block.drop_all_references()


def _key_of(arg: Any) -> Hashable:
    if isinstance(arg, list | tuple):
        return tuple(map(_key_of, arg))
    return arg.ssa if isinstance(arg, Tensor) else repr(arg)


def values_in(args: Iterable[Any]) -> Iterator[Any]:
    """The values among an op's args."""
    for arg in args:
        if isinstance(arg, list | tuple):
            yield from values_in(arg)
        elif isinstance(arg, Value):
            yield arg


def expression_of(name: str, args: Sequence[Any], result: Tensor) -> Expression | None:
    meta, operands = result.type, list(values_in(args))
    is_number = isinstance(meta, TensorMeta) and meta.dims is not None and set(meta.dims) <= {1}
    if not is_number or not all(isinstance(x, Tensor) for x in operands):
        return None
    depth = max((x.expression.depth for x in operands if x.expression), default=0) + 1
    return Expression(name, args, depth) if depth <= _DEEPEST_EXPRESSION else None
