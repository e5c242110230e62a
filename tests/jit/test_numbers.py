"""A Python number that depends on a tensor behaves as Python's, or the function runs eagerly."""

import math

from support.scenarios import attempt, compiles, runs_eagerly

import xdsl_pir as paddle
from xdsl_pir.static import InputSpec

OPEN = {"input_spec": [InputSpec([None])]}


def for_sizes(wrap, function, *sizes):
    static = wrap(function, **OPEN)
    return [attempt(static, paddle.ones([size])) for size in sizes or (1, 2, 5)]


@compiles
def test_arithmetic(wrap):
    def function(x):
        n = len(x) - 3
        return n // 2, n % 2, -n % -3, n / 4, divmod(7, n), abs(n), round(n / 4), ~n, n >> 1, n**2

    return for_sizes(wrap, function, 1, 2, 3, 5)


@compiles
def test_negative_powers(wrap):
    return for_sizes(wrap, lambda x: (len(x) ** -1, 2 ** -len(x), x * len(x) ** -0.5), 1, 2, 0)


@runs_eagerly("negative power")
def test_a_power_that_is_an_integer_or_a_fraction(wrap):
    return for_sizes(wrap, lambda x: 2 ** (3 - len(x)))


@runs_eagerly("more than 64 bits")
def test_a_product_that_outgrows_64_bits(wrap):
    def factorial(x):
        product = 1
        for factor in range(len(x)):
            product *= factor + 1
        return product

    return for_sizes(wrap, factorial, 5, 25, 20)


@runs_eagerly("more than 64 bits")
def test_a_shift_that_outgrows_64_bits(wrap):
    return for_sizes(wrap, lambda x: 1 << len(x), 5, 70)


@compiles
def test_where_python_raises(wrap):
    return for_sizes(wrap, lambda x: (1 / (len(x) - 2), math.sqrt(3 - len(x))))


@compiles
def test_in(wrap):
    def function(x):
        n = len(x)
        return n in (1, 5), n in {2: "a"}, n not in {1, 2}, n in range(1, 9, 2)

    return for_sizes(wrap, function)


@runs_eagerly("as a key")
def test_as_a_key(wrap):
    return for_sizes(wrap, lambda x: x * {1: 2.0}.get(len(x), 3.0))


@compiles
def test_is_and_the_type(wrap):
    def function(x):
        is_long = len(x) > 1
        return is_long is True, len(x) is None, isinstance(len(x), int), type(is_long) is bool

    return for_sizes(wrap, function)


@runs_eagerly("text of a number")
def test_formatting(wrap):
    return for_sizes(wrap, lambda x: x * len(f"{len(x) * 5}"))


@compiles
def test_a_variable_that_stays_unbound(wrap):
    def function(x):
        for row in x:
            last = row
        return last * 2

    return for_sizes(wrap, function, 2, 0)


@runs_eagerly("a Python number on this path")
def test_a_total_after_no_trips(wrap):
    def function(x):
        total = 0
        for item in x:
            total = total + item * paddle.ones([3])
        return total

    return for_sizes(wrap, function, 2, 0)


@compiles
def test_except_catches_what_only_a_run_finds(wrap):
    def function(x):
        try:
            return x.reshape([2, -1]).sum(1)
        except Exception:
            return x

    return for_sizes(wrap, function, 4, 3)


@compiles
def test_a_number_or_a_tensor_comes_back_as_what_it_is(wrap):
    def function(x):
        total = 0
        for item in x:
            total = total + item
        return total

    return for_sizes(wrap, function, 2, 0)


@compiles
def test_a_layer_counts_the_trips_of_a_loop(wrap):
    def function(x):
        for _ in x:
            layer.trips += 1
        return x

    (layer := paddle.nn.Layer()).trips = 0
    return for_sizes(wrap, function, 2, 0), layer.trips


@runs_eagerly("randint with a 'high' that is only known at run time")
def test_as_an_attribute_that_must_be_fixed(wrap):
    return for_sizes(wrap, lambda x: paddle.randint(0, len(x), [2]))
