"""The stable name of each value: what users list, and give to passes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from xdsl.dialects.builtin import LocationAttr, NameLoc, StringAttr
from xdsl.ir import Block, Operation, OpResult, SSAValue

from xdsl_pir.ops.errors import PirError, did_you_mean

from .locations import label_of
from .pd_op.boundary import InputOp, OutputOp
from .pir import ParameterOp

WRITTEN_NAMES = "%"
"""Starts a name location that lists an op's results, or a function's arguments, as a file
spelled them.

xDSL drops a suffix such as `_1` from a value's name, and numbers equal names afresh."""


def as_hint(name: str) -> str:
    """A name as SSA syntax allows it, and in a form that xDSL leaves alone."""
    hint = re.sub(r"_(\d+)$", r".\1", re.sub(r"[^A-Za-z0-9_$.-]", "_", name))
    return hint if re.match(r"[A-Za-z_$.]", hint) else f"v{hint}"


def named_values(block: Block) -> dict[str, SSAValue]:
    """Every value of the block, in order. One that is an output also goes by that name."""
    names: dict[str, SSAValue] = {}
    own = {op.key.data for op in block.ops if isinstance(op, InputOp | ParameterOp | OutputOp)}
    seen: Counter[str] = Counter()

    def add(stem: str, value: SSAValue) -> None:
        name = stem
        while name in names or name in own:
            seen[stem] += 1
            name = f"{stem}_{seen[stem]}"
        names[name] = value

    for argument, name in zip(block.args, _written_names(block.parent_op(), block.args)):
        add(name or argument.name_hint or f"arg{argument.index}", argument)
    fetched = {(op.key.data, op.value) for op in block.ops if isinstance(op, OutputOp)}
    for op in block.ops:
        if isinstance(op, InputOp | ParameterOp | OutputOp):
            names.setdefault(op.key.data, op.value)
            continue
        for result, name in zip(op.results, _written_names(op, op.results)):
            if not (name := name or result.name_hint):
                stem = label_of(op).rpartition(".")[2]
                name = f"{stem}.{seen[f'{stem}.']}"
                seen[f"{stem}."] += 1
            if (name, result) not in fetched:
                add(name, result)
    return names


def _written_names(op: Operation | None, values: Sequence[SSAValue]) -> list[str]:
    location, written = op and op.location, []
    if isinstance(location, NameLoc) and location.desc.data.startswith(WRITTEN_NAMES):
        written = location.desc.data[1:].split(",")
    hints = [value.name_hint for value in values[: len(written)]]
    # An op that a pass made may have this location too, but not these names.
    if [re.sub(r"_\d+$", "", name) or None for name in written] != hints:
        written = []
    return written + [""] * (len(values) - len(written))


def location_of(result: OpResult) -> LocationAttr:
    """For an op that takes over this one result: the place of its op, with its written name."""
    location = result.op.location
    if isinstance(location, NameLoc) and location.desc.data.startswith(WRITTEN_NAMES):
        written = location.desc.data[1:].split(",")[result.index :][:1]
        return NameLoc(StringAttr(WRITTEN_NAMES + "".join(written)), location.location)
    return location


def find_value(names: dict[str, SSAValue], name: str) -> SSAValue:
    if (value := names.get(name) or names.get(name.removeprefix("%"))) is None:
        raise PirError(f"no value is named {name!r}{did_you_mean(name, names)}")
    return value
