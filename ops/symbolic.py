"""Sizes that are formulas of the inputs' sizes, so that one compilation serves many shapes.

A program is compiled for example inputs. Each open size becomes a `SymbolicSize`, which acts as an
`int` in type rules, composites and the code generator, and remembers its example value: its hint.
Arithmetic gives new formulas. A comparison is answered by the hints, and that answer becomes a
guard: a condition which later inputs must meet. Whatever needs a real number, as `range` and numpy
do, gets the hint under the guard that the size stays the same. So a rule that knows nothing of all
this is still right, and only makes the code less general.

A formula is a polynomial with integer coefficients. Its variables, the atoms, are the inputs' sizes
and the quotients and maxima that do not simplify.
"""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable, Iterable
from math import gcd, prod
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeGuard

import numpy as np

LARGEST_SYMBOL = 2**31 - 1
"""An input's open sizes lie from 1 to this."""
_MOST_FITTED = 1 << 16

Monomial: TypeAlias = tuple[int, ...]
"""The numbers of the atoms that are multiplied, in order."""
Terms: TypeAlias = tuple[tuple[Monomial, int], ...]
"""Monomials and their coefficients, in order."""


class Atom(NamedTuple):
    kind: str
    """symbol, floordiv or max."""
    operands: tuple[Terms, ...]
    hint: int
    least: int
    most: int


class Guard(NamedTuple):
    """`terms RELATION 0`, where the relation is eq, ne or ge."""

    relation: str
    terms: Terms


def is_symbolic(size: object) -> TypeGuard[SymbolicSize]:
    return type(size) is SymbolicSize


def has_symbols(item: object) -> bool:
    """Of a size, or of the tuples and lists around some."""
    if isinstance(item, (tuple, list)):
        return any(map(has_symbols, item))
    return type(item) is SymbolicSize


def hint(size: int) -> int:
    """A typical value, for a choice that is right for any."""
    return size.hint if is_symbolic(size) else size


def simplified(size: int) -> int:
    """With all that the guards have told since it was made."""
    return size.space.size_of(size.terms) if is_symbolic(size) else size


def same(a: Any, b: Any) -> bool:
    """Whether two sizes, or two shapes, are equal for all inputs. It adds no guard."""
    if type(a) is type(b) is int:
        return a == b
    if isinstance(a, (tuple, list)):
        return len(a) == len(b) and all(map(same, a, b))
    a, b = simplified(a), simplified(b)
    return a is b or not (is_symbolic(a) or is_symbolic(b) or a != b)


def divides(divisor: int, size: int) -> bool:
    """For all inputs."""
    return same(size % divisor, 0)


def larger(a: int, b: int) -> int:
    """`max`, without a guard."""
    if not is_symbolic(difference := a - b):
        return a if difference >= 0 else b
    least, most = (space := difference.space).bounds(difference.terms)
    if least >= 0 or most <= 0:
        return a if least >= 0 else b
    return space.atom("max", *sorted((terms_of(a), terms_of(b))))


def smaller(a: int, b: int) -> int:
    """`min`, without a guard."""
    if is_symbolic(difference := a - b):
        least, most = difference.space.bounds(difference.terms)
        return b if least >= 0 else a if most <= 0 else -larger(-a, -b)
    return b if difference >= 0 else a


def fitted(size: int, function: Callable[[Any], Any]) -> int | None:
    """A formula for what `function` makes of a symbolic size by way of floats, as in `ceil(n / 3)`.

    The function maps an array of sizes to whole numbers. The formula is `(n * p + k) // q`, and is
    compared with it for every size up to a limit, which becomes a guard. None if there is none."""
    from fractions import Fraction  # It imports `decimal`, which a warm start does without.

    sizes = np.arange(1, _MOST_FITTED + 1)
    with np.errstate(all="ignore"):
        results = np.asarray(function(sizes), np.int64)
    slope = Fraction(int(results[-1]) - int(results[0]), _MOST_FITTED - 1).limit_denominator(128)
    p, q = slope.as_integer_ratio()
    excess = results * q - sizes * p
    if (
        np.ptp(excess) >= q
        or np.abs(results).max() > LARGEST_SYMBOL
        or not 0 < size <= _MOST_FITTED
    ):
        return None
    return (size * p + int(excess.max())) // q


def terms_of(size: int) -> Terms:
    return size.terms if is_symbolic(size) else (((), int(size)),) if size else ()


def _collected(terms: Iterable[tuple[Monomial, int]]) -> Terms:
    total: dict[Monomial, int] = {}
    for monomial, coefficient in terms:
        total[monomial] = total.get(monomial, 0) + coefficient
    return tuple(sorted([pair for pair in total.items() if pair[1]]))


def _times(a: Terms, b: Terms) -> Terms:
    return _collected((tuple(sorted(m + n)), c * d) for m, c in a for n, d in b)


def _minus(a: Terms, b: Terms) -> Terms:
    return _collected([*a, *((monomial, -c) for monomial, c in b)])


def _exact_quotient(a: Terms, b: Terms) -> Terms | None:
    """Long division. None if it leaves a remainder."""

    def degree(term: tuple[Monomial, int]) -> tuple[int, Monomial]:
        return len(term[0]), term[0][::-1]

    (lead, factor), quotient = max(b, key=degree), []
    while a:
        monomial, coefficient = max(a, key=degree)
        if coefficient % factor or Counter(lead) - Counter(monomial):
            return None
        rest = tuple(sorted((Counter(monomial) - Counter(lead)).elements()))
        quotient.append((rest, coefficient // factor))
        a = _minus(a, _times(b, (quotient[-1],)))
    return _collected(quotient)


class SizeSpace:
    """The symbols of one compilation, and the guards that it has relied on."""

    def __init__(self) -> None:
        self.atoms: list[Atom] = []
        self.guards: dict[Guard, None] = {}
        self._numbers: dict[tuple[str, tuple[Terms, ...]], int] = {}
        self._sizes: dict[Terms, SymbolicSize] = {}
        self._replaced: dict[int, Terms] = {}
        """The atoms that a guard has made equal to a formula of earlier ones."""
        self._simplest: dict[Terms, int] = {}
        self.results: dict[tuple[object, ...], Any] = {}
        """Of operations on sizes, for layer after layer asks the same."""
        self.is_settled = False
        """Once it is set, guards change no formula, so that `same` gives the same answers."""

    def symbol(self, example: int) -> int:
        self.atoms.append(Atom("symbol", (), example, 1, LARGEST_SYMBOL))
        return self._interned((((len(self.atoms) - 1,), 1),))

    def size_of(self, terms: Terms) -> int:
        """Equal formulas are one object, and a constant one is an `int`."""
        if not self._replaced:
            return self._interned(terms)
        if (found := self._simplest.get(terms)) is None:
            parts: list[tuple[Monomial, int]] = []
            for monomial, coefficient in terms:
                part: Terms = (((), coefficient),)
                for number in monomial:
                    part = _times(part, self._simplest_atom(number))
                parts += part
            found = self._simplest[terms] = self._interned(_collected(parts))
        return found

    def _interned(self, terms: Terms) -> Any:
        if not terms or terms[-1][0] == ():
            return terms[0][1] if terms else 0
        if (found := self._sizes.get(terms)) is None:
            found = self._sizes[terms] = SymbolicSize(self, terms)
        return found

    def _simplest_atom(self, number: int) -> Terms:
        if number in self._replaced:
            return terms_of(self.size_of(self._replaced[number]))
        kind, operands, *_ = self.atoms[number]
        now = [self.size_of(each) for each in operands]
        if tuple(map(terms_of, now)) == operands:
            return (((number,), 1),)
        return terms_of(larger(*now) if kind == "max" else now[0] // now[1])

    def atom(self, kind: str, a: Terms, b: Terms) -> int:
        if (key := (kind, (a, b))) not in self._numbers:
            function = max if kind == "max" else operator.floordiv
            # A divisor is positive, by a guard if not by its bounds.
            others = [n if kind == "max" else max(n, 1) for n in self.bounds(b)]
            corners = [function(m, n) for m in self.bounds(a) for n in others]
            example = function(self.hint_of(a), self.hint_of(b))
            self._numbers[key] = len(self.atoms)
            self.atoms.append(Atom(kind, (a, b), example, min(corners), max(corners)))
        number = self._numbers[key]
        terms = self._replaced.get(number)
        return self._interned((((number,), 1),)) if terms is None else self.size_of(terms)

    def hint_of(self, terms: Terms) -> int:
        return sum(c * prod(self.atoms[n].hint for n in monomial) for monomial, c in terms)

    def bounds(self, terms: Terms) -> tuple[int, int]:
        least = most = 0
        for monomial, coefficient in terms:
            ends = [coefficient]
            for atom in map(self.atoms.__getitem__, monomial):
                products = [end * n for end in ends for n in (atom.least, atom.most)]
                ends = [min(products), max(products)]
            least, most = least + ends[0], most + ends[-1]
        return least, most

    def quotient(self, a: int, b: int) -> int:
        if b <= 0:
            return -a // -b if b else 0 // 0
        top, bottom = terms_of(a), terms_of(b)
        if (exact := _exact_quotient(top, bottom)) is not None:
            return self.size_of(exact)
        if is_symbolic(b):
            return self.atom("floordiv", top, bottom)
        # Whole multiples leave the fraction, so that (n - 1) // 2 + 1 is (n + 1) // 2.
        whole = self.size_of(_collected((m, c // b) for m, c in top if not m or c % b == 0))
        rest = terms_of(a - whole * b)
        if not any(monomial for monomial, _ in rest):
            return whole
        common = gcd(b, *(c for monomial, c in rest if monomial))
        rest, b = _collected((m, c // common) for m, c in rest), b // common
        # Two divisions in a row are one: (n // 2 + 1) // 3 is (n + 2) // 6.
        (monomial, coefficient), offset = rest[-1], dict(rest).get((), 0)
        if len(rest) == 1 + bool(offset) and (len(monomial), coefficient) == (1, 1):
            kind, operands, *_ = self.atoms[monomial[0]]
            if kind == "floordiv" and not is_symbolic(first := self.size_of(operands[1])):
                return whole + (self.size_of(operands[0]) + offset * first) // (first * b)
        return whole + self.atom("floordiv", rest, terms_of(b))

    def is_at_least_zero(self, size: SymbolicSize) -> bool:
        least, most = self.bounds(size.terms)
        if least < 0 <= most:
            terms = terms_of(size + 0 if size.hint >= 0 else -1 - size)
            self.guards[Guard("ge", terms)] = None
            match terms:
                case ((), offset), ((number,), 1):
                    self.atoms[number] = self.atoms[number]._replace(least=-offset)
        return size.hint >= 0

    def is_zero(self, size: SymbolicSize) -> bool:
        least, most = self.bounds(size.terms)
        if least <= 0 <= most:
            self.guards[Guard("ne" if size.hint else "eq", size.terms)] = None
            if not (size.hint or self.is_settled):
                self._learn_zero(size.terms)
        return not size.hint

    def _learn_zero(self, terms: Terms) -> None:
        """Solve the equation for an atom, so that its two sides become the same formula."""
        common = gcd(*(c for _, c in terms))
        terms = tuple((monomial, c // common) for monomial, c in terms)
        for monomial, coefficient in sorted(terms, reverse=True):
            rest = _minus(terms, ((monomial, coefficient),))
            if len(monomial) == abs(coefficient) == 1 and monomial[0] not in self._reached(rest):
                self._replaced[monomial[0]] = _times(rest, (((), -coefficient),))
                self._simplest.clear()
                self.results.clear()
                return
        if sum(bool(monomial) for monomial, _ in terms) == 1:
            self._pin_symbols(terms)

    def _reached(self, terms: Terms) -> set[int]:
        """The atoms that a formula is made of, at any depth."""
        found = {number for monomial, _ in terms for number in monomial}
        inner = (each for number in found for each in self.atoms[number].operands)
        return found.union(*map(self._reached, inner))

    def _pin_symbols(self, terms: Terms) -> None:
        for number in sorted(self._reached(terms)):
            if (atom := self.atoms[number]).kind == "symbol":
                self.pinned(self._interned((((number,), 1),)), atom.hint)

    def pinned(self, size: int, value: int) -> int:
        """From here on, `size` is that number."""
        if size == value and not self.is_settled and is_symbolic(left := simplified(size)):
            self._pin_symbols(left.terms)
        return value

    def spelled(self, terms: Terms, depth: int = 3) -> str:
        """An atom that lies deeper goes by its number, as a symbol does."""

        def factor(number: int) -> str:
            kind, operands, *_ = self.atoms[number]
            if not (operands and depth):
                return f"s{number}"
            return f"{kind}({', '.join(self.spelled(each, depth - 1) for each in operands)})"

        parts = (
            " * ".join([*([str(c)] if c != 1 or not monomial else []), *map(factor, monomial)])
            for monomial, c in reversed(terms)
        )
        return " + ".join(parts).replace("+ -", "- ") or "0"


def _operation(
    function: Callable[[Any, Any], Any], on_sizes: Callable[[SizeSpace, Any, Any], Any] | None
) -> tuple[Any, Any]:
    """An operator and its reflection. With a float or an array, the size is pinned."""

    def apply(size: SymbolicSize, a: Any, b: Any) -> Any:
        other = b if a is size else a
        if on_sizes is not None and isinstance(other, int | np.integer | SymbolicSize):
            key = function, a.terms if is_symbolic(a) else a, b.terms if is_symbolic(b) else b
            if (result := size.space.results.get(key)) is None:
                a, b = (simplified(x) if is_symbolic(x) else int(x) for x in (a, b))
                result = on_sizes(size.space, a, b) if has_symbols((a, b)) else function(a, b)
                size.space.results[key] = result
            return result
        if not isinstance(other, int | float | complex | np.generic | np.ndarray | SymbolicSize):
            return NotImplemented
        return function(*(int(x) if is_symbolic(x) else x for x in (a, b)))

    return lambda self, other: apply(self, self, other), lambda self, other: apply(
        self, other, self
    )


def _is_at_least(space: SizeSpace, a: int, b: int) -> bool:
    return space.is_at_least_zero(excess) if is_symbolic(excess := a - b) else excess >= 0


def _is_equal(space: SizeSpace, a: int, b: int) -> bool:
    return space.is_zero(excess) if is_symbolic(excess := a - b) else excess == 0


class SymbolicSize(int if TYPE_CHECKING else object):
    """It stands for an `int`, but is none: C code would read that value without a guard."""

    __slots__ = ("hint", "space", "terms")
    __array_ufunc__ = None

    space: SizeSpace
    terms: Terms
    hint: int

    def __new__(cls, space: SizeSpace, terms: Terms) -> SymbolicSize:
        size = object.__new__(cls)
        size.space, size.terms, size.hint = space, terms, space.hint_of(terms)
        return size

    __add__, __radd__ = _operation(
        operator.add, lambda space, a, b: space.size_of(_collected([*terms_of(a), *terms_of(b)]))
    )
    __sub__, __rsub__ = _operation(
        operator.sub, lambda space, a, b: space.size_of(_minus(terms_of(a), terms_of(b)))
    )
    __mul__, __rmul__ = _operation(
        operator.mul, lambda space, a, b: space.size_of(_times(terms_of(a), terms_of(b)))
    )
    __floordiv__, __rfloordiv__ = _operation(operator.floordiv, SizeSpace.quotient)
    __mod__, __rmod__ = _operation(operator.mod, lambda _, a, b: a - a // b * b)
    __truediv__, __rtruediv__ = _operation(operator.truediv, None)
    __pow__, __rpow__ = _operation(operator.pow, None)
    __ge__, __le__ = _operation(operator.ge, _is_at_least)
    __gt__, __lt__ = _operation(operator.gt, lambda space, a, b: not _is_at_least(space, b, a))
    __eq__ = _operation(operator.eq, _is_equal)[0]
    __ne__ = _operation(operator.ne, lambda space, a, b: not _is_equal(space, a, b))[0]
    __hash__ = object.__hash__

    def __neg__(self) -> int:
        return 0 - self

    def __abs__(self) -> int:
        return self + 0 if self >= 0 else -self

    def __bool__(self) -> bool:
        return self != 0

    def __index__(self) -> int:
        return self.space.pinned(self + 0, self.hint)

    def __float__(self) -> float:
        return float(int(self))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray[Any, Any]:
        return np.array(int(self), dtype)

    @property
    def real(self) -> SymbolicSize:
        return self

    def __repr__(self) -> str:
        return self.space.spelled(self.terms)
