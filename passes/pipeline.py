"""Contexts and pipelines, as the drivers and `Program.apply` make them."""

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


@cache
def multiverse() -> Universe:
    return Universe.get_multiverse()


def make_context() -> Context:
    """A context that loads any installed dialect on demand."""
    context = Context()
    for name, factory in multiverse().all_dialects.items():
        context.register_dialect(name, factory)
    return context


@contextmanager
def explaining_pipeline(spec: str) -> Iterator[None]:
    """Turn what xDSL raises on a bad pipeline into one message."""
    try:
        yield
    except ArgSpecParseError as error:
        *_, marker, cause = str(error).rstrip().split("\n")
        hint = "; put a name with characters such as . or @ in double quotes" * ("token" in cause)
        column = marker.find("^") + 1
        raise PirError(f"pipeline {spec!r}, column {column}: {cause.strip()}{hint}") from None
    except ValueError as error:
        hint = ""
        if str(error).startswith("Unrecognized passes"):
            hint = did_you_mean(str(error).split("'")[1], multiverse().all_passes)
        raise PirError(f"pipeline {spec!r}: {error}{hint}") from None


@collector_paused()
def run_pipeline(module: ModuleOp, spec: str) -> None:
    """Apply the passes in place, and verify once, at the end."""
    with explaining_pipeline(spec):
        pipeline = PassPipeline.parse_spec(multiverse().all_passes, spec)
    try:
        pipeline.apply(make_context(), module)
    except DiagnosticException as error:
        raise PirError(str(error)) from None
    verify(module)
