"""Threads that share weights add up all their gradients."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support.gradients import leaf

import xdsl_pir as paddle
from xdsl_pir.autograd import PyLayer

THREADS, STEPS = 4, 40


@pytest.fixture(autouse=True)
def frequent_switches():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(interval)


def in_threads(work):
    start = threading.Barrier(THREADS)

    def run(thread):
        start.wait()
        for step in range(STEPS):
            work(thread, step)

    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(run, range(THREADS)))


def test_leaves_that_threads_meet_at_once_get_every_gradient_and_hook():
    weights, seen = [leaf(np.ones(20_000)) for _ in range(STEPS)], []

    def work(thread, step):
        weights[step].register_hook(lambda _: seen.append((thread, step)))
        (weights[step] * 2).sum().backward()

    in_threads(work)
    assert all((each.grad.numpy() == 2 * THREADS).all() for each in weights)
    assert len(set(seen)) == THREADS * STEPS


def test_threads_may_pass_through_one_retained_graph():
    class Square(PyLayer):
        @staticmethod
        def forward(ctx, x):
            ctx.save_for_backward(x)
            return x * x

        @staticmethod
        def backward(ctx, dy):
            return dy * 2 * ctx.saved_tensor()[0]

    w = leaf(np.full(20_000, 3.0))
    shared = Square.apply(w)
    shared.retain_grads()
    in_threads(lambda thread, step: shared.sum().backward(retain_graph=True))
    assert (shared.grad.numpy() == THREADS * STEPS).all()
    assert (w.grad.numpy() == 6 * THREADS * STEPS).all()


def test_threads_may_seed_different_results_of_one_compiled_function():
    w = leaf(np.ones(2_000))
    static = paddle.jit.to_static(lambda w: ((w * 2).sum(), (w * 3).sum().astype("float32")[None]))
    in_threads(lambda thread, step: (static(w)[thread % 2] * (thread + 1)).backward())
    assert (w.grad.numpy() == STEPS * (2 * 1 + 3 * 2 + 2 * 3 + 3 * 4)).all()
