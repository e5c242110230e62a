"""`backward()`, `.grad` and an optimizer's step inside a compiled function."""

import tracemalloc

import numpy as np
import pytest
from support.gradients import assert_compiles_alike, compiled, leaf

import xdsl_pir as paddle
from xdsl_pir import nn, optimizer
from xdsl_pir.optimizer import lr


def network():
    paddle.seed(0)
    with paddle.utils.unique_name.guard():
        return nn.Sequential(nn.Linear(3, 4), nn.Tanh(), nn.Linear(4, 1)).to(dtype="float64")


def batch(seed):
    return paddle.to_tensor(np.random.default_rng(seed).random((5, 3)))


def loss_of(net, x):
    return (net(x) - x.sum(1, keepdim=True)).square().mean()


def state_of(net, rule):
    state = rule.state_dict()
    kept = [state[name] for name in sorted(state) if isinstance(state[name], paddle.Tensor)]
    return [*net.parameters(), *(p.grad for p in net.parameters()), *kept]


RULES = {
    "sgd": lambda rate, p: optimizer.SGD(rate, p, 0.1, nn.ClipGradByValue(0.1)),
    "momentum": lambda rate, p: optimizer.Momentum(
        rate, 0.8, p, True, paddle.regularizer.L1Decay(0.1), nn.ClipGradByNorm(0.2)
    ),
    "adam": lambda rate, p: optimizer.Adam(
        rate, parameters=[{"params": p[:2], "learning_rate": 0.5}, {"params": p[2:]}], amsgrad=True
    ),
    "adamw": lambda rate, p: optimizer.AdamW(
        rate,
        parameters=p,
        grad_clip=nn.ClipGradByGlobalNorm(0.5),
        apply_decay_param_fun=lambda name: ".w_" in name,
    ),
    "adagrad": lambda rate, p: optimizer.Adagrad(rate, parameters=p),
    "rmsprop": lambda rate, p: optimizer.RMSProp(rate, momentum=0.5, centered=True, parameters=p),
    "lamb": lambda rate, p: optimizer.Lamb(rate, parameters=p),
    "adamax": lambda rate, p: optimizer.Adamax(rate, parameters=p),
    "adadelta": lambda rate, p: optimizer.Adadelta(rate, parameters=p),
    "nadam": lambda rate, p: optimizer.NAdam(rate, parameters=p),
    "radam": lambda rate, p: optimizer.RAdam(rate, parameters=p),
    "asgd": lambda rate, p: optimizer.ASGD(rate, 2, p),
    "rprop": lambda _, p: optimizer.Rprop(0.01, parameters=p),
}


def test_the_rules_here_are_all_that_there_are():
    kinds = {type(make(0.1, network().parameters())) for make in RULES.values()}
    found = (getattr(optimizer, name) for name in optimizer.__all__)
    rules = {k for k in found if isinstance(k, type) and issubclass(k, optimizer.Optimizer)}
    assert kinds == rules - {optimizer.Optimizer, optimizer.LBFGS}  # Its closure is what compiles.


@pytest.mark.parametrize("name", RULES)
def test_every_optimizer_with_a_schedule_and_a_checkpoint(name):
    def trained(wrap):
        net, schedule = network(), lr.ExponentialDecay(0.05, 0.8)
        rule = RULES[name](schedule, net.parameters())

        @wrap
        def step(x):
            loss = loss_of(net, x)
            loss.backward()
            rule.step()
            rule.clear_grad()
            return loss

        losses = []
        for seed in range(5):
            losses.append(step(batch(seed)))
            schedule.step()
            if seed == 1:
                state = rule.state_dict()
                saved = {k: v if isinstance(v, dict) else v.clone() for k, v in state.items()}
            if seed == 3:
                rule.set_state_dict(saved)
        return [*losses, *state_of(net, rule)]

    assert_compiles_alike(trained, "native" if name == "adamw" else "numpy")


def accumulates(net, rule, schedule, x):
    for half in (x[:2], x[2:]):
        loss_of(net, half).backward()
    norm = nn.utils.clip_grad_norm_(net.parameters(), 0.3, error_if_nonfinite=True)
    rule.step()
    return norm


def clears_first(net, rule, schedule, x):
    net.clear_gradients(set_to_zero=False)
    loss_of(net, x).backward()
    net[0].bias.grad = None
    net[0].weight.grad *= 2
    rule.step()
    return net[2].weight.grad


def minimizes(net, rule, schedule, x):
    rule.minimize(loss := loss_of(net, x))
    return loss


def minimizes_after_a_backward(net, rule, schedule, x):
    (loss := loss_of(net, x)).backward()
    rule.minimize(loss)
    rule.clear_grad()
    return loss


def steps_the_schedule(net, rule, schedule, x):
    minimizes(net, rule, schedule, x)
    schedule.step()


def steps_the_schedule_first(net, rule, schedule, x):
    schedule.step()
    minimizes(net, rule, schedule, x)


def reads_the_schedule(net, rule, schedule, x):
    steps_the_schedule(net, rule, schedule, x)
    return x * rule.get_lr()


def steps_twice(net, rule, schedule, x):
    for _ in range(2):
        minimizes_after_a_backward(net, rule, schedule, x)
    return net(x)


def steps_in_a_loop(net, rule, schedule, x):
    for row in range((x[:, 0] > -1).sum()):
        loss_of(net, x[row].unsqueeze(0)).backward()
        if row % 2 == 0:
            rule.step()
            rule.clear_grad()


def skips_a_step(net, rule, schedule, x):
    (loss := loss_of(net, x)).backward()
    if x[0, 0] > 0.4:
        rule.step()
    rule.clear_grad(set_to_zero=False)
    return loss


def perturbs_the_input(net, rule, schedule, x):
    x = x.detach()
    x.stop_gradient = False
    (hidden := net[0](x)).retain_grads()
    net[2](hidden.tanh()).sum().backward()
    rule.clear_grad()
    minimizes_after_a_backward(net, rule, schedule, x.detach() + 0.1 * x.grad.sign())
    return hidden.grad + x.grad.sum()


def perturbs_the_input_in_a_loop(net, rule, schedule, x):
    x = x.clone()
    for _ in range((x[:, 0] > -1).sum()):
        x.stop_gradient = False
        loss_of(net, x).backward()
        x = (x + 0.1 * x.grad.sign()).detach()
    return x


def penalises_the_gradient(net, rule, schedule, x):
    paddle.autograd.backward(loss_of(net, x), create_graph=True)
    penalty = net[0].weight.grad.square().sum()
    rule.clear_grad(set_to_zero=False)
    minimizes_after_a_backward(lambda x: net(x) + penalty, rule, schedule, x)


@pytest.mark.parametrize(
    "body",
    [
        *(accumulates, clears_first, minimizes, minimizes_after_a_backward, steps_twice),
        *(steps_the_schedule, steps_the_schedule_first, reads_the_schedule),
        *(steps_in_a_loop, skips_a_step, perturbs_the_input, penalises_the_gradient),
        perturbs_the_input_in_a_loop,
    ],
)
def test_a_step_leaves_all_as_eager_mode_does(body):
    def trained(wrap):
        net, schedule = network(), lr.StepDecay(0.05, 1, 0.5)
        rule = optimizer.Momentum(schedule, parameters=net.parameters())
        step = wrap(lambda x: body(net, rule, schedule, x))
        results = [step(batch(seed)) for seed in range(3)]
        return [*results, *state_of(net, rule), paddle.to_tensor(schedule.last_epoch)]

    assert_compiles_alike(trained)


@pytest.mark.parametrize("kind", ["outside", "inside", "plateau", "set"])
def test_a_new_rate_needs_no_new_program(kind):
    net, recorded = network(), set()
    schedule = lr.ReduceOnPlateau(0.1, patience=0) if kind == "plateau" else lr.NoamDecay(4, 2)
    rule = optimizer.Adam(0.1 if kind == "set" else schedule, parameters=net.parameters())

    def step(x):
        loss = minimizes_after_a_backward(net, rule, None, x)
        if kind in ("inside", "plateau"):
            schedule.step(*[loss][: kind == "plateau"])

    static = compiled(step)
    for seed in range(6):
        static(batch(seed))
        recorded.add(static._last)
        {"outside": schedule.step, "set": lambda: rule.set_lr(rule.get_lr() / 2)}.get(kind, int)()
    assert len(recorded) == 2  # The first call finds no gradients, and later ones find zeros.
    assert schedule.last_epoch == (0 if kind == "set" else 6)


def test_options_of_a_parameter_are_followed():
    def trained(wrap):
        net = network()
        rule = optimizer.SGD(0.1, net.parameters(), grad_clip=nn.ClipGradByValue(0.01))
        step, weight = wrap(lambda x: minimizes(net, rule, None, x)), net[0].weight
        step(batch(0))
        weight.need_clip = False
        step(batch(1))
        weight.optimize_attr["learning_rate"] = 3.0
        step(batch(2))
        weight.optimize_attr["learning_rate"], net[2].bias.stop_gradient = 0.5, True
        step(batch(3))
        return net.parameters()

    assert_compiles_alike(trained)


def test_master_weights_and_statistics():
    def trained(wrap):
        paddle.seed(0)
        norm, half = nn.BatchNorm1D(3), nn.Linear(3, 1).to(dtype="float16")
        rule = optimizer.Adam(0.01, parameters=half.parameters(), multi_precision=True)
        step = wrap(lambda x: rule.minimize(half(norm(x).astype("float16")).square().sum())[0])
        for seed in range(3):
            step(batch(seed).astype("float32"))
        return [norm._mean, *half.parameters(), *rule.state_dict()["master_weights"].values()]

    assert_compiles_alike(trained, tolerance=2e-3)


def test_the_grad_of_an_argument_adds_up():
    def gradients(wrap):
        x, step = leaf([1.0, 2.0]), wrap(lambda x: (x**3).sum().backward())
        seen = []
        for _ in range(3):
            step(x)
            seen.append(x.grad.clone())
        return seen

    assert_compiles_alike(gradients)


def test_a_weight_that_a_run_does_not_use_keeps_none():
    used, spare = leaf([1.0]), leaf([2.0])
    rule = optimizer.SGD(0.1, [used, spare], weight_decay=0.5)

    def step(x):
        (x * used * spare if x > 0 else x * used).sum().backward()
        rule.step()

    with pytest.warns(UserWarning, match="a gradient that is None"):
        compiled(step)(paddle.to_tensor([-1.0], "float64"))
    assert (spare.grad, spare.item(), used.item()) == (None, 2, pytest.approx(1.05))


def test_the_graph_of_the_loss_is_freed():
    w = leaf([1.0])

    def step(retain_graph):
        (loss := w.square().sum()).backward(retain_graph=retain_graph)
        return loss

    compiled(step)(True).backward()
    assert w.grad.item() == 4
    with pytest.raises(paddle.PirError, match="freed by an earlier backward"):
        compiled(step)(False).backward()


def test_a_backward_that_would_leave_the_function_is_refused():
    w = leaf([1.0])
    step = compiled(lambda x: (x * w).sum().backward())
    step(leaf([2.0]))
    for argument in (leaf([2.0]) * 2, leaf([2.0])):
        with pytest.raises(paddle.jit.CaptureError, match=r"steps.py:\d+: .* reaches a hook, or a"):
            step(argument)
        w.register_hook(lambda gradient: gradient * 2)


def test_a_step_copies_no_weights_and_an_alias_still_sees_it():
    w = leaf(np.ones(1 << 18))
    rule = optimizer.SGD(0.25, [w])
    step = compiled(lambda: rule.minimize(w.square().sum())[0], "native")
    for _ in range(4):
        step()
    tracemalloc.start()
    step()
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert most < w.numpy().nbytes / 4
    alias = w.detach()
    step()
    assert alias[0].item() == w[0].item() == 0.5**6


def test_a_step_overwrites_its_weights_unless_it_fails_or_they_are_shared():
    def trained(wrap):
        paddle.seed(0)
        table, layer = nn.Embedding(5, 600), nn.Linear(600, 70)
        weights = [*table.parameters(), *layer.parameters()]
        rule = optimizer.Momentum(0.1, parameters=weights)

        @wrap
        def step(words):
            layer(table(words)).tanh().mean().backward()
            rule.step()
            rule.clear_grad(set_to_zero=False)

        step(words := paddle.arange(700) % 5)
        places = [w._data.ctypes.data for w in weights]
        step(words)
        assert places == [w._data.ctypes.data for w in weights]
        with pytest.raises(Exception, match="5"):
            step(words + 1)
        view, earlier = layer.weight.detach(), (layer.weight * layer.weight).sum()
        step(words)
        with pytest.raises(RuntimeError, match="changed in place"):
            earlier.backward()
        return [w.numpy() for w in (*weights, view)]

    for got, want in zip(trained(lambda f: compiled(f, "native")), trained(lambda f: f)):
        np.testing.assert_allclose(got, want, atol=1e-6)
