"""Values that a recorded tensor may take, for trying out code that needs real data.

They are computed from the arguments of the call that is being recorded. In a branch they are what
it would compute if it were taken, and in a loop those of the first trip.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, OpResult, SSAValue

from xdsl_pir.dialects import pd_op
from xdsl_pir.dialects.pir.host import drop_messages
from xdsl_pir.dialects.walking import used_by
from xdsl_pir.interpreter.backends import make_executable
from xdsl_pir.interpreter.options import Options
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.passes.inline_pylayer import inline_pylayers

from .open_blocks import ops_needed

if TYPE_CHECKING:
    from .recorder import Recorder


class Samples:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self.known: dict[SSAValue, Array] = {}
        """At first the arguments."""
        self.starts: dict[SSAValue, SSAValue] = {}
        """For an argument of a block, an outer value that it may be equal to."""

    def of(self, values: Sequence[SSAValue]) -> list[Array]:
        recorder, known = self._recorder, self.known
        aliases = recorder.stand_ins() | self.starts
        for tensor in recorder.externals.values():
            known[recorder.parameter_of(tensor).value] = tensor._data

        def resolved(value: SSAValue) -> SSAValue:
            while value not in known and value in aliases:
                value = aliases[value]
            return value

        def maker_of(value: SSAValue) -> Operation | None:
            if (value := resolved(value)) in known:
                return None
            if not isinstance(value, OpResult):  # Only the body of a `vmap` has such an argument.
                what = "a PyLayer that needs its tensors' data, under vmap,"
                raise recorder.refuse(what, "loop over the samples, or apply it to the whole batch")
            return value.op

        values = [*map(resolved, values)]
        if missing := [value for value in dict.fromkeys(values) if value not in known]:
            makers = filter(None, map(maker_of, missing))
            ops = ops_needed(recorder.open_blocks(), makers, maker_of)
            inputs = {value: resolved(value) for op in ops for value in used_by(op)}
            known.update(zip(missing, self._computed(ops, inputs, missing)))
        return [known[value] for value in values]

    def _computed(
        self, ops: list[Operation], inputs: dict[SSAValue, SSAValue], results: list[SSAValue]
    ) -> list[Array]:
        fed = [value for value in dict.fromkeys(inputs.values()) if value in self.known]
        sources = [pd_op.DataOp(f"input.{index}", value.type) for index, value in enumerate(fed)]
        block = (module := ModuleOp(list[Operation](sources))).body.block
        copies: dict[SSAValue, SSAValue] = {value: op.value for value, op in zip(fed, sources)}
        for op in ops:
            block.add_op(clone := op.clone({value: copies[inputs[value]] for value in used_by(op)}))
            for result, copy in zip(op.results, clone.results):
                copies.setdefault(result, copy)
        block.add_ops(pd_op.FetchOp(f"output.{i}", copies[v]) for i, v in enumerate(results))
        drop_messages(list(module.walk()))
        inline_pylayers(module)
        return make_executable(module, "numpy", Options())([self.known[value] for value in fed])  # type: ignore[return-value]
