"""Finds the text that a function was compiled from.

Its file may have changed since the import. So a text counts only if compiling it gives the
function's own bytecode again, and every version of a file that was seen is kept.
"""

from __future__ import annotations
import __future__

import ast
import dis
import functools
import inspect
import linecache
import warnings
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

from .origins import Origin, origin_of

FUTURE_FLAGS = __future__.annotations.compiler_flag | __future__.barry_as_FLUFL.compiler_flag
_MOST_VERSIONS = 4
_Definition = ast.FunctionDef | ast.Lambda

_versions: dict[str, list[str]] = {}


def remember(function: Any) -> None:
    """Read the function's file now, as it may be edited before the first call."""
    plain = inspect.unwrap(getattr(function, "__func__", function))
    if isinstance(plain, FunctionType) and origin_of(plain.__globals__) is Origin.USER:
        _read(plain)


def _read(function: FunctionType) -> list[str]:
    """The versions of the function's file, the latest first."""
    file = function.__code__.co_filename
    known = _versions.setdefault(file, [])
    for _ in range(2):  # What Python has cached, and then what is on the disk.
        text = "".join(linecache.getlines(file, function.__globals__))
        if text not in known:
            known[:] = [text, *known][:_MOST_VERSIONS]
        linecache.checkcache(file)
    return known


_found: dict[tuple[CodeType, str], _Definition | None] = {}


def definition_of(function: FunctionType) -> _Definition | None:
    code = function.__code__
    if (key := (code, code.co_filename)) not in _found:
        found = (_definition_in(text, code) for text in _read(function))
        if len(_found) >= 4096:
            _found.clear()
        _found[key] = next((node for node in found if node is not None), None)
    return _found[key]


@functools.lru_cache(maxsize=64)
def _tree_of(text: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError):
        return ast.Module([], [])


@functools.lru_cache(maxsize=64)
def _definitions_in(text: str) -> list[tuple[int, _Definition]]:
    """Each with the index of the file's statement that holds it."""
    return [
        (index, node)
        for index, statement in enumerate(_tree_of(text).body)
        for node in ast.walk(statement)
        if isinstance(node, _Definition)
    ]


@functools.lru_cache(maxsize=128)
def _codes_in(text: str, index: int | None, flags: int) -> list[CodeType]:
    """Of the whole text, or of one statement alone, as a notebook compiles them."""
    tree = _tree_of(text) if index is None else ast.Module([_tree_of(text).body[index]], [])
    flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(nested_in(compile(tree, "", "exec", flags, dont_inherit=True)))
    except (SyntaxError, RecursionError):
        return []


def _definition_in(text: str, code: CodeType) -> _Definition | None:
    candidates = [
        (index, node)
        for index, node in _definitions_in(text)
        if min(n.lineno for n in (node, *getattr(node, "decorator_list", ())))
        == code.co_firstlineno
        if getattr(node, "name", "<lambda>") == code.co_name
    ]
    if len(candidates) > 1:
        candidates = [pair for pair in candidates if _spans(pair[1], code)][-1:]
    for index, node in candidates:
        for part in (index, None):
            for fresh in _codes_in(text, part, code.co_flags & FUTURE_FLAGS):
                if fresh.co_firstlineno == code.co_firstlineno and _is_same(fresh, code, node):
                    return node
    return None


def _spans(node: _Definition, code: CodeType) -> bool:
    """Whether all the code's instructions lie in this lambda: one line may hold several."""
    body = node.body[0] if isinstance(node.body, list) else node.body
    places = [(line, column) for line, _, column, end in code.co_positions() if line and end]
    start, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    return bool(places) and all(start <= (line, column or 0) <= end for line, column in places)


def nested_in(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from nested_in(constant)


def _is_same(fresh: CodeType, code: CodeType, node: _Definition) -> bool:
    if fresh == code or fresh.co_name != code.co_name:
        return fresh == code
    if not any(
        n.startswith("@py") for c in (code, *nested_in(code)) for n in c.co_names + c.co_varnames
    ):
        return False
    # pytest rewrites each `assert`, so compare all other steps by their places in the text.
    asserts = (found for found in ast.walk(node) if isinstance(found, ast.Assert))
    lines = {line for a in asserts for line in range(a.lineno, (a.end_lineno or a.lineno) + 1)}
    return _steps(fresh, lines) == _steps(code, lines)


def _steps(code: CodeType, skipped_lines: set[int]) -> set[tuple[Any, ...]]:
    named = {*dis.hasconst, *dis.hasname, *dis.haslocal, *dis.hasfree, *dis.hascompare}
    return {
        (step.positions, repr(step.argval))
        for each in (code, *nested_in(code))
        for step in dis.get_instructions(each)
        if step.opcode in named or step.opname in ("BINARY_OP", "IS_OP", "CONTAINS_OP")
        if step.positions and step.positions.lineno and step.positions.lineno not in skipped_lines
        if not isinstance(step.argval, CodeType | type(None))
    }
