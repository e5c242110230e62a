"""`Executor`: runs a static program."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.pd_op.boundary import InputOp
from xdsl_pir.dialects.types import describe_type
from xdsl_pir.formats.ports import port_type, sinks_of, sources_of
from xdsl_pir.interpreter.feeds import accept
from xdsl_pir.ops.errors import OpError, did_you_mean
from xdsl_pir.ops.tensor_array import TensorArray
from xdsl_pir.passes.entry import Entry
from xdsl_pir.passes.prune import prune

from .._conventions import check_name
from .._lacking import RefusesUnknownNames
from ..core import nest
from ..core.state import modes
from ..core.tensor import Tensor, wrap
from ..framework.device import PlaceLike
from ..jit.compiled import CompiledProgram
from ..nn.parameter import Parameter
from . import building
from .mode import default_main_program
from .program import Program
from .scope import Scope, global_scope


class _Compiled(CompiledProgram):
    """It gives a tensor array as a list, with None where nothing was written."""

    def _outputs(self, results: list[Any], arrays: list[Any]) -> list[Any]:
        tensors = [None if isinstance(each, TensorArray) else each for each in results]
        return [
            nest.map_leaves(result.items(), np.ndarray, lambda item: wrap(item.copy()))
            if isinstance(result, TensorArray)
            else output
            for result, output in zip(results, super()._outputs(tensors, arrays))
        ]


class _Prepared:
    def __init__(
        self, program: Program, fetches: Sequence[Tensor | str], changing: frozenset[int] | None
    ) -> None:
        if changing is None:
            module, _ = program._closed(fetches, updates=True)
        else:
            module, _ = program._closed_for(fetches, (), changing)
        prune(Entry(module.body.block), (), ())
        self.sources, self.externals = sources_of(module), program._recorder.externals
        updates = (op for op in sinks_of(module) if isinstance(op, pir.UpdateOp))
        self.updated = [self.externals[op.key.data] for op in updates]
        self.compiled = _Compiled(module, "native", "Executor.run")

    def source(
        self, op: InputOp | pir.ParameterOp, feed: Mapping[str, Any], scope: Scope
    ) -> Tensor:
        name, is_weight = op.key.data, isinstance(op, pir.ParameterOp)
        if (given := feed.get(name, None if is_weight else scope._loose.get(name))) is not None:
            data = given._data if isinstance(given, Tensor) else given
            return wrap(accept(f"the input {name!r}", data, port_type(op.value.type)))
        if not is_weight:
            raise OpError(f"the input {name!r} is missing: expected {describe_type(op.value.type)}")
        if refresh := vars(weight := self.externals[name]).get("_refresh"):
            refresh()  # It is a learning rate, whose schedule may have moved on.
        return scope._read(weight)


def _is_step(item: object) -> bool:
    """Whether it is what `minimize` gave."""
    return isinstance(item, tuple) and len(item) == 2 and isinstance(item[0], list) and not item[0]


def _to_change(program: Program, fetch_list: Any, use_prune: bool) -> frozenset[int] | None:
    """The identities of the weights that a pruned run is for, or None if it is not pruned."""
    if steps := list(filter(_is_step, [fetch_list, *nest.as_list(fetch_list)])):
        return frozenset(id(parameter) for _, pairs in steps for parameter, _ in pairs)
    if not use_prune:
        return None
    weights = program._recorder.externals.values()
    return frozenset(id(w) for w in weights if not (isinstance(w, Parameter) and w.stop_gradient))


def _flat(fetches: Any) -> list[Tensor | str]:
    if _is_step(fetches):
        return []
    is_list = isinstance(fetches, list | tuple)
    return [item for part in fetches for item in _flat(part)] if is_list else [fetches]


class Executor(RefusesUnknownNames):
    """Runs static programs."""

    def __init__(self, place: PlaceLike = None) -> None:
        self._prepared: WeakKeyDictionary[Program, dict[Hashable, _Prepared]] = WeakKeyDictionary()

    def run(
        self,
        program: Program | building.CompiledProgram | None = None,
        feed: Mapping[str, Any] | None = None,
        fetch_list: Any = None,
        feed_var_name: str = "feed",
        fetch_var_name: str = "fetch",
        scope: Scope | None = None,
        return_numpy: bool = True,
        use_program_cache: bool = False,
        use_prune: bool = False,
    ) -> list[Any]:
        """Compute the fetches, and commit the program's updates, such as an optimizer's step.

        If `fetch_list` holds what some calls of `minimize` gave, only their steps are taken. Then,
        or with `use_prune`, running statistics that nothing needs stay as they are.
        The two names are for Paddle's internal variables, and a prepared program is always kept.
        """
        check_name("Executor.run", feed_var_name, "feed_var_name")
        check_name("Executor.run", fetch_var_name, "fetch_var_name")
        program = program._program if isinstance(program, building.CompiledProgram) else program
        program, feed, scope = (
            program or default_main_program(),
            feed or {},
            scope or global_scope(),
        )
        if program._serialized is not None:
            raise OpError("the program has no weights yet: call deserialize_persistables")
        if mains := [main for main in program._mains if main is not program]:
            scope._restart(
                [weight for main in mains for weight in main._recorder.externals.values()]
            )
        changing = _to_change(program, fetch_list, use_prune)
        fetches = [] if fetch_list is None else _flat(fetch_list)
        known = [tensor.name for tensor in program._recorder.inputs]
        for name in feed.keys() - {*known, *program._recorder.externals}:
            raise OpError(f"the program has no input {name!r}{did_you_mean(name, known)}")
        values = [program._value_of(fetch) for fetch in fetches]
        key = (program.module.body.block.last_op, changing, *values)
        with modes(recorder=None, grad_enabled=False):
            cache = self._prepared.setdefault(program, {})
            prepared = cache[key] = cache.get(key) or _Prepared(program, fetches, changing)
            results = prepared.compiled(
                [prepared.source(op, feed, scope) for op in prepared.sources]
            )
            for weight, value in zip(prepared.updated, results[len(fetches) :]):
                scope._write(weight, value)
        fetched = results[: len(fetches)]
        return nest.map_leaves(fetched, Tensor, lambda t: t._data) if return_numpy else fetched

    def close(self) -> None:
        """Forget the compiled programs."""
        self._prepared.clear()
