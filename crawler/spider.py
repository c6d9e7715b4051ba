"""The spider: plans in, findings to a sink."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import Crawler

from crawler.client import Reply
from crawler.harvest import Harvest
from crawler.hosts import Hosts
from crawler.parsers import Parsers
from crawler.plan import Plan, Sink
from crawler.settings import SETTINGS
from crawler.urls import host_of
from crawler.walk import Walk


class SourceSpider(Spider):
    """Walks all of its sources at once. Requests are awaited, as a list's bookmark must wait for its articles."""

    name = "sources"
    plans: Sequence[Plan]
    sink: Sink
    hosts: Hosts
    #: Scrapy would only log it.
    error: BaseException | None = None

    async def start(self) -> AsyncIterator[Any]:
        try:
            async with asyncio.TaskGroup() as tasks:
                with Parsers(tasks) as parsers:
                    harvest = Harvest(parsers)
                    walks = (Walk(plan, self.download, harvest, self.sink) for plan in self.plans)
                    await asyncio.wait([tasks.create_task(walk.run()) for walk in walks])
        except ExceptionGroup as group:
            self.error = group
        return
        yield

    async def download(self, url: str, headers: dict[str, str], meta: dict[str, Any]) -> Reply:
        request = Request(url, headers=headers, meta=meta | {"verbatim_url": True, "download_slot": host_of(url)})
        response = await self.crawler.engine.download_async(request)
        kept = {name.lower(): value for name, value in response.headers.to_tuple_list()}
        return Reply(url, response.status, kept, response.body)


def crawl(plans: Sequence[Plan], sink: Sink, hosts: Hosts) -> None:
    """A source's failure goes into its report. Only the sink's, or a fault of Menlei's, is raised."""

    async def run() -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(sink.drain())
            tasks.create_task(_run_spider(plans, sink, hosts))

    try:
        asyncio.run(run())
    except ExceptionGroup as group:
        raise _first(group) from None


def _first(error: Exception) -> Exception:
    return _first(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error


async def _run_spider(plans: Sequence[Plan], sink: Sink, hosts: Hosts) -> None:
    crawler = Crawler(SourceSpider, SETTINGS)
    try:
        await crawler.crawl_async(plans=plans, sink=sink, hosts=hosts)
    finally:
        await crawler.stop_async(mode="fast")
    if error := getattr(crawler.spider, "error", None):
        raise error
