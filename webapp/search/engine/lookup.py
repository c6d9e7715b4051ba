"""Finding the pages that have tokens, in every segment of the index."""

import operator
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from webapp.core.database import id_list
from webapp.search.engine.postings import Postings, Slots, bucket_numbers
from webapp.search.engine.segments import damage_error
from webapp.search.engine.tokens import Tokens, scattered
from webapp.search.models import Bucket, PageIds, Segment

#: An array, all of whose tokens a page must have; or "AND" or "OR", and what it joins.
type TokenQuery = Tokens | tuple[str, Sequence[TokenQuery]]


def pages_with(queries: Sequence[TokenQuery]) -> list[PageIds]:
    """For each query, the ids from the highest down."""
    tokens = np.unique(np.concatenate([tokens for query in queries for tokens in _arrays(query)]))
    segments, lists = _read(scattered(tokens))
    page_ids = [segment.page_ids for segment in segments]
    # Each segment's slots are numbered on from those before it.
    starts = np.cumsum([0, *map(len, page_ids)]).tolist()
    every_id = np.concatenate([np.zeros(0, np.int64), *page_ids])
    is_present = every_id > 0

    def has(query: TokenQuery) -> NDArray[np.bool_]:
        if isinstance(query, tuple):
            word, parts = query
            return reduce(operator.and_ if word == "AND" else operator.or_, map(has, parts))
        found = is_present
        for place in tokens.searchsorted(query).tolist():
            has_token = np.zeros_like(found)
            for start, slots in zip(starts, lists, strict=False):
                has_token[start:].put(slots[place], True)
            found = found & has_token
        return found

    hits = (every_id.take(np.flatnonzero(has(query))) for query in queries)
    return [np.sort(ids, kind="stable")[::-1] for ids in hits]  # this sort is quick on ids that are nearly in order


def _arrays(query: TokenQuery) -> Iterator[Tokens]:
    if isinstance(query, tuple):
        for part in query[1]:
            yield from _arrays(part)
    else:
        yield query


def _read(keys: Tokens) -> tuple[list[Segment], list[list[Slots]]]:
    """The segments, and in each the slots that have each key."""
    segments = list(Segment.objects.all())
    while True:
        buckets = _buckets(segments, keys)
        if buckets is not None:
            return segments, [postings.slots_with(keys) for postings in buckets]
        # Another process merged some of them after they were listed.
        listed, segments = segments, list(Segment.objects.all())
        if segments == listed:
            raise damage_error()


def _buckets(segments: list[Segment], keys: Tokens) -> list[Postings] | None:
    """Of each segment, the part that may have the keys. None if any is missing."""
    numbers = {bits: set(bucket_numbers(keys, bits).tolist()) for bits in {segment.bits for segment in segments}}
    ids = [segment.first_bucket + number for segment in segments for number in numbers[segment.bits]]
    rows = list(Bucket.objects.filter(pk__in=id_list(ids)).order_by("pk").values_list("pk", "keys", "counts", "slots"))
    if len(rows) < len(ids):
        return None
    by_segment = defaultdict(list)
    for row in rows:
        by_segment[row[0] >> Segment.MOST_BITS].append(row[1:])
    return [Postings.of_buckets(by_segment[segment.pk]) for segment in segments]
