"""Where values are defined and used, and the edits in place that xDSL lacks."""

from collections.abc import Collection, Iterator, Sequence

from xdsl.ir import Attribute, Block, Operation, OpResult, SSAValue, SSAValues

from .marks import set_stop_gradient, stops_gradient


def home_of(value: SSAValue) -> Block | None:
    owner = value.owner
    return owner if isinstance(owner, Block) else owner.parent


def blocks_of(op: Operation) -> Iterator[Block]:
    for region in op.regions:
        yield from region.blocks


def terminator_of(block: Block) -> Operation:
    assert block.last_op is not None
    return block.last_op


def captured_by(op: Operation) -> list[SSAValue]:
    """The outer values that the op's regions use directly, in order of first use."""
    if not op.regions:
        return []
    inner = set(op.walk_blocks())
    used = (value for block in blocks_of(op) for child in block.walk() for value in child.operands)
    return list(dict.fromkeys(value for value in used if home_of(value) not in inner))


def used_by(op: Operation) -> list[SSAValue]:
    return [*op.operands, *captured_by(op)]


def discard(op: Operation) -> None:
    """Erase an op whose remaining users are about to be erased too."""
    op.detach()
    op.drop_all_references()


def replace_op(op: Operation, values: Sequence[SSAValue]) -> None:
    """Erase an op. These values take the place of its results, and their names."""
    for result, value in zip(op.results, values, strict=True):
        if result.name_hint and isinstance(value, OpResult) and value.first_use is None:
            value.name_hint = result.name_hint
        result.replace_all_uses_with(value)
    discard(op)


def ancestor_in(block: Block, op: Operation) -> Operation:
    """The op of `block` that is, or holds, `op`."""
    found = block.find_ancestor_op_in_block(op)
    assert found is not None
    return found


def append_result(op: Operation, type_: Attribute) -> OpResult:
    op.results = SSAValues((*op.results, OpResult(type_, op, len(op.results))))
    return op.results[-1]


def drop_results(op: Operation, indices: Collection[int]) -> None:
    """Remove unused results. The others stay the same objects, under their new indices."""
    op.results = SSAValues(result for result in op.results if result.index not in indices)
    stopped = [index for index, result in enumerate(op.results) if stops_gradient(result)]
    for index, result in enumerate(op.results):
        result.index = index
    set_stop_gradient(op, stopped)


def drop_operands(op: Operation, indices: Collection[int]) -> None:
    if indices:
        op.operands = [value for index, value in enumerate(op.operands) if index not in indices]


def drop_arguments(block: Block, indices: Collection[int]) -> None:
    for index in sorted(indices, reverse=True):
        block.erase_arg(block.args[index])


def ops_between(earlier: Operation | None, later: Operation) -> list[Operation]:
    """Neither of the two is included. None stands for the start of the block."""
    found, op = [], later.prev_op
    while op is not None and op is not earlier:
        found.append(op)
        op = op.prev_op
    return found[::-1]
