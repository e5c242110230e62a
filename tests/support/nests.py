"""Random nests of pylayer, if and while, each as IR text and as a function on `tape` values.

No backward is its forward's derivative, so a pass that differentiated the forward would fail. Some
are not linear, and not zero at zero, so one that ran a backward in parts, or on zeros in place of
no gradient, would fail too. For the ops' own rules, traps do that job: see `Nest.trap`.
"""

import itertools
import random

import numpy as np
from hypothesis import strategies as st

from . import tape

INPUTS = ("x", "y", "z")
I64, BOOL, SCALAR = "tensor<i64>", "tensor<i1>", "tensor<f64>"


def of_sum(values, inputs):
    """The gradient of the sum of the values for each input, or None."""
    return tape.gradients([(v, tape.constant(1)) for v in values if v is not None], inputs.values())


def named(gradients, suffix):
    """As a program gives them: zeros where there is none."""
    return {name + suffix: (g or tape.constant(0)).data for name, g in zip(INPUTS, gradients)}


def reference(nest, order=1):
    """The outputs and, for each order, the gradient of the sum of the previous order's."""
    inputs, outputs = nest.evaluate()
    expected, last = {name: value.data for name, value in outputs.items()}, outputs.values()
    for suffix in ("@GRAD", "@GRAD2", "@GRAD3")[:order]:
        expected |= named(last := of_sum(last, inputs), suffix)
    return expected


@st.composite
def nests(draw, depth=2, linear=False):
    return Nest(lambda count: draw(st.integers(0, count - 1)), depth, linear)


def seeded_nest(seed):
    """One fixed nest, whose traps a first gradient does not spring."""
    reference(nest := Nest(random.Random(seed).randrange, 2, linear=False))
    return nest


class Nest:
    """Each choice lists its simplest case first, which is where a failure shrinks to."""

    def __init__(self, below, depth, linear):
        self.below, self.linear = below, linear
        self.type = self.choose("tensor<3xf64>", "tensor<?xf64>")
        self.numbers = itertools.count()
        self.traps = {}
        """By name, whether a gradient of the reference has passed through it."""
        self.lines = [f'%{name} = pd_op.data "{name}" : {self.type}' for name in INPUTS]
        scope = list(INPUTS)
        self.body = self.block(scope, depth, length=5)
        self.outputs = {"a": scope[-1], "b": self.choose(*scope[3:])}
        self.lines += [f'pd_op.fetch "{k}" = %{v} : {self.type}' for k, v in self.outputs.items()]
        generator = np.random.default_rng(self.choose(*range(256)))
        self.feeds = {name: generator.uniform(-1, 1, 3) for name in INPUTS}

    def __repr__(self):
        return "\n".join([*self.lines, f"// {self.feeds}"])

    @property
    def text(self):
        """Take the reference's gradients first: the traps that they did not reach are armed."""
        text = "\n".join(self.lines)
        for name, is_reached in self.traps.items():
            text = text.replace(f"K({name})", str(float(is_reached)))
        return text

    def choose(self, *cases):
        return cases[self.below(len(cases))]

    def one_in(self, count):
        return self.choose(*range(count)) == count - 1

    def evaluate(self):
        """The inputs and the outputs, as `tape` values."""
        values = {name: tape.Var(array) for name, array in self.feeds.items()}
        self.body(values)
        return {n: values[n] for n in INPUTS}, {k: values[v] for k, v in self.outputs.items()}

    def fresh(self, count=1):
        return [f"v{next(self.numbers)}" for _ in range(count)]

    def pick(self, scope, count=1):
        """Recent values are the likelier."""
        return [self.choose(*scope[:-5:-1] * 2, *scope[::-1]) for _ in range(count)]

    def emit(self, op, operands, types, result, attributes=""):
        (name,) = self.fresh()
        arguments = ", ".join(filter(None, [_names(operands), attributes]))
        self.lines.append(f"%{name} = pd_op.{op}({arguments}) : ({', '.join(types)}) -> {result}")
        return name

    def number(self, value, type_):
        dtype = type_[len("tensor<") : -1]
        return self.emit("full", [], [], type_, f"shape = [], value = {value}, dtype = {dtype}")

    def types(self, names):
        return ", ".join("none" if name is None else self.type for name in names)

    def emit_yield(self, names, first=(), first_types=()):
        (none,) = self.fresh()
        self.lines.append(f"%{none} = pir.none")
        types = ", ".join(filter(None, [*first_types, self.types(names)]))
        self.lines.append(f"pir.yield {_names([*first, *(n or none for n in names)])} : {types}")

    def block(self, scope, depth, length=2):
        kinds = [self.simple, self.trap] + ([self.branch, self.loop, self.layer] if depth else [])
        # Each step but the first may be left out, so that shrinking can drop it.
        chosen = [self.choose(*[None] * bool(step), *kinds * 2) for step in range(length)]
        steps = [kind(scope, depth - 1) for kind in chosen if kind]

        def run(values):
            for step in steps:
                step(values)

        return run

    def call(self, op, operands, scope):
        scope.append(name := self.emit(op, operands, [self.type] * len(operands), self.type))
        return lambda values: values.update({name: getattr(tape, op)(*map(values.get, operands))})

    def simple(self, scope, depth):
        binary = self.call(self.choose("add", "multiply", "subtract"), self.pick(scope, 2), scope)
        unary = self.choose(*["sin", "cos", "tanh"] * 4, "share_data")
        squash = self.call(unary, scope[-1:], scope)
        return lambda values: (binary(values), squash(values))

    def trap(self, scope, depth):
        """A copy of a value. Once armed, it turns any gradient into NaN, also one of zeros."""
        (source,), (name,), type_ = self.pick(scope), self.fresh(), self.type
        level = self.emit("scale", [source], [type_], type_, f"scale = 0.0, bias = K({name})")
        root = self.emit("sqrt", [level], [type_], type_)
        zero = self.emit("scale", [root], [type_], type_, f"scale = 1.0, bias = -K({name})")
        scope.append(result := self.emit("add", [source, zero], [type_] * 2, type_))
        self.traps[name] = False

        def run(values):
            values[result] = tape.trap(values[source], lambda: self.traps.update({name: True}))

        return run

    def total(self, name):
        return self.emit("sum", [name], [self.type], SCALAR)

    def branch(self, scope, depth):
        (tested,) = self.pick(scope)
        operands = [self.total(tested), self.number(0.1, SCALAR)]
        condition = self.emit("greater_than", operands, [SCALAR] * 2, BOOL)
        results, sides = self.fresh(self.choose(1, 2)), []
        self.lines.append(
            f"{_names(results)} = pir.if(%{condition}) : ({BOOL}) -> ({self.types(results)}) {{"
        )
        for closing in ("} else {", "}"):
            inner = list(scope)
            sides.append((self.block(inner, depth), self.pick(inner, len(results))))
            self.emit_yield(sides[-1][1])
            self.lines.append(closing)
        scope += results

        def run(values):
            body, ends = sides[0] if values[tested].data.sum() > 0.1 else sides[1]
            body(values)
            values.update(zip(results, [values[end] for end in ends]))

        return run

    def loop(self, scope, depth, each_trip=None):
        """Runs 0 to 3 times, by the data."""
        (tested,) = self.pick(scope)
        scaled = self.emit(
            "scale", [self.total(tested)], [SCALAR], SCALAR, "scale = 7.3, bias = 100.5"
        )
        whole = self.emit("cast", [scaled], [SCALAR], I64, "dtype = i64")
        limit = self.emit("remainder", [whole, self.number(4, I64)], [I64] * 2, I64)
        zero = self.number(0, I64)
        condition = self.emit("less_than", [zero, limit], [I64] * 2, BOOL)
        starts = self.pick(scope, self.choose(1, 2))
        (counter, last), carried, results = self.fresh(2), *(self.fresh(len(starts)) for _ in "12")
        types = f"{I64}, {self.types(starts)}"
        self.lines += [
            f"{_names([last, *results])} = pir.while({_names([condition, zero, *starts])})"
            f" : ({BOOL}, {types}) -> ({types}) {{",
            f"^bb0(%{counter}: {I64}, {self.arguments(carried)}):",
        ]
        inner = scope + carried
        body = self.block(inner, depth)
        extra = each_trip(inner) if each_trip else lambda values: None
        ends = self.pick(inner, len(starts))
        following = self.emit("add", [counter, self.number(1, I64)], [I64] * 2, I64)
        again = self.emit("less_than", [following, limit], [I64] * 2, BOOL)
        self.emit_yield(ends, [again, following], [BOOL, I64])
        self.lines.append("}")
        scope += results

        def run(values):
            state = [values[start] for start in starts]
            for _ in range(int(values[tested].data.sum() * 7.3 + 100.5) % 4):
                values.update(zip(carried, state))
                body(values)
                extra(values)
                state = [values[end] for end in ends]
            values.update(zip(results, state))

        return run

    def arguments(self, names):
        return ", ".join(f"%{name}: {self.type}" for name in names)

    def layer(self, scope, depth):
        operands = self.pick(scope, self.choose(1, 2))
        arguments, (inlet, outlet) = self.fresh(len(operands)), self.fresh(2)
        slots = self.fresh(self.choose(1, 2))
        results = self.fresh(self.choose(1, 2))
        shown = list(results)
        if self.one_in(2):
            shown.insert(self.choose(*range(len(shown) + 1)), None)
        self.lines += [
            f"{_names(name or self.fresh()[0] for name in shown)} = pir.pylayer({_names(operands)})"
            f" : ({self.types(operands)}) -> ({self.types(shown)}) {{",
            f"^bb0(%{inlet}: !pir.inlet<{self.types(slots)}>, {self.arguments(arguments)}):",
        ]
        inner, pushes = list(arguments), []

        def push(visible):
            pushes.append(saved := self.pick(visible, len(slots)))
            self.lines.append(f"pir.tuple_push %{inlet}[{_names(saved)}] : {self.types(saved)}")
            return lambda values: values["stack"].append([values[name] for name in saved])

        steps = [self.block(inner, depth), push(inner)]
        if self.one_in(3):
            steps.append(self.loop(inner, 0, push))
        ends = self.pick(inner, len(results))
        self.emit_yield([name and ends[results.index(name)] for name in shown])

        incoming = self.fresh(len(results))
        self.lines += [
            "} backward {",
            f"^bb0(%{outlet}: !pir.outlet<{self.types(slots)}>, {self.arguments(incoming)}):",
            f"{_names(slots)} = pir.tuple_pop %{outlet} : {self.types(slots)}",
        ]
        inner = list(slots)
        factors, backward, gradients = self.block(inner, depth, length=1), [], []
        for _ in operands:
            terms = [self.choose(*incoming)]
            if not self.linear and self.one_in(2):
                backward.append(self.call("cos", terms[:1], terms))
            backward.append(self.call("multiply", [terms[-1], *self.pick(inner)], gradients))
            gradients[-1] = None if self.one_in(7) else gradients[-1]
        self.emit_yield(gradients)
        self.lines.append("}")
        scope += results

        def run(values):
            inputs = [values[name] for name in operands]
            local = {name: tape.Var(value.data) for name, value in zip(arguments, inputs)}
            local["stack"] = []
            for step in steps:
                step(local)

            def restored(slot):
                names = {saved[slot] for saved in pushes}
                history = dict(reversed([*zip(arguments, inputs), *zip(ends, node.outputs)]))
                if len(names) == 1 and (name := names.pop()) in history:
                    return history[name]
                return tape.Var(local["stack"][-1][slot].data)

            def run_backward(arrived):
                state = {name: restored(slot) for slot, name in enumerate(slots)}
                state.update((n, g or tape.constant(0)) for n, g in zip(incoming, arrived))
                for step in (factors, *backward):
                    step(state)
                return [name and state[name] for name in gradients]

            node = tape.Node(inputs, [local[end].data for end in ends], run_backward)
            values.update(zip(results, node.outputs))

        return run


def _names(names):
    return ", ".join(f"%{name}" for name in names)
