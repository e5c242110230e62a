"""Puts a protobuf program into SSA form, as the tree that the importer takes.

Each assignment to a variable makes a new value. An op with a block yields the variables that the
block assigns and that are read later. Persistable variables are parameters, and one that has a
new value at the end is updated.
"""

from __future__ import annotations

from collections import ChainMap, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from typing import TypeAlias

from xdsl_pir.dialects.locations import file_location
from xdsl_pir.dialects.marks import Role
from xdsl_pir.dialects.verification import count
from xdsl_pir.ops.errors import NotStaticError, OpError
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.meta import ArrayMeta, TensorMeta, join
from xdsl_pir.ops.registry import all_ops
from xdsl_pir.ops.value import Value, evaluating, zeros_like

from ...notices import warn
from ..tree import PaddleBlock, error_in
from .branches import emit_if, fitted, in_dtype_of
from .builder import Builder, Node, flattened, placeholder
from .gradients import SUFFIX, Translation, emit_gradient
from .liveness import CONDITIONS, Liveness, primal_of
from .mapping import Call, Results, UntranslatableError, table_name
from .program import OldBlock, OldOp, OldProgram, Variable, names_in, read_old_program
from .rules import RULES

Values: TypeAlias = Mapping[str, Node]

_FEEDS, _FETCHES = ("feed", "data"), ("fetch", "fetch_v2")
_FIRST_WITH_ONLY_TRUE_SCALARS = 2_006_000


def read_protobuf(data: bytes, file: str) -> PaddleBlock:
    builder = Builder(file_location(file, 0, 0))
    program = read_old_program(data, file)
    with evaluating(builder):
        _Translator(program, builder).run()
    return builder.block


class _Translator:
    def __init__(self, program: OldProgram, builder: Builder) -> None:
        self.program, self.builder = program, builder
        _drop_fixed_statistics(program)
        self.liveness = Liveness(program)
        self.values: ChainMap[str, Node] = ChainMap()
        self.variables: ChainMap[str, Variable] = ChainMap(program.main.variables)
        self.forwards: defaultdict[tuple[str, str], list[Translation]] = defaultdict(list)
        """By the type of each op of the main block, and each variable that it assigned."""
        self.pylayers: dict[str, tuple[OldOp, Values, Values]] = {}
        """By each output: a pylayer with a backward, its outputs, and what it saved."""
        self.fetched: set[str] = set()

    @property
    def _is_in_main(self) -> bool:
        return len(self.variables.maps) == 1

    def run(self) -> None:
        main = self.program.main
        has_fetches = any(old.type in _FETCHES for old in main.ops)
        outputs = [] if has_fetches else self._unread()
        self.liveness.find_results(main, [*self.program.persistable, *outputs])
        for name, variable in self.program.persistable.items():
            self._source("builtin.parameter", name, variable, parameter_name=name)
        self._inputs()
        # A model for inference keeps no state that it does not read, such as its weights' scales.
        state = self.liveness.reads[main] if has_fetches else self.program.persistable
        before = {name: self.values[name].id for name in self.program.persistable if name in state}
        self._block(main)
        for name in outputs:
            if name in self.values:
                self._fetch(name, len(self.fetched))
        for name, id_ in before.items():
            if (node := self.values[name]).id != id_:
                self.builder.role = node.source.role if node.source else Role.FORWARD
                self.builder.emit("builtin.set_parameter", [node], (), {"parameter_name": name})

    # Inputs and outputs

    def _source(self, kind: str, key: str, variable: Variable, **attributes: str) -> None:
        (node,) = self.builder.emit(kind, [], [variable.meta], dict(attributes))
        node.set_stops(variable.stop_gradient)
        self.values[key] = node

    def _inputs(self) -> None:
        """Those that are fed. A program that was not saved for inference has no `feed` ops."""
        main, feeds = self.program.main, []
        for old in main.ops:
            if old.type in _FEEDS:
                with old.explaining():
                    name = old.sole_output("Out" if old.type == "feed" else "out")
                    if not isinstance(self._declared(name), TensorMeta):
                        raise OpError(f"the variable {name!r} is not declared as a tensor")
                    feeds.append((_column(old), name))
        names = [name for _, name in sorted(feeds, key=lambda feed: feed[0])]
        for name in () if feeds else self.liveness.reads[main]:
            if name not in self.values and isinstance(self._declared(name), TensorMeta):
                is_never_assigned = not self.liveness.assignments[name] and not primal_of(name)
                names += [name] * (is_never_assigned or self.variables[name].is_input)
        for name in dict.fromkeys(names):
            self._source("pd_op.data", name, self.variables[name], name=name)

    def _unread(self) -> list[str]:
        """The outputs of a program without a `fetch`: the last values of its forward."""
        read: set[str] = set(self.program.persistable)
        outputs: list[str] = []
        for old in reversed(self.program.main.ops):
            if old.role == Role.FORWARD:
                if read.isdisjoint(written := self.liveness.written_by(old)):
                    outputs += reversed(written)
                read.update(self.liveness.read_by(old))
        return list(dict.fromkeys(reversed(outputs)))

    def _fetch(self, variable: str, column: int) -> None:
        name = variable if variable not in self.fetched else f"{variable}.{column}"
        self.fetched.add(name)
        self.builder.role = Role.FORWARD
        self.builder.emit("pd_op.fetch", [self._read(variable)], (), {"name": name, "col": column})

    # Variables

    def _declared(self, name: str) -> TensorMeta | ArrayMeta | None:
        return self.variables[name].meta if name in self.variables else None

    def _find(self, name: str) -> Node | None:
        """Each use gets a node of its own, for each has its own gradient."""
        if name in self.values:
            return copy(self.values[name])
        declared = self._declared(name)
        return placeholder(declared) if isinstance(declared, ArrayMeta) else None

    def _read(self, name: str) -> Node:
        if (node := self._find(name)) is None:
            raise OpError(f"the variable {name!r} is read before it has a value")
        return node

    def _pass_on(self, name: str) -> Node:
        """A branch may hand on a variable that has no value, as long as nothing computes on it."""
        if name not in self.values and (declared := self._declared(name)):
            return placeholder(declared)
        return self._read(name)

    def _assign(self, name: str, node: Node) -> None:
        self.values[name] = node
        if node.source is None or node.source.names[node.position]:
            return
        node.source.names[node.position] = name
        # Paddle starts a variable that a block assigns first as a 0-D constant, whatever its rank.
        has_axes = bool(getattr(self._declared(name), "dims", None))
        if (
            has_axes
            and node.source.name == "pd_op.full"
            and node.meta == TensorMeta((), node.dtype)
        ):
            node.is_unset |= self.liveness.assignments[name] > 1
        # The flag is the variable's, so it says nothing of one value among several.
        is_sole = self.liveness.assignments[name] == 1 and name in self.variables
        if is_sole and self.variables[name].stop_gradient:
            node.set_stops(True)

    # Blocks

    def _block(self, block: OldBlock) -> None:
        for old in block.ops:
            self.builder.location, self.builder.role = old.location, old.role
            with old.explaining():
                if old.blocks:
                    _CONTROL_FLOW[old.type](self, old)
                elif old.type in _FEEDS or old.type in _FETCHES:
                    if not self._is_in_main:
                        raise OpError("must stand in the main block")
                    if old.type in _FETCHES:
                        self._fetch(old.sole_input("X"), _column(old))
                else:
                    self._op(old)

    @contextmanager
    def _entered(
        self, block: OldBlock, into: PaddleBlock, given: dict[str, Node], *, isolated: bool = False
    ) -> Iterator[None]:
        """Translate a nested block. Until the end of the `with`, its variables can be read."""
        outer = self.values, self.variables
        self.values = ChainMap(given) if isolated else self.values.new_child(given)
        self.variables = self.variables.new_child(block.variables)
        with self.builder.inside(into):
            self._block(block)
            yield
        self.values, self.variables = outer

    def _conditional_block(self, old: OldOp) -> None:
        condition, then = self._read(old.sole_input(CONDITIONS[old.type])), PaddleBlock()
        with self._entered(old.blocks[0], then, {}):
            new = {name: self._find(name) for name in self.liveness.results[old]}
        new = {name: node for name, node in new.items() if node is not None}
        pairs = [(node, self.values.get(name)) for name, node in new.items()]
        for name, result in zip(new, emit_if(self.builder, condition, then, pairs)):
            self._assign(name, result)

    def _while(self, old: OldOp) -> None:
        (block,) = old.blocks
        condition = self._read(tested := old.sole_input(CONDITIONS[old.type]))
        arguments, body = {}, PaddleBlock()
        for name in filter(self.liveness.reads[block].__contains__, self.liveness.results[old]):
            # What is not set yet has no type of its own, and later trips read a real value.
            node, meta = self.values.get(name), self._declared(name)
            if meta is None or (node is not None and not node.stands_in_for(meta)):
                meta = self._read(name).meta
            arguments[name] = self.builder.node(meta)
        with self._entered(block, body, dict(arguments)):
            names = [name for name in self.liveness.results[old] if name in self.values]
            body.args += (
                arguments[n].id if n in arguments else next(self.builder.ids) for n in names
            )
            nexts = [fitted(self.values[n], arguments.get(n, self.values[n])) for n in names]
            self.builder.emit("cf.yield", [self._read(tested), *nexts])
        firsts = [in_dtype_of(fitted(self.values.get(n), x), x) for n, x in zip(names, nexts)]
        metas = [join(first.meta, following.meta) for first, following in zip(firsts, nexts)]
        results = self.builder.emit("pd_op.while", [condition, *firsts], metas, blocks=[body])
        for name, result in zip(names, results):
            self._assign(name, result)

    def _pylayer(self, old: OldOp) -> None:
        """The backward block reads the forward's variables, which here go through a stack."""
        operands, forward = [*map(self._read, _inputs_of(old))], PaddleBlock()
        with self._entered(old.blocks[0], forward, {}):
            results = {name: self._read(name) for name in self.liveness.results[old]}
            saved = self._saved_by(old)
            if old.blocks[1:]:
                forward.args.append(inlet := next(self.builder.ids))
                self.builder.emit("cf.tuple_push", [inlet, *saved.values()])
            self.builder.emit("cf.yield", list(results.values()))
        blocks = [forward, self._backward(old, results, saved)] if old.blocks[1:] else [forward]
        metas = [node.meta for node in results.values()]
        made = self.builder.emit("pd_op.pylayer", operands, metas, blocks=blocks)
        for name, result in zip(results, made):
            self._assign(name, result)
        if old.blocks[1:] and self._is_in_main:
            outputs = {name: self.values[name] for name in old.outputs.get("Out", ()) if name}
            self.pylayers.update(dict.fromkeys(outputs, (old, outputs, self._saved_by(old))))

    def _saved_by(self, old: OldOp) -> dict[str, Node]:
        return {n: self.values[n] for n in self.liveness.saved_by(old) if n in self.values}

    def _backward(self, old: OldOp, results: Values, saved: Values) -> PaddleBlock:
        outlet = next(self.builder.ids)
        incoming = {name: self.builder.node(node.meta) for name, node in results.items()}
        backward = PaddleBlock([outlet, *(node.id for node in incoming.values())])
        with self.builder.inside(backward):
            popped = self.builder.emit("cf.tuple_pop", [outlet], [x.meta for x in saved.values()])
            found = self._run_backward(old, incoming, dict(zip(saved, popped)))
            self.builder.emit("cf.yield", [found.get(name) for name in _inputs_of(old)])
        return backward

    def _run_backward(self, old: OldOp, incoming: Values, saved: Values) -> dict[str, Node]:
        """From the gradients of a pylayer's outputs to those of its inputs, by their variables."""
        block, given = old.blocks[1], dict(saved)
        for name in self.liveness.reads[block]:
            if name not in saved and (primal := primal_of(name) or "") in incoming:
                given[name] = incoming[primal]
        with self._entered(block, self.builder.block, given, isolated=True):
            written = (name for name in self.liveness.writes[block] if name in self.values)
            return {primal_of(name) or "": self.values[name] for name in written}

    def _pylayer_grad(self, old: OldOp) -> Results:
        given = {primal_of(n) or "": self._read(n) for n in _incoming(old) if n in self.values}
        if (name := next((name for name in given if name in self.pylayers), None)) is None:
            raise UntranslatableError("its pylayer has no backward block")
        layer, outputs, saved = self.pylayers[name]
        for name in outputs:  # Once only, or a small file could make a huge program.
            self.pylayers.pop(name, None)
        incoming = {n: given[n] if n in given else zeros_like(x) for n, x in outputs.items()}
        found = self._run_backward(layer, incoming, saved)
        results: Results = {}
        for slot, names in old.outputs.items():
            primals = [primal_of(name) or "" for name in names]
            results[slot] = [
                found[name] if name in found else zeros_like(self._read(name)) if name else None
                for name in primals
            ]
        return results

    # Other ops

    def _op(self, old: OldOp) -> None:
        emitted = len(self.builder.block.ops)
        try:
            if old.type in RULES or table_name(old.type):
                results = self._known(old)
            elif old.type == "pylayer_grad" and self._is_in_main:
                results = self._pylayer_grad(old)
            elif forward := self._forward_of(old):
                given = {name: self._read(name) for name in _incoming(old) if name in self.values}
                results = emit_gradient(self.builder, old, given, forward)
            else:
                results = self._unknown(old)
        except (UntranslatableError, NotStaticError) as error:
            cause = f"{error}, so this is read as an unknown op"
            warn(str(error_in(old.location, old.type, cause)))
            del self.builder.block.ops[emitted:]
            results = self._unknown(old)
        for slot, found in results.items():
            nodes, names = found if isinstance(found, list) else [found], old.outputs.get(slot, [])
            if names and found is not None and len(nodes) != len(names):
                raise OpError(f"gives {count(len(nodes), 'value')} in '{slot}', not {len(names)}")
            for name, node in zip(names, nodes):
                if name and node is not None:
                    self._assign(name, node)

    def _known(self, old: OldOp) -> Results:
        read = self._pass_on if old.type in ("assign", "select_input") else self._read
        inputs = {slot: [*map(read, filter(None, names))] for slot, names in old.inputs.items()}
        if old.type == "write_to_array":
            inputs["Array"] = [self._read(old.sole_output("Out"))]
        call = Call(old, inputs, self.variables, self.builder, self.program.release)
        self.builder.steps = []
        found = RULES.get(old.type, Call.mapped)(call)
        call.check_nothing_is_ignored()
        results: Results = {}
        for slot, result in ({"Out": found} if isinstance(found, Value) else found).items():
            if slot in old.outputs:
                is_scalar = isinstance(result, Node) and self._stands_for_scalar(call, slot, result)
                results[slot] = op.reshape(result, (1,)) if is_scalar else result
        if self._is_in_main:
            outputs = {
                name: node
                for slot, result in results.items()
                for name, node in zip(old.outputs[slot], flattened([result]))
            }
            translation = Translation(inputs, tuple(self.builder.steps), outputs)
            for name in names_in(old.outputs):
                self.forwards[old.type, name].append(translation)
        return results

    def _stands_for_scalar(self, call: Call, slot: str, result: Node) -> bool:
        """Paddle once had no 0-D tensors: a sum or an indexed element had the shape [1]."""
        is_index = call.name in ("slice", "strided_slice")  # A flag of 2.6 brings that back.
        return (
            (is_index or self.program.release < _FIRST_WITH_ONLY_TRUE_SCALARS)
            and result.meta == TensorMeta((), result.dtype)
            and isinstance(declared := call.declared(slot), TensorMeta)
            and declared.dims == (1,)
        )

    def _forward_of(self, old: OldOp) -> Translation | None:
        if not old.type.endswith("_grad") or not self._is_in_main:
            return None
        for name in _incoming(old):
            if found := self.forwards.get((old.type.removesuffix("_grad"), primal_of(name) or "")):
                # The backward meets the assignments to one variable in reverse.
                return found.pop() if len(found) > 1 else found[0]
        return None

    def _unknown(self, old: OldOp) -> Results:
        operands = [self._find(name) for name in names_in(old.inputs) if self._declared(name)]
        metas = {slot: [*map(self._declared, names)] for slot, names in old.outputs.items()}
        # Under a name that the importer knows, it would be taken for that op.
        dialect = "old_op" if _is_taken(old.type) else "pd_op"
        declared = [meta for each in metas.values() for meta in each if meta]
        made = iter(self.builder.emit(f"{dialect}.{old.type}", operands, declared, old.attributes))
        return {slot: [meta and next(made) for meta in each] for slot, each in metas.items()}


def _drop_fixed_statistics(program: OldProgram) -> None:
    """Running statistics are listed as outputs even where they stay as they are."""
    for old in (old for block in program.main.walk() for old in block.ops if not old.blocks):
        get = old.attributes.get
        if (get("is_test") and not get("trainable_statistics")) or get("use_global_stats"):
            spec = (name := table_name(old.type)) and all_ops()[name].spec
            if spec and "observing" in spec.traits:
                pairs = old.outputs.items()
                old.outputs = {
                    s: names for s, names in pairs if names[0] not in program.persistable
                }


def _inputs_of(pylayer: OldOp) -> list[str]:
    return list(dict.fromkeys(filter(None, pylayer.inputs.get("Input", ()))))


def _incoming(old: OldOp) -> list[str]:
    return names_in({slot: names for slot, names in old.inputs.items() if slot.endswith(SUFFIX)})


def _is_taken(name: str) -> bool:
    return name.removesuffix("_") in all_ops() or name in ("if", "print", "shadow_feed")


def _column(old: OldOp) -> int:
    if type(column := old.attributes.get("col", 0)) is not int:
        raise OpError(f"the attribute 'col' must be an integer, not {column!r}")
    return column


_CONTROL_FLOW = {
    "conditional_block": _Translator._conditional_block,
    "while": _Translator._while,
    "pylayer": _Translator._pylayer,
}
