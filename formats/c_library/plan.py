"""Lowers a program to one compiled function, and finds the tensors that it is wired to."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from math import prod

import numpy as np
from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import Rewriter

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.kernel_regions import NativeOp, function_around, functions_in
from xdsl_pir.dialects.marks import DEFAULTS_TO_ONES
from xdsl_pir.dialects.pd_op.boundary import DenseOp, ExternalOp, InputOp, OpaqueOp, OutputOp
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.dialects.type_inference import infer_types
from xdsl_pir.dialects.types import (
    ListType,
    StackType,
    describe_type,
    is_none,
    is_tensor,
    set_type,
    tensor_meta,
    type_of,
)
from xdsl_pir.dialects.weights import weights_of
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import NotStaticError, PirError
from xdsl_pir.ops.meta import DYNAMIC, Shape, TensorMeta
from xdsl_pir.ops.size_programs import Pattern, SizeTable
from xdsl_pir.ops.symbolic import has_symbols, is_symbolic, simplified
from xdsl_pir.passes.entry import Entry
from xdsl_pir.passes.lowering.evaluator import Refusal
from xdsl_pir.passes.lowering.options import ExportOptions, example_of, with_shape
from xdsl_pir.passes.lowering.specialize import ExportError, fixed_value, stored_value
from xdsl_pir.passes.native.buffers import root_of
from xdsl_pir.passes.native.codegen.machine import Machine
from xdsl_pir.passes.native.kinds import Kind, kind_of
from xdsl_pir.passes.native.open_sizes import open_inputs, space_of
from xdsl_pir.passes.native.pipeline import LowerNative
from xdsl_pir.passes.native.preparation import mark_fixed, split_preparation
from xdsl_pir.passes.native.primitives import NativePrimitives
from xdsl_pir.passes.native.reasons import DYNAMIC_SHAPE, why_not_compiled
from xdsl_pir.passes.native.tensors import name_of
from xdsl_pir.passes.pd_op_to_kernel import lift
from xdsl_pir.passes.prune import remove_unneeded
from xdsl_pir.passes.raise_to_pir import raise_without_calls

_TITLE = "a C library"
_TYPICAL = "give a typical size N of each open axis as -N, with --shape (in Python, shapes=)"
_SOURCES = InputOp | pir.ParameterOp


@dataclass(eq=False)
class Port:
    """An input, an output, a parameter or a constant."""

    name: str
    meta: TensorMeta
    initial: Array | None = None
    """What it holds unless the caller gives something else."""

    @property
    def is_open(self) -> bool:
        return has_symbols(self.meta.shape)

    @property
    def declared_shape(self) -> list[int]:
        return [DYNAMIC if is_symbolic(size) else size for size in self.meta.shape]

    @property
    def size(self) -> int:
        return prod(self.meta.shape)

    @property
    def bytes(self) -> int:
        return self.size * self.meta.dtype.itemsize


@dataclass
class Stage:
    """A compiled function, and the ports that it is wired to."""

    function: NativeOp | None = None
    """There is none if nothing is computed."""
    sources: dict[SSAValue, Port] = field(default_factory=dict)
    """Where each value lies that the function does not compute."""
    sinks: dict[Port, SSAValue] = field(default_factory=dict)
    """The value of each output, and the next value of each parameter that is updated."""


@dataclass
class Plan:
    inputs: list[Port] = field(default_factory=list)
    outputs: list[Port] = field(default_factory=list)
    parameters: list[Port] = field(default_factory=list)
    constants: list[Port] = field(default_factory=list)
    prepared: list[Port] = field(default_factory=list)
    """Weights as the kernels take them, which each context computes from its parameters."""
    preparation: Stage = field(default_factory=Stage)
    main: Stage = field(default_factory=Stage)
    table: SizeTable | None = None
    """There is one if some size of an input is open."""
    symbols: list[tuple[int, int]] = field(default_factory=list)
    """For each symbol, the input and the axis from which it is read."""

    @property
    def ports(self) -> list[Port]:
        return [*self.inputs, *self.outputs, *self.parameters, *self.constants, *self.prepared]


def plan_of(program: ModuleOp, options: ExportOptions, machine: Machine) -> Plan:
    """The program stays as it is."""
    # Work on weights that has no generated code would not have any in the program either. But the
    # forms that suit prepared weights may need some of their own.
    attempt = partial(_plan, program, options, machine)
    return attempt(prepares=True) or attempt(prepares=False)  # type: ignore[return-value]


def _plan(
    program: ModuleOp, options: ExportOptions, machine: Machine, *, prepares: bool
) -> Plan | None:
    plan, weights, lowering = Plan(), weights_of(program), LowerNative()
    lift(module := program.clone())
    raise_without_calls(module, _TITLE)
    # 1. Give every input and parameter its shape. All become inputs, so that none is dropped.
    options.check_names([op.key.data for op in module.ops if isinstance(op, _SOURCES)])
    _shape_sources(module, weights, options)
    opened = _open_sources(module, options)
    plan.table = (space := space_of(module)) and SizeTable(space)
    _shape_gradients(module)
    ports = _take_sources(module, weights, plan)
    updated = {op.key.data for op in module.ops if isinstance(op, pir.UpdateOp)}
    fixed = {port.name for port in plan.parameters if prepares} - updated
    mark_fixed(
        module, [op for op in module.ops if isinstance(op, InputOp) and op.key.data in fixed]
    )
    _flatten_outputs(module)
    # 2. Lower as the native back end does. It keeps the inputs and the outputs in their order.
    remove_unneeded(entry := Entry(module.body.block), entry.inputs().values())
    lowering.choose_primitives(Context(), module, machine)
    preparation = split_preparation(module) if prepares else None
    lowering.form_kernels(Context(), module, plan.table)
    _check_compiled(module)
    # 3. Find what is left around the functions.
    if preparation is not None:
        mark_fixed(preparation, ())
        lowering.apply(Context(), preparation)
        if any(_left_over(preparation)):
            return None
        _wire(preparation, plan.preparation, ports, plan, plan.prepared)
        ports |= {port.name: port for port in plan.prepared}
    _wire(module, plan.main, ports, plan, plan.outputs)
    parameters = {port.name: port for port in plan.parameters}
    for op in module.ops:
        if isinstance(op, pir.UpdateOp):
            plan.main.sinks[_updated(op, parameters, weights, plan)] = root_of(op.value)
    if not plan.main.sinks:
        raise _refusal("the program has no output that is a tensor, and updates nothing")
    for port in plan.ports:
        if "\0" in port.name:
            raise _refusal(f"a string in C cannot hold the name {port.name!r}")
    _find_symbols(plan, opened)
    return plan


def _wire(
    module: ModuleOp, stage: Stage, inputs: Mapping[str, Port], plan: Plan, outputs: list[Port]
) -> None:
    stage.function = next(iter(functions_in(module)), None)
    for op in module.ops:
        if isinstance(op, InputOp) and op.key.data in inputs and not _is_open(op.value):
            stage.sources[op.value] = inputs[op.key.data]
        elif isinstance(op, DenseOp):
            plan.constants.append(Port("", _static_meta("a constant", op.value), op.array))
            stage.sources[op.value] = plan.constants[-1]
        elif isinstance(op, OutputOp) and not is_none(op.value.type):
            outputs.append(Port(op.key.data, _static_meta(f"the output {op.key.data!r}", op.value)))
            stage.sinks[outputs[-1]] = root_of(op.value)


def _open_sources(module: ModuleOp, options: ExportOptions) -> dict[str, Pattern]:
    """The sizes that are still dynamic become symbols, but for those of a gradient's seed."""
    examples: dict[str, tuple[SSAValue, Shape]] = {}
    for op in module.ops:
        if not isinstance(op, _SOURCES) or DEFAULTS_TO_ONES in op.attributes:
            continue
        if _is_open(op.value) and tensor_meta(op.value.type).dims is not None:
            example = example_of(tensor_meta(op.value.type), options.shapes.get(op.key.data))
            examples[op.key.data] = op.value, example
    patterns = open_inputs([x for x, _ in examples.values()], [x for _, x in examples.values()])
    try:
        infer_types(module.body.block)
    except PirError as error:
        tried = ", ".join(f"{name!r} as {list(shape)}" for name, (_, shape) in examples.items())
        raise _refusal(f"with {tried}: {error}; {_TYPICAL}") from None
    return dict(zip(examples, patterns))


def _find_symbols(plan: Plan, opened: Mapping[str, Pattern]) -> None:
    places: dict[int, tuple[int, int]] = {}
    for number, port in enumerate(plan.inputs):
        for axis, wanted in enumerate(opened.get(port.name, ())):
            if wanted < 0 and not is_symbolic(simplified(port.meta.shape[axis])):
                raise _refusal(
                    f"the code would serve only one size on axis {axis} of the input "
                    f"{port.name!r}; {_fixing(port.name)}"
                )
            if wanted < 0:
                places.setdefault(~wanted, (number, axis))
    plan.symbols = [places[symbol] for symbol in sorted(places)]


def _fixing(name: str) -> str:
    return f"fix its shape with --shape {name}=N,N,... (in Python, shapes=)"


def _refusal(cause: str) -> PirError:
    return PirError(f"cannot export to {_TITLE}: {cause}")


def _static_meta(what: str, value: SSAValue, hint: str = "") -> TensorMeta:
    if not is_tensor(value.type):
        raise _refusal(f"{what} is {describe_type(value.type)}, and C gets only tensors")
    if not (meta := tensor_meta(value.type)).is_static:
        raise _refusal(f"{what} is {meta}{hint}")
    return TensorMeta(meta.shape, meta.dtype)


def _shape_sources(module: ModuleOp, weights: Mapping[str, Array], options: ExportOptions) -> None:
    for op in [op for op in module.ops if isinstance(op, _SOURCES)]:
        name, value = op.key.data, op.value
        if name in options.values:
            array = fixed_value(name, options.values[name], value.type)
            Rewriter.replace_op(op, pd_op.ConstantOp(array))
        elif is_none(value.type):
            Rewriter.replace_op(op, pir.NoneOp())
        elif is_tensor(value.type):
            array = stored_value(op, weights) if isinstance(op, pir.ParameterOp) else None
            if (shape := options.shapes.get(name) if array is None else array.shape) is not None:
                set_type(value, type_of(with_shape(name, tensor_meta(value.type), shape)))
    infer_types(module.body.block)


def _shape_gradients(module: ModuleOp) -> None:
    """The input `OUT@GRAD` has the shape of `OUT`, which may take folding to find."""
    unknown = [
        op
        for op in module.ops
        if isinstance(op, InputOp) and DEFAULTS_TO_ONES in op.attributes
        if is_tensor(op.value.type) and not tensor_meta(op.value.type).is_static
    ]
    if not unknown:
        return
    NativePrimitives().apply(Context(), settled := module.clone())
    outputs = Entry(settled.body.block).outputs()
    for op in unknown:
        output = outputs.get(op.key.data.rpartition("@GRAD")[0])
        if output is not None and is_tensor(output.type) and tensor_meta(output.type).is_static:
            meta = TensorMeta(tensor_meta(output.type).shape, tensor_meta(op.value.type).dtype)
            set_type(op.value, type_of(meta))
    infer_types(module.body.block)


def _take_sources(module: ModuleOp, weights: Mapping[str, Array], plan: Plan) -> dict[str, Port]:
    """Make a port of each name. A parameter without a value is an input, after the others."""
    ports: dict[str, Port] = {}
    found = [op for op in module.ops if isinstance(op, _SOURCES)]
    for op in sorted(found, key=lambda op: isinstance(op, pir.ParameterOp)):
        if (name := op.key.data) not in ports:
            hint = f"; {_fixing(name)}"
            port = ports[name] = Port(name, _static_meta(f"the input {name!r}", op.value, hint))
            if isinstance(op, pir.ParameterOp):
                port.initial = stored_value(op, weights)
            (plan.inputs if port.initial is None else plan.parameters).append(port)
            if DEFAULTS_TO_ONES in op.attributes and not port.is_open:
                port.initial = np.ones(port.meta.shape, port.meta.dtype)
        if isinstance(op, pir.ParameterOp):
            Rewriter.replace_op(op, pd_op.DataOp(name, op.value.type))
    return ports


def _flatten_outputs(module: ModuleOp) -> None:
    """The items of a list are NAME.0, NAME.1 and so on."""
    for op in list(module.ops):
        if isinstance(op, OutputOp) and isinstance(op.value.type, ListType):
            emitter = Emitter.ahead_of(op)
            for index, item in enumerate(emitter.insert(pir.SplitOp(op.value)).results):
                emitter.insert(pd_op.FetchOp(f"{op.key.data}.{index}", item))
            Rewriter.erase_op(op)
        elif isinstance(op, OutputOp) and isinstance(op.value.type, StackType):
            raise _refusal(f"the output {op.key.data!r} is a stack; export before split-training")


def _updated(
    op: pir.UpdateOp, parameters: dict[str, Port], weights: Mapping[str, Array], plan: Plan
) -> Port:
    name = op.key.data
    meta = _static_meta(f"the next value of {name!r}", op.value)
    if any(port.name == name for port in plan.inputs):
        raise _refusal(f"the parameter {name!r} is updated, but has no value to start from")
    if has_symbols(meta.shape):
        raise _refusal(f"the next value of {name!r} has a shape that follows an open size")
    if name not in parameters:  # The program only writes it.
        initial = weights.get(name, np.zeros(meta.shape, meta.dtype))
        parameters[name] = Port(name, TensorMeta(initial.shape, initial.dtype), initial)
        plan.parameters.append(parameters[name])
    if (port := parameters[name]).meta != meta:
        raise _refusal(f"an update changes the parameter {name!r} from {port.meta} to {meta}")
    return port


def _check_compiled(module: ModuleOp) -> None:
    """Branches, lists and stacks are left over because of other ops. So those are named, if any."""
    if not (left := list(_left_over(module))):
        return
    causes = [op for op in left if isinstance(op, OpCall | OpaqueOp | ExternalOp | pir.HostCallOp)]
    refusals, refused = [], set(causes)
    for op in causes or left:
        why = why_not_compiled(op)
        if why == DYNAMIC_SHAPE and any(_is_open(v) and v.owner in refused for v in op.operands):
            continue  # It only passes on what an earlier op left open.
        refusals.append(Refusal(op, (NotStaticError if why == DYNAMIC_SHAPE else PirError)(why)))
    raise ExportError(f"{_TITLE}, which has no numpy", refusals)


def _is_open(value: SSAValue) -> bool:
    return is_tensor(value.type) and not tensor_meta(value.type).is_static


def _left_over(module: ModuleOp) -> Iterator[Operation]:
    """The ops that would have to run outside of compiled code."""
    for op in module.body.walk():
        if function_around(op) or isinstance(op, NativeOp | DenseOp | pir.NoneOp | pir.YieldOp):
            continue
        is_port = isinstance(op, InputOp | OutputOp | pir.UpdateOp) and op.parent_op() is module
        if not (is_port or (name_of(op) == "reshape" and kind_of(op) is Kind.VIEW)):
            yield op
