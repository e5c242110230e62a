"""Makes a variant runnable in this process."""

from collections.abc import Sequence
from functools import partial

from ..instructions import build
from ..options import Options
from ..scope import Data, Run
from .calls import bind
from .compiler import link
from .prepared import Prepared, SharedArrays
from .threads import thread_count
from .variant import Compiled


class Linker:
    """For the variants of one program, which share their prepared weights."""

    def __init__(self, options: Options, sources: int) -> None:
        thread_count()  # A bad setting is refused here, or it would look like a fault of the code.
        self._options, self._sources = options, sources
        self._shared = SharedArrays()

    def link(self, compiled: Compiled, arguments: Sequence[Data] | None = None) -> Run:
        """With a run's `arguments`, their weights are prepared at once."""
        functions = bind(compiled.functions, link(compiled.code))
        run = build(compiled.plan, functions, self._options.profile)
        if compiled.preparation is None:
            return run
        prepared = Prepared(build(compiled.preparation), self._options.fixed, self._shared)
        if arguments is not None:
            prepared(arguments)
        return partial(_run_prepared, run, prepared, self._sources)


def _run_prepared(
    run: Run, prepared: Prepared, count: int, arguments: Sequence[Data]
) -> list[Data]:
    return run([*arguments[:count], *prepared(arguments), *arguments[count:]])
