"""`paddle.static`, `paddle.static.nn` and the tensor arrays."""

import contextlib
import functools
import tempfile

import numpy as np

from calls import calls, integers, normal, paddle, uniform

X, Y = normal(2, 3, dtype="float32"), normal(2, 2, dtype="float32")
IMAGE, VOLUME = normal(2, 2, 3, 2, dtype="float32"), normal(1, 2, 2, 2, 2, dtype="float32")
OFFSET, MASK = uniform(2, 8, 2, 1, dtype="float32"), uniform(2, 4, 2, 1, dtype="float32")
SCORES, LABEL = uniform(8, 2, dtype="float32"), integers(8, 1, high=2)

rows = functools.partial(calls, compiled=False, gradient=False, tolerance=1e-4)


@contextlib.contextmanager
def building(old=False):
    """A new program in a new scope. Paddle runs its `old` functions only with PIR off."""
    is_paddle = paddle.__name__ == "paddle"
    paddle.enable_static()
    try:
        with (
            paddle.pir_utils.OldIrGuard() if old and is_paddle else contextlib.nullcontext(),
            paddle.utils.unique_name.guard(),
            paddle.static.scope_guard(paddle.static.Scope()),
            paddle.static.program_guard(main := paddle.static.Program(), paddle.static.Program()),
        ):
            yield main
    finally:
        paddle.disable_static()


def start():
    """Gives an executor, and the parameters known values."""
    (executor := paddle.static.Executor()).run(paddle.static.default_startup_program())
    for parameter in parameters():
        seed = np.random.default_rng(list(parameter.name.encode()))
        variable(parameter.name).set(np.float32(seed.uniform(0.2, 1, parameter.shape)), CPU)
    return executor


CPU = paddle.CPUPlace()


def parameters():
    found = paddle.static.default_main_program().global_block().all_parameters()
    return sorted(found, key=lambda parameter: parameter.name)


def variable(name):
    return paddle.static.global_scope().find_var(name).get_tensor()


def weights():
    return {parameter.name: np.array(variable(parameter.name)) for parameter in parameters()}


def run(function, *tensors, old=False):
    """The results of a program, and then its weights."""
    feed = {f"x{index}": tensor.numpy() for index, tensor in enumerate(tensors)}
    with building(old):
        results = function(*(paddle.static.data(n, x.shape, x.dtype.name) for n, x in feed.items()))
        return start().run(feed=feed, fetch_list=results), weights()


old = functools.partial(run, old=True)


def regression(optimizer=None):
    """Gives the input, the prediction and the loss."""
    x = paddle.static.data("x", [None, 3], "float32")
    y = paddle.static.nn.fc(x, 2, name="dense")
    loss = paddle.mean(paddle.square(y))
    if optimizer is not None:
        optimizer.minimize(loss)
    return x, y, loss


rows(
    lambda image: run(lambda x: paddle.static.nn.fc(x, 2, activation="tanh", name="a"), image),
    lambda image: run(lambda x: paddle.static.nn.fc(x, 2, 2, bias_attr=False, name="a"), image),
    lambda x, y: run(lambda *xs: paddle.static.nn.fc(xs, 1, name="a"), x, y),
    lambda label: old(lambda x: paddle.static.nn.embedding(x, [2, 2], padding_idx=0), label),
    lambda x, y: old(lambda x, y: paddle.static.nn.bilinear_tensor_product(x, y, 2), x, y),
    lambda image: old(lambda x: paddle.static.nn.conv2d(x, 2, 2, 2, 1, act="relu"), image),
    lambda image: old(lambda x: paddle.static.nn.conv2d(x, 2, 1, data_format="NHWC"), image),
    lambda volume: old(lambda x: paddle.static.nn.conv3d(x, 2, [1, 2, 2], groups=2), volume),
    lambda image: old(lambda x: paddle.static.nn.conv2d_transpose(x, 1, [4, 3]), image),
    lambda volume: old(lambda x: paddle.static.nn.conv3d_transpose(x, 1, None, 1, 0, 2), volume),
    lambda image: old(lambda x: paddle.static.nn.batch_norm(x, "relu"), image),
    lambda image: old(lambda x: paddle.static.nn.batch_norm(x, is_test=True), image),
    lambda image: old(lambda x: paddle.static.nn.group_norm(x, 1), image),
    lambda image: old(lambda x: paddle.static.nn.group_norm(x, 2, 0.1, "w", "b"), image),
    lambda image: old(lambda x: paddle.static.nn.instance_norm(x, 0.1, "w", "b"), image),
    lambda image: old(lambda x: paddle.static.nn.layer_norm(x, True, False, 2), image),
    lambda image: old(lambda x: paddle.static.nn.prelu(x, "channel"), image),
    lambda x: old(lambda x: paddle.static.nn.prelu(x, "element"), x),
    lambda image: run(lambda x: paddle.static.nn.spectral_norm(x, 1, 2), image),
    lambda x: run(lambda x: paddle.static.nn.cond(x.sum() > 0, x.exp, x.sin), x),
    lambda x: run(lambda x: paddle.static.nn.case([(x.max() > 9, x.exp)], x.sin), x),
    lambda x: run(lambda x: paddle.static.nn.switch_case(x.argmax() % 2, [x.exp, x.sin]), x),
    lambda x: run(lambda x: paddle.static.Print(x), x),
    lambda x: run(lambda x: x * paddle.static.create_parameter([3], "float32", "p"), x),
    lambda x: old(lambda x: x + paddle.static.create_global_var([3], 2, "float32", True), x),
    lambda scores, label: run(paddle.static.accuracy, scores, label),
    lambda scores, label: run(lambda *xs: paddle.static.auc(*xs, num_thresholds=5), scores, label),
    lambda: [str(place) for place in paddle.static.cpu_places(2)],
    lambda x: isinstance(x, paddle.static.Variable),
    lambda: paddle.static.InputSpec([None, 2]).batch(3).shape,
    lambda x: paddle.static.InputSpec.from_tensor(x).unbatch().shape,
)


@rows
def a_deformable_convolution(image, offset, mask):
    return old(lambda *xs: paddle.static.nn.deform_conv2d(*xs, 1, 2), image, offset, mask)


@rows
def arrays_in_a_loop(x):
    def squares(x):
        def body(i, array):
            last = paddle.tensor.array_read(array, i)
            return i + 1, paddle.tensor.array_write(last * last, i + 1, array)

        first = paddle.zeros([1], "int64"), paddle.tensor.create_array("float32", [x])
        i, array = paddle.static.nn.while_loop(lambda i, _: i < 2, body, first)
        return [paddle.tensor.array_read(array, i), paddle.tensor.array_length(array)]

    return run(squares, x)


@calls
def arrays_in_eager_mode(x):
    first, second = paddle.to_tensor([0]), paddle.to_tensor([1])
    array = paddle.tensor.array_write(x.exp(), second, paddle.tensor.array_write(x, first))
    paddle.tensor.array_write(x.sin(), first, array)
    return paddle.tensor.array_read(array, first), paddle.tensor.array_read(array, second)


@rows
def custom_gradients(x):
    def function(x):
        x.stop_gradient = False
        assert paddle.static.nn.static_pylayer(lambda _: None, [x.detach()]) is None
        y = paddle.static.nn.static_pylayer(paddle.sign, [x], lambda dy: 2 * dy)
        return [y, *paddle.static.gradients(y, x)]

    return run(function, x)


@rows
def calls_of_python(x):
    def function(x):
        block = paddle.static.default_main_program().current_block()
        y, z = (block.create_var(name=name, dtype="float32", shape=x.shape) for name in "yz")
        paddle.static.py_func(lambda x: np.tanh(np.array(x)), x, y)
        return paddle.static.nn.py_func(lambda y: np.exp(np.array(y)), y, z)

    return old(function, x)


@rows
def a_persistable_input_has_a_gradient(x):
    def function(x):
        x.stop_gradient, x.persistable = False, True
        with paddle.static.name_scope("loss"), paddle.static.device_guard("cpu"):
            loss = x.square().sum()
        return [gradient for _, gradient in paddle.static.append_backward(loss)]

    return run(function, x)


@rows
def each_scope_has_its_weights(x):
    feed = {"x": x.numpy()}
    with building() as main:
        start_at = paddle.ParamAttr(initializer=paddle.nn.initializer.Constant(0.5))
        loss = paddle.static.nn.fc(paddle.static.data("x", [2, 3]), 1, 1, start_at).square().sum()
        paddle.optimizer.Momentum(0.01).minimize(loss)
        executor, startup = paddle.static.Executor(), paddle.static.default_startup_program()
        scopes = [paddle.static.global_scope(), paddle.static.Scope()]
        found = []
        for index, restarts in [
            (0, True),
            (0, False),
            (1, True),
            (0, False),
            (0, True),
            (1, False),
        ]:
            if restarts:
                executor.run(startup, scope=scopes[index])
            found += executor.run(main, feed, [loss], scope=scopes[index])
        return found


@rows
def a_name_is_one_weight(x):
    def network():
        y = paddle.static.data("x", [2, 3])
        for _ in range(2):
            y = paddle.static.nn.fc(y, 3, weight_attr="tied", bias_attr=False)
        return y

    with building() as training:
        paddle.optimizer.SGD(0.1).minimize(network().sum())
        executor = start()
        with paddle.static.program_guard(test := paddle.static.Program(), paddle.static.Program()):
            y = network()
        return executor.run(test, {"x": x.numpy()}, [y]), training.num_blocks


@rows
def pruning_for_the_fetches(x):
    feed = {"x": x.numpy()}
    with building(old=True) as main:
        x, y, _ = regression()
        y = paddle.static.nn.batch_norm(y, "tanh")
        step = paddle.optimizer.SGD(0.1).minimize(loss := paddle.mean(y))
        paddle.optimizer.SGD(0.1).minimize(paddle.mean(paddle.static.nn.fc(x, 1, name="other")))
        executor = start()
        executor.run(main, feed, [loss], use_prune=True)
        before = weights()
        return before, executor.run(main, feed, [loss, step], use_prune=True), weights()


@rows
def pruning_a_program(x):
    with building() as main:
        _, y, _ = regression(paddle.optimizer.SGD(0.1))
        executor = start()
        is_in_place = main._prune([y]) is main
        return is_in_place, executor.run(main, {"x": x.numpy()}, [y]), weights()


@rows
def saving_and_restoring_a_training(x):
    feed = {"x": x.numpy()}
    with building() as main, tempfile.TemporaryDirectory() as folder:
        *_, loss = regression(paddle.optimizer.Adam(0.1))
        executor = start()

        def two_steps():
            return [executor.run(main, feed, [loss]) for _ in range(2)]

        found = two_steps()
        paddle.static.save(main, f"{folder}/m")
        found += two_steps()
        paddle.static.load(main, f"{folder}/m", executor)
        found += two_steps()
        paddle.static.set_program_state(main, paddle.static.load_program_state(f"{folder}/m"))
        return found + two_steps()


@rows
def saving_for_inference(x):
    array = x.numpy()
    with building() as main, tempfile.TemporaryDirectory() as folder:
        x, y, _ = regression()
        executor = start()
        normal = paddle.static.normalize_program(main, [x], [y])
        paddle.static.save_inference_model(f"{folder}/m", [x], [y], executor)
        program, names, outputs = paddle.static.load_inference_model(f"{folder}/m", executor)
        found = executor.run(program, {names[0]: array}, outputs)
        return names, found, len(normal.global_block().all_parameters())


@rows
def serializing():
    with building(old=True), tempfile.TemporaryDirectory() as folder:
        x, y, _ = regression()
        executor = start()
        paddle.static.save_to_file(f"{folder}/m", paddle.static.serialize_program([x], [y]))
        data = paddle.static.serialize_persistables([x], [y], executor)
        variable("dense.b_0").set(np.zeros(2, "float32"), CPU)
        program = paddle.static.deserialize_program(paddle.static.load_from_file(f"{folder}/m"))
        paddle.static.deserialize_persistables(program, data, executor)
        return weights()


@rows
def moving_averages(x):
    """Paddle 3.3 cannot make the average, so its weights are averaged by the definition."""
    feed, is_paddle, history = {"x": x.numpy()}, paddle.__name__ == "paddle", []
    with building(old=True) as main:
        regression(paddle.optimizer.SGD(0.1))
        if not is_paddle:
            (average := paddle.static.ExponentialMovingAverage(0.5)).update()
        executor = start()
        compiled = paddle.static.CompiledProgram(main, paddle.static.BuildStrategy())
        for _ in range(3):
            executor.run(compiled, feed)
            history.append(weights()["dense.w_0"])
        if is_paddle:
            return (history[0] + 2 * history[1] + 4 * history[2]) / 7, weights()
        with average.apply(executor):
            averaged = weights()["dense.w_0"]
        return averaged, weights()


@rows
def the_guards():
    main, startup = paddle.static.Program(), paddle.static.Program()
    paddle.enable_static()
    with (
        paddle.static.program_guard(main, startup),
        paddle.static.scope_guard(scope := paddle.static.Scope()),
    ):
        paddle.static.global_scope().var("a").get_tensor().set(X, CPU)
        found = paddle.static.default_main_program() is main, main.num_blocks
    paddle.disable_static()
    return found, np.array(scope.find_var("a").get_tensor()), scope.find_var("b")


@rows
def a_schedule_outlives_its_optimizer():
    with building() as main:
        loss = (paddle.static.create_parameter([1], "float32") * 1).sum()
        paddle.optimizer.SGD(schedule := paddle.optimizer.lr.StepDecay(0.1, 1, 0.5)).minimize(loss)
        executor, losses = start(), []
        for _ in range(4):
            losses += executor.run(main, {}, [loss])
            schedule.step()
        return np.diff(losses)


@rows
def a_fetched_array():
    with building() as main:
        x = paddle.static.data("x", [2, 3], "float32")
        array = paddle.tensor.array_write(x, paddle.zeros([1], "int64"))
        paddle.tensor.array_write(x * 2, paddle.ones([1], "int64"), array)
        return start().run(main, {"x": X}, [array, x])
