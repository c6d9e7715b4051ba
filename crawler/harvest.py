"""From a link to a whole article, downloaded once however many sources list it."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable

from classify.parsing.originals import join_parts
from crawler.articles import Fetched, Part
from crawler.client import Reply
from crawler.parsers import Parsers
from crawler.plan import Finding, Link, Validators
from crawler.reasons import CrawlError, Reason
from crawler.urls import is_home, without_scheme
from crawler.visitor import Visitor

MAX_PARTS = 50
MAX_ARTICLE_BYTES = 32 << 20


class Harvest:
    def __init__(self, parsers: Parsers) -> None:
        self._parsers = parsers
        self._turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        #: Where each link's article was stored.
        self._stored: dict[str, str] = {}
        #: List pages, which are never articles whatever they look like.
        self.lists: set[str] = set()

    async def collect(self, link: Link, visitor: Visitor, put: Callable[[Finding], Awaitable[None]]) -> None:
        """Puts the link's article, or raises `CrawlError`."""
        key = without_scheme(link.url)
        async with self._turns[key]:
            if url := self._stored.get(key):
                await put(Finding(link, url))
                return
            await put(finding := await self._fetch(link, visitor))
            if finding.url:
                self._stored[key] = self._stored[without_scheme(finding.url)] = finding.url

    async def _fetch(self, link: Link, visitor: Visitor) -> Finding:
        async def read(url: str, validators: Validators) -> tuple[Reply, Part | None]:
            reply = await visitor.get(url, validators)
            if is_home(reply.url) or without_scheme(reply.url) in self.lists:
                raise CrawlError(Reason.NOT_ARTICLE if reply.url == url else Reason.MISSING)
            if reply.status == 304:
                return reply, None
            plan = visitor.plan
            page = Fetched(reply.url, reply.original(plan.encoding), link.text, plan.content_selector)
            return reply, await self._parsers.parse(page)

        reply, part = await read(link.url, link.validators)
        for _ in range(MAX_PARTS):
            if part and part.first_url:
                reply, part = await read(part.first_url, Validators())
        if part is None:
            return Finding(link)
        pages = {reply.url: (reply, part)}
        while part and part.next_url and part.next_url not in pages and len(pages) < MAX_PARTS:
            if sum(len(page.body) for page, _ in pages.values()) > MAX_ARTICLE_BYTES:
                break
            try:
                later, part = await read(part.next_url, Validators())
            except CrawlError as error:
                if link.revisit or error.reason.is_passing:
                    raise  # half an article must not pass for the whole
                break
            if not part or part.flaw is Reason.MISSING or later.url in pages:
                break
            pages[later.url] = later, part
        replies, parts = zip(*pages.values(), strict=True)
        if parts[0].flaw:
            raise CrawlError(parts[0].flaw)
        originals = [page.original(visitor.plan.encoding) for page in replies]
        document = join_parts([part.document for part in parts])
        if link.published and not document.published:
            document.published = originals[0].published = link.published
        # The first page's validators say nothing of the others.
        validators = reply.validators if len(parts) == 1 else Validators()
        return Finding(link, reply.url, document, originals, validators)
