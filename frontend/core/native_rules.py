"""Compiles a rule, which is written against `apply`, with the native back end.

Importing this loads xDSL, so eager mode does that only once something has earned its code.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from xdsl.dialects.builtin import ModuleOp

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.types import type_of
from xdsl_pir.interpreter.backends import make_executable
from xdsl_pir.interpreter.native.threads import thread_count
from xdsl_pir.interpreter.options import Executable, Options
from xdsl_pir.interpreter.placement import FAILED, CompilerWarning
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import NotStaticError, OpError
from xdsl_pir.ops.meta import DYNAMIC, TensorMeta
from xdsl_pir.ops.value import Value
from xdsl_pir.passes.native.codegen.machine import host

Rule: TypeAlias = Callable[[list[Value]], Sequence[Value]]

_TYPICAL_SIZE = 1 << 17


def compile_rule(
    name: str, rule: Rule, metas: Sequence[TensorMeta], replaced: Sequence[int] = ()
) -> Executable | None:
    """None if no op of it has generated code, or if data decides what it does.

    The first results are the next values of the inputs in `replaced`, and may overwrite them."""
    thread_count()  # A bad setting is refused here, or it would look like a fault of ours.
    host()
    try:
        with collector_paused():
            if (module := _module_of(rule, metas, replaced)) is None:
                return None
            code = make_executable(module, "native", Options(donates=bool(replaced)))
            if not all(meta.is_static for meta in metas):
                code([*map(_example_of, metas)])  # Its loops are laid out for the first sizes.
            placement = code.placement()
    except CompilerWarning:
        raise
    except Exception as error:
        cause = f"{FAILED}: {type(error).__name__} ({error})"
    else:
        if any(op.backend == "native" for op in placement):
            return code
        cause = next((op.reason for op in placement if op.reason.startswith(FAILED)), None)
    if cause is not None:
        warnings.warn(f"{cause}; {name} runs on numpy", CompilerWarning, stacklevel=2)
    return None


def _module_of(rule: Rule, metas: Sequence[TensorMeta], replaced: Sequence[int]) -> ModuleOp | None:
    module = ModuleOp([])
    emitter = Emitter(module.body.block)
    sources = [pd_op.DataOp(f"input.{index}", type_of(meta)) for index, meta in enumerate(metas)]
    inputs: list[Value] = [Symbol(emitter.insert(source).value) for source in sources]
    try:
        with emitter.tracing():
            results = [*map(emitter.unwrap, rule(inputs))]
    except (NotStaticError, OpError):
        return None
    for index, value in zip(replaced, results):
        emitter.insert(pir.UpdateOp(f"input.{index}", value))
    for index, value in enumerate(results[len(replaced) :]):
        emitter.insert(pd_op.FetchOp(f"output.{index}", value))
    return module


def _example_of(meta: TensorMeta) -> Array:
    return np.ones([_TYPICAL_SIZE if size == DYNAMIC else size for size in meta.shape], meta.dtype)
