"""Group pages that share much of their text, so that no fold is tested on a reprint of what it trained on.

It measures containment on a sample of shingles (Broder, 1997), and so also finds shortened and extended reprints.
"""

from collections.abc import Hashable, Sequence

import numpy as np

from classify.arrays import Indices
from classify.document import Document
from classify.example import Example
from classify.parallel.batches import batched
from classify.parallel.threads import map_threads
from classify.text.folding import code_points, folding_table, letter_table

_MOST_CHARACTERS = 4000
#: One shingle of eight letters in sixteen is kept, by the high bits of its hash.
_SHINGLE = 8
_SAMPLE_BITS = 4
#: Two pages are reprints if they share this much of the shorter one, and at least so many kept shingles.
_CONTAINMENT = 0.5
_LEAST_SHARED = 3
#: A shingle on more pages than this is boilerplate.
_MOST_HOLDERS = 100
#: A headline with fewer characters may head different stories.
_TELLING_HEADLINE = 10
_BATCH_CHARACTERS = 200_000
_PAGE_BITS = 24


def story_numbers(examples: Sequence[Example]) -> Indices:
    """A number for each example that reprints share, by their `story`, their headline and their text."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    documents = [example.document for example in examples]
    rows = np.arange(len(examples))
    links = [
        _overlapping_pairs(documents),
        (rows, _first_with_key([example.story or row for row, example in enumerate(examples)])),
        (rows, _first_with_key([_copy_key(document) for document in documents])),
    ]
    sources, targets = map(np.concatenate, zip(*links, strict=True))
    graph = coo_array((np.ones(len(sources)), (sources, targets)), shape=(len(rows), len(rows)))
    return connected_components(graph, directed=False)[1].astype(np.intp)


def rough_story_numbers(examples: Sequence[Example]) -> Indices:
    """Pages with the same longest sentence. That is quick, and finds enough of the reprints to calibrate on."""
    texts = ("。".join(example.document.all_paragraphs) or example.document.headline for example in examples)
    return _first_with_key([max(text.split("。"), key=len) for text in texts])


def _first_with_key(keys: Sequence[Hashable]) -> Indices:
    firsts: dict[Hashable, int] = {}
    return np.array([firsts.setdefault(key, row) for row, key in enumerate(keys)], dtype=np.intp)


def _copy_key(document: Document) -> Hashable:
    """For texts too short to sample: a telling headline with the first words, or else the whole page."""
    if len(document.headline) >= _TELLING_HEADLINE:
        return document.headline, "".join(document.paragraphs[:1])[:_TELLING_HEADLINE]
    return hash((document.headline, *document.paragraphs))


def _overlapping_pairs(documents: Sequence[Document]) -> tuple[Indices, Indices]:
    texts = enumerate(f"{document.headline}{document.text}"[:_MOST_CHARACTERS] for document in documents)
    batches = batched(texts, _BATCH_CHARACTERS, lambda page: len(page[1]) + 1)
    keys = np.concatenate([np.zeros(0, dtype=np.uint64), *map_threads(_sampled_shingles, batches)])
    keys.sort()
    keys = keys[np.diff(keys, prepend=np.uint64(0)) > 0]
    pages = (keys & np.uint64(2**_PAGE_BITS - 1)).astype(np.intp)
    shingles = keys >> np.uint64(_PAGE_BITS)
    starts = np.flatnonzero(np.diff(shingles, prepend=np.uint64(2**63)))
    holders = np.diff(starts, append=len(keys))
    telling = (holders <= _MOST_HOLDERS).repeat(holders)
    sizes = np.bincount(pages[telling], minlength=len(documents))
    # Each page is compared with the first one that holds the same shingle.
    firsts = pages[starts].repeat(holders)
    later = telling & (pages != firsts)
    pairs, shared = np.unique(firsts[later] << _PAGE_BITS | pages[later], return_counts=True)
    first, second = np.divmod(pairs, 2**_PAGE_BITS)
    needed = np.maximum(_CONTAINMENT * np.minimum(sizes[first], sizes[second]), _LEAST_SHARED)
    return first[shared >= needed], second[shared >= needed]


def _sampled_shingles(pages: list[tuple[int, str]]) -> np.ndarray:
    """Each kept shingle's hash in the high bits, and its page's number in the low ones."""
    numbers, texts = zip(*pages, strict=True)
    codes = folding_table().take(code_points("".join(texts)), mode="clip")
    places = np.flatnonzero(letter_table().take(codes))
    hashes = codes.take(places).astype(np.uint64)
    # Each step joins two neighbouring hashes into one for twice as many letters.
    width = 1
    while width < _SHINGLE:
        joined = hashes[:-width] * np.uint64(0x9E3779B97F4A7C15 + 2 * width) + hashes[width:]
        hashes = joined * np.uint64(0xBF58476D1CE4E5B9)
        width *= 2
    kept = np.flatnonzero(hashes < np.uint64(2 ** (64 - _SAMPLE_BITS)))
    ends = np.cumsum([len(text) for text in texts])
    owners = ends.searchsorted(places[kept], side="right")
    within_one_page = places[kept + _SHINGLE - 1] < ends[owners]
    high_bits = hashes[kept] << np.uint64(_SAMPLE_BITS) >> np.uint64(_PAGE_BITS) << np.uint64(_PAGE_BITS)
    return (high_bits | np.array(numbers, dtype=np.uint64)[owners])[within_one_page]
