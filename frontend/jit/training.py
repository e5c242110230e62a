"""`backward()` and `.grad` in a compiled function.

A tensor's `grad` is a place that holds a tensor or None, as an attribute is. So the snapshots that
guard a program, repeat its assignments and carry variables through loops serve for it too.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from xdsl.ir import Block, SSAValue

from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.types import set_type
from xdsl_pir.dialects.walking import home_of
from xdsl_pir.formats.ports import sinks_of
from xdsl_pir.passes.autodiff.activity import GradientPaths
from xdsl_pir.passes.autodiff.backward import Found

from ..core.graph import StaleView, is_leaf, zeros
from ..core.tensor import Tensor, wrap
from .arguments import Input
from .checks import Doubt, Lack
from .watching.places import grad_place
from .watching.snapshot import Snapshot

if TYPE_CHECKING:
    from .recorder import Recorder


def is_plain_leaf(tensor: Tensor) -> bool:
    """Whether a backward ends at it, and runs no Python there."""
    hooks = getattr(tensor._node, "hooks", None) or {}
    return is_leaf(tensor) and not any(hooks.values())


class Spent(StaleView):
    """The history of a result whose graph a `backward()` in the compiled function has freed."""

    @property
    def is_freed(self) -> bool:
        return True

    def backward(self, gradients: list[Tensor | None], wanted: Sequence[bool]) -> Sequence[None]:
        raise self.freed()


class _Keeper(NamedTuple):
    """A recorded tensor whose `grad` a backward adds to."""

    tensor: Tensor
    older: tuple[Snapshot, ...]
    """Those that were open when it became one."""
    block: Block


class Training:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._keepers: dict[int, _Keeper] = {}
        self._arguments: dict[int, Tensor | None] = {}
        """For each argument whose `grad` the code has touched, what stood for that at first."""
        self.argument_grads: dict[str, int] = {}
        """For each external that stands for an argument's `grad`, the argument's position."""
        self.leaves: set[str] = set()
        """The externals that the program takes for plain leaves."""
        self._passed: set[SSAValue] = set()
        self._freed: set[SSAValue] = set()

    def keep_grad(self, tensor: Tensor) -> None:
        """It has become a leaf that needs a gradient, or is to retain its own."""
        if tensor._data is None:
            older, block = self._recorder.observer.snapshots, self._recorder.open_blocks()[-1]
            self._keepers[id(tensor)] = _Keeper(tensor, tuple(older), block)

    def retain_grad(self, tensor: Tensor) -> None:
        self._refuse_unless_called("x.retain_grads()")
        self.keep_grad(tensor)

    def grad_of(self, tensor: Tensor) -> Tensor | None:
        self._recorder.observer.unseen(self._watch, tensor)
        if (gradient := tensor._grad) is not None and gradient._data is None:
            self._recorder.checks.require(gradient._symbol.ssa, Lack.UNBOUND)
        return gradient

    def set_grad(self, tensor: Tensor, gradient: Tensor | None) -> None:
        self._recorder.observer.unseen(self._watch, tensor)
        tensor._grad = gradient

    def has_new_grad(self, tensor: Tensor) -> bool:
        """Of a recorded tensor, for the real one that the caller has or gets in its place."""
        first = self._arguments.get(id(tensor))
        return tensor._grad is not first or bool(first is not None and first._storage.version)

    def _refuse_unless_called(self, what: str) -> None:
        if (recorder := self._recorder).is_static_mode:
            raise recorder.refuse(f"{what} in static mode", "use static.gradients or minimize")
        if recorder.keeps_backwards:
            raise recorder.refuse(f"{what} in a model that is saved", "use paddle.grad()")

    def _watch(self, tensor: Tensor) -> None:
        """Called before each use of the tensor's `grad`."""
        self._refuse_unless_called("x.grad")
        recorder, keeper = self._recorder, self._keepers.get(id(tensor))
        snapshots = recorder.observer.snapshots
        if isinstance(tensor, Input):
            self._take_grad_of_argument(tensor)
            snapshots = snapshots[1:]
        elif tensor._data is None:
            if keeper is None and recorder.was_chosen(tensor) and not recorder.stops(tensor):
                what = "the grad of a tensor that a branch or a loop chose"
                raise recorder.refuse(what, "use paddle.grad(), or call retain_grads() on it")
            older = snapshots if keeper is None else keeper.older
            snapshots = [s for s in snapshots[1:] if s not in older or id(tensor) in s.objects]
        for snapshot in snapshots:
            snapshot.add_place(place := grad_place(tensor))
            snapshot.writes.note_place(place)

    def _take_grad_of_argument(self, argument: Input) -> None:
        """What it has added up so far is one more source of the program."""
        if id(argument) in self._arguments:
            return
        recorder = self._recorder
        argument._identify()  # If the function also found it elsewhere, it would have two grads.
        if (stops := argument._ask("grad", _grad_stops)) is not None:
            meta = argument._questions.tensors[argument._position]._meta
            source = wrap(zeros(meta.shape, meta.dtype))
            source.name = f"{argument._name}.grad"
            recorder.observer.new_tensors[id(source)] = source
            op = recorder.parameter_of(source)
            set_type(op.value, argument._symbol.ssa.type)
            self.argument_grads[op.key.data] = argument._position
            argument._grad = recorder.tensor(op.value, stops)
        self._arguments[id(argument)] = argument._grad

    def backward(
        self,
        outputs: Sequence[Tensor],
        seeds: Sequence[Tensor | None],
        retain_graph: bool,
        create_graph: bool,
    ) -> None:
        self._refuse_unless_called("backward()")
        self._recorder.observer.unseen(self._backward, outputs, seeds, retain_graph, create_graph)

    def _backward(
        self,
        outputs: Sequence[Tensor],
        seeds: Sequence[Tensor | None],
        retain_graph: bool,
        create_graph: bool,
    ) -> None:
        recorder = self._recorder
        pairs = [pair for pair in zip(outputs, seeds) if not recorder.stops(pair[0])]
        outputs, seeds = [output for output, _ in pairs], [seed for _, seed in pairs]
        blocks, kept = recorder.open_blocks(), (each.tensor for each in self._keepers.values())
        externals = (tensor for tensor in recorder.externals.values() if not tensor._stop_gradient)
        arguments = (tensor for tensor in recorder.inputs if id(tensor) in recorder.trained_inputs)
        candidates = {id(tensor): tensor for tensor in (*externals, *arguments, *kept)}
        ends = [
            (tensor, symbol.ssa)
            for tensor in candidates.values()
            for symbol, stops in [recorder.state_of(tensor)]
            if not stops and home_of(symbol.ssa) in blocks
        ]
        # A loop's first recording takes a variable's initial tensor for the variable itself. If
        # that made it a leaf, its `grad` is in doubt anyway, and a run that reads it goes eager.
        dropped = [
            recorder.state_of(keeper.tensor)[0].ssa
            for keeper in self._keepers.values()
            if not any(block.is_ancestor(keeper.block) for block in blocks)
        ]
        sources, tells = [value for _, value in ends], recorder.checks.are_possible
        found, passed = recorder.differentiation.emit(
            outputs, seeds, sources, with_flags=tells, is_final=not create_graph, unchecked=dropped
        )
        self._passed |= passed
        if not retain_graph:
            self._freed |= passed
        for (tensor, _), gradient in zip(ends, found):
            if gradient is not None:
                self._require_leaf(tensor)
                self._add_to_grad(tensor, gradient, create_graph)

    def _require_leaf(self, tensor: Tensor) -> None:
        if tensor._data is not None:
            self.leaves.add(self._recorder.parameter_of(tensor).key.data)
            is_plain = is_plain_leaf(tensor)
        else:
            is_plain = not isinstance(tensor, Input) or tensor._ask("leaf", is_plain_leaf)
        if not is_plain:
            what = "a backward() that reaches a hook, or a graph from outside the function,"
            instead = "detach() that tensor, or call backward() on the function's result"
            raise self._recorder.refuse(what, instead)

    def _add_to_grad(self, tensor: Tensor, gradient: Found, create_graph: bool) -> None:
        """A gradient that a run does not give is zeros. So only a sum of such may be None."""
        self._watch(tensor)
        recorder, value = self._recorder, gradient.value
        emitter, doubts = recorder.emitter, recorder.checks.doubts
        absent = gradient.present and emitter.call("logical_not", [gradient.present]).results[0]
        if (total := tensor._grad) is not None:
            doubt = doubts.get(recorder.state_of(total)[0].ssa)
            if absent and doubt:
                both = [absent, recorder.visible(doubt.flag)]
                absent = emitter.call("logical_and", both).results[0]
            else:
                absent = None
            value = emitter.call("add", [recorder.value_of(total, is_use=False), value]).results[0]
        tensor._grad = made = recorder.differentiation.as_tensor(value, create_graph)
        if absent:
            doubts[made._symbol.ssa] = Doubt(absent, Lack.UNBOUND)

    # For `minimize`.

    def has_had_backward(self, loss: Tensor, *, in_part: bool) -> bool:
        value = self._recorder.state_of(loss)[0].ssa
        if not in_part or not self._passed:
            return value in self._passed
        return value in self._recorder.observer.unseen(self._downstream_of, self._passed)

    def _downstream_of(self, values: set[SSAValue]) -> set[object]:
        return {*self._recorder.differentiation.paths().downstream_of(values)}

    def gradients_for_one_step(
        self, loss: Tensor, parameters: Sequence[Tensor], cleared: Sequence[Tensor]
    ) -> list[Tensor | None]:
        """Eager mode computes them only if the gradients that there are, are `cleared`."""
        recorder = self._recorder
        sources = [*map(recorder.value_of, parameters)]
        found, passed = recorder.observer.unseen(
            recorder.differentiation.emit, [loss], [None], sources, with_flags=True, is_final=True
        )
        self._freed |= passed
        for gradient in cleared if any(found) else ():
            what = "minimize() with gradients from an earlier backward"
            recorder.checks.add(lambda gradient=gradient: (gradient != 0).any(), what)
        for flag in dict.fromkeys(each.present for each in found if each and each.present):
            recorder.checks.add(lambda flag=flag: ~recorder.tensor(flag), "a gradient of None")
        return [each and recorder.differentiation.as_tensor(each.value, False) for each in found]

    def detach_sinks(self, written: dict[str, Tensor]) -> list[int]:
        """Stops the gradient at the results and the updates that no later backward can pass, so
        that a step prepares for none. Gives the positions of those whose graph was freed."""
        module = self._recorder.module
        spent = GradientPaths(module.body.block).downstream_of(self._freed) if self._freed else ()
        trained = {n for n, t in written.items() if not t._stop_gradient and is_plain_leaf(t)}
        self.leaves |= trained
        positions = []
        for position, op in enumerate(sinks_of(module)):
            is_trained = op.name == "pir.update" and op.key.data in trained
            if is_trained or op.value in spent:
                positions += [] if is_trained else [position]
                copy = Emitter.ahead_of(op).call("share_data", [op.value], [op.value.type])
                op.operands = copy.results
        return positions


def _grad_stops(tensor: Tensor) -> bool | None:
    return None if tensor._grad is None else tensor._grad._stop_gradient
