"""From the response to a link to a whole article, with its other pages."""

from dataclasses import replace
from typing import NamedTuple

from scrapy.http import Response

from classify.document import Document
from classify.errors import InputError
from classify.example import Original
from classify.parsing.originals import join_parts, parse_original
from classify.sites import without_scheme
from crawler.articles import Fetched, Part, same_headline
from crawler.attachments import document_of
from crawler.browser.exchanges import Answer
from crawler.items import ArticleItem
from crawler.parsers import Parsers
from crawler.plan import Link, Plan, Validators
from crawler.reasons import CrawlError, Reason
from crawler.responses import original_of, validators_of
from crawler.spiders.scripted import ScriptedArticles
from crawler.spiders.session import Session
from crawler.urls import is_home, same_site, without_tracking

#: A judgement, in characters: a list's text that is shorter may be only a summary, so the page's own is sought.
WHOLE_TEXT_LENGTH = 200
MAX_PARTS = 50
MAX_ARTICLE_BYTES = 32 << 20


class _Page(NamedTuple):
    url: str
    original: Original
    validators: Validators
    part: Part


class ArticleLoader:
    def __init__(self, session: Session, link: Link, parsers: Parsers, scripted: ScriptedArticles) -> None:
        self._session = session
        self._link = link
        self._parsers = parsers
        self._scripted = scripted

    async def load_item(self, response: Response) -> ArticleItem:
        """Raises `CrawlError` if there is no article."""
        plan = self._session.plan
        link = self._link
        if response.status == 304:
            return ArticleItem(plan, link, status=304)
        if "#" in link.url:  # every route of a single-page application has the same page
            return await self._load_scripted(response)
        pages = await self._all_pages(await self._read(response))
        first = pages[0]
        if first.part.flaw is Reason.SCRIPT:
            return await self._load_scripted(response, first.part.document)
        if first.part.flaw:
            raise CrawlError(first.part.flaw, status=response.status)
        document = join_parts([page.part.document for page in pages])
        prepared = first.part.prepared
        if link.published and not document.published:
            document.published = link.published
            first.original.published = link.published
            prepared = None
        # The first page's validators say nothing of the others.
        validators = first.validators if len(pages) == 1 else Validators()
        originals = [page.original for page in pages]
        item = ArticleItem(plan, link, first.url, document, originals, validators, status=response.status)
        item.file_links = list({file.url: file for page in pages for file in page.part.file_links}.values())
        item.prepared = prepared
        return item

    async def _load_scripted(self, response: Response, shell: Document | None = None) -> ArticleItem:
        """`shell` is what the page says before its script has run."""
        plan = self._session.plan
        link = self._link
        row = link
        if shell and link.text[:10] in shell.headline:
            row = replace(link, text=shell.headline, published=shell.published or link.published)
        found = None
        if len(link.content) < (WHOLE_TEXT_LENGTH if shell else 1):
            found = await self._scripted.load(row, Answer(response.url, original_of(response, plan.encoding)))
        if isinstance(found, Original):
            part = await self._parsers.parse(Fetched(link.url, found, link.text, plan.content_selector))
            if part.flaw:
                raise CrawlError(part.flaw, status=response.status)
            if not part.document.published:
                part.document.published = found.published = row.published
            return ArticleItem(
                plan, link, link.url, part.document, [found], status=response.status, file_links=part.file_links
            )
        item = item_from_row(plan, replace(found, revisit=False), response.status) if found else None
        if not item:
            raise CrawlError(Reason.SCRIPT, status=response.status)
        item.link = link
        if b"href" in item.originals[0].body:
            part = await self._parsers.parse(Fetched(link.url, item.originals[0], link.text, "article"))
            item.file_links = part.file_links
        return item

    async def _all_pages(self, page: _Page) -> list[_Page]:
        for _ in range(MAX_PARTS):
            if not page.part.first_url:
                break
            page = await self._download(page.part.first_url)
        pages = [page]
        while later := await self._next_page(pages):
            pages.append(later)
        return pages

    async def _download(self, url: str) -> _Page:
        """Another page of the article, on the site of the page that was read."""
        is_offsite = not same_site(url, self._session.plan.url)
        return await self._read(await self._session.request(url, {"allow_offsite": is_offsite}))

    async def _read(self, response: Response) -> _Page:
        plan = self._session.plan
        url = without_tracking(response.url)
        if is_home(url) or without_scheme(url) in self._session.site.lists:
            reason = Reason.MISSING if "redirect_urls" in response.meta else Reason.NOT_ARTICLE
            raise CrawlError(reason, status=response.status)
        original = document_of(response)
        if original:
            original.published = self._link.published  # surer than a date in the file's text
        else:
            original = original_of(response, plan.encoding)
        part = await self._parsers.parse(Fetched(url, original, self._link.text, plan.content_selector))
        return _Page(url, original, validators_of(response), part)

    async def _next_page(self, pages: list[_Page]) -> _Page | None:
        last = pages[-1].part
        urls = {page.url for page in pages}
        if not last.next_url or last.next_url in urls or (last.flaw and not last.next_is_sure):
            return None
        if not same_site(last.next_url, pages[-1].url):  # a reprint may keep its original's pager
            return None
        if len(pages) == MAX_PARTS or sum(len(page.original.body) for page in pages) > MAX_ARTICLE_BYTES:
            return None
        try:
            page = await self._download(last.next_url)
        except CrawlError as error:
            needed = last.next_is_sure and (self._link.revisit or error.reason.is_passing)
            if needed or error.reason is Reason.POSTPONED:
                # Half an article must not pass for the whole. Nor is a missing part a missing article.
                reason = error.reason if error.reason.is_passing else Reason.FAILED
                raise CrawlError(reason, error.message) from None
            return None
        if page.part.flaw is Reason.MISSING or page.url in urls:
            return None
        return page if last.next_is_sure or same_headline(last, page.part) else None


def item_from_row(plan: Plan, link: Link, status: int | None) -> ArticleItem | None:
    """The article as its list gives it, for a link whose page gave none."""
    if not link.content or link.revisit:
        return None
    markup = f"<article>{link.content}</article>".encode(errors="replace")
    original = Original(markup, encoding="utf-8", title=link.text, published=link.published)
    try:
        document = parse_original(original)
    except InputError:
        return None
    if not document.paragraphs:
        return None
    return ArticleItem(plan, link, link.url, document, [original], status=status)
