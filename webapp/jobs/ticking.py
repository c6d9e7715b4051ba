"""All that happens by the clock. Each step looks at what is due now, so missed ticks add up to one."""

import logging

from django.contrib.sessions.backends.db import SessionStore
from django.db import connection

from webapp.jobs import broker, pulses, queue
from webapp.sources.scheduling import start_due
from webapp.training.upkeep import prune_versions, refile_if_due, train_if_due

logger = logging.getLogger(__name__)
TICK_SECONDS = 5
_STEPS = (
    queue.sweep,
    start_due,
    train_if_due,
    refile_if_due,
    queue.prune,
    prune_versions,
    broker.forget_consumed,
    SessionStore.clear_expired,
    lambda: pulses.show_life([pulses.SCHEDULER]),
)


def tick() -> None:
    for step in _STEPS:
        try:
            step()
        except Exception:  # one step's fault must not stop the others
            logger.exception("The scheduler's step %s failed", step.__name__)
            connection.close()
