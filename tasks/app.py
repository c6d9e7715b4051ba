"""The Celery app. Start it with `menlei service worker` and `menlei service beat`, or with `menlei up`."""

import os
from typing import Any

import django
from celery import Celery
from celery.beat import ScheduleEntry, Scheduler
from celery.signals import worker_ready
from django.db import connection

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "webapp.settings")
django.setup()

from webapp.jobs import broker, pulses, supervising, ticking  # noqa: E402

app = Celery("menlei", config_source=broker.celery_settings())


@app.task(name=broker.RUN_JOB, acks_late=True)  # late, so that a busy worker leaves the next job to an idle one
def run_job(job_id: int) -> None:
    try:
        supervising.supervise(job_id)
    finally:
        connection.close()


@app.task(name="menlei.tick")
def tick() -> None:
    ticking.tick()


class InlineScheduler(Scheduler):
    """Runs the tick in beat's own process, so that busy workers cannot hold it up."""

    def apply_entry(self, entry: ScheduleEntry, producer: Any = None) -> None:
        app.tasks[entry.task].run()


@worker_ready.connect
def _show_life(**_: Any) -> None:
    pulses.keep_showing(list(app.amqp.queues.consume_from))


app.conf.beat_scheduler = "tasks.app:InlineScheduler"
app.conf.beat_schedule = {"tick": {"task": tick.name, "schedule": ticking.TICK_SECONDS}}
