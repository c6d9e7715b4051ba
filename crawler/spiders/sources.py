"""The spider that crawls sources, any number at once."""

import logging
from collections.abc import AsyncIterable, AsyncIterator, Sequence
from typing import Any

from scrapy import Request, Spider
from scrapy.http import Response

from classify.errors import message
from crawler.items import ArticleItem, Item
from crawler.lists.listing import Listing
from crawler.middlewares.duplicates import AlreadyScraped
from crawler.network.hosts import Hosts
from crawler.parsers import Parsers
from crawler.plan import Link, Plan
from crawler.reasons import CrawlError, Reason
from crawler.sink import Sink
from crawler.spiders.articles import ArticleLoader, item_from_row
from crawler.spiders.attachments import add_attachments, file_limits
from crawler.spiders.frontier import FrontierEntry
from crawler.spiders.moves import under_known_address
from crawler.spiders.schedule import Schedule
from crawler.spiders.session import Session, Site
from crawler.urls import is_document, same_site

logger = logging.getLogger(__name__)
Output = AsyncIterator[Request | Item]


class SourcesSpider(Spider):
    """`sites` gives the plans of one site at a time, and may go on giving more while the spider runs."""

    def __init__(self, sites: AsyncIterable[Sequence[Plan]], sink: Sink, hosts: Hosts, **options: Any) -> None:
        super().__init__(**options)
        self.sites = sites
        self.sink = sink
        self.hosts = hosts
        self.parsers = Parsers(sink.prepare)

    async def start(self) -> Output:
        async for plans in self.sites:
            site = Site()
            schedules = [Schedule(Session(plan, site), self.sink) for plan in plans]
            for schedule in schedules:
                async for output in self._advance(schedule):
                    yield output

    def closed(self, reason: str) -> None:
        self.parsers.close()

    async def parse_list(self, response: Response, schedule: Schedule, entry: FrontierEntry) -> Output:
        async for output in self._follow_list(schedule, entry, response):
            yield output

    async def list_failed(self, failure: Any) -> Output:
        failure.trap(CrawlError)
        schedule = failure.request.cb_kwargs["schedule"]
        for item in schedule.lists.fail(failure.request.cb_kwargs["entry"], failure.value):
            yield item
        async for output in self._advance(schedule):
            yield output

    async def parse_article(self, response: Response, schedule: Schedule, link: Link) -> Output:
        session = schedule.session
        item: ArticleItem | None
        try:
            loaded = await ArticleLoader(session, link, self.parsers, schedule.scripted).load_item(response)
            await add_attachments(loaded, session, self.sink, self.parsers)
            item = await under_known_address(loaded, response, session, self.sink)
        except Exception as error:
            item = _item_for_error(session, link, _as_crawl_error(error, link.url))
        async for output in self._end_article(schedule, link, item):
            yield output

    async def article_failed(self, failure: Any) -> Output:
        failure.trap(CrawlError, AlreadyScraped)
        schedule = failure.request.cb_kwargs["schedule"]
        link = failure.request.cb_kwargs["link"]
        if failure.check(AlreadyScraped):
            item: ArticleItem | None = ArticleItem(schedule.session.plan, link, failure.value.url)
        else:
            item = _item_for_error(schedule.session, link, failure.value)
        async for output in self._end_article(schedule, link, item):
            yield output

    async def _follow_list(self, schedule: Schedule, entry: FrontierEntry, page: Response | Listing) -> Output:
        lists = schedule.lists
        try:
            listing = page if isinstance(page, Listing) else await lists.read(entry, page)
            items = await lists.open_page(entry, listing) if listing else []
        except Exception as error:
            items = lists.fail(entry, _as_crawl_error(error, schedule.session.plan.url))
        for item in items:
            yield item
        async for output in self._advance(schedule):
            yield output

    async def _end_article(self, schedule: Schedule, link: Link, item: ArticleItem | None) -> Output:
        session = schedule.session
        if item:
            item = await self._prepared(session, item)
            if not item.reason and not link.revisit:
                session.report.articles += 1
            yield item
        session.site.end_article(link, item.url if item and item.document else "")
        session.in_progress -= 1
        async for output in self._advance(schedule):
            yield output

    async def _prepared(self, session: Session, item: ArticleItem) -> ArticleItem:
        try:
            await self.parsers.prepare(item)
        except Exception as error:
            return _failed_item(session, item.link, _as_crawl_error(error, item.url))
        return item

    async def _advance(self, schedule: Schedule) -> Output:
        for step in schedule.advance():
            if isinstance(step, Link):
                yield self._article_request(schedule, step)
            elif not isinstance(step, FrontierEntry):
                yield step
            elif step.request in schedule.lists.read_ahead:
                async for output in self._follow_list(schedule, step, schedule.lists.read_ahead.pop(step.request)):
                    yield output
            else:
                arguments = {"schedule": schedule, "entry": step}
                yield schedule.lists.request(
                    step, callback=self.parse_list, errback=self.list_failed, cb_kwargs=arguments
                )

    def _article_request(self, schedule: Schedule, link: Link) -> Request:
        limits = file_limits() if is_document(link.url) else {}
        return schedule.session.request(
            link.url,
            meta={"link": link, "allow_offsite": link.offsite, "allow_documents": True, **limits},
            headers=link.validators.headers(),
            callback=self.parse_article,
            errback=self.article_failed,
            cb_kwargs={"schedule": schedule, "link": link},
        )


def _as_crawl_error(error: Exception, url: str) -> CrawlError:
    """A fault of Menlei's on one strange page must not end the crawls of all the other sites."""
    if isinstance(error, CrawlError):
        return error
    if isinstance(error, ChildProcessError):
        logger.error("Could not read %s: %s", url, error)
        return CrawlError(Reason.FAILED, message("The process that read the page ended, perhaps for lack of memory"))
    logger.error("Could not read %s", url, exc_info=error)
    return CrawlError(Reason.FAILED, message("Unexpected error: {cause}", cause=type(error).__name__))


def _item_for_error(session: Session, link: Link, error: CrawlError) -> ArticleItem | None:
    """None if the link is left for the next crawl, with the rest of its list."""
    if error.reason is Reason.POSTPONED:
        if same_site(link.url, session.plan.url) or session.is_over:
            session.interrupt(error)
            session.waiting.appendleft(link)
            return None
        error = CrawlError(Reason.FAILED, error.message)  # another site's pause does not hold up this one
    return item_from_row(session.plan, link, error.status) or _failed_item(session, link, error)


def _failed_item(session: Session, link: Link, error: CrawlError) -> ArticleItem:
    session.note_failure(link, error)
    return ArticleItem(session.plan, link, reason=error.reason, status=error.status)
