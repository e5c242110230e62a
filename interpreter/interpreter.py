"""`Interpreter`: runs a program on named arrays."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Operation

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.marks import DEFAULTS_TO_ONES, SAVED, TRANSIENT
from xdsl_pir.dialects.types import describe_type
from xdsl_pir.formats.program import Program
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import PirError, did_you_mean
from xdsl_pir.passes.raise_to_pir import raise_to_pir

from .backends import make_executable
from .executable import Options, positions_of, sinks_of, sources_of
from .feeds import accept, filled, hand_out
from .placement import Placement
from .profile import Profile
from .resident import is_frozen
from .scope import Data


@dataclass
class _Source:
    name: str
    type: Attribute
    is_parameter: bool
    default: int | None
    stored: tuple[Array | None, Data] = (None, None)
    """The store's array when it was last checked, and what the check made of it."""

    @property
    def what(self) -> str:
        return f"the {'parameter' if self.is_parameter else 'input'} {self.name!r}"


class Interpreter:
    """Prepares a program once. Runs are independent, and may come from several threads.

    `keep` names values in the middle of the program that `run` returns too. With
    `eager_deletion=False` no tensor is freed or reused before its region ends. With `once=True`
    the native back end compiles only if a single run would repay that. The xla back end splits
    the inputs named in `shard` among its devices, along their first axis.
    """

    @collector_paused()
    def __init__(
        self,
        program: Program,
        backend: str = "native",
        *,
        keep: Sequence[str] = (),
        eager_deletion: bool = True,
        profile: Profile | None = None,
        once: bool = False,
        shard: Sequence[str] = (),
    ) -> None:
        self._weights = program.weights
        self._profile = profile
        module = program.module.clone()
        raise_to_pir(module, keep)
        _check_state_is_outermost(module)
        self._sources = [
            _Source(
                op.key.data,
                op.value.type,
                isinstance(op, pir.ParameterOp),
                _default_of(op),
            )
            for op in sources_of(module)
        ]
        self._names = {source.name for source in self._sources}
        self._sinks = [
            (op.key.data, isinstance(op, pir.UpdateOp), SAVED in op.attributes)
            for op in sinks_of(module)
        ]
        updated = {name for name, is_update, _ in self._sinks if is_update}
        fixed = tuple(
            index
            for index, source in enumerate(self._sources)
            if source.is_parameter and source.name in self._weights and source.name not in updated
            if is_frozen(self._weights[source.name])
        )
        sharded = positions_of(shard, sources_of(module))
        options = Options(eager_deletion, profile, once, sharded, fixed=fixed)
        self._executable = make_executable(module, backend, options)

    def run(
        self, feeds: Mapping[str, object] | None = None, *, commit: bool = False
    ) -> dict[str, Data]:
        """The outputs by name: an array, None, or a list for a list, tensor array or stack.

        A parameter that is fed stands in for the stored one in this run. With `commit`, the
        program's updates (optimizer steps, statistics, the random state) go into its weights.
        """
        arguments = self._arguments(feeds or {})
        with self._profile.watching_memory() if self._profile else nullcontext():
            results = self._executable(arguments)
        outputs, seen = {}, set[int]()
        for (name, is_update, saved), data in zip(self._sinks, results):
            if not is_update:
                outputs[name] = hand_out(data, seen, for_backward=saved)
            elif commit:
                self._weights[name] = hand_out(data, seen)
        return outputs

    def explain(self) -> Placement:
        """Which ops run on which back end, and why, for the shapes of the last run."""
        return self._executable.placement()

    def _arguments(self, feeds: Mapping[str, object]) -> list[Data]:
        arguments, missing = [], []
        for source in self._sources:
            if source.name in feeds:
                arguments.append(accept(source.what, feeds[source.name], source.type))
            elif source.is_parameter and (array := self._weights.get(source.name)) is not None:
                if (stored := source.stored)[0] is not array:
                    stored = source.stored = (array, accept(source.what, array, source.type))
                arguments.append(stored[1])
            elif source.default is not None:
                arguments.append(filled(source.type, source.default))
            else:
                missing.append(source)
        faults = [
            f"the program has no input {name!r}{did_you_mean(str(name), self._names)}"
            for name in feeds
            if name not in self._names
        ]
        faults += [f"{s.what} is missing: expected {describe_type(s.type)}" for s in missing]
        if faults:
            more = [f"and {len(faults) - 4} more"] if len(faults) > 4 else []
            raise PirError("; ".join(faults[:4] + more))
        return arguments


def _default_of(source: Operation) -> int | None:
    """What fills an input or a parameter that has no value."""
    if DEFAULTS_TO_ONES in source.attributes:
        return 1
    return 0 if TRANSIENT in source.attributes else None


def _check_state_is_outermost(module: ModuleOp) -> None:
    for op in module.walk():
        if isinstance(op, pir.ParameterOp | pir.UpdateOp) and op.parent_op() is not module:
            raise error_at(op, "to run, parameters and updates must stand at the top level")
