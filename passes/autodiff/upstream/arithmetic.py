"""The gradients of arith and math, on scalars, vectors and tensors alike.

A formula takes the result's gradient g, the result y, and the operands. At a kink, the gradient
is the mean of those on its two sides.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import log, pi, sqrt

from xdsl.dialects import arith, math
from xdsl.dialects.builtin import VectorType
from xdsl.ir import Operation, SSAValue
from xdsl.irdl import IRDLOperation

from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.interfaces import Differentiable, Expandable, attach
from xdsl_pir.dialects.types import is_tensor
from xdsl_pir.ops.errors import OpError

from ...upstream.building import Build, element_of
from ...upstream.structured import mapped


@dataclass(frozen=True)
class Term:
    """A value with Python's operators. A number beside it takes its type."""

    ssa: SSAValue
    build: Build

    def like(self, other: Term | float) -> Term:
        if isinstance(other, Term):
            return other
        return Term(self.build.filled(self.ssa, other), self.build)

    def apply(self, kind: Callable[..., Operation], *others: Term | float) -> Term:
        return Term(self.build(kind(self.ssa, *(self.like(x).ssa for x in others))), self.build)

    def by_element(self, kind: Callable[..., Operation], *others: Term | float) -> Term:
        """As `apply`, for an op that xDSL has only on scalars."""
        if isinstance(self.ssa.type, VectorType):
            raise OpError("its gradient needs a comparison, which xDSL lacks for vectors")
        if not is_tensor(self.ssa.type):
            return self.apply(kind, *others)
        element = next(element_of(x.ssa.type) for x in (*others, self) if isinstance(x, Term))
        given = (x.ssa if isinstance(x, Term) else self.build.number(x, element) for x in others)
        return Term(mapped(self.build, [self.ssa, *given], kind), self.build)

    def compare(self, how: str, other: Term | float) -> Term:
        return self.by_element(lambda a, b: arith.CmpfOp(a, b, how), other)

    def only_if(self, condition: Term, otherwise: Term | float = 0) -> Term:
        return self._chosen(condition, self, otherwise)

    def unless(self, condition: Term, instead: Term | float = 0) -> Term:
        return self._chosen(condition, instead, self)

    def _chosen(self, condition: Term, *sides: Term | float) -> Term:
        if is_tensor(condition.ssa.type):
            return condition.by_element(arith.SelectOp, *sides)
        return condition.apply(arith.SelectOp, *map(self.like, sides))

    def converted(self, kind: type[IRDLOperation], like: Term) -> Term:
        element = element_of(like.ssa.type)
        return self.by_element(lambda x: kind.build(operands=[x], result_types=[element]))

    def __neg__(self) -> Term:
        return self.apply(arith.NegfOp)

    def __add__(self, other: Term | float) -> Term:
        return self.apply(arith.AddfOp, other)

    def __sub__(self, other: Term | float) -> Term:
        return self.apply(arith.SubfOp, other)

    def __rsub__(self, other: float) -> Term:
        return self.like(other) - self

    def __mul__(self, other: Term | float) -> Term:
        return self.apply(arith.MulfOp, other)

    def __truediv__(self, other: Term | float) -> Term:
        return self.apply(arith.DivfOp, other)


Gradients = Sequence[Term | None]


def _divide(g: Term, y: Term, a: Term, b: Term) -> Gradients:
    return (share := g / b), -(share * y)


def _extreme(g: Term, y: Term, a: Term, b: Term) -> Gradients:
    share = g.unless(a.compare("oeq", b), g * 0.5)
    return [share.only_if(x.compare("oeq", y)) for x in (a, b)]


def _absolute(g: Term, y: Term, x: Term) -> Gradients:
    return [g.only_if(x.compare("ogt", 0), (-g).only_if(x.compare("olt", 0)))]


def _power(g: Term, y: Term, a: Term, b: Term) -> Gradients:
    """At a = 0 the formulas would multiply 0 by infinity, where the power is constant."""
    is_zero = a.compare("oeq", 0)
    is_constant = is_zero.apply(arith.AndIOp, b.compare("oeq", 0))
    slope = b * a.apply(math.PowFOp, (b - 1).unless(is_constant, 1))
    return g * slope, g * y * a.unless(is_zero, 1).apply(math.LogOp)


def _integer_power(g: Term, y: Term, x: Term, n: Term) -> Gradients:
    is_constant = n.by_element(lambda a, b: arith.CmpiOp(a, b, "eq"), 0)
    lower = x.apply(math.FPowIOp, n.apply(arith.SubiOp, 1).unless(is_constant))
    return g * n.converted(arith.SIToFPOp, x) * lower, None


def _angle(g: Term, y: Term, rise: Term, run: Term) -> Gradients:
    share = g / (rise * rise + run * run)
    return share * run, -(share * rise)


def _copy_sign(g: Term, y: Term, x: Term, sign: Term) -> Gradients:
    (slope,) = _absolute(g * g.like(1).apply(math.CopySignOp, sign), y, x)
    return slope, None


def _step(g: Term, y: Term, x: Term) -> Gradients:
    return [g.like(0)]


def _root(x: Term) -> Term:
    return x.apply(math.SqrtOp)


_FORMULAS: dict[str, Callable[..., Gradients]] = {
    "arith.addf": lambda g, y, a, b: (g, g),
    "arith.subf": lambda g, y, a, b: (g, -g),
    "arith.mulf": lambda g, y, a, b: (g * b, g * a),
    "arith.divf": _divide,
    "arith.negf": lambda g, y, x: [-g],
    "arith.select": lambda g, y, condition, a, b: (None, g.only_if(condition), g.unless(condition)),
    "arith.extf": lambda g, y, x: [g.converted(arith.TruncFOp, x)],
    "arith.truncf": lambda g, y, x: [g.converted(arith.ExtFOp, x)],
    **{f"arith.{name}": _extreme for name in ("maximumf", "minimumf", "maxnumf", "minnumf")},
    **{f"math.{name}": _step for name in ("ceil", "floor", "round", "roundeven", "trunc")},
    "math.absf": _absolute,
    "math.copysign": _copy_sign,
    "math.fma": lambda g, y, a, b, c: (g * b, g * a, g),
    "math.powf": _power,
    "math.fpowi": _integer_power,
    "math.sqrt": lambda g, y, x: [g / (y + y)],
    "math.rsqrt": lambda g, y, x: [g * y / x * -0.5],
    "math.cbrt": lambda g, y, x: [g / (y * y * 3)],
    "math.exp": lambda g, y, x: [g * y],
    "math.exp2": lambda g, y, x: [g * y * log(2)],
    "math.expm1": lambda g, y, x: [g * x.apply(math.ExpOp)],
    "math.log": lambda g, y, x: [g / x],
    "math.log2": lambda g, y, x: [g / (x * log(2))],
    "math.log10": lambda g, y, x: [g / (x * log(10))],
    "math.log1p": lambda g, y, x: [g / (x + 1)],
    "math.erf": lambda g, y, x: [g * (-(x * x)).apply(math.ExpOp) * (2 / sqrt(pi))],
    "math.sin": lambda g, y, x: [g * x.apply(math.CosOp)],
    "math.cos": lambda g, y, x: [-(g * x.apply(math.SinOp))],
    "math.tan": lambda g, y, x: [g * (y * y + 1)],
    "math.asin": lambda g, y, x: [g / _root(1 - x * x)],
    "math.acos": lambda g, y, x: [-(g / _root(1 - x * x))],
    "math.atan": lambda g, y, x: [g / (x * x + 1)],
    "math.atan2": _angle,
    "math.sinh": lambda g, y, x: [g * x.apply(math.CoshOp)],
    "math.cosh": lambda g, y, x: [g * x.apply(math.SinhOp)],
    "math.tanh": lambda g, y, x: [g * (1 - y * y)],
    "math.asinh": lambda g, y, x: [g / y.apply(math.CoshOp)],
    "math.acosh": lambda g, y, x: [g / y.apply(math.SinhOp)],
    "math.atanh": lambda g, y, x: [g / (1 - x * x)],
}


class _Formula(Differentiable):
    def pull_back(
        self, op: Operation, cotangents: Sequence[SSAValue | None], emitter: Emitter
    ) -> Sequence[SSAValue | None]:
        build = Build(emitter)
        terms = (Term(x, build) for x in (*cotangents, *op.results, *op.operands) if x is not None)
        return [gradient and gradient.ssa for gradient in _FORMULAS[op.name](*terms)]


class _SelectByElement(Expandable):
    """xDSL takes a comparison of tensors for one `i1`, so its result cannot be saved."""

    def expand(self, op: Operation, emitter: Emitter) -> Sequence[SSAValue] | None:
        test = op.operands[0].owner
        if not (isinstance(test, arith.CmpfOp | arith.CmpiOp) and is_tensor(test.lhs.type)):
            return None
        build = Build(emitter)
        mask = mapped(build, test.operands, lambda *x: test.clone(dict(zip(test.operands, x))))
        return [mapped(build, [mask, *op.operands[1:]], arith.SelectOp)]


attach(arith.SelectOp.name, _SelectByElement())
for _name in _FORMULAS:
    attach(_name, _Formula())
