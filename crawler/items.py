"""What the spider yields. Each item names the plan of its source, and a source's items keep their order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from classify.document import Document
from classify.errors import Message
from classify.example import Original
from crawler.plan import FileLink, Link, Plan, Validators
from crawler.reasons import Reason

type Prepare = Callable[[Document, Sequence[Original]], Any]


@dataclass(slots=True)
class ArticleItem:
    """What a link led to: an article, or a reason. A `url` with no document is an article that is stored already."""

    plan: Plan = field(compare=False)
    link: Link
    url: str = ""
    document: Document | None = None
    originals: Sequence[Original] = ()
    validators: Validators = field(default_factory=Validators)
    reason: Reason | None = None
    #: The HTTP status of the article's page. None if no answer came.
    status: int | None = None
    file_links: Sequence[FileLink] = ()
    #: An attachment failed to download, so the article is to be requested again.
    is_incomplete: bool = False
    fetched_at: datetime = field(default_factory=lambda: datetime.now(UTC), compare=False)
    #: What `Sink.prepare` made of the document and the originals. Whatever changes them must clear it.
    prepared: Any = field(default=None, compare=False)


@dataclass(slots=True)
class BookmarkItem:
    """Where to go on if the crawl ends now. Keep it no earlier than the items before it, nor later than the next."""

    plan: Plan
    #: List pages, by `ListRequest.key`, and their depth.
    unfinished: dict[str, int]
    #: A list page that is now done, and how to ask whether it has changed.
    finished: Link | None = None


@dataclass(slots=True)
class LearntItem:
    """`Plan.learnt` has changed to this."""

    plan: Plan
    learnt: dict[str, Any]


@dataclass(slots=True)
class ReportItem:
    """The last item of a source."""

    plan: Plan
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


type Item = ArticleItem | BookmarkItem | LearntItem | ReportItem
