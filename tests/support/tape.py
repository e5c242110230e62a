"""A tiny eager autograd that shares nothing with the product: the reference for gradients."""

import itertools

import numpy as np

_clock = itertools.count()


class Var:
    def __init__(self, data, node=None):
        self.data, self.node = data, node


class Node:
    """`backward` takes a gradient or None for each output, and gives one for each input."""

    def __init__(self, inputs, results, backward):
        self.time, self.inputs, self.backward = next(_clock), inputs, backward
        self.outputs = [Var(data, self) for data in results]


def _op(data, inputs, backward):
    return Node(inputs, [data], lambda gradients: backward(gradients[0])).outputs[0]


def constant(number):
    return Var(np.full(3, float(number)))


def add(a, b):
    return _op(a.data + b.data, [a, b], lambda g: [g, g])


def multiply(a, b):
    return _op(a.data * b.data, [a, b], lambda g: [multiply(g, b), multiply(g, a)])


def subtract(a, b):
    return add(a, multiply(b, constant(-1)))


def sin(a):
    return _op(np.sin(a.data), [a], lambda g: [multiply(g, cos(a))])


def cos(a):
    return _op(np.cos(a.data), [a], lambda g: [subtract(constant(0), multiply(g, sin(a)))])


def tanh(a):
    y = _op(np.tanh(a.data), [a], lambda g: [multiply(g, subtract(constant(1), multiply(y, y)))])
    return y


def share_data(a):
    return Var(a.data)


def trap(a, spring):
    """`a + (sqrt(0 * a + k) - k)`, which is `a`. For k = 0 the rule of `sqrt` gives NaN."""

    def backward(gradient):
        spring()
        return [multiply(multiply(gradient, zero), constant(0))]

    zero = _op(np.zeros(3), [a], backward)
    return add(a, zero)


def gradients(seeds, sources):
    """`seeds` are (output, its gradient) pairs. A source that nothing reaches gets None."""
    totals, nodes, pending = {}, set(), [value for value, _ in seeds]

    def deposit(pairs):
        for value, gradient in pairs:
            if gradient is not None:
                totals[value] = add(totals[value], gradient) if value in totals else gradient

    while pending:
        if (node := pending.pop().node) is not None and node not in nodes:
            nodes.add(node)
            pending += node.inputs
    deposit(seeds)
    for node in sorted(nodes, key=lambda node: -node.time):
        arrived = [totals.get(output) for output in node.outputs]
        if any(gradient is not None for gradient in arrived):
            deposit(zip(node.inputs, node.backward(arrived)))
    return [totals.get(source) for source in sources]
