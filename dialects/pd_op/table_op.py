"""The base of the generated ops: builds, verifies, prints and parses any entry of the table.

Operands are the entry's inputs, with a None value for an absent optional one, and then each
`Scalar` or `IntArray` that is not among the properties. `irdl_op_definition` on hundreds of classes
would take most of a second at every start, so a class makes its IRDL definition and its traits when
they are first asked for.
"""

from __future__ import annotations

from abc import ABCMeta
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from math import prod
from typing import Any, Self

import numpy as np
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.irdl import (
    AnyAttr,
    IRDLOperation,
    OperandDef,
    OptPropertyDef,
    PropertyDef,
    ResultDef,
    VarOperandDef,
    lazy_traits_def,
    traits_def,
)
from xdsl.irdl import OpDef as IrdlDefinition
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.printer import Printer
from xdsl.traits import NoMemoryEffect

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.attributes import coerce
from xdsl_pir.ops.compute import attribute_value
from xdsl_pir.ops.errors import OpError, did_you_mean
from xdsl_pir.ops.folding import fold
from xdsl_pir.ops.inference import infer_cached
from xdsl_pir.ops.meta import Meta, compatible, describe
from xdsl_pir.ops.registry import OpDef, lookup
from xdsl_pir.ops.spec import REQUIRED, Arg
from xdsl_pir.ops.symbolic import SymbolicSize, has_symbols, is_symbolic, same

from ..canonicalization import Canonicalizes, Folds
from ..fields import RESERVED
from ..pir import CombineOp
from ..syntax import parse_signature, print_signature
from ..types import is_none, is_tensor, meta_of, tensor_meta, type_of
from ..verification import DefinedBeforeUse, check_in_place, count, refuse
from .arguments import bind, check_operand, checked_argument, default_of, naming, none_beside
from .boundary import DenseOp
from .literals import decode, encode, parse_literal, print_literal
from .traits import is_constant, traits_of

_LARGEST_FOLDED_OPERAND = 64


class _NoVirtualSubclasses(ABCMeta):
    """Passes ask `isinstance` of each op again and again, and `ABCMeta` answers that slowly."""

    __instancecheck__ = type.__instancecheck__


class OpCall(Operation, metaclass=_NoVirtualSubclasses):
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

    def set_argument(self, name: str, value: object) -> None:
        """As with any xDSL op, the result types stay as they are."""
        definition, arguments = self.definition, self.arguments()
        position = definition.spec.position[name]
        with naming(definition):
            arguments[position] = checked_argument(definition.spec.args[position], value)
            self.operands, properties = split_arguments(definition, arguments)
        self.properties.pop(name, None)
        self.properties.update(properties)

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
        check_in_place(self)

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
            check_operand(arg, value.type)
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


def small_constant(value: SSAValue) -> np.ndarray[Any, Any] | None:
    """The elements of a value that a constant op of a few elements defines."""
    op = value.owner
    if not isinstance(op, OpCall | DenseOp) or op.operands or not is_tensor(value.type):
        return None
    meta = tensor_meta(value.type)
    if not meta.is_static or has_symbols(meta.dims) or prod(meta.shape) > _LARGEST_FOLDED_OPERAND:
        return None
    if isinstance(op, DenseOp):
        return op.array
    definition, arguments = op.definition, op.arguments()
    is_known = is_constant(definition.spec) and not has_symbols(arguments)
    return fold(definition, arguments)[0] if is_known else None


def held_sizes(value: SSAValue) -> tuple[int, ...] | None:
    """The elements of a number or a vector in the form that folding gives to symbolic sizes."""
    op = value.owner
    if not isinstance(op, OpCall) or not is_tensor(value.type):
        return None
    if (meta := tensor_meta(value.type)).dtype not in (dtypes.int32, dtypes.int64):
        return None
    if op.definition.name == "full" and not op.operands and same(prod(meta.shape), 1):
        number = op.argument("value")
        return (number,) if is_symbolic(number) or type(number) is int else None
    if op.definition.name == "concat" and isinstance(listed := op.operands[0].owner, CombineOp):
        parts = [held_sizes(item) for item in listed.operands]
        if meta.dims is not None and meta.ndim == 1 and all(parts):
            return tuple(size for part in parts for size in part or ())
    return None


def _known_number(value: SSAValue, stand_in: Callable[[SSAValue], Any]) -> Any:
    if (constant := small_constant(value)) is not None:
        return constant
    sizes = held_sizes(value)
    return sizes[0] if sizes and len(sizes) == 1 and has_symbols(sizes) else stand_in(value)


def _type_only(value: SSAValue) -> Meta:
    return meta_of(value.type)


def known_part(arg: Arg, value: SSAValue, stand_in: Callable[[SSAValue], Any] = _type_only) -> Any:
    """A computed attribute as far as it is constant, with a `stand_in` for each other part."""
    if isinstance(value.owner, CombineOp):
        return attribute_value(arg, [_known_number(x, stand_in) for x in value.owner.operands])
    if (constant := small_constant(value)) is not None:
        return attribute_value(arg, constant)
    if not arg.is_scalar and has_symbols(sizes := held_sizes(value)):
        return sizes
    return _known_number(value, stand_in)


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
            if all(isinstance(part, int | float | complex | SymbolicSize) for part in parts):
                arguments[index] = known
                folded.append(value)
    if folded:
        op.operands, properties = split_arguments(op.definition, arguments)
        op.properties.update(properties)
    return folded


@cache
def _entry_of(kind: type[Operation]) -> OpDef:
    return lookup(kind.name[len("pd_op.") :])


def _parts(
    definition: OpDef, arguments: Sequence[Any], types: Sequence[Attribute] | None
) -> dict[str, Any]:
    """What `Operation.create` takes. Result types default to the inferred."""
    operands, properties = split_arguments(definition, arguments)
    if types is None:
        plain = [
            value if isinstance(value, SSAValue) else decode(properties[arg.name])
            for arg, value in zip(definition.spec.args, arguments)
        ]
        types = [type_of(meta) for meta in infer_results(definition, plain)]
    return {"operands": operands, "result_types": types, "properties": properties}


@cache
def _irdl_definition(kind: type[TableOp]) -> IrdlDefinition:
    """The names of the op's parts, for PDL and xDSL's parser. The entry's rules verify them."""
    spec, anything = _entry_of(kind).spec, AnyAttr()
    fields = spec.field_names(RESERVED)
    operands = [(name, OperandDef(anything)) for name in fields[: len(spec.inputs)]]
    if any(arg.may_be_operand for arg in spec.attributes):
        operands.append(("computed_attributes", VarOperandDef(anything)))
    return IrdlDefinition(
        kind.name,
        operands=operands,
        results=[(name, ResultDef(anything)) for name in fields[len(spec.args) :]],
        properties={
            arg.name: (OptPropertyDef if arg.may_be_operand else PropertyDef)(anything)
            for arg in spec.attributes
        },
        traits=kind.traits,
    )


class TableOp(OpCall, IRDLOperation):
    traits = traits_def(NoMemoryEffect(), Canonicalizes(), Folds(), DefinedBeforeUse())

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.traits = lazy_traits_def(lambda: (*TableOp.traits, *traits_of(_entry_of(cls).spec)))

    def __init__(
        self, *args: object, result_types: Sequence[Attribute] | None = None, **named: object
    ) -> None:
        """Takes the entry's args, by position or name: `ScaleOp(x, bias=1.0)`.

        An optional input that is left out becomes a `pir.none`, at the start of an operand's block.
        """
        definition = self.definition
        with naming(definition):
            values = bind(definition.spec, args, named)
            if absent := [i for i in range(len(definition.spec.inputs)) if values[i] is None]:
                none = none_beside(values)
                values = [none if i in absent else value for i, value in enumerate(values)]
            Operation.__init__(self, **_parts(definition, values, result_types))

    def __post_init__(self) -> None:
        """An attribute that is left out, as by PDL or in generic syntax, gets its default."""
        spec = self.definition.spec
        if len(self.properties) < len(spec.attributes):
            missing = [arg for arg in spec.attributes if arg.name not in self.properties]
            # Operands beyond the inputs compute attributes: first those that have no default.
            computable = [arg for arg in missing if arg.may_be_operand]
            computable.sort(key=lambda arg: arg.default is not REQUIRED)
            computed = computable[: max(0, len(self.operands) - len(spec.inputs))]
            for arg in missing:
                if arg not in computed and (default := default_of(arg)) is not REQUIRED:
                    self.properties[arg.name] = encode(coerce(arg, default))
        Operation.__post_init__(self)

    def clone_without_regions(self, *args: Any, **options: Any) -> Self:
        """xDSL gives a clone its operands later, so a computed attribute would seem left out."""
        clone = super().clone_without_regions(*args, **options)
        if len(clone.properties) != len(self.properties):
            clone.properties = dict(self.properties)
        return clone

    @property
    def definition(self) -> OpDef:
        return _entry_of(type(self))

    @classmethod
    def get_irdl_definition(cls) -> IrdlDefinition:
        return _irdl_definition(cls)

    @classmethod
    def build(  # pyright: ignore[reportIncompatibleMethodOverride]
        cls,
        arguments: Sequence[Any],
        types: Sequence[Attribute] | None = None,
        attributes: Mapping[str, Attribute] = {},
    ) -> Self:
        """The constructor without its checks: from an operand or a plain value for every arg."""
        definition = _entry_of(cls)
        if len(arguments) != len(definition.spec.args):
            raise OpError(f"{cls.name}: takes all of ({', '.join(definition.spec.position)})")
        return cls.create(**_parts(definition, arguments, types), attributes=attributes)

    def print(self, printer: Printer) -> None:
        self.print_arguments(printer)
        print_signature(printer, self)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        unresolved, properties = cls.parse_arguments(parser, _entry_of(cls))
        operands, types, attributes = parse_signature(parser, unresolved)
        return cls.create(
            operands=operands, result_types=types, properties=properties, attributes=attributes
        )
