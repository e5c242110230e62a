"""Symbolic sizes against plain integers: where the guards pass, every answer is the same."""

import operator
import random

import numpy as np
import pytest

from xdsl_pir.ops.size_programs import SizeTable, symbols_in
from xdsl_pir.ops.symbolic import SizeSpace, divides, hint, larger, same, smaller
from xdsl_pir.passes.native.arena import Arena

ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod] * 2
ARITHMETIC += [larger, smaller, max, min]
QUESTIONS = [operator.eq, operator.ne, operator.lt, operator.ge, lambda a, _: int(a) % 2]


def walk(seed, symbols):
    """The numbers of a random computation, and the answers to its questions."""
    dice, numbers, answers = random.Random(seed), list(symbols), []
    for _ in range(14):
        a, b = dice.choice(numbers), dice.choice([dice.choice(numbers), dice.randint(-4, 8)])
        if dice.random() < 0.12:
            answers.append(dice.choice(QUESTIONS)(a, b))
        elif (function := dice.choice(ARITHMETIC)) not in (operator.floordiv, operator.mod) or b:
            numbers.append(function(a, b))
    return numbers, answers


@pytest.mark.parametrize("seed", range(0, 600, 100))
def test_formulas_hold_wherever_the_guards_do(seed):
    served = 0
    for case in range(seed, seed + 100):
        dice, space = random.Random(-case), SizeSpace()
        example = [dice.randint(1, 6) for _ in range(3)]
        numbers, answers = walk(case, [*map(space.symbol, example)])
        (table := SizeTable(space)).slots_in_a_row(numbers)
        program = table.program()
        assert program.run(example) == walk(case, example)[0] == [*map(hint, numbers)]
        for sizes in ([dice.randint(1, 9) for _ in example] for _ in range(30)):
            if (found := program.run(sizes)) is not None:
                assert (found, answers) == walk(case, sizes)
                served += 1
    assert served > 500


def test_the_sizes_of_a_network_simplify():
    space = SizeSpace()
    n, h = space.symbol(2), space.symbol(64)
    halved = (h + 2 - 3) // 2 + 1
    assert same((halved - 1) // 2 + 1, (h + 3) // 4)
    assert same(n * (h - 2) * 6 // (n * 2), 3 * h - 6) and divides(8, n * 16)
    assert not space.guards
    assert halved * 2 == h + 0 * n and len(space.guards) == 1


def test_numpy_and_floats_pin_a_size():
    for use in (np.zeros, range, lambda n: np.array([n, 2]), lambda n: np.ones(2) * n, float):
        table = SizeTable(space := SizeSpace())
        use(space.symbol(3))
        assert table.program().run([3]) == [] and table.program().run([4]) is None


def test_sizes_that_would_overflow_are_refused():
    (table := SizeTable(space := SizeSpace())).slot((n := space.symbol(2)) * n * n)
    assert [table.program().run([size]) for size in (5, 0, 2**21, 2**31)] == [[125], *[None] * 3]


def test_shapes_match_their_patterns():
    patterns = [[~0, 3, ~1], [~0]]
    assert symbols_in([(2, 3, 7), (2,)], patterns) == [2, 7]
    for shapes in ([(2, 3, 7), (4,)], [(2, 4, 7), (2,)], [(2, 3), (2,)]):
        assert symbols_in(shapes, patterns) is None


@pytest.mark.parametrize("seed", range(10))
def test_tensors_that_live_together_never_overlap(seed):
    dice, space, arena = random.Random(seed), SizeSpace(), Arena()
    a, b = space.symbol(dice.randint(1, 9)), space.symbol(dice.randint(1, 9))
    spaces, live, together = [], [], set()
    for _ in range(60):
        if live and dice.random() < 0.45:
            arena.give_back(spaces[live.pop(dice.randrange(len(live)))])
        else:
            spaces.append(
                arena.take(dice.choice([a, b, a * b, 1, a // 2 + 1]) * dice.randint(1, 4))
            )
            together |= {(other, len(spaces) - 1) for other in live}
            live.append(len(spaces) - 1)
    table = SizeTable(space)
    table.slots_in_a_row(
        [arena.settle(), *(n for each in spaces for n in (each.offset, each.size))]
    )
    for sizes in ([1, 1], [1, 50], [50, 1], [7, 9]):
        total, *numbers = table.program().run(sizes)
        ends = [(start, start + size) for start, size in zip(numbers[::2], numbers[1::2])]
        assert max(end for _, end in ends) == total
        assert all(ends[i][1] <= ends[j][0] or ends[j][1] <= ends[i][0] for i, j in together)
