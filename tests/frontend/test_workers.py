"""A `DataLoader`'s workers when things go wrong, and over several passes."""

import multiprocessing.connection
import os
import time

import pytest

import xdsl_pir as paddle

pytestmark = pytest.mark.filterwarnings("ignore:.*fork")  # Other tests have started threads.


class Calling(paddle.io.Dataset):
    def __init__(self, function):
        self.function = function

    def __len__(self):
        return 4

    def __getitem__(self, index):
        return self.function(index)


def loader(function, **options):
    return paddle.io.DataLoader(Calling(function), num_workers=2, **options)


@pytest.mark.parametrize(
    ("function", "options", "error", "message"),
    [
        (lambda index: 1 // (index - 2), {}, ZeroDivisionError, "by zero"),
        (abs, {"worker_init_fn": lambda number: 1 // number}, ZeroDivisionError, "by zero"),
        (lambda index: os._exit(1), {}, paddle.PirError, "worker died"),
        (lambda index: time.sleep(99), {"timeout": 0.1}, paddle.PirError, "no batch in 0.1 s"),
    ],
)
def test_a_failure_reaches_the_caller(function, options, error, message):
    with pytest.raises(error, match=message):
        list(loader(function, **options))


@pytest.mark.parametrize(("persistent", "processes"), [(False, 4), (True, 2)])
def test_workers_last_for_a_pass_or_persist(persistent, processes):
    batches = loader(lambda index: os.getpid(), persistent_workers=persistent)
    assert len({int(pid) for _ in range(2) for pid in batches} - {os.getpid()}) == processes


def test_a_pass_that_is_dropped_ends_its_workers():
    batches = iter(loader(lambda index: paddle.to_tensor(os.getpid())))
    pid = int(next(batches))
    workers = [child for child in multiprocessing.active_children() if child.pid == pid]
    del batches
    assert multiprocessing.connection.wait([worker.sentinel for worker in workers], 30)
