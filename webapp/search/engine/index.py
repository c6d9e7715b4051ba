"""Keeping pages' entries and the token index in step. Call these inside `writing`."""

from collections.abc import Collection, Iterable, Mapping

from classify.parallel.batches import batched
from webapp.core.database import id_list, insert_rows
from webapp.search.engine.segments import add_pages, drop_damaged_segments, remove_pages
from webapp.search.engine.tokens import Searchable, page_tokens
from webapp.search.models import Entry


def index_pages(pages: Mapping[int, Searchable]) -> None:
    """Add or replace pages' entries, by id."""
    forget_pages(pages)
    ids = sorted(pages)
    insert_rows(Entry, ["page_id", "text"], [(page_id, pages[page_id].text) for page_id in ids])
    add_pages({page_id: pages[page_id].tokens for page_id in ids})


def forget_pages(page_ids: Collection[int]) -> None:
    deleted, _ = Entry.objects.filter(pk__in=id_list(page_ids)).delete()
    if deleted:
        remove_pages(page_ids)


def index_entries(page_ids: Iterable[int]) -> None:
    """For pages that have an entry, and are in no segment."""
    for ids in batched(sorted(page_ids), 500):
        texts = Entry.objects.filter(pk__in=id_list(ids)).order_by("pk").values_list("pk", "text").iterator(100)
        add_pages({page_id: page_tokens(text) for page_id, text in texts})


def repair_index() -> None:
    index_entries(drop_damaged_segments())
