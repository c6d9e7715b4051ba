"""Putting jobs in the queue, taking them out, and recovering those whose process or message was lost."""

import logging
from datetime import timedelta
from itertools import islice
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from classify.errors import Message, message
from webapp.accounts.models import User
from webapp.database import writing
from webapp.jobs import broker, locks, pulses
from webapp.jobs.models import Attachment, Job, Kind, State

logger = logging.getLogger(__name__)
#: A job that keeps killing its process, say by running out of memory, is given up after this many tries.
MAX_ATTEMPTS = 5
RING_AGAIN_AFTER = timedelta(seconds=15)
RUNG_AGAIN = 8
KEPT_JOBS = 2000


def enqueue(
    kind: Kind,
    subject: str = "",
    arguments: dict[str, Any] | None = None,
    *,
    user: User | None = None,
    attachment: bytes | None = None,
) -> Job:
    """Queue a job for a worker, unless the very same one is waiting already."""
    identity = {"kind": kind, "subject": subject[:255], "arguments": arguments or {}}
    with writing():
        waiting = Job.objects.queued().filter(kind=kind, subject=identity["subject"], foreground=False)
        twin = next((job for job in waiting if job.arguments == identity["arguments"]), None)
        if twin and attachment is None:
            return twin
        job = Job.objects.create(requested_by=user, **identity)
        if attachment is not None:
            Attachment.objects.create(job=job, data=attachment)
        transaction.on_commit(lambda: broker.ring(job))
    return job


def finish(jobs: QuerySet[Job], state: State, status: Message, **fields: Any) -> int:
    return jobs.update(state=state, status=status.to_json(), finished_at=timezone.now(), **fields)


def cancel(job: Job) -> bool:
    """The job's process notices within a second and ends. False if the job had finished already."""
    return bool(finish(Job.objects.unfinished().filter(pk=job.pk), State.CANCELLED, message("Cancelled")))


def recover(lost: QuerySet[Job]) -> None:
    """Requeue jobs that are marked as running but have no process."""
    for job in lost:
        row = Job.objects.running().filter(pk=job.pk, attempts=job.attempts)
        if job.foreground:
            finish(row, State.FAILED, message("The command was stopped before it finished"))
        elif job.attempts >= MAX_ATTEMPTS:
            finish(row, State.FAILED, message("Its process was stopped {count} times", count=job.attempts))
        elif row.update(state=State.QUEUED, rung_at=timezone.now(), status=message("Starting again").to_json()):
            logger.warning("Requeued %s, whose process was lost", job)
            broker.ring(job)


def running_like(job: Job) -> QuerySet[Job]:
    return Job.objects.running().filter(kind=job.kind, subject=job.subject)


def sweep() -> None:
    for job in Job.objects.running():
        with locks.hold(job.lock_name) as abandoned:
            if abandoned:
                recover(running_like(job))
    # Only the head of each queue is announced again, or a long backlog would flood the broker.
    blocked = Job.objects.running().filter(kind=OuterRef("kind"), subject=OuterRef("subject"))
    waiting = Job.objects.queued().filter(~Exists(blocked)).order_by("id")
    for queue, alive in pulses.alive().items():
        for job in islice((job for job in waiting if alive and job.queue == queue), RUNG_AGAIN):
            if job.rung_at < timezone.now() - RING_AGAIN_AFTER:
                Job.objects.filter(pk=job.pk).update(rung_at=timezone.now())
                broker.ring(job)


def prune() -> None:
    finished = Job.objects.filter(finished_at__isnull=False)
    Attachment.objects.filter(job__finished_at__isnull=False).delete()
    if old := list(finished.values_list("pk", flat=True)[KEPT_JOBS : KEPT_JOBS + 500]):
        Job.objects.filter(pk__in=old).delete()
