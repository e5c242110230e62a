"""Records a layer or a function for a file: which methods, for what inputs, with which outputs."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from xdsl_pir.dialects.types import meta_of
from xdsl_pir.formats.program import Program
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.meta import DYNAMIC, TensorMeta
from xdsl_pir.passes.entry import Entry

from ..core import nest
from ..core.state import modes
from ..core.tensor import Tensor
from ..nn.layer import Layer
from ..static.input_spec import InputSpec
from .arguments import Argument
from .compiled import without_dead_code
from .function import StaticFunction
from .ordering import input_order, reorder_inputs, select_outputs, sorted_leaves
from .origins import depth_of_user
from .results import Result
from .trace import Trace
from .translated import TranslatedLayer

_EXAMPLE = InputSpec(())


@contextmanager
def _in_mode(layer: Any, training: bool) -> Iterator[None]:
    layers = layer.sublayers(include_self=True) if isinstance(layer, Layer) else []
    before = [each.training for each in layers]
    try:
        for each in layers:
            each.training = training
        yield
    finally:
        for each, was_training in zip(layers, before):
            each.training = was_training


def _outline(template: object) -> Any:
    """The structure of a call's result, as JSON."""
    if isinstance(template, Result):
        return template.index
    if (items := nest.children(template)) is None:
        return {"value": template if isinstance(template, str | int | float) else None}
    kind = (
        "list" if isinstance(template, list) else "tuple" if isinstance(template, tuple) else "dict"
    )
    return {kind: {str(key): _outline(item) for key, item in items.items()}}


@dataclass(frozen=True)
class Method:
    """What to record. `arguments` are as a `Trace` takes them."""

    owner: object
    function: Callable[..., Any]
    arguments: Any
    checkpoints: int | None = None
    examples: Collection[int] = ()
    """The inputs whose types come from a tensor, and not from an `InputSpec`."""
    output_spec: Sequence[object] | None = None
    dropped: Collection[str] = ()
    """The inputs that the chosen outputs are to do without."""

    def trace(self, training: bool) -> Trace:
        needing = nest.map_leaves(
            self.arguments, Argument, lambda a: Argument(a.index, a.name, a.meta, True)
        )
        with (
            _in_mode(self.owner, training),
            modes(grad_enabled=True, autocast=None, checkpoints=self.checkpoints),
        ):
            return Trace(self.function, needing, keeps_backwards=True)

    def traces(self) -> list[Trace]:
        """That of eval mode, and for a layer that of train mode."""
        return [self.trace(mode) for mode in (False, True)[: 1 + isinstance(self.owner, Layer)]]

    def _input_order(self) -> list[str]:
        function = self.function.forward if isinstance(self.function, Layer) else self.function
        return input_order(function, self.arguments)

    def notices(self, traces: Sequence[Trace]) -> list[str]:
        """What to warn of, when these recordings are saved."""
        found = [message for trace in traces for message in trace.warnings]
        names = [name for name in self._input_order() if name not in self.dropped]
        own = [name for name in Entry(traces[0].module.body.block).inputs() if name in names]
        moved = [f"takes its inputs as ({', '.join(names)})"] if names != own else []
        order = [leaf.index for leaf in sorted_leaves(traces[0].result, Result)]
        if order != sorted(order) and _positions(self.output_spec, traces[0].result) is None:
            moved.append(f"lists the tensors of the result in the order {order}")
        if moved:
            found.append(
                f"the saved program {' and '.join(moved)}. As in Paddle, a dict goes by its sorted "
                "keys, and keywords by the signature; earlier releases kept the order as written"
            )
        return list(dict.fromkeys(found))

    def program(self, trace: Trace) -> tuple[Program, Any]:
        """With only the outputs that were asked for, and how those nest."""
        program = trace.program()
        chosen = _positions(self.output_spec, trace.result)
        entry = Entry(program.module.body.block)
        reorder_inputs(entry, self._input_order())
        order = [leaf.index for leaf in sorted_leaves(trace.result, Result)]
        if chosen is not None:
            select_outputs(entry, chosen)
            without_dead_code(program.module)
        elif order != sorted(order):
            select_outputs(entry, [*order, *range(len(order), len(entry.outputs()))])
        for name, value in entry.inputs().items():
            if name in self.dropped:
                if value.first_use is not None:
                    raise OpError(f"the saved outputs need the input {name!r}, which was left out")
                entry.block.erase_op(value.owner)  # type: ignore[arg-type]
        if chosen is None:
            result = nest.map_leaves(trace.result, Result, lambda r: Result(order.index(r.index)))
            return Program(program.module), _outline(result)
        places = {str(place): place for place in range(len(chosen))}
        return Program(program.module), 0 if len(chosen) == 1 else {"list": places}

    def with_open_batch(self) -> Iterator[Method]:
        """With any size along the first axis: of all examples, then of those like the first."""
        declared = sorted(nest.leaves(self.arguments, Argument), key=lambda a: a.index)
        sizes = {
            a.index: a.meta.shape[0] for a in declared if a.index in self.examples and a.meta.ndim
        }
        alike = [index for index, size in sizes.items() if size == next(iter(sizes.values()))]
        for chosen in filter(None, dict.fromkeys((tuple(sizes), tuple(alike)))):

            def opened(a: Argument, chosen: tuple[int, ...] = chosen) -> Argument:
                meta = TensorMeta((DYNAMIC, *a.meta.shape[1:]), a.meta.dtype)
                return replace(a, meta=meta) if a.index in chosen else a

            yield replace(self, arguments=nest.map_leaves(self.arguments, Argument, opened))


def open_traces(method: Method, fixed: Sequence[Trace]) -> Iterator[list[Trace]]:
    """Recordings for any batch size that are as faithful as those for the example's."""
    for opened in method.with_open_batch():
        traces = None
        # The example has been recorded, so whatever fails now is code that needs a fixed size.
        with suppress(Exception), warnings.catch_warnings(action="error"):
            traces = opened.traces()
        if traces and all(map(_is_as_faithful, traces, fixed)):
            yield traces


def _is_as_faithful(opened: Trace, fixed: Trace) -> bool:
    """A saved program cannot raise, so it would pass over an `assert` on the size."""

    def ranks(trace: Trace) -> list[bool]:
        metas = (meta_of(value.type) for value in Entry(trace.module.body.block).outputs().values())
        return [isinstance(meta, TensorMeta) and meta.dims is None for meta in metas]

    return (
        opened.raise_count <= fixed.raise_count
        and set(opened.warnings) <= set(fixed.warnings)
        and (_outline(opened.result), ranks(opened)) == (_outline(fixed.result), ranks(fixed))
    )


def _positions(output_spec: Sequence[object] | None, result: object) -> list[int] | None:
    """Of the chosen outputs among the program's, or None for all."""
    if not output_spec:
        return None
    indices = list(dict.fromkeys(leaf.index for leaf in nest.leaves(result, Result)))
    if len(output_spec) == len(indices) and all(isinstance(each, Tensor) for each in output_spec):
        return None
    by_spelling: dict[object, int] = dict(enumerate(indices))
    by_spelling |= {f"fetch_name_{index}": index for index in indices}
    spellings = [each.name if isinstance(each, InputSpec) else each for each in output_spec]
    if not all(isinstance(each, int | str) and each in by_spelling for each in spellings):
        raise OpError(
            f"output_spec takes positions among the {len(indices)} tensors of the result, or items "
            "of the compiled function's `outputs`; a tensor of an earlier call does not tell which"
        )
    return [by_spelling[each] for each in spellings]


def _declared_examples(arguments: Any, given: Sequence[object]) -> list[int]:
    """The inputs for which `given` has no `InputSpec`."""
    marked = nest.map_leaves(list(given), Tensor, lambda _: _EXAMPLE)
    specs = nest.leaves(marked, InputSpec)
    declared = nest.leaves(arguments, Argument)
    return [a.index for a, spec in zip(declared, specs) if spec is _EXAMPLE]


def method_of(
    target: Any,
    input_spec: Sequence[Any] | None = None,
    output_spec: Sequence[object] | None = None,
    kept_inputs: Collection[str] | None = None,
) -> Method:
    """A function, or a layer's `forward`."""
    inner = target.forward if isinstance(target, Layer) else target
    static = (
        inner if isinstance(inner, StaticFunction) else StaticFunction(inner, None, "native", True)
    )
    plain = StaticFunction(static.dygraph_function, None, "native", True)
    own = plain.arguments_for(static.input_spec, {}) if static.input_spec else static.last_arguments
    examples, dropped = [], []
    if input_spec:
        spec = nest.map_leaves(list(input_spec), Tensor, InputSpec.from_tensor)
        if output_spec and own:  # The inputs that are left out serve only the other outputs.
            rest = own[0][len(spec) :]
            dropped = [argument.name for argument in nest.leaves(rest, Argument)]
            spec += nest.map_leaves(
                rest, Argument, lambda a: InputSpec(a.meta.shape, a.meta.dtype, a.name)
            )
        arguments = plain.arguments_for(spec, {})
        examples = _declared_examples(arguments, input_spec)
    elif isinstance(target, TranslatedLayer) and not static.input_spec:
        arguments = static.arguments_for(target.input_spec(), {})
    elif not (arguments := own):
        raise OpError("saving needs an input_spec, or a compiled function that has been called")
    elif not static.input_spec:
        examples = [argument.index for argument in nest.leaves(arguments, Argument)]
    if kept_inputs is not None:
        dropped = [a.name for a in nest.leaves(arguments, Argument) if a.name not in kept_inputs]
    function = target if isinstance(target, Layer) else static.dygraph_function
    return Method(target, function, arguments, static.checkpoints, examples, output_spec, dropped)


def other_methods(layer: Any) -> dict[str, Method]:
    """A layer's compiled methods besides `forward`."""
    found: dict[str, Method] = {}
    if isinstance(layer, TranslatedLayer):
        for name in layer._methods.keys() - {"forward"}:
            found[name] = method_of(getattr(layer, name), layer.input_spec(name))
    for name in dir(layer) if isinstance(layer, Layer) else ():
        if name == "forward" or not isinstance(
            inspect.getattr_static(layer, name, None), StaticFunction
        ):
            continue
        if (static := getattr(layer, name)).input_spec or static.last_arguments:
            found[name] = method_of(static)
        else:
            message = f"jit.save leaves out {name}: it has no input_spec, and has not been called"
            warnings.warn(message, stacklevel=depth_of_user())
    return {name: replace(found[name], owner=layer) for name in sorted(found)}
