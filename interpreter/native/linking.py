"""Makes a variant runnable in this process."""

from collections.abc import Sequence
from functools import partial
from weakref import WeakKeyDictionary

from xdsl_pir.formats.plain_data import NotPlainError, encode

from ..instructions import build
from ..options import Options
from ..plan import Plan
from ..scope import Data, Run
from .calls import bind
from .compiler import link
from .prepared import Prepared
from .variant import RECORDS, Compiled


class Linker:
    """For the variants of one program. Those with equal preparations share the prepared weights."""

    def __init__(self, options: Options, sources: int) -> None:
        self._options, self._sources = options, sources
        self._prepared: WeakKeyDictionary[Prepared, Plan] = WeakKeyDictionary()

    def link(self, compiled: Compiled) -> Run:
        functions = bind(compiled.functions, link(compiled.code))
        run = build(compiled.plan, functions, self._options.profile)
        if compiled.preparation is None:
            return run
        return partial(_run_prepared, run, self._prepared_by(compiled.preparation), self._sources)

    def _prepared_by(self, plan: Plan) -> Prepared:
        for prepared, other in list(self._prepared.items()):
            if _are_equal(plan, other):
                return prepared
        self._prepared[prepared := Prepared(build(plan), self._options.fixed)] = plan
        return prepared


def _are_equal(a: Plan, b: Plan) -> bool:
    """Bit for bit: to `==`, 0.0 is -0.0, and arrays have no answer."""
    try:
        return encode(a, RECORDS) == encode(b, RECORDS)
    except NotPlainError:
        return False


def _run_prepared(
    run: Run, prepared: Prepared, count: int, arguments: Sequence[Data]
) -> list[Data]:
    return run([*arguments[:count], *prepared(arguments), *arguments[count:]])
