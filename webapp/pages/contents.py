"""All that is derived from a page's latest version: its list entry, content, search entry and story."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import connection

from classify.document import Document
from classify.stories import signature
from webapp.database import insert_rows, storable, update_rows
from webapp.pages.identity import fingerprint
from webapp.pages.models import Content, Page, Version
from webapp.pages.packing import pack_document, unpack_document
from webapp.pages.stories import join_stories
from webapp.search.index import index_pages
from webapp.search.tokens import searchable_text

SUMMARY_LENGTH = 140
TITLE_LENGTH = 500
_REPLACE = "ON CONFLICT (page_id) DO UPDATE SET signature = excluded.signature, packed = excluded.packed"


@dataclass(frozen=True, slots=True)
class Derived:
    """Worked out before the transaction, to keep that short."""

    title: str
    summary: str
    published: datetime | None
    fingerprint: str
    signature: bytes
    packed: bytes
    searchable: str

    @classmethod
    def of(cls, document: Document) -> "Derived":
        return cls(
            storable(document.headline[:TITLE_LENGTH]),
            storable(" ".join(document.text[: SUMMARY_LENGTH * 2].split())[:SUMMARY_LENGTH]),
            document.published,
            fingerprint(document),
            signature(document),
            pack_document(document),
            searchable_text(document),
        )

    def listing(self, fetched_at: datetime) -> dict[str, Any]:
        """The fields of `Page`. A date in the future must not pin a page to the top of every list."""
        date = min(self.published or fetched_at, fetched_at)
        return {"title": self.title, "summary": self.summary, "published": self.published, "date": date}


def write_contents(derived: Mapping[int, Derived]) -> None:
    """By page id. Call it inside `writing`."""
    rows = [(page_id, new.signature, new.packed) for page_id, new in derived.items()]
    insert_rows(Content, ["page_id", "signature", "packed"], rows, _REPLACE)
    index_pages({page_id: new.searchable for page_id, new in derived.items()})
    join_stories({page_id: new.signature for page_id, new in derived.items()})


def update_listings(derived: Mapping[int, Derived]) -> None:
    """For pages whose content has changed. The model's guess was about the old content, so it is due again."""
    rows = []
    for page_id, fetched_at in Page.objects.filter(pk__in=derived).values_list("pk", "fetched_at"):
        title, summary, *dates = derived[page_id].listing(fetched_at).values()
        rows.append((title, summary, *map(connection.ops.adapt_datetimefield_value, dates), 0, page_id))
    update_rows(Page, ["title", "summary", "published", "date", "filed_by"], rows)


def latest_versions(page_ids: Collection[int]) -> dict[int, Version]:
    latest = dict(Version.objects.filter(page__in=page_ids).values_list("page", "pk"))
    return {version.page_id: version for version in Version.objects.filter(pk__in=latest.values())}


def documents(page_ids: Collection[int], units: bool = False) -> dict[int, Document]:
    """By page id. Only `units`, which few feature schemes want, means parsing the originals again."""
    if units:
        return {page_id: version.parse(units=True) for page_id, version in latest_versions(page_ids).items()}
    contents = Content.objects.filter(pk__in=page_ids).values_list("pk", "packed")
    return {page_id: unpack_document(packed) for page_id, packed in contents}
