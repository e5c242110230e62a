"""Compiles a rule, which is written against `apply`, with the native back end.

Importing this loads xDSL, so eager mode does that only once something has earned its code.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from typing import TypeAlias

from xdsl.dialects.builtin import ModuleOp

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.types import type_of
from xdsl_pir.interpreter.backends import make_executable
from xdsl_pir.interpreter.options import Executable, Options
from xdsl_pir.interpreter.placement import CompilerWarning
from xdsl_pir.ops.errors import NotStaticError, OpError
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.value import Value

Rule: TypeAlias = Callable[[list[Value]], Sequence[Value]]


def compile_rule(
    name: str, rule: Rule, metas: Sequence[TensorMeta], replaced: Sequence[int] = ()
) -> Executable | None:
    """None if the rule cannot be a program, as when data decides what it does.

    The first results are the next values of the inputs in `replaced`, and may overwrite them."""
    module = ModuleOp([])
    emitter = Emitter(module.body.block)
    sources = [pd_op.DataOp(f"input.{index}", type_of(meta)) for index, meta in enumerate(metas)]
    inputs: list[Value] = [Symbol(emitter.insert(source).value) for source in sources]
    try:
        with collector_paused():
            with emitter.tracing():
                results = [*map(emitter.unwrap, rule(inputs))]
            for index, value in zip(replaced, results):
                emitter.insert(pir.UpdateOp(f"input.{index}", value))
            for index, value in enumerate(results[len(replaced) :]):
                emitter.insert(pd_op.FetchOp(f"output.{index}", value))
            return make_executable(module, "native", Options(donates=bool(replaced)))
    except (NotStaticError, OpError):
        return None
    except Exception as error:
        warn_of_failure(name, error)
        return None


def warn_of_failure(name: str, error: Exception) -> None:
    cause = f"{type(error).__name__} ({error})"
    message = f"the native back end failed on {name}: {cause}; it runs on numpy"
    warnings.warn(message, CompilerWarning, stacklevel=2)
