"""Tells whether two pieces of IR compute the same, several times faster than printing them."""

from functools import lru_cache

from xdsl.ir import Attribute, Block, Operation, SSAValue

from .locations import place_of
from .pd_op.boundary import DenseOp
from .pd_op.table_op import OpCall
from .types import is_none, is_tensor, tensor_meta

_text_of_meta = lru_cache(maxsize=1024)(str)


def _text(attribute: Attribute) -> str:
    """The commonest types do without xDSL's printer."""
    if is_tensor(attribute):
        return _text_of_meta(tensor_meta(attribute))
    return "none" if is_none(attribute) else str(attribute)


def structure_of(block: Block, *, with_places: bool = False) -> str:
    """Equal for blocks that differ only in their values' names or their kernels' keys.

    It is the same in any process. The block must be isolated from above, and have no
    symbolic sizes."""
    numbers: dict[SSAValue, int] = {}

    def defined(values: tuple[SSAValue, ...]) -> list[str]:
        numbers.update({value: number for number, value in enumerate(values, len(numbers))})
        return [_text(value.type) for value in values]

    def of_op(op: Operation) -> object:
        if isinstance(op, OpCall):
            given = [None if isinstance(x, SSAValue) else (x,) for x in op.arguments()]
            own = op.definition.name, given
        elif isinstance(op, DenseOp):
            own = _text(op.elements.type), op.elements.data.data.hex()
        else:
            own = {name: _text(value) for name, value in op.properties.items()}
        marks = {name: _text(value) for name, value in op.attributes.items()}
        operands = [numbers[value] for value in op.operands]
        regions = [[*map(of_block, region.blocks)] for region in op.regions]
        place = place_of(op) if with_places else None
        return op.name, own, marks, operands, regions, defined(op.results), place

    def of_block(block: Block) -> object:
        return defined(block.args), [*map(of_op, block.ops)]

    return repr(of_block(block))
