"""`pir.pylayer`: a layer that carries its own backward."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, get_args

from xdsl.dialects.builtin import ArrayAttr, IntegerAttr, StringAttr, UnitAttr
from xdsl.ir import Attribute, Block, BlockArgument, Operation, Region, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    irdl_op_definition,
    opt_prop_def,
    region_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import EffectInstance, IsolatedFromAbove, MemoryEffect

from xdsl_pir.ops.meta import compatible

from ..effects import outward_effects, own_results
from ..interfaces import Flow, RegionFlow, Route, Runs, Sender, blocks_that_run
from ..syntax import parse_call, print_call
from ..types import (
    InletType,
    OutletType,
    is_differentiable,
    is_foreign,
    is_none,
    is_tensor,
    meta_of,
)
from ..verification import DefinedBeforeUse, check_types, refuse
from ..walking import terminator_of
from .control import checked_yield

Lost = Literal["opaque", "stripped", "replayed", "recursive"]
_LOST = get_args(Lost)


class _ForwardEffects(MemoryEffect):
    """The forward's effects. Those on the layer's own stack die with it, so they do not count.

    Two equal layers with a backward are not one: merged, the backward would take the sum of their
    gradients, and one that clips gives another result for that.
    """

    @classmethod
    def get_effects(cls, op: Operation) -> set[EffectInstance] | None:
        assert isinstance(op, PyLayerOp)
        effects = outward_effects(op, dict(zip(op.forward_args, op.operands)), op.forward.blocks)
        return effects | own_results(op) if effects is not None and op.has_backward else effects


class _ForwardFlow(RegionFlow):
    def flow(self, op: Operation) -> Flow:
        assert isinstance(op, PyLayerOp)
        forward = op.regions[0].block
        entering = Route([Sender(op)], [op.forward_args])
        leaving = Route([Sender(terminator_of(forward))], [op.results])
        return Flow(op, Runs.EACH_ONCE, [forward], [entering, leaving])


@irdl_op_definition
class PyLayerOp(IRDLOperation):
    """
    ```mlir
    %y = pir.pylayer(%x) : (!t) -> !t {
    ^bb0(%inlet: !pir.inlet<!t>, %a: !t):     // the inlet, then one argument per operand
    } backward {
    ^bb0(%outlet: !pir.outlet<!t>, %dy: !t):  // the outlet, then a gradient per result but None
    }                                         // yields a gradient, or none, per operand
    ```
    A layer without a backward region has no inlet.
    """

    name = "pir.pylayer"
    inputs = var_operand_def()
    outputs = var_result_def()
    forward = region_def()
    backward = region_def()
    lost_backward = opt_prop_def(StringAttr)
    """There was a backward: it is `opaque` (known to Paddle's process alone), `stripped`,
    `replayed` (in a copy that runs from a checkpoint) or `recursive` (and unrolled no further)."""
    non_differentiable = opt_prop_def(ArrayAttr[IntegerAttr])
    """The indices of results that pass no gradient."""
    keeps_none = opt_prop_def(UnitAttr)
    """The gradient of an unused result arrives as None, not as zeros: see `pir.is_none`."""

    # Isolation keeps cse from making the backward use outer values that were never saved.
    traits = traits_def(IsolatedFromAbove(), _ForwardFlow(), _ForwardEffects(), DefinedBeforeUse())

    def __init__(
        self,
        inputs: Sequence[SSAValue],
        types: Sequence[Attribute],
        forward: Block,
        backward: Block | Lost | None = None,
        *,
        non_differentiable: Sequence[int] = (),
        keeps_none: bool = False,
    ) -> None:
        super().__init__(
            operands=[inputs],
            result_types=[types],
            regions=[Region(forward), Region(backward if isinstance(backward, Block) else ())],
            properties={
                "lost_backward": StringAttr(backward) if isinstance(backward, str) else None,
                "non_differentiable": _indices(non_differentiable) if non_differentiable else None,
                "keeps_none": UnitAttr() if keeps_none else None,
            },
        )

    @property
    def has_backward(self) -> bool:
        return self.regions[1].first_block is not None

    @property
    def inlet(self) -> BlockArgument | None:
        return self.regions[0].block.args[0] if self.has_backward else None

    @property
    def forward_args(self) -> Sequence[BlockArgument]:
        """The forward's argument for each operand."""
        return self.regions[0].block.args[self.has_backward :]

    @property
    def tensor_inputs(self) -> list[int]:
        """The indices of the operands for which the backward yields a gradient."""
        end = self.regions[1].blocks[0].last_op if self.has_backward else None
        has_place = _convention(self.operand_types, end and len(end.operands))
        return [index for index, type_ in enumerate(self.operand_types) if has_place(type_)]

    @property
    def tensor_outputs(self) -> list[int]:
        """The indices of the results whose gradients the backward takes."""
        has_place = self.takes_gradient_of
        return [index for index, type_ in enumerate(self.result_types) if has_place(type_)]

    @property
    def takes_gradient_of(self) -> Callable[[Attribute], bool]:
        """Whether the backward has an argument for a result of some type."""
        count = len(self.regions[1].blocks[0].args) - 1 if self.has_backward else None
        return _convention(self.result_types, count)

    @property
    def marked(self) -> list[int]:
        return [index.value.data for index in self.non_differentiable or ()]

    def set_marked(self, indices: Sequence[int]) -> None:
        self.non_differentiable = _indices(indices) if indices else None

    def set_lost_backward(self, how: Lost) -> None:
        self.lost_backward, self.keeps_none = StringAttr(how), None

    def verify_(self) -> None:
        types = checked_yield(self, self.forward, "forward")
        check_types(self, types, "yielded value", self.result_types, "result")
        if self.lost_backward and (self.has_backward or self.lost_backward.data not in _LOST):
            refuse(self, f"a backward is a region, or {', or '.join(map(repr, _LOST))}")
        for index in self.marked:
            if not 0 <= index < len(self.results):
                refuse(self, f"there is no result {index} to mark non-differentiable")
        if self.has_backward:
            self._verify_backward()
        arguments = [argument.type for argument in self.forward_args]
        check_types(self, self.operand_types, "operand", arguments, "forward argument")

    def _verify_backward(self) -> None:
        gradients = checked_yield(self, self.backward, "backward")
        inlet, outlet = (next(iter(region.block.arg_types), None) for region in self.regions)
        if not isinstance(inlet, InletType):
            refuse(self, "with a backward, the forward's first argument is a !pir.inlet")
        if not isinstance(outlet, OutletType):
            refuse(self, "the backward's first argument is a !pir.outlet")
        check_types(self, inlet.types, "saved value", outlet.types, "restored value")
        results = [self.results[index].type for index in self.tensor_outputs]
        incoming = self.backward.block.arg_types[1:]
        check_types(self, incoming, "incoming gradient", results, "tensor result", _is_like)
        inputs = [self.operands[index].type for index in self.tensor_inputs]
        check_types(self, gradients, "gradient", inputs, "tensor input", _is_like_or_none)

    def print(self, printer: Printer) -> None:
        print_call(printer, self)
        if self.marked:
            printer.print_string(f" non_differentiable {self.marked}")
        if self.keeps_none is not None:
            printer.print_string(" keeps_none")
        printer.print_string(" ")
        printer.print_region(self.forward)
        if self.has_backward:
            printer.print_string(" backward ")
            printer.print_region(self.backward)
        elif self.lost_backward is not None:
            printer.print_string(f" backward {self.lost_backward.data}")

    @classmethod
    def parse(cls, parser: Parser) -> PyLayerOp:
        operands, types, attributes = parse_call(parser)
        properties: dict[str, Attribute] = {}
        if parser.parse_optional_keyword("non_differentiable"):
            properties["non_differentiable"] = _indices(
                parser.parse_comma_separated_list(parser.Delimiter.SQUARE, parser.parse_integer)
            )
        if parser.parse_optional_keyword("keeps_none"):
            properties["keeps_none"] = UnitAttr()
        regions = [parser.parse_region(), Region()]
        if parser.parse_optional_keyword("backward"):
            if lost := parser.parse_optional_keyword_in(set(_LOST)):
                properties["lost_backward"] = StringAttr(lost)
            else:
                regions[1] = parser.parse_region()
        return cls.create(
            operands=operands,
            result_types=types,
            properties=properties,
            attributes=attributes,
            regions=regions,
        )


def ops_that_run(block: Block) -> Iterator[Operation]:
    """All ops but those of backward regions, which only autodiff reads."""
    for op in block.ops:
        yield op
        for nested in blocks_that_run(op) if op.regions else ():
            yield from ops_that_run(nested)


def _has_gradient(type_: Attribute) -> bool:
    return is_tensor(type_) or (is_foreign(type_) and is_differentiable(type_))


def _convention(types: Sequence[Attribute], count: int | None) -> Callable[[Attribute], bool]:
    """Which of these types have a place among a backward's `count` gradients.

    Tensors do, and scalars and other dialects' types unless they are integers. A backward may also
    leave out all but the tensors, or leave out no scalar. Each of the three counts is greater than
    the one before, or the choice makes no difference.
    """
    choices = _has_gradient, is_tensor, lambda type_: is_tensor(type_) or is_foreign(type_)
    return next((each for each in choices if sum(map(each, types)) == count), _has_gradient)


def _indices(indices: Sequence[int]) -> ArrayAttr[IntegerAttr]:
    return ArrayAttr(IntegerAttr(index, 64) for index in indices)


def _is_like(gradient: Attribute, value: Attribute) -> bool:
    if gradient == value or not (is_tensor(gradient) and is_tensor(value)):
        return gradient == value
    return compatible(meta_of(gradient), meta_of(value))


def _is_like_or_none(gradient: Attribute, tensor: Attribute) -> bool:
    return is_none(gradient) or _is_like(gradient, tensor)
