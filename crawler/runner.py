"""Running spiders from other code.

Twisted's reactor cannot be started twice, so it gets a thread of its own for the life of the process.
"""

import asyncio
import threading
from collections.abc import AsyncIterator, Coroutine, Sequence
from concurrent.futures import Future
from functools import cache
from typing import Any, Self

from scrapy import Spider, signals
from scrapy.crawler import AsyncCrawlerRunner
from scrapy.settings import Settings
from scrapy.utils.reactor import install_reactor
from twisted.python.failure import Failure

from crawler.network.hosts import Hosts
from crawler.network.resolver import CheckedResolver
from crawler.plan import Plan
from crawler.sink import Sink
from crawler.spiders.sources import SourcesSpider

#: A cancelled spider needs a second, for its waiting requests to wake. Scrapy may wait on for one that it dropped.
_STOP_SECONDS = 2
_starting = threading.Lock()


class RunningSpider:
    """The sources' spider, running for the length of a `with` block, whose end waits for its sites.

    A source's failure goes into its report. Only the sink's, or the spider's own, is raised.
    """

    def __init__(self, sink: Sink, hosts: Hosts) -> None:
        self._sites: asyncio.Queue[Sequence[Plan] | None] = asyncio.Queue()
        spider = run_spider(SourcesSpider, name="sources", sites=self._each_site(), sink=sink, hosts=hosts)
        self._task = _ReactorTask(spider)

    async def _each_site(self) -> AsyncIterator[Sequence[Plan]]:
        while (plans := await self._sites.get()) is not None:
            yield plans

    def add_site(self, plans: Sequence[Plan]) -> None:
        _reactor_loop().call_soon_threadsafe(self._sites.put_nowait, plans)

    def raise_if_failed(self) -> None:
        if self._task.outcome.done():
            self._task.outcome.result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type:
            self._task.cancel()
        else:
            _reactor_loop().call_soon_threadsafe(self._sites.put_nowait, None)
            self._task.wait()


def crawl(plans: Sequence[Plan], sink: Sink, hosts: Hosts) -> None:
    with RunningSpider(sink, hosts) as spider:
        spider.add_site(plans)


async def run_spider(spider_class: type[Spider], **arguments: Any) -> None:
    """Raises the first error of a callback or a pipeline, which Scrapy would only log."""
    settings = Settings()
    settings.setmodule("crawler.settings", priority="project")
    settings.set("EXTENSIONS_BASE", {})  # statistics, logs and feeds, which only `scrapy crawl` shows
    runner = AsyncCrawlerRunner(settings)
    crawler = runner.create_crawler(spider_class)
    fault: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def note_fault(failure: Failure) -> None:
        if failure.value and not fault.done():
            fault.set_exception(failure.value)

    crawler.signals.connect(note_fault, signals.spider_error)
    crawler.signals.connect(note_fault, signals.item_error)
    crawling = runner.crawl(crawler, **arguments)
    try:
        await asyncio.wait([crawling, fault], return_when=asyncio.FIRST_COMPLETED)
    finally:
        fault.cancel()
        await crawler.stop_async(mode="fast")
    if not fault.cancelled():
        fault.result()
    await crawling


def in_reactor[Result](coroutine: Coroutine[Any, Any, Result]) -> Result:
    return _ReactorTask(coroutine).wait()


class _ReactorTask[Result]:
    """A coroutine that runs in the reactor's thread."""

    def __init__(self, coroutine: Coroutine[Any, Any, Result]) -> None:
        self._ended = threading.Event()
        with _starting:
            loop = _reactor_loop()
        self.outcome = asyncio.run_coroutine_threadsafe(self._run(coroutine), loop)

    async def _run(self, coroutine: Coroutine[Any, Any, Result]) -> Result:
        try:
            return await coroutine
        finally:
            self._ended.set()

    def wait(self) -> Result:
        try:
            return self.outcome.result()
        except KeyboardInterrupt:
            self.cancel()
            raise

    def cancel(self) -> None:
        self.outcome.cancel()
        self._ended.wait(_STOP_SECONDS)


@cache
def _reactor_loop() -> asyncio.AbstractEventLoop:
    started: Future[asyncio.AbstractEventLoop] = Future()
    threading.Thread(target=_run_reactor, args=[started], name="reactor", daemon=True).start()
    return started.result()


def _run_reactor(started: Future[asyncio.AbstractEventLoop]) -> None:
    try:
        install_reactor()
        from twisted.internet import reactor

        CheckedResolver(reactor).install_on_reactor()
    except Exception as error:
        started.set_exception(error)
        return
    started.set_result(asyncio.get_event_loop())
    reactor.run(installSignalHandlers=False)  # type: ignore[misc, call-arg]
