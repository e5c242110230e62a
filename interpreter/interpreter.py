"""`Interpreter`: runs a program on named arrays."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace

from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.formats.outline import Outline
from xdsl_pir.formats.program import Program
from xdsl_pir.ops.registry import is_amended

from .arguments import Arguments
from .backends import make_executable, native_executable
from .feeds import hand_out
from .options import Executable, Options
from .placement import Placement
from .profile import Profile
from .resident import is_frozen
from .scope import Data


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
        is_plain = backend == "native" and not (keep or shard or is_amended())
        original = program.original if is_plain else None
        options = Options(eager_deletion, profile, once, defers=profile is None, original=original)
        if original is not None and original.is_known:
            options = replace(options, fixed=self._fixed_in(outline := original.outline))
            self._executable = native_executable(None, options)
        else:
            outline, self._executable = self._prepare(program, backend, options, keep, shard)
        self._arguments, self._sinks = Arguments(outline.sources, self._weights), outline.sinks

    def _prepare(
        self,
        program: Program,
        backend: str,
        options: Options,
        keep: Sequence[str],
        shard: Sequence[str],
    ) -> tuple[Outline, Executable]:
        """This takes xDSL, which a program that the cache knows does without."""
        from xdsl_pir.formats.ports import outline_of, sources_of

        from .executable import check_state_is_outermost, positions_of

        module, original = program.copy_of_module(), options.original
        if original is None:  # An original has nothing to raise, and the pass is slow to import.
            from xdsl_pir.passes.raise_to_pir import raise_to_pir

            raise_to_pir(module, keep)
        check_state_is_outermost(module)
        outline = original.outline if original else outline_of(module)
        sharded = positions_of(shard, sources_of(module))
        options = replace(options, shard=sharded, fixed=self._fixed_in(outline))
        executable = make_executable(module, backend, options)
        if original is not None:
            original.remember()
        return outline, executable

    def _fixed_in(self, outline: Outline) -> tuple[int, ...]:
        weights, updated = self._weights, {sink.name for sink in outline.sinks if sink.is_update}
        return tuple(
            at
            for at, (name, _, is_parameter, _) in enumerate(outline.sources)
            if is_parameter and name in weights and name not in updated and is_frozen(weights[name])
        )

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
        for (name, _, is_update, saved), data in zip(self._sinks, results):
            if not is_update:
                outputs[name] = hand_out(data, seen, for_backward=saved)
            elif commit:
                self._weights[name] = hand_out(data, seen)
        return outputs

    def explain(self) -> Placement:
        """Which ops run on which back end, and why, for the shapes of the last run."""
        return self._executable.placement()
