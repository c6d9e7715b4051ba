"""Which terms to keep, and how much each weighs, from how they spread over the categories."""

import math
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classify.arrays import Indices
from classify.combined.layers import LAYER_STARTS, WIDTH
from classify.combined.sparse_rows import tally
from classify.evaluation.folds import sample_of_each

#: More pages than this no longer change a term's statistics.
_PAGES_PER_CATEGORY = 3000
#: A term counts as if this many more pages held it, spread evenly over the categories.
_SMOOTHING_PAGES = 2
#: Each edge layer keeps this share of the number of terms that the whole page keeps.
_EDGE_SHARE = 0.5
#: Inclusion degrees run from 1 / categories to 1. Past this many categories, their power keeps that range from growing.
_MANY_CATEGORIES = 15


def choose_terms(
    counts: Any, rows: Indices, categories: Indices, limit: int, rough_set_power: float
) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    """The kept columns of `counts[rows]`, in order, and their weights.

    A term's inclusion degree is the largest category's share of the pages that hold it, with all categories counted
    as equally large: the graded form of the variable-precision rough set's γ. It scales the term's IDF. The reduct
    keeps the terms that put the most pages into one category beyond chance.
    """
    sample = sample_of_each(categories, _PAGES_PER_CATEGORY)
    rows = rows[sample]
    categories = categories[sample]
    sizes = np.bincount(categories)
    # A term takes the next free slot when it is first seen, so few pages touch little memory. Slot 0 means unseen.
    slot_of_column = np.zeros(WIDTH, dtype=np.int32)
    free_slot = 1
    holding, all_rates, top_rate, support = np.zeros((4, min(WIDTH, counts.nnz) + 1), dtype=np.float32)
    for category, size in enumerate(sizes.tolist()):
        columns, pages = tally(counts[rows[categories == category]].indices)
        pages = pages.astype(np.float32)
        slots = slot_of_column.take(columns).astype(np.intp)
        unseen = np.flatnonzero(slots == 0)
        slots[unseen] = slot_of_column[columns.take(unseen)] = np.arange(free_slot, free_slot + len(unseen))
        free_slot += len(unseen)
        rates = pages / size
        np.add.at(holding, slots, pages)
        np.add.at(all_rates, slots, rates)
        np.maximum.at(top_rate, slots, rates)
        # Small categories count for more, by a whole factor so that those of about one size are treated alike.
        upweight = max(1, len(rows) // len(sizes) // size)
        np.maximum.at(support, slots, pages * upweight)
    columns = np.flatnonzero(slot_of_column > 0)
    slots = slot_of_column[columns].astype(np.intp)
    holding = holding[slots]
    chance = 1 / len(sizes)
    agreeing = holding * top_rate[slots] / all_rates[slots]
    inclusion = (agreeing + _SMOOTHING_PAGES * chance) / (holding + _SMOOTHING_PAGES)
    kept = _best_of_each_layer(columns, support[slots] * (inclusion - chance).round(4), limit)
    idf = 1 + np.log((len(rows) + 1) / (holding[kept] + 1))
    power = rough_set_power * math.log(_MANY_CATEGORIES) / math.log(max(len(sizes), _MANY_CATEGORIES))
    return columns[kept].astype(np.int32), idf * inclusion[kept] ** power


def _best_of_each_layer(columns: Indices, merits: np.ndarray, limit: int) -> NDArray[np.bool_]:
    kept = np.ones(len(columns), dtype=bool)
    for layer, (start, end) in enumerate(pairwise(columns.searchsorted(LAYER_STARTS))):
        room = int(limit * _EDGE_SHARE) if layer else limit
        if end - start > room:
            own = merits[start:end]
            kept[start:end] = own > np.sort(own)[-room - 1]
            if not kept[start:end].any():  # the best all tie
                kept[start:end] = own == own.max()
    return kept
