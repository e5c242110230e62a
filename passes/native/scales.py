"""For `channels-last`: folds chains of fixed scales and shifts, as of a batch norm, into layers.

A layer is a convolution or a matrix product with fixed weights. A chain behind one goes into its
weights and its bias, and so does one ahead of it, unless padding would have to be shifted too.
What is left of a chain is one product and one sum, with no division. That rounds differently, so
it is done only to values that come from a layer, whose last bits are open anyway.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.dialects.walking import discard
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.symbolic import same
from xdsl_pir.ops.value import Value

from .kinds import Kind, kind_in_kernel
from .rewrites import reshaped
from .tensors import FLOATS, dtype_of, has_entry_trait, name_of, shape_of

_AFFINE = ("add", "subtract", "multiply", "divide")


@dataclass
class Layer:
    """What is to replace a convolution or a product. The op itself keeps its input up to date."""

    op: OpCall
    weights: Value
    """[filter, channel in the group, window...]. A matrix has no window."""
    bias: Value | None = None
    on_levels: bool = False
    """Whether its input and its weights are whole numbers that fit a byte, and so take no scale."""

    @property
    def groups(self) -> int:
        return self.op.argument("groups") if self.weights.ndim > 2 else 1

    def varies_by_channel_alone(self, factor: Value) -> bool:
        axis = 1 - self.weights.ndim
        return all(size == 1 or at == axis for at, size in enumerate(factor.dims, -factor.ndim))

    def take_in(self, scale: Value | None, shift: Value | None) -> None:
        """For the layer to be given x, in place of x * scale + shift."""
        if shift is not None:
            added = op.sum(self._times_channels(shift), (*range(1, self.weights.ndim),), None, True)
            self.bias = _sum(self.bias, op.reshape(added, (-1,)))
        if scale is not None:
            self.weights = self._times_channels(scale)

    def _times_channels(self, factor: Value) -> Value:
        filters, channels, *window = self.weights.dims
        if (length := prod(factor.dims)) == 1 or self.groups == 1:
            return self.weights * reshaped(factor, (length, *[1] * len(window)))
        by_group = op.reshape(self.weights, (self.groups, filters // self.groups, channels, -1))
        scaled = by_group * op.reshape(factor, (self.groups, 1, channels, 1))
        return op.reshape(scaled, self.weights.dims)

    def take_out(self, scale: Value | None, shift: Value | None) -> None:
        """For the layer to give y * scale + shift, in place of y."""
        if scale is not None:
            self.weights *= _along(scale, self.weights.ndim)
            self.bias = _product(self.bias, _along(scale, 1))
        if shift is not None:
            self.bias = _sum(self.bias, _along(shift, 1))


def _along(vector: Value, rank: int) -> Value:
    """Along the first of so many axes. A reshape that only served broadcasting is undone."""
    if isinstance(vector, Symbol) and isinstance(owner := vector.ssa.owner, OpCall):
        vector = Symbol(owner.operands[0]) if name_of(owner) == "reshape" else vector
    if (length := prod(vector.dims)) == 1 and vector.ndim <= rank:
        return vector
    return reshaped(vector, (length, *[1] * (rank - 1)))


def _sum(a: Value | None, b: Value) -> Value:
    return b if a is None else a + b


def _product(a: Value | None, b: Value) -> Value | None:
    return None if a is None else a * b


class _Chain(NamedTuple):
    """Ops that give `source * scale + shift`. Each is the only user of the one before."""

    source: SSAValue
    ops: tuple[Operation, ...]

    def factors(self) -> tuple[Value | None, Value | None]:
        scale = shift = None
        flowing = self.source
        for each in self.ops:
            name, (first, second) = name_of(each), each.operands
            factor: Value = Symbol(second if first is flowing else first)
            if name in ("add", "subtract"):
                shift = _sum(shift, factor if name == "add" else -factor)
            else:
                factor = factor if name == "multiply" else 1 / factor
                scale, shift = factor if scale is None else scale * factor, _product(shift, factor)
            flowing = each.results[0]
        return scale, shift


def fold_scales(
    ops: list[Operation], layers: dict[Operation, Layer], fixed: Collection[SSAValue]
) -> None:
    """`ops` are all that are not fixed, in order."""
    _Folding(layers, fixed).run(ops)


def _sole_user(value: SSAValue) -> Operation | None:
    use = value.get_unique_use()
    owner = value.owner
    is_beside = use and isinstance(owner, Operation) and use.operation.parent is owner.parent
    return use.operation if use and is_beside else None


class _Folding:
    def __init__(self, layers: dict[Operation, Layer], fixed: Collection[SSAValue]) -> None:
        self._layers, self._fixed = layers, fixed
        self._inexact: set[SSAValue] = set()
        self._factors: set[SSAValue] = set()
        """Fixed values that were made here."""

    def run(self, ops: list[Operation]) -> None:
        pending = ops[::-1]
        while pending:
            if (each := pending.pop()).parent is None:
                continue
            if each in self._layers or self._keeps_inexact(each):
                self._inexact.add(each.results[0])
            if (source := self._scaled_by(each)) is not None:
                chain, end = [each], each.results[0]
                while (user := _sole_user(end)) and self._scaled_by(user) is end:
                    chain.append(user)
                    end = user.results[0]
                with Emitter.ahead_of(chain[-1]).tracing():
                    self._fold(_Chain(source, tuple(chain)), pending)

    def _keeps_inexact(self, each: Operation) -> bool:
        flows = kind_in_kernel(each) is Kind.ELEMENTWISE and not has_entry_trait(each, "stepwise")
        if not flows or self._inexact.isdisjoint(each.operands):
            return False
        return dtype_of(each.results[0]) in FLOATS

    def _scaled_by(self, each: Operation) -> SSAValue | None:
        """The operand that the op only scales or shifts, by a fixed number or vector."""
        if not isinstance(each, OpCall) or name_of(each) not in _AFFINE:
            return None
        orders = [each.operands, each.operands[::-1]][: 1 + has_entry_trait(each, "commutative")]
        for source, factor in orders:
            if (factor in self._fixed or factor in self._factors) and source not in self._fixed:
                is_vector = sum(size > 1 for size in shape_of(factor)) <= 1
                keeps_shape = same(shape_of(source), shape_of(each.results[0]))
                if is_vector and keeps_shape and dtype_of(source) == dtype_of(factor) in FLOATS:
                    return source
        return None

    def _fold(self, chain: _Chain, pending: list[Operation]) -> None:
        """Into the layer before it, or else the one after it, past a product, or into two ops."""
        source, end = chain.source, chain.ops[-1].results[0]
        factors = [Symbol(value) for each in chain.ops for value in each.operands]
        factors = [each for each in factors if each.ssa in self._fixed or each.ssa in self._factors]
        names, user = [*map(name_of, chain.ops)], _sole_user(end)
        shifts, is_inexact = "add" in names or "subtract" in names, source in self._inexact

        def suits(layer: Layer) -> bool:
            return not layer.on_levels and all(map(layer.varies_by_channel_alone, factors))

        before, after = self._layers.get(source.owner), self._layers.get(user)  # type: ignore[arg-type]
        if before and suits(before) and _sole_user(source) is chain.ops[0]:
            before.take_out(*chain.factors())
            before.op.detach()  # Its new weights come later than it did.
            Emitter.ahead_of(chain.ops[-1]).insert(before.op)
        elif after and suits(after) and not (shifts and (_pads(after) or not is_inexact)):
            with Emitter.ahead_of(after.op).tracing():
                after.take_in(*chain.factors())
        elif not is_inexact:
            return
        elif not shifts and user and self._is_product_before_scale(user, end):
            # a * (b * scale) is (a * b) * scale, which joins the scale that follows.
            scale, product = chain.factors()[0], user.results[0]
            assert isinstance(scale, Symbol) and user.parent is not None
            (use,) = product.uses
            scaled = Emitter(user.parent, user.next_op).call("multiply", (product, scale))
            use.operation.operands[use.index] = scaled.results[0]
            self._factors.add(scale.ssa)
            pending.insert(_rindex(pending, user), scaled)
        elif "divide" in names or len(names) > 1 + shifts:
            scale, shift = chain.factors()
            result = Symbol(source) if scale is None else Symbol(source) * scale
            result = result if shift is None else result + shift
            assert isinstance(result, Symbol)
            self._inexact.add(source := result.ssa)
        else:
            return
        end.replace_all_uses_with(source)
        for each in reversed(chain.ops):
            discard(each)

    def _is_product_before_scale(self, user: Operation, factor: SSAValue) -> bool:
        if name_of(user) != "multiply" or user.results[0].type != factor.type:
            return False
        following = _sole_user(user.results[0])
        return following in self._layers or bool(following and self._scaled_by(following))


def _rindex(ops: list[Operation], wanted: Operation) -> int:
    return next(index for index in reversed(range(len(ops))) if ops[index] is wanted)


def _pads(layer: Layer) -> bool:
    if layer.weights.ndim == 2:
        return False
    return layer.op.argument("same") or any(layer.op.argument("paddings"))
