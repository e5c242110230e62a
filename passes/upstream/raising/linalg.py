"""linalg's ops as ops on whole tensors: read each operand, run the body in `lanes`, and combine.

A sum of products becomes a matrix product, so that the products are never all in memory. An op
whose result depends on the order of its loops is spelled out as those loops first.
"""

from collections.abc import Sequence
from functools import reduce
from string import ascii_letters
from typing import NamedTuple

from xdsl.dialects import arith, tensor
from xdsl.dialects.linalg import Linalg
from xdsl.dialects.linalg import ops as linalg
from xdsl.ir import Block, Operation, SSAValue
from xdsl.ir.affine import (
    AffineBinaryOpExpr,
    AffineBinaryOpKind,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
)

from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.walking import discard
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib import einsum
from xdsl_pir.ops.lib.primitives import integer
from xdsl_pir.ops.meta import DYNAMIC
from xdsl_pir.ops.value import Size, Sizes, Value

from ..building import BuildHere
from ..structured import Access, Structure, as_loops, structure_of
from .lanes import Lanes, runs_in_lanes
from .scalars import computed
from .tensors import expanded, flat_index, flattened, gathered, padded, with_rank
from .walk import Raiser, dtype_of, raises

_SUMS = arith.AddfOp | arith.AddiOp | arith.SubfOp | arith.SubiOp
_REDUCTIONS = {
    **dict.fromkeys(("arith.mulf", "arith.muli"), op.prod),
    **dict.fromkeys(("arith.maximumf", "arith.maxsi"), op.max),
    **dict.fromkeys(("arith.minimumf", "arith.minsi"), op.min),
}
_TRUTHS = {"arith.andi": op.all, "arith.ori": op.any}


class _Reduction(NamedTuple):
    combiner: Operation
    term: SSAValue


def _reduction(output: Access, so_far: SSAValue, following: SSAValue) -> _Reduction | None:
    """None if the order of the loops may matter."""
    combiner = following.owner
    is_used_once = so_far.has_one_use() and following.has_one_use()
    if not (is_used_once and isinstance(combiner, Operation) and so_far in combiner.operands):
        return None
    if dtype_of(so_far) == dtypes.bool_:
        is_known = output.is_projection and combiner.name in _TRUTHS
    elif isinstance(combiner, _SUMS):
        is_known = combiner.lhs is so_far or isinstance(combiner, arith.AddfOp | arith.AddiOp)
    else:
        is_known = output.is_projection and combiner.name in _REDUCTIONS
    others = [value for value in combiner.operands if value is not so_far]
    return _Reduction(combiner, others[0]) if is_known else None


@raises(*(kind for kind in Linalg.operations if kind not in (linalg.YieldOp, linalg.IndexOp)))
def _structured(found: Operation, raiser: Raiser) -> Sequence[Value]:
    structure = structure_of(found)
    body, sizes = structure.body, _loop_sizes(structure, raiser)
    outputs = list(zip(structure.outputs, body.args[len(structure.inputs) :], yielded(body)))
    reductions = {at: _reduction(*x) for at, x in enumerate(outputs) if not x[0].is_permutation}
    extremes = [x for x in reductions.values() if x and x.combiner.name.startswith("arith.m")]
    may_be_empty = any(not isinstance(size, int) or size == 0 for size in sizes)
    if None in reductions.values() or not runs_in_lanes(body):
        return _by_loops(found, structure, raiser)

    def at_once(raiser: Raiser) -> list[Value]:
        # What nothing uses is dropped later: the combiners as the body has them, and the products
        # that a matrix product stands in for.
        lanes = Lanes(raiser, sizes)
        lanes.run(body, [_read(access, lanes) for access in structure.operands])
        return [
            _reduced(output, reduction, lanes, sizes)
            if (reduction := reductions.get(at))
            else _arranged(expanded(lanes[following], sizes), output.loops)
            for at, (output, _, following) in enumerate(outputs)
        ]

    if not (extremes and may_be_empty):
        return at_once(raiser)
    # Our extremes refuse an empty tensor, where linalg's leave the output as it is.
    initial = raiser.all(each.value for each in structure.outputs)
    if any(isinstance(size, int) and size == 0 for size in sizes):
        return initial
    any_trips: Symbol = reduce(op.minimum, map(integer, sizes)) > 0  # type: ignore[assignment]

    def exactly(inner: Raiser) -> list[SSAValue]:
        results = map(inner.emitter.unwrap, at_once(inner))
        return [*map(inner.typed, results, found.result_types)]

    return raiser.branch(any_trips, found.result_types, exactly, lambda _: initial)


def _loop_sizes(structure: Structure, raiser: Raiser) -> list[Size]:
    sizes: dict[int, tuple[Value, int]] = {}
    for value, map_ in structure.operands:
        for axis, index in enumerate(map_.results):
            if isinstance(index, AffineDimExpr):
                x = raiser[value]
                known, at = sizes.setdefault(index.position, (x, axis))
                if known.dims[at] == DYNAMIC:
                    sizes[index.position] = x, axis
                elif x.dims[axis] not in (DYNAMIC, known.dims[at]):
                    both = f"{known.dims[at]} and {x.dims[axis]}"
                    raise OpError(f"its operands give loop {index.position} the sizes {both}")
    if len(sizes) != structure.outputs[0].map.num_dims:
        raise OpError("the size of a loop is that of no operand's axis")
    return [x.extent(axis) for _, (x, axis) in sorted(sizes.items(), key=lambda item: item[0])]


def _by_loops(found: Operation, structure: Structure, raiser: Raiser) -> Sequence[Value]:
    emitter = Emitter(block := Block())
    emitter.location = found.location
    emitter.insert(linalg.YieldOp(*as_loops(structure, BuildHere(emitter))))
    results = raiser.run(block, ())
    for each in reversed(list(block.ops)):
        discard(each)
    return [*map(Symbol, results)]


def _index(expression: AffineExpr, loops: Sequence[Value]) -> Size:
    if isinstance(expression, AffineDimExpr):
        return loops[expression.position]
    if isinstance(expression, AffineConstantExpr):
        return expression.value
    assert isinstance(expression, AffineBinaryOpExpr)
    a, b = _index(expression.lhs, loops), _index(expression.rhs, loops)
    match expression.kind:
        case AffineBinaryOpKind.Add:
            return a + b
        case AffineBinaryOpKind.Mul:
            return a * b
        case AffineBinaryOpKind.Mod:
            return a % b  # type: ignore[operator]
        case AffineBinaryOpKind.FloorDiv:
            return a // b  # type: ignore[operator]
        case AffineBinaryOpKind.CeilDiv:
            return -(-a // b)  # type: ignore[operator]


def _arranged(x: Value, order: Sequence[int]) -> Value:
    return x if list(order) == sorted(order) else op.transpose(x, tuple(order))


def _read(access: Access, lanes: Lanes) -> Value:
    x, loops = lanes[access.value], access.loops
    if not access.is_projection:
        return gathered(x, [_index(each, lanes.indices) for each in access.map.results])
    x = _arranged(x, sorted(range(len(loops)), key=loops.__getitem__))
    others = tuple(loop for loop in range(access.map.num_dims) if loop not in loops)
    return op.unsqueeze(x, others) if others and loops else x


def _summed(term: SSAValue, lanes: Lanes, sizes: Sizes, kept: Sequence[int]) -> Value:
    """The sum over all other loops. It has an axis for each one that is kept, in that order."""
    is_product = isinstance(term.owner, arith.MulfOp | arith.MuliOp) and len(sizes) < 26
    parts = term.owner.operands if isinstance(term.owner, Operation) and is_product else [term]
    factors = [with_rank(x, len(sizes)) for x in lanes.all(parts)]
    # The first factor takes on the loops that no factor depends on.
    idle = [all(x.dims[loop] == 1 for x in factors) for loop in range(len(sizes))]
    first = factors[0]
    factors[0] = expanded(
        first, [n if idle[at] else first.extent(at) for at, n in enumerate(sizes)]
    )
    if not is_product:
        others = tuple(loop for loop in range(len(sizes)) if loop not in kept)
        total = op.sum(factors[0], others, first.dtype) if others else factors[0]
        return _arranged(total, [sorted(kept).index(loop) for loop in kept])
    operands, labels = [], []
    for x in factors:
        unused = tuple(
            at for at, n in enumerate(x.dims) if n == 1 and not (idle[at] and not labels)
        )
        operands.append(op.squeeze(x, unused) if unused else x)
        labels.append("".join(ascii_letters[at] for at in range(x.ndim) if at not in unused))
    wanted = "".join(ascii_letters[loop] for loop in kept)
    return einsum.contract(f"{','.join(labels)}->{wanted}", operands)


def _reduced(output: Access, reduction: _Reduction, lanes: Lanes, sizes: Sizes) -> Value:
    (combiner, term), initial = reduction, lanes[output.value]
    if not isinstance(combiner, _SUMS):
        others = tuple(loop for loop in range(len(sizes)) if loop not in output.loops)
        total = (_REDUCTIONS | _TRUTHS)[combiner.name](expanded(lanes[term], sizes), others)
        order = [sorted(output.loops).index(loop) for loop in output.loops]
        return computed(combiner, initial, _arranged(total, order))
    if output.is_projection:
        return computed(combiner, initial, _summed(term, lanes, sizes, output.loops))
    # Several trips reach one element by different indices, as in a convolution's gradient.
    kept = sorted(set().union(*(each.used_dims() for each in output.map.results)))
    total = _summed(term, lanes, sizes, kept)
    loops = dict(zip(kept, Lanes(lanes, [sizes[loop] for loop in kept]).indices))
    index = flat_index(initial, [_index(each, loops) for each in output.map.results])  # type: ignore[arg-type]
    index = op.unsqueeze(flattened(op.expand_as(index, total)), (1,))
    added = op.scatter_nd_add(op.full_like(flattened(initial), 0), index, flattened(total))
    return computed(combiner, initial, op.reshape_as(added, initial))


@raises(tensor.PadOp)
def _pad(pad: tensor.PadOp, raiser: Raiser) -> Value:
    def filling(sizes: Sizes) -> Value:
        if not runs_in_lanes(pad.region.block):
            raise OpError("its region holds more than arithmetic and reads")
        lanes = Lanes(raiser, sizes)
        return Symbol(lanes.run(pad.region.block, lanes.indices)[0])

    return padded(pad, raiser, filling)
