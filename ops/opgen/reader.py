"""Reads YAML tables into typed specs, and remembers where each came from."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import yaml

from ..errors import PirError, did_you_mean
from ..spec import ForwardSignature, OpSpec
from . import grammar
from .grammar import GrammarError, Signature


@dataclass(frozen=True, order=True)
class Fault:
    path: Path
    line: int
    """0 for a fault of the whole file."""
    op: str
    cause: str

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}" if self.line else self.path
        return f"{place}: error: {self.op + ': ' if self.op else ''}{self.cause}"


class TableError(PirError):
    """A table has faults. The message lists them all, one a line."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = sorted(set(faults))
        super().__init__("\n".join(map(str, self.faults)))


@dataclass(frozen=True)
class Entry:
    spec: OpSpec
    path: Path
    lines: dict[str, int]
    """The line of each key."""
    values: dict[str, Any]
    """The parsed value of each key, with what the spec does not keep."""

    def fault(self, key: str, cause: str) -> Fault:
        line = self.lines.get(key) or min(self.lines.values())
        return Fault(self.path, line, self.spec.name, cause)


@dataclass
class Table:
    entries: list[Entry] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    unreadable: set[str] = field(default_factory=set)
    """Ops that exist but have no entry, because of a fault that is already listed."""


def _parse_flag(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise GrammarError(f"expected true or false, found {text!r}")
    return text.lower() == "true"


def _parse_number(text: str) -> float:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    raise GrammarError(f"expected a number, found {text!r}")


def _parse_traits(text: str) -> tuple[str, ...]:
    """Paddle's C++ traits, which are qualified names, mean nothing here."""
    return tuple(name for name in grammar.split(text) if "::" not in name)


_PARSERS: dict[str, Callable[[str], Any]] = {
    "op": grammar.parse_op_name,
    "backward_op": grammar.parse_op_name,
    "backward": grammar.parse_op_name,
    "args": grammar.parse_args,
    "output": grammar.parse_outputs,
    "forward": grammar.parse_signature,
    "invoke": grammar.parse_invoke,
    "inplace": grammar.parse_pairs,
    "view": grammar.parse_pairs,
    "optional": grammar.parse_names,
    "intermediate": grammar.parse_names,
    "no_need_buffer": grammar.parse_names,
    "dtypes": grammar.parse_names,
    "output_dtypes": grammar.parse_output_dtypes,
    "traits": _parse_traits,
    "neutral": _parse_number,
    "data_type": grammar.parse_op_name,
    "doc": lambda text: " ".join(text.split()),
    "hand_written": _parse_flag,
}
_ABOUT_CPP = (
    *("kernel", "infer_meta", "composite", "interfaces", "data_transform"),
    *("support_dygraph_mode", "python_api"),
)
"""Keys that tie an entry of Paddle's to its C++. They are accepted and not read."""


def read_table(paths: Iterable[Path]) -> Table:
    """One table from several files. A folder stands for the YAML files in it."""
    table = Table()
    files: dict[Path, Path] = {}
    for path in paths:
        found = sorted([*path.glob("*.yaml"), *path.glob("*.yml")]) if path.is_dir() else [path]
        if not found:
            table.faults.append(Fault(path, 0, "", "this folder holds no .yaml file"))
        files.update((file.absolute(), file) for file in found)
    for file in files.values():
        for node in _entry_nodes(file, table.faults):
            _read_entry(file, node, table)
    return table


def _entry_nodes(path: Path, faults: list[Fault]) -> list[yaml.Node]:
    line = 0
    try:
        data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
        root = yaml.compose(data, yaml.SafeLoader)
        if isinstance(root, yaml.SequenceNode):
            return root.value
        cause = "expected a list of entries, each starting with '- op :' or '- backward_op :'"
    except OSError as error:
        cause = f"cannot read the file: {error.strerror}"
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 0
        cause = f"not valid YAML: {error.problem}"
    except yaml.YAMLError:
        cause = "not text in UTF-8 or UTF-16"
    except RecursionError:
        cause = "the YAML is nested too deeply"
    faults.append(Fault(path, line, "", cause))
    return []


def _text(node: yaml.Node) -> str:
    """A value's text. A YAML list of names may stand for a comma list."""
    items = node.value if isinstance(node, yaml.SequenceNode) else [node]
    if not all(isinstance(item, yaml.ScalarNode) for item in items):
        raise GrammarError("expected text, found a nested structure")
    return ", ".join(item.value for item in items)


def _read_entry(path: Path, node: yaml.Node, table: Table) -> None:
    start = node.start_mark.line + 1
    lines: dict[str, int] = {}
    values: dict[str, Any] = {}
    problems: list[tuple[int, str]] = []
    for key_node, value_node in node.value if isinstance(node, yaml.MappingNode) else ():
        key = key_node.value if isinstance(key_node, yaml.ScalarNode) else "?"
        line = key_node.start_mark.line + 1
        if key in lines:
            problems.append((line, f"the key '{key}' is given twice"))
        lines[key] = line
        if key in _PARSERS:
            try:
                values[key] = _PARSERS[key](_text(value_node))
            except (GrammarError, RecursionError) as error:
                problems.append((line, f"in '{key}': {error}"))
        elif key not in _ABOUT_CPP:
            problems.append((line, f"unknown key {key!r}{did_you_mean(key, _PARSERS)}"))

    is_backward = "backward_op" in lines
    required = [*(("backward_op", "forward") if is_backward else ("op",)), "args", "output"]
    problems += [(start, f"the key '{key}' is missing") for key in required if key not in lines]
    for key in {"op", "forward"} & lines.keys() - set(required):
        problems.append((lines[key], f"'{key}' does not go with '{required[0]}'"))
    name = values.get(required[0], "")
    table.faults += [Fault(path, line, name, cause) for line, cause in problems]
    if all(key in values for key in required):
        forward = values["forward"] if is_backward else None
        table.entries.append(Entry(_spec(name, forward, values), path, lines, values))
    else:
        table.unreadable.add(name)


def _spec(name: str, forward: Signature | None, values: dict[str, Any]) -> OpSpec:
    optional, intermediate = values.get("optional", ()), values.get("intermediate", ())
    as_given = (
        "doc",
        "dtypes",
        "data_type",
        "output_dtypes",
        "inplace",
        "no_need_buffer",
        "traits",
        "neutral",
    )
    return OpSpec(
        name,
        tuple(replace(arg, optional=arg.name in optional) for arg in values["args"]),
        tuple(
            replace(out, optional=out.name in optional, intermediate=out.name in intermediate)
            for out in values["output"]
        ),
        forward=forward
        and ForwardSignature(
            forward.op,
            tuple(arg.name for arg in forward.args),
            tuple(output.name for output in forward.outputs),
        ),
        **{k: values[k] for k in (*as_given, "backward", "invoke", "hand_written") if k in values},
    )
