"""Putting jobs in the queue and taking them out."""

import math
from collections.abc import Collection, Iterator, Sized
from datetime import timedelta
from typing import Any

from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from classify.errors import Message, message
from webapp.accounts.models import User
from webapp.core.database import writing
from webapp.jobs import broker, heartbeats
from webapp.jobs.models import Job, Kind, State, Upload

#: Finished jobs that stay in the list. A judgement: more history against a table that recovery scans.
KEPT_JOBS = 2000
#: Time for another worker to get its message and start a process.
_LEFT_TO_OTHERS = timedelta(seconds=5)


def enqueue(
    kind: Kind,
    subject: str = "",
    arguments: dict[str, Any] | None = None,
    *,
    user: User | None = None,
    upload: bytes | None = None,
    dispatch: bool = True,
) -> Job:
    """Queue a job for a worker, unless the very same one is waiting already."""
    identity = {"kind": kind, "subject": subject[:255], "arguments": arguments or {}}
    with writing():
        waiting = Job.objects.queued().filter(kind=kind, subject=identity["subject"], foreground=False)
        twin = next((job for job in waiting if job.arguments == identity["arguments"]), None)
        if twin and upload is None:
            return twin
        job = Job.objects.create(requested_by=user, **identity)
        if upload is not None:
            Upload.objects.create(job=job, data=upload)
        if dispatch:
            transaction.on_commit(lambda: broker.dispatch(job))
    return job


def crawls_to_claim(running_here: Sized, room: int) -> Iterator[Job]:
    """A crawl process's even share of the queued crawls, and any that the other processes have left waiting.

    Claim each before taking the next, so that one which another process has just won does not use up the share.
    """
    crawls = Job.objects.filter(kind=Kind.CRAWL, foreground=False)
    # Those that a person asked for come first.
    queued = list(crawls.startable().order_by(F("requested_by").asc(nulls_last=True), "pk")[:room])
    if not queued:
        return
    share = math.ceil(crawls.unfinished().count() / max(heartbeats.crawl_slots(), 1))
    left_waiting = timezone.now() - _LEFT_TO_OTHERS
    for job in queued:
        if len(running_here) < share or job.created_at < left_waiting:
            yield job


def crawls_to_join(sites: Collection[str]) -> list[Job]:
    """The queued crawls of sites that this process is crawling, and so no other can."""
    return list(Job.objects.queued().filter(kind=Kind.CRAWL, foreground=False, subject__in=sites))


def finish(jobs: QuerySet[Job], state: State, status: Message, **fields: Any) -> int:
    return jobs.update(state=state, status=status.to_json(), finished_at=timezone.now(), **fields)


def cancel(job: Job) -> bool:
    """The job's process notices within a second and ends. False if the job had finished already."""
    return bool(finish(Job.objects.unfinished().filter(pk=job.pk), State.CANCELLED, message("Cancelled")))


def prune() -> None:
    """Delete finished jobs' uploads, the oldest jobs, and expired sign-ins."""
    finished = Job.objects.filter(finished_at__isnull=False)
    Upload.objects.filter(job__in=finished).delete()
    # At most KEPT_JOBS at a time, to keep the transaction short.
    surplus = list(finished.values_list("pk", flat=True)[KEPT_JOBS : 2 * KEPT_JOBS])
    Job.objects.filter(pk__in=surplus).delete()
    SessionStore.clear_expired()
