import pytest

from webapp.jobs import broker
from webapp.jobs.models import QUEUES


@pytest.fixture
def messages(transactional_db):
    """Takes all messages from a queue of the real broker, and returns their job ids."""

    def take(queue):
        taken = []
        with broker._connection() as connection:
            while message := connection.default_channel.basic_get(queue, no_ack=True):
                taken += message.decode()[0]
        return taken

    broker.prepare()
    for queue in QUEUES:
        take(queue)
    return take
