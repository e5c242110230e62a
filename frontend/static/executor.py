"""`Executor`: runs a static program."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.pd_op.boundary import InputOp
from xdsl_pir.dialects.types import describe_type
from xdsl_pir.formats.ports import port_type, sinks_of, sources_of
from xdsl_pir.interpreter.feeds import accept
from xdsl_pir.ops.errors import OpError, did_you_mean
from xdsl_pir.passes.entry import Entry
from xdsl_pir.passes.prune import prune

from .._conventions import check_name
from .._lacking import refuse_options
from ..core.state import modes
from ..core.tensor import Tensor, wrap
from ..framework.device import PlaceLike
from ..jit.compiled import CompiledProgram
from ..jit.trace import write_back
from .mode import default_main_program
from .program import Program


class _Prepared:
    def __init__(self, program: Program, fetches: Sequence[Tensor | str]) -> None:
        module, _ = program._closed(fetches, updates=True)
        prune(Entry(module.body.block), (), ())
        self.sources, self.externals = sources_of(module), program._recorder.externals
        updates = (op for op in sinks_of(module) if isinstance(op, pir.UpdateOp))
        self.updated = [self.externals[op.key.data] for op in updates]
        self.compiled = CompiledProgram(module, "native", "Executor.run")

    def source(self, op: InputOp | pir.ParameterOp, feed: Mapping[str, Any]) -> Tensor:
        if (name := op.key.data) in feed:
            data = feed[name]._data if isinstance(feed[name], Tensor) else feed[name]
            return wrap(accept(f"the input {name!r}", data, port_type(op.value.type)))
        if not isinstance(op, pir.ParameterOp):
            raise OpError(f"the input {name!r} is missing: expected {describe_type(op.value.type)}")
        return self.externals[name]


def _flat(fetches: Any) -> list[Tensor | str]:
    is_list = isinstance(fetches, list | tuple)
    return [item for part in fetches for item in _flat(part)] if is_list else [fetches]


class Executor:
    def __init__(self, place: PlaceLike = None) -> None:
        self._prepared: WeakKeyDictionary[Program, dict[Hashable, _Prepared]] = WeakKeyDictionary()

    def run(
        self,
        program: Program | None = None,
        feed: Mapping[str, Any] | None = None,
        fetch_list: Any = None,
        feed_var_name: str = "feed",
        fetch_var_name: str = "fetch",
        scope: object = None,
        return_numpy: bool = True,
        use_program_cache: bool = False,
        use_prune: bool = False,
    ) -> list[Any]:
        """Compute the fetches, and commit the program's updates, such as an optimizer's step.

        The two names are for Paddle's internal variables, and a prepared program is always kept.
        """
        check_name("Executor.run", feed_var_name, "feed_var_name")
        check_name("Executor.run", fetch_var_name, "fetch_var_name")
        refuse_options("Executor.run", scope=scope is not None, use_prune=use_prune)
        program, feed = program or default_main_program(), feed or {}
        fetches = [] if fetch_list is None else _flat(fetch_list)
        known = [tensor.name for tensor in program._recorder.inputs]
        for name in feed.keys() - {*known, *program._recorder.externals}:
            raise OpError(f"the program has no input {name!r}{did_you_mean(name, known)}")
        values = [program._value_of(fetch) for fetch in fetches]
        key = (program.module.body.block.last_op, *values)
        with modes(recorder=None, grad_enabled=False):
            cache = self._prepared.setdefault(program, {})
            prepared = cache[key] = cache.get(key) or _Prepared(program, fetches)
            results = prepared.compiled([prepared.source(op, feed) for op in prepared.sources])
            write_back(prepared.updated, results[len(fetches) :], "Executor.run")
        return [tensor._data if return_numpy else tensor for tensor in results[: len(fetches)]]

    def close(self) -> None:
        self._prepared.clear()
