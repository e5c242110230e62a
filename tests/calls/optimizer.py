"""Optimizers and schedules. `jit/test_whole_steps.py` compiles their steps."""

import functools

from calls import calls, nn, normal, paddle

X = normal(3)
L2Decay = paddle.regularizer.L2Decay
eager = functools.partial(calls, compiled=False, gradient=False, tolerance=2e-5)


def weights_like(x, dtype="float64"):
    return [nn.Parameter(x.astype(dtype) * 1), nn.Parameter(x[:1].astype(dtype) + 1)]


def loss_of(weights, step=0):
    """Rosenbrock's valley, with a tilt that changes from step to step."""
    w = paddle.concat(weights)
    return ((w[1:] - w[:-1] ** 2) ** 2 * 10 + (1 - w[:-1]) ** 2).sum() + w.sum() * (step % 3)


def trained(kind, x, *args, steps=4, groups=None, changes=None, **options):
    """The weights after some steps, and the first one's state, by its keys."""
    weights = weights_like(x)
    given = [{"params": [w], **group} for w, group in zip(weights, groups)] if groups else weights
    rule = kind(*args, parameters=given, **options)
    for step in range(steps):
        (loss_of(weights, step) / 100).backward()
        rule.step()
        rule.clear_grad()
        for name, value in (changes or {}).items():
            setattr(rule, name, value)
    prefix = f"{weights[0].name}_"
    state = {k[len(prefix) :]: v for k, v in rule.state_dict().items() if k.startswith(prefix)}
    state.pop("momentum_fade_0", None)  # Ours alone.
    return weights, sorted(state.items())


def rates(schedule, count=9):
    return [(schedule(), schedule.step())[0] for _ in range(count)], schedule.state_dict()


def searched(x, dtype="float64", calls=2, **options):
    weights = weights_like(x, dtype)
    rule = paddle.optimizer.LBFGS(parameters=weights, **options)

    def closure():
        rule.clear_grad()
        (loss := loss_of(weights)).backward()
        return loss

    losses, state = [rule.step(closure) for _ in range(calls)], rule.state_dict()["state"]
    return losses, weights, state["n_iter"], state["func_evals"], len(state["old_sk"])


eager(
    lambda x: trained(paddle.optimizer.SGD, x, 0.1, weight_decay=paddle.regularizer.L1Decay(0.5)),
    lambda x: trained(
        paddle.optimizer.SGD, x, 0.1, changes={"_grad_clip": nn.ClipGradByValue(0.1)}
    ),
    lambda x: trained(paddle.optimizer.Momentum, x, 0.1, use_nesterov=True, weight_decay=0.5),
    lambda x: trained(paddle.optimizer.Momentum, x, 0.1, changes={"_momentum": 0.5}),
    lambda x: trained(paddle.optimizer.Adam, x, 0.1, 0.5, 0.75, amsgrad=True),
    lambda x: trained(paddle.optimizer.Adam, x, 0.1, changes={"_beta1": 0.5, "_epsilon": 0.25}),
    lambda x: trained(paddle.optimizer.Adam, x, 0.1, paddle.to_tensor([0.9]), 0.75),
    lambda x: trained(
        paddle.optimizer.Adam, x, 0.1, groups=[{"learning_rate": 0.5}, {"beta1": 0.5}]
    ),
    lambda x: trained(paddle.optimizer.AdamW, x, 0.1, changes={"_weight_decay": 0.5}),
    lambda x: trained(paddle.optimizer.Adagrad, x, 0.1, initial_accumulator_value=0.5),
    lambda x: trained(paddle.optimizer.RMSProp, x, 0.1, momentum=0.5, centered=True),
    lambda x: trained(paddle.optimizer.Lamb, x, 0.1, 0.5),
    lambda x: trained(paddle.optimizer.Lamb, x, exclude_from_weight_decay_fn=lambda w: w.size > 1),
    lambda x: trained(paddle.optimizer.Adamax, x, 0.1, weight_decay=0.5),
    lambda x: trained(paddle.optimizer.Adadelta, x, 1.0, 0.01, 0.5),
    lambda x: trained(paddle.optimizer.NAdam, x, 0.1, 0.75, 0.875, momentum_decay=0.5),
    lambda x: trained(paddle.optimizer.RAdam, x, 0.1, 0.75, 0.875, steps=9),
    lambda x: trained(paddle.optimizer.ASGD, x, 0.1, 3, steps=5),
    lambda x: trained(paddle.optimizer.Rprop, x, 0.25, (0.125, 0.3), steps=8),
    lambda x: searched(x, learning_rate=0.25, max_iter=4, history_size=3),
    lambda x: searched(x, line_search_fn="strong_wolfe", max_iter=12),
    lambda x: searched(x * 3, line_search_fn="strong_wolfe", learning_rate=30.0, max_iter=6),
    lambda x: searched(x, line_search_fn="strong_wolfe", learning_rate=0.001, max_eval=9),
    lambda x: searched(x, "float32", 1, line_search_fn="strong_wolfe", max_iter=4),
    lambda x: searched(x, line_search_fn="strong_wolfe", max_iter=99, tolerance_grad=0.001),
)

eager(
    lambda: rates(paddle.optimizer.lr.StepDecay(1.0, 2, 0.5, last_epoch=2)),
    lambda: rates(paddle.optimizer.lr.MultiStepDecay(1.0, [2, 5])),
    lambda: rates(paddle.optimizer.lr.PiecewiseDecay([2, 5], [3.0, 2.0, 1.0])),
    lambda: rates(paddle.optimizer.lr.ExponentialDecay(1.0, 0.5)),
    lambda: rates(paddle.optimizer.lr.NaturalExpDecay(1.0, 0.5)),
    lambda: rates(paddle.optimizer.lr.InverseTimeDecay(1.0, 0.5)),
    lambda: rates(paddle.optimizer.lr.LambdaDecay(1.0, lambda epoch: epoch + 1)),
    lambda: rates(paddle.optimizer.lr.MultiplicativeDecay(1.0, lambda epoch: 1 / epoch)),
    lambda: rates(paddle.optimizer.lr.CosineAnnealingDecay(1.0, 5, 0.1)),
    lambda: rates(paddle.optimizer.lr.CosineAnnealingWarmRestarts(1.0, 2, 2, 0.1)),
    lambda: rates(paddle.optimizer.lr.CosineAnnealingWarmRestarts(1.0, 3)),
    lambda: rates(paddle.optimizer.lr.PolynomialDecay(1.0, 3, 0.1, 2.0, True)),
    lambda: rates(paddle.optimizer.lr.NoamDecay(4, 3)),
    lambda: rates(paddle.optimizer.lr.LinearLR(1.0, 5, 0.25, 0.75)),
    lambda: rates(paddle.optimizer.lr.LinearWarmup(paddle.optimizer.lr.NoamDecay(4, 3), 2, 0, 1)),
    lambda: rates(paddle.optimizer.lr.OneCycleLR(1.0, 9)),
    lambda: rates(paddle.optimizer.lr.OneCycleLR(1.0, 9, 4, 0.1, 0.4, "linear", True)),
    lambda: rates(paddle.optimizer.lr.CyclicLR(0.5, 1.0, 1, 2, "triangular2")),
    lambda: rates(paddle.optimizer.lr.CyclicLR(0.5, 1.0, 2, mode="exp_range", exp_gamma=0.5)),
    lambda: rates(paddle.optimizer.lr.CyclicLR(0.5, 1.0, 2, scale_fn=lambda cycle: cycle)),
)


@eager
def a_quadratic_in_few_steps(x):
    weight = nn.Parameter(x * 1)
    rule = paddle.optimizer.LBFGS(parameters=[weight])

    def closure():
        rule.clear_grad()
        (loss := (weight - 1).square().sum()).backward()
        return loss

    return rule.step(closure), weight, sorted(set(rule.state_dict()["state"]) - {"al"})


@eager
def on_a_plateau():
    schedule = paddle.optimizer.lr.ReduceOnPlateau(1.0, "MIN", 0.5, 1, cooldown=1)
    found = [(schedule.step(loss), schedule())[1] for loss in (3.0, 2.0, *[2.0] * 6)]
    return found, schedule.state_dict()


@eager
def own_schedule_and_optimizer(x):
    class Halving(paddle.optimizer.lr.LRScheduler):
        def step(self, epoch=None):
            self.count = getattr(self, "count", 0) + 1
            self.last_lr /= 2

        def state_keys(self):
            self.keys = ["count", "last_lr"]

    class Signs(paddle.optimizer.Optimizer):
        def _create_accumulators(self, block, parameters):
            for parameter in parameters:
                self._add_accumulator("votes", parameter, fill_value=0.5)

        def _append_optimize_op(self, block, pair):
            votes = self._get_accumulator("votes", pair[0]).add_(pair[1].sign())
            pair[0].subtract_(votes * self._create_param_lr(pair).astype(votes.dtype))

    return trained(Signs, x, Halving(0.5)), rates(Halving(), 2)


@eager
def in_two_halves(x):
    weights = weights_like(x)
    rule = paddle.optimizer.SGD(0.01, [{"params": weights, "weight_decay": 0.5}])
    (loss := loss_of(weights)).backward()
    pairs = rule.backward(loss, parameters=weights[:1])
    rule.zero_grad()
    return len(pairs), weights[0].grad, [len(group["params"]) for group in rule._param_groups]


@eager
def a_group_replaces_a_parameters_own_options():
    found, module = [], paddle.optimizer
    for kind in (module.SGD, module.Momentum, module.Adagrad, module.AdamW):
        for group in ({}, {"learning_rate": 0.5, "weight_decay": 0.25}):
            attr = paddle.ParamAttr(None, nn.initializer.Constant(1), 3.0, L2Decay(4.0))
            weight = paddle.create_parameter([1], "float32", attr=attr)
            rule = kind(0.1, parameters=[{"params": [weight], **group}])
            found.append(weight.optimize_attr["learning_rate"])
            for _ in range(2):
                (weight * 1).backward()
                rule.step()
                found.append(weight.item())
                rule._param_groups[0]["learning_rate"] = 9.0  # It is not read again.
                weight.optimize_attr["learning_rate"] = 2.0
    return found


@eager
def state_by_kind_and_name(x):
    weights = weights_like(x)
    rule = paddle.optimizer.Adam(0.1, parameters=weights)
    loss_of(weights).backward()
    rule.step()
    rule._accumulators["moment2"][weights[1].name] = paddle.ones([1], "float64")
    rule.step()
    moments = rule._accumulators["moment1"]
    return sorted(rule._accumulators), [moments[weight.name] for weight in weights], weights
