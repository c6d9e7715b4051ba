"""An inverted list as three arrays, which one sort builds. It needs no database."""

from collections.abc import Buffer, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from webapp.search.engine.tokens import Tokens, scattered

#: A slot is a page's number within one list.
type Slots = NDArray[np.uint16]
type Blobs = tuple[bytes, bytes, bytes]

MOST_SLOTS = 2**16 - 1


class Postings(NamedTuple):
    #: The `scattered` tokens, ascending, so that their high bits cut the list into buckets of about one size.
    keys: Tokens
    #: How many pages have each.
    counts: NDArray[np.uint16]
    #: Those pages, for one key after another.
    slots: Slots

    @classmethod
    def of_pages(cls, pages: Sequence[Tokens]) -> Postings:
        slots = np.arange(len(pages), dtype=np.uint16).repeat([len(tokens) for tokens in pages])
        return cls.of_pairs(scattered(np.concatenate(pages)), slots)

    @classmethod
    def of_pairs(cls, keys: Tokens, slots: Slots, sort: Literal["quicksort", "stable"] = "quicksort") -> Postings:
        """From a key and a slot for each time that a page has a token."""
        pairs = np.empty((len(keys), 2), "<u4")
        pairs[:, 0] = slots
        pairs[:, 1] = keys
        # A pair read as one number sorts by its key, several times as fast as `argsort`.
        pairs.view("<u8").ravel().sort(kind=sort)
        keys = pairs[:, 1]
        is_first = np.ones(len(keys), dtype=bool)
        is_first[1:] = keys[1:] != keys[:-1]
        starts = np.flatnonzero(is_first)
        counts = np.diff(starts, append=len(keys))
        return cls(keys[starts], counts.astype("<u2"), pairs[:, 0].astype("<u2"))

    @classmethod
    def of_buckets(cls, buckets: Iterable[Sequence[Buffer]]) -> Postings:
        """Any of one list's buckets, in their order."""
        keys, counts, slots = map(b"".join, zip(*buckets, strict=True))
        return cls(np.frombuffer(keys, "<u4"), np.frombuffer(counts, "<u2"), np.frombuffer(slots, "<u2"))

    def buckets(self, numbers: range, bits: int) -> Iterator[Blobs]:
        """For each of the numbers, the part whose keys start with it."""
        cuts = bucket_numbers(self.keys, bits).searchsorted(np.arange(numbers.start, numbers.stop + 1))
        edges = zip(cuts.tolist(), self._starts()[cuts].tolist(), strict=True)
        for (first, start), (last, end) in pairwise(edges):
            yield self.keys[first:last].tobytes(), self.counts[first:last].tobytes(), self.slots[start:end].tobytes()

    def slots_with(self, keys: Tokens) -> list[Slots]:
        starts = self._starts()
        begins = starts[self.keys.searchsorted(keys, "left")].tolist()
        ends = starts[self.keys.searchsorted(keys, "right")].tolist()
        return [self.slots[begin:end] for begin, end in zip(begins, ends, strict=True)]

    def _starts(self) -> NDArray[np.int64]:
        return np.cumulative_sum(self.counts, dtype=np.int64, include_initial=True)


def bucket_numbers(keys: Tokens, bits: int) -> NDArray[np.int64]:
    return keys.astype(np.int64) >> (32 - bits)


def merged(lists: Sequence[Postings], kept: Sequence[NDArray[np.bool_]]) -> Postings:
    """One list of the slots that are `kept` in each, numbered on from list to list."""
    keys = []
    slots = []
    used = 0
    for postings, is_kept in zip(lists, kept, strict=True):
        new_slots = (used + is_kept.cumsum() - 1).astype(np.uint16)
        used += int(is_kept.sum())
        chosen = slice(None) if is_kept.all() else is_kept[postings.slots]
        keys.append(postings.keys.repeat(postings.counts)[chosen])
        slots.append(new_slots.take(postings.slots[chosen]))
    # The stable sort only has to merge the runs that are in order already.
    return Postings.of_pairs(np.concatenate(keys), np.concatenate(slots), "stable")
