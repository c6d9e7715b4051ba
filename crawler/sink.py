"""What the program that runs the spider provides. Importing it does not import Scrapy."""

from classify.document import Document
from classify.example import Original
from crawler.items import ArticleItem, Item, Prepare
from crawler.lists.listing import Listing
from crawler.plan import Link, Plan


class Sink:
    """The spider's view of an archive. This one holds nothing, so every link is new to it."""

    #: The slow work on an article that needs no archive. It must be picklable, as another process does it.
    prepare: Prepare | None = None

    async def sift(self, plan: Plan, links: list[Link]) -> tuple[list[Link], list[ArticleItem]]:
        """Of the links that are new to this source: those to download, and those whose article is stored already."""
        return links, []

    async def has_new(self, plan: Plan, links: list[Link]) -> bool:
        """Whether `sift` would give any of them. It counts nothing."""
        return True

    def see_list(self, page: Original, url: str, listing: Listing) -> None:
        """A source's first page, as a browser showed it if one was used, and what was read from it."""

    async def holds(self, url: str, document: Document) -> bool:
        """Whether the article that is stored under the address has, or once had, this very text."""
        return False

    async def attached_files(self, url: str) -> list[Original]:
        """Those of the article that is stored under the address."""
        return []

    async def put(self, item: Item) -> None:
        """Take the next item. It must be given its place in the order before anything is awaited."""
