"""Spread batches of work over the machine's cores."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from functools import cache, partial

from classify.parallel.cores import worker_count

#: About what starting the workers costs. A job that is done sooner never starts them.
_SECONDS_ALONE = 0.1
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
    seconds = 0.0
    most_waiting = 0
    waiting: deque[Callable[[], Result]] = deque()
    with ExitStack() as cleanup:
        pool = None
        for batch in batches:
            if not worth_sending(batch):
                waiting.append(partial(function, batch))
            elif seconds < _SECONDS_ALONE and not waiting:
                started = time.perf_counter()
                result = function(batch)
                seconds += time.perf_counter() - started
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
