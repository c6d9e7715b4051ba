import os
import time
from contextlib import closing
from functools import partial
from itertools import count, islice
from operator import call

import psutil
import pytest

from classify.errors import LimitError
from classify.limits import check_size
from classify.parallel.batches import batched
from classify.parallel.cores import worker_count
from classify.parallel.pool import Pool
from classify.parallel.processes import map_batches
from classify.parallel.worker import Worker
from tests.support.installations import eventually

pytestmark = pytest.mark.processes
SLOW_START = partial(time.sleep, 0.15)
several_cores = pytest.mark.skipif(worker_count() < 2, reason="one core needs no workers")


def test_batches_close_by_weight():
    assert list(batched("abcde", 2)) == [["a", "b"], ["c", "d"], ["e"]]
    assert list(batched([5, 1, 1, 3, 1], 4, int)) == [[5], [1, 1, 3], [1]]


def test_a_small_job_stays_in_this_process():
    assert set(map_batches(call, [os.getpid] * 7)) == {os.getpid()}
    assert set(map_batches(call, [os.getpid] * 20, worth_sending=lambda batch: False)) == {os.getpid()}


@several_cores
def test_a_job_of_many_batches_goes_to_workers_from_its_first():
    assert os.getpid() not in set(map_batches(call, [os.getpid] * 8))
    assert list(map_batches(abs, range(50))) == list(range(50))


@several_cores
def test_a_long_job_goes_to_workers_and_comes_back_in_order():
    _, pid, *numbers = map_batches(call, [SLOW_START, os.getpid, *(partial(int, n) for n in range(5))])
    assert numbers == list(range(5))
    assert pid != os.getpid()
    assert not psutil.pid_exists(pid)


@several_cores
def test_an_endless_job_is_read_only_a_little_ahead_and_can_be_dropped():
    numbers = count()
    results = map_batches(call, (os.getpid if n else SLOW_START for n in numbers))
    *_, pid = islice(results, 5)
    results.close()
    assert next(numbers) < 50
    assert not psutil.pid_exists(pid)


def test_a_workers_error_and_its_death_reach_the_caller_and_it_is_replaced():
    with closing(Pool(1)) as pool:
        first = pool.submit(os.getpid).result()
        with pytest.raises(LimitError, match="16 MB"):
            pool.submit(partial(check_size, 1 << 40)).result()
        assert pool.submit(os.getpid).result() == first
        with pytest.raises(ChildProcessError):
            pool.submit(partial(os._exit, 1)).result()
        assert pool.submit(os.getpid).result() != first


def test_a_request_left_unsent_to_a_dead_worker_does_not_hide_its_death():
    worker = Worker()
    worker.process.kill()
    worker.process.wait()
    with pytest.raises(ChildProcessError):
        worker.run(os.getpid)
    worker.end()


def test_a_worker_that_died_while_idle_is_given_no_task():
    with closing(Pool(1)) as pool:
        first = psutil.Process(pool.submit(os.getpid).result())
        first.kill()
        eventually(lambda: not first.is_running() or first.status() == psutil.STATUS_ZOMBIE)
        assert pool.submit(os.getpid).result() != first.pid
