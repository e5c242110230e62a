"""Runs a program under `FLAGS_check_nan_inf`: op by op, so that the guilty one can be named."""

import threading
from collections.abc import Sequence

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.marks import Role, role_of
from xdsl_pir.interpreter.backends import make_executable
from xdsl_pir.interpreter.options import Options
from xdsl_pir.interpreter.placement import Placement
from xdsl_pir.interpreter.scope import Data

from ..core.dispatch import NanInfError, nan_or_inf_in
from ..core.state import settings


class _Run(threading.local):
    suspect: str | None = None


class NanCheckingExecutable:
    """A gradient rule may compute an Inf that it then masks. So the first such op of a backward
    is blamed only if a result is affected."""

    def __init__(self, module: ModuleOp) -> None:
        self._run = _Run()
        self._executable = make_executable(module, "numpy", Options(watch=self._check))

    def __call__(self, arguments: Sequence[Data]) -> list[Data]:
        self._run.suspect = None
        results = self._executable(arguments)
        if self._run.suspect and nan_or_inf_in(results):
            raise NanInfError(self._run.suspect)
        return results

    def _check(self, op: Operation, results: list[Data]) -> None:
        if settings.check_nan_inf and (fault := nan_or_inf_in(results)):
            if role_of(op) is not Role.BACKWARD:
                raise NanInfError(str(error_at(op, fault)))
            self._run.suspect = self._run.suspect or f"{error_at(op, fault)}, in the backward"

    def placement(self) -> Placement:
        return self._executable.placement()
