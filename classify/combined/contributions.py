"""What each word of a page adds to a category's score."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from classify.combined.judge import Judge
from classify.combined.layers import count_terms
from classify.document import Document
from classify.text.folding import fold
from classify.text.words import cut, is_content_word


def word_contributions(
    judge: Judge, document: Document, category: int, user_words: Sequence[str]
) -> list[tuple[str, float]]:
    """The page's content words as written, with their part in the category's lead over the average, largest first."""
    [[texts]] = judge.features.batches([document])
    joined = "\n".join(texts)
    words = cut(joined, user_words)
    starts, parts = token_contributions(judge, texts, category)
    word_of_token = np.cumsum([len(word) for word in words]).searchsorted(starts, side="right")
    as_written: defaultdict[str, float] = defaultdict(float)
    for word, part in zip(words, np.bincount(word_of_token, parts, len(words)).tolist(), strict=True):
        as_written[word] += part
    totals: dict[str, tuple[str, float]] = {}
    for (word, part), folded in zip(as_written.items(), fold("\0".join(as_written)).split("\0"), strict=False):
        first, total = totals.get(folded, (word, 0.0))
        totals[folded] = first, total + part
    found = [pair for folded, pair in totals.items() if pair[1] > 0 and is_content_word(folded)]
    return sorted(found, key=lambda pair: -pair[1])


def token_contributions(judge: Judge, texts: list[str], category: int) -> tuple[np.ndarray, np.ndarray]:
    """Each token's start and part. A term's part is shared by its occurrences, and a pair's by its two tokens."""
    terms = judge.features.find_terms(texts)
    values, places, _ = judge.features.weigh(count_terms(terms, 1)).rows
    weights = judge.svm.weights_[places]
    occurring = np.concatenate([terms.singles, terms.pairs[terms.paired]])
    columns, column_of_occurrence, times = np.unique(occurring, return_inverse=True, return_counts=True)
    term_parts = np.zeros(len(columns))
    term_parts[columns.searchsorted(judge.features.columns_[places])] = values * (
        weights[:, category] - weights.mean(axis=1)
    )
    parts, pair_parts = np.split((term_parts / times)[column_of_occurrence], [len(terms.singles)])
    firsts = np.flatnonzero(terms.paired)
    parts[firsts] += pair_parts / 2
    parts[firsts + 1] += pair_parts / 2
    return terms.tokens.starts, parts
