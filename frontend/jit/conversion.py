"""Finds a function's source, and makes the version of it whose control flow can be recorded."""

from __future__ import annotations

import ast
import functools
import inspect
import sys
import warnings
from collections.abc import Callable, Iterable
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from xdsl_pir.ops.errors import OpError

from .origins import Origin, origin_of
from .rewriting import RUNTIME, rewrite
from .sources import FUTURE_FLAGS, definition_of, nested_in

NOT_TO_CONVERT = "_pir_not_to_static"

_ignored_modules: set[str] = set()
_levels = {"code": 0, "verbosity": 0}
_report_to: dict[str, bool] = {}
"""For each of those levels, whether its reports go to standard output too."""


def ignore_module(modules: Iterable[ModuleType]) -> None:
    """The functions of these modules and their submodules are traced as with `not_to_static`."""
    _ignored_modules.update(f"{module.__name__}." for module in modules)


def set_code_level(level: int = 100, also_to_stdout: bool = False) -> None:
    """With a level above 0, show on standard error what each function is rewritten to."""
    _levels["code"], _report_to["code"] = level or 0, also_to_stdout


def set_verbosity(level: int = 0, also_to_stdout: bool = False) -> None:
    """With a level above 0, name on standard error each function that is rewritten."""
    _levels["verbosity"], _report_to["verbosity"] = level or 0, also_to_stdout


def _report(topic: str, text: Callable[[], str]) -> None:
    if _levels[topic] > 0:
        for stream in (sys.stderr, sys.stdout)[: 1 + _report_to[topic]]:
            print(text(), file=stream)


def rewritten_source(function: object) -> str:
    """The code that is recorded in place of a function's."""
    plain = getattr(function, "__func__", function)
    if not isinstance(plain, FunctionType) or (node := definition_of(plain)) is None:
        raise OpError(f"there is no source for {function!r}")
    return ast.unparse(rewrite(node))


def recordable(function: object, support: ModuleType) -> Any:
    """Anything without readable source comes back as it is, and is simply traced.

    Rewritten code calls the module `support` for each branch, loop, call and store.
    """
    if isinstance(function, MethodType):
        inner = recordable(function.__func__, support)
        return function if inner is function.__func__ else MethodType(inner, function.__self__)
    if isinstance(function, functools.partial):
        return functools.partial(
            recordable(function.func, support), *function.args, **function.keywords
        )
    if hasattr(type(function), "cache_info"):
        return support.callee(function)
    if not isinstance(function, FunctionType):
        method = inspect.getattr_static(type(function), "__call__", None)
        return (
            recordable(MethodType(method, function), support)
            if isinstance(method, FunctionType)
            else function
        )
    if hasattr(function, NOT_TO_CONVERT):
        return function
    code = function.__code__
    if origin_of(function.__globals__) is not Origin.USER or RUNTIME in code.co_freevars:
        return function
    if f"{function.__module__}.".startswith(tuple(_ignored_modules)):
        return function
    if (node := definition_of(function)) is None:
        return function
    _report("verbosity", lambda: f"{code.co_filename}:{code.co_firstlineno}: {code.co_qualname}")
    _report("code", lambda: rewritten_source(function))
    if (new := _rewritten_code(node, code)) is None:
        return function
    cells = dict(zip(code.co_freevars, function.__closure__ or ()))
    cells[RUNTIME] = CellType(support)
    closure = tuple(cells.get(name) or CellType() for name in new.co_freevars)
    made = FunctionType(
        new, function.__globals__, function.__name__, function.__defaults__, closure
    )
    made.__kwdefaults__ = function.__kwdefaults__
    return made


@functools.lru_cache(maxsize=4096)
def _rewritten_code(node: ast.FunctionDef | ast.Lambda, code: CodeType) -> CodeType | None:
    try:
        return _compiled(rewrite(node), code)
    except (SyntaxError, RecursionError):
        return None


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
        module = compile(
            tree, like.co_filename, "exec", like.co_flags & FUTURE_FLAGS, dont_inherit=True
        )
    inside = next(code for code in nested_in(next(nested_in(module))) if code.co_name == owner)
    start = like.co_name, like.co_firstlineno
    return next(code for code in nested_in(inside) if (code.co_name, code.co_firstlineno) == start)
