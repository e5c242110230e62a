"""Making tensors, their members, dtypes, and what holds for a whole process."""

import io

import numpy as np

from calls import F, calls, nn, normal, paddle, uniform

X, Y, U = normal(2, 3), normal(3), uniform(2, 3)
F32 = uniform(2, 3, dtype="float32")
LINE, IMAGE, VOLUME = normal(1, 2, 4), normal(1, 2, 3, 3), normal(1, 1, 2, 2, 3)

calls(
    lambda x: paddle.assign(x),
    lambda x: paddle.clone(x),
    lambda x: paddle.tril(x, 1),
    lambda x: paddle.triu(x),
    lambda y: paddle.diag(y, 1, 9),
    lambda x: paddle.diag(x, 1),
    lambda x: paddle.diagflat(x[:, :1], -1),
    lambda y: paddle.meshgrid(y, y[:2]),
    lambda y: paddle.meshgrid([y, y[:2]], indexing="xy"),
    lambda line: paddle.conv1d(line, line[..., :2]),
    lambda image: paddle.conv2d(image, image[..., 1:, 1:]),
    lambda volume: paddle.conv3d(volume, volume[..., 1:]),
    lambda line: paddle.adaptive_avg_pool1d(line, 2),
    lambda x: paddle.layer_norm(x, 3),
)
calls(
    lambda x: paddle.diag_embed(x, 1),
    lambda image: paddle.group_norm(image, 2),
    gradient="ours",
)
calls(lambda x: (x.astype("float32"), x.cpu(), x.contiguous(), x.detach() * x), smooth=False)
calls(
    lambda: (paddle.to_tensor([1, 2]), paddle.to_tensor(1.5), paddle.to_tensor([1j])),
    lambda: paddle.tensor([1, 2], dtype=paddle.float64),
    lambda: paddle.as_tensor([[True]], device="cpu"),
    lambda: paddle.asarray([1.0, 2.0]),
    lambda: (paddle.zeros(2, 3), paddle.ones([2], "int32"), paddle.ones(size=[1], device="cpu")),
    lambda: (paddle.full([2], 3), paddle.full([1], True), paddle.full([], 2.5, "float64")),
    lambda x: (paddle.zeros_like(x), paddle.ones_like(x, "int8"), paddle.full_like(x, 4)),
    lambda x: (x.new_zeros([2]), x.new_ones(1, 2), x.new_full([2], 7, dtype="int32")),
    lambda x: (paddle.empty([2, 0]), paddle.empty_like(x[:0]), x.new_empty([0, 3])),
    lambda: (paddle.arange(3), paddle.arange(1, 2, 0.25), paddle.arange(4, 0, -2, "float64")),
    lambda: (paddle.range(3), paddle.range(1, 2, 0.25, "float64")),
    lambda: (paddle.linspace(0, 1, 3), paddle.linspace(start=1, end=0, steps=2, dtype="float64")),
    lambda: paddle.logspace(0, 2, 3, 2.0),
    lambda: (paddle.eye(2), paddle.eye(n=2, m=3, dtype="int32")),
    lambda: (paddle.tril_indices(3, 2), paddle.triu_indices(2, 3, 1), paddle.triu_indices(2)),
    lambda x: (x.clone().fill_(2), x.clone().zero_()),
    lambda x: (x.float(), x.double(), x.half(), x.bfloat16(), x.bool(), x.int(), x.long()),
    lambda u: (u.float16(), u.float32(), u.float64(), u.char(), u.byte(), u.uint8(), u.int8()),
    lambda x: (x.int16(), x.int32(), x.int64(), x.cfloat(), x.cdouble(), x.complex64()),
    lambda x, f32: (x.short(), x.complex128(), x.type_as(f32)),
    lambda x: (x.shape, x.ndim, x.dim(), x.ndimension(), x.size, x.dtype, x.element_size()),
    lambda x: (x.stop_gradient, x.requires_grad, x.itemsize, x[:, paddle.newaxis]),
    gradient=False,
)
calls(
    lambda: paddle.rand([2, 3]),
    lambda: (paddle.randn(2, 3), paddle.randn([2], "complex64"), paddle.standard_normal([1])),
    lambda: (paddle.uniform([2], "float64", -2, 2), paddle.normal(1.0, 2.0, [2])),
    lambda x, u: (paddle.normal(x, u), paddle.log_normal(shape=[2])),
    lambda x: (paddle.rand_like(x), paddle.randn_like(x, "float32"), paddle.randint_like(x, 5)),
    lambda: (paddle.randint(0, 5, [2]), paddle.randperm(4, "int32")),
    lambda u: paddle.bernoulli(u),
    lambda u: paddle.multinomial(u, 2),
    lambda u: paddle.poisson(u),
    lambda u: paddle.standard_gamma(u),
    lambda u: paddle.binomial(paddle.full([2, 3], 9), u),
    lambda u: (u.uniform_(), u.normal_(), u.log_normal_(), u.exponential_(), u.random_(5)),
    lambda u: (u.cauchy_(), u.geometric_(0.3), u.bernoulli_(0.2)),
    lambda u: (paddle.normal_(u), paddle.log_normal_(u), paddle.cauchy_(u), paddle.bernoulli_(u)),
    lambda u: paddle.geometric_(u, 0.3),
    gradient=False,
    random=True,
)
calls(
    lambda: (paddle.FloatTensor([1, 2]), paddle.DoubleTensor([1]), paddle.HalfTensor([1])),
    lambda: (paddle.LongTensor([1]), paddle.IntTensor([1]), paddle.ShortTensor([1])),
    lambda: (paddle.ByteTensor([1]), paddle.CharTensor([1]), paddle.BoolTensor([0, 1])),
    lambda: (paddle.BFloat16Tensor([1.5]), paddle.FloatTensor(2, 3).shape, paddle.IntTensor()),
    lambda: (paddle.Tensor(np.ones(2)), paddle.Tensor(2, 3).shape, paddle.from_numpy(np.eye(2))),
    lambda: (paddle.bool, paddle.uint8, paddle.int8, paddle.int16, paddle.int32, paddle.int64),
    lambda: (paddle.float16, paddle.bfloat16, paddle.float32, paddle.float64, paddle.complex64),
    lambda: (paddle.complex128, paddle.half, paddle.float, paddle.double, paddle.long),
    lambda: (paddle.cfloat, paddle.cdouble, paddle.uint32, paddle.uint64),
    lambda: (paddle.float8_e4m3fn, paddle.float8_e5m2, isinstance(paddle.uint16, paddle.dtype)),
    lambda: (paddle.e, paddle.pi, paddle.inf, paddle.nan),
    lambda: [getattr(paddle.finfo("float32"), key) for key in ("eps", "max", "tiny", "bits")],
    lambda: (paddle.finfo(paddle.bfloat16).min, paddle.iinfo(paddle.int8).min),
    lambda x: (paddle.Size([2, 3]).numel(), isinstance(x.shape, paddle.Size), x.shape == (2, 3)),
    lambda x: (x.shape.numel(), x.shape[1:].numel(), x.shape + (1,), (1,) + x.shape),  # noqa: RUF005
    lambda x: (x.size(), x.size(-1), x.size + 1),
    lambda x: (x.numpy(), x.tolist(), paddle.tolist(x), x[0, 0].item(), x.item(1, 2)),
    lambda x: (x.to("float32"), x.to("cpu", paddle.int32), x.to(dtype="float16", copy=True)),
    lambda x: (str(x.place), str(x.device), x.device.type, x.get_device(), x.is_cuda),
    lambda x: (x.stride(), x.stride(-1), x.strides, x.get_strides(), x.is_contiguous()),
    lambda x: (x.is_dense(), x.is_sparse(), x.is_sparse_coo(), x.is_sparse_csr(), x.is_dist()),
    lambda x: (x.is_selected_rows(), x.is_same_shape(x), str(x.layout), x.persistable),
    lambda x: (x.data_ptr() == x.detach().data_ptr(), x.data, x.is_leaf, x.inplace_version),
    lambda x: (x.apply(lambda each: each + 1), x.apply_(lambda each: each * 2), x),
    lambda x, u: (x.clone().copy_(u), np.array(x.value().get_tensor())),
    lambda x: (paddle.from_dlpack(paddle.to_dlpack(x.bfloat16())), paddle.from_dlpack(np.ones(2))),
    lambda x: (paddle.compat.equal(x, x), paddle.compat.equal(x, x[0])),
    lambda: paddle.check_shape([1, 2], "an op"),
    lambda: list(paddle.batch(lambda: iter(range(5)), 2)()),
    lambda: (paddle.in_dynamic_mode(), str(paddle.CPUPlace()), paddle.disable_signal_handler()),
    gradient=False,
    compiled=False,
)
story = calls(gradient=False, compiled=False)


@story
def gradients_of_a_leaf(x):
    x.requires_grad_()
    y = x * x
    y.register_hook(lambda gradient: gradient * 2)
    y.retain_grads()
    y.sum().backward()
    found = [x.grad.clone(), x.gradient(), y.grad, x.grad_fn is None, y.grad_fn is None]
    x.clear_gradient()
    found.append(x.grad.clone())
    x.clear_grad()
    return found, y.detach_().stop_gradient


@story
def grad_modes(x):
    x.stop_gradient = False
    with paddle.no_grad():
        found = [paddle.is_grad_enabled(), (x * 2).stop_gradient]
        with paddle.enable_grad():
            found.append(paddle.grad(x * x, x))
    with paddle.set_grad_enabled(False):
        return found, paddle.is_grad_enabled()


@story
def setting_values(x, u):
    x.set_value(u)
    x.name = "mine"
    u.get_tensor().set(np.eye(2), paddle.CPUPlace())
    empty = paddle.Tensor.create_tensor("float64")
    return x, x.name, u, paddle.assign(x, empty)


@story
def parameters():
    attr = paddle.ParamAttr("w", nn.initializer.Constant(2), learning_rate=0.5, trainable=False)
    weight = paddle.create_parameter([2], "float32", attr=attr)
    bias = paddle.Tensor.create_parameter([1], "float64", is_bias=True)
    return weight, weight.name, weight.stop_gradient, weight.optimize_attr, bias


@story
def sparse_members(x):
    coo, csr = F.relu(x).to_sparse_coo(2), F.relu(x).to_sparse_csr()
    parts = coo.coalesce().indices(), coo.values(), csr.crows(), csr.cols(), csr.to_dense()
    return parts, coo.nnz(), coo.sparse_dim(), coo.dense_dim(), coo.coalesce().is_coalesced()


@story
def the_random_state():
    paddle.manual_seed(1)
    state, first = paddle.get_rng_state(), paddle.rand([2])
    paddle.set_rng_state(state)
    second = paddle.rand([2])
    paddle.seed(1)
    return first == second, first == paddle.rand([2])


@story
def process_settings(x):
    paddle.set_default_dtype("float64")
    made = paddle.ones([1]), paddle.get_default_dtype()
    paddle.set_default_dtype("float32")
    paddle.set_flags({"FLAGS_check_nan_inf": False})
    paddle.set_printoptions(precision=8)
    paddle.enable_static()
    is_eager = paddle.in_dynamic_mode()
    paddle.disable_static()
    return made, is_eager, paddle.get_flags("FLAGS_check_nan_inf")


@story
def saving_and_loading(x):
    stream = io.BytesIO()
    paddle.save({"x": x}, stream)
    stream.seek(0)
    return paddle.load(stream)


@story
def a_layers_input_by_pytorchs_keyword(image):
    conv = nn.Conv2D(2, 1, 3, weight_attr=nn.initializer.Constant(1.0), dtype="float64")
    return conv(input=image)


@story
def counting_a_network():
    net = nn.Sequential(
        *(nn.Conv2D(2, 4, 3, groups=2), nn.BatchNorm2D(4), nn.ReLU(), nn.AvgPool2D(2)),
        *(nn.LeakyReLU(), nn.AdaptiveAvgPool2D(1), nn.Flatten(), nn.Linear(4, 3)),
    )
    return paddle.summary(net, (1, 2, 6, 6)), paddle.flops(net, [1, 2, 6, 6])
