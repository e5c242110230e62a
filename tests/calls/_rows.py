"""The rows of an area, with their source: the key of a result, and the names that a row covers."""

import ast
import functools
import importlib
import inspect
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from types import FunctionType

import numpy as np

from calls import REGISTERED, Options

RECORDED = Path(__file__).with_name("recorded")
_ROOTS = {"paddle": "paddle", "nn": "paddle.nn", "F": "paddle.nn.functional"}


@dataclass(frozen=True)
class Row:
    function: FunctionType
    options: Options
    tree: ast.Lambda | ast.FunctionDef
    is_derived: bool = False

    @functools.cached_property
    def key(self):
        is_lambda = isinstance(self.tree, ast.Lambda)
        return ast.unparse(self.tree.body) if is_lambda else self.tree.name

    @functools.cached_property
    def arrays(self):
        names = inspect.signature(self.function).parameters
        return [np.asarray(self.function.__globals__[name.upper()]) for name in names]

    @property
    def digest(self):
        """Changes with whatever the recorded result depends on."""
        body = [self.tree.body] if isinstance(self.tree, ast.Lambda) else self.tree.body
        facts = [*map(ast.unparse, body), self.options.gradient is True, self.options.random]
        for array in self.arrays:  # Rounded, as one may be computed, to other last bits elsewhere.
            facts += [str(array.dtype), array.shape, (array.astype(complex).round(4) + 0).tolist()]
        return zlib.crc32(repr(facts).encode())

    def names(self):
        """As `paddle.nn.Linear`. An attribute of anything but a module counts as `Tensor`'s."""
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Attribute):
                root, _, rest = ast.unparse(node).partition(".")
                is_path = root in _ROOTS and rest.replace(".", "").isidentifier()
                yield f"{_ROOTS[root]}.{rest}" if is_path else f"paddle.Tensor.{node.attr}"


def _other_spellings(row):
    """`paddle.f(a, b)` as `a.f(b)`, `paddle.f_(a.clone(), b)` and `a.clone().f_(b)`."""
    call = row.tree.body
    if row.options.is_layer or not isinstance(call, ast.Call) or not call.args:
        return
    owner, _, name = ast.unparse(call.func).rpartition(".")
    if owner not in ("paddle", "paddle.linalg", "paddle.signal", "F"):
        return
    first, *rest = map(ast.unparse, [*call.args, *call.keywords])
    if first.startswith("*"):
        return
    copy, rest = f"({first}).clone()", ", ".join(rest)
    texts = [f"{owner}.{name}_({copy}, {rest})"]
    if owner != "F":
        texts += [f"({first}).{name}({rest})", f"{copy}.{name}_({rest})"]
    for text in texts:
        tree = ast.parse(f"lambda {ast.unparse(row.tree.args)}: {text}", mode="eval")
        function = eval(compile(tree, "<derived row>", "eval"), row.function.__globals__)
        yield replace(row, function=function, tree=tree.body, is_derived=True)


@functools.cache
def rows_of(area):
    """By key. Of the derived rows, only those that Paddle could run have a recorded result."""
    source = inspect.getsource(importlib.import_module(f"calls.{area}"))
    by_line = {}
    for node in ast.walk(ast.parse(source)):  # An outer function comes before those in it.
        if isinstance(node, ast.Lambda | ast.FunctionDef):
            first = [*getattr(node, "decorator_list", ()), node][0]
            by_line.setdefault(first.lineno, node)
    rows = {}
    for function, options in REGISTERED[area]:
        row = Row(function, options, by_line[function.__code__.co_firstlineno])
        assert rows.setdefault(row.key, row) is row, f"{area}: twice, or two on a line: {row.key}"
    derived = [other for row in rows.values() for other in _other_spellings(row)]
    return rows | {row.key: row for row in derived if row.key not in rows}
