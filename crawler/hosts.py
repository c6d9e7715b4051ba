"""Spacing out the requests to each host."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime

from classify.errors import message
from crawler.reasons import CrawlError, Reason

#: A crawl waits this long for a host that has asked for a pause. Past that, it leaves the rest for the next crawl.
PATIENCE_SECONDS = 120
LONGEST_PAUSE_SECONDS = 24 * 3600
FIRST_BACKOFF_SECONDS = 1.0
#: After this many failures in a row, a host is left alone for the rest of the crawl.
MAX_FAILURES = 15


@dataclass
class Host:
    name: str
    #: When the next request may go out, in seconds since the epoch.
    free_at: float = 0
    crawl_delay: float = 0
    failures: int = 0
    last_at: float = 0
    _turns: asyncio.Lock = field(default_factory=asyncio.Lock)

    @asynccontextmanager
    async def turn(self, delay: float, deadline: float) -> AsyncIterator[None]:
        """With any delay, one request goes at a time, and the delay runs from the end of each."""
        delay = max(delay, self.crawl_delay)
        async with self._turns if delay or self.failures else nullcontext():
            while (wait := self._wait(delay, deadline)) > 0:
                await asyncio.sleep(wait)
            try:
                yield
            finally:
                self.last_at = time.time()
                self.free_at = max(self.free_at, self.last_at + delay)

    def _wait(self, delay: float, deadline: float) -> float:
        now = time.time()
        wait = max(self.free_at, self.last_at + delay, now) - now
        if self.failures >= MAX_FAILURES:
            cause = message("{host} failed {count} times in a row", host=self.name, count=MAX_FAILURES)
        elif wait > max(PATIENCE_SECONDS, delay) or (wait > delay and now + wait > deadline):
            cause = message(
                "{host} has asked for a pause, which lasts {count} more seconds", host=self.name, count=round(wait)
            )
        elif now + wait > deadline:
            cause = message("The crawl reached its time limit; the next one goes on from here")
        else:
            return wait
        raise CrawlError(Reason.POSTPONED, cause)

    def note_answer(self, status: int, retry_after: str) -> None:
        if status not in (429, 503):
            self.failures = 0
            return
        now, pause = time.time(), FIRST_BACKOFF_SECONDS * 2 ** min(self.failures, 8)
        with suppress(ValueError, OverflowError):
            seconds = retry_after.strip().isdecimal()
            pause = max(float(retry_after) if seconds else parsedate_to_datetime(retry_after).timestamp() - now, 1)
        if self.free_at <= now + self.crawl_delay:  # requests that were under way together count as one refusal
            self.failures += 1
        self.free_at = max(self.free_at, now + min(pause, LONGEST_PAUSE_SECONDS))


class Hosts(dict[str, Host]):
    def __missing__(self, name: str) -> Host:
        return self.setdefault(name, Host(name))
