"""The spider's side of the archive: it answers look-ups, and keeps items in order until they are written."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self

from django.db import connection

from classify.document import Document
from classify.example import Original
from crawler.items import ArticleItem, Item, ReportItem
from crawler.plan import Link, Plan
from crawler.sink import Sink
from webapp.ingest.items import Prepared
from webapp.jobs.faults import OUTAGES
from webapp.pages.files import attached_files
from webapp.sources.crawl import frontier, moves
from webapp.sources.crawl.summary import CrawlSummary

#: Items written at a time. More would mean fewer transactions, but more pages in memory.
BATCH_SIZE = 256
#: How long a batch may wait to fill up.
LINGER_SECONDS = 0.5
#: How often a source that waits for the archive looks for room.
_POLL_SECONDS = 0.05


class ArchiveSink(Sink):
    """The coroutines run in the spider's thread, and the rest in the thread that writes."""

    def __init__(self) -> None:
        self.prepare = Prepared.of
        #: The sources in progress.
        self.summaries: dict[Plan, CrawlSummary] = {}
        #: A thread of its own, so that the spider's look-ups never wait for a batch to be written.
        self.reader = ThreadPoolExecutor(1)
        self._items: deque[tuple[CrawlSummary, Item]] = deque()
        self._reported: set[Plan] = set()
        self._ready = threading.Event()
        self._stopping = False
        #: The spider takes it for one page's failure, but it ends every job, to be tried again.
        self._outage: Exception | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        # The lambda makes the thread look up its own connection.
        self.reader.submit(lambda: connection.close())
        self.reader.shutdown()

    async def _read[Result](self, function: Callable[..., Result], *arguments: Any) -> Result:
        try:
            return await asyncio.wrap_future(self.reader.submit(function, *arguments))
        except OUTAGES as error:
            self._outage = error
            raise

    async def sift(self, plan: Plan, links: list[Link]) -> tuple[list[Link], list[ArticleItem]]:
        summary = self.summaries[plan]
        wanted, stored, seen_articles = await self._read(frontier.filter_links, summary.source.pk, plan, links)
        summary.listed += seen_articles
        if wanted and summary.last_visit_id:
            await self._read(moves.find_former_urls, summary.source.pk, summary.last_visit_id, wanted, links)
        return wanted, stored

    async def holds(self, url: str, document: Document) -> bool:
        return await self._read(moves.has_version, url, document)

    async def attached_files(self, url: str) -> list[Original]:
        return await self._read(attached_files, url)

    async def has_new(self, plan: Plan, links: list[Link]) -> bool:
        wanted, stored, _ = await self._read(frontier.filter_links, self.summaries[plan].source.pk, plan, links)
        return bool(wanted or stored)

    async def put(self, item: Item) -> None:
        if isinstance(item, ArticleItem) and item.prepared:
            item.originals = ()  # compressed, they take a quarter of the memory
        self._items.append((self.summaries[item.plan], item))
        if isinstance(item, ReportItem):
            self._reported.add(item.plan)
        if len(self._items) >= BATCH_SIZE or len(self._reported) == len(self.summaries):
            self._ready.set()
        while len(self._items) > 2 * BATCH_SIZE and not self._stopping:
            await asyncio.sleep(_POLL_SECONDS)

    def take_batch(self) -> list[tuple[CrawlSummary, Item]]:
        if len(self._items) < BATCH_SIZE:
            self._ready.wait(LINGER_SECONDS)
        self._ready.clear()
        if self._outage:
            raise self._outage
        return [self._items.popleft() for _ in range(min(len(self._items), BATCH_SIZE))]

    def forget(self, plan: Plan) -> None:
        del self.summaries[plan]
        self._reported.discard(plan)

    def stop_waiting(self) -> None:
        """No more batches will be taken."""
        self._stopping = True
