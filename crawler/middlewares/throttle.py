"""Spaces out the requests to each host.

Scrapy's download delay runs from the start of a request, is fixed for the whole crawl, and knows neither Retry-After
nor a deadline.
"""

import asyncio
import time
from collections import defaultdict
from contextlib import suppress
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, StopDownload
from scrapy.http import Response

from classify.errors import message
from crawler.network.hosts import Host, Hosts
from crawler.reasons import CrawlError, Reason
from crawler.responses import header
from crawler.spiders.session import Session
from crawler.urls import host_of

#: A crawl waits this long for a host that has asked for a pause. Past that, it leaves the rest for the next crawl.
PATIENCE_SECONDS = 120
#: After this many failures in a row, a host is left alone for the rest of the crawl.
MAX_FAILURES = 15
#: A waiting request wakes this often, to notice that its crawl was cancelled or that its host is free.
_POLL_SECONDS = 1.0


class _Gate:
    """The requests to one host."""

    def __init__(self) -> None:
        #: Held by the one that goes next.
        self.queue = asyncio.Lock()
        self.under_way: set[Request] = set()
        self.one_ended = asyncio.Event()


class ThrottleMiddleware:
    """With any delay, one request goes at a time, and the delay runs from the end of each."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._hosts: Hosts = vars(crawler.spider).get("hosts", Hosts())
        self._most_at_once = crawler.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        self._gates: dict[str, _Gate] = defaultdict(_Gate)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        session = request.meta.get("session")
        if session is None:
            return
        host = self._hosts[host_of(request.url)]
        gate = self._gates[host.name]
        request.meta["download_slot"] = host.name
        host.requests += 1
        try:
            async with gate.queue:
                await self._reserve(host, session)
                await self._wait_for_turn(host, gate, session)
        except BaseException:
            host.requests -= 1
            raise
        gate.under_way.add(request)

    async def _reserve(self, host: Host, session: Session) -> None:
        give_up_at = time.time() + PATIENCE_SECONDS
        while not await self._hosts.reserve(host):
            session.check_time(_POLL_SECONDS)
            if time.time() > give_up_at or not self._crawler.crawling:
                raise CrawlError(Reason.POSTPONED, message("Another crawl is using {host}", host=host.name))
            await asyncio.sleep(_POLL_SECONDS)

    async def _wait_for_turn(self, host: Host, gate: _Gate, session: Session) -> None:
        while True:
            if not self._crawler.crawling:  # or a stopping crawler would wait for this request
                session.plan.cancelled = True
            careful = session.plan.delay or host.crawl_delay or host.failures
            # A stopping crawler drops its downloads without telling this middleware.
            if len(gate.under_way) >= (1 if careful else self._most_at_once) and not session.plan.cancelled:
                gate.one_ended.clear()
                with suppress(TimeoutError):
                    await asyncio.wait_for(gate.one_ended.wait(), _POLL_SECONDS)
                continue
            wait = _seconds_to_wait(host, session)
            if wait <= 0:
                return
            await asyncio.sleep(min(wait, _POLL_SECONDS))

    def process_response(self, request: Request, response: Response) -> Response:
        host = self._host_under_way(request)
        if host:
            if response.status in (429, 503):
                host.back_off(header(response, "Retry-After"))
            else:
                host.failures = 0
            self._end_turn(host, request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        host = self._host_under_way(request)
        if host:
            if _is_failure(exception):
                host.failures += 1
            self._end_turn(host, request)

    def _host_under_way(self, request: Request) -> Host | None:
        """None for a request that was refused before its turn."""
        name = host_of(request.url)
        if name in self._gates and request in self._gates[name].under_way:
            return self._hosts[name]
        return None

    def _end_turn(self, host: Host, request: Request) -> None:
        host.last_at = time.time()
        host.rest(request.meta["session"].plan.delay)
        # Crawl-delay is known only once robots.txt is read: see `RobotsTxtMiddleware`.
        if not request.meta.get("dont_obey_robotstxt"):
            host.rest(host.crawl_delay)
        host.requests -= 1
        gate = self._gates[host.name]
        gate.under_way.remove(request)
        gate.one_ended.set()


def _is_failure(exception: Exception) -> bool:
    """Not a download that Menlei refused or cut short."""
    if isinstance(exception, CrawlError):
        return exception.reason is Reason.FAILED
    return not isinstance(exception, StopDownload | DownloadCancelledError)


def _seconds_to_wait(host: Host, session: Session) -> float:
    """Raises `CrawlError` if the request has to be left for the next crawl."""
    now = time.time()
    wait = max(host.free_at, host.last_at + session.plan.delay, now) - now
    delay = max(session.plan.delay, host.crawl_delay)
    if host.failures >= MAX_FAILURES:
        cause = message("{host} failed {count} times in a row", host=host.name, count=MAX_FAILURES)
        raise CrawlError(Reason.POSTPONED, cause)
    if wait > delay and (wait > PATIENCE_SECONDS or now + wait > session.deadline):
        cause = message(
            "{host} has asked for a pause, which lasts {count} more seconds", host=host.name, count=round(wait)
        )
        raise CrawlError(Reason.POSTPONED, cause)
    session.check_time(wait)
    return wait
