"""Writes the modules that list Paddle's public names, so that each is declared only once.

A name is declared by the trait `public` in its op's entry, or by its definition in one of the
modules below. Those are read as text: they cannot be imported while what they need is stale.
"""

import ast
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..spec import OpSpec
from .emit import Families, docstring, eager_args, parameter_name, signature, source_of

_TENSOR_MODULES = (
    *("creation", "exchange", "joining", "linalg", "logic", "manipulation", "math", "random"),
    *("reduction", "search", "selection", "special", "statistics", "views"),
)
_METHOD_MODULES = ("covariance", "decompositions", "solving", "spectrogram")
"""Their functions may be methods, but belong to `linalg` or `signal`, not to the root."""
_FRAMEWORK_MODULES = ("device", "flags", "seeding")
_IN_PLACE_MARKS = {"also_in_place": "", "also_in_place_retyping": ", keeps_type=False"}
_NOTICE = "Written by `pir-opgen generate` from the op table and the definitions. Do not edit."


class _Public(NamedTuple):
    module: str
    """Relative to the package that was searched."""
    name: str
    is_method: bool = True
    in_place: str | None = None
    """If there is a form `NAME_`: the further arguments of `changing`, which makes it."""


def _defined_in(
    package: Path, modules: Iterable[str], imported: Iterable[_Public] = ()
) -> Iterator[_Public]:
    """The modules may give second names to those `imported`."""
    known = {each.name: each for each in imported}
    for module in modules:
        source = package.joinpath(*module.split(".")).with_suffix(".py").read_text("utf-8")
        found: dict[str, _Public] = {}
        for node in ast.parse(source).body:
            if isinstance(node, ast.FunctionDef):
                found[node.name] = _function(module, node)
            elif isinstance(node, ast.ClassDef):
                found[node.name] = _Public(module, node.name, is_method=False)
            elif isinstance(node, ast.Assign):
                # A second name is like the first. What a factory makes is a method, unless it is
                # named like a class.
                first = (known | found).get(ast.unparse(node.value))
                for name in map(ast.unparse, node.targets):
                    like = first or _Public(module, name, is_method=name[0].islower())
                    found[name] = like._replace(module=module, name=name)
        yield from (each for each in found.values() if each.name[0].isalpha())


def _function(module: str, node: ast.FunctionDef) -> _Public:
    """It is a method too if it takes a tensor first. The marks are in `tensor/_marks.py`."""
    marks = [ast.unparse(decorator) for decorator in node.decorator_list]
    first = [ast.unparse(arg.annotation) for arg in node.args.args[:1] if arg.annotation]
    is_method = first in (["Tensor"], ["Operand"]) and "not_a_method" not in marks
    is_method = is_method or "also_a_method" in marks
    in_place = next((_IN_PLACE_MARKS[mark] for mark in marks if mark in _IN_PLACE_MARKS), None)
    return _Public(module, node.name, is_method, in_place)


def _module(summary: str, *lines: str) -> str:
    return "\n".join([f'"""{summary}\n\n{_NOTICE}\n"""', "", *lines]) + "\n"


def _imports(names: Sequence[_Public], prefix: str) -> list[str]:
    return [f"from {prefix}{each.module} import {each.name}" for each in names]


def _namespace(summary: str, names: Sequence[_Public]) -> str:
    listed = (f"    {source_of(name)}," for name in sorted(each.name for each in names))
    return _module(summary, *_imports(names, "."), "", "__all__ = [", *listed, "]")


def _table_function(spec: OpSpec) -> str:
    """Two tensors, and nothing else, are promoted to one dtype, and either may be a number."""
    args = eager_args(spec)
    passed = ", ".join(map(parameter_name, args))
    parameters, _, result = signature(spec, args).partition(") -> ")
    if [arg.type for arg in args] == ["Tensor", "Tensor"]:
        parameters, passed = parameters.replace("Value", "Operand"), f"*promoted({passed})"
    head = f"{parameters}, name: Name = None) -> {result}".replace("Value", "Tensor")
    return f"\n{head}\n{docstring(spec)}\n    return _C_ops.{spec.name}({passed})"


def _table_functions(specs: Sequence[OpSpec]) -> str:
    return _module(
        "Paddle's function for each op that has the trait `public`.",
        "from __future__ import annotations",
        "",
        "from collections.abc import Sequence",
        "",
        "from xdsl_pir.ops import dtypes",
        "from xdsl_pir.ops.dtypes import DType",
        "",
        "from ... import _C_ops",
        "from ..._C_ops import IntArray, Scalar",
        "from ...core.tensor import Tensor",
        "from .._arguments import Name, Operand, promoted",
        *map(_table_function, specs),
    )


def public_modules(families: Families, frontend: Path) -> Iterator[tuple[Path, str]]:
    """Each generated module of the public API, with its text."""
    tensor, nn = frontend / "tensor", frontend / "nn"
    specs = [spec for specs in families.values() for spec in specs if "public" in spec.traits]
    yield tensor / "generated/functions.py", _table_functions(specs)

    functions = [
        *(_Public("generated.functions", s.name, True, "" if s.inplace else None) for s in specs),
        *_defined_in(tensor, _TENSOR_MODULES),
    ]
    functions += list(_defined_in(tensor, ["synonyms"], functions))
    changed = [each for each in functions if each.in_place is not None]
    lines = [*_imports(changed, ".."), "from ..in_place import changing", ""]
    lines += [f"{each.name}_ = changing({each.name}{each.in_place})" for each in changed]
    yield tensor / "generated/in_place.py", _module("The functions' in-place forms.", *lines)

    functions += [_Public("generated.in_place", f"{each.name}_") for each in changed]
    candidates = [*functions, *_defined_in(tensor, _METHOD_MODULES)]
    methods = _imports([each for each in candidates if each.is_method], "..")
    lines = ["class Functions:", *(f"    {line}" for line in methods)]
    yield tensor / "generated/methods.py", _module("The functions that are methods too.", *lines)

    names = [each._replace(module=f"tensor.{each.module}") for each in functions]
    names += _defined_in(frontend, (f"framework.{module}" for module in _FRAMEWORK_MODULES))
    yield frontend / "_generated.py", _namespace("The functions of the root namespace.", names)

    for package, folder, prefix in ((nn, "layers", "layers."), (nn / "functional", "", "")):
        modules = sorted(prefix + path.stem for path in (package / folder).glob("[!_]*.py"))
        names = list(_defined_in(package, modules))
        yield package / "_generated.py", _namespace(f"The names of `{package.name}`.", names)
