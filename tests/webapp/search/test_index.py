import random

import numpy as np
import pytest
from django.core.management import call_command
from django.db import DatabaseError

from tests.support.archive import add
from webapp.search.engine import lookup, segments
from webapp.search.engine.lookup import pages_with
from webapp.search.engine.postings import MOST_SLOTS
from webapp.search.engine.segments import add_pages, remove_pages
from webapp.search.models import Bucket, Segment
from webapp.search.results import Search

pytestmark = pytest.mark.django_db


def tokens(*numbers):
    return np.array(sorted(numbers), dtype=np.uint32)


def found(query):
    return pages_with([query])[0].tolist()


@pytest.mark.parametrize("seed", range(3))
def test_the_index_agrees_with_a_dictionary_while_pages_come_change_and_go(seed, monkeypatch):
    monkeypatch.setattr(segments, "_BUCKET_POSTINGS", 8)  # so that merges are done in parts
    monkeypatch.setattr(segments, "_MERGED_BITS", 2)
    chance = random.Random(seed)
    vocabulary = [0, 2**32 - 1, *(chance.getrandbits(32) for _ in range(60))]
    pages = {}
    for _ in range(60):
        ids = chance.sample(range(1, 300), chance.choice([1, 1, 3, 20, 60]))
        remove_pages(ids)
        for page_id in ids:
            pages.pop(page_id, None)
        if chance.random() < 0.8:
            added = {page_id: set(chance.sample(vocabulary, chance.choice([0, 1, 10, 40]))) for page_id in ids}
            add_pages({page_id: tokens(*own) for page_id, own in added.items()})
            pages |= added
        latest_first = sorted(pages.items(), reverse=True)
        for token, hits in zip(vocabulary, pages_with([tokens(token) for token in vocabulary]), strict=True):
            assert hits.tolist() == [page_id for page_id, own in latest_first if token in own]
        a, b, c, d = chance.sample(vocabulary, 4)
        query = "AND", [tokens(a), ("OR", [tokens(b, c), tokens(d)])]
        assert found(query) == [pk for pk, own in latest_first if a in own and ({b, c} <= own or d in own)]
        assert Bucket.objects.count() == sum(2**segment.bits for segment in Segment.objects.all())


def test_pages_added_one_at_a_time_end_in_few_segments_and_leave_nothing_behind():
    for page_id in range(1, 101):
        add_pages({page_id: tokens(7, page_id + 10)})
    assert Segment.objects.count() < 10
    remove_pages(range(1, 101))
    assert (Segment.objects.count(), Bucket.objects.count(), found(tokens(7))) == (0, 0, [])


def test_more_pages_than_a_segment_has_slots_for_share_a_token():
    ids = range(2**40, 2**40 + 2 * MOST_SLOTS + 5)
    add_pages(dict.fromkeys(ids, tokens(7)))
    assert found(tokens(7)) == list(reversed(ids))


def test_a_search_misses_nothing_when_segments_are_merged_while_it_reads(monkeypatch):
    for page_id in (1, 2, 3):
        add_pages({page_id: tokens(7)})
    read = lookup._buckets

    def merge_first(*arguments):
        monkeypatch.undo()
        add_pages({4: tokens(7)})
        return read(*arguments)

    monkeypatch.setattr(lookup, "_buckets", merge_first)
    assert (found(tokens(7)), Segment.objects.count()) == ([4, 3, 2, 1], 1)


def test_a_missing_bucket_is_an_error_until_rebuild_puts_it_back():
    pages = [add(f"长江的第{number}条消息") for number in range(3)]
    Bucket.objects.filter(pk=Segment.objects.first().first_bucket).delete()
    with pytest.raises(DatabaseError, match="menlei rebuild"):
        Search("长江").count()
    with pytest.raises(DatabaseError, match="menlei rebuild"):  # the fourth is merged with the others
        add("长江的又一条消息")
    call_command("rebuild")
    assert sorted(Search("长江").ids()) == [page.pk for page in pages]
