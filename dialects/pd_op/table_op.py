"""The base of the generated ops: builds, verifies, prints and parses any entry of the table.

Operands are the entry's inputs, with a None value for an absent optional one, and then each
`Scalar` or `IntArray` that is not among the properties. These classes are no IRDL ops, because
defining hundreds of those would take most of a second at every start.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from xdsl.ir import Attribute, Operation, OpResult, SSAValue
from xdsl.irdl import traits_def
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern
from xdsl.printer import Printer
from xdsl.traits import HasCanonicalizationPatternsTrait, NoMemoryEffect

from xdsl_pir.ops.attributes import coerce
from xdsl_pir.ops.compute import attribute_value
from xdsl_pir.ops.errors import OpError, did_you_mean
from xdsl_pir.ops.folding import fold
from xdsl_pir.ops.inference import infer_cached
from xdsl_pir.ops.meta import Meta, compatible, describe
from xdsl_pir.ops.registry import OpDef, lookup
from xdsl_pir.ops.spec import REQUIRED, Arg

from ..pir import CombineOp
from ..syntax import parse_signature, print_signature
from ..types import ArrayType, ListType, is_none, is_tensor, meta_of, tensor_meta, type_of
from ..verification import DefinedBeforeUse, count, refuse
from .boundary import DenseOp
from .literals import decode, encode, parse_literal, print_literal

_ORDER = DefinedBeforeUse()
_LARGEST_FOLDED_OPERAND = 64


def operand(index: int) -> SSAValue:
    return _field(lambda op: op.operands[index])


def result(index: int) -> OpResult:
    return _field(lambda op: op.results[index])


def attribute(name: str) -> Any:
    """The attribute's plain value, or the operand that computes it."""
    return _field(lambda op: op.argument(name))


def _field(getter: Any) -> Any:
    return property(getter)


class OpCall(Operation):
    """An application of a table entry, before or after lowering."""

    @property
    def definition(self) -> OpDef:
        raise NotImplementedError

    def arguments(self) -> list[Any]:
        """For each arg of the entry, its operand or its plain value."""
        operands, properties = iter(self.operands), self.properties
        return [
            decode(properties[arg.name])
            if arg.name in properties and not arg.is_tensor
            else next(operands)
            for arg in self.definition.spec.args
        ]

    def argument(self, name: str) -> Any:
        return self.arguments()[self.definition.spec.position[name]]

    def reads_data_of(self, index: int) -> bool:
        """False for an operand of which the op reads only the shape and dtype."""
        spec = self.definition.spec
        return index >= len(spec.inputs) or spec.inputs[index].name not in spec.no_need_buffer

    def inferred_types(self) -> list[Attribute]:
        """What the type rule says. A result that is declared None stays so: it is not wanted."""
        metas = infer_results(self.definition, self.arguments())
        return [
            declared if is_none(declared) else type_of(meta)
            for declared, meta in zip(self.result_types, metas)
        ]

    def verify_(self) -> None:
        try:
            self.verify_arguments()
            self._verify_results()
        except OpError as error:
            refuse(self, str(error))
        _ORDER.verify(self)

    def verify_arguments(self, extra_properties: Sequence[str] = ()) -> None:
        spec = self.definition.spec
        names = {arg.name for arg in spec.attributes}
        for name in self.properties.keys() - names - set(extra_properties):
            raise OpError(f"there is no attribute '{name}'{did_you_mean(name, names)}")
        computed = [arg for arg in spec.attributes if arg.name not in self.properties]
        for arg in computed:
            if not arg.may_be_operand:
                raise OpError(f"the attribute '{arg.name}' is missing")
        expected = [*spec.inputs, *computed]
        if len(self.operands) != len(expected) or self.regions:
            wanted = ", ".join(arg.name for arg in expected)
            raise OpError(f"takes operands ({wanted}), but has {len(self.operands)}")
        for arg, value in zip(expected, self.operands):
            _check_operand(arg, value.type)
        for arg in spec.attributes:
            if arg.name in self.properties:
                coerce(arg, decode(self.properties[arg.name]))
        for arg in spec.attributes if self.attributes else ():
            if arg.name in self.attributes and not self._braces_agree(arg):
                raise OpError(
                    f"'{arg.name}' is the op's own, and has no effect in braces; "
                    f"write it in the parentheses, as ({arg.name} = ...)"
                )

    def _braces_agree(self, arg: Arg) -> bool:
        """Whether an attribute in braces only repeats the value that the op has."""
        try:
            repeated = encode(coerce(arg, decode(self.attributes[arg.name])))
        except OpError:
            return False
        return repeated == self.properties.get(arg.name)

    def _verify_results(self) -> None:
        spec = self.definition.spec
        if len(self.results) != len(spec.outputs):
            raise OpError(f"gives {count(len(spec.outputs), 'result')}, not {len(self.results)}")
        metas = infer_results(self.definition, self.arguments())
        for output, declared, meta in zip(spec.outputs, self.result_types, metas):
            may_be_none = output.optional or output.intermediate or spec.forward is not None
            if not (may_be_none and is_none(declared)) and not compatible(meta_of(declared), meta):
                raise OpError(f"'{output.name}' is {describe(meta)}, but is declared {declared}")

    def print_arguments(self, printer: Printer) -> None:
        """`(%x, %y, axis = 1, shape = %s)`, less the attributes that have their default."""
        shown = [
            (arg, value)
            for arg, value in zip(self.definition.spec.args, self.arguments())
            if arg.type != "Place" and (isinstance(value, SSAValue) or not _is_default(arg, value))
        ]

        def print_one(pair: tuple[Arg, Any]) -> None:
            arg, value = pair
            if not arg.is_tensor:
                printer.print_string(f"{arg.name} = ")
            if isinstance(value, SSAValue):
                printer.print_ssa_value(value)
            else:
                print_literal(printer, value)

        with printer.in_parens():
            printer.print_list(shown, print_one)

    @staticmethod
    def parse_arguments(
        parser: Parser, definition: OpDef
    ) -> tuple[list[UnresolvedOperand], dict[str, Attribute]]:
        declared = {arg.name: arg for arg in definition.spec.attributes}
        inputs: list[UnresolvedOperand] = []
        given: dict[str, Any] = {}

        def parse_one() -> None:
            if not given and (value := parser.parse_optional_unresolved_operand()) is not None:
                inputs.append(value)
                return
            position = parser.pos
            name = parser.expect(parser.parse_optional_identifier, "expected NAME = VALUE")
            try:
                if name in given:
                    raise OpError(f"'{name}' is given twice")
                if name not in declared:
                    raise OpError(f"there is no attribute '{name}'{did_you_mean(name, declared)}")
                parser.parse_punctuation("=")
                value = parser.parse_optional_unresolved_operand()
                given[name] = value or coerce(declared[name], parse_literal(parser))
            except OpError as error:
                parser.raise_error(f"pd_op.{definition.name}: {error}", position)

        parser.parse_comma_separated_list(parser.Delimiter.PAREN, parse_one)
        properties: dict[str, Attribute] = {}
        for name, arg in declared.items():
            value = "cpu" if arg.type == "Place" else given.get(name, arg.default)
            if value is REQUIRED:
                parser.raise_error(f"pd_op.{definition.name}: the attribute '{name}' is missing")
            if isinstance(value, UnresolvedOperand):
                inputs.append(value)
            else:
                properties[name] = encode(coerce(arg, value))
        return inputs, properties


def _is_default(arg: Arg, value: Any) -> bool:
    return arg.default is not REQUIRED and repr(coerce(arg, arg.default)) == repr(value)


def _check_operand(arg: Arg, type_: Attribute) -> None:
    if is_none(type_):
        if not arg.optional:
            raise OpError(f"'{arg.name}' needs a tensor, but is None")
    elif arg.type == "TensorArray":
        if not isinstance(type_, ArrayType):
            raise OpError(f"'{arg.name}' must be a tensor array, not {type_}")
    elif isinstance(type_, ListType):
        if arg.type not in ("Tensor[]", "IntArray"):
            raise OpError(f"'{arg.name}' must be a tensor, not {type_}")
    elif arg.type == "Tensor[]" or not is_tensor(type_):
        kind = "a list of tensors" if arg.type == "Tensor[]" else "a tensor"
        raise OpError(f"'{arg.name}' must be {kind}, not {type_}")


def small_constant(value: SSAValue) -> np.ndarray[Any, Any] | None:
    """The elements of a value that a constant op of a few elements defines."""
    op = value.owner
    if not isinstance(op, OpCall | DenseOp) or op.operands or not is_tensor(value.type):
        return None
    meta = tensor_meta(value.type)
    if not meta.is_static or np.prod(meta.shape, dtype=object) > _LARGEST_FOLDED_OPERAND:
        return None
    if isinstance(op, DenseOp):
        return op.array
    definition = op.definition
    if definition.name not in ("full", "full_int_array", "assign_value"):
        return None
    return fold(definition, op.arguments())[0]


def _type_only(value: SSAValue) -> Meta:
    return meta_of(value.type)


def known_part(arg: Arg, value: SSAValue, stand_in: Callable[[SSAValue], Any] = _type_only) -> Any:
    """A computed attribute as far as it is constant, with a `stand_in` for each other part."""
    if isinstance(value.owner, CombineOp):
        parts = [(item, small_constant(item)) for item in value.owner.operands]
        return attribute_value(arg, [stand_in(v) if c is None else c for v, c in parts])
    constant = small_constant(value)
    return stand_in(value) if constant is None else attribute_value(arg, constant)


def infer_results(definition: OpDef, arguments: Sequence[Any]) -> tuple[Meta, ...]:
    known = [
        value
        if not isinstance(value, SSAValue)
        else meta_of(value.type)
        if arg.is_tensor
        else known_part(arg, value)
        for arg, value in zip(definition.spec.args, arguments)
    ]
    return infer_cached(definition, known)


def split_arguments(
    definition: OpDef, arguments: Sequence[Any]
) -> tuple[list[SSAValue], dict[str, Attribute]]:
    """The operands and properties that hold `arguments`."""
    operands: list[SSAValue] = []
    properties: dict[str, Attribute] = {}
    for arg, value in zip(definition.spec.args, arguments, strict=True):
        if isinstance(value, SSAValue):
            operands.append(value)
        else:
            properties[arg.name] = encode("cpu" if arg.type == "Place" else coerce(arg, value))
    return operands, properties


def fold_attribute_operands(op: OpCall) -> list[SSAValue]:
    """Turn constant `Scalar` and `IntArray` operands into attributes, and return those operands."""
    spec = op.definition.spec
    if len(op.operands) == len(spec.inputs):
        return []
    arguments, folded = op.arguments(), []
    for index, (arg, value) in enumerate(zip(spec.args, arguments)):
        if not arg.is_tensor and isinstance(value, SSAValue):
            known = known_part(arg, value)
            parts = known if isinstance(known, tuple) else (known,)
            if all(isinstance(part, int | float | complex) for part in parts):
                arguments[index] = known
                folded.append(value)
    if folded:
        op.operands, properties = split_arguments(op.definition, arguments)
        op.properties.update(properties)
    return folded


class _FoldAttributeOperands(RewritePattern):
    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        if isinstance(op, OpCall) and fold_attribute_operands(op):
            rewriter.notify_op_modified(op)


class _Canonicalizes(HasCanonicalizationPatternsTrait):
    @classmethod
    def get_canonicalization_patterns(cls) -> tuple[RewritePattern, ...]:
        return (_FoldAttributeOperands(),)


class TableOp(OpCall):
    # Not speculatable: a kernel may refuse its data, as with an index out of range.
    traits = traits_def(NoMemoryEffect(), _Canonicalizes(), _ORDER)

    @property
    def definition(self) -> OpDef:
        return lookup(self.name[len("pd_op.") :])

    @classmethod
    def build(
        cls,
        arguments: Sequence[Any],
        types: Sequence[Attribute] | None = None,
        attributes: Mapping[str, Attribute] = {},
    ) -> Self:
        """From an operand or a plain value for each arg. Result types default to the inferred."""
        definition = lookup(cls.name[len("pd_op.") :])
        operands, properties = split_arguments(definition, arguments)
        if types is None:
            plain = [
                value if isinstance(value, SSAValue) else decode(properties[arg.name])
                for arg, value in zip(definition.spec.args, arguments)
            ]
            types = [type_of(meta) for meta in infer_results(definition, plain)]
        return cls.create(
            operands=operands, result_types=types, properties=properties, attributes=attributes
        )

    def print(self, printer: Printer) -> None:
        self.print_arguments(printer)
        print_signature(printer, self)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        unresolved, properties = cls.parse_arguments(parser, lookup(cls.name[len("pd_op.") :]))
        operands, types, attributes = parse_signature(parser, unresolved)
        return cls.create(
            operands=operands, result_types=types, properties=properties, attributes=attributes
        )
