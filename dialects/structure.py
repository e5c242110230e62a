"""Tells whether two pieces of IR compute the same, several times faster than printing them."""

from xdsl.ir import Attribute, Block, Operation, SSAValue

from .locations import place_of
from .pd_op.boundary import DenseOp
from .pd_op.table_op import OpCall


def structure_of(block: Block, *, with_places: bool = False) -> str:
    """Equal for blocks that differ only in their values' names, in any process.

    The block must be isolated from above, and have no symbolic sizes."""
    numbers: dict[SSAValue, int] = {}
    texts: dict[int, str] = {}  # By identity, for most types are shared, and slow to hash.

    def text(attribute: Attribute) -> str:
        if id(attribute) not in texts:
            texts[id(attribute)] = str(attribute)
        return texts[id(attribute)]

    def defined(values: tuple[SSAValue, ...]) -> list[str]:
        numbers.update({value: number for number, value in enumerate(values, len(numbers))})
        return [text(value.type) for value in values]

    def of_op(op: Operation) -> object:
        if isinstance(op, OpCall):
            given = [None if isinstance(x, SSAValue) else (x,) for x in op.arguments()]
            known = op.definition.spec.position
            others = {name: text(x) for name, x in op.properties.items() if name not in known}
            own = op.definition.name, given, others
        elif isinstance(op, DenseOp):
            own = text(op.elements.type), op.elements.data.data.hex()
        else:
            own = {name: text(value) for name, value in op.properties.items()}
        marks = {name: text(value) for name, value in op.attributes.items()}
        operands = [numbers[value] for value in op.operands]
        regions = [[*map(of_block, region.blocks)] for region in op.regions]
        place = place_of(op) if with_places else None
        return op.name, own, marks, operands, regions, defined(op.results), place

    def of_block(block: Block) -> object:
        return defined(block.args), [*map(of_op, block.ops)]

    return repr(of_block(block))
