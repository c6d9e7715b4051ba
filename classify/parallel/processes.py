"""Spread batches of work over the machine's cores."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from functools import cache, partial
from itertools import chain

from classify.parallel.cores import worker_count

#: About what starting the workers costs. A job of a few batches that is done sooner never starts them.
_SECONDS_ALONE = 0.1
#: A judgement: a job of so many batches is not done that soon, so it starts the workers at once.
_MANY_BATCHES = 8
#: A judgement: more keeps the workers busy behind one slow batch, and holds more batches in memory.
_BATCHES_AHEAD_PER_WORKER = 4


def map_batches[Batch, Result](
    function: Callable[[Batch], Result],
    batches: Iterable[Batch],
    worth_sending: Callable[[Batch], bool] = lambda batch: True,
) -> Iterator[Result]:
    """`map(function, batches)`, in order, reading only a few batches ahead.

    `function` must be picklable and come from an importable module. A batch that is quicker to process than to
    pickle is not `worth_sending`.
    """
    count_workers = cache(worker_count)  # not called for a small job, since it may import joblib
    is_large, batches = _look_ahead(iter(batches), worth_sending)
    seconds_left = 0 if is_large else _SECONDS_ALONE
    most_waiting = 0
    waiting: deque[Callable[[], Result]] = deque()
    with ExitStack() as cleanup:
        pool = None
        for batch in batches:
            if not worth_sending(batch):
                waiting.append(partial(function, batch))
            elif seconds_left > 0 and not waiting:
                started = time.perf_counter()
                result = function(batch)
                seconds_left -= time.perf_counter() - started
                yield result
            elif count_workers() < 2:
                waiting.append(partial(function, batch))
            else:
                if pool is None:
                    from classify.parallel.pool import Pool

                    pool = cleanup.enter_context(closing(Pool(count_workers())))
                    most_waiting = count_workers() * _BATCHES_AHEAD_PER_WORKER
                waiting.append(pool.submit(partial(function, batch)).result)
            while len(waiting) > most_waiting:
                yield waiting.popleft()()
        while waiting:
            yield waiting.popleft()()


def _look_ahead[Batch](
    batches: Iterator[Batch], worth_sending: Callable[[Batch], bool]
) -> tuple[bool, Iterator[Batch]]:
    """Whether they begin with many that are worth sending, and all the batches again."""
    first = []
    for batch in batches:
        first.append(batch)
        if len(first) == _MANY_BATCHES or not worth_sending(batch):
            break
    return len(first) == _MANY_BATCHES, chain(iter(first), batches)  # unlike a list, its iterator lets go of them
