"""Random loops and branches that read and write rows, against numpy, which copies for each write.

They swap their tensors and use old ones again, so a write in the wrong place would show.
"""

import random
from itertools import count

import numpy as np
import pytest
from support import assert_same, parse

import xdsl_pir as pir

PRELUDE = """
!t = tensor<3x3xf64>
!r = tensor<3xf64>
!i = tensor<i64>
!b = tensor<i1>
%a = pd_op.data "a" : !t
%b = pd_op.data "b" : !t
%n = pd_op.data "n" : !i
%zero = pd_op.full(shape = [], value = 0, dtype = i64) : () -> !i
%one = pd_op.full(shape = [], value = 1, dtype = i64) : () -> !i
%zeros = pd_op.full(shape = [3, 3], value = 0.0, dtype = f64) : () -> !t
%row = pd_op.sum(%a, axis = [0]) : (!t) -> !r
"""


class Writer:
    def __init__(self, seed):
        self.random, self.numbers, self.lines = random.Random(seed), count(), [PRELUDE]

    def emit(self, text, results=1):
        names = [f"%v{next(self.numbers)}" for _ in range(results)]
        self.lines.append(f"{', '.join(names)} = {text}")
        return names[0] if results == 1 else names

    def pick(self, values):
        """Mostly the latest, so that chains form."""
        return values[-1] if self.random.random() < 0.6 else self.random.choice(values)

    def place(self, indices):
        start, axis = self.pick(indices), self.random.randrange(2)
        end = self.emit(f"pd_op.add({start}, %one) : (!i, !i) -> !i")
        lists = [self.emit(f"pir.combine({x}) : (!i) -> !pir.list<!i>") for x in (start, end)]
        return "starts = {}, ends = {}".format(*lists), axis, "!pir.list<!i>, !pir.list<!i>"

    def block(self, tensors, rows, indices, depth):
        tensors, rows = list(tensors), list(rows)
        for _ in range(self.random.randint(2, 5)):
            x, kind = self.pick(tensors), self.random.randrange(9 if depth else 7)
            if kind < 2:
                bounds, axis, types = self.place(indices)
                where = f"axes = [{axis}], {bounds}, decrease_axis = [{axis}]"
                read = self.emit(f"pd_op.slice({x}, {where}) : (!t, {types}) -> !r")
                rows.append(
                    self.emit(f"pd_op.multiply({read}, {self.pick(rows)}) : (!r, !r) -> !r")
                )
                rows.append(self.emit(f"pd_op.sin({rows.pop()}) : (!r) -> !r"))
            elif kind < 6:
                bounds, axis, types = self.place(indices)
                where = f"{bounds}, steps = [1], axes = [{axis}], decrease_axes = [{axis}]"
                call = f"pd_op.set_value_with_tensor({x}, {self.pick(rows)}, {where})"
                tensors.append(self.emit(f"{call} : (!t, !r, {types}) -> !t"))
            elif kind == 6:
                other = self.random.choice(tensors)
                tensors.append(self.emit(f"pd_op.add({x}, {other}) : (!t, !t) -> !t"))
            else:
                nested = self.branch if kind == 7 else self.loop
                tensors += nested(tensors, rows, indices, depth - 1)
        return f"{self.random.choice(tensors)}, {self.pick(tensors)}"

    def branch(self, tensors, rows, indices, depth):
        test = self.emit(f"pd_op.less_than({self.pick(indices)}, %one) : (!i, !i) -> !b")
        results = self.emit(f"pir.if({test}) : (!b) -> (!t, !t) {{", 2)
        for ending in ("} else {", "}"):
            ends = self.block(tensors, rows, indices, depth)
            self.lines.append(f"pir.yield {ends} : !t, !t {ending}")
        return results

    def loop(self, tensors, rows, indices, depth):
        test = self.emit("pd_op.less_than(%zero, %n) : (!i, !i) -> !b")
        initial = f"{test}, %zero, {self.random.choice(tensors)}, {self.pick(tensors)}"
        _, *results = self.emit(f"pir.while({initial}) : (!b, !i, !t, !t) -> (!i, !t, !t) {{", 3)
        i, x, y = (f"%v{next(self.numbers)}" for _ in range(3))
        self.lines.append(f"^bb0({i}: !i, {x}: !t, {y}: !t):")
        ends = self.block([self.random.choice(tensors), x, y], rows, [*indices, i], depth)
        following = self.emit(f"pd_op.add({i}, %one) : (!i, !i) -> !i")
        more = self.emit(f"pd_op.less_than({following}, %n) : (!i, !i) -> !b")
        self.lines.append(f"pir.yield {more}, {following}, {ends} : !b, !i, !t, !t }}")
        return results

    def program(self):
        copy = self.emit("pd_op.sin(%b) : (!t) -> !t")
        x, y = self.loop(["%zeros", "%a", copy], ["%row"], ["%one"], 2)
        product = self.emit(f"pd_op.multiply({x}, {y}) : (!t, !t) -> !t")
        return parse("\n".join([*self.lines, f'pd_op.fetch "y" = {product} : !t']))


@pytest.mark.usefixtures("no_fallback")
@pytest.mark.parametrize("seed", range(12))
def test_results_and_gradients(seed):
    program = Writer(seed).program().apply("autodiff{wrt=a,b}")
    native, plain = (pir.Interpreter(program, backend) for backend in ("native", "numpy"))
    a, b = np.random.default_rng(seed).normal(size=(2, 3, 3))
    for trips in (3, 0):
        feeds = {"a": a.copy(), "b": b.copy(), "n": np.array(trips)}
        assert_same(native.run(feeds), plain.run(feeds))
        assert np.array_equal(feeds["a"], a)
