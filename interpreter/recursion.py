"""Runs the functions that could not be inlined. Each is a program of its own, on numpy."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from dataclasses import replace

from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Region
from xdsl.rewriter import Rewriter

from xdsl_pir.dialects.calls import calls_in
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.pd_op.boundary import ExternalOp
from xdsl_pir.dialects.types import HandleType
from xdsl_pir.ops.errors import OpError
from xdsl_pir.passes.entry import FunctionEntry
from xdsl_pir.passes.ports import with_ports

from .executable import LoweredExecutable, check_runnable, simplify
from .options import Options
from .scope import Data, Run

_DEEPEST = 50_000
_CALLS_PER_THREAD = 25
"""Python limits how deep one thread goes, so deeper calls go on in another."""

_depth = ContextVar("depth", default=0)


def take_functions(module: ModuleOp, backend: str, options: Options) -> dict[str, Run]:
    """Remove them from the module. Each call becomes a `pd_op.external` under its symbol."""
    functions = [op for op in module.ops if isinstance(op, func.FuncOp)]
    for call in calls_in(module) if functions else ():
        if backend == "xla":
            raise error_at(call, f"xla has no recursion, and {call.callee} calls itself")
        if any(isinstance(type_, HandleType) for type_ in call.operand_types):
            raise error_at(call, "cannot run: a recursive function takes a stack")
        external = ExternalOp(f"@{call.callee.string_value()}", call.operands, call.result_types)
        external.location = call.location
        Rewriter.replace_op(call, external)
    calls = {f"@{function.sym_name.data}": _Call() for function in functions}
    for function, call in zip(functions, calls.values()):
        function.detach()
        body = ModuleOp(Region(with_ports(FunctionEntry(function))))
        check_runnable(body, calls)
        simplify(body)
        call.body = LoweredExecutable("numpy", body, replace(options, functions=calls))
    return dict(calls)


class _Call:
    body: Run

    def __call__(self, arguments: Sequence[Data]) -> list[Data]:
        if (depth := _depth.get() + 1) > _DEEPEST:
            raise OpError(f"the recursion is more than {_DEEPEST:,} calls deep")
        token = _depth.set(depth)
        try:
            if depth % _CALLS_PER_THREAD:
                return self.body(arguments)
            with ThreadPoolExecutor(1) as thread:
                return thread.submit(copy_context().run, self.body, arguments).result()
        finally:
            _depth.reset(token)
