"""`grad` in a recording, by any tensor of the blocks that are open.

Autodiff reverses one block, but the graph may have begun outside the branch, loop or PyLayer that
calls `grad`. So the outer ops on its paths are copied to the start of the current block, and
reversed there. Afterwards the backward reads the original values in place of the copies, which die
unless they had to save something: a graph from ahead of a loop is not computed in it again.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from xdsl.ir import Block, BlockArgument, Operation, OpResult, SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.marks import Role, gradients_stopped, set_stop_gradient, stops_gradient
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.pir.host import drop_messages
from xdsl_pir.dialects.types import ArrayType, is_tensor, meta_of
from xdsl_pir.dialects.walking import home_of, used_by
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.meta import compatible
from xdsl_pir.passes.autodiff.backward import Found, differentiate
from xdsl_pir.passes.autodiff.choice import backward_emitter
from xdsl_pir.passes.native.attention_patterns import seen_as_fused

from ..core.tensor import Tensor
from .open_blocks import OpenPaths, ops_needed
from .origins import CaptureError, refusal, user_line

if TYPE_CHECKING:
    from .recorder import Recorder


@dataclass
class _Request:
    """A differentiation in an inner block, for the loops around it to check when they close."""

    block: Block
    behind: set[Hashable]
    """All that its outputs depend on."""
    sources: list[SSAValue]
    line: tuple[str, int] | None


class Differentiation:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self.untracked: dict[OpResult, None] = {}
        """What the open PyLayers computed out of grad mode. In a forward that needs no mark."""
        self.histories: dict[SSAValue, SSAValue] = {}
        """For a tensor's value after a change under `no_grad`, the one before."""
        self.detached: set[SSAValue] = set()
        """What a PyLayer's backward gets without history, of all that the forward saved."""
        self._requests: list[_Request] = []

    def _origins(self) -> dict[SSAValue, SSAValue]:
        return {
            inner: outer
            for inner, outer in self._recorder.stand_ins().items()
            if inner not in self.detached and not stops_gradient(outer)
        }

    def paths(self) -> OpenPaths:
        with gradients_stopped(self.untracked):
            return OpenPaths(self._recorder.open_blocks(), self._origins())

    def _root(self, value: SSAValue, origins: dict[SSAValue, SSAValue]) -> SSAValue:
        """The first value of the same tensor, where all its gradient arrives."""
        while (earlier := origins.get(value) or self.histories.get(value)) is not None:
            value = earlier
        return value

    def gradients(
        self,
        outputs: Sequence[Tensor],
        seeds: Sequence[Tensor | None],
        inputs: Sequence[Tensor],
        blocked: Sequence[Tensor],
        create_graph: bool,
        as_zeros: bool,
    ) -> list[Tensor | None]:
        recorder = self._recorder
        asked = [tensor for tensor in inputs if not recorder.stops(tensor)]
        sources, stopped = ([*map(recorder.value_of, each)] for each in (asked, blocked))
        # A static program and a PyLayer's backward have no Python to give None, so keep zeros.
        is_backward = any(scope.is_backward for scope in recorder.scopes)
        tells = not (as_zeros or recorder.is_static_mode or is_backward)
        found, _ = self.emit(
            outputs, seeds, sources, stopped, with_flags=tells, is_final=not create_graph
        )
        for present in dict.fromkeys(each.present for each in found if each and each.present):
            # A run in which a gradient is None is repeated eagerly.
            absent = self._emitter().call("logical_not", [present]).results[0]
            recorder.note_raise(recorder.tensor(absent))
        gradients = {
            id(tensor): self.as_tensor(each.value, create_graph)
            for tensor, each in zip(asked, found)
            if each is not None
        }
        return [gradients.get(id(tensor)) for tensor in inputs]

    def as_tensor(self, gradient: SSAValue, create_graph: bool) -> Tensor:
        if not create_graph:
            gradient = self._emitter().call("share_data", [gradient]).results[0]
        return self._recorder.tensor(gradient, not create_graph)

    def _emitter(self) -> Emitter:
        # To a compiled function's caller, what `grad` computes in it is part of the forward.
        role = Role.BACKWARD if self._recorder.is_static_mode else Role.FORWARD
        emitter = Emitter((current := self._recorder.emitter).block, role=role)
        emitter.location = current.location
        return emitter

    def _seed(self, output: Tensor, seed: Tensor | None, emitter: Emitter) -> SSAValue:
        if seed is None:
            value = self._recorder.value_of(output)
            return emitter.call("full_like", (value, 1, None, "cpu")).results[0]
        if not compatible(seed._meta, output._meta):
            raise OpError(f"the gradient given for an output of {output._meta} is {seed._meta}")
        return self._recorder.value_of(seed)

    def emit(
        self,
        outputs: Sequence[Tensor],
        seeds: Sequence[Tensor | None],
        sources: Sequence[SSAValue],
        blocked: Sequence[SSAValue] = (),
        *,
        with_flags: bool,
        is_final: bool,
        unchecked: Collection[SSAValue] = (),
    ) -> tuple[list[Found | None], set[SSAValue]]:
        """Each source's gradient, and the values that were computed on the way from them.

        No loop asks whether an earlier trip would have given the `unchecked` sources more.
        Gradients that are final will not be differentiated again.
        """
        recorder, emitter = self._recorder, self._emitter()
        targets = [*map(recorder.value_of, outputs)]
        given = [self._seed(*pair, emitter) for pair in zip(outputs, seeds)]
        with gradients_stopped(self.untracked):
            origins = self._origins()
            sources, blocked = ([self._root(v, origins) for v in vs] for vs in (sources, blocked))
            fuses = is_final and recorder.is_for_native and len(recorder.scopes) == 1
            with (
                gradients_stopped([value for value in blocked if isinstance(value, OpResult)]),
                seen_as_fused(emitter.block, {*sources, *blocked}) if fuses else nullcontext(),
            ):
                paths = OpenPaths(recorder.open_blocks(), origins)
                active = paths.between(sources, targets)
                if len(recorder.scopes) > 1:
                    behind = paths.behind(targets, blocked).difference(blocked)
                    checked = [s for s in sources if s in active or s not in unchecked]
                    self._requests.append(_Request(emitter.block, behind, checked, user_line()))
                reached = [source for source in dict.fromkeys(sources) if source in active]
                risks = [run for each in reached for run in _runs_with_twin(each, targets, paths)]
                copies = _Copies(recorder, origins)
                copies.make(paths, active, reached, blocked)
                pairs = [(copies.get(target), seed) for target, seed in zip(targets, given)]
                inner = [*map(copies.get, reached)]
                found = differentiate(
                    backward_emitter(emitter), pairs, inner, with_flags=with_flags
                )
                copies.give_way()
        for condition, truth in risks:
            what = "a gradient by a variable that still names another tensor, whose uses count too,"
            is_taken = partial(_is, recorder.tensor(condition), truth)
            recorder.checks.add(is_taken, what, halts=False, warns=True)
        by_source = {s: f for s, f in zip(reached, found) if meta_of(f.value.type) is not None}
        passed = {node for node in active if isinstance(node, OpResult)}
        return [*map(by_source.get, sources)], {*passed.difference(sources, self.histories)}

    def across_trips(self, loop: pir.WhileOp) -> CaptureError | None:
        """The refusal, if a gradient in the loop's body would have to go on into an earlier trip,
        or into what came before the loop. The body was reversed as far as its arguments only."""
        if not (requests := [each for each in self._requests if loop.is_ancestor(each.block)]):
            return None
        paths, origins, arguments = self.paths(), self._origins(), loop.body.block.args
        initial = dict[SSAValue, SSAValue](zip(arguments, loop.operands[1:]))
        following = dict[SSAValue, SSAValue](zip(arguments, yielded(loop.body.block)[1:]))

        def is_met_again(source: SSAValue, behind: set[Hashable], entries: list[SSAValue]) -> bool:
            if source not in initial:
                return not loop.is_ancestor(source.owner) and source in paths.behind(entries)
            # A loop variable is first its initial value, and then what the last trip left in it.
            others = [entry for entry in entries if entry is not source]
            first, later = (self._root(values[source], origins) for values in (initial, following))
            if first in behind or first in paths.behind(initial[entry] for entry in others):
                return True
            if not loop.is_ancestor(later.owner):
                return later in behind or later in paths.behind(others)
            return later in paths.behind([following[entry] for entry in others], initial)

        for request in requests:
            entries = [argument for argument in initial if argument in request.behind]
            if any(is_met_again(source, request.behind, entries) for source in request.sources):
                what = "a gradient that goes back through earlier trips of a loop on a tensor"
                instead = "detach() what the loop carries, or take the gradient after the loop"
                return refusal(what, instead, request.line)
            request.behind |= paths.behind(entries)
            starts = (initial[source] for source in request.sources if source in initial)
            request.sources = [*request.sources, *(self._root(start, origins) for start in starts)]
        return None


def _is(condition: Tensor, truth: bool) -> Tensor:
    return condition if truth else ~condition


def _runs_with_twin(
    source: SSAValue, targets: Sequence[SSAValue], paths: OpenPaths
) -> Iterator[tuple[SSAValue, bool]]:
    """The conditions under which the result of a branch or a loop may be the very tensor that the
    targets also reach under another name. In the IR those uses are not the source's."""
    if not (isinstance(source, OpResult) and isinstance(op := source.op, pir.IfOp | pir.WhileOp)):
        return
    for truth, values in zip((True, False), _outcomes(op)):
        names = _passed_on(values[source.index])
        twins = {name for name in names if not op.is_ancestor(name.owner)}
        twins.update(
            x for x, value in zip(op.results, values) if value in names and x is not source
        )
        is_skipped = isinstance(op, pir.WhileOp) and not truth
        if twins and twins & paths.behind(targets, op.results if is_skipped else [source]):
            yield op.condition, truth


def _outcomes(op: pir.IfOp | pir.WhileOp) -> tuple[Sequence[SSAValue], Sequence[SSAValue]]:
    """What its results are if its condition holds, and if not."""
    if isinstance(op, pir.IfOp):
        return yielded(op.then_region.block), yielded(op.else_region.block)
    return yielded(op.body.block)[1:], op.initial


def _passed_on(value: SSAValue) -> set[SSAValue]:
    """The value, and all that branches and loops may hand on unchanged as it."""
    found = set(pending := [value])
    while pending:
        owner = (value := pending.pop()).owner
        op = owner.parent_op() if isinstance(owner, Block) else owner
        if isinstance(op, pir.IfOp | pir.WhileOp) and isinstance(value, OpResult | BlockArgument):
            pending += (new := {values[value.index] for values in _outcomes(op)} - found)
            found |= new
    return found


class _Copies:
    """What stands for outer values in the current block, while that is reversed."""

    def __init__(self, recorder: Recorder, origins: dict[SSAValue, SSAValue]) -> None:
        self._recorder, self._origins = recorder, origins
        self._copies: dict[SSAValue, SSAValue] = {}

    def _outermost(self, value: SSAValue) -> SSAValue:
        while value in self._origins:
            value = self._origins[value]
        return value

    def get(self, value: SSAValue) -> SSAValue:
        return self._copies.get(self._outermost(value)) or self._recorder.visible(value)

    def make(
        self,
        paths: OpenPaths,
        active: Collection[Hashable],
        sources: Sequence[SSAValue],
        blocked: Iterable[SSAValue],
    ) -> None:
        *outer, block = self._recorder.open_blocks()
        restored = self._recorder.stand_ins()

        def is_passed(value: SSAValue) -> bool:
            is_computed = value in active and value not in restored
            return is_computed and any(node in active for node in paths.predecessors(value))

        passed = (op for each in outer for op in each.ops if any(map(is_passed, op.results)))
        ops = ops_needed(outer, passed, _maker_unless_data)
        made = {result for op in ops for result in op.results}
        brought = [
            s for s in sources if s not in made and (home_of(s) is not block or s in restored)
        ]
        stopped = [value for value in blocked if isinstance(value, BlockArgument)]
        if not (ops or brought or stopped):
            return
        own = [op for op in block.ops if not _restores(op, block)]
        emitter = Emitter(block, own[0] if own else None)
        for value in dict.fromkeys([*brought, *stopped]):
            copy = _identity(self._recorder.visible(value), emitter)
            set_stop_gradient(copy, [0] * (value in stopped))
            self._copies[value] = copy.results[0]
        for op in ops:
            clone = emitter.insert(op.clone({value: self.get(value) for value in used_by(op)}))
            drop_messages(list(clone.walk()))
            self._copies.update(zip(op.results, clone.results))
        for user in (nested for op in own for nested in op.walk()):
            for index, value in enumerate(user.operands):
                if (copy := self._copies.get(self._outermost(value))) is not None:
                    user.operands[index] = copy

    def give_way(self) -> None:
        for original, copy in self._copies.items():
            if copy.first_use is not None and _is_data(copy):
                copy.replace_all_uses_with(self._recorder.visible(original))


def _restores(op: Operation, block: Block) -> bool:
    """Whether it is the pop that a PyLayer's backward starts with."""
    return isinstance(op, pir.TuplePopOp) and op.outlet.owner is block


def _is_data(value: SSAValue) -> bool:
    """Only these may pass into an isolated block."""
    return is_tensor(value.type) or isinstance(value.type, ArrayType)


def _maker_unless_data(value: SSAValue) -> Operation | None:
    return value.op if isinstance(value, OpResult) and not _is_data(value) else None


def _identity(value: SSAValue, emitter: Emitter) -> Operation:
    if isinstance(value.type, ArrayType):
        raise OpError("grad: a list has no gradient; ask for that of its tensors")
    return emitter.call("assign", [value], [value.type])
