"""Adds a user's table to the registry."""

import os
import re
from dataclasses import replace
from pathlib import Path

from ..errors import OpError, did_you_mean
from ..registry import all_ops, register
from ..spec import Invoke, OpSpec, Reference
from .checks import call_problems, check
from .grammar import NAME, coerce
from .reader import Entry, Fault, TableError, read_table


def load_table(*paths: str | os.PathLike[str], namespace: str) -> None:
    """Register the ops of a YAML table, in one file or several, as `NAMESPACE.NAME`.

    Raises a `PirError` that lists every fault of the table, and then registers nothing.
    """
    if not re.fullmatch(NAME, namespace):
        raise OpError(f"a namespace is a name such as 'my_ops', not {namespace!r}")
    table = read_table(map(Path, paths))
    local = {entry.spec.name: entry.spec for entry in table.entries}
    faults = check(table) or [f for entry in table.entries for f in _call_faults(entry, local)]
    if faults:
        raise TableError(faults)
    register(_qualified(spec, namespace, local) for spec in local.values())


def _callee(invoke: Invoke, local: dict[str, OpSpec]) -> OpSpec | None:
    if invoke.op in local:
        return local[invoke.op]
    return all_ops()[invoke.op].spec if invoke.op in all_ops() else None


def _call_faults(entry: Entry, local: dict[str, OpSpec]) -> list[Fault]:
    invoke = entry.spec.invoke
    if invoke is None:
        return []
    if (callee := _callee(invoke, local)) is None:
        hint = did_you_mean(invoke.op, [*local, *all_ops()])
        return [entry.fault("invoke", f"there is no op '{invoke.op}'{hint}")]
    if callee is entry.spec:
        return [entry.fault("invoke", "the op invokes itself")]
    return [entry.fault(*problem) for problem in call_problems(invoke.args, callee)]


def _qualified(spec: OpSpec, namespace: str, local: dict[str, OpSpec]) -> OpSpec:
    def full(name: str) -> str:
        return f"{namespace}.{name}" if name in local else name

    invoke = spec.invoke
    if invoke and (callee := _callee(invoke, local)):
        args = tuple(
            value if isinstance(value, Reference) else coerce(value, declared.type)
            for value, declared in zip(invoke.args, callee.args)
        )
        invoke = Invoke(full(invoke.op), args)
    return replace(
        spec,
        name=full(spec.name),
        backward=spec.backward and full(spec.backward),
        forward=spec.forward and replace(spec.forward, op=full(spec.forward.op)),
        invoke=invoke,
    )
