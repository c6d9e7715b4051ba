"""A worker's side of a job: a process of its own, which can be killed whatever it is doing."""

import logging
import subprocess
from contextlib import suppress
from datetime import timedelta

from django.db import Error, connection
from django.utils import timezone

from classify.errors import message
from webapp.jobs import locks, queue
from webapp.jobs.models import Job, Kind, State
from webapp.processes import kill_tree, start_menlei

logger = logging.getLogger(__name__)
TIME_LIMITS = dict.fromkeys(Kind, timedelta(hours=12)) | {Kind.CRAWL: timedelta(hours=3)}
SILENCE_LIMIT = timedelta(minutes=10)
POLL_SECONDS = 2.0


def supervise(job_id: int) -> None:
    """Does nothing if the job is not waiting, or if one like it is running: the sweep will ring again."""
    if not (job := Job.objects.queued().filter(pk=job_id).first()):
        return
    with locks.hold(job.lock_name) as free:
        if not free:
            return
    process = start_menlei("runjob", str(job_id))
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(POLL_SECONDS)
            break
        try:
            if _must_stop(job_id):
                kill_tree(process.pid)
        except Error:
            connection.close()
    with locks.hold(job.lock_name) as free:
        if free:
            queue.recover(queue.running_like(job))


def _must_stop(job_id: int) -> bool:
    job, now = Job.objects.filter(pk=job_id).first(), timezone.now()
    if job is None or job.state == State.CANCELLED:
        return True
    if job.state == State.RUNNING and job.started_at and job.heartbeat_at:
        if now - job.started_at > TIME_LIMITS[Kind(job.kind)] or now - job.heartbeat_at > SILENCE_LIMIT:
            logger.warning("Stopping %s, which hung", job)
            queue.finish(Job.objects.running().filter(pk=job_id), State.FAILED, message("It hung, and was stopped"))
            return True
    return False
