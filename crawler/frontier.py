"""Which list page of a source comes next, and which would be left if the crawl ended now."""

from collections import deque
from dataclasses import dataclass

from classify.errors import message
from crawler.lists.listing import Listing
from crawler.plan import Bookmark, Link, Plan
from crawler.reasons import CrawlError, Reason

MAX_SECTIONS = 100
#: A home page's channel is at level 1, and so is a sitemap in an index, which may be an index in turn.
MAX_LEVEL = 2
#: Paging ends after this many pages in a row whose new links gave no article, as in an endless calendar.
MAX_BARREN_PAGES = 3


@dataclass(slots=True)
class Stop:
    """A list page to read."""

    url: str
    #: How many pages of the same list come before it.
    depth: int = 0
    level: int = 0
    #: A crawl was cut short here or on the way here, so a page with nothing new says nothing of the pages after it.
    thorough: bool = False
    barren: int = 0
    previous: Listing | None = None


class Frontier:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._unfinished = dict(plan.unfinished)
        self._stops = deque([Stop(plan.url)])
        self._visited: set[str] = set()

    def take(self) -> Stop | None:
        while self._stops:
            if (stop := self._stops.popleft()).url in self._visited:
                continue
            if len(self._visited) >= (limit := self._plan.bounds.lists):
                cause = message("The crawl reached its limit of {limit} list pages; the next one goes on", limit=limit)
                raise CrawlError(Reason.POSTPONED, cause)
            self._visited.add(stop.url)
            stop.thorough |= stop.url in self._plan.unfinished
            return stop
        return None

    def resume(self) -> None:
        """Go on where the crawls before were cut short."""
        self._stops += (Stop(url, depth, level=1) for url, depth in self._plan.unfinished.items())

    def add_sections(self, stop: Stop, listing: Listing) -> None:
        if stop.level < MAX_LEVEL:
            urls = [url for url in dict.fromkeys(listing.sections) if url not in self._visited]
            self._stops += (Stop(url, 0, stop.level + 1, stop.thorough) for url in urls[:MAX_SECTIONS])

    def add_next_pages(self, stop: Stop, listing: Listing, barren: bool) -> None:
        barren_pages = stop.barren + 1 if barren else 0
        if barren_pages < MAX_BARREN_PAGES and (depth := stop.depth + 1) < self._plan.bounds.depth:
            for url in listing.next_pages:
                if url not in self._visited:
                    self._stops.append(Stop(url, depth, MAX_LEVEL, stop.thorough, barren_pages, listing))
                    self._unfinished[url] = depth

    def begin(self, stop: Stop) -> Bookmark:
        self._unfinished[stop.url] = stop.depth
        return Bookmark(dict(self._unfinished))

    def finish(self, stop: Stop, finished: Link | None = None) -> Bookmark:
        self._unfinished.pop(stop.url, None)
        return Bookmark(dict(self._unfinished), finished)
