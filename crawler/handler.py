"""Scrapy's download handler: the guarded client, at each host's own pace."""

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.client import Client
from crawler.hosts import Hosts
from crawler.plan import Plan
from crawler.reasons import CrawlError, Reason
from crawler.urls import host_of, same_site


class PoliteHandler(BaseDownloadHandler):
    """A request's meta gives its `plan`, its `deadline` and its `download_maxsize`."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._client = Client()
        self._hosts: Hosts = crawler.spider.hosts  # type: ignore[union-attr]

    async def download_request(self, request: Request) -> Response:
        plan: Plan = request.meta["plan"]
        host = self._hosts[host_of(request.url)]
        async with host.turn(plan.delay, request.meta["deadline"]):
            try:
                reply = await self._client.get(
                    request.url,
                    dict(request.headers.to_tuple_list()),
                    intranet=plan.intranet and same_site(request.url, plan.url),
                    max_bytes=request.meta["download_maxsize"],
                )
            except CrawlError as error:
                host.failures += error.reason is Reason.FAILED
                raise
            host.note_answer(reply.status, reply.headers.get("retry-after", ""))
        return Response(reply.url, reply.status, reply.headers, reply.body, request=request)

    async def close(self) -> None:
        await self._client.close()
