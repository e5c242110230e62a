"""Questions about where values are defined and used."""

from collections.abc import Iterator

from xdsl.ir import Block, Operation, SSAValue


def home_of(value: SSAValue) -> Block | None:
    owner = value.owner
    return owner if isinstance(owner, Block) else owner.parent


def blocks_of(op: Operation) -> Iterator[Block]:
    for region in op.regions:
        yield from region.blocks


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
