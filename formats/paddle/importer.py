"""Builds our IR from a Paddle program.

Values become immutable: a use after an in-place op reads that op's result, and a region that
changes an outer value yields the new one. Types are inferred afresh from the inputs', for
Paddle's declared shapes can be wrong, even in rank.
"""

from __future__ import annotations

import re
from collections import ChainMap, Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import compress
from typing import Any

from xdsl.dialects.builtin import ModuleOp, NameLoc, StringAttr, UnitAttr
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.utils.exceptions import VerifyException

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.marks import TRANSIENT, set_stop_gradient
from xdsl_pir.dialects.names import WRITTEN_NAMES, as_hint
from xdsl_pir.dialects.pd_op.literals import encode
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.signature import mark_retyping_updates
from xdsl_pir.dialects.type_inference import infer_types
from xdsl_pir.dialects.types import (
    NONE,
    HandleType,
    ListType,
    StackType,
    is_differentiable,
    is_none,
    is_tensor,
    tensor_meta,
    type_of,
)
from xdsl_pir.dialects.verification import count
from xdsl_pir.dialects.walking import terminator_of
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.registry import OpDef
from xdsl_pir.ops.spec import RANDOM_STATE

from ..notices import warn
from .placeholders import Placeholders
from .tree import HANDLE_TYPES, PaddleBlock, PaddleOp, ValueId
from .variables import RANDOM, Variables, draws, entry_for, is_blind_gradient, show

_KEY_TYPE = type_of(TensorMeta((), dtypes.int64))
_UNSET = ("Undefined", "Undefined(ALL_DTYPE)")
_MARKED_FOR_WANT_OF_A_GRADIENT = ("slice_array", "slice_array_dense", "array_pop")
"""Paddle cannot differentiate these, so their `stop_gradient` is not the user's wish."""
_BLIND_GRADIENT = (
    "as in Paddle, the gradient also reaches the elements that were overwritten; "
    "autodiff on the forward program gives the true one"
)
_ADDED_LATER = frozenset(("output_size", "place"))
"""Attributes that older files lack. Any other must be there: a default could hide damage."""


def import_program(program: PaddleBlock) -> ModuleOp:
    module = ModuleOp([])
    _Importer(program, module.body.block).run(program)
    infer_types(module.body.block, Placeholders(module).retype)
    return module


def _walk(block: PaddleBlock) -> Iterator[PaddleOp]:
    for op in block.ops:
        yield op
        for nested in op.blocks:
            yield from _walk(nested)


class _Importer:
    def __init__(self, program: PaddleBlock, block: Block) -> None:
        self.variables = Variables(program)
        self.values: ChainMap[ValueId, SSAValue] = ChainMap()
        self.emitter = Emitter(block)
        self.needs_gradient: set[ValueId] = set()
        """The values that Paddle says do not stop the gradient."""
        self.parameters: dict[ValueId, pir.ParameterOp] = {}
        self.fetches: list[tuple[int, pd_op.FetchOp]] = []
        self.stems: Counter[str] = Counter()

    def run(self, program: PaddleBlock) -> None:
        if self.variables.uses_random:
            state = self.emitter.insert(pir.ParameterOp(RANDOM_STATE, _KEY_TYPE))
            state.attributes[TRANSIENT] = UnitAttr()
            self.values[RANDOM], self.parameters[RANDOM] = state.value, state
        for keyword in program.args:
            self._keyword_argument(program, keyword)
        for op in program.ops:
            self._import(op)
        for variable, parameter in self.parameters.items():
            if self.values.get(variable, parameter.value) is not parameter.value:
                self.emitter.insert(pir.UpdateOp(parameter.key.data, self.values[variable]))
        mark_retyping_updates(self.emitter.block)
        for _, fetch in sorted(self.fetches, key=lambda pair: pair[0]):
            self.emitter.block.add_op(fetch)

    def _keyword_argument(self, program: PaddleBlock, keyword: ValueId) -> None:
        """An input of a backward program. Its type shows only where it is used."""
        name = str(keyword).removeprefix("%kwarg_")
        type_: Attribute | None = None
        for op in _walk(program):
            if op.name == "cf.tuple_pop" and op.operands == [keyword]:
                source = self.emitter.insert(pd_op.DataOp(name, StackType.of(op.types))).value
                self.values[keyword] = self.emitter.insert(
                    pir.StackCreateOp(op.types, source)
                ).outlet
                return
            type_ = type_ or dict(zip(op.operands, op.operand_types)).get(keyword)
        if type_ is not None and not isinstance(type_, HandleType):
            self.values[keyword] = self.emitter.insert(pd_op.DataOp(name, type_)).value
            self.values[keyword].name_hint = as_hint(name)

    def _import(self, op: PaddleOp) -> None:
        layer_path = str(op.attributes.get("struct_name"))
        named = layer_path.startswith("/")
        self.emitter.location = (
            NameLoc(StringAttr(layer_path), op.location) if named else op.location
        )
        self.emitter.role = op.role
        try:
            if handler := _HANDLERS.get(op.name):
                handler(self, op)
            elif entry := entry_for(op):
                self._table_op(op, entry)
            else:
                self._opaque(op)
        except (OpError, VerifyException) as error:
            raise op.error(error) from None

    def _value(self, value: ValueId | None) -> SSAValue:
        if value is None:
            return self.emitter.unwrap(None)
        if (found := self.values.get(self.variables.of(value))) is None:
            raise OpError(f"the value {show(value)} is not defined before this use")
        return found

    def _operands(self, op: PaddleOp, exactly: int | None = None) -> list[SSAValue]:
        if exactly is not None and len(op.operands) != exactly:
            raise OpError(f"takes {count(exactly, 'operand')}, but has {len(op.operands)}")
        return [self._value(operand) for operand in op.operands]

    def _bind(self, op: PaddleOp, built: Operation, changed: Sequence[ValueId] = ()) -> None:
        """Name the results. Those past Paddle's own are the new values of `changed` variables."""
        if len(op.results) + len(changed) > len(built.results):
            raise OpError(f"gives {count(len(built.results), 'result')}, not {len(op.results)}")
        variables = [*map(self.variables.of, op.results), *changed]
        self.values.update(zip(variables, built.results))
        layer = str(op.attributes.get("struct_name", "")).strip("/").rpartition("/")[2]
        stem = as_hint(".".join(filter(None, (layer, op.name.partition(".")[2].rstrip("_")))))
        for index, result in enumerate(built.results):
            result.name_hint = f"{stem}.{self.stems[stem]}{f'.{index}' if index else ''}"
            if isinstance(built, pir.StackCreateOp):
                result.name_hint = f"{result.type.name.removeprefix('pir.')}.{self.stems[stem]}"
        self.stems[stem] += 1
        if any(op.names):
            _name_after_variables(built, op)
        marks = _flags(op, "stop_gradient")
        self.needs_gradient.update(v for v, stops in zip(op.results, marks) if stops is False)

    def _table_op(self, op: PaddleOp, entry: OpDef) -> None:
        if is_blind_gradient(op):
            warn(str(op.error(_BLIND_GRADIENT)))
        spec = entry.spec
        operands = self._operands(op)[op.name == "pd_op.assign_value_" :]
        if "random" in spec.traits:
            key = self._draw() if draws(op, entry) else self._value(None)
            operands.insert(len(spec.inputs) - 1, key)
        arguments, pending = [], iter(operands)
        for arg in spec.args:
            if not arg.is_tensor and arg.name in op.attributes:
                value = op.attributes[arg.name]
                arguments.append(None if arg.type == "DataType" and value in _UNSET else value)
            elif (arg.is_tensor or arg.may_be_operand) and (value := next(pending, None)):
                arguments.append(value)
            elif arg.name in _ADDED_LATER:
                arguments.append(arg.default)
            else:
                kind = "input" if arg.is_tensor else "attribute"
                raise OpError(f"the {kind} '{arg.name}' is missing")
        if next(pending, None) is not None:
            raise OpError(f"has too many operands: {len(op.operands)}")
        if spec.name == "assign_value" and op.types and is_tensor(op.types[0]):
            # A converted model's placeholder for an unset variable names the wrong dtype.
            arguments[spec.position["dtype"]] = tensor_meta(op.types[0]).dtype
        if spec.name == "fft_c2r":
            arguments[0] = self._without_surplus(*arguments)
        types = [*op.types, *[NONE] * len(spec.outputs)][: len(spec.outputs)]
        built = self.emitter.insert(pd_op.op_class(entry.name).build(arguments, types))
        self._bind(op, built)
        if entry.has_gradient and self.needs_gradient.intersection(op.operands[: len(spec.inputs)]):
            _keep_stop_gradient(op, built, entry)

    def _without_surplus(self, spectrum: SSAValue, axes: Any, *rest: Any) -> SSAValue:
        """Paddle pads a spectrum of dynamic length too far, and its kernel ignores the surplus."""
        size = rest[-1]
        if not (isinstance(axes, list | tuple) and axes and type(size) is int and size > 0):
            return spectrum
        bounds = tuple(axes[-1:]), (0,), (size // 2 + 1,), (1,), ()
        return self.emitter.call("slice", (spectrum, *bounds), [spectrum.type]).results[0]

    def _draw(self) -> SSAValue:
        key = self.values[RANDOM]
        self.values[RANDOM] = self.emitter.call("random_advance", [key], [_KEY_TYPE]).results[0]
        return key

    def _opaque(self, op: PaddleOp) -> None:
        built = pd_op.OpaqueOp(op.name, self._operands(op), op.types)
        for key, value in op.attributes.items():
            if key not in ("stop_gradient", "struct_name", "role"):
                built.attributes[key] = encode(_plain(value))
        if op.blocks:
            raise OpError("an unknown op with regions cannot be imported")
        self._bind(op, self.emitter.insert(built))

    def _source(self, op: PaddleOp) -> None:
        name = _required(op, "parameter_name" if op.name == "builtin.parameter" else "name", str)
        is_parameter = op.name == "builtin.parameter" or _flags(op, "persistable") == [True]
        if len(op.types) != 1:
            raise OpError(f"gives 1 result, not {len(op.types)}")
        built = self.emitter.insert(
            (pir.ParameterOp if is_parameter else pd_op.DataOp)(name, *op.types)
        )
        self._bind(op, built)
        built.value.name_hint = as_hint(name)
        if _flags(op, "stop_gradient") == [True] and is_differentiable(op.types[0]):
            set_stop_gradient(built, [0])
        if isinstance(built, pir.ParameterOp):
            self.parameters[op.results[0]] = built
            if _flags(op, "persistable") == [False]:
                built.attributes[TRANSIENT] = UnitAttr()

    def _fetch(self, op: PaddleOp) -> None:
        (value,) = self._operands(op, 1)
        if len(self.values.maps) > 1:
            raise OpError("an output must stand at the top level")
        name = _required(op, "name" if op.name == "pd_op.fetch" else "output_name", str)
        fetch = pd_op.FetchOp(name, value)
        fetch.location = op.location
        column = op.attributes.get("col")
        self.fetches.append((column if type(column) is int else len(self.fetches), fetch))
        self.values.update((result, value) for result in op.results)

    def _set_parameter(self, op: PaddleOp) -> None:
        name = _required(op, "parameter_name", str)
        self.emitter.insert(pir.UpdateOp(name, *self._operands(op, 1)))

    def _plain(self, op: PaddleOp) -> None:
        """An op that differs from Paddle's only in name."""
        kind, arity = _PLAIN_OPS[op.name]
        operands = self._operands(op, arity)
        if kind is pir.TuplePushOp and not operands:
            raise OpError("takes an inlet")
        index = {"index": encode(_required(op, "index", int))} if kind is pir.SliceOp else {}
        built = kind.create(operands=operands, result_types=op.types, properties=index)
        _check_kinds(built)
        self._bind(op, self.emitter.insert(built))
        if kind is pir.CombineOp and self.needs_gradient.intersection(op.operands):
            self.needs_gradient.update(op.results)

    def _region(
        self, source: PaddleBlock, block: Block, scope: dict[ValueId, SSAValue], op: PaddleOp
    ) -> Block:
        """Import a region, and add the variables that `op` changes to what it yields."""
        outer_values, outer_emitter = self.values, self.emitter
        self.values, self.emitter = outer_values.new_child(scope), outer_emitter.inside(block)
        *body, last = source.ops or [None]
        if last is not None and last.name != "cf.yield":
            body, last = source.ops, None
        for nested in body:
            assert nested is not None
            self._import(nested)
        try:
            values = self._operands(last) if last else []
        except OpError as error:
            raise (last or op).error(error) from None
        if op.name == "pd_op.if":
            values[: len(op.types)] = map(self._placeholder_if_none, values, op.types)
        changed = [self._value(variable) for variable in self.variables.footprint(op).writes]
        self.emitter.insert(pir.YieldOp([*values, *changed]))
        self.values, self.emitter = outer_values, outer_emitter
        return block

    def _placeholder_if_none(self, value: SSAValue, declared: Attribute) -> SSAValue:
        """A branch may yield nothing where the other yields a tensor."""
        if not (is_none(value.type) and is_tensor(declared)):
            return value
        return self.emitter.number(0, tensor_meta(declared).dtype)

    def _blocks(self, op: PaddleOp, expected: int) -> list[PaddleBlock]:
        if op.name == "pd_op.if" and len(op.blocks) == 1:
            return [*op.blocks, PaddleBlock()]
        if len(op.blocks) != expected:
            raise OpError(f"takes {count(expected, 'region')}, but has {len(op.blocks)}")
        return op.blocks

    def _if(self, op: PaddleOp) -> None:
        (condition,) = self._operands(op, 1)
        changed = list(self.variables.footprint(op).writes)
        types = [*op.types, *(self._value(variable).type for variable in changed)]
        branches = [self._region(source, Block(), {}, op) for source in self._blocks(op, 2)]
        self._bind(op, self.emitter.insert(pir.IfOp(condition, types, *branches)), changed)

    def _while(self, op: PaddleOp) -> None:
        (source,) = self._blocks(op, 1)
        condition, *initial = self._operands(op, len(source.args) + 1)
        if len(op.results) != len(initial):
            raise OpError(f"has {count(len(op.results), 'result')} for {len(initial)} loop values")
        changed = list(self.variables.footprint(op).writes)
        initial += map(self._value, changed)
        body = Block(arg_types=[value.type for value in initial])
        self._region(source, body, dict(zip([*source.args, *changed], body.args)), op)
        self._bind(op, self.emitter.insert(pir.WhileOp(condition, initial, body)), changed)

    def _pylayer(self, op: PaddleOp) -> None:
        """A second region is its backward. Then the one argument of the first is an inlet."""
        has_backward = len(op.blocks) == 2 and len(op.blocks[0].args) == 1 and op.blocks[1].args
        source = self._blocks(op, 2 if has_backward else 1)[0]
        footprint = self.variables.footprint(op)
        listed = [self.variables.of(operand) for operand in op.operands if operand is not None]
        variables = [*listed, *(v for v in footprint.reads if v not in listed)]
        operands = [self._value(variable) for variable in variables]
        body = Block(arg_types=[value.type for value in operands])
        for argument, operand in zip(body.args, operands):
            argument.name_hint = operand.name_hint and f"{operand.name_hint.removesuffix('.in')}.in"
        scope: dict[ValueId, SSAValue] = dict(reversed([*zip(variables, body.args)]))
        if has_backward:
            scope[source.args[0]] = body.insert_arg(HANDLE_TYPES["inlet"], 0)
        self._region(source, body, scope, op)
        changed = list(footprint.writes)
        if len(yielded(body)) != len(op.results) + len(changed):
            found = len(yielded(body)) - len(changed)
            raise OpError(f"{count(found, 'yielded value')} for {count(len(op.results), 'result')}")
        backward = None if op.attributes.get("backward_function_id", -1) == -1 else "opaque"
        types = [value.type for value in yielded(body)]
        if has_backward:
            backward = self._backward(op, operands, types)
        self._bind(op, self.emitter.insert(pir.PyLayerOp(operands, types, body, backward)), changed)

    def _backward(
        self, op: PaddleOp, operands: Sequence[SSAValue], results: Sequence[Attribute]
    ) -> Block:
        """Its source takes an outlet and the results' gradients, and yields the operands'."""
        source = op.blocks[1]
        block = Block(arg_types=[HANDLE_TYPES["outlet"], *filter(is_tensor, results)])
        has_gradient = (True, *map(is_tensor, results))
        self._region(source, block, dict(zip(compress(source.args, has_gradient), block.args)), op)
        end = terminator_of(block)
        given = dict(enumerate(end.operands[: len(op.operands)]))
        before = Emitter.ahead_of(end)
        tensors = (index for index, operand in enumerate(operands) if is_tensor(operand.type))
        end.operands = [before.unwrap(given.get(index)) for index in tensors]
        return block

    def _misplaced_yield(self, op: PaddleOp) -> None:
        raise OpError("must be the last op of a region")


def _name_after_variables(built: Operation, op: PaddleOp) -> None:
    """A hint cannot end as `tmp_0` does, so the location keeps the whole names."""
    written = []
    for result, name in zip(built.results, op.names):
        stem, number = re.fullmatch(r"(.*?)(_\d+)?", name, re.DOTALL).groups("")  # type: ignore[union-attr]
        if stem:
            result.name_hint = as_hint(stem)
        written.append(f"{result.name_hint}{number}")
    built.location = NameLoc(StringAttr(WRITTEN_NAMES + ",".join(written)), op.location)


def _keep_stop_gradient(op: PaddleOp, built: Operation, entry: OpDef) -> None:
    """Most of Paddle's marks follow from the operands'. These did not, so a user set them."""
    if entry.name in _MARKED_FOR_WANT_OF_A_GRADIENT:
        return
    marked = zip(_flags(op, "stop_gradient"), built.results, entry.spec.outputs)
    set_stop_gradient(
        built,
        (
            result.index
            for stops, result, output in marked
            if stops is True and is_differentiable(result.type) and not output.intermediate
        ),
    )


def _check_kinds(op: Operation) -> None:
    """Type inference relies on these, and runs before the verifier."""
    if isinstance(op, pir.TuplePushOp | pir.TuplePopOp):
        if not isinstance(op.operands[0].type, HandleType):
            raise OpError("the first operand must be a handle of a stack")
    elif isinstance(op, pir.StackCreateOp):
        if len(op.results) != 3 or not all(isinstance(t, HandleType) for t in op.result_types):
            raise OpError("gives a stack, an inlet and an outlet")
    elif isinstance(op, pir.SplitOp | pir.SliceOp) and not isinstance(
        op.operands[0].type, ListType
    ):
        raise OpError("the operand must be a list of tensors")


def _flags(op: PaddleOp, name: str) -> list[Any]:
    flags = op.attributes.get(name)
    return flags if isinstance(flags, list) else []


def _required(op: PaddleOp, name: str, kind: type) -> Any:
    if not isinstance(op.attributes.get(name), kind):
        raise OpError(f"the attribute '{name}' is missing, or is no {kind.__name__}")
    return op.attributes[name]


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_plain, value))
    fits = isinstance(value, float | complex | str) or (
        isinstance(value, int) and abs(value) < 2**63
    )
    return value if fits else str(value)


_PLAIN_OPS: dict[str, tuple[type[Operation], int | None]] = {
    "builtin.combine": (pir.CombineOp, None),
    "builtin.split": (pir.SplitOp, 1),
    "builtin.slice": (pir.SliceOp, 1),
    "cf.stack_create": (pir.StackCreateOp, 0),
    "cf.tuple_push": (pir.TuplePushOp, None),
    "cf.tuple_pop": (pir.TuplePopOp, 1),
    "cf.has_elements": (pir.HasElementsOp, 1),
}

_HANDLERS: dict[str, Callable[[_Importer, PaddleOp], None]] = {
    **dict.fromkeys(_PLAIN_OPS, _Importer._plain),
    **dict.fromkeys(("pd_op.data", "pd_op.feed", "builtin.parameter"), _Importer._source),
    **dict.fromkeys(("pd_op.fetch", "builtin.shadow_output"), _Importer._fetch),
    "builtin.set_parameter": _Importer._set_parameter,
    "pd_op.assert": lambda importer, op: None,
    "pd_op.if": _Importer._if,
    "pd_op.while": _Importer._while,
    "pd_op.pylayer": _Importer._pylayer,
    "cf.yield": _Importer._misplaced_yield,
}
