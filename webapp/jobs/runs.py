"""Running a job in this process: the lock, the claim, progress, the heartbeat and the outcome."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.db import Error, connection, transaction
from django.db.models import F
from django.utils import timezone

from classify.errors import MenleiError, Message, message
from webapp.core.database import update_rows
from webapp.jobs import locks, queue, recovery
from webapp.jobs.faults import OUTAGES, one_line, surviving
from webapp.jobs.locks import BusyError
from webapp.jobs.models import Job, JobQuerySet, State
from webapp.jobs.processes import end_now

logger = logging.getLogger(__name__)
#: How often progress is saved and cancellation is looked for, so that a cancelled job ends within a second.
REPORT_SECONDS = 0.7
#: Is told the fraction done and the present step.
type Observer = Callable[[float, Message], None]


class Run:
    """A claimed job. Its methods touch no database, so any thread may call them."""

    def __init__(self, job: Job, observer: Observer | None = None, stops_itself: bool = False) -> None:
        self.job = job
        #: Its work watches `cancelled`, so that the other jobs of its process can go on.
        self.stops_itself = stops_itself
        self.cancelled = False
        self.result: dict[str, Any] = {}
        self.fraction = 0.0
        self.status = message("Starting")
        self.failed = False
        self.has_progressed = True
        self._observer = observer

    def progress(self, fraction: float, status: Message) -> None:
        """Call it whenever work was done: a job that stays silent for long is stopped as hung."""
        self.fraction = min(max(fraction, 0.0), 1.0)
        self.status = status
        self.has_progressed = True
        if self._observer:
            self._observer(self.fraction, status)


#: Does a job's work, and returns a summary of it.
type Handler = Callable[[Run], Message]


class ProgressReporter:
    """One thread that saves the progress of this process's runs, and stops those that are cancelled."""

    def __init__(self) -> None:
        self._runs: set[Run] = set()
        self._guard = threading.Lock()
        self._started = False

    @contextmanager
    def watching(self, run: Run) -> Iterator[None]:
        with self._guard:
            self._runs.add(run)
            if not self._started:
                self._started = True
                threading.Thread(target=self._report_all, name="progress", daemon=True).start()
        try:
            yield
        finally:
            self._runs.discard(run)

    def _report_all(self) -> None:
        while True:
            time.sleep(REPORT_SECONDS)
            with self._guard:
                runs = list(self._runs)
                if not runs:
                    self._started = False
                    connection.close()
                    return
            if not locks.process_locks().intact():
                end_now("Lost the connection to the database")
            with surviving("Saving progress"):
                self._stop_cancelled(runs)
                _save_progress([run for run in runs if run.has_progressed])

    def _stop_cancelled(self, runs: list[Run]) -> None:
        current = _current(runs, Job.objects.all())
        for run in runs:
            if run in self._runs and run not in current:
                run.cancelled = True
                if not run.stops_itself:
                    end_now(f"Stopped: {run.job} was cancelled")


def _current(runs: list[Run], jobs: JobQuerySet) -> set[Run]:
    """Those that were neither cancelled nor given to another process."""
    rows = set(jobs.running().filter(pk__in=[run.job.pk for run in runs]).values_list("pk", "attempts"))
    return {run for run in runs if (run.job.pk, run.job.attempts) in rows}


def _save_progress(runs: list[Run]) -> None:
    """Only progress counts as a sign of life, or the reporter would cover for work that has hung."""
    if not runs:
        return
    now = timezone.now()
    with transaction.atomic():
        rows = []
        for run in _current(runs, Job.objects.select_for_update()):
            run.has_progressed = False
            rows.append((now, run.fraction, run.status.to_json(), run.job.pk))
        update_rows(Job, ["heartbeat_at", "progress", "status"], rows)


_reporter = ProgressReporter()


@contextmanager
def running(job: Job, observer: Observer | None = None, wait: float = locks.BRIEFLY) -> Iterator[Run]:
    """Claim a queued or unsaved job for the block, then record how it went. The last status is its outcome."""
    with locked(job, wait), claimed(job, observer) as run:
        yield run


@contextmanager
def locked(job: Job, wait: float = 0) -> Iterator[None]:
    """Keep other processes from running jobs like this one."""
    recovery.stop_hung(Job.objects.like(job))
    with locks.alone(job.lock_name, wait):
        recovery.recover(job)
        yield


@contextmanager
def claimed(job: Job, observer: Observer | None = None, stops_itself: bool = False) -> Iterator[Run]:
    """`running`, for a caller that has the job `locked`."""
    run = Run(_claim(job), observer, stops_itself)
    logger.info("Started %s", job)
    try:
        with _reporter.watching(run):
            yield run
    except BaseException as error:
        with suppress(Error):
            _record_failure(run, error)
        raise
    state = State.FAILED if run.failed else State.DONE
    if queue.finish(job.this_attempt(), state, run.status, progress=1, result=run.result):
        logger.info("Finished %s: %s", job, run.status)


def _claim(job: Job) -> Job:
    now = timezone.now()
    if job.pk is None:
        job.state = State.RUNNING
        job.attempts = 1
        job.started_at = now
        job.heartbeat_at = now
        job.save()
        return job
    waiting = Job.objects.queued().filter(pk=job.pk)
    updated = waiting.update(
        state=State.RUNNING,
        attempts=F("attempts") + 1,
        started_at=now,
        heartbeat_at=now,
        progress=0,
        process=job.process,
    )
    if not updated:
        raise BusyError("Job {number} is no longer waiting", number=job.pk)
    job.refresh_from_db()
    return job


def _record_failure(run: Run, error: BaseException) -> None:
    job = run.job
    if isinstance(error, KeyboardInterrupt):
        if job.foreground:  # a worker's job starts again with the next worker
            queue.cancel(job)
    elif isinstance(error, OUTAGES):  # nothing is wrong with the job itself
        recovery.try_again(job, message("A fault of the database or the machine: {cause}", cause=one_line(error)))
    else:
        unexpected = message("Unexpected error: {cause}", cause=repr(error))
        cause = error.message if isinstance(error, MenleiError) else unexpected
        queue.finish(job.this_attempt(), State.FAILED, cause, result=run.result)
        logger.info("Failed %s: %s", job, cause)


def perform(job: Job, handler: Handler, observer: Observer | None = None, wait: float = locks.BRIEFLY) -> Run:
    """Claim the job, do its work in this process, and record the outcome."""
    with running(job, observer, wait) as run:
        outcome = handler(run)
        run.progress(1, outcome)
    return run
