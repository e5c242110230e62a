"""`TranslatedLayer`: a loaded program as a Layer, which runs and trains like any other."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any, TypedDict

import numpy as np

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.marks import TRANSIENT, stops_gradient
from xdsl_pir.dialects.pd_op.generated import BatchNormOp, SyncBatchNormOp
from xdsl_pir.dialects.types import is_differentiable, is_none, tensor_meta
from xdsl_pir.formats.ports import parameters_of, sinks_of, sources_of
from xdsl_pir.formats.program import Program
from xdsl_pir.interpreter.feeds import filled
from xdsl_pir.ops.errors import OpError, PirError
from xdsl_pir.ops.meta import compatible
from xdsl_pir.ops.spec import RANDOM_STATE
from xdsl_pir.passes.raise_to_pir import raise_without_calls

from ..core import generator
from ..core.dispatch import snapshot
from ..core.state import state
from ..core.tensor import Tensor, wrap
from ..nn.layer import Layer
from ..nn.parameter import Parameter
from ..static.input_spec import InputSpec
from ..tensor._arguments import tensor_of
from .compiled import CompiledProgram
from .recorder import Recorder
from .trace import write_back


class Description(TypedDict):
    """What `jit.save` knows of a layer beyond its programs."""

    results: list[Any]
    """For eval and for train mode, how the outputs nest."""
    keys: dict[str, str]
    """Each weight's key in the state dict."""
    parameters: list[str]
    """The weights that are not buffers, in order."""


def _nested(outline: Any, outputs: Sequence[object]) -> Any:
    if isinstance(outline, int):
        return outputs[outline]
    ((kind, content),) = outline.items()
    if kind == "value":
        return content
    items = {key: _nested(item, outputs) for key, item in content.items()}
    if kind == "dict":
        return items
    return (list if kind == "list" else tuple)(items.values())


def _is_statistic(op: pir.ParameterOp) -> bool:
    norms = BatchNormOp | SyncBatchNormOp
    return any(isinstance(use.operation, norms) and use.index in (1, 2) for use in op.value.uses)


class _Loaded:
    """One mode's program. Copies of the layer share it."""

    __slots__ = ("compiled", "keys", "outline", "program", "sinks", "sources")

    def __init__(self, program: Program, outline: object, keys: dict[str, str]) -> None:
        raise_without_calls(program.module, "a loaded layer")
        self.program, self.outline, self.keys = program, outline, keys
        self.sources, self.sinks = sources_of(program.module), sinks_of(program.module)
        self.compiled = CompiledProgram(program.module, "native", "TranslatedLayer")

    def __deepcopy__(self, memo: object) -> _Loaded:
        return self


class TranslatedLayer(Layer):
    """A model that `jit.load` gave. It has the saved methods, and runs and trains as any Layer."""

    def __init__(
        self,
        programs: Sequence[Program],
        persistable_vars: Mapping[str, Tensor] | None = None,
        *,
        description: Description | None = None,
    ) -> None:
        """`persistable_vars` are weights by name, in place of those that the programs hold."""
        super().__init__()
        programs[0].weights.update((name, w._data) for name, w in (persistable_vars or {}).items())
        self._methods: dict[str, tuple[_Loaded, ...]] = {}
        self._add_method("forward", programs, description)
        self.eval()

    def _add_method(
        self, method: str, programs: Sequence[Program], description: Description | None
    ) -> None:
        """`programs` are that of eval mode, which holds the weights, and any of train mode."""
        outlines = description["results"] if description else [None]
        keys = dict(description["keys"]) if description else {}
        loaded = tuple(_Loaded(*pair, keys) for pair in zip(programs, outlines))
        declared = {
            n: op for program in programs for n, op in parameters_of(program.module).items()
        }
        declared.pop(RANDOM_STATE, None)
        if description:
            trained = description["parameters"]
        else:
            floats = (name for name, op in declared.items() if is_differentiable(op.value.type))
            trained = sorted(name for name in floats if not _is_statistic(declared[name]))
        # A model that was frozen for inference says nothing of what may be trained.
        is_frozen = not description and all(stops_gradient(declared[n].value) for n in trained)
        for name in dict.fromkeys([*trained, *declared]):
            op, key = declared[name], keys.setdefault(name, name)
            if name not in programs[0].weights and TRANSIENT not in op.attributes:
                raise PirError(f"the weights of {name!r} are missing")
            array = np.array(programs[0].weights.get(name, filled(tensor_meta(op.value.type), 0)))
            if (earlier := self._parameters.get(key, self._buffers.get(key))) is not None:
                if np.array_equal(earlier._data, array, equal_nan=array.dtype.kind in "fc"):
                    continue  # Another method has this weight too.
                key = keys[name] = f"{key}_{method}"
            tensor = wrap(array, Parameter if name in trained else Tensor)
            tensor.name = name
            if isinstance(tensor, Parameter):
                tensor.stop_gradient = stops_gradient(op.value) and not is_frozen
                self.add_parameter(key, tensor)
            else:
                is_saved = TRANSIENT not in op.attributes and not name.startswith("constant_")
                self.register_buffer(key, tensor, persistable=is_saved)
        programs[0].weights.clear()
        self._methods[method] = loaded

    def __getattr__(self, name: str) -> Any:
        if name in vars(self).get("_methods", ()):
            return partial(self._run, name)
        return super().__getattr__(name)

    def _current(self, method: str) -> _Loaded:
        if method not in self._methods:
            raise OpError(f"the model has no method {method!r}, but {', '.join(self._methods)}")
        return self._methods[method][-1 if self.training else 0]

    def _weight(self, loaded: _Loaded, name: str) -> Tensor:
        return generator.STATE if name == RANDOM_STATE else getattr(self, loaded.keys[name])

    def program(self, method_name: str = "forward") -> Program:
        """A method's program for the current mode, with a copy of the weights."""
        loaded = self._current(method_name)
        program = loaded.program.apply("")
        program.weights.update((n, self._weight(loaded, n)._data.copy()) for n in loaded.keys)
        return program

    def input_spec(self, method_name: str = "forward") -> list[InputSpec]:
        """The types and names of a method's inputs."""
        inputs = (op for op in self._current(method_name).sources if isinstance(op, pd_op.DataOp))
        metas = ((op.key.data, tensor_meta(op.value.type)) for op in inputs)
        return [InputSpec(meta.shape, meta.dtype, name) for name, meta in metas]

    def forward(self, *inputs: Any, **named: Any) -> Any:
        return self._run("forward", *inputs, **named)

    def _run(self, method: str, /, *inputs: Any, **named: Any) -> Any:
        loaded, specs = self._current(method), self.input_spec(method)
        weight = partial(self._weight, loaded)
        given = dict(zip((spec.name for spec in specs), inputs)) | named
        if len(inputs) + len(named) != len(specs) or given.keys() != {spec.name for spec in specs}:
            raise OpError(f"the model takes the inputs ({', '.join(str(s.name) for s in specs)})")
        for spec in specs:
            tensor = given[spec.name] = tensor_of(given[spec.name])
            if not compatible(tensor._meta, spec._meta):
                raise OpError(f"the input {spec.name!r} must be {spec._meta}, not {tensor._meta}")
        sources = [
            given[op.key.data] if isinstance(op, pd_op.DataOp) else weight(op.key.data)
            for op in loaded.sources
        ]
        updated = [weight(op.key.data) for op in loaded.sinks if isinstance(op, pir.UpdateOp)]
        draws = any(tensor is generator.STATE for tensor in updated)
        with generator.drawing if draws else nullcontext():
            if isinstance(state.recorder, Recorder):
                results = _inlined(state.recorder, loaded, sources)
            else:
                ids = set(map(id, updated))
                results = loaded.compiled([snapshot(t) if id(t) in ids else t for t in sources])
            pairs = list(zip(loaded.sinks, results))
            new_values = [result for op, result in pairs if isinstance(op, pir.UpdateOp)]
            write_back(updated, new_values, "TranslatedLayer")
        outputs = [result for op, result in pairs if not isinstance(op, pir.UpdateOp)]
        if loaded.outline is not None:
            return _nested(loaded.outline, outputs)
        return outputs[0] if len(outputs) == 1 else outputs


def _inlined(recorder: Recorder, loaded: _Loaded, sources: Sequence[Tensor]) -> list[Any]:
    """Copy the program's ops into the one that is being recorded."""
    stops = all(map(recorder.stops, sources))
    mapping = {op.value: recorder.value_of(t) for op, t in zip(loaded.sources, sources)}
    emitter = recorder.emitter
    emitter.location = None
    for op in loaded.program.module.ops:
        if not isinstance(op, pd_op.DataOp | pd_op.FetchOp | pir.ParameterOp | pir.UpdateOp):
            emitter.insert(op.clone(mapping))  # type: ignore[arg-type]
    values = [mapping[op.value] for op in loaded.sinks]  # type: ignore[index]
    tensors = [None if is_none(value.type) else recorder.tensor(value, stops) for value in values]
    return tensors if state.grad_enabled else [t if t is None else t.detach() for t in tensors]
