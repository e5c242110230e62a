"""`pir-opt --list-passes`: each pass with its options, from the class that defines it."""

import ast
import dataclasses
import inspect
import sys
import textwrap
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise

from xdsl.passes import ModulePass


def describe_passes(passes: Mapping[str, Callable[[], type[ModulePass]]]) -> Iterator[str]:
    """The lines of the list. xDSL's own passes come last."""
    groups: dict[str, list[str]] = {"Passes:": [], "Passes of xDSL:": []}
    for name, load in sorted(passes.items()):
        try:
            kind = load()
        except ImportError as error:  # Some of xDSL's need a package that it does not require.
            groups["Passes of xDSL:"] += [f"  {name}", f"      Not available: {error}"]
            continue
        group = "Passes of xDSL:" if kind.__module__.startswith("xdsl.") else "Passes:"
        groups[group] += [f"  {name}", *_wrapped(_summary(kind), 6), *_options(kind)]
    for title, lines in groups.items():
        yield from (title, *lines)


def _wrapped(text: str, indent: int) -> list[str]:
    paragraph = inspect.cleandoc(text).partition("\n\n")[0]
    return textwrap.wrap(
        paragraph, 100, initial_indent=" " * indent, subsequent_indent=" " * indent
    )


def _summary(kind: type[ModulePass]) -> str:
    """`dataclass` gives a class without a docstring its signature as one."""
    own = kind.__doc__ or ""
    if own and not own.startswith(f"{kind.__name__}("):
        return own
    return sys.modules[kind.__module__].__doc__ or ""


def _options(kind: type[ModulePass]) -> Iterator[str]:
    fields = [field for field in dataclasses.fields(kind) if field.init]
    notes = _field_docstrings(kind) if fields else {}
    for field in fields:
        type_ = field.type.__name__ if isinstance(field.type, type) else field.type
        if field.name in kind.required_fields():
            default = ", required"
        elif field.default in (dataclasses.MISSING, None, ()):
            default = ""
        else:
            shown = str(field.default).lower() if isinstance(field.default, bool) else field.default
            default = f", default {shown}"
        yield f"      {field.name.replace('_', '-')}: {str(type_).replace('typing.', '')}{default}"
        yield from _wrapped(notes.get(field.name, ""), 10)


def _field_docstrings(kind: type) -> dict[str, str]:
    """Python keeps these only in the source."""
    notes: dict[str, str] = {}
    for base in reversed(kind.__mro__):
        if not vars(base).get("__annotations__") or base is ModulePass:
            continue
        try:
            definition = ast.parse(textwrap.dedent(inspect.getsource(base))).body[0]
        except (OSError, TypeError, SyntaxError):
            continue
        for pair in pairwise(getattr(definition, "body", ())):
            match pair:
                case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    notes[name] = text
    return notes
