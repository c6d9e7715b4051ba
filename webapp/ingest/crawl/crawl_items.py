"""Writing a batch of the spider's items to the archive."""

from collections import defaultdict
from collections.abc import Sequence

from django.utils import timezone

from classify.sites import site_of
from crawler.items import ArticleItem, BookmarkItem, Item, LearntItem, ReportItem
from crawler.plan import Validators
from crawler.reasons import NOTICE_REASONS, Reason
from webapp.core.database import update_rows, writing
from webapp.ingest.archive import claim, store
from webapp.ingest.items import PageItem
from webapp.ingest.upkeep.reparse import adopt_pages, reparse_source
from webapp.sources.crawl import frontier
from webapp.sources.crawl.summary import CrawlSummary, save_counts
from webapp.sources.models import Source
from webapp.training.active import active_model

type Batch = Sequence[tuple[CrawlSummary, Item]]
type Articles = Sequence[tuple[CrawlSummary, ArticleItem]]


def write_items(batch: Batch) -> None:
    """Pages, visits, bookmarks and counts go in one transaction, so they agree wherever the process is killed."""
    if not batch:
        return
    articles = [(summary, item) for summary, item in batch if isinstance(item, ArticleItem)]
    _parse_stored_pages(batch)
    downloaded = [(summary, item) for summary, item in articles if item.document]
    pages = [_page_of(item, summary.source.pk) for summary, item in downloaded]
    if pages:
        active_model()  # loading it is slow, and must not hold up other writers
    with writing():
        _store(downloaded, pages)
        _record(_of_remaining_sources(batch))


def _page_of(item: ArticleItem, source_id: int) -> PageItem:
    assert item.document
    return PageItem(
        item.document,
        item.originals,
        url=item.url,
        site=site_of(item.url),
        source_id=source_id,
        claimed=item.link.own,
        anchor_text=item.link.text,
        content_selector=item.plan.content_selector,
        fetched_at=item.fetched_at,
        prepared=item.prepared,
    )


def _parse_stored_pages(batch: Batch) -> None:
    """With the sources' present settings, before anything is compared with them."""
    listed: dict[CrawlSummary, list[str]] = {summary: [] for summary, _ in batch}
    for summary, item in batch:
        if isinstance(item, ArticleItem) and item.url and not item.document:
            listed[summary].append(item.url)
    for summary, urls in listed.items():
        summary.counts["changed"] += reparse_source(summary.source) + adopt_pages(summary.source, urls)


def _store(articles: Articles, pages: list[PageItem]) -> None:
    if not pages:
        return
    for (summary, item), page, status in zip(articles, pages, store(pages).statuses, strict=True):
        if page.notice:
            item.reason = NOTICE_REASONS[page.notice]
            item.url = ""
            item.document = None
            item.validators = Validators()
            summary.notices[item.reason.name] += 1
        elif status == "skipped":
            item.reason = Reason.DELETED
        elif status != "unchanged" or not item.link.revisit:
            summary.counts[status] += 1


def _of_remaining_sources(batch: Batch) -> Batch:
    """A source may be removed while it is crawled, which ends its crawl."""
    sources = Source.objects.filter(pk__in={summary.source.pk for summary, _ in batch})
    remaining = set(sources.values_list("pk", flat=True))
    for summary, item in batch:
        if summary.source.pk not in remaining:
            summary.plan.cancelled = True
            summary.crawl = None
            summary.ended = isinstance(item, ReportItem)
    return [(summary, item) for summary, item in batch if summary.source.pk in remaining]


def _record(batch: Batch) -> None:
    """Update the frontier, the claims and the sources, and the records of the crawls."""
    articles = []
    list_pages = []
    bookmarks = {}
    for summary, item in batch:
        source_id = summary.source.pk
        if isinstance(item, ArticleItem):
            articles.append((summary, item))
        elif isinstance(item, BookmarkItem):
            bookmarks[source_id] = item.unfinished
            if item.finished:
                page = ArticleItem(item.plan, item.finished, validators=item.finished.validators)
                list_pages.append((source_id, page))
        elif isinstance(item, LearntItem):
            # Unless the address was changed meanwhile.
            Source.objects.filter(pk=source_id, url=item.plan.url).update(learnt=item.learnt)
    frontier.record([(summary.source.pk, item) for summary, item in articles] + list_pages)
    _count_and_claim(articles)
    update_rows(Source, ["unfinished"], [(unfinished, source_id) for source_id, unfinished in bookmarks.items()])
    save_counts({summary for summary, _ in articles})
    for summary, item in batch:
        if isinstance(item, ReportItem):
            summary.finish(item)


def _count_and_claim(articles: Articles) -> None:
    sources_with_new_articles = set()
    claims: dict[int, list[str]] = defaultdict(list)
    for summary, item in articles:
        if item.reason is Reason.DELETED:
            summary.counts["skipped"] += 1
        elif item.url and not item.link.revisit:
            if item.url != item.link.former_url:
                sources_with_new_articles.add(summary.source.pk)
            if not item.document:
                summary.counts["unchanged"] += 1
                if item.link.own:
                    claims[summary.source.pk].append(item.url)
    for source_id, urls in claims.items():
        claim(urls, source_id)
    Source.objects.filter(pk__in=sources_with_new_articles).update(last_new_at=timezone.now())
