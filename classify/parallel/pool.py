"""Several workers that share a queue of tasks.

joblib's pool does not serve: its workers outlive a killed parent, each imports NumPy before it starts, and `Parallel`
goes on reading its input while the caller is not taking results.
"""

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from classify.parallel.worker import Worker

#: Without the padding, glibc gives each page's memory back to the system and then asks for it again.
_SETTINGS = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_TOP_PAD_": str(32 << 20)}
#: A worker then weighs under half as much as its parent. Far more would starve it on a busy machine.
_NICER_BY = 4


def _give_way(worker: Worker) -> None:
    """The parent feeds every worker and stores their results, so it should never wait for a core."""
    if sys.platform != "win32":
        os.setpriority(os.PRIO_PROCESS, worker.process.pid, os.nice(0) + _NICER_BY)


class Pool:
    """A worker is started when a task finds none idle, so one that dies is replaced."""

    def __init__(self, most_workers: int) -> None:
        self._threads = ThreadPoolExecutor(most_workers)
        self._workers: list[Worker] = []
        self._idle: list[Worker] = []
        self._guard = threading.Lock()
        self._closed = False

    def submit[Result](self, task: Callable[[], Result]) -> Future[Result]:
        """As `Worker.run`."""
        return self._threads.submit(self._run, task)

    def _run[Result](self, task: Callable[[], Result]) -> Result:
        worker = self._take_worker()
        try:
            return worker.run(task)
        finally:
            self._idle.append(worker)

    def _take_worker(self) -> Worker:
        with self._guard:
            if self._closed:
                raise RuntimeError("The pool is closed")
            while self._idle:
                worker = self._idle.pop()
                if worker.is_alive:
                    return worker
                worker.end()
                self._workers.remove(worker)
            worker = Worker(_SETTINGS)
            self._workers.append(worker)
            _give_way(worker)
            return worker

    def close(self) -> None:
        """End the workers, and drop the tasks that are left."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        with self._guard:
            self._closed = True
        for worker in self._workers:
            worker.end()
