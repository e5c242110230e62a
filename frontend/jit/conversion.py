"""Finds a function's source, and makes the version of it whose control flow can be recorded."""

from __future__ import annotations

import ast
import dis
import functools
import importlib
import inspect
import linecache
import warnings
from collections.abc import Iterator
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any

from ..core import nest
from ..core.state import modes
from ..core.tensor import Tensor
from .origins import is_library
from .rewriting import RUNTIME, rewrite

NOT_TO_CONVERT = "_pir_not_to_static"


def converted(function: Any) -> Any:
    """Anything without readable source comes back as it is, and is simply traced."""
    if isinstance(function, MethodType):
        inner = converted(function.__func__)
        return function if inner is function.__func__ else MethodType(inner, function.__self__)
    if isinstance(function, functools.partial):
        return functools.partial(converted(function.func), *function.args, **function.keywords)
    if hasattr(type(function), "cache_info"):
        return functools.partial(_call_cached, function)
    if not isinstance(function, FunctionType):
        method = inspect.getattr_static(type(function), "__call__", None)
        return (
            converted(MethodType(method, function))
            if isinstance(method, FunctionType)
            else function
        )
    if hasattr(function, NOT_TO_CONVERT):
        return function
    code = function.__code__
    if is_library(function.__globals__.get("__name__")) or RUNTIME in code.co_freevars:
        return function
    linecache.lazycache(code.co_filename, function.__globals__)
    if (new := _converted_code(code, code.co_filename)) is None:
        return function
    cells = dict(zip(code.co_freevars, function.__closure__ or ()))
    cells[RUNTIME] = CellType(importlib.import_module(".runtime", __package__))
    closure = tuple(cells.get(name) or CellType() for name in new.co_freevars)
    made = FunctionType(
        new, function.__globals__, function.__name__, function.__defaults__, closure
    )
    made.__kwdefaults__ = function.__kwdefaults__
    return made


def _call_cached(function: Any, /, *args: Any, **kwargs: Any) -> Any:
    """What `functools.cache` keeps outlives the recording, so it must be a real tensor."""
    if nest.leaves((args, kwargs), Tensor):
        return converted(function.__wrapped__)(*args, **kwargs)
    with modes(recorder=None):
        return function(*args, **kwargs)


@functools.lru_cache(maxsize=64)
def _functions_in(source: str) -> list[ast.FunctionDef | ast.Lambda]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return []
    return [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.Lambda)]


@functools.lru_cache(maxsize=4096)
def _converted_code(code: CodeType, file: str) -> CodeType | None:
    candidates = [
        node
        for node in _functions_in("".join(linecache.getlines(file)))
        if min(n.lineno for n in (node, *getattr(node, "decorator_list", ())))
        == code.co_firstlineno
        and getattr(node, "name", "<lambda>") == code.co_name
    ]
    if len(candidates) > 1:
        candidates = [node for node in candidates if _spans(node, code)][-1:]
    try:
        if not candidates or not _is_source_of(_compiled(candidates[0], code), code):
            return None
        return _compiled(rewrite(candidates[0]), code)
    except (SyntaxError, RecursionError):
        return None


def _spans(node: ast.FunctionDef | ast.Lambda, code: CodeType) -> bool:
    """Whether all the code's instructions lie in this lambda: one line may hold several."""
    body = node.body[0] if isinstance(node.body, list) else node.body
    places = [(line, column) for line, _, column, end in code.co_positions() if line and end]
    start, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    return bool(places) and all(start <= (line, column or 0) <= end for line, column in places)


def _compiled(node: ast.FunctionDef | ast.Lambda, like: CodeType) -> CodeType:
    """Compile the function amid the same free variables, and in a class of the same name."""
    scopes = like.co_qualname.split(".")[:-1]
    classes = [
        a
        for a, b in zip(scopes, [*scopes[1:], ""])
        if "<locals>" not in (a, b) and a.isidentifier()
    ]
    free = ", ".join(name for name in (*like.co_freevars, RUNTIME) if name != "__class__")
    owner = classes[-1] if classes else "_"
    declaration = "" if owner in like.co_freevars else f"global {owner}"
    tree = ast.parse(f"def outer({free}):\n {declaration}\n class {owner}: pass")
    holder = next(found for found in ast.walk(tree) if isinstance(found, ast.ClassDef))
    holder.body = [
        node if isinstance(node, ast.FunctionDef) else ast.copy_location(ast.Expr(node), node)
    ]
    with warnings.catch_warnings(action="ignore"):
        module = compile(tree, like.co_filename, "exec", dont_inherit=True)
    inside = next(code for code in _nested(next(_nested(module))) if code.co_name == owner)
    start = like.co_name, like.co_firstlineno
    return next(code for code in _nested(inside) if (code.co_name, code.co_firstlineno) == start)


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)


def _is_source_of(fresh: CodeType, code: CodeType) -> bool:
    """The file may have been edited since. Tools that instrument code only add to it."""
    if any(name.startswith("@py") for name in (*code.co_names, *code.co_varnames)):
        return set(fresh.co_varnames) <= set(code.co_varnames)

    def outline(each: CodeType) -> tuple[Any, ...]:
        constants = [c for c in each.co_consts if not isinstance(c, CodeType | str | type(None))]
        steps = dis.get_instructions(each)
        operators = [step.argrepr for step in steps if step.opname in ("BINARY_OP", "COMPARE_OP")]
        return set(each.co_names), each.co_varnames, sorted(map(repr, constants)), operators

    return outline(fresh) == outline(code)
