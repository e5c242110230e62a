"""Einstein sums as transposes, sums and matrix products, from left to right."""

import re
from collections.abc import Collection

from ..errors import OpError
from ..generated import api as op
from ..value import Value
from .checks import same_dtype
from .sizes import product

Labels = list[str]
"""One for each axis: a letter, or for an axis under `...` its distance from the last such."""


def _parse(equation: str, ranks: list[int]) -> tuple[list[Labels], Labels]:
    left, arrow, right = equation.replace(" ", "").partition("->")
    terms = left.split(",")
    if not all(re.fullmatch(r"[a-zA-Z]*(\.\.\.)?[a-zA-Z]*", term) for term in (*terms, right)):
        raise OpError(f"the equation {equation!r} is malformed")
    if len(terms) != len(ranks):
        raise OpError(f"{equation!r} has {len(terms)} terms for {len(ranks)} tensors")

    def labels(term: str, unnamed: int) -> Labels:
        before, dots, after = term.partition("...")
        return [*before, *(map(str, reversed(range(unnamed))) if dots else ()), *after]

    unnamed = [rank - len(term.replace("...", "")) for term, rank in zip(terms, ranks)]
    inputs = list(map(labels, terms, unnamed))
    for term, found, rank in zip(terms, inputs, ranks):
        if len(found) != rank:
            raise OpError(f"the term {term!r} does not fit a tensor of rank {rank}")
    if not arrow:
        right = "..." + "".join(sorted(c for c in left if c.isalpha() and left.count(c) == 1))
    output = labels(right, max(unnamed))
    if len(set(output)) < len(output) or not set(output) <= set().union(*inputs):
        raise OpError(f"each result label in {equation!r} must be an input's, and occur once")
    return inputs, output


def _reduced(x: Value, labels: Labels, needed: Collection[str]) -> tuple[Value, Labels]:
    """Takes the diagonal where a label repeats, and sums over labels that nothing needs."""
    while repeated := next((label for label in labels if labels.count(label) > 1), None):
        first = labels.index(repeated)
        second = labels.index(repeated, first + 1)
        x = op.diagonal(x, 0, first, second)
        labels = [*(c for i, c in enumerate(labels) if i not in (first, second)), repeated]
    if axes := tuple(i for i, label in enumerate(labels) if label not in needed):
        x = op.sum(x, axes, x.dtype)
    return x, [label for label in labels if label in needed]


def _arranged(x: Value, labels: Labels, order: Labels) -> Value:
    return x if labels == order else op.transpose(x, tuple(map(labels.index, order)))


def _multiply(
    x: Value, left: Labels, y: Value, right: Labels, needed: Collection[str]
) -> tuple[Value, Labels]:
    # A label of size 1 on one side broadcasts, which a summed axis of a matrix product cannot.
    single = {c for c, size in zip(left, x.dims) if size == 1}
    single ^= {c for c, size in zip(right, y.dims) if size == 1}
    kept = single.union(needed)
    batch = [label for label in left if label in right and label in kept]
    inner = [label for label in left if label in right and label not in kept]
    rows = [label for label in left if label not in right]
    columns = [label for label in right if label not in left]

    def sizes(value: Value, labels: Labels, chosen: Labels) -> list[int | Value]:
        return [value.extent(labels.index(label)) for label in chosen]

    def matrices(value: Value, labels: Labels, first: Labels, second: Labels) -> Value:
        merged = (product(sizes(value, labels, group)) for group in (first, second))
        arranged = _arranged(value, labels, batch + first + second)
        return op.reshape(arranged, (*sizes(value, labels, batch), *merged))

    result = op.matmul(matrices(x, left, rows, inner), matrices(y, right, inner, columns))
    shape = (*result.extents()[:-2], *sizes(x, left, rows), *sizes(y, right, columns))
    return _reduced(op.reshape(result, shape), batch + rows + columns, needed)


def contract(equation: str, operands: list[Value]) -> Value:
    same_dtype(operands)
    inputs, output = _parse(equation, [x.ndim for x in operands])
    result, labels = _reduced(operands[0], inputs[0], set(output).union(*inputs[1:]))
    for index in range(1, len(operands)):
        needed = set(output).union(*inputs[index + 1 :])
        other = _reduced(operands[index], inputs[index], needed.union(labels))
        result, labels = _multiply(result, labels, *other, needed)
    return _arranged(result, labels, output)
