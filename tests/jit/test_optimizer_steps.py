"""Optimizer ops inside a compiled function, and `minimize`."""

import numpy as np
import pytest
from support.gradients import assert_same_gradients, leaf, plain

import xdsl_pir as paddle
from xdsl_pir.ops.registry import all_ops
from xdsl_pir.ops.spec import REQUIRED

STEPS = [op.spec for op in all_ops().values() if "optimizer" in op.spec.traits and op.spec.inplace]


def state_for(spec):
    """The op's required inputs, other than the parameter and its gradient."""
    return {
        arg.name: paddle.full([1] if arg.name.endswith(("rate", "pow")) else [2], 0.5, "float64")
        for arg in spec.inputs
        if not arg.optional and arg.name not in ("param", "grad")
    }


def take_step(spec, tensors):
    args = [tensors.get(arg.name) for arg in spec.inputs]
    args += [0.25 if arg.default is REQUIRED else arg.default for arg in spec.attributes]
    getattr(paddle._C_ops, f"{spec.name}_")(*args)


@pytest.mark.parametrize("spec", STEPS, ids=lambda spec: spec.name)
def test_an_optimizer_op_writes_the_tensors_that_it_is_given(spec):
    def trained(compile_):
        outer, given, calls = leaf([1.0, 2.0]), leaf([-1.0, 0.5]), paddle.zeros([])
        states = state_for(spec), state_for(spec)

        @compile_
        def step(x, given):
            loss = ((x * outer + given) ** 2).sum()
            gradients = paddle.grad(loss, [given, outer], retain_graph=True)
            with paddle.no_grad():
                take_step(spec, {"param": given, "grad": gradients[0], **states[0]})
                calls.add_(paddle.ones([]))
                take_step(spec, {"param": outer, "grad": gradients[1], **states[1]})
            return loss, outer * 2

        seen = [step(paddle.to_tensor([0.3, 0.1], "float64"), given) for _ in range(3)]
        written = [outer, given, calls, *states[0].values(), *states[1].values()]
        return plain([*written, *(each for pair in seen for each in pair)])

    found = trained(lambda step: paddle.jit.to_static(step, full_graph=True, backend="numpy"))
    assert_same_gradients(found, trained(lambda step: step))


def test_a_gradient_op_in_a_compiled_function_is_part_of_its_forward():
    def slopes(x):
        (slope,) = paddle.grad(x.cumprod(0).sum(), x)
        return slope, (x * x).sum()

    spec = [paddle.static.InputSpec([None], "float64")]
    x = leaf([1.0, 2.0, 3.0])
    slope, loss = paddle.jit.to_static(slopes, spec, full_graph=True, backend="numpy")(x)
    assert (slope.tolist(), loss.item()) == ([9, 4, 2], 14)
    assert paddle.grad(loss, x)[0].tolist() == [2, 4, 6]


@pytest.mark.parametrize("calls_backward", [False, True])
@pytest.mark.parametrize("clears_to_zero", [False, True])
def test_minimize_takes_one_step_with_or_without_a_backward(calls_backward, clears_to_zero):
    w = leaf([1.0, 2.0])
    w.grad, rule = paddle.ones_like(w), paddle.optimizer.SGD(0.1, [w])
    for _ in range(2):
        rule.clear_grad(clears_to_zero)
        loss = (w * w).sum()
        if calls_backward:
            loss.backward()
        rule.minimize(loss)
    np.testing.assert_allclose(w.numpy(), [0.64, 1.28])


def test_minimize_in_a_compiled_function_takes_the_gradients_that_there_are():
    w = leaf([1.0, 2.0])
    rule = paddle.optimizer.SGD(0.1, [w])
    step = paddle.jit.to_static(lambda: rule.minimize((w * w).sum()), full_graph=True)
    step()
    w.grad = paddle.ones_like(w)
    with pytest.warns(UserWarning, match="gradients from an earlier backward"):
        step()
    np.testing.assert_allclose(w.numpy(), [0.7, 1.5])


def test_minimize_raises_if_it_can_train_nothing_but_not_for_a_gradient_of_zeros():
    w = leaf([1.0, 2.0])
    rule = paddle.optimizer.SGD(0.1, [w])
    with pytest.raises(paddle.PirError, match="no gradient of the loss reaches"):
        rule.minimize((w * w).sum().detach())
    parts = [(w * 0).sum(), (w * 0).mean()]
    for part in parts:
        part.backward()
    rule.minimize(parts[0] + parts[1])
    assert w.tolist() == [1, 2]


def test_minimize_says_so_if_the_backward_reached_none_of_its_parameters():
    rule, loss = paddle.optimizer.SGD(0.1, [leaf([1.0])]), leaf([2.0]).square()
    loss.backward()
    for minimize in (rule.minimize, lambda loss: paddle.amp.GradScaler().minimize(rule, loss)):
        with pytest.warns(UserWarning, match="nothing changes"):
            minimize(loss)


def test_the_minimize_of_a_scaler_needs_the_backward():
    w, scaler = leaf([1.0], "float32"), paddle.amp.GradScaler()
    rule, loss = paddle.optimizer.SGD(0.1, [w]), scaler.scale(w.square())
    with pytest.raises(paddle.PirError, match="call backward"):
        scaler.minimize(rule, loss)
    loss.backward()
    scaler.minimize(rule, loss)
    np.testing.assert_allclose(w.numpy(), [0.8])


def test_a_compiled_step_follows_the_optimizers_settings():
    def trained(wrap):
        weight = paddle.nn.Parameter(paddle.ones([2]))
        rule = paddle.optimizer.Momentum(0.1, parameters=[weight])
        step = wrap(lambda: rule.minimize(weight.square().sum())[0])
        for rule._momentum in (0.9, 0.9, 0.9, 0.1):
            step()
        return weight

    np.testing.assert_allclose(trained(paddle.jit.to_static), trained(lambda f: f), 1e-6)


def test_lbfgs_resumes_and_takes_a_compiled_closure(tmp_path):
    def trained(is_interrupted):
        weight = paddle.nn.Parameter(paddle.to_tensor([1.0, -2.0], "float64"))

        def closure():
            weight.clear_grad()
            (loss := (weight**4).sum() + weight.prod()).backward()
            return loss

        rule = paddle.optimizer.LBFGS(0.5, 3, parameters=[weight])
        rule.step(closure)
        if is_interrupted:
            paddle.save(rule.state_dict(), tmp_path / "state")
            rule = paddle.optimizer.LBFGS(0.5, 3, parameters=[weight])
            rule.set_state_dict(paddle.load(tmp_path / "state"))
            closure = paddle.jit.to_static(closure, full_graph=True)
        rule.step(closure)
        return weight

    np.testing.assert_allclose(trained(True), trained(False), 1e-9)
