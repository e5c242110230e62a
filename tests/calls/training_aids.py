"""`io`, `amp` and `metric`."""

import numpy as np

from calls import calls, integers, nn, normal, paddle, uniform

SCORES, LABELS = uniform(6, 3, dtype="float32"), integers(6, 1, high=3)
X = normal(2, 3, dtype="float32")


class Squares(paddle.io.Dataset):
    def __len__(self):
        return 7

    def __getitem__(self, index):
        return np.float32([index**2]), {"index": index}


class Noisy(Squares):
    def __getitem__(self, index):
        return index, np.random.rand(), paddle.io.get_worker_info().id


class Count(paddle.io.IterableDataset):
    def __init__(self, end):
        self.end = end

    def __iter__(self):
        worker = paddle.io.get_worker_info()
        start, step = (worker.id, worker.num_workers) if worker else (0, 1)
        return (np.array([number]) for number in range(start, self.end, step))


calls(lambda scores, labels: paddle.metric.accuracy(scores, labels, 2), gradient=False)
calls(
    lambda: list(paddle.io.DataLoader(Squares(), batch_size=3, shuffle=True)),
    lambda: list(paddle.io.DataLoader(Squares(), batch_size=3, drop_last=True)),
    lambda: list(paddle.io.DataLoader(Squares(), batch_size=4, collate_fn=lambda x: x[-1][0])),
    lambda: list(paddle.io.DataLoader(Noisy(), batch_size=2, shuffle=True, num_workers=2)),
    lambda: [batch for batch in paddle.io.DataLoader(Count(5), batch_size=2)],  # noqa: C416
    lambda: [batch for batch in paddle.io.DataLoader(Count(8), batch_size=2, num_workers=2)],  # noqa: C416
    lambda: [sample for sample in paddle.io.ChainDataset([Count(2), Count(1)])],  # noqa: C416
    lambda: len(iter(paddle.io.DataLoader(Squares(), batch_size=3))),
    lambda: paddle.io.ComposeDataset([Squares(), Squares()])[2],
    lambda: paddle.io.ConcatDataset([Squares(), Squares()])[-2],
    lambda: paddle.io.Subset(Squares(), [4, 2])[1],
    lambda x: paddle.io.TensorDataset([x, x * 2])[1],
    lambda: [len(part) for part in paddle.io.random_split(Squares(), [0.5, 0.3, 0.2])],
    lambda: list(paddle.io.SequenceSampler(Squares())),
    lambda: list(paddle.io.RandomSampler(Squares(), num_samples=4)),
    lambda: list(paddle.io.RandomSampler(Squares(), True, 9)),
    lambda: list(paddle.io.RandomSampler(Squares(), generator=iter([3, 1]))),
    lambda: list(paddle.io.WeightedRandomSampler(np.array([1.0, 0, 3, 2]), 3, False)),
    lambda: sorted(paddle.io.SubsetRandomSampler([5, 1, 3])),
    lambda: list(paddle.io.BatchSampler(sampler=paddle.io.RandomSampler(Squares()), batch_size=4)),
    lambda: list(paddle.io.DistributedBatchSampler(Squares(), 3, 2, 1, shuffle=True)),
    lambda: [issubclass(paddle.io.BatchSampler, paddle.io.Sampler), paddle.io.get_worker_info()],
    lambda: issubclass(paddle.io.IterableDataset, paddle.io.Dataset),
    lambda: (paddle.amp.is_float16_supported(), paddle.amp.is_bfloat16_supported()),
    lambda: (paddle.amp.get_autocast_cpu_dtype(), paddle.amp.get_autocast_gpu_dtype()),
    lambda: (paddle.get_autocast_cpu_dtype(), paddle.get_autocast_gpu_dtype()),
    gradient=False,
    compiled=False,
)
story = calls(gradient=False, compiled=False)


@story
def casting_turned_off(x):
    with paddle.amp.auto_cast(False), paddle.autocast("cpu", enabled=False):
        modes = paddle.amp.is_autocast_enabled(), paddle.is_autocast_enabled()
        return x @ x.T, modes, paddle.amp.get_autocast_dtype(), paddle.get_autocast_dtype()


@story
def decorating():
    net = nn.Sequential(nn.Linear(2, 2), nn.LayerNorm(2), nn.Conv2D(1, 1, 1))
    paddle.amp.decorate(net, level="O1", dtype="bfloat16", excluded_layers=[nn.Conv2D])
    return [weight.dtype for weight in net.parameters()]


@story
def a_scaled_step(x):
    x.stop_gradient = False
    optimizer, scaler = paddle.optimizer.SGD(0.1, [x]), paddle.amp.GradScaler(init_loss_scaling=8)
    scaler.scale((x * x).sum()).backward()
    scaler.step(optimizer)
    scaler.update()
    scaler.set_incr_ratio(3.0)
    return x, scaler.get_incr_ratio()


@story
def accuracies(scores, labels):
    metric = paddle.metric.Accuracy((1, 2))
    batches = [metric.update(metric.compute(scores[i:], labels[i:])) for i in (0, 4)]
    return batches, metric.accumulate(), metric.name(), isinstance(metric, paddle.metric.Metric)


@story
def metrics_of_two_classes(scores, labels):
    metrics = paddle.metric.Precision(), paddle.metric.Recall(), paddle.metric.Auc()
    for metric in metrics:
        metric.update(scores[:, :2] if metric is metrics[2] else scores[:, 0], labels % 2)
    return [(metric.name(), metric.accumulate()) for metric in metrics]
