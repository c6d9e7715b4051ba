"""Obeys robots.txt as RFC 9309 asks, and its Crawl-delay. Scrapy's own crawls on when the file cannot be had."""

import asyncio
from typing import Self

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler

from classify.errors import message
from crawler.client import ROBOT_NAME
from crawler.reasons import CrawlError, Reason
from crawler.redirects import follow
from crawler.spider import SourceSpider
from crawler.urls import host_of

MAX_RULES_BYTES = 512 * 1024


class RobotsMiddleware:
    def __init__(self, spider: SourceSpider) -> None:
        self._spider = spider
        self._rules: dict[tuple[str, bool], asyncio.Task[Protego]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        assert isinstance(crawler.spider, SourceSpider)
        return cls(crawler.spider)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt"):
            return
        origin = "/".join(request.url.split("/", 3)[:3])
        key = origin, request.meta["plan"].intranet
        if key not in self._rules:
            self._rules[key] = asyncio.create_task(self._read_rules(origin, request))
        if not (await self._rules[key]).can_fetch(request.url, ROBOT_NAME):
            raise CrawlError(Reason.ROBOTS, message("The site's robots.txt does not let crawlers read this page"))

    async def _read_rules(self, origin: str, request: Request) -> Protego:
        meta = request.meta | {"dont_obey_robotstxt": True}
        try:
            reply = await follow(f"{origin}/robots.txt", lambda url: self._spider.download(url, {}, meta))
        except CrawlError as error:
            if error.reason in (Reason.FAILED, Reason.PRIVATE, Reason.POSTPONED):
                raise
            return Protego.parse("")
        if reply.status >= 500 or reply.status == 429:
            cause = message(
                "The site's robots.txt cannot be read (HTTP {status}), so nothing is fetched until it can",
                status=reply.status,
            )
            raise CrawlError(Reason.FAILED, cause)
        rules = Protego.parse(reply.body[:MAX_RULES_BYTES].decode("utf-8-sig", "ignore") if reply.status == 200 else "")
        host = self._spider.hosts[host_of(request.url)]
        host.crawl_delay = max(host.crawl_delay, rules.crawl_delay(ROBOT_NAME) or 0)
        return rules
