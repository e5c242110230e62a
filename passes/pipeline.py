"""Contexts and pipelines, as the drivers and `Program.apply` make them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import PassPipeline
from xdsl.universe import Universe
from xdsl.utils.exceptions import ArgSpecParseError, DiagnosticException

from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.dialects.verification import verify
from xdsl_pir.ops.errors import PirError, did_you_mean

from . import OVERRIDES


@cache
def multiverse() -> Universe:
    return Universe.get_multiverse()


def make_context() -> Context:
    """A context that loads any installed dialect on demand."""
    context = Context()
    for name, factory in multiverse().all_dialects.items():
        context.register_dialect(name, factory)
    return context


_WORD = re.compile(r'"(?:\\.|[^"\\])*"|\[[^\]]*\]|([^\s,={}"\[]+)')
_PLAIN_WORD = re.compile(r"[A-Za-z0-9_-]+|[-+]?[0-9]+(\.[0-9]*([eE][-+]?[0-9]+)?)?")


def with_names_quoted(spec: str) -> str:
    """xDSL wants quotes around a name such as `conv2d.0` or `x@GRAD`, and a shell eats them."""

    def quoted(word: re.Match[str]) -> str:
        is_option = spec.count("{", 0, word.start()) > spec.count("}", 0, word.start())
        return (
            f'"{word[0]}"'
            if word[1] and is_option and not _PLAIN_WORD.fullmatch(word[0])
            else word[0]
        )

    return _WORD.sub(quoted, spec)


@contextmanager
def explaining_pipeline(spec: str) -> Iterator[None]:
    """Turn what xDSL raises on a bad pipeline into one message."""
    try:
        yield
    except ArgSpecParseError as error:
        *_, marker, cause = str(error).rstrip().split("\n")
        column = marker.find("^") + 1
        raise PirError(f"pipeline {spec!r}, column {column}: {cause.strip()}") from None
    except ValueError as error:
        hint = ""
        if str(error).startswith("Unrecognized passes"):
            hint = did_you_mean(str(error).split("'")[1], multiverse().all_passes)
        raise PirError(f"pipeline {spec!r}: {error}{hint}") from None


@collector_paused()
def run_pipeline(module: ModuleOp, spec: str) -> None:
    """Apply the passes in place, and verify once, at the end."""
    spec = with_names_quoted(spec)
    with explaining_pipeline(spec):
        pipeline = PassPipeline.parse_spec(multiverse().all_passes | OVERRIDES, spec)
    try:
        pipeline.apply(make_context(), module)
    except DiagnosticException as error:
        raise PirError(str(error)) from None
    verify(module)
