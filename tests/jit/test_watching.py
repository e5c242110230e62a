"""Whatever the recorded code reads or changes is guarded, or repeated, or refused."""

import abc
import argparse
import collections
import contextlib
import contextvars
import copy
import cProfile
import dataclasses
import decimal
import enum
import functools
import heapq
import io
import logging
import operator
import pickle
import queue
import random
import sys
import tempfile
import threading
import time
import types
from pathlib import Path

import numpy as np
from support.scenarios import attempt, compiles, runs_eagerly, warns

import xdsl_pir as paddle
from xdsl_pir import nn
from xdsl_pir.autograd import PyLayer

GAIN_A = 1.0


def ones():
    return paddle.ones([2])


def around(function, *changes):
    """The function's results before the changes, and after each."""
    found = [function(ones()), function(ones())]
    for change in changes:
        change()
        found.append(function(ones()))
    return found


def setting(owner, name, value):
    return lambda: setattr(owner, name, value)


# State that is read.


@compiles
def test_an_event(wrap):
    event = threading.Event()
    return around(wrap(lambda x: x * 2 if event.is_set() else x), event.set, event.clear)


@compiles
def test_a_schedule_that_wraps_another(wrap):
    inner = paddle.optimizer.lr.StepDecay(1.0, 1, 0.5)
    schedule = paddle.optimizer.lr.LinearWarmup(inner, 1, 0.0, 1.0)
    return around(wrap(lambda x: x * schedule.get_lr()), *[schedule.step] * 3)


@compiles
def test_a_thread_local_in_each_thread(wrap):
    local, found = threading.local(), []
    function = wrap(lambda x: x * getattr(local, "gain", 1.0))

    def work(gain):
        found.extend(around(function, setting(local, "gain", gain)))

    for gain in (2.0, 3.0):
        (thread := threading.Thread(target=work, args=[gain])).start()
        thread.join()
    return found


@compiles
def test_attributes_that_come_and_go(wrap):
    options = argparse.Namespace()
    function = wrap(lambda x: x * options.gain if hasattr(options, "gain") else x)
    return around(function, setting(options, "gain", 4.0), lambda: delattr(options, "gain"))


@compiles
def test_an_attribute_that_hides_that_of_the_class(wrap):
    class Options:
        gain = 2.0

    options = Options()
    changes = setting(Options, "gain", 3.0), setting(options, "gain", 4.0)
    return around(wrap(lambda x: x * options.gain), *changes)


@compiles
def test_names_that_are_computed(wrap):
    options, suffix = types.SimpleNamespace(gain_a=1.0), "a"
    readers = (
        lambda x: x * getattr(options, "gain_" + suffix),
        lambda x: x * vars(options)["gain_" + suffix],
        lambda x: x * sum(options.__dict__.values()),
        lambda x: x * operator.attrgetter("gain_" + suffix)(options),
        lambda x: x * len(str(options)),
    )
    return [
        around(wrap(read), setting(options, "gain_a", 10.0**power))
        for power, read in enumerate(readers, 1)
    ]


@compiles
def test_a_global_by_a_computed_name(wrap):
    function = wrap(lambda x: x * globals()["GAIN_" + "a".upper()])
    return around(function, *(functools.partial(globals().update, GAIN_A=g) for g in (2.0, 1.0)))


@compiles
def test_slots_properties_and_enums(wrap):
    Mode = enum.Enum("Mode", "SUM MAX")

    @dataclasses.dataclass(slots=True)
    class Options:
        mode: Mode
        half: float = 1.0

        @property
        def gain(self):
            return 2 * self.half

    options = Options(Mode.SUM)
    function = wrap(lambda x: options.gain * (x.sum() if options.mode is Mode.SUM else x.max()))
    return around(function, setting(options, "half", 3.0), setting(options, "mode", Mode.MAX))


@compiles
def test_the_options_of_stock_layers(wrap):
    block = nn.TransformerEncoderLayer(2, 1, 4, dropout=0.0)
    net = nn.Sequential(nn.Linear(2, 2), leaky := nn.LeakyReLU(), block)
    function = wrap(lambda x: net(x.reshape([1, 1, 2]) * -3))
    weight = paddle.create_parameter([2, 2], "float32")
    return around(
        function,
        setting(net[0], "weight", weight),
        setting(leaky, "negative_slope", 0.5),
        setting(block, "norm2", nn.Identity()),
        lambda: net[0].register_forward_post_hook(lambda _, __, y: y + 1),
    )


@compiles
def test_a_method_or_a_default_that_is_patched(wrap):
    class Scaler:
        def scale(self, x, gain=2.0):
            return x * gain

    scaler = Scaler()
    return around(
        wrap(lambda x: scaler.scale(x)),
        setting(Scaler.scale, "__defaults__", (3.0,)),
        setting(Scaler, "scale", lambda _, x: x + 5),
        setting(scaler, "scale", lambda x: x - 5),
    )


@compiles
def test_the_keywords_of_a_partial(wrap):
    scale = functools.partial(paddle.scale, scale=2.0)
    return around(wrap(lambda x: scale(x)), lambda: scale.keywords.update(scale=3.0, bias=1.0))


@compiles
def test_registries_that_python_keeps(wrap):
    base, kept, weight = type("Base", (), {}), [], functools.singledispatch(lambda _: 1.0)
    return around(
        wrap(lambda x: x * weight("a") + len(base.__subclasses__())),
        lambda: kept.append(type("Derived", (base,), {})),
        lambda: weight.register(str, lambda _: 4.0),
    )


@compiles
def test_a_module_that_is_imported_anew(wrap):
    def install(gain):
        sys.modules["gains_of_a_test"] = types.ModuleType("gains_of_a_test")
        sys.modules["gains_of_a_test"].gain = gain

    def function(x):
        from gains_of_a_test import gain

        return x * gain

    install(1.0)
    return around(wrap(function), lambda: install(2.0))


@compiles
def test_a_context_variable_that_is_set_and_reset(wrap):
    gain = contextvars.ContextVar("gain", default=1.0)

    def function(x):
        token = gain.set(gain.get() + 1)
        y = x * gain.get()
        gain.reset(token)
        return y

    return around(wrap(function), lambda: gain.set(5.0)), gain.get()


@compiles
def test_a_name_that_is_redirected(wrap):
    class Options:
        def __getattribute__(self, name):
            return super().__getattribute__(f"model_{name}" if name == "gain" else name)

    (options := Options()).model_gain = 1.0
    return around(wrap(lambda x: x * options.gain), setting(options, "model_gain", 2.0))


@compiles
def test_what_python_knows_of_classes_and_functions(wrap):
    class Prunable(abc.ABC):  # noqa: B024
        pass

    def metric():
        pass

    layer = nn.ReLU()
    return around(
        wrap(lambda x: {metric.__name__ + Prunable.__name__: x * isinstance(layer, Prunable)}),
        lambda: Prunable.register(nn.ReLU),
        setting(metric, "__name__", "a"),
        setting(Prunable, "__name__", "B"),
    )


@compiles
def test_the_decimal_context(wrap):
    one = decimal.Decimal(1)
    with decimal.localcontext() as context:
        return around(wrap(lambda x: x * float(one / 3)), setting(context, "prec", 1))


class Scaled(nn.Layer):
    def __init__(self):
        super().__init__()
        self.gain, self.linear = 1.0, nn.Linear(2, 2)

    def forward(self, x):
        return self.linear(x) * self.gain


@compiles
def test_copies_of_a_layer(wrap):
    (net := wrap(Scaled()))(ones())
    copies = [copy.copy(net), copy.deepcopy(net)]
    for gain, each in enumerate(copies, 2):
        each.gain = gain
    return [each(ones()) for each in (net, *copies)]


@compiles
def test_a_pickled_object_inside(wrap):
    options = types.SimpleNamespace(gain=1.0)
    function = wrap(lambda x: x * pickle.loads(pickle.dumps(options)).gain)
    return around(function, setting(options, "gain", 2.0))


@runs_eagerly("open")
def test_a_file(wrap):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "gain")).write_text("1")
        return around(wrap(lambda x: x * float(path.read_text())), lambda: path.write_text("2"))


@runs_eagerly("monotonic")
def test_the_clock_in_code_that_is_not_converted(wrap):
    is_late = paddle.jit.not_to_static(lambda: time.monotonic() > 0)
    return around(wrap(lambda x: x * is_late()))


@runs_eagerly("queue")
def test_a_queue(wrap):
    gains = queue.Queue()
    for gain in (1.0, 2.0):
        gains.put(gain)
    return around(wrap(lambda x: x * gains.get()))


@runs_eagerly("random numbers")
def test_an_outer_generator(wrap):
    generator = random.Random(0)
    return around(wrap(lambda x: x * generator.random()))


@runs_eagerly("random numbers")
def test_a_generator_without_a_seed(wrap):
    function = wrap(lambda x: x * np.random.RandomState().rand())
    return bool(function(ones())[0] == function(ones())[0])


@compiles
def test_a_generator_with_a_seed(wrap):
    return around(wrap(lambda x: x * np.random.default_rng(3).random() + random.Random(1).random()))


@runs_eagerly("making a layer")
def test_a_layer_that_is_made_in_each_call(wrap):
    return around(wrap(lambda x: nn.Linear(2, 2)(x)))


@compiles
def test_a_layer_with_fixed_weights_that_is_made_in_each_call(wrap):
    return around(wrap(lambda x: nn.BatchNorm1D(1)(nn.ReLU()(x.cumsum().reshape([2, 1])))))


@compiles
def test_a_layer_that_is_built_by_its_first_call(wrap):
    class Lazy(nn.Layer):
        def forward(self, x):
            if not hasattr(self, "linear"):
                self.linear = nn.Linear(x.shape[-1], 2)
            return self.linear(x)

    return around(wrap(Lazy()), lambda: None)


# State that is changed.


@compiles
def test_counts_and_items(wrap):
    counts, last = collections.Counter(), types.SimpleNamespace()

    def function(x):
        counts["calls"] += 1
        last.value = x * counts["calls"]
        return x

    return around(wrap(function), counts.clear), counts, last.value


@compiles
def test_a_rate_that_is_set_inside(wrap):
    weight = paddle.create_parameter([2], "float32")
    optimizer = paddle.optimizer.SGD(1.0, [weight])
    function = wrap(lambda x: (optimizer.set_lr(0.5), x)[1])
    for _ in range(3):
        optimizer.set_lr(1.0)
        (function(ones()) * weight).sum().backward()
        optimizer.step()
    return weight


@runs_eagerly("list")
def test_a_heap(wrap):
    heap = []
    return around(wrap(lambda x: (heapq.heappush(heap, len(heap)), x)[1])), heap


@runs_eagerly("numpy array")
def test_an_outer_array_that_is_changed(wrap):
    total = np.zeros(1)
    return around(wrap(lambda x: (np.add(total, 1, out=total), x)[1])), total


@runs_eagerly("grad mode")
def test_a_mode_that_is_left_changed(wrap):
    with paddle.enable_grad():
        wrap(lambda x: (paddle.set_grad_enabled(False), x)[1])(ones())
        return paddle.is_grad_enabled()


# Results.


@compiles
def test_what_was_there_before_comes_back_as_itself(wrap):
    net, table, x = nn.Linear(2, 2), np.zeros(2), ones()
    function = wrap(lambda x: (x, net.weight, table, net))
    return [a is b for a, b in zip(function(x), (x, net.weight, table, net))]


@compiles
def test_what_a_call_makes_is_new_each_time(wrap):
    function = wrap(lambda x: (np.zeros(2), [1], {2}, paddle.zeros([2])))
    array, items, members, tensor = function(ones())
    array[0], items[0], tensor[0] = 5, 5, 5
    members.add(5)
    return function(ones())


@compiles
def test_a_branch_or_a_loop_gives_back_the_callers_own_tensor(wrap):
    weight, found = paddle.create_parameter([2], "float32"), []

    @wrap
    def function(x):
        chosen = weight if x.sum() < 0 else x
        while x.sum() > 1:
            x = x / 2
        return x, chosen

    for value in (3.0, 0.25, -1.0):
        results = function(x := ones() * value)
        found.append([(each, each is x, each is weight) for each in results])
    return found


@compiles
def test_a_result_stops_the_gradient_on_one_path(wrap):
    function = wrap(lambda x: (x * 2).detach() if x > 1 else x * 2)
    return [function(paddle.to_tensor(v, stop_gradient=False)).stop_gradient for v in (0.0, 2.0)]


@compiles
def test_dicts_whose_items_are_attributes_too(wrap):
    class Output(collections.OrderedDict):
        def __init__(self, **fields):
            super().__init__(fields)
            vars(self).update(fields, notes=[])

    class Attributes(dict):
        def __init__(self, **fields):
            super().__init__(fields)
            self.__dict__ = self

    function = wrap(lambda given: Output(y=given.x * 2))
    first, second = (function(Attributes(x=ones() * value)) for value in (1, 2))
    return first.y, second.y, second.y is second["y"], first.notes is second.notes


@compiles
def test_an_index_out_of_range_raises_though_its_result_is_unused(wrap):
    table = nn.Embedding(4, 2)
    function = wrap(lambda ids: (table(ids).sum(), ids + 1)[1])
    return [attempt(function, paddle.to_tensor([index])) for index in (0, 9, 3)]


@compiles
def test_a_result_is_a_view_of_an_argument(wrap):
    wrap(lambda x: x.reshape([2, 1])[1])(x := ones())[0] = 7.0
    return x


@compiles
def test_an_argument_is_or_is_not_an_outer_tensor(wrap):
    special = ones()
    function = wrap(lambda x: x * 2 if x.shape == special.shape and type(x) is paddle.Tensor else x)
    return function(special), function(paddle.create_parameter([2], "float32")).shape


@runs_eagerly("identity")
def test_an_argument_that_is_compared_with_an_outer_tensor(wrap):
    special = ones()
    function = wrap(lambda x: x * 2 if x is special else x)
    return function(ones()), function(special), function(ones())


@warns("numpy argument")
def test_a_method_that_numpy_means_otherwise(wrap):
    wrap(lambda x: x.std())(np.arange(3.0))


@compiles
def test_a_graph_that_is_made_inside_no_grad(wrap):
    net = nn.Linear(2, 2)

    def function(x):
        with paddle.enable_grad():
            y = net(x)
        return y, y * 2

    with paddle.no_grad():
        kept, stopped = wrap(function)(ones())
    return stopped.stop_gradient, paddle.grad(kept.sum(), net.weight)


# Messages.


@compiles
def test_printing_is_repeated_with_the_values(wrap):
    def function(x):
        print("sum", x.sum(), f"{x.mean():.2f}", x.shape)
        return x

    with contextlib.redirect_stdout(text := io.StringIO()):
        static = wrap(function)
        static(ones()), static(ones() * 3)
    return text.getvalue()


@compiles
def test_logging_is_repeated_at_the_level_of_the_moment(wrap):
    logger = logging.Logger("scenario", logging.WARNING)
    logger.addHandler(handler := logging.StreamHandler(text := io.StringIO()))
    handler.setFormatter(logging.Formatter("%(lineno)d %(message)s"))
    function = wrap(lambda x: (logger.info("size %d", len(x)), x)[1])
    around(function, setting(logger, "_cache", {}), lambda: logger.setLevel(logging.INFO))
    return text.getvalue()


@compiles
def test_printing_under_a_condition_on_a_tensor(wrap):
    with contextlib.redirect_stdout(text := io.StringIO()):
        static = wrap(lambda x: print("positive", x) if x.sum() > 0 else None)
        static(ones()), static(-ones()), static(ones() * 2)
    return text.getvalue()


@warns("logging happens only while")
def test_logging_under_a_condition_on_a_tensor(wrap):
    logger = logging.Logger("scenario")
    logger.addHandler(logging.NullHandler())
    wrap(lambda x: logger.info("positive") if x.sum() > 0 else None)(ones())


@runs_eagerly("text of a tensor")
def test_the_text_of_a_tensor_as_a_result(wrap):
    return around(wrap(lambda x: f"{x.sum():.1f}"))


# Backwards.


def reversal(options):
    class Reverse(PyLayer):
        @staticmethod
        def forward(ctx, x):
            return x * 1

        @staticmethod
        def backward(ctx, dy):
            return -options.strength * dy

    return Reverse.apply


def gradient(function, between=lambda: None):
    y = function(x := paddle.to_tensor([1.0, 1.0], stop_gradient=False))
    between()
    return paddle.grad(y.sum(), x)


@compiles
def test_a_value_that_a_backward_reads_changes_between_steps(wrap):
    function = wrap(reversal(options := types.SimpleNamespace(strength=1.0, steps=0)))
    first = gradient(function, setting(options, "steps", 1))
    options.strength = 2.0
    return first, gradient(function)


@warns("Reverse.backward.* reads 'strength', which changed after the forward")
def test_a_value_that_a_backward_reads_changes_before_it_runs(wrap):
    function = wrap(reversal(options := types.SimpleNamespace(strength=1.0)))
    gradient(function, setting(options, "strength", 2.0))


@warns("reads 'strength', which changed after the forward")
def test_a_value_that_a_backward_reads_changes_later_in_the_function(wrap):
    def function(x):
        y = reversal(options := types.SimpleNamespace(strength=1.0))(x)
        options.strength = 2.0
        return y

    gradient(wrap(function))


# Threads.


def in_threads(work, count=4):
    threads = [threading.Thread(target=work) for _ in range(count)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


@compiles
def test_threads_lose_no_update_and_repeat_no_draw(wrap):
    total, draws, lock = paddle.zeros([]), [], threading.Lock()

    def function(x):
        with lock:
            total.add_(x.sum())
        return paddle.rand([], "float64")

    static = wrap(function)
    in_threads(lambda: draws.extend([static(ones()).item() for _ in range(50)]))
    return total, sorted(draws)


@compiles
def test_a_recording_leaves_the_writes_and_draws_of_another_thread(wrap):
    shared, generator, draws = {"gain": 1.0, "ticks": 0}, random.Random(0), []
    asked, done = threading.Lock(), threading.Lock()
    asked.acquire(), done.acquire()

    def other():
        with asked:
            shared["ticks"] += 1
            draws.append(generator.random())
        done.release()

    def function(x):
        y = x * shared["gain"] if generator is not None else x
        asked.release(), done.acquire()
        return y

    (thread := threading.Thread(target=other)).start()
    result = wrap(function)(ones())
    thread.join()
    return result, shared, draws, generator.random()


@compiles
def test_a_list_grows_in_a_loop_beside_another_thread(wrap):
    function = wrap(lambda x, n: paddle.stack([x * i for i in range(n)]))
    found = []
    in_threads(lambda: found.append(function(ones(), paddle.to_tensor(3))), 1)
    return found


@compiles
def test_under_a_profiler(wrap):
    options = types.SimpleNamespace(gain=1.0)
    with cProfile.Profile():
        return around(wrap(lambda x: x * options.gain), setting(options, "gain", 2.0))
