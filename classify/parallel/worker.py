"""A process that runs functions for its parent.

It is a plain subprocess that reads pickles from a pipe. Unlike those of `multiprocessing`, it never imports the
caller's main script, can be started from a Celery worker, and ends by itself when its parent is killed.
"""

import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from subprocess import PIPE, Popen
from typing import Any

#: A result, or else an error.
type Outcome = tuple[Any, Exception | None]


class Worker:
    """It serves one thread at a time. `settings` are added to its environment."""

    def __init__(self, settings: Mapping[str, str] | None = None, stderr: int | None = None) -> None:
        environment = {**os.environ, **(settings or {}), "PYTHONPATH": os.pathsep.join(sys.path)}
        command = [sys.executable, "-P", "-m", __name__]
        self.process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=stderr, env=environment)

    @property
    def is_alive(self) -> bool:
        """False in a fork of its parent, which must not share the pipes."""
        return self.process.poll() is None

    def run[Result](self, task: Callable[[], Result]) -> Result:
        """`task()`. It and its outcome must be picklable. Raises `ChildProcessError` if the process ends first."""
        assert self.process.stdin and self.process.stdout
        try:
            pickle.dump(task, self.process.stdin, pickle.HIGHEST_PROTOCOL)
            self.process.stdin.flush()
            result, error = pickle.load(self.process.stdout)
        except EOFError, OSError, pickle.UnpicklingError:  # on Windows, a broken pipe is a plain `OSError`
            self.end()
            raise ChildProcessError("a worker process ended unexpectedly, perhaps for lack of memory") from None
        except BaseException:  # part of the task may have been sent
            self.end()
            raise
        if error:
            raise error
        return result

    def end(self) -> None:
        """Kill it, close its pipes and wait for it."""
        with suppress(OSError), self.process:  # closing its input fails if a request is still unsent
            self.process.kill()


def outcome_of(task: Callable[[], Any]) -> Outcome:
    try:
        return task(), None
    except Exception as error:
        return None, error


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    gc.set_threshold(50_000)  # parsing makes many short-lived objects and no cycles
    answers = sys.stdout.buffer
    sys.stdout = sys.stderr  # a stray print must not corrupt the answers
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            answer = outcome_of(pickle.load(sys.stdin.buffer))
            answers.write(pickle.dumps(answer, pickle.HIGHEST_PROTOCOL))
            answers.flush()


if __name__ == "__main__":
    _serve()
