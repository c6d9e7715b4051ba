"""Writing what is derived from a page's latest version: its listing, content, search entry and story."""

from collections.abc import Mapping

from django.db.models import OuterRef, Subquery

from webapp.core.database import id_list, insert_rows, update_rows, writing
from webapp.ingest.parsed_pages import ParsedPage
from webapp.pages.models import Content, Page, Placement, Version
from webapp.pages.stories import join_stories
from webapp.search.engine.index import index_pages
from webapp.search.models import Entry


def write_contents(parsed_pages: Mapping[int, ParsedPage]) -> None:
    """By page id. Call it inside `writing`."""
    if not parsed_pages:
        return
    rows = [(page_id, parsed.signature, parsed.packed) for page_id, parsed in parsed_pages.items()]
    Content.objects.filter(pk__in=id_list(parsed_pages)).delete()
    insert_rows(Content, ["page_id", "signature", "packed"], rows)
    index_pages({page_id: parsed.searchable for page_id, parsed in parsed_pages.items()})
    join_stories(parsed_pages)


def update_listings(parsed_pages: Mapping[int, ParsedPage]) -> None:
    """For pages whose content has changed. The model's guess was about the old content, so it is due again."""
    if not parsed_pages:
        return
    rows = []
    for page_id, fetched_at in Page.objects.filter(pk__in=parsed_pages).values_list("pk", "fetched_at"):
        listing = parsed_pages[page_id].listing(fetched_at)
        rows.append((*listing.values(), 0, page_id))  # `filed_by` is 0 until a model has seen the new content
    update_rows(Page, ["title", "summary", "published", "date", "filed_by"], rows)
    dates = Page.objects.filter(pk=OuterRef("page")).values("date")
    Placement.objects.filter(page__in=parsed_pages).update(date=Subquery(dates))


def replace_contents(by_version: Mapping[int, ParsedPage]) -> list[int]:
    """For versions that were parsed again, by id: write what differs. Returns those pages' ids."""
    with writing():
        owners = Version.objects.filter(pk__in=by_version).values("page")
        latest = dict(Version.objects.filter(page__in=owners).values_list("page", "pk"))
        # A page may have been edited or deleted while it was being parsed.
        parsed_pages = {page_id: by_version[version] for page_id, version in latest.items() if version in by_version}
        rows = Content.objects.filter(pk__in=parsed_pages).values_list("pk", "packed", "signature")
        contents = {page_id: (packed, signature) for page_id, packed, signature in rows}
        entries = dict(Entry.objects.filter(pk__in=parsed_pages).values_list("pk", "text"))
        changed = {
            page_id: parsed
            for page_id, parsed in parsed_pages.items()
            if contents.get(page_id) != (parsed.packed, parsed.signature)
            or entries.get(page_id) != parsed.searchable.text
        }
        update_rows(
            Version,
            ["fingerprint"],
            [(parsed.fingerprint, latest[page_id]) for page_id, parsed in parsed_pages.items()],
        )
        update_listings(changed)
        write_contents(changed)
    return list(changed)
