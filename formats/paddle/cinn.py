"""Turns the ops of Paddle's compiler, CINN, back into the ops that they came from.

Most are a `pd_op` under other names, with constants for attributes. A group only marks what will be
one kernel, so its ops take its place. A `jit_kernel` is machine code, and stays unknown.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from itertools import count
from typing import Any

from xdsl.ir import Attribute

from xdsl_pir.dialects.types import ListType, is_tensor, tensor_meta
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.registry import lookup
from xdsl_pir.ops.spec import REQUIRED

from .tree import PaddleBlock, PaddleOp, ValueId, tensor_type

_OPS = {
    **{f"reduce_{name}": name for name in ("sum", "max", "min", "prod")},
    **{name: name for name in ("gather", "isclose", "pool2d", "reshape", "scale", "slice")},
    **{"reverse": "flip", "uniform_random": "uniform", "yield_store": "assign"},
}
_ATTRIBUTES = {
    **{"dim": "axis", "keep_dim": "keepdim"},
    **{"stride_size": "strides", "padding_size": "paddings"},
}
_SIZE_OPS = {"Add": "add", "Mul": "multiply", "Max": "maximum", "Min": "minimum"}
_SIZE_OPS |= {"Div": "floor_divide", "Broadcast": "maximum"}
_SIZE = tensor_type([], dtypes.int64)


def without_cinn(block: PaddleBlock) -> PaddleBlock:
    return _Rewriter().block(block)


class _Rewriter:
    def __init__(self) -> None:
        self.ops: list[PaddleOp] = []
        self.renamed: dict[ValueId | None, ValueId | None] = {}
        """Each result of a group, with the value that the group yielded."""
        self._numbers = count()

    def block(self, block: PaddleBlock) -> PaddleBlock:
        outer, self.ops = self.ops, []
        for op in block.ops:
            self._op(op)
        ops, self.ops = self.ops, outer
        return replace(block, ops=ops)

    def _op(self, op: PaddleOp) -> None:
        op = replace(op, operands=[self.renamed.get(value, value) for value in op.operands])
        dialect, _, name = op.name.partition(".")
        if dialect != "cinn_op" or not (name in _OPS or name in _RULES):
            self.ops.append(replace(op, blocks=[*map(self.block, op.blocks)]))
            return
        attributes = {_ATTRIBUTES.get(key, key): value for key, value in op.attributes.items()}
        op = replace(op, attributes=attributes)
        try:
            _RULES[name](self, op) if name in _RULES else self.finish(op, _OPS[name], *op.operands)
        except KeyError as error:
            raise op.error(f"{error} is missing") from None
        except (TypeError, ValueError, IndexError) as error:
            cause = error if isinstance(error, OpError) else "its attributes or operands are wrong"
            raise op.error(cause) from None

    def finish(self, op: PaddleOp, name: str, *operands: ValueId | None, **given: Any) -> None:
        """The op that gives the results. CINN leaves out attributes that have their default."""
        args = lookup(name).spec.attributes
        defaults = {arg.name: arg.default for arg in args if arg.default is not REQUIRED}
        attributes = defaults | op.attributes | given
        self.ops.append(
            replace(op, name=f"pd_op.{name}", operands=[*operands], attributes=attributes)
        )

    def part(
        self,
        op: PaddleOp,
        name: str,
        *operands: ValueId | None,
        type_: Attribute = _SIZE,
        **given: Any,
    ) -> ValueId:
        """An op on the way there. Its type need only be of the right kind."""
        result = f"%cinn_{next(self._numbers)}"
        step = replace(op, results=[result], types=[type_], attributes={}, operand_types=[])
        if name == "combine":
            self.ops.append(replace(step, name="builtin.combine", operands=[*operands]))
        else:
            self.finish(step, name, *operands, **given)
        return result

    def listed(self, op: PaddleOp, items: list[Any]) -> ValueId:
        return self.part(op, "combine", *items, type_=ListType.of([_SIZE] * len(items)))

    def group(self, op: PaddleOp) -> None:
        (body,) = op.blocks
        *ops, end = body.ops
        if end.name != "cf.yield" or len(end.operands) != len(op.results):
            raise OpError("its region must yield a value for each result")
        for each in ops:
            self._op(each)
        self.renamed.update(zip(op.results, (self.renamed.get(x, x) for x in end.operands)))

    def broadcast(self, op: PaddleOp) -> None:
        (x,), shape, axes = op.operands, op.attributes["out_shape"], op.attributes["broadcast_axes"]
        if axes != sorted(axes):
            raise OpError("its axes must go up")
        added = [axis for axis in range(len(shape)) if axis not in axes]
        if added != [*range(len(added))]:
            x = self.part(op, "unsqueeze", x, axis=added)
        self.finish(op, "expand", x, shape=shape)

    def concat(self, op: PaddleOp) -> None:
        self.finish(op, "concat", self.listed(op, op.operands))

    def split(self, op: PaddleOp) -> None:
        sections, axis = op.attributes["num_or_sections"], op.attributes["axis"]
        parts = ListType.of(op.types)
        whole = self.part(op, "split", *op.operands, type_=parts, sections=sections, axis=axis)
        self.ops.append(replace(op, name="builtin.split", operands=[whole]))

    def search(self, op: PaddleOp) -> None:
        (axis,), name = op.attributes["axis"] or [None], op.name.partition(".")[2]
        given = {"axis": axis or 0, "flatten": axis is None, "keepdims": op.attributes["keepdim"]}
        self.finish(op, name, *op.operands, **given)

    def arange(self, op: PaddleOp) -> None:
        keys, dtype = ("start", "end", "step"), op.attributes["dtype"]
        bounds = [
            self.part(op, "full", shape=[1], value=op.attributes[k], dtype=dtype) for k in keys
        ]
        self.finish(op, "arange", *bounds)

    def generate_shape(self, op: PaddleOp) -> None:
        """A vector of formulas, whose symbols are sizes or elements of the operands."""
        symbols = {}
        for kind, name, operand, index in op.attributes["symbol_bindings"]:
            source = op.operands[operand]
            if kind == "ShapeSymbolBinding":
                source = self.part(op, "shape64", source)
            flat = self.part(
                op, "reshape", self.part(op, "cast", source, dtype="int64"), shape=[-1]
            )
            bounds = {"axes": [0], "starts": [index], "ends": [index + 1], "decrease_axis": [0]}
            symbols[name] = self.part(op, "slice", flat, **bounds)
        sizes = [self._size(op, each, symbols) for each in op.attributes["output_dim_exprs"]]
        if not is_tensor(op.types[0]):
            raise OpError("it must give a tensor")
        meta = tensor_meta(op.types[0])
        vector = self.part(op, "stack", self.listed(op, sizes), axis=0)
        self.finish(
            op, "cast", self.part(op, "reshape", vector, shape=meta.shape), dtype=meta.dtype
        )

    def _size(self, op: PaddleOp, formula: Any, symbols: dict[str, ValueId]) -> ValueId:
        if isinstance(formula, str):
            return symbols[formula]
        if isinstance(formula, int):
            return self.part(op, "full", shape=[], value=formula, dtype="int64")
        tag, *terms = formula
        if tag == "Negative":
            return self._size(op, ["Mul", -1, *terms], symbols)
        # A quotient is written as a product with reciprocals.
        divisors = [term[1] for term in terms if isinstance(term, list) and term[0] == "Reciprocal"]
        if tag == "Mul" and divisors:
            factors = [
                term for term in terms if not isinstance(term, list) or term[0] != "Reciprocal"
            ]
            return self._size(op, ["Div", ["Mul", 1, *factors], ["Mul", *divisors]], symbols)
        if tag not in _SIZE_OPS:
            raise OpError(f"its formula has the unknown function {tag!r}")
        values = [self._size(op, term, symbols) for term in terms]
        return reduce(lambda a, b: self.part(op, _SIZE_OPS[tag], a, b), values)


_RULES: dict[str, Callable[[_Rewriter, PaddleOp], None]] = {
    **dict.fromkeys(("group", "fusion"), _Rewriter.group),
    **dict.fromkeys(("argmax", "argmin"), _Rewriter.search),
    "arange": _Rewriter.arange,
    "broadcast": _Rewriter.broadcast,
    "concat": _Rewriter.concat,
    "generate_shape": _Rewriter.generate_shape,
    "split": _Rewriter.split,
}
