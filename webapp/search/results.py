"""Searching the archive: what the site, the API, the feeds and the command all call."""

from collections import Counter
from functools import cached_property
from typing import Any, Literal

from webapp.core.pagination import COUNT_LIMIT
from webapp.pages.models import Page
from webapp.pages.precedence import category_ids
from webapp.search.engine.matches import NEWEST_FIRST, UNCATEGORIZED, Filters, by_index, by_scan, fetch
from webapp.search.engine.tokens import Tier
from webapp.search.models import Entry
from webapp.search.query import parse_query

Sort = Literal["relevance", "date"]
#: So many of the most promising matches are read and scored. The others follow them by date.
SHORTLIST = 300
#: How many of the newest pages to read for a common word, before asking the index for all its matches.
READ_LIMIT = 4000
#: BM25's customary constants: how fast repeats of a term stop counting, and how much length is held against a page.
_K1 = 1.2
_B = 0.75
#: In characters. It stands in for BM25's average document length, which would cost a query.
_TYPICAL_LENGTH = 1200


class Search:
    """The pages that contain a query. Slice it for `Page`s, or give it to Django's `Paginator`."""

    def __init__(self, typed: str = "", filters: Filters | None = None, sort: Sort = "relevance") -> None:
        self.query = parse_query(typed)
        self.filters = filters or Filters()
        self.sort = sort

    @cached_property
    def _hits(self) -> list[tuple[int, str | None, str]]:
        """All matches, newest first; or, if there are too many, some of them."""
        return fetch(by_index(self.query, self.filters, limit=COUNT_LIMIT + 1), "id, filed_under, site", NEWEST_FIRST)

    @property
    def capped(self) -> bool:
        """Whether there are more matches than were counted, which makes every count a lower bound."""
        return len(self._hits) > COUNT_LIMIT

    def count(self) -> int:
        return min(len(self._hits), COUNT_LIMIT)

    def category_counts(self) -> Counter[int]:
        """By category id. A page counts once in each of its categories, and once in each of their ancestors."""
        counts: Counter[int] = Counter()
        for filed_under, pages in Counter([filed_under for _, filed_under, _ in self._hits[:COUNT_LIMIT]]).items():
            for category_id in category_ids(filed_under) or [UNCATEGORIZED]:
                counts[category_id] += pages
        return counts

    def site_counts(self) -> Counter[str]:
        return Counter([site for _, _, site in self._hits[:COUNT_LIMIT] if site])

    def ids(self, limit: int | None = None) -> list[int]:
        """The first `limit` matches in order, or all of them, however many."""
        if self.sort == "date" or not self.query.terms:
            return self._newest(limit)
        best = self._best
        if limit is not None and limit <= len(best):
            return best[:limit]
        return list(dict.fromkeys(best + self._newest(limit)))[:limit]

    def __getitem__(self, part: slice) -> list[Page]:
        ids = self.ids(part.stop)[part.start :]
        pages = Page.objects.with_categories().in_bulk(ids)
        return [pages[page_id] for page_id in ids if page_id in pages]

    def _newest(self, limit: int | None) -> list[int]:
        if not self.capped:
            return _ids(self._hits[:limit])
        if limit is not None and limit < READ_LIMIT:
            recent = fetch(by_scan(self.query, self.filters, READ_LIMIT, limit), "id", NEWEST_FIRST)
            if len(recent) == limit:
                return _ids(recent)
        return _ids(fetch(by_index(self.query, self.filters), "id", NEWEST_FIRST)[:limit])

    @cached_property
    def _best(self) -> list[int]:
        shortlist: list[int] = []
        if self.count() > SHORTLIST:
            # A word on over 10,000 pages is repeated on too many for that to tell them apart.
            tiers = [Tier.HEADLINE] if self.capped else list(Tier)
            for tier in tiers:
                shortlist += _ids(fetch(by_index(self.query, self.filters, tier, SHORTLIST // 2), "id"))
        if len(set(shortlist)) < SHORTLIST // 2:
            newest = self._hits[: SHORTLIST // 2] if self.count() > SHORTLIST else self._hits
            shortlist += _ids(newest)
        entries = Entry.objects.filter(pk__in=shortlist).values_list("pk", "text")
        scores = {page_id: _relevance(text, self.query.terms) for page_id, text in entries}
        return sorted(scores, key=lambda page_id: (scores[page_id], page_id), reverse=True)


def _ids(rows: list[Any]) -> list[int]:
    return [row[0] for row in rows]


def _relevance(text: str, terms: list[str]) -> float:
    """BM25's saturating term frequency, and as much again at most for a term in the headline."""
    damping = _K1 * (1 - _B + _B * len(text) / _TYPICAL_LENGTH)
    headline = text[: text.index("\n")]
    score = 0.0
    for term in terms:
        count = text.count(term)
        term_score = count / (count + damping)
        if term in headline:
            term_score += 1
        score += term_score
    return score
