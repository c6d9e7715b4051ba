"""Keeping the token index in the database: a segment for each batch of pages, merged with others of its size.

docs/search.md says why it is not FTS5 or GIN. Call these inside `writing`.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
from django.db import DatabaseError
from django.db.models import QuerySet

from classify.parallel.batches import batched
from webapp.core.database import load_rows, select_rows
from webapp.search.engine.postings import MOST_SLOTS, Postings, merged
from webapp.search.engine.tokens import Tokens
from webapp.search.models import Bucket, Segment

#: A bucket is one row, and all that is read to look a token up in a segment. It holds about this many postings.
_BUCKET_POSTINGS = 2048
#: A page adds this to a segment's size beside its tokens, so that the largest segment has enough slots.
_PAGE_SIZE = 400
_LARGEST = MOST_SLOTS * _PAGE_SIZE
#: A judgement: with more, a page is rewritten less often and a search reads more segments.
_MERGED_AT_ONCE = 4
#: A merge reads about 2 to this power buckets of each segment at a time, which bounds its memory.
_MERGED_BITS = 6


def add_pages(pages: Mapping[int, Tokens]) -> None:
    for ids in batched(pages, _LARGEST // _MERGED_AT_ONCE, lambda page_id: _PAGE_SIZE + len(pages[page_id])):
        postings = Postings.of_pages([pages[page_id] for page_id in ids])
        _write(ids, len(postings.slots), [postings], 1)
        while alike := _segments_to_merge():
            _merge(alike)


def remove_pages(page_ids: Collection[int]) -> None:
    """Their postings stay until the segment is next merged, or half of its pages are gone."""
    for segment in Segment.objects.all():
        ids = segment.page_ids
        is_removed = np.isin(ids, list(page_ids))
        if is_removed.any():
            ids[is_removed] = 0
            segment.page_ids = ids
            segment.save()
            if np.count_nonzero(ids) <= len(ids) // 2:
                _merge([segment])


def damage_error() -> DatabaseError:
    return DatabaseError("part of the search index is missing; `menlei rebuild` puts it back")


def drop_damaged_segments() -> list[int]:
    """Those that lack a bucket. Returns their pages' ids."""
    page_ids: list[int] = []
    for segment in Segment.objects.all():
        if _buckets_of(segment).count() < 2**segment.bits:
            page_ids += filter(None, segment.page_ids.tolist())
            _drop(segment)
    return page_ids


def _segments_to_merge() -> list[Segment]:
    """Enough of one size, if there are. Those of the largest size stay as they are."""
    by_level = defaultdict(list)
    for pk, pages, postings in select_rows("SELECT id, pages, postings FROM search_segment ORDER BY id"):
        level = int(math.log(_LARGEST / (pages * _PAGE_SIZE + postings), _MERGED_AT_ONCE))
        by_level[level].append(pk)
        if level > 0 and len(by_level[level]) == _MERGED_AT_ONCE:
            return list(Segment.objects.filter(pk__in=by_level[level]))
    return []


def _merge(segments: Sequence[Segment]) -> None:
    page_ids = [segment.page_ids for segment in segments]
    kept = [ids > 0 for ids in page_ids]
    kept_ids = np.concatenate(page_ids)[np.concatenate(kept)].tolist()
    if kept_ids:
        shares = zip(segments, kept, strict=True)
        size = sum(int(segment.postings * is_kept.mean()) for segment, is_kept in shares)
        fewest_bits = min(_bits_for(size), *(segment.bits for segment in segments))
        count = 2 ** max(fewest_bits - _MERGED_BITS, 0)
        parts = (merged([_read(segment, part, count) for segment in segments], kept) for part in range(count))
        _write(kept_ids, size, parts, count)
    for segment in segments:
        _drop(segment)


def _buckets_of(segment: Segment, part: int = 0, count: int = 1) -> QuerySet[Bucket]:
    numbers = _numbers(segment, part, count)
    return Bucket.objects.filter(
        pk__gte=segment.first_bucket + numbers.start, pk__lt=segment.first_bucket + numbers.stop
    )


def _drop(segment: Segment) -> None:
    _buckets_of(segment).delete()
    segment.delete()


def _bits_for(postings: int) -> int:
    return min((postings // _BUCKET_POSTINGS).bit_length(), Segment.MOST_BITS)


def _numbers(segment: Segment, part: int, count: int) -> range:
    """The buckets in one of `count` equal parts of a segment."""
    size = 2**segment.bits // count
    return range(part * size, (part + 1) * size)


def _read(segment: Segment, part: int, count: int) -> Postings:
    rows = list(_buckets_of(segment, part, count).order_by("pk").values_list("keys", "counts", "slots"))
    if len(rows) < len(_numbers(segment, part, count)):
        raise damage_error()
    return Postings.of_buckets(rows)


def _write(page_ids: list[int], postings: int, parts: Iterable[Postings], count: int) -> None:
    segment = Segment(pages=len(page_ids), postings=postings, bits=_bits_for(postings))
    segment.page_ids = np.array(page_ids)
    segment.save()
    for number, part in enumerate(parts):
        numbers = _numbers(segment, number, count)
        buckets = enumerate(part.buckets(numbers, segment.bits), segment.first_bucket + numbers.start)
        load_rows("search_bucket", ["id", "keys", "counts", "slots"], [(pk, *blobs) for pk, blobs in buckets])
