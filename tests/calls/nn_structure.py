"""`Layer` itself, containers, initializers, clipping and `nn.utils`."""

import functools

import numpy as np

from calls import calls, nn, normal, paddle

X = normal(2, 2, dtype="float32")
eager = functools.partial(calls, compiled=False, gradient=False)


def made(initializer, *shape):
    return paddle.create_parameter(list(shape), "float32", default_initializer=initializer)


def spread(initializer, *shape):
    """The mean and deviation of many draws."""
    draws = made(initializer, *shape).numpy()
    return float(draws.mean()) + 1, float(draws.std()) * 10


def filled(function, *args, **options):
    """A function of `nn.init` as an initializer."""
    return lambda weight, *_: function(weight, *args, **options)


def halving():
    return nn.Linear(2, 2, nn.initializer.Constant(0.5))


class Net(nn.Layer):
    def __init__(self):
        super().__init__()
        self.first = self.again = halving()
        self.rest = nn.Sequential(nn.BatchNorm(2), halving())
        self.register_buffer("saved", paddle.ones([1]))
        self.unsaved = paddle.zeros([1])

    def forward(self, x, factor=1):
        return self.first(x) * factor


def paths(named):
    return [path for path, _ in named]


def clipped(clip, x):
    weights = [made(None, 2, 2), made(None, 2)]
    return [gradient for _, gradient in clip(list(zip(weights, [x, x[0].clone()])))]


eager(
    lambda: [list(Net().state_dict()), list(Net().to_static_state_dict(None, True, "net."))],
    lambda: [(k, v.stop_gradient) for k, v in halving().state_dict(prefix="a.").items()],
    lambda: [paths(Net().named_parameters(remove_duplicate=False)), paths(Net().named_buffers())],
    lambda: [
        paths(Net().named_sublayers("a", remove_duplicate=False)),
        paths(Net().named_modules()),
    ],
    lambda: [len(list(Net().modules())), len(Net().parameters(recurse=False))],
    lambda: [Net().get_parameter("rest.1.weight"), Net().get_buffer("saved")],
    lambda: [each.dtype for each in Net().double().float(nn.BatchNorm).parameters()],
    lambda: [each.trainable for each in Net().requires_grad_(False).cpu().parameters()],
    lambda: [repr(nn.Sequential(halving())), nn.Layer()._helper.get_default_dtype()],
    lambda: made(nn.initializer.Constant(2.0), 2),
    lambda: made(nn.initializer.Assign([[1, 2], [3, 4]]), 2, 2),
    lambda: made(nn.initializer.Dirac(2), 4, 3, 2),
    lambda: made(nn.initializer.Bilinear(), 1, 1, 3, 3)[..., 0],
    lambda: (weight := made(nn.initializer.Orthogonal(2.0), 2, 3)) @ weight.T,
    lambda: [nn.initializer.calculate_gain("tanh"), nn.initializer.calculate_gain("leaky_relu", 2)],
    lambda: made(filled(nn.init.constant_, 2.0), 2),
    lambda: [made(filled(nn.init.ones_), 2), made(filled(nn.init.zeros_), 2)],
    lambda: made(filled(nn.init.eye_), 2, 3),
    lambda: made(filled(nn.init.dirac_, 2), 4, 3, 2),
    lambda: (weight := made(filled(nn.init.orthogonal_, 2), 2, 3)) @ weight.T,
    lambda: [
        nn.init.calculate_gain("selu"),
        nn.init._calculate_fan_in_and_fan_out(made(None, 2, 3)),
    ],
    lambda: made(nn.initializer.ConstantInitializer(2.0, True), 2),
    lambda: made(nn.initializer.NumpyArrayInitializer(np.float32([1, 2])), 2),
    lambda: list(nn.TransformerEncoderLayer(2, 1, 2)._config),
    lambda x: clipped(nn.ClipGradByValue(0.5), x),
    lambda x: clipped(nn.ClipGradByNorm(0.5), x),
    lambda x: clipped(nn.ClipGradByGlobalNorm(0.5), x),
    lambda x: [(weight := nn.Parameter(x)), weight.trainable, weight.optimize_attr],
)

eager(
    lambda: spread(nn.initializer.Uniform(0, 2), 200, 100),
    lambda: spread(nn.initializer.Normal(1, 0.5), 200, 100),
    lambda: spread(nn.initializer.TruncatedNormal(1, 1, 0.5, 3), 200, 100),
    lambda: spread(nn.initializer.XavierNormal(gain=2), 200, 100),
    lambda: spread(nn.initializer.XavierUniform(fan_in=3), 50, 40, 3, 3),
    lambda: spread(nn.initializer.KaimingNormal(), 200, 100),
    lambda: spread(nn.initializer.KaimingUniform(None, 1, "leaky_relu", "fan_out"), 20, 40, 25),
    lambda: spread(lambda weight, *_: nn.init.kaiming_uniform_(weight, 2), 200, 100),
    lambda: spread(filled(nn.init.kaiming_normal_, 1, "fan_out"), 200, 100),
    lambda: spread(filled(nn.init.uniform_), 200, 100),
    lambda: spread(filled(nn.init.normal_, 1, 0.5), 200, 100),
    lambda: spread(filled(nn.init.trunc_normal_, 1, 1, 0.5, 3), 200, 100),
    lambda: spread(filled(nn.init.xavier_uniform_, 2), 200, 100),
    lambda: spread(filled(nn.init.xavier_normal_, 2, 3), 200, 100),
    lambda: spread(nn.initializer.UniformInitializer(0, 2), 200, 100),
    lambda: spread(nn.initializer.NormalInitializer(loc=1, scale=0.5), 200, 100),
    lambda: spread(nn.initializer.TruncatedNormalInitializer(1, 1, 0, 0.5, 3), 200, 100),
    lambda: spread(nn.initializer.XavierInitializer(False, 3, gain=2), 200, 100),
    lambda: spread(nn.initializer.MSRAInitializer(True, 5), 200, 100),
    tolerance=0.03,
)


@eager
def hooks(x):
    net, seen = Net(), []
    net.register_forward_pre_hook(lambda _, inputs: inputs[0] + 1)
    net.register_forward_pre_hook(
        lambda _, inputs, kwargs: ((inputs[0] * 2,), {"factor": 3}), prepend=True, with_kwargs=True
    )
    handle = net.register_forward_hook(lambda _, __, kw, y: y + kw["factor"], with_kwargs=True)
    net.register_forward_post_hook(lambda _, __, y: seen.append(y is None), always_call=True)
    results = [net(x), handle.remove() and None, net(x)]
    try:
        net(x[:, :1])
    except ValueError:
        seen.append("raised")
    net.first.register_state_dict_hook(lambda found: found.update(extra=x))
    return results, seen, list(net.state_dict())


@eager
def loading(x):
    net = Net()
    given = {"first.weight": x.numpy(), "saved": x, "other": x}
    keys = net.load_state_dict(given, strict=False)
    net.set_sublayer("rest.0", nn.Tanh(), strict=True)
    net.add_module("last", nn.ReLU())
    return keys.missing_keys, keys.unexpected_keys, net(x), paths(net.named_sublayers())


@eager
def containers(x):
    listed = nn.LayerList([nn.Tanh(), nn.ReLU()])
    listed += [nn.Sigmoid()]
    listed.insert(0, nn.ELU())
    keyed = nn.LayerDict({"a": listed.pop(1), "b": halving()})
    keyed.update([("c", keyed.pop("a"))])
    weights = nn.ParameterList([nn.Parameter(x.clone())])
    named = nn.ParameterDict({"w": nn.Parameter(x)})
    weights[0] = x * 2
    named["v"] = nn.Parameter(x[0])
    kinds = [type(layer).__name__ for layer in listed + listed[1:]]
    return kinds, list(keyed), "b" in keyed, weights.state_dict(), named.state_dict()


@eager
def global_and_lazy_initializers():
    nn.initializer.set_global_initializer(nn.initializer.Constant(3), nn.initializer.Constant(4))
    with paddle.LazyGuard():
        lazy = halving()
    plain = nn.LayerNorm(1)
    nn.initializer.set_global_initializer(None)
    before = lazy.weight._is_initialized()
    for weight in lazy.parameters():
        weight.initialize()
    return before, lazy.weight._is_initialized(), lazy.parameters(), plain.parameters()


@eager
def over_all_parameters(x):
    layer = halving()
    nn.utils.vector_to_parameters(
        paddle.to_tensor(np.arange(7, dtype="float32")), layer.parameters()
    )
    layer(x).square().sum().backward()
    norm = nn.utils.clip_grad_norm_(layer.parameters(), 2.0, 1)
    nn.utils.clip_grad_value_(layer.parameters(), 0.25)
    gradients = [weight.grad.clone() for weight in layer.parameters()]
    layer.zero_grad()
    return norm, gradients, layer.weight.grad, nn.utils.parameters_to_vector(layer.parameters())


@eager
def batch_norms_made_synchronous():
    net = nn.Sequential(nn.Sequential(nn.BatchNorm1D(2)), nn.BatchNorm(2), nn.BatchNorm2D(2, 0.5))
    before = [weight.name for weight in net.parameters()]
    net = nn.SyncBatchNorm.convert_sync_batchnorm(net)
    kinds = [type(layer).__name__ for layer in net.sublayers()]
    return kinds, [weight.name for weight in net.parameters()] == before, net[2]._momentum
