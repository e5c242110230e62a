"""The functions of a module, and which of them call which."""

from collections.abc import Iterator

from xdsl.dialects import func
from xdsl.dialects.builtin import SymbolRefAttr
from xdsl.ir import Block, Operation
from xdsl.traits import SymbolTable


def callee_of(call: func.CallOp) -> func.FuncOp | None:
    """None if the function is only declared, or the call stands in no module."""
    try:
        found = SymbolTable.lookup_symbol(call, call.callee)
    except ValueError:
        return None
    return found if isinstance(found, func.FuncOp) and found.body.blocks else None


def calls_in(root: Operation | Block) -> list[func.CallOp]:
    return [op for op in root.walk() if isinstance(op, func.CallOp)]


def reached_from(*roots: Operation | Block) -> list[func.FuncOp]:
    """The functions that these call, those that they call, and so on."""
    found: dict[func.FuncOp, None] = {}
    pending = list(roots)
    while pending:
        for call in calls_in(pending.pop()):
            if (callee := callee_of(call)) is not None and callee not in found:
                found[callee] = None
                pending.append(callee)
    return list(found)


def ops_reached_from(root: Operation | Block) -> Iterator[Operation]:
    """Its own ops, and those of each function that it may come to call."""
    yield from root.walk()
    for function in reached_from(root):
        yield from function.body.walk()


def is_recursive(function: func.FuncOp) -> bool:
    return function in reached_from(function)


def is_private(function: func.FuncOp) -> bool:
    return function.sym_visibility is not None and function.sym_visibility.data != "public"


def references_to(function: func.FuncOp) -> list[Operation]:
    """The ops of its module that name it: its calls, and any that may take its address."""
    name, home = SymbolRefAttr(function.sym_name), function.parent
    return [
        op
        for op in (home.walk() if home else ())
        if name in (*op.properties.values(), *op.attributes.values())
    ]


def unused_symbol(block: Block, stem: str) -> str:
    """A name that no symbol of the block has."""
    names = (op.get_attr_or_prop("sym_name") for op in block.ops)
    taken = {getattr(name, "data", None) for name in names}
    spellings = (f"{stem}.{number}" if number else stem for number in range(len(taken) + 1))
    return next(name for name in spellings if name not in taken)
