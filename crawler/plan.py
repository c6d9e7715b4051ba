"""What goes into a crawl and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from classify.document import Document
from classify.errors import Message
from classify.example import Original
from crawler.reasons import Reason


@dataclass(frozen=True, slots=True)
class Bounds:
    """For one crawl of one source. What a bound on articles, lists or time cuts off is left for the next."""

    articles: int = 5000
    lists: int = 500
    #: How far a list's pagination is followed, ever.
    depth: int = 200
    seconds: float = 1800


@dataclass(frozen=True, slots=True)
class Validators:
    """What lets a server answer that a page has not changed."""

    etag: str = ""
    last_modified: str = ""

    def __bool__(self) -> bool:
        return bool(self.etag or self.last_modified)

    def headers(self) -> dict[str, str]:
        conditions = {"If-None-Match": self.etag, "If-Modified-Since": self.last_modified}
        return {name: value for name, value in conditions.items() if value}


@dataclass(slots=True)
class Link:
    url: str
    text: str = ""
    #: It stands in the source's own list, so the source's category holds for it.
    own: bool = True
    #: The date that the list gives, for an article that shows none.
    published: datetime | None = None
    #: It is among the first of the list, where the newest articles are.
    leading: bool = False
    #: Its article is stored already, and is fetched again in case it was edited.
    revisit: bool = False
    validators: Validators = Validators()


@dataclass(eq=False, slots=True)
class Plan:
    """One source to crawl."""

    url: str
    #: It has a category. Only its own list is fetched, where a mixed source takes every article it links to.
    channel: bool = False
    intranet: bool = False
    delay: float = 1.0
    encoding: str = ""
    link_pattern: str = ""
    content_selector: str = ""
    bounds: Bounds = Bounds()
    #: The last `Bookmark` of the crawl before.
    unfinished: dict[str, int] = field(default_factory=dict)
    #: Links to fetch again, whether or not they are still listed.
    due: list[Link] = field(default_factory=list)


@dataclass(slots=True)
class Finding:
    """What a link led to: an article, or a reason. A `url` with no document is an article that the sink has had."""

    link: Link
    url: str = ""
    document: Document | None = None
    originals: Sequence[Original] = ()
    validators: Validators = Validators()
    reason: Reason | None = None


@dataclass(slots=True)
class Bookmark:
    """Where to go on if the crawl ends now. Keep it no earlier than the findings before it, nor later than the next."""

    #: List pages and their depth.
    unfinished: dict[str, int]
    #: A list page that is now done, and how to ask whether it has changed.
    finished: Link | None = None


@dataclass(slots=True)
class Report:
    lists: int = 0
    #: The reason and the link's words by address, so that a link on every page counts once.
    skipped: dict[str, tuple[Reason, str]] = field(default_factory=dict)
    #: How many new links gave an article.
    articles: int = 0
    #: Why the others gave none.
    failures: list[tuple[Reason, Message]] = field(default_factory=list)
    feeds: list[str] = field(default_factory=list)
    #: Why the source's own page gave no links.
    problem: Message | None = None
    #: Why the crawl left something for the next.
    remark: Message | None = None


class Sink(Protocol):
    async def validators(self, plan: Plan, url: str) -> Validators:
        """Those of a list page, from when it was last finished."""

    async def sift(self, plan: Plan, links: list[Link]) -> tuple[list[Link], list[Finding]]:
        """Of the links that are new to this source: those to download, and those whose article is stored already."""

    async def put(self, plan: Plan, event: Finding | Bookmark | Report) -> None:
        """Take the next event of a source. Its report comes last."""

    async def drain(self) -> None:
        """Runs beside the crawl, and returns once it has dealt with every source's report."""
