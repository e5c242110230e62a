"""xDSL's traits for an op of the table, from the traits of its entry."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from xdsl.ir import Operation, SSAValue
from xdsl.traits import Commutative, ConditionallySpeculatable, ConstantLike, OpTrait

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.inference import kernel_dtype
from xdsl_pir.ops.meta import Meta, TensorMeta
from xdsl_pir.ops.spec import OpSpec

from ..types import fits, meta_of
from ..verification import is_freed

if TYPE_CHECKING:
    from .table_op import TableOp


def is_constant(spec: OpSpec) -> bool:
    return not spec.inputs and ("fill" in spec.traits or "literal" in spec.traits)


def traits_of(spec: OpSpec) -> Iterator[OpTrait]:
    if "commutative" in spec.traits:
        yield Commutative()
    if is_constant(spec):
        yield ConstantLike()
    if "total" in spec.traits:
        yield _CannotFail()


class _CannotFail(ConditionallySpeculatable):
    """A `total` op still fails on sizes, attributes or dtypes that only a run checks."""

    @classmethod
    def is_speculatable(cls, op: Operation) -> bool:
        op = cast("TableOp", op)
        definition, traits = op.definition, op.definition.spec.traits
        if any(isinstance(op.argument(arg.name), SSAValue) for arg in definition.spec.attributes):
            return False
        inputs = [meta_of(type_) for type_ in op.operand_types]
        dtype = kernel_dtype(definition, inputs, [*map(meta_of, op.result_types)])
        if dtype not in definition.dtypes or ("dividing" in traits and dtype in dtypes.INTEGERS):
            return False
        # Any size broadcasts with itself, and with a single number.
        shaped = {x for x, meta in zip(op.operands, inputs) if getattr(meta, "dims", None) != ()}
        takes_any_size = "elementwise" in traits and len(shaped) <= 1
        return (
            (takes_any_size or all(map(_is_static, inputs)))
            # A type that says more than the type rule may hold only where the op stands.
            and all(map(fits, op.inferred_types(), op.result_types))
            and not any(map(is_freed, op.results))
        )


def _is_static(meta: Meta) -> bool:
    if isinstance(meta, list):
        return all(map(_is_static, meta))
    return meta is None or (isinstance(meta, TensorMeta) and meta.is_static)
