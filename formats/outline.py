"""What a caller must know of a program, as plain data: its ports and its parameters."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from xdsl_pir.ops.meta import Meta, TensorMeta, describe


class StackMeta(NamedTuple):
    items: list[PortType]
    """The types in each of its tuples."""
    text: str


class ForeignType(NamedTuple):
    """No array has it."""

    text: str


PortType: TypeAlias = "Meta | StackMeta | ForeignType"


def describe_port(type_: PortType) -> str:
    return type_.text if isinstance(type_, StackMeta | ForeignType) else describe(type_)


def is_dynamic(type_: PortType) -> bool:
    if isinstance(type_, StackMeta | list):
        return any(map(is_dynamic, type_ if isinstance(type_, list) else type_.items))
    return isinstance(type_, TensorMeta) and not type_.is_static


class Source(NamedTuple):
    """An input or a parameter."""

    name: str
    type: PortType
    is_parameter: bool
    default: int | None
    """What fills it if it has no value."""

    @property
    def what(self) -> str:
        return f"the {'parameter' if self.is_parameter else 'input'} {self.name!r}"


class Sink(NamedTuple):
    """An output or an update."""

    name: str
    type: PortType
    is_update: bool
    is_saved: bool
    """It goes to a backward."""


class Parameter(NamedTuple):
    meta: Meta
    is_transient: bool
    is_levels: bool
    """It is dequantized."""


def persistent(declared: Mapping[str, Parameter]) -> list[str]:
    return [name for name, parameter in declared.items() if not parameter.is_transient]


class Work(NamedTuple):
    """What the time to compile a program depends on."""

    table_ops: int
    convolutions: int
    """Those with distinct types, for equal ones share their code."""


class Outline(NamedTuple):
    sources: list[Source]
    sinks: list[Sink]
    parameters: dict[str, Parameter]
    work: Work
