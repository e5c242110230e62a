"""Turns an old op into one of the table, by the data in `names.yaml`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import yaml

from xdsl_pir.ops.attributes import coerce
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.meta import ArrayMeta, TensorMeta
from xdsl_pir.ops.registry import all_ops, lookup
from xdsl_pir.ops.spec import REQUIRED, Arg

from .builder import Builder, Node, flattened, is_constant, takes_list
from .program import OldOp, Variable, dtype_of

Results: TypeAlias = dict[str, Any]
"""By the old op's output slots: a value, a list of them, or None."""

_NO_DTYPE = -1
_TABLE = yaml.safe_load(Path(__file__).with_name("names.yaml").read_bytes())
RENAMED: dict[str, str] = {old: new for new, olds in _TABLE["ops"].items() for old in olds.split()}


def _by_op(section: str) -> dict[str, dict[str, Any]]:
    return {name: entry for names, entry in _TABLE[section].items() for name in names.split()}


SLOTS, DEFAULTS = _by_op("slots"), _by_op("defaults")


class UntranslatableError(Exception):
    """The op is sound, but the table has nothing that computes it."""


def table_name(old: str) -> str | None:
    entry = None if old in _TABLE["unrelated"].split() else all_ops().get(RENAMED.get(old, old))
    if entry is None or entry.spec.hand_written or entry.spec.forward or "own" in entry.spec.traits:
        return None
    return entry.name


def _loosely(name: str) -> str:
    return name.replace("_", "").lower()


def _namesake(name: str, among: Mapping[str, object]) -> str | None:
    """What goes by the table's `name`, or by a synonym of it."""
    spelled = {_loosely(key): key for key in among}
    wanted = map(_loosely, (name, *_TABLE["synonyms"].get(name, "").split()))
    return next((spelled[each] for each in wanted if each in spelled), None)


@dataclass
class Call:
    """An old op, with the values that its inputs have."""

    old: OldOp
    inputs: dict[str, list[Node]]
    variables: Mapping[str, Variable]
    builder: Builder
    release: int
    used: set[str] = field(default_factory=set)
    """The inputs that the translation has accounted for."""

    @property
    def name(self) -> str:
        """That of the table's op."""
        return RENAMED.get(self.old.type, self.old.type)

    def tensors(self, slot: str) -> list[Node]:
        self.used.add(slot)
        return self.inputs.get(slot, [])

    def tensor(self, slot: str) -> Node:
        self.old.sole_input(slot)
        if not isinstance((node := self.tensors(slot)[0]).meta, TensorMeta):
            raise UntranslatableError(f"'{slot}' is a tensor array")
        return node

    def attribute(self, name: str, type_: str, default: Any = REQUIRED) -> Any:
        if name not in self.old.attributes and default is REQUIRED:
            raise OpError(f"the attribute '{name}' is missing")
        arg = Arg(name, type_, default)
        return coerce(arg, _converted(arg, self.old.attributes.get(name, default)))

    def declared(self, slot: str) -> TensorMeta | ArrayMeta | None:
        """The type that the file gives the variable in an input or output slot."""
        names = self.old.outputs.get(slot) or self.old.inputs.get(slot) or [""]
        return variable.meta if (variable := self.variables.get(names[0])) else None

    def rank(self, slot: str) -> int:
        for meta in (self.tensor(slot).meta, self.declared(slot)):
            if isinstance(meta, TensorMeta) and meta.dims is not None:
                return meta.ndim
        raise UntranslatableError(f"the rank of '{slot}' is unknown")

    def argument(self, name: str, of: str | None = None) -> Any:
        """What the old op has for an argument of the table's op."""
        spec = lookup(of or self.name).spec
        arg = spec.args[spec.position[name]]
        listed = SLOTS.get(spec.name, {}).get(name, "").split()
        self.used.update(each.rstrip("*") for each in listed)
        for each in listed:
            if (slot := each.rstrip("*")) in self.inputs:
                return self._operand(arg, slot, is_list=each != slot)
            if slot in self.old.attributes and not arg.is_tensor:
                return _converted(arg, self.old.attributes[slot])
        if not arg.is_tensor and (key := _namesake(name, self.old.attributes)):
            return _converted(arg, self.old.attributes[key])
        # An attribute that names variables is among the inputs, under its own lowercase name.
        slots = {s: None for s in self.inputs if arg.is_tensor or s.islower()}
        if slot := _namesake(name, slots):
            return self._operand(arg, slot, is_list=takes_list(arg) and len(self.inputs[slot]) > 1)
        if arg.optional or arg.type == "Place" or (arg.name == "key" and "random" in spec.traits):
            return None if arg.is_tensor else "cpu"
        if (default := DEFAULTS.get(spec.name, {}).get(name, arg.default)) is REQUIRED:
            raise OpError(f"the {'input' if arg.is_tensor else 'attribute'} '{name}' is missing")
        return default

    def _operand(self, arg: Arg, slot: str, *, is_list: bool) -> Any:
        nodes = self.tensors(slot)
        is_list |= arg.type == "Tensor[]"
        if not is_list and len(nodes) != 1:
            raise OpError(f"the input '{slot}' must be one variable, not {len(nodes)}")
        if not (arg.is_tensor or arg.may_be_operand or is_constant(nodes)):
            raise UntranslatableError(f"'{slot}' is computed at run time")
        if arg.type != "TensorArray" and any(isinstance(n.meta, ArrayMeta) for n in nodes):
            raise UntranslatableError(f"'{slot}' is a tensor array")
        return nodes if is_list else nodes[0]

    def mapped(self, name: str | None = None, /, **given: Any) -> Results:
        """Emit the table's op. Its arguments come from the old op, but for those `given`."""
        entry = lookup(name or self.name)
        args = [
            given[arg.name] if arg.name in given else self.argument(arg.name, entry.name)
            for arg in entry.spec.args
        ]
        results: Results = {}
        for output, result in zip(entry.spec.outputs, self.builder.call(entry, args)):
            listed = SLOTS.get(entry.name, {}).get(output.name, "").split()
            slots = (slot for slot in listed if slot in self.old.outputs)
            if slot := next(slots, None) or _namesake(output.name, self.old.outputs):
                results.setdefault(slot, result)
        if not flattened(list(results.values())):
            raise OpError(f"the output '{entry.spec.outputs[0].name}' is missing")
        return results

    def check_nothing_is_ignored(self) -> None:
        for slot in sorted(self.inputs.keys() - self.used):
            raise UntranslatableError(f"the input '{slot}' is not supported")
        for name, neutral in _TABLE["neutral"].items():
            if (value := self.old.attributes.get(name, neutral)) != neutral:
                raise UntranslatableError(f"{name} = {value!r} is not supported")


def _converted(arg: Arg, value: Any) -> Any:
    """An attribute's value, from its old spelling."""
    if arg.type == "DataType" and type(value) is int:
        unset = None if arg.default is REQUIRED else arg.default
        return unset if value == _NO_DTYPE else dtype_of(value)
    if arg.is_scalar and isinstance(value, str):
        return number_in(value)
    if takes_list(arg) and isinstance(value, int | float):
        return [value]
    return "NCHW" if value == "AnyLayout" else value


def number_in(text: str) -> int | float:
    """Some numbers are stored as text, for a float attribute has only 32 bits."""
    try:
        return int(text) if text.lstrip("-").isdigit() else float(text)
    except ValueError:
        raise OpError(f"{text!r} is not a number") from None
