"""The one way into the archive, for crawls and imports alike, and the one way out."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from django.utils import timezone

from classify.document import Document
from classify.example import Original
from classify.parallel import batched
from classify.parsing.originals import parse_parts
from classify.stories import is_reprint
from webapp.database import writing
from webapp.pages.contents import update_listings, write_contents
from webapp.pages.derived import Derived
from webapp.pages.identity import content_key, key_for
from webapp.pages.labels import add_claims, import_labels
from webapp.pages.models import Category, Content, DeletedPage, Page, Version
from webapp.pages.packing import pack_originals
from webapp.pages.ranking import settle_claims
from webapp.search.index import forget_pages
from webapp.text import storable
from webapp.training.active import active_model
from webapp.training.filing import write_guesses

__all__ = ["Arrival", "Stored", "claim", "delete_pages", "key_for", "store"]
Outcome = Literal["added", "changed", "unchanged", "skipped"]


@dataclass(slots=True)
class Arrival:
    document: Document
    originals: Sequence[Original]
    url: str = ""
    site: str = ""
    source_id: int | None = None
    #: The source listed it among its own articles.
    claimed: bool = False
    anchor_text: str = ""
    content_selector: str = ""
    fetched_at: datetime = field(default_factory=timezone.now)
    #: It came in a person's file, perhaps with an id and a category.
    imported: bool = False
    reference: str = ""
    category: Category | None = None


@dataclass
class Stored:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    #: Deleted by a person, or not an article and so unfit to replace one.
    skipped: int = 0
    #: For each arrival, its page; None if it was skipped.
    ids: list[int | None] = field(default_factory=list)


@dataclass
class _Known:
    """A page that is stored, or is about to be."""

    page: Page
    signature: bytes
    title: str
    #: Of its versions, oldest first.
    fingerprints: list[str]


class _Incoming:
    def __init__(self, arrival: Arrival) -> None:
        self.arrival = arrival
        self.derived = Derived.of(arrival.document)
        self.parts, self.packed = pack_originals(arrival.originals)
        self.keys = [key_for(arrival.url)] if arrival.url else []
        if arrival.imported or not arrival.url:
            self.keys.append(content_key(arrival.url or arrival.site, arrival.document, arrival.originals))

    def key(self, known: dict[str, _Known]) -> str:
        """Rows of a table may share an address, such as a home page's, and still be different articles."""
        other, new = known.get(self.keys[0]), self.derived
        if other is None or new.fingerprint in other.fingerprints or (new.title and new.title == other.title):
            return self.keys[0]
        alike = new.signature and other.signature and is_reprint(new.signature, other.signature)
        return self.keys[0 if alike else -1]

    def outcome(self, known: _Known | None) -> Outcome:
        if known is None:
            return "added"
        # A file may be older than the archive; a site that changes an article back has made an edit.
        if self.derived.fingerprint in known.fingerprints[0 if self.arrival.imported else -1 :]:
            return "unchanged"
        return "changed" if self.arrival.document.kind == "article" and self.derived.summary else "skipped"

    def page(self, key: str) -> Page:
        arrival = self.arrival
        names = {"url": arrival.url, "site": arrival.site[:255], "reference": arrival.reference}
        listing = self.derived.listing(arrival.fetched_at) | {name: storable(text) for name, text in names.items()}
        return Page(key=key, source_id=arrival.source_id, fetched_at=arrival.fetched_at, **listing)

    def version(self, page: Page) -> Version:
        return Version(
            page=page,
            fetched_at=self.arrival.fetched_at,
            url=storable(self.arrival.url),
            anchor_text=storable(self.arrival.anchor_text),
            content_selector=self.arrival.content_selector,
            fingerprint=self.derived.fingerprint,
            parts=self.parts,
            packed=self.packed,
        )

    def document(self, units: bool) -> Document:
        arrival = self.arrival
        if not units or arrival.document.units:
            return arrival.document
        options = {"anchor_text": arrival.anchor_text, "content_selector": arrival.content_selector}
        return parse_parts(arrival.originals, units=True, **options)


def store(arrivals: Sequence[Arrival]) -> Stored:
    """Store, file and index a batch in one transaction. Storing it again changes nothing."""
    batch = [_Incoming(arrival) for arrival in arrivals]
    model = active_model()
    guesses = model.guess([incoming.document(model.needs_units) for incoming in batch]) if model else []
    with writing():
        stored, fresh = _place(batch)
        if model:
            write_guesses(model, {page_id: guesses[position] for page_id, position in fresh.items()})
        placed = [(page_id, arrival) for page_id, arrival in zip(stored.ids, arrivals, strict=True) if page_id]
        import_labels({page_id: arrival.category for page_id, arrival in placed if arrival.category})
        add_claims((page_id, a.source_id) for page_id, a in placed if a.claimed and a.source_id)
        settle_claims(Page.objects.filter(pk__in={page_id for page_id, _ in placed}))
    return stored


def _place(batch: list[_Incoming]) -> tuple[Stored, dict[int, int]]:
    """Also returns, by page id, the position in the batch of each new content."""
    keys = {key for incoming in batch for key in incoming.keys}
    known, deleted = _look_up(keys), set(DeletedPage.objects.filter(key__in=keys).values_list("key", flat=True))
    stored, versions = Stored(), []
    pages: list[Page | None] = []
    latest: dict[str, int] = {}
    for position, incoming in enumerate(batch):
        key, new = incoming.key(known), incoming.derived
        outcome = "skipped" if key in deleted else incoming.outcome(known.get(key))
        setattr(stored, outcome, getattr(stored, outcome) + 1)
        if outcome in ("added", "changed"):
            old = known.get(key) or _Known(incoming.page(key), b"", "", [])
            known[key] = _Known(old.page, new.signature, new.title, [*old.fingerprints, new.fingerprint])
            versions.append(incoming.version(old.page))
            latest[key] = position
        pages.append(None if outcome == "skipped" else known[key].page)
    _insert([entry.page for entry in known.values() if entry.page.pk is None])
    Version.objects.bulk_create(versions)
    fresh = {known[key].page.pk: position for key, position in latest.items()}
    edited = [known[key].page.pk for key in latest if len(known[key].fingerprints) > 1]
    update_listings({page_id: batch[fresh[page_id]].derived for page_id in edited})
    write_contents({page_id: batch[position].derived for page_id, position in fresh.items()})
    stored.ids = [page.pk if page else None for page in pages]
    return stored, fresh


def _look_up(keys: Collection[str]) -> dict[str, _Known]:
    contents = Content.objects.filter(page__key__in=keys).values_list("pk", "page__key", "signature", "page__title")
    by_id = {pk: _Known(Page(pk=pk, key=key), bytes(signature), title, []) for pk, key, signature, title in contents}
    for page_id, fingerprint in Version.objects.filter(page__in=by_id).values_list("page", "fingerprint"):
        by_id[page_id].fingerprints.append(fingerprint)
    return {known.page.key: known for known in by_id.values()}


def _insert(pages: list[Page]) -> None:
    from webapp.sources.models import Source

    sources = set(
        Source.objects.filter(pk__in={page.source_id for page in pages} - {None}).values_list("pk", flat=True)
    )
    for page in pages:
        if page.source_id not in sources:  # it was removed during the crawl
            page.source_id = None
    Page.objects.bulk_create(pages)


def claim(urls: Iterable[str], source_id: int) -> None:
    """Record that a source lists pages that are stored already."""
    for keys in batched(map(key_for, urls), 500):
        with writing():
            pages = Page.objects.filter(key__in=keys).exclude(claims__source=source_id)
            if ids := list(pages.values_list("pk", flat=True)):
                add_claims((page_id, source_id) for page_id in ids)
                settle_claims(Page.objects.filter(pk__in=ids))


def delete_pages(page_ids: Iterable[int]) -> int:
    """Delete pages for good: no crawl or import brings them back. Returns how many there were."""
    total = 0
    for ids in batched(page_ids, 500):
        with writing():
            pages = Page.objects.filter(pk__in=ids)
            tombstones = [DeletedPage(key) for key in pages.values_list("key", flat=True)]
            total += len(DeletedPage.objects.bulk_create(tombstones, ignore_conflicts=True))
            forget_pages(ids)
            pages.delete()
    return total
