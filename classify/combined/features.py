"""The default feature scheme."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from classify.combined.tokens import spelling_table, tokenize
from classify.document import Document
from classify.estimator import LightEstimator
from classify.parameters import Tokens

BITS = 20


def gram_columns(hashes: Any) -> tuple[Any, Any]:
    single = hashes * np.uint32(0x9E3779B1)
    pair = ((single[:-1] ^ (single[:-1] >> 15)) + hashes[1:]) * np.uint32(0x85EBCA6B)
    return single >> (32 - BITS), pair >> (32 - BITS)


class CombinedFeatures(LightEstimator):
    def __init__(self, tokens: Tokens = "chars", user_words: Sequence[str] = ()) -> None:
        self.tokens = tokens
        self.user_words = user_words

    def _counts(self, documents: Sequence[Document]) -> Any:
        from scipy.sparse import csr_array

        texts = (f"{d.headline}\n{d.headline}\n{d.text}" for d in documents)
        grams = (np.concatenate(gram_columns(tokenize(text, self.table_).hashes)) for text in texts)
        columns, counts = zip(*(np.unique(row, return_counts=True) for row in grams), strict=True)
        ends = np.cumsum([0, *map(len, columns)]).astype(np.int32)
        values = 1 + np.log(np.concatenate(counts), dtype=np.float32)
        return csr_array((values, np.concatenate(columns).astype(np.int32), ends), shape=(len(columns), 2**BITS))

    def fit(self, documents: Sequence[Document], y: ArrayLike) -> Self:
        self.table_ = spelling_table()
        pages = np.bincount(self._counts(documents).indices, minlength=2**BITS)
        self.columns_ = np.flatnonzero(pages > (len(documents) > 50)).astype(np.int32)
        self.weights_ = 1 + np.log(len(documents) / pages[self.columns_], dtype=np.float32)
        return self

    def transform(self, documents: Sequence[Document]) -> Any:
        X = self._counts(documents)[:, self.columns_]
        X.data *= self.weights_[X.indices]
        X.data /= np.repeat(np.sqrt(X.power(2).sum(axis=1)), np.diff(X.indptr))
        return X

    def fit_transform(self, documents: Sequence[Document], y: ArrayLike) -> Any:
        return self.fit(documents, y).transform(documents)
