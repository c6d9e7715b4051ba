"""How the scheduler and the workers show that they are alive."""

import logging
import threading
import time
from datetime import timedelta

from django.db import Error, connection
from django.utils import timezone

from webapp.jobs.models import Pulse

logger = logging.getLogger(__name__)
SCHEDULER = "scheduler"
QUEUES = ("crawl", "train")
PULSE_SECONDS = 10
DEAD_AFTER = timedelta(seconds=45)


def show_life(services: list[str]) -> None:
    pulses = [Pulse(service, timezone.now()) for service in services]
    Pulse.objects.bulk_create(pulses, update_conflicts=True, update_fields=["seen_at"], unique_fields=["service"])


def keep_showing(services: list[str]) -> None:
    def repeat() -> None:
        while True:
            try:
                show_life(services)
            except Error as error:
                logger.warning("Could not reach the database: %s", error)
                connection.close()
            time.sleep(PULSE_SECONDS)

    threading.Thread(target=repeat, daemon=True).start()


def alive() -> dict[str, bool]:
    """For the scheduler and for each queue's workers."""
    seen = set(Pulse.objects.filter(seen_at__gt=timezone.now() - DEAD_AFTER).values_list("service", flat=True))
    return {service: service in seen for service in (SCHEDULER, *QUEUES)}
