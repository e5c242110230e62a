"""Conditions under which a run of the program would not do what the Python code does.

A program cannot hold an integer of 100 bits, an unbound variable, or a variable that is a number
on one path and a matrix on another. It computes on regardless, and notes in one integer that it
did. The caller then drops that run, and runs the function eagerly.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

from xdsl.ir import SSAValue

from xdsl_pir.dialects.types import meta_of
from xdsl_pir.ops import dtypes

from ..core.state import modes
from ..core.tensor import Tensor
from .origins import located

if TYPE_CHECKING:
    from .recorder import Recorder

_HALTS = 1 << 32
"""Added to the code of a failure after which a loop might never end."""


class Lack(IntEnum):
    """What a tensor stands in for, on some path to here. A later one allows fewer uses."""

    SCALAR = 1
    """A Python number, in a 0-D tensor. Only a question about its type tells them apart."""
    NUMBER = 2
    """A Python number, spread to the tensor's shape."""
    UNBOUND = 3


class Doubt(NamedTuple):
    flag: SSAValue
    """True in a run that took such a path."""
    lack: Lack
    kinds: frozenset[type] = frozenset()
    """The types that the number may have."""


class Checks:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self.failure: Tensor | None = None
        """0, or the code of a check that failed."""
        self.doubts: dict[SSAValue, Doubt] = {}
        self.causes: list[str] = []
        self.line: tuple[str, int] | None = None
        """What to name once the function has returned, when no line of it is running."""

    @property
    def are_possible(self) -> bool:
        """A saved program has no Python to fall back on, and a backward comes too late for it."""
        recorder = self._recorder
        return not recorder.keeps_backwards and not any(s.is_backward for s in recorder.scopes)

    def add(
        self, fails: Callable[[], Tensor], what: str, *, halts: bool = True, warns: bool = False
    ) -> None:
        """If it `warns`, the failure is likely and silent, so it is an issue to go unchecked."""
        recorder = self._recorder
        if not self.are_possible:
            if warns:
                recorder.warn(
                    f"a saved program or a PyLayer's backward would not notice {what} here"
                )
            return
        if (cause := located(what, self.line)) not in self.causes:
            self.causes.append(cause)
        if self.failure is None:
            self._no_failure = recorder.scopes[0].emitter.number(0, dtypes.int64)
            self.failure = recorder.tensor(self._no_failure)
        with modes(autocast=None):
            condition = recorder.value_of(fails())
        emitter, code = recorder.emitter, self.causes.index(cause) + 1 + halts * _HALTS
        choices = [emitter.number(number, dtypes.int64) for number in (code, 0)]
        failure = emitter.call("where", [condition, *choices]).results[0]
        worst = emitter.call("maximum", [recorder.value_of(self.failure), failure]).results[0]
        recorder.rebind(self.failure, worst, True)

    def can_fail(self) -> bool:
        """Not if all checks were in bodies that were recorded and then dropped."""
        return self.failure is not None and self.failure._symbol.ssa is not self._no_failure

    def may_go_on(self) -> Tensor | None:
        """Part of a loop's condition, if the current trip has checks."""
        if self.failure is None or id(self.failure) not in self._recorder.scopes[-1].written:
            return None
        return self.failure < _HALTS

    def require(self, value: SSAValue, least: Lack = Lack.NUMBER) -> None:
        """The code is about to use the value as the tensor that it seems to be."""
        if (doubt := self.doubts.get(value)) is not None and doubt.lack >= least:
            recorder = self._recorder
            what = _UNBOUND if doubt.lack is Lack.UNBOUND else _STILL_A_NUMBER
            self.add(lambda: recorder.tensor(doubt.flag), what, halts=False)

    def pass_through(self, operands: Sequence[SSAValue], result: SSAValue) -> None:
        """An elementwise op broadcasts a number, so it does no harm beside a real tensor."""
        doubts = [self.doubts.get(value) for value in operands]
        if not self.are_possible or not any(d and d.lack > Lack.SCALAR for d in doubts):
            return
        shaped = [d for v, d in zip(operands, doubts) if _dims(v) == _dims(result)]
        for value in operands:
            self.require(value, Lack.UNBOUND if shaped else Lack.NUMBER)
        flags = [self._recorder.visible(d.flag) for d in shaped if d and d.lack is Lack.NUMBER]
        if flags and len(flags) == len(shaped):
            flag = flags[0]
            for other in flags[1:]:
                flag = self._recorder.emitter.call("logical_and", [flag, other]).results[0]
            self.doubts[result] = Doubt(flag, Lack.NUMBER)


_UNBOUND = "a variable that is unbound, or a gradient that is None,"
_STILL_A_NUMBER = "a variable that is a Python number on this path, and a tensor on another,"


def cause_of(code: int, causes: Sequence[str]) -> str:
    return causes[code % _HALTS - 1]


def _dims(value: SSAValue) -> object:
    return getattr(meta_of(value.type), "dims", None)
