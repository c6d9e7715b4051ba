"""Run a reader in another process, so that a file that crashes it, hangs it or fills memory costs nothing else."""

import faulthandler
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from subprocess import DEVNULL, Popen
from threading import Event, Lock, Timer

from classify.errors import InputError, LimitError
from classify.limits import MEGABYTE, reader_bytes, reader_seconds
from classify.parallel.worker import Worker, outcome_of

#: A judgement: a process can fill about 50 MB in this time.
_SECONDS_BETWEEN_CHECKS = 0.05
#: Starting a process takes ten times as long as reading a short file, so one waits this long for the next file.
IDLE_SECONDS = 5.0
#: One that has grown past this ends at once, so that its memory does not count against the next file.
_MOST_IDLE_BYTES = 128 * MEGABYTE

_idle: dict[Worker, Timer] = {}
_guard = Lock()


def read_isolated[Result](reader: Callable[[bytes], Result], data: bytes) -> Result:
    """`reader(data)`. Raises `LimitError` past the limits of time and memory, and `InputError` if the reader fails."""
    worker = _take_worker()
    try:
        result = _read(worker, reader, data)
    except BaseException:
        worker.end()
        raise
    _keep_for_a_while(worker)
    return result


def _take_worker() -> Worker:
    with _guard:
        while _idle:
            worker, timer = _idle.popitem()
            timer.cancel()
            if worker.is_alive:
                return worker
            worker.end()
    return Worker(stderr=DEVNULL)


def _keep_for_a_while(worker: Worker) -> None:
    if _memory(worker.process) > _MOST_IDLE_BYTES:
        worker.end()
        return
    timer = Timer(IDLE_SECONDS, _end_if_idle, [worker])
    timer.daemon = True
    with _guard:
        _idle[worker] = timer
        timer.start()


def _end_if_idle(worker: Worker) -> None:
    with _guard:
        is_idle = _idle.pop(worker, None) is not None
    if is_idle:
        worker.end()


def _read[Result](worker: Worker, reader: Callable[[bytes], Result], data: bytes) -> Result:
    seconds = reader_seconds(len(data))
    task = partial(_read_in_worker, reader, data, seconds)
    answered = Event()
    with ThreadPoolExecutor(1) as watchdog:
        passed_limit = watchdog.submit(_watch, worker.process, answered, seconds, reader_bytes(len(data)))
        try:
            result, error = outcome_of(partial(worker.run, task))
        finally:
            answered.set()
    if isinstance(error, ChildProcessError):
        error = _damaged()
    error = passed_limit.result() or error
    if error:
        raise error
    return result


def _watch(process: Popen[bytes], answered: Event, seconds: float, most_bytes: int) -> LimitError | None:
    """Kill the process if it passes a limit. Memory is polled because only Linux enforces a limit on it."""
    deadline = time.monotonic() + seconds
    while not answered.wait(_SECONDS_BETWEEN_CHECKS):
        if _memory(process) > most_bytes:
            process.kill()
            return LimitError("reading it takes more than the limit of {limit} MB", limit=most_bytes // MEGABYTE)
        if time.monotonic() > deadline:
            process.kill()
            return LimitError("reading it takes more than the limit of {limit} seconds", limit=round(seconds))
    return None


def _memory(process: Popen[bytes]) -> int:
    import psutil

    try:
        watched = psutil.Process(process.pid)
        # On Windows, a virtual environment's python.exe starts the real one as its child.
        family = [watched, *watched.children()] if os.name == "nt" else [watched]
        return sum(member.memory_info().rss for member in family)
    except psutil.Error:  # it has just ended
        return 0


def _read_in_worker[Result](reader: Callable[[bytes], Result], data: bytes, seconds: float) -> Result:
    faulthandler.dump_traceback_later(seconds + 5, exit=True)  # ends this process if its parent was killed
    try:
        return reader(data)
    except InputError, ImportError:
        raise
    except Exception:  # only a damaged file explains it
        raise _damaged() from None
    finally:
        faulthandler.cancel_dump_traceback_later()


def _damaged() -> InputError:
    return InputError("it is damaged or cut short")
