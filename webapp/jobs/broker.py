"""The doorbell: tells a worker that a job row is waiting. A lost message costs only time, as the sweep rings again."""

import logging
import sqlite3
from contextlib import closing
from functools import cache
from typing import TYPE_CHECKING, Any

from django.conf import settings

from webapp.home import private_file
from webapp.jobs.models import Job
from webapp.jobs.pulses import QUEUES

if TYPE_CHECKING:
    from celery import Celery

logger = logging.getLogger(__name__)
RUN_JOB = "menlei.run_job"


def _is_local() -> bool:
    return settings.BROKER_URL.startswith("sqla+")


def celery_settings() -> dict[str, Any]:
    if _is_local():
        private_file(settings.BROKER_FILE)
        transport: dict[str, Any] = {"polling_interval": 0.25, "connect_args": {"timeout": 30}}
    else:
        transport = {"socket_timeout": 10, "socket_connect_timeout": 2, "health_check_interval": 15}
    return {
        "broker_url": settings.BROKER_URL,
        "broker_transport_options": transport,
        "broker_connection_retry_on_startup": True,
        "broker_connection_max_retries": None,
        "task_ignore_result": True,
        "task_publish_retry_policy": {"max_retries": 1, "interval_start": 0},
        "worker_prefetch_multiplier": 1,
        "worker_enable_remote_control": False,
        "worker_hijack_root_logger": False,
    }


@cache
def _sender() -> "Celery":
    from celery import Celery

    return Celery("menlei", set_as_current=False, config_source=celery_settings())


def ring(job: Job) -> None:
    try:
        _sender().send_task(RUN_JOB, args=[job.pk], queue=job.queue)
    except Exception as error:  # each transport has errors of its own, and none of them may lose the job
        logger.warning("Could not announce %s, so it waits for the next sweep: %s", job, error)


def prepare() -> None:
    """Create the local broker's tables, before several processes race to."""
    if _is_local():
        with _sender().connection() as connection:
            for queue in QUEUES:
                connection.default_channel.queue_declare(queue)


def forget_consumed() -> None:
    """The local transport only hides a message that was delivered."""
    if _is_local():
        with closing(sqlite3.connect(settings.BROKER_FILE, timeout=30)) as broker, broker:
            if broker.execute("SELECT 1 FROM sqlite_master WHERE name = 'kombu_message'").fetchone():
                broker.execute("DELETE FROM kombu_message WHERE NOT visible")
