"""A page on its way into the archive, and whether it is new there."""

from collections.abc import Mapping, Sequence
from dataclasses import InitVar, dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from classify.copies.notice_kinds import Notice
from classify.copies.notices import notice_in, notice_in_place_of
from classify.copies.stories import is_revision
from classify.document import Document
from classify.example import Example, Original
from classify.text.summary import MAX_LENGTH, summary
from webapp.core.text import storable
from webapp.ingest.parsed_pages import ParsedPage
from webapp.pages.compression import Packed, PackedOriginals, pack_originals, unpack_document
from webapp.pages.identity import content_key, key_for

if TYPE_CHECKING:  # worker processes make items, and they do not start Django
    from webapp.pages.models import Category

#: What storing an item did. "skipped" means that a person deleted the page,
#: or that the item is not an article and so must not replace one.
StoreStatus = Literal["added", "changed", "unchanged", "skipped"]


class StoredPage(NamedTuple):
    """What an item is compared with: a page in the archive, or an earlier item of the same batch."""

    reference: str
    #: The compressed document.
    packed: Packed
    #: Of its versions, oldest first.
    fingerprints: list[str]


class Prepared(NamedTuple):
    """The slow work on a page, which its address and its source have no part in."""

    parsed: ParsedPage
    parts: list[dict[str, Any]]
    packed: bytes

    @classmethod
    def of(cls, document: Document, originals: Sequence[Original]) -> Prepared:
        return cls(ParsedPage.of(document), *pack_originals(originals))


@dataclass(slots=True)
class PageItem:
    """A crawled or imported page. The slow work is done on construction, to keep the transaction short."""

    document: Document
    originals: Sequence[Original]
    url: str = ""
    site: str = ""
    source_id: int | None = None
    #: The source listed it among its own articles.
    claimed: bool = False
    anchor_text: str = ""
    content_selector: str = ""
    fetched_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    #: It came in a person's file, perhaps with an id and categories.
    imported: bool = False
    reference: str = ""
    #: An empty list means "none of these".
    categories: Sequence[Category] | None = None
    #: A person changed its subtitle or date, which fingerprints leave out.
    is_correction: bool = False
    #: If another process has done the slow work already.
    prepared: InitVar[Prepared | None] = None

    #: Set by `store` where the page only stands in for an article.
    notice: Notice | None = field(init=False, default=None)
    parsed: ParsedPage = field(init=False)
    packed_originals: PackedOriginals = field(init=False)
    #: The values that `Page.key` could take: that of the address, that of the content, or both in this order.
    keys: list[str] = field(init=False)

    def __post_init__(self, prepared: Prepared | None) -> None:
        self.parsed, parts, packed = prepared or Prepared.of(self.document, self.originals)
        self.packed_originals = PackedOriginals(parts, packed, storable(self.anchor_text), self.content_selector)
        self.keys = [key_for(self.url)] if self.url else []
        if self.imported or not self.url:
            self.keys.append(content_key(self.url or self.site, self.document, self.originals))

    def document_for_model(self, units: bool) -> Document:
        return self.packed_originals.parse(units=True) if units else self.document

    def choose_key(self, stored_pages: Mapping[str, StoredPage]) -> str:
        """Rows of a table may share an address, such as a home page's, and still be different articles."""
        stored = stored_pages.get(self.keys[0])
        if stored is None or self.parsed.fingerprint in stored.fingerprints or self._only_summarises(stored):
            return self.keys[0]
        if self.keys[-1] not in stored_pages and self._is_same_article(stored):
            return self.keys[0]
        return self.keys[-1]

    def _is_same_article(self, stored: StoredPage) -> bool:
        if not self._is_typed and notice_in(self.document):
            return True
        is_same_row = bool(self.reference) and self.reference == stored.reference
        return is_revision(self.document, unpack_document(stored.packed), may_correct=is_same_row or not self._is_typed)

    def _only_summarises(self, stored: StoredPage) -> bool:
        """An export of chosen columns may have a page's summary and no text. That must not take the text's place."""
        text = self.document.text
        if not self._is_typed or len(text) > MAX_LENGTH:
            return False
        document = unpack_document(stored.packed)
        return text != document.text and text == summary(document)

    def status_against(self, stored: StoredPage | None) -> StoreStatus:
        if self.notice:
            return "skipped"
        if stored is None:
            return "added"
        if self.is_correction:
            return "changed"
        # A file may be older than the archive, so it may match any version.
        # A site that changes an article back has made an edit, so a crawled page must match the latest.
        compared = stored.fingerprints if self.imported else stored.fingerprints[-1:]
        if self.parsed.fingerprint in compared or self._only_summarises(stored):
            return "unchanged"
        if self.document.kind != "article" or not self.parsed.summary:
            return "skipped"
        if not self._is_typed:
            self.notice = notice_in_place_of(unpack_document(stored.packed), self.document)
        return "skipped" if self.notice else "changed"

    @property
    def _is_typed(self) -> bool:
        """It is a person's own text, and no copy of what a site showed."""
        return self.imported and self.originals[0].format == "text"

    def as_stored(self, previous: StoredPage | None) -> StoredPage:
        earlier = previous.fingerprints if previous else []
        return StoredPage(self.reference, self.parsed.packed, [*earlier, self.parsed.fingerprint])

    def page_row(self, key: str) -> dict[str, Any]:
        return self.parsed.listing(self.fetched_at) | {
            "url": storable(self.url),
            "site": storable(self.site[:255]),
            "reference": storable(self.reference),
            "source_id": self.source_id,
            "fetched_at": self.fetched_at,
            "key": key,
        }

    def version_row(self, page_id: int) -> dict[str, Any]:
        return self.packed_originals._asdict() | {
            "url": storable(self.url),
            "fetched_at": self.fetched_at,
            "fingerprint": self.parsed.fingerprint,
            "page_id": page_id,
        }


class ImportedRow(NamedTuple):
    example: Example
    item: PageItem

    @classmethod
    def of(cls, example: Example) -> ImportedRow:
        """The example must have its original."""
        assert example.original
        site = example.site.lower()
        item = PageItem(example.document, [example.original], example.url, site, imported=True, reference=example.id)
        return cls(example, item)
