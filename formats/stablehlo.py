"""Prints a program that was lowered for StableHLO, in MLIR's generic syntax, which is stable."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from io import StringIO
from itertools import count
from math import prod
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, SSAValue
from xdsl.printer import Printer

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.types import ELEMENT_TYPES, tensor_meta
from xdsl_pir.dialects.walking import blocks_of
from xdsl_pir.dialects.weights import weights_of
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array, DType
from xdsl_pir.ops.lib.primitives import COMBINERS, neutral
from xdsl_pir.ops.lib.windows import Pooling, Sliding
from xdsl_pir.ops.meta import Ints, TensorMeta
from xdsl_pir.ops.registry import with_named_args
from xdsl_pir.passes.entry import NAME
from xdsl_pir.passes.lowering.options import ExportOptions
from xdsl_pir.passes.lowering.specialize import specialized
from xdsl_pir.passes.targets.stablehlo import COMPARISONS, ELEMENTWISE, TARGET

from .files import write_atomically

_FULL_PRECISION = "[#stablehlo<precision HIGHEST>, #stablehlo<precision HIGHEST>]"
_ELEMENTS = {dtype: str(type_) for dtype, type_ in ELEMENT_TYPES.items()}


class _Value(NamedTuple):
    name: str
    shape: tuple[int, ...]
    dtype: DType

    @property
    def type(self) -> str:
        return f"tensor<{''.join(f'{size}x' for size in self.shape)}{_ELEMENTS[self.dtype]}>"


_Typed: TypeAlias = _Value | TensorMeta
_Region: TypeAlias = tuple[Sequence[_Typed], Callable[..., Sequence[_Value]]]
"""The types of its arguments, and what prints its body."""


def save_stablehlo(module: ModuleOp, path: Path, options: ExportOptions) -> None:
    lines = lines_of(specialized(module, TARGET, options))
    write_atomically(path, lambda stream: stream.writelines(f"{x}\n".encode() for x in lines))


def lines_of(lowered: ModuleOp) -> list[str]:
    """A module whose `main` is the program. The names of its ports become attributes."""
    text = _Text(weights_of(lowered))
    inputs = [op for op in lowered.ops if isinstance(op, pd_op.DataOp)]
    outputs = [op for op in lowered.ops if isinstance(op, pd_op.FetchOp)]
    arguments = [text.new(tensor_meta(op.value.type)) for op in inputs]
    text.values.update(zip((op.value for op in inputs), arguments))
    text.block(lowered.body.block)
    results = [text.values[op.value] for op in outputs]
    takes = ", ".join(f"{x.name}: {x.type} {_label(op)}" for x, op in zip(arguments, inputs))
    gives = ", ".join(f"{x.type} {_label(op)}" for x, op in zip(results, outputs))
    head = f"module {{\n  func.func @main({takes}) -> ({gives}) {{"
    return [head, *text.lines, f'    "func.return"{_call(results)} -> ()', "  }\n}"]


class _Text:
    def __init__(self, weights: dict[str, Array]) -> None:
        self.lines: list[str] = []
        self.values: dict[SSAValue, Any] = {}
        """A `_Value`, or a list of them."""
        self._weights, self._numbers, self._indent = weights, count(), "    "

    def new(self, like: _Typed) -> _Value:
        return _Value(f"%{next(self._numbers)}", like.shape, like.dtype)

    def op_with_results(
        self,
        kind: str,
        inputs: Sequence[_Value],
        types: Sequence[_Typed],
        *regions: _Region,
        **attributes: str,
    ) -> list[_Value]:
        outputs, outer = [*map(self.new, types)], self._indent
        start = (
            f'{outer}{_names(outputs)}{" = " * bool(outputs)}"stablehlo.{kind}"({_names(inputs)})'
        )
        for number, (argument_types, body) in enumerate(regions):
            self.lines.append(f"{outer}}}, {{" if number else f"{start} ({{")
            if arguments := [*map(self.new, argument_types)]:
                self.lines.append(
                    f"{outer}^bb0({', '.join(f'{x.name}: {x.type}' for x in arguments)}):"
                )
            self._indent = outer + "  "
            self.op_with_results("return", body(*arguments), ())
            self._indent = outer
        listed = ", ".join(f"{name} = {text}" for name, text in attributes.items())
        end = f" {{{listed}}}" * bool(listed) + f" : ({_types(inputs)}) -> ({_types(outputs)})"
        self.lines.append((f"{outer}}})" if regions else start) + end)
        return outputs

    def op(
        self, kind: str, inputs: Sequence[_Value], out: _Typed, *regions: _Region, **attributes: str
    ) -> _Value:
        return self.op_with_results(kind, inputs, [out], *regions, **attributes)[0]

    def constant(self, array: Array) -> _Value:
        like = _Value("", array.shape, array.dtype)
        return self.op("constant", (), like, value=f"dense<{_elements(array)}> : {like.type}")

    def block(self, block: Block) -> None:
        for op in block.ops:
            self.values.update(zip(op.results, self._results(op)))

    def _body(self, block: Block, *arguments: _Value) -> list[_Value]:
        self.values.update(zip(block.args, arguments))
        self.block(block)
        return [self.values[value] for value in yielded(block)]

    def _results(self, op: Operation) -> Sequence[Any]:
        operands = [self.values[value] for value in op.operands]
        if isinstance(op, pir.CombineOp):
            return [operands]
        types = [*map(tensor_meta, op.result_types)]
        match op:
            case pd_op.ConstantOp():
                return [self.constant(op.array)]
            case pir.ParameterOp():
                return [self.constant(self._weights[op.key.data])]
            case pir.IfOp():
                sides = [((), partial(self._body, block)) for block in blocks_of(op)]
                return self.op_with_results("if", operands, types, *sides)
            case pir.WhileOp():
                # StableHLO tests in a region of its own, so the condition is one more loop value.
                test: _Region = operands, lambda condition, *_: [condition]
                body: _Region = operands, lambda _, *values: self._body(op.body.block, *values)
                return self.op_with_results("while", operands, operands, test, body)[1:]
            case pd_op.TableOp():
                args = [self.values[x] if isinstance(x, SSAValue) else x for x in op.arguments()]
                made = _printer(op.definition.name)(self, types[0], *args)
                return [made] if isinstance(made, _Value) else made
            case _:
                return ()


def _label(op: pd_op.DataOp | pd_op.FetchOp) -> str:
    Printer(stream := StringIO()).print_string_literal(op.key.data)
    return f"{{{NAME} = {stream.getvalue()}}}"


def _names(values: Sequence[_Value]) -> str:
    return ", ".join(x.name for x in values)


def _types(values: Sequence[_Value]) -> str:
    return ", ".join(x.type for x in values)


def _call(values: Sequence[_Value]) -> str:
    return f"({_names(values)}) : ({_types(values)})"


def _elements(array: Array) -> str:
    if not array.size:
        return ""
    if array.dtype == dtypes.bool_ or (array.dtype.kind in "iu" and array.size <= 16):
        return str(array.tolist()).lower()
    if array.size == 1 and array.dtype.kind == "f" and np.isfinite(array).all():
        return f"{array.item():.16e}"
    return f'"0x{array.tobytes().hex()}"'


def _array(numbers: Iterable[int]) -> str:
    listed = ", ".join(map(str, numbers))
    return f"array<i64: {listed}>" if listed else "array<i64>"


def _pairs(before: Ints, after: Ints) -> str:
    return f"dense<{[list(pair) for pair in zip(before, after)]}> : tensor<{len(before)}x2xi64>"


def _fields(kind: str, **fields: int | Iterable[int]) -> str:
    shown = (f"{k} = {v if isinstance(v, int) else list(v)}" for k, v in fields.items())
    return f"#stablehlo.{kind}<{', '.join(shown)}>"


# Each op's printer takes the text, the type of the op's first result, and the op's args.


def _elementwise(name: str, text: _Text, out: _Typed, *args: object) -> _Value:
    operands = [x for x in args if isinstance(x, _Value)]
    if name in ELEMENTWISE:
        return text.op(ELEMENTWISE[name], operands, out)
    direction = f"#stablehlo<comparison_direction {COMPARISONS[name]}>"
    return text.op(
        "compare", operands, TensorMeta(out.shape, dtypes.bool_), comparison_direction=direction
    )


def _combiner(text: _Text, name: str, dtype: DType) -> _Region:
    number = TensorMeta((), dtype)
    return (number, number), lambda a, b: [_elementwise(name, text, number, a, b)]


def _reshape(text: _Text, out: _Typed, x: _Value, *_: object) -> _Value:
    return x if x.shape == out.shape else text.op("reshape", [x], out)


def _expand(text: _Text, out: _Typed, x: _Value, *_: object) -> _Value:
    axes = _array(range(len(out.shape) - len(x.shape), len(out.shape)))
    return text.op("broadcast_in_dim", [x], out, broadcast_dimensions=axes)


def _transpose(text: _Text, out: _Typed | None, x: _Value, order: Ints) -> _Value:
    out = out or TensorMeta(tuple(x.shape[axis] for axis in order), x.dtype)
    return text.op("transpose", [x], out, permutation=_array(order))


def _flip(text: _Text, out: _Typed, x: _Value, axes: Iterable[int]) -> _Value:
    return text.op(
        "reverse", [x], out, dimensions=_array(a % len(x.shape) for a in axes if x.shape)
    )


def _concat(text: _Text, out: TensorMeta, parts: list[_Value], axis: int) -> _Value:
    return text.op("concatenate", parts, out, dimension=f"{axis} : i64")


def _slice(text: _Text, out: TensorMeta, x: _Value, axes: Ints, *bounds: Ints) -> _Value:
    given = dict(zip(axes, zip(*bounds)))
    each = (given.get(axis, (0, size, 1)) for axis, size in enumerate(x.shape))
    starts, stops, steps = map(_array, zip(*each))
    return text.op("slice", [x], out, start_indices=starts, limit_indices=stops, strides=steps)


def _pad(text: _Text, out: TensorMeta, x: _Value, amounts: Ints, fill: _Value) -> _Value:
    edges = {"edge_padding_low": _array(amounts[::2]), "edge_padding_high": _array(amounts[1::2])}
    return text.op("pad", (x, fill), out, interior_padding=_array([0] * out.ndim), **edges)


def _take(text: _Text, out: TensorMeta, x: _Value, index: _Value, axis: int) -> _Value:
    numbers = _fields(
        "gather",
        offset_dims=[*range(axis), *range(axis + len(index.shape), out.ndim)],
        collapsed_slice_dims=[axis],
        start_index_map=[axis],
        index_vector_dim=len(index.shape),
    )
    sizes = _array(1 if each == axis else size for each, size in enumerate(x.shape))
    return text.op("gather", (x, index), out, dimension_numbers=numbers, slice_sizes=sizes)


def _scatter(
    text: _Text, out: TensorMeta, x: _Value, index: _Value, rows: _Value, combine: str
) -> _Value:
    if combine == "assign":  # Of one row.
        first = _reshape(text, TensorMeta((), index.dtype), index)
        corner = first, *[text.constant(np.zeros((), index.dtype))] * (out.ndim - 1)
        return text.op("dynamic_update_slice", (x, rows, *corner), out)
    numbers = _fields(
        "scatter",
        update_window_dims=range(1, out.ndim),
        inserted_window_dims=[0],
        scatter_dims_to_operand_dims=[0],
        index_vector_dim=1,
    )
    body = _combiner(text, combine, x.dtype)
    return text.op("scatter", (x, index, rows), out, body, scatter_dimension_numbers=numbers)


def _reduce(
    combine: str, text: _Text, out: TensorMeta, x: _Value, axes: Ints, *_: object
) -> _Value:
    kept = TensorMeta(tuple(n for axis, n in enumerate(x.shape) if axis not in axes), x.dtype)
    inputs = x, text.constant(np.array(neutral(combine, x.dtype), x.dtype))
    body = _combiner(text, combine, x.dtype)
    return _reshape(text, out, text.op("reduce", inputs, kept, body, dimensions=_array(axes)))


def _matmul(text: _Text, out: TensorMeta, x: _Value, y: _Value, *_: bool) -> _Value:
    batch = range(len(y.shape) - 2)
    numbers = _fields(
        "dot",
        lhs_batching_dimensions=batch,
        rhs_batching_dimensions=batch,
        lhs_contracting_dimensions=[len(x.shape) - 1],
        rhs_contracting_dimensions=[len(batch)],
    )
    how = {"dot_dimension_numbers": numbers, "precision_config": _FULL_PRECISION}
    return text.op("dot_general", (x, y), out, **how)


def _convolve(
    text: _Text, out: TensorMeta, x: _Value, filter: _Value, groups: int, **window: str
) -> _Value:
    axes = ", ".join(map(str, range(out.ndim - 2)))
    return text.op(
        "convolution",
        (x, filter),
        out,
        dimension_numbers=f"#stablehlo.conv<[b, f, {axes}]x[o, i, {axes}]->[b, f, {axes}]>",
        feature_group_count=f"{groups} : i64",
        batch_group_count="1 : i64",
        precision_config=_FULL_PRECISION,
        **window,
    )


def _convolution(text: _Text, out: TensorMeta, x: _Value, filter: _Value, how: Sliding) -> _Value:
    steps = {"window_strides": _array(how.strides), "rhs_dilation": _array(how.dilations)}
    padding = _pairs(how.paddings[::2], how.paddings[1::2])
    return _convolve(text, out, x, filter, how.groups, padding=padding, **steps)


def _input_adjoint(text: _Text, out: TensorMeta, y: _Value, filter: _Value, how: Sliding) -> _Value:
    """A convolution of the dilated y by the mirrored filter, with its channels exchanged."""
    (filters, channels, *window), groups = filter.shape, how.groups
    apart = TensorMeta((groups, filters // groups, channels, *window), y.dtype)
    swapped = _transpose(
        text, None, _reshape(text, apart, filter), (0, 2, 1, *range(3, apart.ndim))
    )
    joined = TensorMeta((groups * channels, filters // groups, *window), y.dtype)
    mirrored = _flip(text, joined, _reshape(text, joined, swapped), range(2, out.ndim))
    axes = how.axes(out.shape[2:], window)
    before = [(axis.window - 1) * axis.dilation - axis.before for axis in axes]
    after = [a.size + a.before - (n - 1) * a.stride - 1 for a, n in zip(axes, y.shape[2:])]
    dilated = {"lhs_dilation": _array(how.strides), "rhs_dilation": _array(how.dilations)}
    return _convolve(text, out, y, mirrored, groups, padding=_pairs(before, after), **dilated)


def _pool(combine: str, text: _Text, out: TensorMeta, x: _Value, how: Pooling) -> _Value:
    axes = how.axes(x.shape[2:])
    after = [axis.padded_size - axis.size - axis.before for axis in axes]
    result = text.op(
        "reduce_window",
        (x, text.constant(np.array(neutral(combine, x.dtype), x.dtype))),
        out,
        _combiner(text, combine, x.dtype),
        window_dimensions=_array((1, 1, *how.window)),
        window_strides=_array((1, 1, *how.strides)),
        padding=_pairs([0, 0, *(axis.before for axis in axes)], [0, 0, *after]),
    )
    if combine == "maximum":
        return result
    area = _expand(text, out, text.constant(np.array(prod(how.window), x.dtype)))
    return text.op("divide", (result, area), out)


def _sort(
    text: _Text, out: TensorMeta, x: _Value, axis: int, descending: bool, stable: bool
) -> list[_Value]:
    places = text.op("iota", (), TensorMeta(x.shape, dtypes.int64), iota_dimension=f"{axis} : i64")
    key, place, truth = (TensorMeta((), each) for each in (x.dtype, places.dtype, dtypes.bool_))

    def precedes(a: _Value, b: _Value, *_: _Value) -> list[_Value]:
        """NaN is the largest number."""
        a, b = (b, a) if descending else (a, b)
        tests = ("less_than", a, b), ("equal", a, a), ("not_equal", b, b)
        is_less, *nan_is_last = (_elementwise(name, text, key, *pair) for name, *pair in tests)
        return [text.op("or", (is_less, text.op("and", nan_is_last, truth)), truth)]

    how = {"dimension": f"{axis} : i64", "is_stable": "true"}
    return text.op_with_results(
        "sort", (x, places), (x, places), ((key, key, place, place), precedes), **how
    )


_PRINTERS: dict[str, Callable[..., _Value | list[_Value]]] = {
    **{name: partial(_elementwise, name) for name in ELEMENTWISE | COMPARISONS},
    **{name: partial(_reduce, combine) for name, combine in COMBINERS.items()},
    "reshape": _reshape,
    "expand": _expand,
    "transpose": _transpose,
    "flip": _flip,
    "concat": _concat,
    "strided_slice": _slice,
    "pad": _pad,
    "take_slices": _take,
    "scatter_rows": _scatter,
    "matmul": _matmul,
    "convolution": _convolution,
    "convolution_input_adjoint": _input_adjoint,
    "max_pool": partial(_pool, "maximum"),
    "average_pool": partial(_pool, "add"),
    "argsort": _sort,
}


@cache
def _printer(name: str) -> Callable[..., _Value | list[_Value]]:
    return with_named_args(name, _PRINTERS[name], leading=2)
